//! Hands each operation's buffers to its kernel.

use super::arena::{Arena, Inputs};
use super::matmul::{Panel, TILE_ROWS};
use super::pack::Operand;
use super::rule::Tile;
use super::rule_step::{Deltas, Step};
use super::sparse::SparseInput;
use super::stencil::{Link, StepBack};
use super::threads::Outputs;
use super::{activation, loss, optimiser, stencil, threads, vector};
use crate::engine::LANES;
use crate::engine::disturbance::silence;
use crate::engine::plan::{Matrix, Model, Op, Plan, Register};
use crate::net::Activation;
use crate::random::Random;
use fearless_simd::Level;
use std::ops::ControlFlow;

pub struct Machine {
    level: Level,
    pub arena: Arena,
    pub noise: Option<Random>,
    /// One for each thread.
    scratch: Vec<Scratch>,
    /// For a rule network.
    tile: Option<Tile>,
    /// By port, for those that a product reads as a sparse matrix.
    sparse: Vec<Option<SparseInput>>,
}

#[derive(Default)]
struct Scratch {
    dense: Panel,
    sparse: Arena,
}

/// Buffers whose floats each take about as long as `cost` multiply-and-adds of a product.
fn elementwise<const N: usize>(buffers: [&mut [f32]; N], cost: usize) -> Outputs<'_, N> {
    Outputs { buffers, grain: LANES, cost }
}

/// Moving a float, where memory sets the pace.
const MOVE: usize = 24;

impl Machine {
    pub fn new(level: Level, model: &Model) -> Self {
        let sparse = model.wiring.ports.iter().map(|_| None).collect();
        let tile = model.wiring.rule.as_ref().map(Tile::new);
        let scratch = (0..threads::available()).map(|_| Scratch::default()).collect();
        Self { level, arena: Arena::default(), noise: None, scratch, tile, sparse }
    }

    /// Allocates all that `plan` needs.
    pub fn make_room(&mut self, plan: &Plan) {
        self.arena.grow_to(plan.end);
        for (port, (sparse, span)) in self.sparse.iter_mut().zip(&plan.ports).enumerate() {
            if plan.multiplies_sparse(port) {
                sparse.get_or_insert_default().reserve(span.len / plan.key.lanes, plan.key.lanes);
            }
        }
    }

    pub fn read_sparse_ports(&mut self, model: &Model, plan: &Plan) {
        for ((port, &span), sparse) in
            model.wiring.ports.iter().zip(&plan.ports).zip(&mut self.sparse)
        {
            if let (Some(sparse), Some(background)) = (sparse, port.background) {
                sparse.read(
                    self.level,
                    self.arena.get(span),
                    plan.key.lanes,
                    port.seen(background),
                );
            }
        }
    }

    /// Takes one of the operation's turns. Breaks when a guard trips.
    pub fn execute(&mut self, model: &Model, op: Op, turn: usize, lanes: usize) -> ControlFlow<()> {
        let Self { level, ref mut arena, ref mut noise, ref mut scratch, ref mut tile, ref sparse } =
            *self;
        let link =
            |inputs: &_, parameter, backward| link(model, inputs, parameter, backward, lanes);
        match op {
            Op::Fill { to, value } => {
                elementwise([arena.get_mut(to)], MOVE).share(scratch, |_, _, [to]| to.fill(value));
            }
            Op::Copy { to, from } => {
                let ([to], inputs) = arena.split([to]);
                let from = inputs.get(from);
                elementwise([to], MOVE).share(scratch, |_, at, [to]| to.copy_from_slice(&from[at]));
            }
            Op::Blend { to, keep, from, scale } => {
                let scale = arena.value(scale);
                let ([to], inputs) = arena.split([to]);
                let from = inputs.get(from);
                elementwise([to], MOVE)
                    .share(scratch, |_, at, [to]| vector::blend(level, to, keep, &from[at], scale));
            }
            Op::Matmul { to, left, right, precision } => {
                let ([to], inputs) = arena.split([to]);
                let operand = |Matrix { span, rows, columns, transposed, .. }| Operand {
                    values: inputs.get(span),
                    rows,
                    columns,
                    transposed,
                };
                let input = right.sparse_port.and_then(|port| sparse[port].as_ref());
                let (operands, width) = ([left, right].map(operand), right.columns);
                let grain = width * if input.is_some() { LANES } else { TILE_ROWS };
                let outputs = Outputs { buffers: [to], grain, cost: left.columns };
                outputs.share(scratch, |Scratch { dense, sparse }, at, [to]| {
                    let to = (to, at.start / width..at.end / width);
                    match input {
                        Some(input) => {
                            input.multiply(level, sparse, to, operands[0], right.transposed)
                        }
                        None => dense.multiply(level, precision, to, operands),
                    }
                });
            }
            Op::Stencil { to, from, parameter, backward } => {
                let ([to], inputs) = arena.split([to]);
                link(&inputs, parameter, backward).apply(level, to, None, inputs.get(from));
            }
            Op::StencilGradient { lane_sums, from, delta, parameter } => {
                let ([lane_sums], inputs) = arena.split([lane_sums]);
                let pair = [inputs.get(from), inputs.get(delta)];
                stencil::gradient(level, lane_sums, pair, model.stencil(parameter), lanes);
            }
            Op::Recur { recurrence, steady } => {
                let gain = arena.value(recurrence.gain);
                let ([sum, output], inputs) =
                    arena.split([recurrence.sum(turn), recurrence.output(turn)]);
                let (steady, input) = (inputs.get(steady), inputs.get(recurrence.input(turn)));
                link(&inputs, recurrence.parameter, false).apply(level, sum, Some(steady), input);
                activation::apply(level, output, sum, Activation::Tanh, gain);
            }
            Op::RecurGradient {
                recurrence,
                deltas,
                past_activation,
                steady,
                lane_sums,
                gain_lane_sums,
            } => {
                let (step, gain) = (recurrence.steps - 1 - turn, arena.value(recurrence.gain));
                let (later, delta) = (deltas[turn % 2], deltas[1 - turn % 2]);
                let (buffers, inputs) = arena.split([delta, steady, gain_lane_sums]);
                let through_tanh = turn > 0 || !past_activation;
                let back = StepBack {
                    later: inputs.get(later),
                    link: (turn > 0).then(|| link(&inputs, recurrence.parameter, true)),
                    sum: inputs.get(recurrence.sum(step)),
                    output: through_tanh.then(|| inputs.get(recurrence.output(step))),
                    gain,
                    lanes,
                };
                back.take(level, buffers);
                let (from, parameter) = (recurrence.input(step), recurrence.parameter);
                let gradient = Op::StencilGradient { lane_sums, from, delta, parameter };
                return self.execute(model, gradient, 0, lanes);
            }
            Op::Activate { to, from, activation, gain } => {
                let gain = arena.value(gain);
                let ([to], inputs) = arena.split([to]);
                let from = inputs.get(from);
                elementwise([to], 2 * MOVE).share(scratch, |_, at, [to]| {
                    activation::apply(level, to, &from[at], activation, gain);
                });
            }
            Op::Rule { step, turn: Some(turn), .. }
                if turn as f32 >= arena.at(Register::HeadStart.at()) =>
            {
                arena.copy(step.after, step.before);
            }
            Op::Rule { step, sums, .. } => {
                let ([after, sums], inputs) = arena.split([step.after, sums]);
                Step::new(model, &inputs, step, lanes).forward(
                    level,
                    tile.as_mut().expect("a rule has one"),
                    after,
                    sums,
                );
            }
            Op::RuleGradient { step, delta, at_sums, to, lane_sums } => {
                let ([to, lane_sums], inputs) = arena.split([to, lane_sums]);
                let [after, at_output, at_sums] =
                    [step.after, delta, at_sums].map(|span| inputs.get(span).as_chunks().0);
                let (tile, deltas) =
                    (tile.as_mut().expect("a rule has one"), Deltas { after, at_output, at_sums });
                Step::new(model, &inputs, step, lanes).backward(level, tile, deltas, to, lane_sums);
            }
            Op::Noise { to } => {
                let random = noise.as_mut().expect("a noisy job has a stream");
                model.disturbance.add_noise(arena.get_mut(to), random);
            }
            Op::Silence { to, block, part } => {
                let settings = &model.wiring.blocks[block].parts[part];
                let lost = model.disturbance.silenced_pixels(settings.shape, block << 8 | part);
                let units = arena.get_mut(to).chunks_exact_mut(lanes).zip(lost.iter().cycle());
                for (unit, _) in units.filter(|&(_, &is_lost)| is_lost) {
                    unit.fill(silence(settings.activation));
                }
            }
            Op::ActivateGradient { delta, output, sum, activation, gain, lane_sums } => {
                let gain = arena.value(gain);
                let ([delta, lane_sums], inputs) = arena.split([delta, lane_sums]);
                let output = inputs.get(output);
                match lane_sums.first_chunk_mut().map(|sums| (sums, inputs.get(sum))) {
                    None => elementwise([delta], 2 * MOVE).share(scratch, |_, at, [delta]| {
                        activation::gradient(level, delta, &output[at], activation, gain, None);
                    }),
                    of_gain => {
                        activation::gradient(level, delta, output, activation, gain, of_gain)
                    }
                }
            }
            Op::Loss { to, delta, output, sum, target, shares, loss, activation, gain } => {
                let gain = arena.value(gain);
                let ([delta], inputs) = arena.split([delta]);
                let [output, sum, target, shares] =
                    [output, sum, target, shares].map(|span| inputs.get(span));
                let scored = loss::Scored { output, sum, gain, target, shares };
                let value = scored.evaluate(level, loss, activation, delta);
                arena.set(to, value);
            }
            Op::SumLanes { to, lane_sums } => {
                let ([to], inputs) = arena.split([to]);
                for (sum, lanes) in to.iter_mut().zip(inputs.get(lane_sums).as_chunks().0) {
                    *sum = vector::fold_lanes(*lanes);
                }
            }
            Op::SumSquares { to, from } => {
                arena.set(to, vector::sum_squares(level, arena.get(from)))
            }
            Op::Rescale { to, squares, length, epsilon, at_most } => {
                let factor = (length / (arena.at(squares).sqrt() + epsilon)).min(at_most);
                vector::scale(level, arena.get_mut(to), factor);
            }
            Op::Guard { watched } => {
                if !vector::all_finite(level, arena.get(watched)) {
                    arena.copy(model.weights, model.last_good);
                    return ControlFlow::Break(());
                }
            }
            Op::Adam { parameter, weight_decay } => {
                let [step, root] =
                    [Register::AdamStep, Register::AdamRoot].map(|r| arena.at(r.at()));
                let spans = [model.weights, model.moments[0], model.moments[1]];
                let (state, inputs) = arena.split(spans.map(|all| model.within(all, parameter)));
                let gradients = inputs.get(model.within(model.gradients, parameter));
                let betas = model.learning.expect("a training job needs `Learning`").betas();
                elementwise(state, 2 * MOVE).share(scratch, |_, at, state| {
                    optimiser::adam(
                        level,
                        state,
                        &gradients[at],
                        (betas, weight_decay),
                        step,
                        root,
                    );
                });
            }
        }
        ControlFlow::Continue(())
    }
}

fn link<'a>(
    model: &'a Model,
    inputs: &Inputs<'a>,
    parameter: usize,
    backward: bool,
    lanes: usize,
) -> Link<'a> {
    let stencil = model.stencil(parameter);
    let wires = if backward { &stencil.backward } else { &stencil.forward };
    Link { wires, weights: inputs.get(model.within(model.weights, parameter)), lanes }
}
