//! What each step of a run does. Everything is a function of the step, so a run can resume.

use crate::engine::{Job, Rates};
use crate::experiment::{Experiment, Growth, Schedule, Target, Training};
use crate::random::{Purpose, Random};
use std::ops::Range;

#[derive(Debug, Clone, Copy)]
pub struct Timetable {
    train: Training,
    depth: u64,
    points: u64,
    /// Whether the curve follows the SHANN paper's protocol: even gaps, and no point at the start.
    evenly: bool,
    seed: u64,
    side: Option<u64>,
    /// The samples that earlier attempts used.
    earlier: u64,
    /// Of one attempt.
    pub steps: u64,
}

/// Growing boards take so many sizes, for equal shares of the steps.
const STAGES: u64 = 3;

impl Timetable {
    pub fn of(experiment: &Experiment) -> Self {
        let train = Training { samples: experiment.training_samples(), ..experiment.train };
        let steps = train.samples.div_ceil(train.batch);
        let evenly = experiment.eval.classifier.is_some();
        let (seed, side) = (experiment.seed, experiment.task.side());
        Self {
            train,
            evenly,
            depth: experiment.net.depth,
            points: experiment.eval.points,
            seed,
            side,
            earlier: 0,
            steps,
        }
    }

    /// For an attempt that follows others, which used so many samples.
    pub fn after(self, earlier: u64) -> Self {
        Self { earlier, ..self }
    }

    /// The first step by which the whole run has seen `samples`.
    pub fn step_at(&self, samples: u64) -> u64 {
        samples.saturating_sub(self.earlier).div_ceil(self.train.batch)
    }

    fn stage(&self, step: u64) -> u64 {
        (STAGES * step / self.steps.max(1)).min(STAGES - 1)
    }

    /// The boards' side, if they grow.
    pub fn side(&self, step: u64) -> Option<u64> {
        let (first, last) = (self.train.first_size? as f64, self.side? as f64);
        let done = self.stage(step) as f64 / (STAGES - 1) as f64;
        Some(libm::round(first * libm::pow(last / first, done)) as u64)
    }

    /// The next step at which they do.
    pub fn next_growth(&self, step: u64) -> Option<u64> {
        self.train.first_size.map(|_| ((self.stage(step) + 1) * self.steps).div_ceil(STAGES))
    }

    /// Steps for the last boards, scaled to this step's.
    fn in_proportion(&self, steps: u64, step: u64) -> usize {
        let (Some(side), Some(last)) = (self.side(step), self.side) else { return steps as usize };
        (steps * side.min(last)).div_ceil(last) as usize
    }

    fn head_start(&self, step: u64) -> usize {
        let Some(most) = self.train.head_start else { return 0 };
        let mut random = Random::new(self.seed, Purpose::HeadStart, self.samples_before(step));
        if random.chance(0.5) { random.below(self.in_proportion(most, step) + 1) } else { 0 }
    }

    /// How many samples the run has used after `step` steps of this attempt. The last batch may be short.
    pub fn samples_before(&self, step: u64) -> u64 {
        self.earlier + (step * self.train.batch).min(self.train.samples)
    }

    pub fn samples(&self, step: u64) -> Range<u64> {
        self.samples_before(step)..self.samples_before(step + 1)
    }

    pub fn depth(&self, step: u64) -> usize {
        if self.train.target == Target::Stepwise {
            return 1;
        }
        let Some(Growth { from, to }) = self.train.grow else {
            return self.in_proportion(self.depth, step);
        };
        let done = (step as f64 / (self.steps.max(2) - 1) as f64).min(1.0);
        libm::round(from as f64 * libm::pow(to as f64 / from as f64, done)) as usize
    }

    /// The share of the full rates that applies.
    pub fn rate_scale(&self, step: u64) -> f64 {
        let warmth = ((step + 1) as f64 / self.train.warmup.max(1) as f64).min(1.0);
        let remaining = 1.0 - step as f64 / self.steps as f64;
        let height = (remaining / self.train.fall).min(1.0);
        warmth
            * match self.train.schedule {
                Schedule::Constant => 1.0,
                Schedule::Linear => height,
                Schedule::Cosine => 0.5 - 0.5 * libm::cos(std::f64::consts::PI * height),
            }
    }

    pub fn job(&self, step: u64) -> Job {
        let scaled = |rate: f64| (rate * self.rate_scale(step)) as f32;
        let rates = Rates { adam: scaled(self.train.rate), muon: scaled(self.train.muon_rate) };
        Job::Train { depth: self.depth(step), step, rates, head_start: self.head_start(step) }
    }

    /// The step at which the curve is measured next, after the one at which it last was. The gaps
    /// widen steadily, since curves move fastest at first and a long run should show something
    /// at once.
    pub fn next_point(&self, last: Option<u64>) -> Option<u64> {
        let Some(last) = last.or(self.evenly.then_some(0)) else { return Some(0) };
        let weight = |point: u64| u128::from(if self.evenly { point } else { point * point });
        let at = |point| (u128::from(self.steps) * weight(point)).div_ceil(weight(self.points));
        (1..=self.points).map(|point| at(point) as u64).find(|&next| next > last)
    }
}
