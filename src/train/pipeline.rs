//! One batch's way through a feed and an engine, which can stop at any deadline and carry on.

use super::feed::Feed;
use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, Job, Outcome};
use crate::error::Result;

use crate::net::Wiring;
use std::ops::Range;

pub struct Pipeline<F: ?Sized = dyn Feed> {
    pub feed: Box<F>,
    pub batch: Batch,
    stage: Stage,
}

#[derive(PartialEq)]
enum Stage {
    Idle,
    Filling,
    Submitted,
}

impl<F: Feed + ?Sized> Pipeline<F> {
    pub fn new(feed: Box<F>, wiring: &Wiring, capacity: usize, depth: usize) -> Self {
        let batch = Batch::new(wiring, capacity, depth);
        Self { feed, batch, stage: Stage::Idle }
    }

    /// Whether the engine is part of the way through this pipeline's job.
    pub fn in_flight(&self) -> bool {
        self.stage == Stage::Submitted
    }

    /// Call with the same job and samples until it gives an outcome.
    pub fn poll(
        &mut self,
        engine: &mut dyn Engine,
        job: Job,
        samples: Range<u64>,
        deadline: Deadline,
    ) -> Result<Option<Outcome>> {
        if self.stage == Stage::Idle {
            self.batch.count = 0;
            self.stage = Stage::Filling;
        }
        if self.stage == Stage::Filling {
            let (Job::Forward { depth, .. } | Job::Train { depth, .. }) = job;
            if !self.feed.fill(&mut self.batch, samples, depth, deadline)? {
                return Ok(None);
            }
            engine.submit(job, &self.batch)?;
            self.stage = Stage::Submitted;
        }
        let outcome = engine.poll(deadline)?;
        if outcome.is_some() {
            self.stage = Stage::Idle;
        }
        Ok(outcome)
    }
}
