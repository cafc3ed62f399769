//! A rule network's arithmetic and its gradient, on a tile of pixels at a time. The equations are
//! in `net::rule`.
//!
//! A tile is a few small matrices whose columns are pixels, so each layer is a product that keeps
//! its sums in registers. Columns never mix, so a pixel has the same bits in any tile.

use super::activation::{self, SMALLEST_DELTA};
use super::vector::{flush, in_registers};
use crate::engine::LANES;
use crate::net::{Activation, Rule, RuleSlot};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

pub type Lanes = [f32; LANES];

/// A tile's columns, in groups of `LANES`.
pub const GROUPS: usize = 8;
pub const WIDTH: usize = GROUPS * LANES;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [f32; WIDTH]);

impl Row {
    #[inline(always)]
    pub fn groups(&mut self) -> &mut [Lanes; GROUPS] {
        bytemuck::cast_mut(self)
    }
}

/// Each is a row for each of its units. The caller fills `seen`, and for the way back `at_sums`.
pub struct Tile {
    pub seen: Vec<Row>,
    hidden: Vec<Row>,
    pub sums: Vec<Row>,
    pub next: Vec<Row>,
    pub at_sums: Vec<Row>,
    at_hidden: Vec<Row>,
    /// The gradient at the rows of `seen` that are channels.
    pub at_seen: Vec<Row>,
    activation: Activation,
    /// Where the weights and the bias of the hidden layer and of the output start.
    hidden_at: [usize; 2],
    output_at: [usize; 2],
    memory_at: usize,
}

impl Tile {
    pub fn new(rule: &Rule) -> Self {
        let rows = |count| vec![Row([0.0; WIDTH]); count];
        let (channels, hidden, at) =
            (rule.channels(), rule.shape.hidden, |slot| rule.range(slot).start);
        Self {
            seen: rows(rule.seen()),
            hidden: rows(hidden),
            sums: rows(channels),
            next: rows(channels),
            at_sums: rows(channels),
            at_hidden: rows(hidden),
            at_seen: rows(rule.first_input()),
            activation: rule.activation,
            hidden_at: [RuleSlot::HiddenWeight, RuleSlot::HiddenBias].map(at),
            output_at: [RuleSlot::OutputWeight, RuleSlot::OutputBias].map(at),
            memory_at: at(RuleSlot::Memory),
        }
    }

    /// From `seen` to `sums` and `next`.
    pub fn forward(&mut self, level: Level, weights: &[f32]) {
        self.find_hidden(level, weights);
        let below = if self.hidden.is_empty() { &self.seen } else { &self.hidden };
        layer::<false>(level, &mut self.sums, self.output_at.map(|at| &weights[at..]), below);
        let memory = weights[self.memory_at];
        if memory != 0.0 {
            let pairs = flat_mut(&mut self.sums).iter_mut().zip(flat(&self.seen));
            dispatch!(level, _ => pairs.for_each(|(sum, own)| *sum += memory * (2.0 * own - 1.0)));
        }
        activation::apply(
            level,
            flat_mut(&mut self.next),
            flat(&self.sums),
            Activation::Sigmoid,
            Rule::GAIN,
        );
    }

    fn find_hidden(&mut self, level: Level, weights: &[f32]) {
        let weights = self.hidden_at.map(|at| &weights[at..]);
        if self.activation == Activation::Relu {
            return layer::<true>(level, &mut self.hidden, weights, &self.seen);
        }
        layer::<false>(level, &mut self.at_hidden, weights, &self.seen);
        activation::apply(
            level,
            flat_mut(&mut self.hidden),
            flat(&self.at_hidden),
            self.activation,
            1.0,
        );
    }

    /// From `seen` and `at_sums` to `at_seen`. `lane_sums` has running sums for each weight.
    pub fn backward(&mut self, level: Level, weights: &[f32], lane_sums: &mut [Lanes]) {
        let (output, seen) = (&weights[self.output_at[0]..], self.seen.len());
        if self.hidden.is_empty() {
            correlate(level, lane_sums, self.output_at, &self.at_sums, &self.seen);
            transposed(level, &mut self.at_seen, (output, seen), &self.at_sums, None);
        } else {
            self.find_hidden(level, weights);
            correlate(level, lane_sums, self.output_at, &self.at_sums, &self.hidden);
            let gate = (self.activation == Activation::Relu).then_some(&self.hidden[..]);
            transposed(
                level,
                &mut self.at_hidden,
                (output, self.hidden.len()),
                &self.at_sums,
                gate,
            );
            if gate.is_none() {
                activation::gradient(
                    level,
                    flat_mut(&mut self.at_hidden),
                    flat(&self.hidden),
                    self.activation,
                    1.0,
                    None,
                );
            }
            correlate(level, lane_sums, self.hidden_at, &self.at_hidden, &self.seen);
            transposed(
                level,
                &mut self.at_seen,
                (&weights[self.hidden_at[0]..], seen),
                &self.at_hidden,
                None,
            );
        }
        let slope = 2.0 * weights[self.memory_at];
        if slope != 0.0 {
            let pairs = flat_mut(&mut self.at_seen).iter_mut().zip(flat(&self.at_sums));
            dispatch!(level, _ => pairs.for_each(|(own, at_sum)| *own += slope * at_sum));
        }
    }
}

fn flat(rows: &[Row]) -> &[f32] {
    bytemuck::cast_slice(rows)
}

fn flat_mut(rows: &mut [Row]) -> &mut [f32] {
    bytemuck::cast_slice_mut(rows)
}

/// `to ← weights · from + bias`, with negative values zeroed if it `RECTIFIES`.
#[inline(never)]
fn layer<const RECTIFIES: bool>(
    level: Level,
    to: &mut [Row],
    [weights, bias]: [&[f32]; 2],
    from: &[Row],
) {
    let product = Product { weights, strides: [from.len(), 1], bias: Some(bias), from, gate: None };
    dispatch!(level, simd => product.write::<_, RECTIFIES>(simd, to));
}

/// `to ← weightsᵀ · from`, for weights of so many columns. It is 0 wherever `gate` is.
#[inline(never)]
fn transposed(
    level: Level,
    to: &mut [Row],
    (weights, columns): (&[f32], usize),
    from: &[Row],
    gate: Option<&[Row]>,
) {
    let product = Product { weights, strides: [1, columns], bias: None, from, gate };
    dispatch!(level, simd => product.write::<_, false>(simd, to));
}

struct Product<'a> {
    weights: &'a [f32],
    /// Between the weights of two outputs, and of two rows of `from`.
    strides: [usize; 2],
    bias: Option<&'a [f32]>,
    from: &'a [Row],
    gate: Option<&'a [Row]>,
}

impl Product<'_> {
    /// Eight sums at a time: of two outputs while there are two, which then share their loads.
    #[inline(always)]
    fn write<S: Simd, const RECTIFIES: bool>(&self, simd: S, to: &mut [Row]) {
        let (pairs, odd) = to.as_chunks_mut::<2>();
        for (index, rows) in pairs.iter_mut().enumerate() {
            self.write_rows::<S, RECTIFIES, 2, 4>(simd, rows, 2 * index);
        }
        if let [row] = odd {
            self.write_rows::<S, RECTIFIES, 1, 8>(simd, std::array::from_mut(row), 2 * pairs.len());
        }
    }

    #[inline(always)]
    fn write_rows<S: Simd, const RECTIFIES: bool, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        to: &mut [Row; ROWS],
        first: usize,
    ) {
        let (len, zero) = (S::f32s::LEN, S::f32s::splat(simd, in_registers(0.0)));
        for start in (0..WIDTH / (VECTORS * len)).map(|stretch| stretch * VECTORS * len) {
            let mut sums = [[zero; VECTORS]; ROWS];
            for (sums, &bias) in
                sums.iter_mut().zip(self.bias.map_or(&[][..], |bias| &bias[first..][..ROWS]))
            {
                *sums = [S::f32s::splat(simd, bias); VECTORS];
            }
            for (index, from) in self.from.iter().enumerate() {
                let mut weights = [zero; ROWS];
                for (row, weight) in (first..).zip(&mut weights) {
                    *weight = S::f32s::splat(
                        simd,
                        self.weights[row * self.strides[0] + index * self.strides[1]],
                    );
                }
                for vector in 0..VECTORS {
                    let values = vector_of(simd, from, start + vector * len);
                    for (sums, weight) in sums.iter_mut().zip(weights) {
                        sums[vector] += values * weight;
                    }
                }
            }
            for (row, (to, mut sums)) in (first..).zip(to.iter_mut().zip(sums)) {
                if let Some(gate) = self.gate {
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        *sum = vector_of(simd, &gate[row], start + vector * len)
                            .simd_gt(zero)
                            .select(*sum, zero);
                    }
                }
                for (vector, sum) in sums.into_iter().enumerate() {
                    let sum = if RECTIFIES { sum.simd_lt(zero).select(zero, sum) } else { sum };
                    sum.store_slice(&mut to.0[start + vector * len..][..len]);
                }
            }
        }
    }
}

#[inline(always)]
fn vector_of<S: Simd>(simd: S, row: &Row, column: usize) -> S::f32s {
    S::f32s::from_slice(simd, &row.0[column..][..S::f32s::LEN])
}

/// Adds a layer's gradient to the sums of its weights and bias, which start at these places. Each
/// lane adds its groups in order.
#[inline(never)]
fn correlate(
    level: Level,
    lane_sums: &mut [Lanes],
    [weights, bias]: [usize; 2],
    deltas: &[Row],
    from: &[Row],
) {
    dispatch!(level, simd => {
        let sums = &mut lane_sums[weights..][..deltas.len() * from.len()];
        // Products commute, so the longer side can always be taken four rows at a time.
        let (long, short, strides) = match deltas.len() < from.len() {
            true => (from, deltas, [1, from.len()]),
            false => (deltas, from, [from.len(), 1]),
        };
        let (fours, rest) = long.as_chunks::<4>();
        for (index, rows) in fours.iter().enumerate() {
            add_to_rows(simd, &mut sums[4 * index * strides[0]..], strides, rows, short);
        }
        for (index, row) in (4 * fours.len()..).zip(rest) {
            add_to_rows(simd, &mut sums[index * strides[0]..], strides, std::array::from_ref(row), short);
        }
        for (to, delta) in lane_sums[bias..].iter_mut().zip(deltas) {
            let mut sum = f32x16::load_array_ref(simd, to);
            for delta in delta.0.as_chunks().0 {
                sum += f32x16::load_array_ref(simd, delta);
            }
            sum.store_array(to);
        }
    });
}

#[inline(always)]
fn add_to_rows<S: Simd, const N: usize>(
    simd: S,
    to: &mut [Lanes],
    strides: [usize; 2],
    rows: &[Row; N],
    others: &[Row],
) {
    let (pairs, odd) = others.as_chunks::<2>();
    for (index, pair) in pairs.iter().enumerate() {
        add_products(simd, &mut to[2 * index * strides[1]..], strides, rows, pair);
    }
    if let [last] = odd {
        add_products(
            simd,
            &mut to[(others.len() - 1) * strides[1]..],
            strides,
            rows,
            std::array::from_ref(last),
        );
    }
}

/// Each of `rows` times each of `others`, one vector of lanes at a time, so that all the sums stay
/// in registers and share their loads.
#[inline(always)]
fn add_products<S: Simd, const N: usize, const M: usize>(
    simd: S,
    to: &mut [Lanes],
    strides: [usize; 2],
    rows: &[Row; N],
    others: &[Row; M],
) {
    let len = S::f32s::LEN;
    let place = |row: usize, other: usize| row * strides[0] + other * strides[1];
    for lane in (0..LANES / len).map(|part| part * len) {
        let mut sums = [[S::f32s::splat(simd, 0.0); M]; N];
        for (row, sums) in sums.iter_mut().enumerate() {
            for (other, sum) in sums.iter_mut().enumerate() {
                *sum = S::f32s::from_slice(simd, &to[place(row, other)][lane..][..len]);
            }
        }
        // Unrolled, this loop would have browsers load far ahead and spill the sums.
        for group in 0..in_registers(GROUPS).min(GROUPS) {
            let at = group * LANES + lane;
            let mut values = [S::f32s::splat(simd, 0.0); M];
            for (value, other) in values.iter_mut().zip(others) {
                *value = vector_of(simd, other, at);
            }
            for (sums, row) in sums.iter_mut().zip(rows) {
                let factor = vector_of(simd, row, at);
                for (sum, value) in sums.iter_mut().zip(values) {
                    *sum += factor * value;
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            for (other, sum) in sums.into_iter().enumerate() {
                sum.store_slice(&mut to[place(row, other)][lane..][..len]);
            }
        }
    }
}

/// The gradient at a sum, from that at its `output` and any more at `gain × sum`.
#[inline(always)]
pub fn through_logistic(output: &Lanes, at_output: &Lanes, more: &Lanes) -> Lanes {
    std::array::from_fn(|lane| {
        let slope = output[lane] * (1.0 - output[lane]);
        Rule::GAIN * flush(at_output[lane] * slope + more[lane], SMALLEST_DELTA)
    })
}
