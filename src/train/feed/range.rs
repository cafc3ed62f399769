//! A board and its predators in, their range out.

use super::{Feed, Judge, Supply, pixel_values, range_inputs};
use crate::deadline::Deadline;
use crate::engine::{Batch, Job, Read};
use crate::error::Result;
use crate::experiment::{BoardTask, Target};
use crate::random::Purpose;
use crate::tasks::prey::{PreyGenerator, PreySampler, in_range};
use crate::tasks::{BoardStream, Metrics, rate};
use crate::train::Scores;
use std::ops::Range;

pub struct RangeFeed {
    boards: BoardStream<PreySampler>,
    target: Target,
    /// `net.depth` first. Only the test has others.
    depths: Vec<usize>,
    /// Of each board in the batch.
    distances: Vec<Vec<u16>>,
    pixels: u64,
    /// At `net.depth`.
    in_range: u64,
    /// At each depth.
    wrong: Vec<u64>,
}

impl RangeFeed {
    pub fn new(supply: Supply, task: &BoardTask<PreyGenerator>) -> Self {
        let count = if supply.purpose == Purpose::Test { usize::MAX } else { 1 };
        let depths: Vec<_> = supply.experiment.test_depths().take(count).collect();
        Self {
            boards: supply.stream(PreySampler::any(task.generator, task.size as usize)),
            target: supply.experiment.train.target,
            wrong: vec![0; depths.len()],
            depths,
            distances: Vec::new(),
            pixels: 0,
            in_range: 0,
        }
    }
}

impl Feed for RangeFeed {
    fn fill(
        &mut self,
        batch: &mut Batch,
        samples: Range<u64>,
        depth: usize,
        deadline: Deadline,
    ) -> Result<bool> {
        self.distances.truncate(batch.count);
        let steps = if self.target == Target::Reachable { depth } else { self.depths[0] };
        for index in samples.skip(batch.count) {
            let Some((chase, _)) = self.boards.poll(index, deadline) else { return Ok(false) };
            for (port, values) in range_inputs(chase, &chase.predators).into_iter().enumerate() {
                batch.set_input(port, batch.count, values);
            }
            let distances = chase.distances_from(&chase.predators);
            let range = distances.iter().map(|&distance| in_range(distance, steps));
            batch.set_target(batch.count, pixel_values(range));
            self.distances.push(distances);
            batch.count += 1;
        }
        Ok(true)
    }
}

impl Judge for RangeFeed {
    fn exam_job(&self, depth: usize) -> Job {
        Job::Forward {
            depth: self.depths.iter().copied().fold(depth, usize::max),
            read: Read::Layers,
        }
    }

    fn score(&mut self, batch: &Batch, output: &[f32]) {
        let one_step = batch.target().len();
        for (lane, distances) in self.distances.iter().enumerate() {
            let range = |depth| distances.iter().map(move |&distance| in_range(distance, depth));
            self.pixels += distances.len() as u64;
            self.in_range += range(self.depths[0]).filter(|&inside| inside).count() as u64;
            for (&depth, wrong) in self.depths.iter().zip(&mut self.wrong) {
                let calls = batch.lane(&output[(depth - 1) * one_step..], lane).zip(range(depth));
                *wrong += calls.filter(|&(value, inside)| (value > 0.0) != inside).count() as u64;
            }
        }
    }

    fn take_scores(&mut self) -> Scores {
        let pixels = std::mem::take(&mut self.pixels);
        let error = |name: String, wrong: &mut u64| (name, rate(std::mem::take(wrong), pixels));
        let others = self.depths[1..].iter().map(|depth| format!("error_at_{depth}"));
        let names = ["error".to_owned()].into_iter().chain(others);
        let metrics = names.zip(&mut self.wrong).map(|(name, wrong)| error(name, wrong));
        let all_off = Metrics::from([error("error".into(), &mut self.in_range)]);
        (metrics.collect(), [("all_off".into(), all_off)].into())
    }
}
