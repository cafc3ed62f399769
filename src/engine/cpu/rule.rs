//! A rule network's arithmetic and its gradient, on a tile of pixels at a time. The equations are
//! in `net::rule`.
//!
//! A tile is a few small matrices whose columns are pixels, so each layer is a product that keeps
//! its sums in registers. Columns never mix, so a pixel has the same bits in any tile.

use super::activation::{self, SMALLEST_DELTA};
use super::vector::flush;
use crate::engine::LANES;
use crate::net::{Activation, Rule, RuleSlot};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

pub type Lanes = [f32; LANES];

/// A tile's columns, in groups of `LANES`.
pub const GROUPS: usize = 8;
pub const WIDTH: usize = GROUPS * LANES;
/// The groups whose sums stay in registers together.
const STRETCH: usize = if cfg!(target_arch = "wasm32") { 2 } else { 4 };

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

#[inline(always)]
fn stretches(row: &Row) -> &[[Lanes; STRETCH]; GROUPS / STRETCH] {
    bytemuck::cast_ref(row)
}

/// `first + Σ weight × row`, over one stretch of the columns.
#[inline(always)]
fn weighted_sum<'a, S: Simd>(
    first: f32x16<S>,
    weights: impl Iterator<Item = &'a f32>,
    rows: &[Row],
    stretch: usize,
) -> [f32x16<S>; STRETCH] {
    let mut sums = [first; STRETCH];
    for (row, &weight) in rows.iter().zip(weights) {
        for (sum, values) in sums.iter_mut().zip(&stretches(row)[stretch]) {
            *sum += f32x16::load_array_ref(first.simd, values) * weight;
        }
    }
    sums
}

/// `to ← weights · from + bias`, with negative values zeroed if it `RECTIFIES`.
#[inline(never)]
fn layer<const RECTIFIES: bool>(
    level: Level,
    to: &mut [Row],
    [weights, bias]: [&[f32]; 2],
    from: &[Row],
) {
    dispatch!(level, simd => {
        let zero = f32x16::splat(simd, 0.0);
        for ((to, &bias), weights) in to.iter_mut().zip(bias).zip(weights.chunks_exact(from.len())) {
            for (stretch, to) in to.groups().as_chunks_mut::<STRETCH>().0.iter_mut().enumerate() {
                let sums = weighted_sum(f32x16::splat(simd, bias), weights.iter(), from, stretch);
                for (to, sum) in to.iter_mut().zip(sums) {
                    if RECTIFIES { sum.simd_lt(zero).select(zero, sum) } else { sum }.store_array(to);
                }
            }
        }
    });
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
    dispatch!(level, simd => {
        let zero = f32x16::splat(simd, 0.0);
        for (unit, to) in to.iter_mut().enumerate() {
            for (stretch, to) in to.groups().as_chunks_mut::<STRETCH>().0.iter_mut().enumerate() {
                let column = (0..from.len()).map(|row| &weights[row * columns + unit]);
                let mut sums = weighted_sum(zero, column, from, stretch);
                if let Some(gate) = gate {
                    for (sum, gate) in sums.iter_mut().zip(&stretches(&gate[unit])[stretch]) {
                        *sum = f32x16::load_array_ref(simd, gate).simd_gt(zero).select(*sum, zero);
                    }
                }
                to.iter_mut().zip(sums).for_each(|(to, sum)| sum.store_array(to));
            }
        }
    });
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
        let (pairs, odd) = from.as_chunks::<2>();
        for (unit, delta) in deltas.iter().enumerate() {
            let sums = &mut lane_sums[weights + unit * from.len()..][..from.len()];
            let (paired_sums, odd_sums) = sums.as_chunks_mut();
            for (sums, from) in paired_sums.iter_mut().zip(pairs) {
                add_products(simd, sums, delta, from);
            }
            if let ([sum], [from]) = (odd_sums, odd) {
                add_products(simd, std::array::from_mut(sum), delta, std::array::from_ref(from));
            }
            let mut sum = f32x16::load_array_ref(simd, &lane_sums[bias + unit]);
            for delta in delta.0.as_chunks().0 {
                sum += f32x16::load_array_ref(simd, delta);
            }
            sum.store_array(&mut lane_sums[bias + unit]);
        }
    });
}

/// Two rows at once share each load of `delta`, and do not wait for each other's additions.
#[inline(always)]
fn add_products<S: Simd, const N: usize>(
    simd: S,
    to: &mut [Lanes; N],
    delta: &Row,
    from: &[Row; N],
) {
    let mut sums = [f32x16::splat(simd, 0.0); N];
    for row in 0..N {
        sums[row] = f32x16::load_array_ref(simd, &to[row]);
    }
    for (group, delta) in delta.0.as_chunks().0.iter().enumerate() {
        let delta = f32x16::load_array_ref(simd, delta);
        for row in 0..N {
            sums[row] += delta * f32x16::load_array_ref(simd, &from[row].0.as_chunks().0[group]);
        }
    }
    for row in 0..N {
        sums[row].store_array(&mut to[row]);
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
