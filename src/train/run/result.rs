//! What a finished run reports.

use super::Run;
use super::attempts::{has_learned, is_exact};
use crate::engine::EngineKind;
use crate::error::Result;
use crate::experiment::{Experiment, NUMERICS, Target, Task};
use crate::net::Summary;
use crate::tasks::Metric;
use crate::train::{Progress, RunResult};
use sha2::{Digest, Sha256};

/// A network that guesses has a loss near 1.
const HUGE_LOSS: f64 = 1e3;

/// Below this cross-entropy, a network gets nearly all of its training pixels right.
const FITTED_LOSS: f64 = 0.02;

pub fn hash_of_weights(weights: &[f32]) -> String {
    hex::encode(Sha256::digest(bytemuck::cast_slice(weights)))
}

impl Run {
    /// `None` until the run is done.
    pub fn result(&self) -> Result<Option<RunResult>> {
        let Some((metrics, baselines)) = self.scores.clone() else { return Ok(None) };
        let Progress { samples, seconds, .. } = self.progress();
        let samples = if self.history.imported { 0 } else { samples };
        let Summary { neurons, parameters, .. } = self.experiment.summary();
        let weights = self.all_weights()?;
        let engine = self.engine_of_result();
        Ok(Some(RunResult {
            experiment: Experiment { numerics: NUMERICS, engine, ..self.experiment.clone() },
            engine,
            status: self.status(),
            samples,
            seconds,
            weights_sha256: hash_of_weights(&weights),
            metrics,
            baselines,
            neurons,
            parameters,
            notes: self.notes(samples),
            attempts: self.experiment.train.attempts.map(|_| self.history.attempts.clone()),
        }))
    }

    /// What to say if no attempt was exact.
    fn shortfall(&self) -> Option<String> {
        let metrics = self.validation().filter(|_| self.history.has_chosen)?;
        let is_own = self.experiment.task.own_boards().is_some();
        let tested = &self.scores.as_ref()?.0;
        if is_own && has_learned(metrics) && !has_learned(tested) {
            return Some(format!(
                "It did not learn the task: it solves its examples, and only {:.1}% of the boards that \
                 were held out. The examples are too few, or those boards are unlike them.",
                100.0 * tested.get(Metric::SOLVED.name)?
            ));
        }
        if is_exact(metrics) {
            return None;
        }
        let has_fitted =
            self.curve().iter().any(|point| point.loss.is_some_and(|it| it < FITTED_LOSS));
        let (solved, attempts) = (metrics.get(Metric::SOLVED.name)?, self.history.attempts.len());
        let best = format!(
            "the best of {attempts} solved {:.1}% of the validation boards",
            100.0 * solved
        );
        Some(match metrics.get(Metric::SOLVED_LARGER.name) {
            _ if !has_learned(metrics) && is_own && has_fitted => format!(
                "It did not learn the task: {best}. It fits the boards that it trained on, so the \
                 examples are too few."
            ),
            _ if !has_learned(metrics) => format!(
                "It did not learn the task: {best}. It does not fit even the boards that it trained \
                 on, so the task is not local, or needs more steps, channels or training."
            ),
            Some(larger) => format!(
                "No attempt was exact: {best}, and {:.1}% of the larger ones.",
                100.0 * larger
            ),
            None => format!("No attempt was exact and settled on every board: {best}."),
        })
    }

    /// The generator gives up on its quotas where hardly any board can fill them.
    fn imbalance(&self) -> Option<String> {
        let Task::Prey(task) = &self.experiment.task else { return None };
        let hides = self.scores.as_ref()?.1.get("always_hide")?.get("accuracy")?;
        let (share, cap) = (hides.max(1.0 - hides), task.generator.answer_cap);
        // A test set that is less than a block passes the cap by chance, and by up to three standard errors.
        let slack = 1.5 / (self.experiment.eval.test as f64).sqrt();
        (share > cap + slack).then(|| {
            format!(
                "{:.0}% of the test boards have one answer: with these settings, too few have the other to keep to task.generator.answer_cap.",
                100.0 * share
            )
        })
    }

    fn notes(&self, samples: u64) -> Vec<String> {
        let notes = [
            self.history.diverged.then(|| {
                format!(
                    "Training reached NaN or infinity after {samples} samples and stopped, keeping its \
                     last good weights. Lower the learning rate, or clip the gradient."
                )
            }),
            self.curve().iter().filter_map(|point| point.loss).reduce(f64::max).filter(|&loss| loss > HUGE_LOSS).map(|loss| {
                format!("The loss reached {loss:.1e}, so training was unstable. Lower the learning rate.")
            }),
            (self.placement.kind() == EngineKind::Webgpu && !crate::engine::has_real_gpu()).then(|| {
                "The WebGPU adapter is a program on the CPU, not a GPU; simd is faster.".to_owned()
            }),
            self.history.imported.then(|| {
                "These weights were trained outside wirelab, so the experiment does not reproduce \
                 them."
                    .to_owned()
            }),
            self.upstream.as_ref().and_then(|run| {
                let error = 100.0 * run.scores.as_ref()?.0.get("error")?;
                let (depth, stopped) = (run.experiment.net.depth, run.history.diverged);
                let how = if stopped { "diverged in training" } else { "was trained first" };
                Some(format!("The range network {how}, and has {error:.4}% error at {depth} steps."))
            }),
            self.experiment.net.pretrain.filter(|_| !self.history.imported).map(|first| {
                format!("It started from a shared network, trained on {} more boards.", first.samples)
            }),
            (samples > 0 && self.experiment.is_more_supervised()).then(|| {
                "Trained on what is reachable at each depth, which is more than the paper's \
                 networks were told."
                    .to_owned()
            }),
            (samples > 0 && self.experiment.train.target == Target::Stepwise).then(|| {
                "Taught step by step by a hand-derived rule, which tells it far more than final answers would.".to_owned()
            }),
            self.imbalance(),
            self.shortfall(),
            self.engine_note().map(str::to_owned),
            self.experiment.numerics_note(),
        ];
        notes.into_iter().flatten().collect()
    }
}
