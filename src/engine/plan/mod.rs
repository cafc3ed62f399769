//! Lowering: a wiring becomes a flat list of operations over one buffer of floats.

mod backward;
mod forward;
mod input;
mod model;
mod op;
mod rule;
mod stencil;
mod update;

pub use model::{Model, Register};
pub use op::{Matrix, Op, Recurrence, RuleStep, Scalar, Span};
pub use rule::{OFF_BOARD, neighbours};
pub use stencil::{Gather, Stencil};

use super::{Learning, Precision, Read};
use model::Allocator;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlanKey {
    pub depth: usize,
    pub lanes: usize,
    /// What a forward plan reads. A training plan has none.
    pub read: Option<Read>,
    /// Whether each pixel has a weight of its own in the loss.
    pub is_masked: bool,
}

#[derive(Debug)]
pub struct Plan {
    pub key: PlanKey,
    pub ops: Vec<Op>,
    pub ports: Vec<Span>,
    pub output: Span,
    /// Empty in a forward plan, as is `shares`.
    pub target: Span,
    /// Each lane's share of the loss: 1/count, or 0 for padding. With a mask, a row for each pixel.
    pub shares: Span,
    /// How many floats the buffer needs.
    pub end: usize,
}

/// A plan under construction. Its buffers follow the model's, and overlap other plans'.
struct Builder<'a> {
    model: &'a Model,
    key: PlanKey,
    memory: Allocator,
    ops: Vec<Op>,
    ports: Vec<Span>,
    /// One row of ones. A bias is a stencil that reads it.
    ones: Span,
}

impl Plan {
    /// Whether any product reads this port as a sparse matrix.
    pub fn multiplies_sparse(&self, port: usize) -> bool {
        self.ops
            .iter()
            .any(|op| matches!(op, Op::Matmul { right, .. } if right.sparse_port == Some(port)))
    }
    pub fn lower(model: &Model, key: PlanKey) -> Self {
        let mut builder = Builder::new(model, key);
        let (mut target, mut shares) = (Span::EMPTY, Span::EMPTY);
        let is_rule = model.wiring.rule.is_some();
        let output = match key.read {
            Some(read) if is_rule => builder.read_rule(read),
            Some(read) => builder.read(read),
            None => {
                let learning: Learning = model.learning.expect("a training job needs `Learning`");
                let pixels = model.wiring.output().parts[0].shape.size().pixels();
                target = builder.rows(model.wiring.answer_units());
                shares = builder.rows(if key.is_masked { pixels } else { 1 });
                if is_rule {
                    builder.train_rule(learning, target, shares);
                } else {
                    let layers = builder.layers_for_training();
                    builder.backward(&layers, learning.loss, target, shares);
                }
                builder.update(learning);
                Span::EMPTY
            }
        };
        let Builder { ops, ports, memory, .. } = builder;
        Self { key, ops, ports, output, target, shares, end: memory.end }
    }
}

impl<'a> Builder<'a> {
    fn new(model: &'a Model, key: PlanKey) -> Self {
        let mut memory = Allocator { end: model.end };
        let ports = model.wiring.ports.iter();
        let ports = ports.map(|port| memory.take(port.values(key.depth) * key.lanes)).collect();
        let ones = memory.take(key.lanes);
        Self { model, key, memory, ops: vec![Op::Fill { to: ones, value: 1.0 }], ports, ones }
    }

    /// A new buffer of `units` rows of lanes.
    fn rows(&mut self, units: usize) -> Span {
        self.memory.take(units * self.key.lanes)
    }

    fn widest_rows(&mut self) -> Span {
        self.rows(self.model.wiring.blocks.iter().map(|block| block.units()).max().unwrap_or(0))
    }

    fn zero(&mut self, to: Span) {
        self.ops.push(Op::Fill { to, value: 0.0 });
    }

    fn add(&mut self, to: Span, from: Span) {
        self.ops.push(Op::Blend { to, keep: 1.0, from, scale: Scalar::Constant(1.0) });
    }

    /// Answers are always in floats, so that every engine and export gives the same ones.
    fn add_product(&mut self, to: Span, left: Matrix, right: Matrix) {
        let training = self.model.learning.filter(|_| self.key.read.is_none());
        let precision = training.map_or(Precision::F32, |learning| learning.precision);
        self.ops.push(Op::Matmul { to, left, right, precision });
    }

    /// A buffer of activations as a `[unit, lane]` matrix.
    fn matrix(&self, span: Span) -> Matrix {
        let mut ports = self.ports.iter().zip(&self.model.wiring.ports);
        let sparse_port = ports.position(|(&whole, port)| {
            whole == span && port.background.is_some() && !port.per_step
        });
        Matrix { sparse_port, ..Matrix::new(span, span.len / self.key.lanes, self.key.lanes) }
    }
}
