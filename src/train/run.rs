//! A run: a state machine that trains, measures its curve and tests, in slices of any length.

use super::checkpoint::{Checkpoint, History};
use super::exam::{Exam, exam};
use super::feed::Supply;
use super::pipeline::Pipeline;
use super::{Baselines, CurvePoint, Progress, RunResult, Scores, Status, Timetable};
use crate::deadline::Deadline;
use crate::engine::{Engine, Outcome};
use crate::error::{Result, require};
use crate::experiment::{Experiment, NUMERICS};
use crate::net::Summary;
use crate::random::Purpose;
use crate::tasks::Metrics;
use crate::tasks::edge::LengthError;
use crate::tasks::images::{DataInfo, Dataset};
use sha2::{Digest, Sha256};
use std::sync::Arc;
use web_time::Instant;

pub struct Run {
    experiment: Experiment,
    timetable: Timetable,
    engine: Box<dyn Engine>,
    /// The run that trains a network to feed this one. It finishes first.
    upstream: Option<Box<Run>>,
    work: Work,
    history: History,
    /// The step at which the curve is next measured.
    next_point: Option<u64>,
    /// Training ends here: at the timetable's end, unless it was cut short.
    last_step: u64,
    /// Whether the result is from the validation boards.
    test_unseen: bool,
    scores: Option<Scores>,
}

/// Where a run's samples come from.
struct Work {
    training: Option<Pipeline>,
    validation: Box<dyn Exam>,
    test: Box<dyn Exam>,
}

impl Work {
    fn new(experiment: &Experiment, upstream: Option<&[f32]>, data: Option<&Arc<Dataset>>) -> Self {
        let supply = |purpose| Supply { experiment, purpose, upstream, data };
        let learning = experiment.learning();
        Self {
            training: learning.map(|l| {
                Pipeline::new(
                    supply(Purpose::Training).feed(),
                    &experiment.wiring(),
                    l.batch,
                    l.depth,
                )
            }),
            validation: exam(supply(Purpose::Validation), experiment.eval.validation),
            test: exam(supply(Purpose::Test), experiment.eval.test),
        }
    }
}

impl Run {
    pub fn new(experiment: Experiment) -> Result<Self> {
        Self::resume(Checkpoint::untrained(experiment)?)
    }

    pub fn resume(checkpoint: Checkpoint) -> Result<Self> {
        Self::on_data(checkpoint, None)
    }

    /// `data` is needed if the task's samples are not generated.
    pub fn on_data(checkpoint: Checkpoint, data: Option<Arc<Dataset>>) -> Result<Self> {
        let Checkpoint { experiment, state, history, upstream } = checkpoint;
        experiment.validate()?;
        require(experiment.study.is_none(), "study", "makes many runs, and one is needed here")?;
        let (timetable, learning) = (Timetable::of(&experiment), experiment.learning());
        let next_point = timetable.next_point(history.measured_step);
        if let Some(DataInfo { name, sha256, .. }) = experiment.task.data() {
            let given = data.as_ref().map(|data| &data.info);
            let reason = format_args!(
                "this experiment needs the images of {name} (SHA-256 {sha256}), and was given {}",
                given.map_or("none", |_| "others")
            );
            let renamed = given.map(|info| DataInfo { name: name.clone(), ..info.clone() });
            require(renamed.as_ref() == experiment.task.data(), "task.data", reason)?;
        }
        Ok(Self {
            engine: experiment.engine.start(&experiment.wiring(), learning, &state)?,
            upstream: upstream.map(|upstream| Self::resume(*upstream).map(Box::new)).transpose()?,
            work: Work::new(&experiment, None, data.as_ref()),
            last_step: if history.diverged { history.step } else { timetable.steps },
            experiment,
            timetable,
            history,
            next_point,
            test_unseen: false,
            scores: None,
        })
    }

    /// Ends training at the first step by which `samples` have been seen, with its schedules
    /// unchanged, so that the checkpoint resumes into the whole run.
    pub fn stop_after(&mut self, samples: u64) {
        let in_flight = self.work.training.as_ref().is_some_and(Pipeline::in_flight);
        let earliest = self.history.step + u64::from(in_flight);
        self.last_step =
            self.last_step.min(samples.div_ceil(self.experiment.train.batch).max(earliest));
    }

    /// Has the result come from the validation boards, for a run that only serves a choice.
    pub fn leave_test_unseen(&mut self) {
        self.test_unseen = true;
    }

    /// Works until the deadline, the next point of the curve or the end. It returns at each point
    /// so that the caller can take the weights that were measured.
    pub fn advance(&mut self, deadline: Deadline) -> Result<Progress> {
        let (started, points) = (Instant::now(), self.history.curve.len());
        while self.scores.is_none() && self.history.curve.len() == points {
            if let Some(upstream) = self.upstream.as_mut().filter(|run| run.scores.is_none()) {
                if upstream.advance(deadline)?.done {
                    self.work = Work::new(&self.experiment, Some(&upstream.weights()?), None);
                }
            } else if self.next_point == Some(self.history.step) {
                self.measure(deadline)?;
            } else if self.history.step < self.last_step {
                self.train(deadline)?;
            } else {
                self.test(deadline)?;
            }
            if deadline.passed() {
                break;
            }
        }
        self.history.seconds += started.elapsed().as_secs_f64();
        Ok(self.progress())
    }

    pub fn finish(&mut self) -> Result<RunResult> {
        loop {
            if let Some(result) = self.result()? {
                return Ok(result);
            }
            self.advance(Deadline::NEVER)?;
        }
    }

    fn train(&mut self, deadline: Deadline) -> Result<()> {
        let (history, timetable) = (&mut self.history, &self.timetable);
        let step = history.step;
        let samples = timetable.samples_before(step)..timetable.samples_before(step + 1);
        let pipeline = self.work.training.as_mut().expect("a run with steps has a pipeline");
        match pipeline.poll(&mut *self.engine, timetable.job(step), samples, deadline)? {
            Some(Outcome::Trained { loss }) => {
                history.step += 1;
                history.loss_sum += f64::from(loss);
            }
            Some(Outcome::Diverged) => {
                history.diverged = true;
                self.last_step = step;
            }
            Some(Outcome::Read) | None => {}
        }
        Ok(())
    }

    fn measure(&mut self, deadline: Deadline) -> Result<()> {
        let Some((metrics, baselines)) = self.work.validation.poll(&mut *self.engine, deadline)?
        else {
            return Ok(());
        };
        let metrics = only_finite(metrics);
        let history = &mut self.history;
        let step = history.step;
        let steps_since = step - history.measured_step.replace(step).unwrap_or(0);
        history.curve.push(CurvePoint {
            samples: self.timetable.samples_before(step),
            depth: self.timetable.depth(step),
            loss: (steps_since > 0)
                .then(|| std::mem::take(&mut history.loss_sum) / steps_since as f64),
            metrics,
        });
        history.baselines = baselines;
        self.next_point = self.timetable.next_point(Some(step));
        Ok(())
    }

    fn test(&mut self, deadline: Deadline) -> Result<()> {
        let exam = if self.test_unseen { &mut self.work.validation } else { &mut self.work.test };
        let Some((metrics, baselines)) = exam.poll(&mut *self.engine, deadline)? else {
            return Ok(());
        };
        if self.history.diverged || metrics.values().all(|value| value.is_finite()) {
            self.scores = Some((only_finite(metrics), baselines));
            return Ok(());
        }
        // The last step did the damage, so no later one could notice. Test the weights before it.
        let mut state = self.engine.state()?;
        state.weights = state.last_good.clone().unwrap_or(state.weights);
        let experiment = &self.experiment;
        self.engine =
            experiment.engine.start(&experiment.wiring(), experiment.learning(), &state)?;
        self.history.diverged = true;
        Ok(())
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub fn progress(&self) -> Progress {
        Progress {
            samples: self.timetable.samples_before(self.history.step),
            total: self.experiment.training_samples(),
            seconds: self.history.seconds,
            done: self.scores.is_some(),
        }
    }

    pub fn curve(&self) -> &[CurvePoint] {
        &self.history.curve
    }

    /// On the validation boards, to draw beside the curve.
    pub fn curve_baselines(&self) -> &Baselines {
        &self.history.baselines
    }

    /// The weights of the latest linear classifier on the top layer, if the task has one.
    pub fn classifier(&self) -> Option<&[f32]> {
        self.work.test.classifier().or(self.work.validation.classifier())
    }

    /// On the test boards of a connectedness run that is done.
    pub fn error_by_length(&self) -> Vec<LengthError> {
        self.work.test.error_by_length()
    }

    /// A step that is under way is finished first, since its weights may be half updated.
    pub fn weights(&mut self) -> Result<Vec<f32>> {
        self.finish_step()?;
        self.all_weights()
    }

    /// This network's, and then the upstream one's.
    fn all_weights(&self) -> Result<Vec<f32>> {
        let mut weights = self.engine.weights()?;
        weights.extend(self.upstream.as_ref().map_or(Ok(Vec::new()), |run| run.all_weights())?);
        Ok(weights)
    }

    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        self.finish_step()?;
        let mut state = self.engine.state()?;
        state.last_good.take_if(|_| self.status() != Status::Unfinished);
        let upstream = self.upstream.as_mut().map(|run| run.checkpoint().map(Box::new));
        let (experiment, history) = (self.experiment.clone(), self.history.clone());
        Ok(Checkpoint { experiment, state, history, upstream: upstream.transpose()? })
    }

    fn finish_step(&mut self) -> Result<()> {
        match &self.work.training {
            Some(pipeline) if pipeline.in_flight() => self.train(Deadline::NEVER),
            _ => Ok(()),
        }
    }

    pub fn status(&self) -> Status {
        match self.history.step {
            _ if self.history.diverged => Status::Diverged,
            step if step < self.timetable.steps => Status::Unfinished,
            _ => Status::Finished,
        }
    }

    /// `None` until the run is done.
    pub fn result(&self) -> Result<Option<RunResult>> {
        let Some((metrics, baselines)) = self.scores.clone() else { return Ok(None) };
        let Progress { samples, seconds, .. } = self.progress();
        let Summary { neurons, parameters, .. } = self.experiment.summary();
        let weights = self.all_weights()?;
        Ok(Some(RunResult {
            experiment: Experiment { numerics: NUMERICS, ..self.experiment.clone() },
            engine: self.experiment.engine,
            status: self.status(),
            samples,
            seconds,
            weights_sha256: hex::encode(Sha256::digest(bytemuck::cast_slice(&weights))),
            metrics,
            baselines,
            neurons,
            parameters,
            notes: self.notes(samples),
        }))
    }

    fn notes(&self, samples: u64) -> Vec<String> {
        let notes = [
            self.history.diverged.then(|| {
                format!(
                    "Training reached NaN or infinity after {samples} samples and stopped, keeping its \
                     last good weights. Lower the learning rate, or clip the gradient."
                )
            }),
            self.upstream.as_ref().and_then(|run| {
                let error = 100.0 * run.scores.as_ref()?.0.get("error")?;
                let (depth, stopped) = (run.experiment.net.depth, run.history.diverged);
                let how = if stopped { "diverged in training" } else { "was trained first" };
                Some(format!("The range network {how}, and has {error:.4}% error at {depth} steps."))
            }),
            (samples > 0 && self.experiment.is_more_supervised()).then(|| {
                "Trained on what is reachable at each depth, which is more than the paper's \
                 networks were told."
                    .to_owned()
            }),
            self.experiment.numerics_note(),
        ];
        notes.into_iter().flatten().collect()
    }
}

/// JSON has no NaN, so such a metric is left out.
fn only_finite(mut metrics: Metrics) -> Metrics {
    metrics.retain(|_, value| value.is_finite());
    metrics
}
