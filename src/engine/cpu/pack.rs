//! Repacking a strip of a matrix in the order that a product's inner loop reads it.

use fearless_simd::{Simd, f32x4, prelude::*};
use std::ops::Range;

/// `rows` and `columns` are as the product sees them. If `transposed`, it is stored by column.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    pub transposed: bool,
}

impl Operand<'_> {
    pub fn transpose(self) -> Self {
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }
}

/// Copies a patch of `from` into rows of `width`, padded with zeros.
#[inline(always)]
pub fn pack<S: Simd>(
    simd: S,
    to: &mut [f32],
    width: usize,
    from: Operand,
    rows: Range<usize>,
    columns: Range<usize>,
) {
    if columns.len() < width {
        to.fill(0.0);
    }
    if !from.transposed {
        for (packed, row) in to.chunks_exact_mut(width).zip(rows) {
            copy_up_to(width, packed, &from.values[row * from.columns..][columns.clone()]);
        }
        return;
    }
    // Whole 4×4 squares are transposed in registers, and the edges one value at a time.
    let stored = |slot: usize| &from.values[(columns.start + slot) * from.rows..][rows.clone()];
    let (whole_slots, whole_rows) = (columns.len() / 4 * 4, rows.len() / 4 * 4);
    for slot in (0..whole_slots).step_by(4) {
        let [a, b, c, d] = [0, 1, 2, 3].map(|next| stored(slot + next).as_chunks::<4>().0);
        for (packed, ((a, b), (c, d))) in
            to.chunks_exact_mut(4 * width).zip(a.iter().zip(b).zip(c.iter().zip(d)))
        {
            for (row, values) in transposed(simd, [a, b, c, d]).into_iter().enumerate() {
                values.store_slice(&mut packed[row * width + slot..][..4]);
            }
        }
    }
    for slot in 0..columns.len() {
        let done = if slot < whole_slots { whole_rows } else { 0 };
        for (packed, &value) in
            to[done * width..].chunks_exact_mut(width).zip(&stored(slot)[done..])
        {
            packed[slot] = value;
        }
    }
}

#[inline(always)]
pub fn transposed<S: Simd>(simd: S, [a, b, c, d]: [&[f32; 4]; 4]) -> [f32x4<S>; 4] {
    let (ac, ac_high) = f32x4::load_array_ref(simd, a).interleave(f32x4::load_array_ref(simd, c));
    let (bd, bd_high) = f32x4::load_array_ref(simd, b).interleave(f32x4::load_array_ref(simd, d));
    let ((first, second), (third, fourth)) = (ac.interleave(bd), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}

/// Copies the shorter length. The usual, full width is a constant, and so needs no call.
#[inline(always)]
fn copy_up_to(width: usize, to: &mut [f32], from: &[f32]) {
    match to.len().min(from.len()) {
        len if len >= width => to[..width].copy_from_slice(&from[..width]),
        len => to[..len].copy_from_slice(&from[..len]),
    }
}
