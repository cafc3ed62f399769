//! The operations that every wiring lowers to.

use crate::engine::{Loss, Precision};
use crate::net::Activation;
use std::ops::Range;

/// A stretch of the engine's buffer, in floats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub len: usize,
}

impl Span {
    pub const EMPTY: Self = Self { start: 0, len: 0 };

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        debug_assert!(range.end <= self.len);
        Self { start: self.start + range.start, len: range.len() }
    }

    pub fn first(self, len: usize) -> Self {
        self.slice(0..len)
    }

    /// The `index`th stretch of `len` floats.
    pub fn chunk(self, index: usize, len: usize) -> Self {
        self.slice(index * len..(index + 1) * len)
    }

    /// Where a step's `len` floats lie, when steps take turns in as many stretches as fit.
    pub fn ring(self, step: usize, len: usize) -> Self {
        self.chunk(step % (self.len / len), len)
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Scalar {
    Constant(f32),
    /// Read from the buffer when the operation runs.
    At(usize),
}

/// `rows` and `columns` are as the product sees them. If `transposed`, it is stored by column.
#[derive(Debug, Clone, Copy)]
pub struct Matrix {
    pub span: Span,
    pub rows: usize,
    pub columns: usize,
    pub transposed: bool,
    /// If it is the whole of a port that has a background value, the port's index.
    pub sparse_port: Option<usize>,
}

impl Matrix {
    pub fn new(span: Span, rows: usize, columns: usize) -> Self {
        Self { span, rows, columns, transposed: false, sparse_port: None }
    }

    pub fn transpose(self) -> Self {
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }
}

/// Every step of a tied tanh layer whose only changing path is a local link from itself.
#[derive(Debug, Clone, Copy)]
pub struct Recurrence {
    pub steps: usize,
    /// The link's weights.
    pub parameter: usize,
    pub gain: Scalar,
    /// The layer before its first step.
    pub start: Span,
    /// Ring buffers: every step's values while training, and only the last two otherwise.
    pub sums: Span,
    pub outputs: Span,
}

impl Recurrence {
    pub fn sum(&self, step: usize) -> Span {
        self.sums.ring(step, self.start.len)
    }

    pub fn output(&self, step: usize) -> Span {
        self.outputs.ring(step, self.start.len)
    }

    pub fn input(&self, step: usize) -> Span {
        step.checked_sub(1).map_or(self.start, |before| self.output(before))
    }
}

/// One step of a rule network. All are `[channel][pixel][lane]`.
#[derive(Debug, Clone, Copy)]
pub struct RuleStep {
    pub before: Span,
    pub after: Span,
    /// The input planes, and then the plane that is 1 inside the board.
    pub inputs: Span,
}

/// A field named `lane_sums` has `LANES` running sums for each weight, which `SumLanes` folds.
#[derive(Debug, Clone, Copy)]
pub enum Op {
    Fill {
        to: Span,
        value: f32,
    },
    Copy {
        to: Span,
        from: Span,
    },
    /// `to ← keep × to + scale × from`
    Blend {
        to: Span,
        keep: f32,
        from: Span,
        scale: Scalar,
    },
    /// `to += left × right`
    Matmul {
        to: Span,
        left: Matrix,
        right: Matrix,
        precision: Precision,
    },
    /// `to += the parameter's wires applied to from`, or run in reverse if `backward`.
    Stencil {
        to: Span,
        from: Span,
        parameter: usize,
        backward: bool,
    },
    StencilGradient {
        lane_sums: Span,
        from: Span,
        delta: Span,
        parameter: usize,
    },
    /// `to ← activation(gain × from)`
    Activate {
        to: Span,
        from: Span,
        activation: Activation,
        gain: Scalar,
    },
    /// At each step, `sum ← steady + link(input)` and `output ← tanh(gain × sum)`.
    Recur {
        recurrence: Recurrence,
        steady: Span,
    },
    /// Takes the gradient in `deltas[0]`, at the last output, back through every step. It leaves
    /// the sum of the steps' gradients in `steady`, and nothing of use in `deltas`.
    RecurGradient {
        recurrence: Recurrence,
        deltas: [Span; 2],
        /// Whether the loss has already taken that gradient through the last tanh.
        past_activation: bool,
        steady: Span,
        lane_sums: Span,
        gain_lane_sums: Span,
    },
    Rule {
        step: RuleStep,
        /// Takes the answer channels' sums, unless it is empty.
        sums: Span,
        /// In a head start, the step's number. From `Register::HeadStart` on, a step only copies.
        turn: Option<usize>,
    },
    /// Takes the gradient at `step.after` back to `step.before`, and adds to the weights'.
    RuleGradient {
        step: RuleStep,
        delta: Span,
        /// More gradient, at the answer channels' `gain × sum`; or empty.
        at_sums: Span,
        to: Span,
        lane_sums: Span,
    },
    /// Only a disturbed model has these two.
    Noise {
        to: Span,
    },
    Silence {
        to: Span,
        block: usize,
        part: usize,
    },
    /// Turns `delta` from the gradient at `output` into the gradient at `sum`.
    ActivateGradient {
        delta: Span,
        output: Span,
        sum: Span,
        activation: Activation,
        gain: Scalar,
        /// For a learned gain; else empty.
        lane_sums: Span,
    },
    /// Writes the loss to `to`. `delta` gets its gradient at `output`, or for cross-entropy at
    /// `gain × sum`, which stays exact where the activation has saturated.
    Loss {
        to: usize,
        delta: Span,
        output: Span,
        sum: Span,
        target: Span,
        shares: Span,
        loss: Loss,
        activation: Activation,
        gain: Scalar,
    },
    SumLanes {
        to: Span,
        lane_sums: Span,
    },
    SumSquares {
        to: usize,
        from: Span,
    },
    /// `to ×= min(at_most, length / (√squares + epsilon))`
    Rescale {
        to: Span,
        squares: usize,
        length: f32,
        epsilon: f32,
        at_most: f32,
    },
    /// Unless all of `watched` is finite, restores the last good weights and ends the plan.
    Guard {
        watched: Span,
    },
    Adam {
        parameter: usize,
        weight_decay: f32,
    },
}

impl Op {
    /// An engine that pauses can do so between these many turns of the operation.
    pub fn turns(&self) -> usize {
        match self {
            Self::Recur { recurrence, .. } | Self::RecurGradient { recurrence, .. } => {
                recurrence.steps
            }
            _ => 1,
        }
    }
}
