//! Turns a task's boards into batches, and a network's outputs into scores.

use super::Baselines;
use crate::deadline::Deadline;
use crate::engine::Batch;
use crate::experiment::{Experiment, Target};
use crate::random::Purpose;
use crate::tasks::edge::{EdgeSampler, PixelKind, Tally};
use crate::tasks::{BoardStream, Metrics};
use std::ops::Range;

/// On is +1 and off −1.
pub fn pixel_values(on: impl IntoIterator<Item = bool>) -> impl Iterator<Item = f32> {
    on.into_iter().map(|on| 2.0 * f32::from(u8::from(on)) - 1.0)
}

pub struct Feed {
    boards: BoardStream<EdgeSampler>,
    held_out: bool,
    target: Target,
    network: Tally,
    tags: Tally,
}

impl Feed {
    pub fn new(experiment: &Experiment, purpose: Purpose) -> Self {
        let held_out = purpose != Purpose::Training;
        let seed = if held_out { experiment.eval.seed } else { experiment.seed };
        let sampler = EdgeSampler::new(experiment.task.generator, experiment.task.size as usize);
        Self {
            boards: BoardStream::new(sampler, seed, purpose),
            held_out,
            target: if held_out { Target::Final } else { experiment.train.target },
            network: Tally::default(),
            tags: Tally::default(),
        }
    }

    /// Writes `samples` into `batch`, going on from `batch.count`. Says whether it finished.
    pub fn fill(
        &mut self,
        batch: &mut Batch,
        samples: Range<u64>,
        depth: usize,
        deadline: Deadline,
    ) -> bool {
        for index in samples.skip(batch.count) {
            let Some(labelled) = self.boards.poll(index, deadline) else { return false };
            let steps = if self.target == Target::Reachable { depth } else { usize::MAX };
            batch.set_input(0, batch.count, pixel_values(labelled.board.on.iter().copied()));
            batch.set_target(batch.count, pixel_values(labelled.tagged_within(steps)));
            batch.count += 1;
            if self.held_out {
                self.tags.count_board(labelled, labelled.tagged_within(depth));
            }
        }
        true
    }

    pub fn score(&mut self, batch: &Batch, output: &[f32]) {
        let lanes = batch.lanes();
        let pixels = batch.input(0).chunks(lanes).zip(batch.target().chunks(lanes));
        for ((on, connected), output) in pixels.zip(output.chunks(lanes)) {
            for lane in 0..batch.count {
                let kind = PixelKind::of(on[lane] > 0.0, connected[lane] > 0.0);
                self.network.count(kind, output[lane] > 0.0);
            }
        }
    }

    /// The scores since the last call.
    pub fn take_scores(&mut self) -> (Metrics, Baselines) {
        let (network, tags) = (std::mem::take(&mut self.network), std::mem::take(&mut self.tags));
        let baselines =
            [("tags", tags), ("all_off", tags.all_off()), ("all_connected", tags.all_connected())];
        (network.metrics(), baselines.map(|(name, tally)| (name.into(), tally.metrics())).into())
    }
}
