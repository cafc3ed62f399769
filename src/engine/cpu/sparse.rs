//! Products with an input that is mostly one value, as boards and digits are.
//!
//! Only the exceptions are multiplied out, which is a quarter of the work on the paper's boards.

use super::arena::Arena;
use super::pack::{Operand, pack, transposed};
use crate::engine::LANES;
use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use std::ops::Range;

/// How many rows of the dense operand are done at once.
const STRIP: usize = 2 * LANES;

/// A `[unit, lane]` matrix as its background and its differences from that.
#[derive(Default)]
pub struct SparseInput {
    background: f32,
    by_unit: Lists,
    by_lane: Lists,
}

/// Lists of `(index, difference)`.
#[derive(Default)]
struct Lists {
    spans: Vec<Range<usize>>,
    entries: Vec<(u32, f32)>,
}

impl SparseInput {
    /// Makes room, so that [`Self::read`] allocates nothing.
    pub fn reserve(&mut self, units: usize, lanes: usize) {
        for (lists, count) in [(&mut self.by_unit, units), (&mut self.by_lane, lanes)] {
            lists.spans.reserve(count.saturating_sub(lists.spans.len()));
            lists.entries.resize(lists.entries.len().max(units * lanes), (0, 0.0));
        }
    }

    #[inline(never)]
    pub fn read(&mut self, level: Level, values: &[f32], lanes: usize, background: f32) {
        let Self { by_unit, by_lane, .. } = self;
        self.background = background;
        let units = values.len() / lanes;
        by_unit.spans.clear();
        // Each lane has room for every unit, so its list fills with no counting beforehand.
        by_lane.spans.clear();
        by_lane.spans.extend((0..lanes).map(|lane| lane * units..lane * units));
        let mut end = 0;
        dispatch!(level, simd => {
            for (unit, row) in (0..).zip(values.chunks_exact(lanes)) {
                let start = end;
                for (first, group) in (0..).step_by(64).zip(row.chunks(64)) {
                    let mut exceptions = exceptions(simd, group, background);
                    while exceptions != 0 {
                        let lane = first + exceptions.trailing_zeros() as usize;
                        exceptions &= exceptions - 1;
                        let (difference, span) = (row[lane] - background, &mut by_lane.spans[lane]);
                        by_unit.entries[end] = (lane as u32, difference);
                        by_lane.entries[span.end] = (unit, difference);
                        (end, span.end) = (end + 1, span.end + 1);
                    }
                }
                by_unit.spans.push(start..end);
            }
        });
    }

    /// `to += left × this`, or × its transpose, where `to` is only these `rows` of the product.
    /// `left` is stored by row.
    #[inline(never)]
    pub fn multiply(
        &self,
        level: Level,
        room: &mut Arena,
        (to, rows): (&mut [f32], Range<usize>),
        left: Operand,
        transposed: bool,
    ) {
        let columns = if transposed { &self.by_unit } else { &self.by_lane };
        let values = &left.values[rows.start * left.columns..];
        let left = Operand { values, rows: rows.len(), ..left };
        let product = Product { left, columns, background: self.background };
        room.grow_to(STRIP * left.columns);
        let room = room.floats_mut();
        dispatch!(level, simd => {
            for start in (0..left.rows).step_by(STRIP) {
                let rows = start..left.rows.min(start + STRIP);
                if rows.len() > LANES {
                    product.strip::<_, 2>(simd, room, to, rows);
                } else {
                    product.strip::<_, 1>(simd, room, to, rows);
                }
            }
        });
    }
}

/// A bit for each of up to 64 values that is not the background.
#[inline(always)]
fn exceptions<S: Simd>(simd: S, values: &[f32], background: f32) -> u64 {
    let (vectors, rest) = values.as_chunks::<LANES>();
    let mut bits =
        rest.iter().rev().fold(0, |bits, &value| bits << 1 | u64::from(value != background));
    for vector in vectors.iter().rev() {
        let same = f32x16::load_array_ref(simd, vector).simd_eq(background).to_bitmask();
        bits = bits << LANES | (!same & 0xffff);
    }
    bits
}

struct Product<'a> {
    left: Operand<'a>,
    columns: &'a Lists,
    background: f32,
}

impl Product<'_> {
    #[inline(always)]
    fn strip<S: Simd, const VECTORS: usize>(
        &self,
        simd: S,
        room: &mut [f32],
        to: &mut [f32],
        rows: Range<usize>,
    ) {
        let (inner, stride) = (self.left.columns, self.columns.spans.len());
        let panel = &mut room[..inner * VECTORS * LANES];
        pack(simd, panel, VECTORS * LANES, self.left.transpose(), 0..inner, rows.clone());
        let panel = panel.as_chunks::<LANES>().0.as_chunks::<VECTORS>().0;

        let mut from_background = [f32x16::splat(simd, 0.0); VECTORS];
        if self.background != 0.0 {
            for weights in panel {
                accumulate(simd, &mut from_background, weights, self.background);
            }
        }
        let outputs = &mut to[rows.start * stride..rows.end * stride];
        // A cache line of columns at a time, since a long row's lines all compete for one place.
        let mut staged = [[[0.0; LANES]; VECTORS]; LANES];
        for (first, spans) in (0..).step_by(LANES).zip(self.columns.spans.chunks(LANES)) {
            if self.background == 0.0 && spans.iter().all(Range::is_empty) {
                continue;
            }
            for (span, staged) in spans.iter().zip(&mut staged) {
                let mut sums = from_background;
                for &(index, difference) in &self.columns.entries[span.clone()] {
                    accumulate(simd, &mut sums, &panel[index as usize], difference);
                }
                for (sum, staged) in sums.into_iter().zip(staged) {
                    sum.store_array(staged);
                }
            }
            let whole_rows = if spans.len() == LANES { rows.len() / 4 * 4 } else { 0 };
            for row in (0..whole_rows).step_by(4) {
                let mut lines = [[0.0; LANES]; 4];
                for (quarter, columns) in staged.as_chunks::<4>().0.iter().enumerate() {
                    let square = columns
                        .each_ref()
                        .map(|column| &column.as_flattened().as_chunks().0[row / 4]);
                    for (line, sums) in lines.iter_mut().zip(transposed(simd, square)) {
                        sums.store_array(&mut line.as_chunks_mut().0[quarter]);
                    }
                }
                for (row, line) in (row..).zip(&lines) {
                    let to = &mut outputs[row * stride + first..][..LANES];
                    (f32x16::from_slice(simd, to) + f32x16::load_array_ref(simd, line))
                        .store_slice(to);
                }
            }
            for row in whole_rows..rows.len() {
                let to = &mut outputs[row * stride + first..][..spans.len()];
                to.iter_mut()
                    .zip(&staged)
                    .for_each(|(to, column)| *to += column.as_flattened()[row]);
            }
        }
    }
}

#[inline(always)]
fn accumulate<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [f32x16<S>; N],
    weights: &[[f32; LANES]; N],
    factor: f32,
) {
    for (sum, weights) in sums.iter_mut().zip(weights) {
        *sum += f32x16::load_array_ref(simd, weights) * factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Random};

    #[test]
    fn equals_the_plain_product_at_any_shape_and_density() {
        let mut random = Random::new(1, Purpose::Test, 0);
        let mut sparse = SparseInput::default();
        for case in 0..200 {
            let [rows, units, lanes] = [70, 50, 140].map(|most| 1 + random.below(most));
            let (transposed, background) = (case % 2 == 0, [0.0, -1.0, 0.5][case % 3]);
            let density = [0.0, 0.2, 0.5, 0.9, 1.0][case % 5];
            // Small whole numbers, so that the order of the sums does not matter.
            let mut draw =
                |density| if random.chance(density) { random.below(9) as f32 } else { background };
            let (inner, columns) = if transposed { (lanes, units) } else { (units, lanes) };
            let input: Vec<_> = (0..units * lanes).map(|_| draw(density)).collect();
            let left: Vec<_> = (0..rows * inner).map(|_| draw(1.0)).collect();
            let at = |p: usize, column| {
                if transposed { input[column * lanes + p] } else { input[p * lanes + column] }
            };
            let sum = |i: usize| {
                (0..inner)
                    .fold(1.0, |sum, p| sum + left[i / columns * inner + p] * at(p, i % columns))
            };

            let mut product = vec![1.0; rows * columns];
            sparse.reserve(units, lanes);
            sparse.read(Level::new(), &input, lanes, background);
            let left = Operand { values: &left, rows, columns: inner, transposed: false };
            sparse.multiply(
                Level::new(),
                &mut Arena::default(),
                (&mut product, 0..rows),
                left,
                transposed,
            );
            assert_eq!(product, (0..rows * columns).map(sum).collect::<Vec<_>>(), "case {case}");
        }
    }
}
