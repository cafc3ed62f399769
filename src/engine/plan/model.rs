//! What all of a network's plans share: its stencils, and where its weights and state lie.

use super::rule::neighbours;
use super::stencil::Stencil;
use super::{Scalar, Span};
use crate::engine::{Disturbance, LANES, Learning, State};
use crate::net::{Gain, Layout, Part, PartSlots, Rule, Wiring};

/// Single numbers that pass between operations, or between the plan and its caller.
#[derive(Debug, Clone, Copy)]
pub enum Register {
    Loss,
    GradientSquares,
    MatrixSquares,
    /// Adam's rate over its first correction.
    AdamStep,
    /// One over the root of Adam's second correction.
    AdamRoot,
    MuonRate,
    /// How many of the steps of a head start are taken.
    HeadStart,
    /// Whether a guard has tripped, for an engine that cannot simply stop there.
    #[cfg(feature = "webgpu")]
    Health,
}

impl Register {
    /// The registers are the first floats of the buffer.
    pub fn at(self) -> usize {
        self as usize
    }
}

pub(super) struct Allocator {
    pub end: usize,
}

impl Allocator {
    /// Each buffer starts on a cache line.
    pub fn take(&mut self, len: usize) -> Span {
        let span = Span { start: self.end, len };
        self.end += len.next_multiple_of(LANES);
        span
    }
}

pub struct Model {
    pub wiring: Wiring,
    pub layout: Layout,
    pub learning: Option<Learning>,
    /// Of a model that learns, only the training jobs are disturbed.
    pub disturbance: Disturbance,
    stencils: Vec<Option<Stencil>>,
    /// For a rule: by pixel and then by offset, the pixel that is read, or `OFF_BOARD`.
    pub neighbours: Vec<u32>,
    pub weights: Span,
    /// Empty unless the model learns, as are the next two.
    pub gradients: Span,
    pub last_good: Span,
    pub moments: [Span; 2],
    /// Where plans' own buffers begin.
    pub end: usize,
}

impl Model {
    pub fn new(wiring: &Wiring, learning: Option<Learning>) -> Self {
        let layout = Layout::of(wiring);
        let mut memory = Allocator { end: LANES };
        let weights = memory.take(layout.total);
        let learned = if learning.is_some() { layout.total } else { 0 };
        let [gradients, last_good, first, second] = [(); 4].map(|()| memory.take(learned));
        Self {
            stencils: Stencil::for_each_parameter(wiring, &layout),
            neighbours: wiring.rule.as_ref().map_or(Vec::new(), |rule| {
                neighbours(wiring.ports[0].shape.size(), &rule.shape.offsets)
            }),
            wiring: wiring.clone(),
            layout,
            learning,
            disturbance: learning.map_or_else(
                Disturbance::default,
                |Learning { noise, seed, .. }| Disturbance {
                    noise,
                    seed,
                    ..Disturbance::default()
                },
            ),
            weights,
            gradients,
            last_good,
            moments: [first, second],
            end: memory.end,
        }
    }

    /// `buffer` must be zeros.
    pub fn write_state(&self, state: &State, buffer: &mut [f32]) {
        buffer[self.weights.range()].copy_from_slice(&state.weights);
        if self.learning.is_some() {
            let last_good = state.last_good.as_ref().unwrap_or(&state.weights);
            buffer[self.last_good.range()].copy_from_slice(last_good);
            for (span, moment) in self.moments.into_iter().zip(state.moments.iter().flatten()) {
                buffer[span.range()].copy_from_slice(moment);
            }
        }
    }

    pub fn read_state(&self, buffer: &[f32]) -> State {
        let read = |span: Span| buffer[span.range()].to_vec();
        State {
            weights: read(self.weights),
            last_good: self.learning.map(|_| read(self.last_good)),
            moments: self.learning.map(|_| self.moments.map(read)),
        }
    }

    pub fn rule(&self) -> &Rule {
        self.wiring.rule.as_ref().expect("only a rule's plan has a rule's operations")
    }

    pub fn stencil(&self, parameter: usize) -> &Stencil {
        self.stencils[parameter].as_ref().expect("only biases and local weights are stencils")
    }

    /// One parameter's stretch of the weights, the gradients or a moment.
    pub fn within(&self, vector: Span, parameter: usize) -> Span {
        vector.slice(self.layout.parameters[parameter].range())
    }

    pub(super) fn gain(&self, part: &Part, slots: &PartSlots) -> Scalar {
        let (Gain::Fixed(value) | Gain::Learned(value)) = part.gain;
        let learned = |slot| Scalar::At(self.within(self.weights, slot).start);
        slots.gain.map_or(Scalar::Constant(value), learned)
    }
}
