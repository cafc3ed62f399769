//! Rounding a matrix to 16-bit integers, of which a CPU multiplies twice as many at once.
//!
//! A **line** is a row of a product's left operand, or a column of its right one. Each has a scale
//! of its own. Two integers share the 32 bits of one float, a **pair**, so the product packs and
//! tiles them as it does floats. Integer sums are the same in any order, so a line's first half is
//! paired with its second, which needs no shuffle.

use super::pack::Operand;
use super::vector::in_registers;
use fearless_simd::{Level, dispatch};
use std::ops::Range;

/// The largest magnitude of which 512 products add up within 32 bits.
const LARGEST: f32 = 2047.0;
pub const MOST_PAIRS_A_SUM: usize = 256;
/// Scaling a fainter line up would make the product of two scales a denormal.
const FAINTEST_LINE: f32 = 1e-12;
/// Adding it leaves the nearest integer in a float's low bits.
const ROUNDER: f32 = (3 << 22) as f32;

#[derive(Default)]
pub struct Rounded {
    pairs: Vec<f32>,
    /// What one stands for in each line. It is not finite if any value in the line is not.
    scales: Vec<f32>,
    factors: Vec<f32>,
}

impl Rounded {
    /// Gives these rows of `from` as a matrix of pairs, and their scales. After those come `spare`
    /// zeros, for a reader of whole vectors.
    #[inline(never)]
    pub fn rows_of(
        &mut self,
        level: Level,
        from: Operand,
        rows: Range<usize>,
        spare: usize,
    ) -> (Operand<'_>, &[f32]) {
        let (count, half) = (rows.len(), from.columns.div_ceil(2));
        if self.pairs.len() < count * half {
            self.pairs.resize(count * half, 0.0);
        }
        self.scales.clear();
        self.scales.resize(count + spare, 0.0);
        self.factors.resize(count, 0.0);
        let (pairs, scales) = (&mut self.pairs[..count * half], &mut self.scales[..count]);
        let rounder = in_registers(ROUNDER);
        let pair = move |low: f32, high: f32| {
            f32::from_bits((low + rounder).to_bits() & 0xffff | (high + rounder).to_bits() << 16)
        };
        dispatch!(level, _ => match from.transposed {
            false => {
                let lines = from.values[rows.start * from.columns..].chunks_exact(from.columns);
                for ((line, pairs), scale) in lines.zip(pairs.chunks_exact_mut(half)).zip(scales) {
                    let factor = factor(line.iter().fold(0.0, |most, &value| larger(most, value)), scale);
                    let (low, high) = line.split_at(half);
                    pairs[half - 1] = pair(low[half - 1] * factor, 0.0);
                    for ((to, low), high) in pairs.iter_mut().zip(low).zip(high) {
                        *to = pair(low * factor, high * factor);
                    }
                }
            }
            true => {
                let column = |index: usize| &from.values[index * from.rows..][rows.clone()];
                let halves = |index| (column(index), column((index + half).min(from.columns - 1)));
                for (low, high) in (0..half).map(halves) {
                    for ((most, &low), &high) in scales.iter_mut().zip(low).zip(high) {
                        *most = larger(larger(*most, low), high);
                    }
                }
                for (to, scale) in self.factors.iter_mut().zip(scales) {
                    *to = factor(*scale, scale);
                }
                for (index, pairs) in pairs.chunks_exact_mut(count).enumerate() {
                    let ((low, high), pairs) = (halves(index), pairs.iter_mut().zip(&self.factors));
                    if index + half < from.columns {
                        for (((to, factor), low), high) in pairs.zip(low).zip(high) {
                            *to = pair(low * factor, high * factor);
                        }
                    } else {
                        pairs.zip(low).for_each(|((to, factor), low)| *to = pair(low * factor, 0.0));
                    }
                }
            }
        });
        (Operand { values: pairs, rows: count, columns: half, ..from }, &self.scales)
    }
}

/// The larger of a magnitude and that of `value`. Their bits are compared, so NaN is the largest.
#[inline(always)]
fn larger(magnitude: f32, value: f32) -> f32 {
    f32::from_bits((magnitude.to_bits() as i32).max(value.abs().to_bits() as i32) as u32)
}

/// What a line is multiplied by before it is rounded. Also sets the scale that undoes it.
#[inline(always)]
fn factor(largest: f32, scale: &mut f32) -> f32 {
    let largest = larger(largest, FAINTEST_LINE);
    *scale = largest / LARGEST;
    LARGEST / largest
}
