//! Activations and their gradients.

use super::vector::{flush, in_registers};
use crate::engine::LANES;
use crate::net::Activation;
use fearless_simd::{Level, dispatch};

/// Far below what Adam's epsilon lets through, and its square is still a normal number.
pub const SMALLEST_DELTA: f32 = 1e-18;

/// Within 4e-7 of tanh, never outside ±1, and exactly ±1 when saturated.
#[derive(Clone, Copy)]
pub struct Tanh {
    /// Where the fit first reaches −1 and 1.
    pub saturated: [f32; 2],
    /// A minimax fit of relative error on 0…7.8, from the highest power of x² down.
    pub above: [f32; 4],
    pub below: [f32; 4],
    one: f32,
}

impl Tanh {
    pub const FIT: Self = Self {
        saturated: [-7.835503, 7.835503],
        above: [1.568833e-8, 2.2194537e-5, 0.0035889249, 0.13458873],
        below: [8.6999256e-7, 0.0003440192, 0.026229663, 0.46792203],
        one: 1.0,
    };

    #[inline(always)]
    pub fn at(self, x: f32) -> f32 {
        let [low, high] = self.saturated;
        // Comparisons, since `clamp`, `min` and `max` are slow in WebAssembly or lose NaN.
        let x = if high < x { high } else { x };
        let x = if x < low { low } else { x };
        let s = x * x;
        let polynomial = |[a, b, c, d]: [f32; 4]| (((a * s + b) * s + c) * s + d) * s + self.one;
        x * polynomial(self.above) / polynomial(self.below)
    }
}

#[inline(always)]
fn map(to: &mut [f32], from: &[f32], function: impl Fn(f32) -> f32) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = function(from);
    }
}

/// `to ← activation(gain × from)`
#[inline(never)]
pub fn apply(level: Level, to: &mut [f32], from: &[f32], activation: Activation, gain: f32) {
    let (tanh, half) = in_registers((Tanh::FIT, 0.5));
    dispatch!(level, _ => match activation {
        Activation::Linear => map(to, from, |x| gain * x),
        Activation::Tanh => map(to, from, |x| tanh.at(gain * x)),
        Activation::Sigmoid => map(to, from, |x| half + half * tanh.at(half * gain * x)),
        Activation::Relu => map(to, from, |x| if gain * x < 0.0 { 0.0 } else { gain * x }),
    });
}

/// A learned gain's running sums, and the sums that it multiplied.
type OfGain<'a> = Option<(&'a mut [f32; LANES], &'a [f32])>;

/// Takes `delta` back through the activation and the gain.
#[inline(never)]
pub fn gradient(
    level: Level,
    delta: &mut [f32],
    output: &[f32],
    activation: Activation,
    gain: f32,
    of_gain: OfGain,
) {
    let one = in_registers(1.0);
    dispatch!(level, _ => match activation {
        Activation::Linear => chain(delta, output, gain, of_gain, |_| 1.0),
        Activation::Tanh => chain(delta, output, gain, of_gain, |y| one - y * y),
        Activation::Sigmoid => chain(delta, output, gain, of_gain, |y| y * (one - y)),
        Activation::Relu => chain(delta, output, gain, of_gain, |y| if y > 0.0 { one } else { 0.0 }),
    });
}

#[inline(always)]
fn chain(
    delta: &mut [f32],
    output: &[f32],
    gain: f32,
    of_gain: OfGain,
    slope: impl Fn(f32) -> f32,
) {
    let smallest = in_registers(SMALLEST_DELTA);
    let Some((lane_sums, sum)) = of_gain else {
        for (delta, &output) in delta.iter_mut().zip(output) {
            *delta = gain * flush(*delta * slope(output), smallest);
        }
        return;
    };
    let mut sums = *lane_sums;
    let rows = output.as_chunks::<LANES>().0.iter().zip(sum.as_chunks::<LANES>().0);
    for (delta, (&output, &sum)) in delta.as_chunks_mut::<LANES>().0.iter_mut().zip(rows) {
        for lane in 0..LANES {
            let inner = flush(delta[lane] * slope(output[lane]), smallest);
            sums[lane] += inner * sum[lane];
            delta[lane] = gain * inner;
        }
    }
    *lane_sums = sums;
}

#[cfg(test)]
mod tests {
    fn tanh(x: f32) -> f32 {
        super::Tanh::FIT.at(x)
    }

    #[test]
    fn tanh_keeps_its_bound_and_its_range() {
        // Every float from 4 up, where rounding could pass 1, and a sample of the smaller ones.
        let small = (0..4f32.to_bits()).step_by(997);
        for x in small.chain(4f32.to_bits()..8f32.to_bits()).map(f32::from_bits) {
            assert!((f64::from(tanh(x)) - f64::from(x).tanh()).abs() < 4e-7, "at {x}");
            assert!(tanh(x) <= 1.0 && tanh(-x) == -tanh(x), "at {x}");
        }
    }

    #[test]
    fn tanh_saturates_exactly_and_keeps_nan() {
        assert_eq!([8.0, 1e30, f32::NEG_INFINITY].map(tanh), [1.0, 1.0, -1.0]);
        assert!(tanh(f32::NAN).is_nan());
    }
}
