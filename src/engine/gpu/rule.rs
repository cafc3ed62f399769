//! A rule network's operations as dispatches.

use super::dispatch::{Dispatches, Words};
use super::kernels::NONE;
use crate::engine::plan::{Matrix, RuleStep, Scalar, Span};
use crate::net::RuleSlot::{HiddenBias, HiddenWeight, Memory, OutputBias, OutputWeight};

impl Dispatches<'_> {
    pub fn rule_step(&mut self, step: RuleStep, sums: Span, turn: Option<usize>) {
        let rule = self.model.rule();
        let units = [rule.seen(), rule.shape.hidden].map(|planes| self.planes(step, planes));
        self.rule_kernel("rule_step", step, units, (sums, turn), &[]);
    }

    /// The weights' gradients are added straight to the model's.
    pub fn rule_gradient(&mut self, step: RuleStep, [delta, more, to]: [Span; 3]) {
        let (model, rule) = (self.model, self.model.rule());
        let planes = [
            rule.seen(),
            rule.shape.hidden,
            rule.channels(),
            rule.shape.hidden,
            rule.first_input(),
            1,
        ];
        let [seen, hidden, at_sums, at_hidden, at_seen, ones] =
            planes.map(|planes| self.planes(step, planes));
        for kernel in ["rule_back", "rule_gather"] {
            self.rule_kernel(
                kernel,
                step,
                [seen, hidden],
                (more, None),
                &[&delta, &to, &at_sums, &at_hidden, &at_seen],
            );
        }
        self.blend("fill", ones, 0.0, ones, Scalar::Constant(1.0));
        let below = if hidden.len > 0 { hidden } else { seen };
        let layers = [
            (OutputWeight, at_sums, below),
            (OutputBias, at_sums, ones),
            (HiddenWeight, at_hidden, seen),
            (HiddenBias, at_hidden, ones),
        ];
        for (slot, deltas, from) in layers {
            let (rows, columns, inner) = (deltas.len / ones.len, from.len / ones.len, ones.len);
            let (left, right) =
                (Matrix::new(deltas, rows, inner), Matrix::new(from, columns, inner));
            self.matmul(model.gradients.slice(rule.range(slot)), left, right.transpose());
        }
    }

    fn planes(&mut self, step: RuleStep, count: usize) -> Span {
        self.scratch(count * (step.before.len / self.model.rule().channels()))
    }

    fn rule_kernel(
        &mut self,
        kernel: &'static str,
        step: RuleStep,
        [seen, hidden]: [Span; 2],
        (sums, turn): (Span, Option<usize>),
        rest: &[&dyn Words],
    ) {
        let (model, rule, lanes) = (self.model, self.model.rule(), self.lanes);
        let size = model.wiring.ports[0].shape.size();
        let [memory, hidden_weight, hidden_bias, output_weight, output_bias] =
            [Memory, HiddenWeight, HiddenBias, OutputWeight, OutputBias]
                .map(|slot| model.weights.slice(rule.range(slot)));
        let (plane, tap_stride) =
            (size.pixels() * lanes, if rule.shape.symmetric { 0 } else { rule.channels() });
        let fields: [&dyn Words; _] = [
            &size.rows,
            &size.columns,
            &lanes,
            &rule.channels(),
            &rule.shape.offsets.len(),
            &tap_stride,
            &rule.first_input(),
            &rule.seen(),
            &rule.shape.hidden,
            &Some(rule.activation),
            &memory,
            &hidden_weight,
            &hidden_bias,
            &output_weight,
            &output_bias,
            &step.before,
            &step.after,
            &step.inputs,
            &seen,
            &hidden,
            &sums,
            &(sums.len / plane),
            &turn.unwrap_or(NONE as usize),
        ];
        self.threads(kernel, plane, &[&fields[..], rest].concat());
    }
}
