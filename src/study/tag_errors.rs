//! The curve that trained networks are compared with.

use crate::deadline::Deadline;
use crate::error::{Error, Result, require_within};
use crate::experiment::{Experiment, Task};
use crate::random::Purpose;
use crate::tasks::edge::{EdgeSampler, PixelKind, Tally};
use crate::tasks::{BoardStream, Metrics};
use serde::{Deserialize, Serialize};

const MOST_STEPS: usize = 10_000;

/// How tag propagation does after each number of steps, from 1, on a study's held-out boards.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TagErrors {
    pub validation: Vec<Metrics>,
    pub test: Vec<Metrics>,
    /// The baselines, on the test boards.
    pub all_off: Metrics,
    pub all_connected: Metrics,
}

/// Counts pixels by the step at which a tag reaches them.
struct Arrivals {
    boards: BoardStream<EdgeSampler>,
    remaining: std::ops::Range<u64>,
    seen: [u64; 3],
    by_step: Vec<u64>,
}

/// Works out [`TagErrors`], a little at a time.
pub struct TagExam([Arrivals; 2]);

impl TagExam {
    pub fn new(experiment: &Experiment, steps: usize) -> Result<Self> {
        require_within("steps", steps, 1..=MOST_STEPS)?;
        let Experiment { task: Task::Edge(task), eval, .. } = experiment else {
            return Err(Error::invalid("task", "must be connectedness"));
        };
        let sampler = EdgeSampler::new(task.generator, task.size as usize);
        let sets = [(Purpose::Validation, eval.validation), (Purpose::Test, eval.test)];
        Ok(Self(sets.map(|(purpose, count)| Arrivals {
            boards: BoardStream::new(sampler.clone(), eval.seed, purpose),
            remaining: 0..count,
            seen: [0; 3],
            by_step: vec![0; steps],
        })))
    }

    pub fn advance(&mut self, deadline: Deadline) -> Option<TagErrors> {
        let [validation, test] = &mut self.0;
        let [validation, test] = [validation.tallies(deadline)?, test.tallies(deadline)?];
        let metrics = |tallies: &[Tally]| tallies.iter().map(Tally::metrics).collect();
        Some(TagErrors {
            validation: metrics(&validation),
            test: metrics(&test),
            all_off: test[0].all_off().metrics(),
            all_connected: test[0].all_connected().metrics(),
        })
    }
}

impl Arrivals {
    fn tallies(&mut self, deadline: Deadline) -> Option<Vec<Tally>> {
        while !self.remaining.is_empty() {
            let board = self.boards.poll(self.remaining.start, deadline)?;
            self.remaining.start += 1;
            for pixel in 0..board.size().pixels() {
                self.seen[board.kind(pixel) as usize] += 1;
                if let Some(count) =
                    board.tagged_at(pixel).and_then(|at| self.by_step.get_mut(at - 1))
                {
                    *count += 1;
                }
            }
        }
        let mut tally = Tally { seen: self.seen, ..Default::default() }.all_off();
        let after = |arrived: &u64| {
            tally.wrong[PixelKind::Path as usize] -= arrived;
            tally
        };
        Some(self.by_step.iter().map(after).collect())
    }
}
