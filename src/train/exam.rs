//! Scoring a network on held-out samples, a little at a time.

use super::board_exam::BoardExam;
use super::feed::{CircuitExam, SampleSource, ScoredFeed};
use super::image_exam::ImageExam;
use super::pipeline::Pipeline;
use crate::deadline::Deadline;
use crate::engine::Engine;
use crate::error::Result;
use crate::experiment::{Experiment, NetKind, Task};
use crate::tasks::{Scorer, Scores};

pub trait Exam {
    /// Does some of the work. At the end it gives the scores, and is ready to start again.
    fn poll(&mut self, engine: &mut dyn Engine, deadline: Deadline) -> Result<Option<Scores>>;

    /// The weights of the best classifier that the last finished exam trained on the top layer.
    fn classifier(&self) -> Option<&[f32]> {
        None
    }

    /// For a grid task.
    fn scorer(&self) -> Option<&Scorer> {
        None
    }
}

pub fn exam(source: SampleSource, samples: u64) -> Box<dyn Exam> {
    let Experiment { task, net, .. } = source.experiment;
    if let (Task::Prey(task), NetKind::Circuit) = (task, net.kind) {
        return Box::new(CircuitExam::new(source, task, samples));
    }
    if let Task::Images(task) = task {
        return Box::new(ImageExam::new(source, task, samples));
    }
    let experiment = source.experiment;
    // The engine that trains is of no use where it has another size, or must stop at one depth.
    let has_other_sizes = experiment.train.first_size.is_some()
        || source.data.is_some() && experiment.fits_any_board();
    if experiment.settles_in_tests() || has_other_sizes || experiment.wiring().rule.is_some() {
        return Box::new(BoardExam::new(source, samples));
    }
    let depth = net.depth as usize;
    let pipeline = Pipeline::new(
        source.scored_feed(),
        &source.experiment.wiring(),
        Experiment::EVALUATION_BATCH,
        depth,
    );
    Box::new(FeedExam { pipeline, depth, samples, scored: 0 })
}

/// Has a feed score the network's output, a batch at a time.
struct FeedExam {
    pipeline: Pipeline<dyn ScoredFeed>,
    depth: usize,
    samples: u64,
    scored: u64,
}

impl Exam for FeedExam {
    fn poll(&mut self, engine: &mut dyn Engine, deadline: Deadline) -> Result<Option<Scores>> {
        let batch =
            self.scored..self.samples.min(self.scored + Experiment::EVALUATION_BATCH as u64);
        let job = self.pipeline.feed.exam_job(self.depth);
        if self.pipeline.poll(engine, job, batch.clone(), deadline)?.is_none() {
            return Ok(None);
        }
        self.pipeline.feed.score(&self.pipeline.batch, engine.output());
        self.scored = batch.end % self.samples;
        Ok((self.scored == 0).then(|| self.pipeline.feed.take_scores()))
    }

    fn scorer(&self) -> Option<&Scorer> {
        self.pipeline.feed.scorer()
    }
}
