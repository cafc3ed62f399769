//! From a plan's operations to dispatches.

use super::dispatch::{Dispatch, Dispatches, ONE, Steps, Words, shares_of};
use super::tables::Places;
use crate::engine::Loss;
use crate::engine::plan::{Model, Op, Plan, Recurrence, Scalar, Span};
use crate::net::Activation::{Linear, Sigmoid, Tanh};

/// The dispatches, and how many floats the arena needs for them.
pub fn translate(model: &Model, places: &[Places], plan: &Plan) -> (Vec<Dispatch>, usize) {
    let (lanes, end) = (plan.key.lanes, plan.end);
    let mut out =
        Dispatches { model, places, lanes, list: Vec::new(), plan_end: end, end, taken: 0 };
    // Adam's steps on neighbouring parameters are one dispatch.
    let adjoin = |a: &Op, b: &Op| matches!((a, b), (Op::Adam { parameter: a, .. }, Op::Adam { parameter: b, .. }) if a + 1 == *b);
    for ops in plan.ops.chunk_by(adjoin) {
        out.taken = 0;
        out.op(ops[0], ops.len());
    }
    if plan.key.read.is_none() {
        out.each("restore", model.weights, model.last_good);
    }
    (out.list, out.end)
}

impl Dispatches<'_> {
    /// `count` is how many neighbouring parameters an `Adam` is for.
    fn op(&mut self, op: Op, count: usize) {
        let model = self.model;
        match op {
            Op::Fill { to, value } => self.blend("fill", to, 0.0, to, Scalar::Constant(value)),
            Op::Copy { to, from } => self.each("copy", to, from),
            Op::Blend { to, keep, from, scale } => self.blend("blend", to, keep, from, scale),
            Op::Matmul { to, left, right, .. } => self.matmul(to, left, right),
            Op::Stencil { to, from, parameter, backward } => {
                self.stencil((to, Some(to)), (parameter, backward), from, ONE);
            }
            Op::StencilGradient { lane_sums, from, delta, parameter } => {
                let (first_source, later_sources) = (from, Span::EMPTY);
                let steps =
                    Steps { count: 1, first_source, later_sources, deltas: delta, scale: ONE };
                self.stencil_gradient(lane_sums, parameter, steps);
            }
            Op::Activate { to, from, activation, gain } => {
                self.activation("activate", to, from, activation, gain);
            }
            Op::ActivateGradient {
                delta,
                output,
                activation,
                gain,
                lane_sums: Span::EMPTY,
                ..
            } => {
                self.activation("activate_gradient", delta, output, activation, gain);
            }
            Op::ActivateGradient { delta, output, sum, activation, gain, lane_sums } => {
                self.activation("activate_gradient", delta, output, activation, ONE);
                self.dot(lane_sums.start, delta, sum, true);
                self.activation("activate", delta, delta, Linear, gain);
            }
            Op::Recur { recurrence, steady } if self.fits_a_workgroup(&recurrence) => {
                self.recur(recurrence, steady, None);
            }
            Op::Recur { recurrence, steady } => {
                for step in 0..recurrence.steps {
                    let (sum, link) = (recurrence.sum(step), (recurrence.parameter, false));
                    self.stencil((sum, Some(steady)), link, recurrence.input(step), ONE);
                    self.activation(
                        "activate",
                        recurrence.output(step),
                        sum,
                        Tanh,
                        recurrence.gain,
                    );
                }
            }
            Op::RecurGradient {
                recurrence,
                deltas: [delta, _],
                past_activation,
                steady,
                lane_sums,
                gain_lane_sums,
            } => {
                let Recurrence { steps: count, parameter, gain, start, sums, outputs } = recurrence;
                // Every step's gradient is kept, so that the weights' takes one dispatch.
                let deltas = self.scratch(outputs.len);
                let back = Recurrence { start: delta, sums: deltas, ..recurrence };
                self.recur_backward(back, steady, past_activation);
                let (first_source, later_sources) = (start, outputs);
                let steps = Steps { count, first_source, later_sources, deltas, scale: gain };
                self.stencil_gradient(lane_sums, parameter, steps);
                if let Scalar::At(_) = gain {
                    self.dot(gain_lane_sums.start, deltas, sums, true);
                }
            }
            Op::Loss { to, delta, output, sum, target, shares, loss, activation, gain } => {
                let lanes = self.lanes;
                let (kernel, threads, binary) = match (loss, activation) {
                    (Loss::Mse, _) => ("unit_loss", shares_of(delta.len), None),
                    (_, Tanh | Sigmoid) => ("unit_loss", shares_of(delta.len), Some(activation)),
                    _ => ("softmax_loss", lanes, None),
                };
                let parts = self.scratch(threads);
                let fields: [&dyn Words; _] = [
                    &parts,
                    &threads,
                    &delta,
                    &output,
                    &sum,
                    &target,
                    &shares,
                    &delta.len,
                    &lanes,
                    &gain,
                    &binary,
                    &shares.len,
                ];
                self.threads(kernel, threads, &fields);
                self.total(to, parts, false);
            }
            Op::Rule { step, sums, turn } => self.rule_step(step, sums, turn),
            Op::RuleGradient { step, delta, at_sums, to, .. } => {
                self.rule_gradient(step, [delta, at_sums, to])
            }
            Op::SumLanes { .. } if model.wiring.rule.is_some() => {}
            Op::SumLanes { to, lane_sums } => self.each("sum_lanes", to, lane_sums),
            Op::SumSquares { to, from } => self.dot(to, from, from, false),
            Op::Rescale { to, squares, length, epsilon, at_most } => {
                // WGSL does not promise what infinity does.
                let at_most = at_most.min(f32::MAX);
                let fields: [&dyn Words; _] = [&to, &to.len, &squares, &length, &epsilon, &at_most];
                self.threads("rescale", to.len, &fields);
            }
            Op::Guard { watched } => self.each("guard", watched, watched),
            Op::Adam { parameter, weight_decay } => {
                let [first, last] = [0, count - 1].map(|n| &model.layout.parameters[parameter + n]);
                let [weights, gradients, means, squares] =
                    [model.weights, model.gradients, model.moments[0], model.moments[1]]
                        .map(|all| all.slice(first.offset..last.range().end));
                let betas = model.learning.expect("a training job needs `Learning`").betas();
                let (keep, take) =
                    (betas.map(|beta| beta as f32), betas.map(|beta| (1.0 - beta) as f32));
                let fields: [&dyn Words; _] = [
                    &weights,
                    &gradients,
                    &means,
                    &squares,
                    &weights.len,
                    &weight_decay,
                    &keep[0],
                    &keep[1],
                    &take[0],
                    &take[1],
                ];
                self.threads("adam", weights.len, &fields);
            }
            Op::Noise { .. } | Op::Silence { .. } => {
                unreachable!("only the simd engine is disturbed")
            }
        }
    }

    /// `back` starts from the gradient at the last output, and its `sums` take each step's
    /// gradient at `gain × sum`.
    fn recur_backward(&mut self, back: Recurrence, steady: Span, past_activation: bool) {
        if self.fits_a_workgroup(&back) {
            return self.recur(back, steady, Some(past_activation));
        }
        for step in (0..back.steps).rev() {
            let (delta, last) = (back.sum(step), step + 1 == back.steps);
            match last {
                true => self.each("copy", delta, back.start),
                false => self.stencil(
                    (delta, None),
                    (back.parameter, true),
                    back.sum(step + 1),
                    back.gain,
                ),
            }
            let activation = if last && past_activation { Linear } else { Tanh };
            self.activation("activate_gradient", delta, back.output(step), activation, ONE);
            self.blend("blend", steady, 1.0, delta, back.gain);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::plan::PlanKey;
    use crate::engine::{Learning, Optimiser};
    use crate::grid::Size;
    use crate::net::{Groups, catalogue};

    #[test]
    fn a_small_boards_step_takes_as_many_dispatches_at_any_depth() {
        let dispatches = |side, depth| {
            let learning = Learning::plain(Loss::Mse, Optimiser::Adam, 32, depth);
            let wiring = catalogue::square(Size::square(side), Groups::EachPixel);
            let model = Model::new(&wiring, Some(learning));
            let plan = Plan::lower(&model, PlanKey::largest(learning));
            translate(&model, &super::super::tables::tables(&model).1, &plan).0.len()
        };
        assert_eq!(dispatches(45, 100), dispatches(45, 2));
        assert!(dispatches(46, 100) > dispatches(46, 2));
    }
}
