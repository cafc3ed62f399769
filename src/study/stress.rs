//! Testing a trained network under conditions that it was not trained for.

use crate::deadline::Deadline;
use crate::engine::{EngineKind, SimdEngine, State};
use crate::error::{Result, require};
use crate::experiment::{Experiment, Fields};
use crate::inspect::Network;
use crate::random::Purpose;
use crate::tasks::Scores;
use crate::tasks::data::Dataset;
use crate::train::{Exam, SampleSource, exam};
use std::sync::Arc;

pub struct StressTest {
    engine: SimdEngine,
    exam: Box<dyn Exam>,
}

impl StressTest {
    /// `set` changes `task.size`, `task.generator`, `net.depth` or `eval`.
    pub fn new(network: &Network, set: &Fields, data: Option<Arc<Dataset>>) -> Result<Self> {
        let mut trained = network.experiment.clone();
        // Nothing is trained, so only the exam counts against the memory limit.
        (trained.train.samples, trained.engine) = (0, EngineKind::Simd);
        trained.eval.depths = None;
        let tested = trained.with(set)?;
        let mut allowed =
            Experiment { task: tested.task.clone(), eval: tested.eval.clone(), ..trained.clone() };
        allowed.net.depth = tested.net.depth;
        require(allowed == tested, "set", "can change only task, eval and net.depth")?;
        network.check_board(tested.size())?;
        network.check_steps(tested.net.depth)?;
        tested.task.check_data(data.as_ref().map(|data| &data.info))?;

        let engine =
            SimdEngine::new(&tested.wiring(), None, &State::fresh(network.weights.clone()));
        let upstream = network.upstream.as_deref();
        let source = SampleSource {
            experiment: &tested,
            purpose: Purpose::Test,
            side: None,
            upstream,
            data: data.as_ref(),
        };
        Ok(Self { engine, exam: exam(source, tested.held_out(Purpose::Test)) })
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
