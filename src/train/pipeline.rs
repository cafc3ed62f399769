//! One batch's way through a feed and an engine, which can stop at any deadline and carry on.

use super::feed::Feed;
use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, Job, Outcome, beside};
use crate::error::Result;

use crate::net::Wiring;
use std::ops::Range;

/// In floats. Filling a smaller one takes less time than waking a thread.
const LARGE_BATCH: usize = 1 << 14;

pub struct Pipeline<F: ?Sized = dyn Feed> {
    pub feed: Box<F>,
    pub batch: Batch,
    stage: Stage,
    in_flight: u64,
}

/// Of the batch for the next job.
#[derive(PartialEq)]
enum Stage {
    Empty,
    Filling,
    Full,
}

impl<F: Feed + ?Sized> Pipeline<F> {
    pub fn new(feed: Box<F>, wiring: &Wiring, capacity: usize, depth: usize) -> Self {
        let batch = Batch::new(wiring, capacity, depth);
        Self { feed, batch, stage: Stage::Empty, in_flight: 0 }
    }

    /// How many of this pipeline's jobs the engine has yet to finish.
    pub fn in_flight(&self) -> u64 {
        self.in_flight
    }

    /// Says whether the batch is full. Call with the same job and samples until it is submitted.
    pub fn fill(&mut self, job: Job, samples: Range<u64>, deadline: Deadline) -> Result<bool> {
        if self.stage == Stage::Empty {
            self.batch.count = 0;
            self.stage = Stage::Filling;
        }
        let (Job::Forward { depth, .. } | Job::Train { depth, .. }) = job;
        if self.stage == Stage::Filling
            && self.feed.fill(&mut self.batch, samples, depth, deadline)?
        {
            self.stage = Stage::Full;
        }
        Ok(self.stage == Stage::Full)
    }

    /// Fills the batch, and submits the job if that ends in time.
    pub fn submit(
        &mut self,
        engine: &mut dyn Engine,
        job: Job,
        samples: Range<u64>,
        deadline: Deadline,
    ) -> Result<()> {
        if self.fill(job, samples, deadline)? {
            engine.submit(job, &self.batch)?;
            self.stage = Stage::Empty;
            self.in_flight += 1;
        }
        Ok(())
    }

    /// The oldest job's outcome.
    pub fn collect(
        &mut self,
        engine: &mut dyn Engine,
        deadline: Deadline,
    ) -> Result<Option<Outcome>> {
        engine.poll(deadline).map(|outcome| self.noted(outcome))
    }

    fn noted(&mut self, outcome: Option<Outcome>) -> Option<Outcome> {
        match outcome {
            Some(Outcome::Diverged) => self.in_flight = 0,
            Some(_) => self.in_flight -= 1,
            None => {}
        }
        outcome
    }

    /// As [`Self::collect`]. If the batch is large, a spare thread fills it for the `next` job.
    pub fn collect_and_prepare(
        &mut self,
        engine: &mut dyn Engine,
        next: Option<(Job, Range<u64>)>,
        deadline: Deadline,
    ) -> Result<Option<Outcome>> {
        let is_wanted = self.stage != Stage::Full && self.batch.target().len() >= LARGE_BATCH;
        let Some((job, samples)) = next.filter(|_| is_wanted) else {
            return self.collect(engine, deadline);
        };
        let mut filled = Ok(false);
        let outcome =
            beside(|| engine.poll(deadline), || filled = self.fill(job, samples, deadline))?;
        filled.map(|_| self.noted(outcome))
    }

    /// One job at a time. Call with the same job and samples until it gives an outcome.
    pub fn poll(
        &mut self,
        engine: &mut dyn Engine,
        job: Job,
        samples: Range<u64>,
        deadline: Deadline,
    ) -> Result<Option<Outcome>> {
        if self.in_flight == 0 {
            self.submit(engine, job, samples, deadline)?;
        }
        if self.in_flight == 0 { Ok(None) } else { self.collect(engine, deadline) }
    }
}
