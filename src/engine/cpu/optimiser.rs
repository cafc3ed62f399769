//! Adam's step. Muon lowers to matrix products and needs no kernel of its own.

use super::vector::{flush, in_registers};
use crate::engine::job::adam::{EPSILON, SMALLEST_MOMENT};
use fearless_simd::{Level, dispatch};

/// `step` is the rate over the first correction, and `root` one over the second's root.
#[inline(never)]
pub fn adam(
    level: Level,
    [weights, means, squares]: [&mut [f32]; 3],
    gradients: &[f32],
    (betas, weight_decay): ([f64; 2], f32),
    step: f32,
    root: f32,
) {
    let keep = betas.map(|beta| beta as f32);
    let take = betas.map(|beta| (1.0 - beta) as f32);
    let (keep, take, smallest, epsilon) = in_registers((keep, take, SMALLEST_MOMENT, EPSILON));
    dispatch!(level, _ => {
        let moments = means.iter_mut().zip(squares.iter_mut());
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradients).zip(moments) {
            let gradient = gradient + weight_decay * *weight;
            *mean = flush(keep[0] * *mean + take[0] * gradient, smallest);
            *square = flush(keep[1] * *square + take[1] * gradient * gradient, smallest);
            *weight -= step * *mean / (square.sqrt() * root + epsilon);
        }
    });
}
