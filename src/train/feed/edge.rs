//! Boards in, connected pixels out.

use super::{Feed, Judge, Supply, pixel_values};
use crate::deadline::Deadline;
use crate::engine::Batch;
use crate::error::Result;
use crate::experiment::{BoardTask, Experiment, Target};
use crate::tasks::BoardStream;
use crate::tasks::edge::{EdgeGenerator, EdgeSampler, LengthError, LengthTally, PixelKind, Tally};
use crate::train::Scores;
use std::ops::Range;

pub struct EdgeFeed {
    boards: BoardStream<EdgeSampler>,
    held_out: bool,
    target: Target,
    network: Tally,
    tags: Tally,
    /// Of each held-out board in the batch: its length, and how many pixels tags get wrong.
    lanes: Vec<(usize, u64)>,
    by_length: LengthTally,
}

impl EdgeFeed {
    pub fn new(supply: Supply, task: &BoardTask<EdgeGenerator>) -> Self {
        let held_out = supply.is_held_out();
        Self {
            boards: supply.stream(EdgeSampler::new(task.generator, task.size as usize)),
            held_out,
            target: if held_out { Target::Final } else { supply.experiment.train.target },
            network: Tally::default(),
            tags: Tally::default(),
            lanes: Vec::new(),
            by_length: LengthTally::default(),
        }
    }
}

impl Feed for EdgeFeed {
    fn fill(
        &mut self,
        batch: &mut Batch,
        samples: Range<u64>,
        depth: usize,
        deadline: Deadline,
    ) -> Result<bool> {
        self.lanes.truncate(batch.count);
        for index in samples.skip(batch.count) {
            let Some(labelled) = self.boards.poll(index, deadline) else { return Ok(false) };
            let steps = if self.target == Target::Reachable { depth } else { usize::MAX };
            batch.set_input(0, batch.count, pixel_values(labelled.board.on.iter().copied()));
            batch.set_target(batch.count, pixel_values(labelled.tagged_within(steps)));
            batch.count += 1;
            if self.held_out {
                let missed = self.tags.count_board(labelled, labelled.tagged_within(depth));
                self.lanes.push((labelled.length(), missed));
            }
        }
        Ok(true)
    }
}

impl Judge for EdgeFeed {
    fn score(&mut self, batch: &Batch, output: &[f32]) {
        let lanes = batch.lanes();
        let mut wrong = [0; Experiment::EVALUATION_BATCH];
        let pixels = batch.input(0).chunks(lanes).zip(batch.target().chunks(lanes));
        for ((on, connected), output) in pixels.zip(output.chunks(lanes)) {
            for lane in 0..batch.count {
                let kind = PixelKind::of(on[lane] > 0.0, connected[lane] > 0.0);
                wrong[lane] += u64::from(self.network.count(kind, output[lane] > 0.0));
            }
        }
        let pixels = (batch.target().len() / lanes) as u64;
        for (&(length, by_tags), wrong) in self.lanes.iter().zip(wrong) {
            self.by_length.count(length, pixels, wrong, by_tags);
        }
    }

    fn error_by_length(&self) -> Vec<LengthError> {
        self.by_length.errors()
    }

    fn take_scores(&mut self) -> Scores {
        let (network, tags) = (std::mem::take(&mut self.network), std::mem::take(&mut self.tags));
        let baselines =
            [("tags", tags), ("all_off", tags.all_off()), ("all_connected", tags.all_connected())];
        (network.metrics(), baselines.map(|(name, tally)| (name.into(), tally.metrics())).into())
    }
}
