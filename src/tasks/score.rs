//! Scoring a network's answers on any grid task.

use super::{Metric, Metrics, Sample, Scores, rate};
use serde::{Deserialize, Serialize};

/// The share of pixels wrong on the boards of one length.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LengthError {
    pub length: usize,
    pub boards: u64,
    pub error: f64,
    /// With as many steps as the network has.
    pub tags_error: f64,
}

/// What one task measures beyond the figures that all have.
pub trait Breakdown: Send {
    fn count(&mut self, sample: &Sample, calls: &[bool]);

    /// Adds the figures since the last call.
    fn add_to(&mut self, scores: &mut Scores);

    /// Over all the boards that it has seen.
    fn error_by_length(&self) -> Vec<LengthError>;
}

#[derive(Default, Clone, Copy)]
struct Mistakes {
    pixels: u64,
    boards: u64,
}

impl Mistakes {
    fn count(&mut self, pixels: u64) {
        self.pixels += pixels;
        self.boards += u64::from(pixels > 0);
    }
}

#[derive(Default)]
struct Counts {
    boards: u64,
    pixels: u64,
    network: Mistakes,
    all_off: Mistakes,
    /// Of the boards that were run until they settled: how many there were, how many did, and their steps.
    settling: [u64; 3],
}

pub struct Scorer {
    counts: Counts,
    /// Other depths at which it is tested, each with the pixels that were wrong there.
    at_depths: Vec<(usize, u64)>,
    pub breakdown: Option<Box<dyn Breakdown>>,
}

/// How many pixels that count have a wrong call in any plane.
fn wrong_pixels(sample: &Sample, is_wrong: impl Fn(usize) -> bool) -> u64 {
    let (pixels, units) = (sample.size.pixels(), sample.targets.len());
    if units == pixels && sample.mask.is_none() {
        return (0..pixels).map(|pixel| u64::from(is_wrong(pixel))).sum();
    }
    let counts = |&pixel: &usize| sample.mask.as_ref().is_none_or(|mask| mask[pixel]);
    (0..pixels)
        .filter(counts)
        .filter(|&pixel| (pixel..units).step_by(pixels).any(&is_wrong))
        .count() as u64
}

impl Scorer {
    pub fn new(depths: impl Iterator<Item = usize>, breakdown: Option<Box<dyn Breakdown>>) -> Self {
        Self {
            counts: Counts::default(),
            at_depths: depths.map(|depth| (depth, 0)).collect(),
            breakdown,
        }
    }

    pub fn depths(&self) -> impl Iterator<Item = usize> {
        self.at_depths.iter().map(|&(depth, _)| depth)
    }

    pub fn count(&mut self, sample: &Sample, calls: &[bool]) {
        let (counts, targets) = (&mut self.counts, &sample.targets[..calls.len()]);
        counts.boards += 1;
        counts.pixels += wrong_pixels(sample, |_| true);
        counts.network.count(wrong_pixels(sample, |unit| calls[unit] != targets[unit]));
        counts.all_off.count(wrong_pixels(sample, |unit| targets[unit]));
        self.breakdown.iter_mut().for_each(|breakdown| breakdown.count(sample, calls));
    }

    /// `calls_at` gives the network's answer at each of the other depths.
    pub fn count_depths(&mut self, sample: &Sample, mut calls_at: impl FnMut(usize) -> Vec<bool>) {
        for (depth, wrong) in &mut self.at_depths {
            let pairs = calls_at(*depth).into_iter().zip(sample.reached_within(*depth));
            *wrong += pairs.filter(|(call, is_reached)| call != is_reached).count() as u64;
        }
    }

    /// For boards that were not tried.
    pub fn count_unsolved(&mut self, boards: u64) {
        self.counts.boards += boards;
        self.counts.network.boards += boards;
    }

    pub fn count_steps(&mut self, steps: usize, has_settled: bool) {
        let more = [1, has_settled.into(), steps as u64];
        self.counts.settling.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
    }

    /// The scores since the last call.
    pub fn take_scores(&mut self) -> Scores {
        let Counts { boards, pixels, network, all_off, settling } =
            std::mem::take(&mut self.counts);
        let named = |metric: Metric, value| (metric.name.to_owned(), value);
        let figures = |wrong: Mistakes| {
            let solved = rate(boards - wrong.boards, boards);
            Metrics::from([
                named(Metric::ERROR, rate(wrong.pixels, pixels)),
                named(Metric::SOLVED, solved),
            ])
        };
        let mut metrics = figures(network);
        if let [run @ (1..), settled, steps] = settling {
            metrics.extend([
                named(Metric::SETTLED, rate(settled, run)),
                named(Metric::STEPS, rate(steps, run)),
            ]);
        }
        for (depth, wrong) in &mut self.at_depths {
            metrics.insert(format!("error_at_{depth}"), rate(std::mem::take(wrong), pixels));
        }
        let mut scores = (metrics, [("all_off".into(), figures(all_off))].into());
        self.breakdown.iter_mut().for_each(|breakdown| breakdown.add_to(&mut scores));
        scores
    }
}
