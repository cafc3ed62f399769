//! Lowering a rule network. Only each step's channels are kept, and the way back computes the
//! hidden units again.

use super::{Builder, Op, Register, RuleStep, Scalar, Span};
use crate::engine::{LANES, Learning, Loss, Read};
use crate::grid::{Offset, Size};
use crate::net::{Activation, INSIDE, Rule, RuleSlot, Start};

pub const OFF_BOARD: u32 = u32::MAX;

/// By pixel and then by offset, the pixel that is read.
pub fn neighbours(size: Size, offsets: &[Offset]) -> Vec<u32> {
    let mut table = vec![OFF_BOARD; size.pixels() * offsets.len()];
    for (tap, &(down, right)) in offsets.iter().enumerate() {
        let within = |length: usize, by: isize| {
            (-by).max(0) as usize..length.saturating_add_signed(-by.max(0))
        };
        for row in within(size.rows, down) {
            for pixel in within(size.columns, right).map(|column| size.pixel(row, column)) {
                let other = pixel.wrapping_add_signed(down * size.columns as isize + right);
                table[pixel * offsets.len() + tap] = other as u32;
            }
        }
    }
    table
}

impl Builder<'_> {
    pub(super) fn read_rule(&mut self, read: Read) -> Span {
        let (depth, mut state) = (self.key.depth, self.rule_start());
        let (len, answers) = (state.len, self.model.wiring.answer_units() * self.key.lanes);
        let states = self.memory.take(len * if read == Read::Layers { depth } else { 2 });
        let outputs =
            self.memory.take(if read == Read::OutputEachStep { answers * depth } else { 0 });
        for step in 0..depth {
            state = self.rule_step(state, states.ring(step, len), Span::EMPTY, None).after;
            if read == Read::OutputEachStep {
                self.ops.push(Op::Copy {
                    to: outputs.chunk(step, answers),
                    from: state.first(answers),
                });
            }
        }
        match read {
            Read::Output => state.first(answers),
            Read::Layers => states,
            Read::OutputEachStep => outputs,
        }
    }

    pub(super) fn train_rule(&mut self, learning: Learning, target: Span, shares: Span) {
        let (model, depth, mut state) = (self.model, self.key.depth, self.rule_start());
        let (len, scored) = (state.len, learning.last_steps.min(depth));
        let [early, states, sums] =
            [2 * len, depth * len, scored * target.len].map(|len| self.memory.take(len));
        for turn in 0..learning.head_start {
            state = self.rule_step(state, early.ring(turn, len), Span::EMPTY, Some(turn)).after;
        }
        let (mut steps, mut noisy) = (Vec::new(), Span::EMPTY);
        for step in 0..depth {
            let sums = (step + scored)
                .checked_sub(depth)
                .map_or(Span::EMPTY, |index| sums.chunk(index, target.len));
            steps.push((self.rule_step(state, states.chunk(step, len), sums, None), sums));
            state = self.passed_on(states.chunk(step, len), &mut noisy);
        }

        let lengths = [len, len, target.len, 1, model.layout.total * LANES];
        let [mut delta, mut below, of_loss, step_loss, lane_sums] =
            lengths.map(|len| self.memory.take(len));
        let total_loss = Span { start: Register::Loss.at(), len: 1 };
        [delta, total_loss, lane_sums, model.gradients]
            .into_iter()
            .for_each(|span| self.zero(span));
        for (step, sum) in steps.into_iter().rev() {
            let mut at_sums = Span::EMPTY;
            if sum != Span::EMPTY {
                self.ops.push(Op::Loss {
                    to: step_loss.start,
                    delta: of_loss,
                    output: step.after.first(target.len),
                    sum,
                    target,
                    shares,
                    loss: learning.loss,
                    activation: Activation::Sigmoid,
                    gain: Scalar::Constant(Rule::GAIN),
                });
                self.add(total_loss, step_loss);
                match learning.loss {
                    Loss::Mse => self.add(delta.first(target.len), of_loss),
                    Loss::CrossEntropy => at_sums = of_loss,
                }
            }
            self.ops.push(Op::RuleGradient { step, delta, at_sums, to: below, lane_sums });
            std::mem::swap(&mut delta, &mut below);
        }
        self.ops.push(Op::SumLanes { to: model.gradients, lane_sums });
    }

    fn inside(&self) -> Span {
        let port = self.model.wiring.ports.iter().position(|port| port.name == INSIDE);
        self.ports[port.expect("a rule has that port")]
    }

    fn rule_start(&mut self) -> Span {
        if let Start::Port(port) = self.model.wiring.start {
            return self.ports[port];
        }
        let (rule, from) = (self.model.rule(), self.inside());
        let state = self.memory.take(rule.channels() * from.len);
        let scale = Scalar::At(self.model.weights.start + rule.range(RuleSlot::Start).start);
        self.zero(state);
        for channel in 0..rule.channels() {
            self.ops.push(Op::Blend { to: state.chunk(channel, from.len), keep: 1.0, from, scale });
        }
        state
    }

    fn rule_step(
        &mut self,
        before: Span,
        after: Span,
        sums: Span,
        turn: Option<usize>,
    ) -> RuleStep {
        // The ports lie one after another.
        let start = self.ports[0].start;
        let inputs = Span { start, len: self.inside().range().end - start };
        let step = RuleStep { before, after, inputs };
        self.ops.push(Op::Rule { step, sums, turn });
        step
    }
}
