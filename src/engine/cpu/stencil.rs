//! Local links and their gradients, as vector arithmetic across the batch.

use crate::engine::LANES;
use crate::engine::plan::Gather;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

/// `to[unit] += Σ weight × from[other]`, over the unit's wires in order.
pub fn apply(
    level: Level,
    to: &mut [f32],
    from: &[f32],
    wires: &Gather,
    weights: &[f32],
    lanes: usize,
) {
    let chunks = lanes / LANES;
    let (to, from) = (to.as_chunks_mut::<LANES>().0, from.as_chunks::<LANES>().0);
    dispatch!(level, simd => {
        for (row, wires) in to.chunks_exact_mut(chunks).zip(wires.units()) {
            for (chunk, values) in row.iter_mut().enumerate() {
                let mut sum = f32x16::load_array_ref(simd, values);
                for &(other, weight) in wires {
                    let source = f32x16::load_array_ref(simd, &from[other as usize * chunks + chunk]);
                    sum += source * weights[weight as usize];
                }
                sum.store_array(values);
            }
        }
    });
}

/// `lane_sums[weight] += delta[unit] × from[other]`, for every wire.
pub fn gradient(
    level: Level,
    lane_sums: &mut [f32],
    from: &[f32],
    delta: &[f32],
    wires: &Gather,
    lanes: usize,
) {
    let chunks = lanes / LANES;
    let lane_sums = lane_sums.as_chunks_mut::<LANES>().0;
    let (from, delta) = (from.as_chunks::<LANES>().0, delta.as_chunks::<LANES>().0);
    dispatch!(level, simd => {
        for (row, wires) in delta.chunks_exact(chunks).zip(wires.units()) {
            for (chunk, delta) in row.iter().enumerate() {
                let delta = f32x16::load_array_ref(simd, delta);
                for &(other, weight) in wires {
                    let source = f32x16::load_array_ref(simd, &from[other as usize * chunks + chunk]);
                    let sums = &mut lane_sums[weight as usize];
                    (f32x16::load_array_ref(simd, sums) + delta * source).store_array(sums);
                }
            }
        }
    });
}
