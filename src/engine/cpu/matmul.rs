//! The matrix product.
//!
//! Each output is one running sum in order of the inner index, with vectors laid across the
//! outputs. So neither the vector width nor the tiling changes a bit of the result.

use super::pack::{Operand, copy_up_to, pack};
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use std::ops::Range;

/// A tile of outputs is this many rows by two vectors. Larger ones spill registers in browsers.
const TILE_ROWS: usize = 4;
const WIDEST_TILE: usize = 32;
/// How much of the inner index is done at a time, so that the panel stays in the first cache.
const PANEL_DEPTH: usize = 256;

/// Room for a strip of the right operand, one tile wide, packed row by row.
pub struct Panel(Box<Aligned>);

#[repr(align(64))]
struct Aligned([f32; PANEL_DEPTH * WIDEST_TILE]);

impl Default for Panel {
    fn default() -> Self {
        Self(Box::new(Aligned([0.0; _])))
    }
}

impl Panel {
    /// `to += left × right`
    pub fn multiply(&mut self, level: Level, to: &mut [f32], left: Operand, right: Operand) {
        let room = &mut self.0.0;
        dispatch!(level, simd => multiply(simd, room, to, left, right));
    }
}

#[inline(always)]
fn multiply<S: Simd>(simd: S, room: &mut [f32], to: &mut [f32], left: Operand, right: Operand) {
    let width = 2 * S::f32s::LEN;
    let whole_tiles = left.rows - left.rows % TILE_ROWS;
    for start in (0..left.columns).step_by(PANEL_DEPTH) {
        let inner = start..left.columns.min(start + PANEL_DEPTH);
        let panel = &mut room[..inner.len() * width];
        for column in (0..right.columns).step_by(width) {
            let columns = column..right.columns.min(column + width);
            pack(simd, panel, width, right, inner.clone(), columns.clone());
            let strip = Strip { left, panel, inner: inner.clone(), columns, stride: right.columns };
            for row in (0..whole_tiles).step_by(TILE_ROWS) {
                strip.tile::<S, TILE_ROWS>(simd, to, row);
            }
            for row in whole_tiles..left.rows {
                strip.tile::<S, 1>(simd, to, row);
            }
        }
    }
}

struct Strip<'a> {
    left: Operand<'a>,
    panel: &'a [f32],
    inner: Range<usize>,
    columns: Range<usize>,
    stride: usize,
}

impl Strip<'_> {
    #[inline(always)]
    fn tile<S: Simd, const ROWS: usize>(&self, simd: S, to: &mut [f32], first_row: usize) {
        let (len, width) = (S::f32s::LEN, 2 * S::f32s::LEN);
        let Operand { values, rows, columns, transposed } = self.left;
        let mut staged = [0.0; WIDEST_TILE];
        let mut sums = [[S::f32s::splat(simd, 0.0); 2]; ROWS];
        for (row, sums) in (first_row..).zip(&mut sums) {
            copy_up_to(width, &mut staged, &to[row * self.stride..][self.columns.clone()]);
            *sums = pair(simd, &staged);
        }

        if transposed {
            let stored = values[self.inner.start * rows..].chunks_exact(rows);
            for (right, column) in self.panel.chunks_exact(width).zip(stored) {
                let right = pair(simd, right);
                for (sums, &factor) in sums.iter_mut().zip(&column[first_row..first_row + ROWS]) {
                    accumulate(simd, sums, factor, right);
                }
            }
        } else {
            let depth = self.inner.len();
            let stored: [&[f32]; ROWS] = std::array::from_fn(|row| {
                &values[(first_row + row) * columns + self.inner.start..][..depth]
            });
            for (index, right) in (0..depth).zip(self.panel.chunks_exact(width)) {
                let right = pair(simd, right);
                for (sums, row) in sums.iter_mut().zip(stored) {
                    accumulate(simd, sums, row[index], right);
                }
            }
        }

        for (row, sums) in (first_row..).zip(sums) {
            sums[0].store_slice(&mut staged[..len]);
            sums[1].store_slice(&mut staged[len..width]);
            copy_up_to(width, &mut to[row * self.stride..][self.columns.clone()], &staged);
        }
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, values: &[f32]) -> [S::f32s; 2] {
    let len = S::f32s::LEN;
    [S::f32s::from_slice(simd, &values[..len]), S::f32s::from_slice(simd, &values[len..2 * len])]
}

#[inline(always)]
fn accumulate<S: Simd>(simd: S, sums: &mut [S::f32s; 2], factor: f32, right: [S::f32s; 2]) {
    let factor = S::f32s::splat(simd, factor);
    sums[0] += factor * right[0];
    sums[1] += factor * right[1];
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Random};

    #[test]
    fn equals_a_plain_triple_loop_to_the_bit_at_any_shape_and_width() {
        let mut random = Random::new(1, Purpose::Test, 0);
        for case in 0..200 {
            let [m, k, n] =
                [13, if case % 5 == 0 { 600 } else { 20 }, 70].map(|most| 1 + random.below(most));
            let [a, b, start] = [m * k, k * n, m * n]
                .map(|len| (0..len).map(|_| random.normal() as f32).collect::<Vec<_>>());
            let left = Operand { values: &a, rows: m, columns: k, transposed: case & 1 == 0 };
            let right = Operand { values: &b, rows: k, columns: n, transposed: case & 2 == 0 };
            let at = |x: Operand, row, column| match x.transposed {
                true => x.values[column * x.rows + row],
                false => x.values[row * x.columns + column],
            };
            let sum = |i: usize| {
                (0..k).fold(start[i], |sum, p| sum + at(left, i / n, p) * at(right, p, i % n))
            };
            let expected: Vec<f32> = (0..m * n).map(sum).collect();
            for level in [Level::new(), Level::baseline()] {
                let mut product = start.clone();
                Panel::default().multiply(level, &mut product, left, right);
                assert_eq!(product, expected, "{m}×{k}×{n}, case {case}");
            }
        }
    }
}
