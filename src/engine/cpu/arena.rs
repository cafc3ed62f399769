//! The one buffer that a plan works in.

use crate::engine::LANES;
use crate::engine::plan::{Scalar, Span};

/// Keeps the buffer on cache lines, so that no vector load straddles two.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LANES]);

#[derive(Default)]
pub struct Arena(Vec<Line>);

/// The stretches between an operation's outputs, each with where it starts.
pub struct Inputs<'a>([(usize, &'a [f32]); MAX_OUTPUTS + 1]);

const MAX_OUTPUTS: usize = 3;

impl Arena {
    pub fn grow_to(&mut self, floats: usize) {
        let lines = floats.div_ceil(LANES).max(self.0.len());
        self.0.reserve_exact(lines - self.0.len());
        self.0.resize(lines, Line([0.0; LANES]));
    }

    pub fn floats(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn floats_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    pub fn get(&self, span: Span) -> &[f32] {
        &self.floats()[span.range()]
    }

    pub fn get_mut(&mut self, span: Span) -> &mut [f32] {
        &mut self.floats_mut()[span.range()]
    }

    pub fn at(&self, index: usize) -> f32 {
        self.floats()[index]
    }

    pub fn set(&mut self, index: usize, value: f32) {
        self.floats_mut()[index] = value;
    }

    pub fn value(&self, scalar: Scalar) -> f32 {
        match scalar {
            Scalar::Constant(value) => value,
            Scalar::At(index) => self.at(index),
        }
    }

    pub fn copy(&mut self, to: Span, from: Span) {
        self.floats_mut().copy_within(from.range(), to.start);
    }

    /// Lends `outputs` for writing and everything else for reading.
    pub fn split<const N: usize>(&mut self, outputs: [Span; N]) -> ([&mut [f32]; N], Inputs<'_>) {
        let mut order: [usize; N] = std::array::from_fn(|index| index);
        order.sort_unstable_by_key(|&index| outputs[index].start);
        let mut lent: [&mut [f32]; N] = std::array::from_fn(|_| Default::default());
        let mut gaps = [(0, &[][..]); MAX_OUTPUTS + 1];
        let (mut rest, mut position) = (self.floats_mut(), 0);
        for index in order {
            let span = outputs[index];
            let (gap, tail) = rest.split_at_mut(span.start - position);
            gaps[index] = (position, &*gap);
            (lent[index], rest) = tail.split_at_mut(span.len);
            position = span.range().end;
        }
        gaps[N] = (position, &*rest);
        (lent, Inputs(gaps))
    }
}

impl<'a> Inputs<'a> {
    pub fn get(&self, span: Span) -> &'a [f32] {
        if span.len == 0 {
            return &[];
        }
        let within = |&(start, gap): &(usize, &'a [f32])| {
            gap.get(span.start.checked_sub(start)?..)?.get(..span.len)
        };
        self.0.iter().find_map(within).expect("an operation's inputs and outputs do not overlap")
    }
}
