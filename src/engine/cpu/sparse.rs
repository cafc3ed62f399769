//! Products with an input that is mostly one value, as boards and digits are.
//!
//! Only the exceptions are multiplied out, which is a quarter of the work on the paper's boards.

use super::pack::{Operand, pack};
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
    panel: Vec<f32>,
}

/// Lists of `(index, difference)`, end to end.
#[derive(Default)]
struct Lists {
    ends: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl SparseInput {
    /// Makes room, so that [`Self::read`] allocates nothing.
    pub fn reserve(&mut self, units: usize, lanes: usize) {
        for (lists, count) in [(&mut self.by_unit, units), (&mut self.by_lane, lanes)] {
            lists.ends.reserve(count.saturating_sub(lists.ends.len()));
            lists.entries.resize(lists.entries.len().max(units * lanes), (0, 0.0));
        }
        self.panel.resize(self.panel.len().max(STRIP * units.max(lanes)), 0.0);
    }

    pub fn read(&mut self, values: &[f32], lanes: usize, background: f32) {
        let Self { by_unit, by_lane, .. } = self;
        self.background = background;
        by_unit.ends.clear();
        let mut end = 0;
        for row in values.chunks_exact(lanes) {
            for (lane, &value) in (0..).zip(row) {
                // Always written and only sometimes kept, since a branch here is unpredictable.
                by_unit.entries[end] = (lane, value - background);
                end += usize::from(value != background);
            }
            by_unit.ends.push(end);
        }

        // A counting sort by lane. Each list's start moves up to its end as the list fills.
        by_lane.ends.clear();
        by_lane.ends.resize(lanes, 0);
        by_unit.entries[..end].iter().for_each(|&(lane, _)| by_lane.ends[lane as usize] += 1);
        by_lane.ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for (unit, entries) in (0..).zip(by_unit.iter()) {
            for &(lane, difference) in entries {
                let next = &mut by_lane.ends[lane as usize];
                by_lane.entries[*next] = (unit, difference);
                *next += 1;
            }
        }
    }

    /// `to += left × this`, or × its transpose. `left` is stored by row.
    pub fn multiply(&mut self, level: Level, to: &mut [f32], left: Operand, transposed: bool) {
        let columns = if transposed { &self.by_unit } else { &self.by_lane };
        let product = Product { left, columns, background: self.background };
        let room = &mut self.panel;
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

impl Lists {
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.entries[std::mem::replace(&mut start, end)..end])
    }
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
        let (inner, stride) = (self.left.columns, self.columns.ends.len());
        let panel = &mut room[..inner * VECTORS * LANES];
        let flipped =
            Operand { rows: inner, columns: self.left.rows, transposed: true, ..self.left };
        pack(simd, panel, VECTORS * LANES, flipped, 0..inner, rows.clone());
        let panel = panel.as_chunks::<LANES>().0.as_chunks::<VECTORS>().0;

        let mut from_background = [f32x16::splat(simd, 0.0); VECTORS];
        if self.background != 0.0 {
            for weights in panel {
                accumulate(simd, &mut from_background, weights, self.background);
            }
        }
        let outputs = &mut to[rows.start * stride..rows.end * stride];
        for (column, entries) in self.columns.iter().enumerate() {
            let mut sums = from_background;
            for &(index, difference) in entries {
                accumulate(simd, &mut sums, &panel[index as usize], difference);
            }
            let mut staged = [[0.0; LANES]; VECTORS];
            for (sum, staged) in sums.into_iter().zip(&mut staged) {
                sum.store_array(staged);
            }
            for (row, sum) in outputs.chunks_exact_mut(stride).zip(staged.as_flattened()) {
                row[column] += sum;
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
            let [rows, units, lanes] = [70, 50, 40].map(|most| 1 + random.below(most));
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
            sparse.read(&input, lanes, background);
            let left = Operand { values: &left, rows, columns: inner, transposed: false };
            sparse.multiply(Level::new(), &mut product, left, transposed);
            assert_eq!(product, (0..rows * columns).map(sum).collect::<Vec<_>>(), "case {case}");
        }
    }
}
