//! Lowering the forward pass.

use super::{Builder, Matrix, Op, Recurrence, Span};
use crate::engine::Read;
use crate::net::{
    Activation, BlockKind, Gain, Link, Part, PartSlots, Path, PathSlots, Source, Start,
};

/// One block at one step, and its buffers.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layer {
    pub block: usize,
    pub step: usize,
    /// `None` where it is all zeros, so that paths from it can be left out.
    pub previous: Option<Span>,
    pub sum: Span,
    pub output: Span,
    /// Set if one operation takes all of the block's steps.
    pub recurrence: Option<Recurrence>,
}

/// A part of a layer, with its stretch of any of the layer's buffers.
pub(super) struct Piece<'a> {
    pub part: &'a Part,
    pub slots: &'a PartSlots,
    start: usize,
    len: usize,
}

impl<'a> Piece<'a> {
    pub fn of(&self, buffer: Span) -> Span {
        buffer.slice(self.start..self.start + self.len)
    }

    pub fn paths(&self) -> impl Iterator<Item = (&'a Path, PathSlots)> + use<'a> {
        self.part.paths.iter().zip(self.slots.paths.iter().copied())
    }
}

impl<'a> Builder<'a> {
    /// Lowers a forward job, and says where its answer lies.
    pub(super) fn read(&mut self, read: Read) -> Span {
        let wiring = &self.model.wiring;
        let scratch = self.widest_rows();
        if read == Read::Output {
            let mut spare = [self.widest_rows(), self.widest_rows()];
            let layers = self.layers(|builder, len, steps, _| {
                spare.reverse();
                let outputs =
                    if steps > 1 { builder.memory.take(2 * len) } else { spare[0].first(len) };
                (scratch.first(len), outputs)
            });
            return layers.last().expect("a wiring has a block").output;
        }
        let units = wiring.unrolled(self.key.depth).map(|(block, _)| wiring.blocks[block].units());
        let all = self.rows(units.sum());
        let mut used = 0;
        let layers = self.layers(|_, len, steps, _| {
            used += steps * len;
            (scratch.first(len), all.slice(used - steps * len..used))
        });
        if read == Read::Layers { all } else { self.output_each_step(&layers, scratch) }
    }

    /// Lowers a forward pass that keeps what the backward pass needs.
    pub(super) fn layers_for_training(&mut self) -> Vec<Layer> {
        let blocks = &self.model.wiring.blocks;
        let scratch = self.widest_rows();
        // The last layer's sum, which the loss reads, is still in the scratch buffer.
        self.layers(|builder, len, steps, block| {
            let learns_gain = |part: &Part| matches!(part.gain, Gain::Learned(_));
            let keep_sum = blocks[block].parts.iter().any(learns_gain);
            let sums = if keep_sum { builder.memory.take(steps * len) } else { scratch.first(len) };
            (sums, builder.memory.take(steps * len))
        })
    }

    /// `buffers` gives a block's rings of sums and of outputs, from one step's length, the number
    /// of steps and the block's index.
    fn layers(
        &mut self,
        mut buffers: impl FnMut(&mut Self, usize, usize, usize) -> (Span, Span),
    ) -> Vec<Layer> {
        let mut previous = self.start();
        let (mut layers, mut noisy) = (Vec::new(), Span::EMPTY);
        for (block, settings) in self.model.wiring.blocks.iter().enumerate() {
            let (len, steps) =
                (settings.units() * self.key.lanes, settings.repeats(self.key.depth));
            let (sums, outputs) = buffers(self, len, steps, block);
            let recurrence =
                previous.and_then(|start| self.recurrence(block, start, sums, outputs));
            let mut steady = None;
            for step in 0..steps {
                let (sum, output) = (sums.ring(step, len), outputs.ring(step, len));
                let layer = Layer { block, step, previous, sum, output, recurrence };
                if step == 0 && settings.kind == BlockKind::Tied {
                    let steady = *steady.insert(self.memory.take(len));
                    self.steady_sum(layer, steady);
                    self.ops.extend(recurrence.map(|recurrence| Op::Recur { recurrence, steady }));
                }
                if recurrence.is_none() {
                    self.layer(layer, steady);
                }
                previous = Some(self.passed_on(output, &mut noisy));
                layers.push(layer);
            }
        }
        layers
    }

    /// The block as one operation, if it has that form.
    fn recurrence(
        &self,
        block: usize,
        start: Span,
        sums: Span,
        outputs: Span,
    ) -> Option<Recurrence> {
        let (model, piece) = (self.model, self.pieces(block).next()?);
        let settings = &model.wiring.blocks[block];
        let mut changing = piece.paths().filter(|(path, _)| !model.wiring.is_steady(path.from));
        let ((path, slots), None) = (changing.next()?, changing.next()) else { return None };
        let fits = settings.kind == BlockKind::Tied
            && settings.parts.len() == 1
            && piece.part.activation == Activation::Tanh
            && matches!((path.from, &path.link), (Source::Previous, Link::Local(_)))
            && !self.is_noisy()
            && !model.disturbance.silences();
        let (steps, gain) = (self.key.depth, model.gain(piece.part, piece.slots));
        fits.then_some(Recurrence { steps, parameter: slots.weight?, gain, start, sums, outputs })
    }

    fn output_each_step(&mut self, layers: &[Layer], scratch: Span) -> Span {
        let wiring = &self.model.wiring;
        let Some(tied) = wiring.blocks.iter().rposition(|block| block.kind == BlockKind::Tied)
        else {
            return layers.last().expect("a wiring has a block").output;
        };
        let len = wiring.output().units() * self.key.lanes;
        let outputs = self.memory.take(len * self.key.depth);
        // The blocks after the tied one run again on each step, in the buffers they already have.
        let tail: Vec<_> = layers.iter().filter(|layer| layer.block > tied).collect();
        for state in layers.iter().filter(|layer| layer.block == tied) {
            let mut from = state.output;
            for &&layer in &tail {
                let sum = scratch.first(layer.output.len);
                self.layer(Layer { previous: Some(from), sum, ..layer }, None);
                from = layer.output;
            }
            self.ops.push(Op::Copy { to: outputs.chunk(state.step, len), from });
        }
        outputs
    }

    fn start(&mut self) -> Option<Span> {
        match self.model.wiring.start {
            Start::Port(port) => Some(self.port(port, 0)),
            Start::Fill(0.0) => None,
            Start::Fill(value) => {
                let to = self.rows(self.model.wiring.blocks[0].units());
                self.ops.push(Op::Fill { to, value });
                Some(to)
            }
        }
    }

    /// `steady` is the block's steady sum, if that has been computed already.
    fn layer(&mut self, layer: Layer, steady: Option<Span>) {
        match steady {
            Some(from) => self.ops.push(Op::Copy { to: layer.sum, from }),
            None => self.steady_sum(layer, layer.sum),
        }
        for piece in self.pieces(layer.block) {
            let sum = piece.of(layer.sum);
            for (path, slots) in piece.paths() {
                if !self.model.wiring.is_steady(path.from) {
                    self.path(layer, path, slots, sum);
                }
            }
            self.ops.push(Op::Activate {
                to: piece.of(layer.output),
                from: sum,
                activation: piece.part.activation,
                gain: self.model.gain(piece.part, piece.slots),
            });
        }
        let Layer { block, output, .. } = layer;
        let is_hidden = self.model.wiring.blocks[block].kind != BlockKind::Readout;
        if is_hidden && self.model.disturbance.silences() {
            let pieces = self.pieces(block).enumerate();
            self.ops.extend(pieces.map(|(part, piece)| Op::Silence {
                to: piece.of(output),
                block,
                part,
            }));
        }
    }

    fn is_noisy(&self) -> bool {
        self.model.disturbance.noise > 0.0
            && self.model.learning.is_some() == self.key.read.is_none()
    }

    /// What other units get of `output`. Noise goes on a copy, since the answer and the
    /// activation's gradient need the value itself. Only training has to keep each copy.
    pub(super) fn passed_on(&mut self, output: Span, spare: &mut Span) -> Span {
        if !self.is_noisy() {
            return output;
        }
        if self.key.read.is_none() || spare.len < output.len {
            *spare = self.memory.take(output.len);
        }
        let to = spare.first(output.len);
        self.ops.extend([Op::Copy { to, from: output }, Op::Noise { to }]);
        to
    }

    /// The biases and paths that are the same at every step.
    fn steady_sum(&mut self, layer: Layer, sum: Span) {
        self.zero(sum);
        for piece in self.pieces(layer.block) {
            let to = piece.of(sum);
            for (path, slots) in piece.paths() {
                if let Some(parameter) = slots.bias {
                    self.ops.push(Op::Stencil { to, from: self.ones, parameter, backward: false });
                }
                if self.model.wiring.is_steady(path.from) {
                    self.path(layer, path, slots, to);
                }
            }
        }
    }

    fn path(&mut self, layer: Layer, path: &Path, slots: PathSlots, to: Span) {
        if let Some(from) = self.source(layer, path.from) {
            self.link(path, slots, from, to, false);
        }
    }

    /// Adds a link's image of `from` to `to`; if `backward`, its transpose's.
    pub(super) fn link(
        &mut self,
        path: &Path,
        slots: PathSlots,
        from: Span,
        to: Span,
        backward: bool,
    ) {
        match (&path.link, slots.weight) {
            (Link::Dense, Some(parameter)) => {
                let shape = &self.model.layout.parameters[parameter];
                let span = self.model.within(self.model.weights, parameter);
                let weights = Matrix::new(span, shape.rows, shape.columns);
                let left = if backward { weights.transpose() } else { weights };
                self.add_product(to, left, self.matrix(from));
            }
            (_, Some(parameter)) => self.ops.push(Op::Stencil { to, from, parameter, backward }),
            (_, None) => self.add(to, from),
        }
    }

    pub(super) fn source(&self, layer: Layer, source: Source) -> Option<Span> {
        match source {
            Source::Previous => layer.previous,
            Source::Port(port) => Some(self.port(port, layer.step)),
        }
    }

    fn port(&self, index: usize, step: usize) -> Span {
        let port = &self.model.wiring.ports[index];
        let step = if port.per_step { step } else { 0 };
        self.ports[index].chunk(step, port.shape.units() * self.key.lanes)
    }

    pub(super) fn pieces(&self, block: usize) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        let (model, lanes) = (self.model, self.key.lanes);
        let parts = model.wiring.blocks[block].parts.iter().zip(&model.layout.slots[block]);
        parts.scan(0, move |end, (part, slots)| {
            let len = part.shape.units() * lanes;
            *end += len;
            Some(Piece { part, slots, start: *end - len, len })
        })
    }
}
