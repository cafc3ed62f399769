//! The matrix product.
//!
//! Each output is one running sum in order of the inner index, with vectors laid across the
//! outputs. So neither the vector width nor the tiling changes a bit of the result. In integers,
//! each panel's sums are exact, and are then scaled and added in order.

use super::integers::{MOST_PAIRS_A_SUM, Rounded};
use super::pack::{Operand, pack};
use crate::engine::Precision;
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use std::ops::Range;

/// A tile of outputs is this many rows by two vectors. Larger ones spill registers in browsers.
pub const TILE_ROWS: usize = 4;
const WIDEST_TILE: usize = 32;
/// How much of the inner index is done at a time, so that the panel stays in the first cache.
const PANEL_DEPTH: usize = MOST_PAIRS_A_SUM;

/// Room for a strip of the right operand, one tile wide, packed row by row.
pub struct Panel {
    strip: Box<Aligned>,
    rounded: [Rounded; 2],
}

#[repr(align(64))]
struct Aligned([f32; PANEL_DEPTH * WIDEST_TILE]);

impl Default for Panel {
    fn default() -> Self {
        Self { strip: Box::new(Aligned([0.0; _])), rounded: Default::default() }
    }
}

impl Panel {
    /// `to += left × right`, where `to` is only these `rows` of the product.
    pub fn multiply(
        &mut self,
        level: Level,
        precision: Precision,
        (to, rows): (&mut [f32], Range<usize>),
        [left, right]: [Operand; 2],
    ) {
        let room = &mut self.strip.0;
        if precision == Precision::F32 {
            return Product::<false> { left, right, rows, scales: [&[]; 2] }
                .add_to(level, room, to);
        }
        let [of_left, of_right] = &mut self.rounded;
        let (left, row_scales) = of_left.rows_of(level, left, rows, 0);
        let (flipped, column_scales) =
            of_right.rows_of(level, right.transpose(), 0..right.columns, WIDEST_TILE);
        let (right, scales) = (flipped.transpose(), [row_scales, column_scales]);
        Product::<true> { left, right, rows: 0..left.rows, scales }.add_to(level, room, to);
    }
}

/// In `INTEGERS`, the operands hold pairs of them, with a scale for each row and column.
struct Product<'a, const INTEGERS: bool> {
    left: Operand<'a>,
    right: Operand<'a>,
    rows: Range<usize>,
    scales: [&'a [f32]; 2],
}

impl<const INTEGERS: bool> Product<'_, INTEGERS> {
    #[inline(never)]
    fn add_to(&self, level: Level, room: &mut [f32], to: &mut [f32]) {
        dispatch!(level, simd => self.by_strips(simd, room, to));
    }

    #[inline(always)]
    fn by_strips<S: Simd>(&self, simd: S, room: &mut [f32], to: &mut [f32]) {
        let (&Self { left, right, scales, .. }, len) = (self, S::f32s::LEN);
        for start in (0..left.columns).step_by(PANEL_DEPTH) {
            let inner = start..left.columns.min(start + PANEL_DEPTH);
            for column in (0..right.columns).step_by(2 * len) {
                let (rows, inner) = (self.rows.clone(), inner.clone());
                let columns = column..right.columns.min(column + 2 * len);
                let strip = Strip::<INTEGERS> { left, right, scales, rows, inner, columns };
                if strip.columns.len() > len {
                    strip.multiply::<S, 2>(simd, room, to);
                } else {
                    strip.multiply::<S, 1>(simd, room, to);
                }
            }
        }
    }
}

/// Some columns of the product, over part of the inner index.
struct Strip<'a, const INTEGERS: bool> {
    left: Operand<'a>,
    right: Operand<'a>,
    scales: [&'a [f32]; 2],
    rows: Range<usize>,
    inner: Range<usize>,
    columns: Range<usize>,
}

impl<const INTEGERS: bool> Strip<'_, INTEGERS> {
    #[inline(always)]
    fn multiply<S: Simd, const VECTORS: usize>(&self, simd: S, room: &mut [f32], to: &mut [f32]) {
        let width = VECTORS * S::f32s::LEN;
        let panel = &mut room[..self.inner.len() * width];
        pack(simd, panel, width, self.right, self.inner.clone(), self.columns.clone());
        let whole_tiles = self.rows.end - self.rows.len() % TILE_ROWS;
        for row in (self.rows.start..whole_tiles).step_by(TILE_ROWS) {
            self.tile::<S, TILE_ROWS, VECTORS>(simd, panel, to, row);
        }
        for row in whole_tiles..self.rows.end {
            self.tile::<S, 1, VECTORS>(simd, panel, to, row);
        }
    }

    #[inline(always)]
    fn tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        panel: &[f32],
        to: &mut [f32],
        first_row: usize,
    ) {
        let (len, width) = (S::f32s::LEN, VECTORS * S::f32s::LEN);
        let Operand { values, rows, columns, transposed } = self.left;
        let above = first_row - self.rows.start;
        let start = |row: usize| (above + row) * self.right.columns + self.columns.start;
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
        if !INTEGERS {
            for (row, sums) in sums.iter_mut().enumerate() {
                *sums = vectors_or_fewer(simd, &to[start(row)..]);
            }
        }

        // Unrolling these loops makes browsers spill the sums.
        let steps = panel.chunks_exact(width);
        if transposed {
            let stored = values[self.inner.start * rows..].chunks_exact(rows);
            assert!(first_row < rows && ROWS <= rows - first_row);
            for (right, column) in steps.zip(stored) {
                let right = vectors(simd, right);
                for (sums, &factor) in sums.iter_mut().zip(&column[first_row..][..ROWS]) {
                    add_scaled::<S, VECTORS, INTEGERS>(simd, sums, factor, right);
                }
            }
        } else {
            let mut stored: [&[f32]; ROWS] = [&[]; ROWS];
            for (row, stored) in (first_row..).zip(&mut stored) {
                *stored = &values[row * columns + self.inner.start..][..steps.len()];
            }
            for (index, right) in (0..steps.len()).zip(steps) {
                let right = vectors(simd, right);
                for (sums, row) in sums.iter_mut().zip(stored) {
                    add_scaled::<S, VECTORS, INTEGERS>(simd, sums, row[index], right);
                }
            }
        }

        for (row, mut sums) in sums.into_iter().enumerate() {
            if INTEGERS {
                let [by_row, by_column] = self.scales;
                let by_column: [_; VECTORS] = vectors(simd, &by_column[self.columns.start..]);
                let before: [_; VECTORS] = vectors_or_fewer(simd, &to[start(row)..]);
                for ((sum, scale), before) in sums.iter_mut().zip(by_column).zip(before) {
                    let whole = S::f32s::float_from(sum.bitcast::<S::i32s>());
                    *sum = before + whole * (scale * by_row[first_row + row]);
                }
            }
            let to = &mut to[start(row)..start(row) + self.columns.len()];
            let mut staged = [0.0; WIDEST_TILE];
            let whole = to.len() == width;
            let room = if whole { &mut *to } else { &mut staged[..width] };
            for (vector, sum) in sums.into_iter().enumerate() {
                sum.store_slice(&mut room[vector * len..][..len]);
            }
            if !whole {
                to.copy_from_slice(&staged[..to.len()]);
            }
        }
    }
}

/// A narrow strip reads on past its edge, and drops what it makes of those values.
#[inline(always)]
fn vectors_or_fewer<S: Simd, const N: usize>(simd: S, values: &[f32]) -> [S::f32s; N] {
    match values.get(..N * S::f32s::LEN) {
        Some(values) => vectors(simd, values),
        None => vectors(simd, &padded(values)),
    }
}

#[cold]
fn padded(values: &[f32]) -> [f32; WIDEST_TILE] {
    std::array::from_fn(|index| values.get(index).copied().unwrap_or(0.0))
}

#[inline(always)]
fn vectors<S: Simd, const N: usize>(simd: S, values: &[f32]) -> [S::f32s; N] {
    let mut vectors = [S::f32s::splat(simd, 0.0); N];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = S::f32s::from_slice(simd, &values[index * S::f32s::LEN..][..S::f32s::LEN]);
    }
    vectors
}

#[inline(always)]
fn add_scaled<S: Simd, const N: usize, const INTEGERS: bool>(
    simd: S,
    sums: &mut [S::f32s; N],
    factor: f32,
    right: [S::f32s; N],
) {
    let factor = S::f32s::splat(simd, factor);
    for (sum, right) in sums.iter_mut().zip(right) {
        if INTEGERS {
            let products =
                factor.bitcast::<S::i16s>().pairwise_dot_product(right.bitcast::<S::i16s>());
            *sum = (sum.bitcast::<S::i32s>() + products).bitcast();
        } else {
            *sum += factor * right;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Random};

    fn at(x: Operand, row: usize, column: usize) -> f32 {
        x.values[if x.transposed { column * x.rows + row } else { row * x.columns + column }]
    }

    /// `plain` gives one output from its start, its row and its column.
    fn check_any_shape(precision: Precision, plain: impl Fn(f32, Vec<f32>, Vec<f32>) -> f32) {
        let mut random = Random::new(1, Purpose::Test, 0);
        for case in 0..200 {
            let [m, k, n] =
                [13, if case % 5 == 0 { 1200 } else { 20 }, 70].map(|most| 1 + random.below(most));
            // Equal values make the largest sums that integers have to hold.
            let mut draw = |_| if case % 10 == 0 { -3.0 } else { random.normal() as f32 };
            let [a, b, start] =
                [m * k, k * n, m * n].map(|len| Vec::from_iter((0..len).map(&mut draw)));
            let left = Operand { values: &a, rows: m, columns: k, transposed: case & 1 == 0 };
            let right = Operand { values: &b, rows: k, columns: n, transposed: case & 2 == 0 };
            let line = |x, row| (0..k).map(|p| at(x, row, p)).collect();
            let sum = |i: usize| plain(start[i], line(left, i / n), line(right.transpose(), i % n));
            let expected: Vec<f32> = (0..m * n).map(sum).collect();
            for (level, cut) in [(Level::new(), 0), (Level::baseline(), m / 2)] {
                let (mut product, mut panel) = (start.clone(), Panel::default());
                for rows in [0..cut, cut..m].into_iter().filter(|rows| !rows.is_empty()) {
                    let to = &mut product[rows.start * n..rows.end * n];
                    panel.multiply(level, precision, (to, rows), [left, right]);
                }
                assert_eq!(product, expected, "{m}×{k}×{n}, case {case}");
            }
        }
    }

    #[test]
    fn equals_a_plain_triple_loop_to_the_bit_at_any_shape_and_width() {
        check_any_shape(Precision::F32, |start, row, column| {
            row.iter().zip(column).fold(start, |sum, (a, b)| sum + a * b)
        });
    }

    #[test]
    fn in_integers_it_equals_plain_sums_of_rounded_values_and_is_near_the_true_product() {
        let rounded = |line: &[f32]| {
            let largest = line.iter().fold(0.0, |most, value| value.abs().max(most));
            let whole = |value: &f32| (value * (2047.0 / largest)).round_ties_even() as i64;
            (line.iter().map(whole).collect::<Vec<_>>(), largest / 2047.0)
        };
        check_any_shape(Precision::Int16, |start, row, column| {
            let [(a, row_scale), (b, column_scale)] = [rounded(&row), rounded(&column)];
            let mut panels = [0; 3];
            (0..a.len()).for_each(|p| panels[p % a.len().div_ceil(2) / 256] += a[p] * b[p]);
            let scale = column_scale * row_scale;
            let sum = panels.iter().fold(start, |sum, &whole| sum + whole as f32 * scale);
            let exact: f32 = row.iter().zip(&column).map(|(a, b)| a * b).sum();
            assert!((sum - start - exact).abs() < 1e-5 + 2500.0 * scale * (a.len() as f32).sqrt());
            sum
        });
    }

    #[test]
    fn in_integers_what_is_not_finite_stays_so() {
        for (bad, transposed) in [(f32::NAN, false), (f32::NAN, true), (f32::NEG_INFINITY, false)] {
            let left = Operand { values: &[1.0, bad, 0.0], rows: 1, columns: 3, transposed };
            let right = Operand { values: &[0.0; 3], rows: 3, columns: 1, transposed };
            let mut to = [0.0];
            Panel::default().multiply(
                Level::new(),
                Precision::Int16,
                (&mut to, 0..1),
                [left, right],
            );
            assert!(!to[0].is_finite());
        }
    }
}
