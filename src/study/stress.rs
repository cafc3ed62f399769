//! Testing a trained network under conditions that it was not trained for.

use crate::deadline::Deadline;
use crate::engine::{Disturbance, EngineKind, SimdEngine, State};
use crate::error::{Result, require, require_within};
use crate::experiment::{Experiment, Fields};
use crate::inspect::Network;
use crate::random::Purpose;
use crate::tasks::Scores;
use crate::tasks::images::Dataset;
use crate::train::{Exam, SampleSource, exam};
use serde::Deserialize;
use std::sync::Arc;

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Stress {
    /// Changes to `task.size`, `task.generator`, `net.depth` or `eval`.
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub set: Fields,
    /// The standard deviation of what is added to each hidden unit at each step.
    pub noise: f64,
    /// The share of the hidden units that are held at 0.
    pub silenced: f64,
}

pub struct StressTest {
    engine: SimdEngine,
    exam: Box<dyn Exam>,
}

impl StressTest {
    pub fn new(network: &Network, stress: &Stress, data: Option<Arc<Dataset>>) -> Result<Self> {
        require_within("noise", stress.noise, 0.0..=100.0)?;
        require_within("silenced", stress.silenced, 0.0..=1.0)?;
        let mut trained = network.experiment.clone();
        // Nothing is trained, so only the exam counts against the memory limit.
        (trained.train.samples, trained.engine) = (0, EngineKind::Simd);
        trained.eval.depths = None;
        let tested = trained.with(&stress.set)?;
        let mut allowed =
            Experiment { task: tested.task.clone(), eval: tested.eval.clone(), ..trained.clone() };
        allowed.net.depth = tested.net.depth;
        require(allowed == tested, "set", "can change only task, eval and net.depth")?;
        network.check_board(tested.size())?;
        network.check_steps(tested.net.depth)?;
        let has_images = data.as_ref().map(|data| &data.info.sha256)
            == tested.task.data().map(|info| &info.sha256);
        require(has_images, "task.data", "the network's own images are needed")?;

        let wiring = tested.wiring();
        let is_batched = wiring.rule.is_none()
            && tested.train.first_size.is_none()
            && !tested.settles_in_tests();
        let reason = "cannot be added to a network that is tested one board at a time";
        require(
            is_batched || stress.noise + stress.silenced == 0.0,
            "noise and silencing",
            reason,
        )?;
        let disturbance = Disturbance::new(stress.noise, stress.silenced, tested.eval.seed);
        let engine = SimdEngine::new(&wiring, None, &State::fresh(network.weights.clone()))
            .disturbed(disturbance);
        let upstream = network.upstream.as_deref();
        let source = SampleSource {
            experiment: &tested,
            purpose: Purpose::Test,
            side: None,
            upstream,
            data: data.as_ref(),
        };
        Ok(Self { engine, exam: exam(source, tested.eval.test) })
    }

    /// At the end it gives the network's metrics, and the baselines' on the same boards.
    pub fn advance(&mut self, deadline: Deadline) -> Result<Option<Scores>> {
        loop {
            let scores = self.exam.poll(&mut self.engine, deadline)?;
            if scores.is_some() || deadline.passed() {
                return Ok(scores);
            }
        }
    }
}
