//! Feeds turn a task's samples into batches, and a network's outputs into scores.

mod decision;
mod grid;
mod images;
mod spreading;

pub use decision::{CircuitExam, decision_inputs};
use images::ImageFeed;
pub use images::write_images;

use crate::deadline::Deadline;
use crate::engine::{Batch, Disturbance, Job, Read};
use crate::error::Result;
use crate::experiment::{Experiment, Task};
use crate::random::Purpose;
use crate::tasks::data::Dataset;
use crate::tasks::{BoardStream, Sampler, Scorer, Scores};
use std::ops::Range;
use std::sync::Arc;

pub trait Feed: Send {
    /// Writes `samples` into `batch`, going on from `batch.count`. Says whether it finished.
    fn fill(
        &mut self,
        batch: &mut Batch,
        samples: Range<u64>,
        depth: usize,
        deadline: Deadline,
    ) -> Result<bool>;
}

/// A feed that can also score what a network made of its batch.
pub trait ScoredFeed: Feed {
    /// The job whose output [`Self::score`] reads.
    fn exam_job(&self, depth: usize) -> Job {
        Job::Forward { depth, read: Read::Output }
    }

    fn score(&mut self, batch: &Batch, output: &[f32]);

    /// The scores since the last call.
    fn take_scores(&mut self) -> Scores;

    fn scorer(&self) -> Option<&Scorer> {
        None
    }
}

/// All that decides the samples for one purpose.
#[derive(Clone, Copy)]
pub struct SampleSource<'a> {
    pub experiment: &'a Experiment,
    pub purpose: Purpose,
    /// The side of generated boards, if it is not the task's own.
    pub side: Option<u64>,
    /// The weights of the experiment's upstream network, if it has one.
    pub upstream: Option<&'a [f32]>,
    pub data: Option<&'a Arc<Dataset>>,
}

impl SampleSource<'_> {
    pub fn feed(self) -> Box<dyn Feed> {
        match &self.experiment.task {
            Task::Images(task) => Box::new(ImageFeed::new(self, task)),
            _ => self.scored_feed(),
        }
    }

    pub fn scored_feed(self) -> Box<dyn ScoredFeed> {
        match (&self.experiment.task, self.experiment.net.decision) {
            (Task::Prey(task), Some(_)) => Box::new(decision::DecisionFeed::new(self, task)),
            _ => Box::new(grid::GridFeed::new(self)),
        }
    }

    pub fn data(self) -> Arc<Dataset> {
        Arc::clone(self.data.expect("a run on images checks that it has them"))
    }

    pub fn disturbance(self) -> Option<Disturbance> {
        self.experiment.disturbance().filter(|_| self.purpose == Purpose::Test)
    }

    fn is_held_out(self) -> bool {
        self.purpose != Purpose::Training
    }

    fn stream<S: Sampler>(self, sampler: S) -> BoardStream<S> {
        BoardStream::new(sampler, self.experiment.seed_for(self.purpose), self.purpose)
    }
}
