//! Losses, each with its gradient.

use super::vector::fold_lanes;
use crate::engine::{LANES, Loss};
use crate::net::Activation;
use fearless_simd::{Level, dispatch};

/// The last layer and what it should have been, all `[unit][lane]` but `shares`, which is one
/// row, or one for each pixel.
pub struct Scored<'a> {
    pub output: &'a [f32],
    pub sum: &'a [f32],
    pub gain: f32,
    pub target: &'a [f32],
    pub shares: &'a [f32],
}

impl Scored<'_> {
    /// The mean loss. Its gradient goes to `delta`.
    #[inline(never)]
    pub fn evaluate(
        &self,
        level: Level,
        loss: Loss,
        activation: Activation,
        delta: &mut [f32],
    ) -> f32 {
        dispatch!(level, _ => match (loss, activation) {
            (Loss::Mse, _) => self.mean(delta, |y, _, t| ((y - t) * (y - t), 2.0 * (y - t))),
            // tanh(u) = 2σ(2u) − 1, so the logit is twice the pre-activation.
            (Loss::CrossEntropy, Activation::Tanh) => {
                self.mean(delta, |y, u, t| (binary_cross_entropy(u, y, t), y - t))
            }
            (Loss::CrossEntropy, Activation::Sigmoid) => self.mean(delta, |y, u, t| {
                (binary_cross_entropy(0.5 * u, 2.0 * y - 1.0, 2.0 * t - 1.0), y - t)
            }),
            (Loss::CrossEntropy, _) => self.softmax_cross_entropy(delta),
        })
    }

    /// `term` gives one unit's loss and gradient from its output, pre-activation and target.
    #[inline(always)]
    fn mean(&self, delta: &mut [f32], term: impl Fn(f32, f32, f32) -> (f32, f32)) -> f32 {
        let per_unit = self.shares.len() as f32 / delta.len() as f32;
        let [output, sum, target, shares] =
            [self.output, self.sum, self.target, self.shares].map(|all| all.as_chunks::<LANES>().0);
        let mut sums = [0.0; LANES];
        let rows = delta.as_chunks_mut::<LANES>().0.iter_mut().enumerate();
        for ((index, delta), &shares) in rows.zip(shares.iter().cycle()) {
            let (output, sum, target) = (output[index], sum[index], target[index]);
            for lane in 0..LANES {
                let (loss, slope) = term(output[lane], self.gain * sum[lane], target[lane]);
                sums[lane] += loss * shares[lane];
                delta[lane] = slope * (shares[lane] * per_unit);
            }
        }
        fold_lanes(sums) * per_unit
    }

    fn softmax_cross_entropy(&self, delta: &mut [f32]) -> f32 {
        let lanes = self.shares.len();
        let mut total = 0.0;
        for (lane, &share) in self.shares.iter().enumerate() {
            let units = || (lane..self.sum.len()).step_by(lanes);
            let logit = |unit: usize| self.gain * self.sum[unit];
            let largest = units().map(logit).fold(f32::NEG_INFINITY, f32::max);
            units().for_each(|unit| delta[unit] = libm::expf(logit(unit) - largest));
            let normaliser = units().fold(0.0, |sum, unit| sum + delta[unit]);
            let log_normaliser = largest + libm::logf(normaliser);
            for unit in units() {
                total += share * self.target[unit] * (log_normaliser - logit(unit));
                delta[unit] = share * (delta[unit] / normaliser - self.target[unit]);
            }
        }
        total
    }
}

/// For logit `2u`, with `y = tanh(u)` and a target in ±1: `|u| − t·u − ln((1 + |y|) / 2)`.
#[inline(always)]
fn binary_cross_entropy(u: f32, y: f32, target: f32) -> f32 {
    // That logarithm is −2 atanh(r) with r at most 1/3, where seven terms reach full precision.
    let r = (1.0 - y.abs()) / (3.0 + y.abs());
    let series = [11.0, 9.0, 7.0, 5.0, 3.0, 1.0f32]
        .into_iter()
        .fold(1.0 / 13.0, |sum, odd| sum * (r * r) + 1.0 / odd);
    u.abs() - target * u + 2.0 * r * series
}
