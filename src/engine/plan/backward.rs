//! Lowering the loss and the backward pass.

use super::forward::{Layer, Piece};
use super::{Builder, Op, Recurrence, Register, Span};
use crate::engine::{LANES, Loss};
use crate::net::{Activation, BlockKind, Link, Path, PathSlots, Role, Source};

/// Each trained parameter that is not a matrix has running sums, and the others none.
type LaneSums = Vec<Option<Span>>;

impl Builder<'_> {
    pub(super) fn backward(&mut self, layers: &[Layer], loss: Loss, target: Span, shares: Span) {
        let model = self.model;
        let last = *layers.last().expect("a wiring has a block");
        let [mut delta, mut spare, steady_delta] = [(); 3].map(|()| self.widest_rows());
        self.loss(last, loss, delta, target, shares);
        self.zero(model.gradients);
        let lane_sums = self.lane_sums();

        // Nothing below the first trained block needs a gradient.
        let trains = |block: &crate::net::Block| {
            block.parts.iter().flat_map(|part| &part.paths).any(|path| !path.frozen)
        };
        let first_trained = model.wiring.blocks.iter().position(trains).unwrap_or(usize::MAX);
        for &layer in layers.iter().rev().take_while(|layer| layer.block >= first_trained) {
            // One operation does all of its steps, unless a block below needs a gradient too.
            if let Some(recurrence) = layer.recurrence.filter(|_| layer.block == first_trained)
                && let Some(weight_sums) = lane_sums[recurrence.parameter]
            {
                let buffers = [delta, spare, steady_delta].map(|all| all.first(layer.output.len));
                let past_activation = layer.block == last.block && loss == Loss::CrossEntropy;
                let gradient = (recurrence, weight_sums, past_activation);
                self.recurrence_gradient(layer, gradient, buffers, &lane_sums);
                break;
            }
            let tied = model.wiring.blocks[layer.block].kind == BlockKind::Tied;
            let is_last = (layer.block, layer.step) == (last.block, last.step);
            let goes_on = layer.block > first_trained || layer.step > 0;
            let below =
                layer.previous.filter(|_| goes_on).map(|previous| spare.first(previous.len));
            if let Some(below) = below {
                self.zero(below);
            }
            let here = delta.first(layer.output.len);
            for piece in self.pieces(layer.block) {
                let past_activation = is_last && loss == Loss::CrossEntropy;
                self.activation_gradient(layer, &piece, here, past_activation, &lane_sums);
                for (path, slots) in piece.paths() {
                    if !model.wiring.is_steady(path.from) {
                        self.weight_gradient(layer, path, slots, piece.of(here), &lane_sums);
                    }
                    if let (Source::Previous, Some(below)) = (path.from, below) {
                        self.link(path, slots, piece.of(here), below, true);
                    }
                }
            }
            // Steady paths take their gradient once, from the sum of every step's delta.
            let steady = if tied { steady_delta.first(here.len) } else { here };
            if tied && layer.step + 1 == self.key.depth {
                self.ops.push(Op::Copy { to: steady, from: here });
            } else if tied {
                self.add(steady, here);
            }
            if layer.step == 0 {
                self.steady_gradients(layer, steady, &lane_sums);
            }
            std::mem::swap(&mut delta, &mut spare);
        }

        for (parameter, lane_sums) in lane_sums.into_iter().enumerate() {
            if let Some(lane_sums) = lane_sums {
                self.ops
                    .push(Op::SumLanes { to: model.within(model.gradients, parameter), lane_sums });
            }
        }
    }

    fn recurrence_gradient(
        &mut self,
        layer: Layer,
        (recurrence, weight_sums, past_activation): (Recurrence, Span, bool),
        [delta, spare, steady]: [Span; 3],
        lane_sums: &LaneSums,
    ) {
        let piece = self.pieces(layer.block).next().expect("a block has a part");
        let learned = piece.slots.gain.and_then(|slot| lane_sums[slot]);
        // A fixed gain's sums are taken all the same, and never read.
        let gain_lane_sums = learned.unwrap_or_else(|| self.memory.take(LANES));
        self.zero(steady);
        self.ops.push(Op::RecurGradient {
            recurrence,
            deltas: [delta, spare],
            past_activation,
            steady,
            lane_sums: weight_sums,
            gain_lane_sums,
        });
        self.steady_gradients(layer, steady, lane_sums);
    }

    fn loss(&mut self, last: Layer, loss: Loss, delta: Span, target: Span, shares: Span) {
        let piece = self.pieces(last.block).next().expect("a block has a part");
        assert!(
            loss == Loss::Mse || piece.of(last.output) == last.output,
            "cross-entropy needs an output of one part"
        );
        self.ops.push(Op::Loss {
            to: Register::Loss.at(),
            delta: delta.first(last.output.len),
            output: last.output,
            sum: last.sum,
            target,
            shares,
            loss,
            activation: piece.part.activation,
            gain: self.model.gain(piece.part, piece.slots),
        });
    }

    fn lane_sums(&mut self) -> LaneSums {
        let start = self.memory.end;
        let sums = self.model.layout.parameters.iter().map(|parameter| {
            let summed = !parameter.frozen && parameter.role != Role::Matrix;
            summed.then(|| self.memory.take(parameter.range().len() * LANES))
        });
        let sums = sums.collect();
        self.zero(Span { start, len: self.memory.end - start });
        sums
    }

    fn activation_gradient(
        &mut self,
        layer: Layer,
        piece: &Piece,
        delta: Span,
        past_activation: bool,
        lane_sums: &LaneSums,
    ) {
        self.ops.push(Op::ActivateGradient {
            delta: piece.of(delta),
            output: piece.of(layer.output),
            sum: piece.of(layer.sum),
            activation: if past_activation { Activation::Linear } else { piece.part.activation },
            gain: self.model.gain(piece.part, piece.slots),
            lane_sums: piece.slots.gain.and_then(|slot| lane_sums[slot]).unwrap_or(Span::EMPTY),
        });
    }

    fn steady_gradients(&mut self, layer: Layer, delta: Span, lane_sums: &LaneSums) {
        for piece in self.pieces(layer.block) {
            let delta = piece.of(delta);
            for (path, slots) in piece.paths() {
                if let Some(bias) = slots.bias {
                    self.stencil_gradient(bias, self.ones, delta, lane_sums);
                }
                if self.model.wiring.is_steady(path.from) {
                    self.weight_gradient(layer, path, slots, delta, lane_sums);
                }
            }
        }
    }

    fn weight_gradient(
        &mut self,
        layer: Layer,
        path: &Path,
        slots: PathSlots,
        delta: Span,
        lane_sums: &LaneSums,
    ) {
        let (Some(parameter), Some(from)) = (slots.weight, self.source(layer, path.from)) else {
            return;
        };
        if path.link != Link::Dense {
            self.stencil_gradient(parameter, from, delta, lane_sums);
        } else if !path.frozen {
            let to = self.model.within(self.model.gradients, parameter);
            self.add_product(to, self.matrix(delta), self.matrix(from).transpose());
        }
    }

    fn stencil_gradient(&mut self, parameter: usize, from: Span, delta: Span, sums: &LaneSums) {
        if let Some(lane_sums) = sums[parameter] {
            self.ops.push(Op::StencilGradient { lane_sums, from, delta, parameter });
        }
    }
}
