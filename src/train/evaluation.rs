//! Scoring a network on held-out boards, a batch at a time.

use super::Baselines;
use super::pipeline::Pipeline;
use crate::deadline::Deadline;
use crate::engine::{Engine, Job, Read};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::random::Purpose;
use crate::tasks::Metrics;

pub struct Evaluator {
    pipeline: Pipeline,
    depth: usize,
    boards: u64,
    scored: u64,
}

impl Evaluator {
    pub fn new(experiment: &Experiment, purpose: Purpose, boards: u64) -> Self {
        let depth = experiment.net.depth as usize;
        let pipeline = Pipeline::new(experiment, purpose, Experiment::EVALUATION_BATCH, depth);
        Self { pipeline, depth, boards, scored: 0 }
    }

    /// Works on one batch. After the last it gives the scores, and is ready to start again.
    pub fn poll(
        &mut self,
        engine: &mut dyn Engine,
        deadline: Deadline,
    ) -> Result<Option<(Metrics, Baselines)>> {
        let samples =
            self.scored..self.boards.min(self.scored + Experiment::EVALUATION_BATCH as u64);
        let job = Job::Forward { depth: self.depth, read: Read::Output };
        if self.pipeline.poll(engine, job, samples.clone(), deadline)?.is_none() {
            return Ok(None);
        }
        self.pipeline.feed.score(&self.pipeline.batch, engine.output());
        self.scored = samples.end % self.boards;
        Ok((self.scored == 0).then(|| self.pipeline.feed.take_scores()))
    }
}
