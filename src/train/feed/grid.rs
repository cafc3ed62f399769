//! Any grid task's samples into a batch, and a network's outputs into scores.

use super::{Feed, SampleSource, ScoredFeed};
use crate::deadline::Deadline;
use crate::engine::{Batch, Job, Read};
use crate::error::Result;
use crate::experiment::Target;
use crate::grid::padded;
use crate::net::{INSIDE, Wiring};
use crate::random::Purpose;
use crate::tasks::{Sample, Samples, Scorer, Scores};
use std::ops::Range;

pub struct GridFeed {
    samples: Box<dyn Samples>,
    wiring: Wiring,
    target: Target,
    /// Whether its boards can differ in size or have masks, as the user's own can.
    is_uneven: bool,
    depth: usize,
    scorer: Scorer,
    /// The held-out samples that are in the batch.
    held: Option<Vec<Sample>>,
}

impl GridFeed {
    pub fn new(source: SampleSource) -> Self {
        let SampleSource { experiment, purpose, side, data, .. } = source;
        let is_training = purpose == Purpose::Training;
        Self {
            samples: experiment.samples(side, purpose, data),
            wiring: if is_training {
                experiment.training_wiring(side)
            } else {
                experiment.wiring()
            },
            target: if is_training { experiment.train.target } else { Target::Final },
            is_uneven: data.is_some(),
            depth: experiment.net.depth as usize,
            scorer: experiment.scorer(purpose),
            held: (!is_training).then(Vec::new),
        }
    }

    /// Pads a sample to the batch's size, and writes which of its pixels are there and which count.
    fn even_out(&self, sample: Sample, batch: &mut Batch) -> Sample {
        let (from, size) = (sample.size, self.wiring.ports[0].shape.size());
        let everywhere = vec![true; from.pixels()];
        let mask = padded(sample.mask.as_ref().unwrap_or(&everywhere), from, size, false);
        batch.set_mask(batch.count, mask.iter().map(|&counts| counts.into()));
        if let Some(port) = self.wiring.ports.iter().position(|port| port.name == INSIDE) {
            batch.set_input(
                port,
                batch.count,
                padded(&everywhere, from, size, false).into_iter().map(f32::from),
            );
        }
        let (inputs, targets) =
            (padded(&sample.inputs, from, size, -1.0), padded(&sample.targets, from, size, false));
        Sample { size, inputs, targets, mask: Some(mask), reached: None }
    }
}

impl Feed for GridFeed {
    fn fill(
        &mut self,
        batch: &mut Batch,
        samples: Range<u64>,
        depth: usize,
        deadline: Deadline,
    ) -> Result<bool> {
        self.held.iter_mut().for_each(|held| held.truncate(batch.count));
        let values = [self.wiring.output_activation().off(), 1.0];
        let value = |on: bool| values[usize::from(on)];
        for index in samples.skip(batch.count) {
            let Some(mut sample) = self.samples.poll(index, deadline) else { return Ok(false) };
            if self.is_uneven {
                sample = self.even_out(sample, batch);
            }
            for (port, planes) in self.wiring.share_out(&sample.inputs) {
                batch.set_input(port, batch.count, planes.iter().copied());
            }
            match self.target {
                Target::Reachable => {
                    batch.set_target(batch.count, sample.reached_within(depth).map(value))
                }
                Target::Final | Target::Stepwise => {
                    batch.set_target(batch.count, sample.targets.iter().copied().map(value))
                }
            }
            batch.count += 1;
            if let Some(held) = &mut self.held {
                held.push(sample);
            }
        }
        Ok(true)
    }
}

impl ScoredFeed for GridFeed {
    fn exam_job(&self, depth: usize) -> Job {
        match self.scorer.depths().max() {
            Some(deepest) => Job::Forward { depth: deepest.max(depth), read: Read::OutputEachStep },
            None => Job::Forward { depth, read: Read::Output },
        }
    }

    fn score(&mut self, batch: &Batch, output: &[f32]) {
        let (one_step, on) = (batch.target().len(), self.wiring.output_activation().threshold());
        for (lane, sample) in self.held.iter().flatten().enumerate() {
            let calls_at = |depth: usize| -> Vec<bool> {
                let step = if output.len() > one_step { depth - 1 } else { 0 };
                batch
                    .lane(&output[step * one_step..][..one_step], lane)
                    .map(|value| value > on)
                    .collect()
            };
            self.scorer.count(sample, &calls_at(self.depth));
            self.scorer.count_depths(sample, calls_at);
        }
    }

    fn take_scores(&mut self) -> Scores {
        self.scorer.take_scores()
    }

    fn scorer(&self) -> Option<&Scorer> {
        Some(&self.scorer)
    }
}
