//! A local link on one board, laid out for vector arithmetic along its rows.

use crate::engine::LANES;
use crate::grid::Size;
use crate::net::Local;
use fearless_simd::{Simd, f32x16, prelude::*};

pub type Lanes = [f32; LANES];

/// Up to `LANES` units that lie side by side in one row of one channel.
#[derive(Clone, Copy)]
pub struct Segment {
    pub channel: usize,
    pub row: usize,
    pub column: usize,
}

/// Where a board's values lie, and which of its rows are wired alike.
pub struct Lattice {
    pub size: Size,
    pub channels: usize,
    /// How far a tap reads, along a row or a column.
    pub reach: usize,
    /// For each row, its place in `distinct`, which lists one row of each kind.
    kinds: Vec<usize>,
    distinct: Vec<usize>,
}

impl Lattice {
    /// If weights are shared, rows that are out of the border's reach are all wired alike.
    pub fn new(size: Size, channels: usize, reach: usize, is_shared: bool) -> Self {
        let (mut kinds, mut distinct) = (Vec::new(), Vec::new());
        for row in 0..size.rows {
            if !is_shared || row <= reach + 1 || row + reach + 1 >= size.rows {
                distinct.push(row);
            }
            kinds.push(distinct.len() - 1);
        }
        Self { size, channels, reach, kinds, distinct }
    }

    /// The zeros before and after a board's values, so that no tap reads outside them.
    pub fn margin(&self) -> usize {
        self.reach * (self.size.columns + 1) + LANES
    }

    pub fn with_margins(&self, values: &[f32]) -> Vec<f32> {
        let mut all = vec![0.0; values.len() + 2 * self.margin()];
        all[self.margin()..][..values.len()].copy_from_slice(values);
        all
    }

    pub fn segments_a_row(&self) -> usize {
        self.size.columns.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn pixel(&self, segment: Segment) -> usize {
        segment.row * self.size.columns + segment.column
    }

    #[inline(always)]
    pub fn unit(&self, segment: Segment) -> usize {
        segment.channel * self.size.pixels() + self.pixel(segment)
    }

    /// `count` vectors for each distinct segment. `fill` gets each unit, with its vectors and lane.
    pub fn table(&self, count: usize, fill: &dyn Fn(usize, &mut [Lanes], usize)) -> Vec<Lanes> {
        let lines = self.channels * self.distinct.len();
        let mut table = vec![[0.0; LANES]; lines * self.segments_a_row() * count];
        for channel in 0..self.channels {
            for &row in &self.distinct {
                for column in 0..self.size.columns {
                    let segment = Segment { channel, row, column };
                    let vectors = &mut table[self.place(segment) * count..];
                    fill(self.unit(segment), vectors, column % LANES);
                }
            }
        }
        table
    }

    /// A segment's place among the distinct ones.
    #[inline(always)]
    pub fn place(&self, Segment { channel, row, column }: Segment) -> usize {
        (channel * self.distinct.len() + self.kinds[row]) * self.segments_a_row() + column / LANES
    }
}

pub struct Taps {
    /// For each tap, where the first pixel reads, in values that have margins.
    sources: Vec<usize>,
    /// By distinct segment and then by tap. A wire that does not exist has a zero.
    weights: Vec<Lanes>,
}

impl Taps {
    pub fn new(lattice: &Lattice, local: &Local, table: &[f32]) -> Self {
        let (size, mut sources) = (lattice.size, Vec::new());
        for channel in 0..local.from_channels {
            for (down, right) in &local.offsets {
                let own = lattice.margin() + channel * size.pixels();
                sources.push(own.wrapping_add_signed(down * size.columns as isize + right));
            }
        }
        let weights = lattice.table(sources.len(), &|unit, taps, lane| {
            for wire in local.connections_into(size, unit) {
                taps[wire.tap][lane] = table[wire.weight];
            }
        });
        Self { sources, weights }
    }

    /// `sum + Σ weight × source`, over the taps in order.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        mut sum: f32x16<S>,
        lattice: &Lattice,
        segment: Segment,
        from: &[f32],
    ) -> f32x16<S> {
        let weights = &self.weights[lattice.place(segment) * self.sources.len()..];
        let from = &from[lattice.pixel(segment)..];
        for (&source, weights) in self.sources.iter().zip(weights) {
            sum += vector_at(sum.simd, from, source) * f32x16::load_array_ref(sum.simd, weights);
        }
        sum
    }
}

#[inline(always)]
pub fn vector_at<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[start..start + LANES])
}
