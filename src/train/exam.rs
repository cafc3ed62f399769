//! Scoring a network on held-out samples, a little at a time.

use super::board_exam::BoardExam;
use super::feed::{CircuitExam, SampleSource, ScoredFeed};
use super::image_exam::ImageExam;
use super::pipeline::Pipeline;
use crate::deadline::Deadline;
use crate::engine::{Disturbance, Engine, SimdEngine, State};
use crate::error::Result;
use crate::experiment::{Experiment, NetKind, Task};
use crate::net::Wiring;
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
    let experiment @ Experiment { task, net, .. } = source.experiment;
    // The engine that trains is of no use where it has another size, or must stop at one depth.
    let has_other_sizes = experiment.train.first_size.is_some()
        || source.data.is_some() && experiment.fits_any_board();
    let exam: Box<dyn Exam> = match (task, net.kind) {
        (Task::Prey(task), NetKind::Circuit) => Box::new(CircuitExam::new(source, task, samples)),
        (Task::Images(task), _) => Box::new(ImageExam::new(source, task, samples)),
        _ if experiment.settles_in_tests()
            || has_other_sizes
            || experiment.wiring().rule.is_some() =>
        {
            return Box::new(BoardExam::new(source, samples));
        }
        _ => {
            let (depth, capacity) = (net.depth as usize, Experiment::EVALUATION_BATCH);
            let pipeline =
                Pipeline::new(source.scored_feed(), &experiment.wiring(), capacity, depth);
            Box::new(FeedExam { pipeline, depth, samples, scored: 0 })
        }
    };
    let Some(disturbance) = source.disturbance() else { return exam };
    Box::new(DisturbedExam { exam, wiring: experiment.wiring(), disturbance, copy: None })
}

/// Has an exam taken by a disturbed copy of the network.
struct DisturbedExam {
    exam: Box<dyn Exam>,
    wiring: Wiring,
    disturbance: Disturbance,
    copy: Option<SimdEngine>,
}

impl Exam for DisturbedExam {
    fn poll(&mut self, engine: &mut dyn Engine, deadline: Deadline) -> Result<Option<Scores>> {
        let mut copy = match self.copy.take() {
            Some(copy) => copy,
            None => SimdEngine::new(&self.wiring, None, &State::fresh(engine.weights()?))
                .disturbed(self.disturbance.clone()),
        };
        let scores = self.exam.poll(&mut copy, deadline)?;
        self.copy = scores.is_none().then_some(copy);
        Ok(scores)
    }

    fn classifier(&self) -> Option<&[f32]> {
        self.exam.classifier()
    }

    fn scorer(&self) -> Option<&Scorer> {
        self.exam.scorer()
    }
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

impl Exam for CircuitExam {
    fn poll(&mut self, engine: &mut dyn Engine, deadline: Deadline) -> Result<Option<Scores>> {
        self.step(engine, deadline)
    }
}
