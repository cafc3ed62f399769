//! The matrix product's speed, and the most that this CPU could give it, for the benchmark.

use super::matmul::Panel;
use super::pack::Operand;
use crate::engine::Precision;
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use std::hint::black_box;

/// The three products of one dense layer's step, on buffers of their own.
pub struct ProductBench {
    units: usize,
    lanes: usize,
    weights: Vec<f32>,
    activity: Vec<f32>,
    product: Vec<f32>,
    panel: Panel,
}

impl ProductBench {
    pub fn new(units: usize, lanes: usize) -> Self {
        Self {
            units,
            lanes,
            weights: vec![0.5; units * units],
            activity: vec![0.25; units * lanes],
            product: vec![0.0; units * units.max(lanes)],
            panel: Panel::default(),
        }
    }

    /// Gives how many multiply-and-adds it did.
    pub fn multiply(&mut self, precision: Precision) -> usize {
        let Self { units, lanes, .. } = *self;
        let weights =
            Operand { values: &self.weights, rows: units, columns: units, transposed: false };
        let activity = Operand { values: &self.activity, columns: lanes, ..weights };
        let flipped = Operand { rows: lanes, columns: units, transposed: true, ..activity };
        let backward = Operand { transposed: true, ..weights };
        for (left, right) in [(weights, activity), (backward, activity), (activity, flipped)] {
            let to = &mut self.product[..left.rows * right.columns];
            self.panel.multiply(Level::new(), precision, (to, 0..left.rows), [left, right]);
        }
        3 * units * units * lanes
    }

    /// Multiplies and adds that touch no memory and wait for nothing. Gives how many it did.
    pub fn peak() -> usize {
        dispatch!(Level::new(), simd => in_registers(simd))
    }
}

/// Six chains of each kind fill the pipes, and still fit in the registers that a browser gives.
#[inline(always)]
fn in_registers<S: Simd>(simd: S) -> usize {
    const ROUNDS: usize = 20_000;
    const UNROLLED: usize = 8;
    let mut chains = black_box([[S::f32s::splat(simd, 1.0); 2]; 6]);
    let by = black_box(S::f32s::splat(simd, 1.0));
    for _ in 0..ROUNDS {
        for _ in 0..UNROLLED {
            for [product, sum] in &mut chains {
                (*product, *sum) = (*product * by, *sum + by);
            }
        }
    }
    black_box(chains).len() * ROUNDS * UNROLLED * S::f32s::LEN
}
