//! The `simd` engine: runs a plan with hand-written kernels.
//!
//! Its results are the same to the bit on every CPU. So no kernel fuses a multiply with an add,
//! calls the platform's maths library, or sums in an order that depends on the vector width.

pub(super) mod activation;
mod arena;
mod execute;
mod integers;
mod loss;
mod matmul;
mod optimiser;
mod pack;
mod peak;
pub(super) mod rule;
mod rule_step;
mod sparse;
mod stencil;
mod threads;
mod vector;

use super::disturbance::Draw;
use super::plan::{Model, Op, Plan, PlanKey, Register};
use super::{Batch, Disturbance, Engine, Job, Learning, Outcome, State};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::net::Wiring;

use execute::Machine;
use fearless_simd::Level;
pub use peak::ProductBench;
pub(crate) use threads::beside;
#[cfg(not(target_arch = "wasm32"))]
pub use threads::on_threads;

/// Reading the clock costs as much as a small operation, so it waits for this much arithmetic.
const WORK_BETWEEN_CLOCK_READS: usize = 1 << 19;

pub struct SimdEngine {
    model: Model,
    machine: Machine,
    /// The plan in use, and the one before it: a run alternates between two.
    plans: [Option<Plan>; 2],
    next_op: usize,
    next_turn: usize,
}

impl SimdEngine {
    pub fn new(wiring: &Wiring, learning: Option<Learning>, state: &State) -> Self {
        Self::at_level(Level::new(), wiring, learning, state)
    }

    /// Uses the given instruction set, where [`Self::new`] takes the CPU's widest.
    pub fn at_level(
        level: Level,
        wiring: &Wiring,
        learning: Option<Learning>,
        state: &State,
    ) -> Self {
        let model = Model::new(wiring, learning);
        let largest = learning.map(|learning| Plan::lower(&model, PlanKey::largest(learning)));
        let mut machine = Machine::new(level, &model);
        match &largest {
            Some(plan) => machine.make_room(plan),
            None => machine.arena.grow_to(model.end),
        }
        model.write_state(state, machine.arena.floats_mut());
        Self { model, machine, plans: [largest, None], next_op: 0, next_turn: 0 }
    }

    /// For an engine that only runs forward, before its first job.
    pub fn disturbed(mut self, disturbance: Disturbance) -> Self {
        self.model.disturbance = disturbance;
        self
    }

    fn select_plan(&mut self, key: PlanKey) {
        let fits = |plan: &Option<Plan>| plan.as_ref().is_some_and(|plan| plan.key == key);
        if !fits(&self.plans[0]) {
            self.plans.swap(0, 1);
        }
        if !fits(&self.plans[0]) {
            let plan = Plan::lower(&self.model, key);
            self.machine.make_room(&plan);
            self.plans[0] = Some(plan);
        }
        (self.next_op, self.next_turn) = (0, 0);
    }
}

impl Engine for SimdEngine {
    fn submit(&mut self, job: Job, batch: &Batch) -> Result<()> {
        self.select_plan(PlanKey::of(job, batch));
        let plan = self.plans[0].as_ref().expect("a plan was just selected");
        for (span, input) in plan.inputs() {
            input.write(&self.model, job, batch, self.machine.arena.get_mut(span));
        }
        self.machine.read_sparse_ports(&self.model, plan);
        let disturbance = &mut self.model.disturbance;
        let draw;
        (disturbance.trial, draw) = match job {
            Job::Train { step, .. } => (step, Draw::TrainingNoise),
            Job::Forward { .. } => (disturbance.trial + 1, Draw::Noise),
        };
        self.machine.noise = (disturbance.noise > 0.0).then(|| disturbance.stream(draw, 0));
        Ok(())
    }

    fn poll(&mut self, deadline: Deadline) -> Result<Option<Outcome>> {
        let plan = self.plans[0].as_ref().expect("a job is submitted before it is polled");
        let mut work = 0;
        while let Some(op) = plan.ops.get(self.next_op) {
            if work > WORK_BETWEEN_CLOCK_READS {
                if deadline.passed() {
                    return Ok(None);
                }
                work = 0;
            }
            let turn = self.next_turn;
            self.next_turn = if turn + 1 < op.turns() { turn + 1 } else { 0 };
            self.next_op += usize::from(self.next_turn == 0);
            if self.machine.execute(&self.model, *op, turn, plan.key.lanes).is_break() {
                return Ok(Some(Outcome::Diverged));
            }
            work += rough_cost(&self.model, op);
        }
        Ok(Some(match plan.key.read {
            Some(_) => Outcome::Read,
            None => Outcome::Trained { loss: self.machine.arena.at(Register::Loss.at()) },
        }))
    }

    fn output(&self) -> &[f32] {
        self.plans[0].as_ref().map_or(&[], |plan| self.machine.arena.get(plan.output))
    }

    fn gradients(&self) -> Result<Vec<f32>> {
        Ok(self.machine.arena.get(self.model.gradients).to_vec())
    }

    fn weights(&self) -> Result<Vec<f32>> {
        Ok(self.machine.arena.get(self.model.weights).to_vec())
    }

    fn state(&self) -> Result<State> {
        Ok(self.model.read_state(self.machine.arena.floats()))
    }
}

/// The floats touched by the operations that dominate a plan.
fn rough_cost(model: &Model, op: &Op) -> usize {
    match *op {
        Op::Matmul { to, left, .. } => to.len.saturating_mul(left.columns).min(usize::MAX / 2),
        Op::Activate { to: span, .. } | Op::ActivateGradient { delta: span, .. } => 8 * span.len,
        Op::Recur { steady, .. } | Op::RecurGradient { steady, .. } => 8 * steady.len,
        Op::Adam { parameter, .. } => 8 * model.layout.parameters[parameter].range().len(),
        Op::Rule { step, .. } | Op::RuleGradient { step, .. } => {
            step.after.len.saturating_mul(model.layout.total).min(usize::MAX / 2)
        }
        _ => 0,
    }
}
