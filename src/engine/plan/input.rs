//! What an engine writes into a plan's buffer before each job.

use super::{Model, Plan, PlanKey, Register, Span};
use crate::engine::job::adam;
use crate::engine::{Batch, Job, LANES, Learning};

#[derive(Debug, Clone, Copy)]
pub enum Input {
    Port(usize),
    Target,
    Shares,
    /// The four registers from `AdamStep` on.
    Rates,
}

impl PlanKey {
    /// The largest training plan to come.
    pub fn largest(Learning { depth, batch, .. }: Learning) -> Self {
        Self { depth, lanes: batch.next_multiple_of(LANES), read: None, is_masked: false }
    }

    pub fn of(job: Job, batch: &Batch) -> Self {
        let (depth, read) = match job {
            Job::Forward { depth, read } => (depth, Some(read)),
            Job::Train { depth, .. } => (depth, None),
        };
        Self {
            depth,
            lanes: batch.lanes(),
            read,
            is_masked: read.is_none() && batch.mask().is_some(),
        }
    }
}

impl Plan {
    pub fn inputs(&self) -> impl Iterator<Item = (Span, Input)> {
        let ports = self.ports.iter().enumerate().map(|(port, &span)| (span, Input::Port(port)));
        let rates = Span { start: Register::AdamStep.at(), len: 4 };
        let training =
            [(self.target, Input::Target), (self.shares, Input::Shares), (rates, Input::Rates)];
        ports.chain(training.into_iter().filter(|_| self.key.read.is_none()))
    }
}

impl Input {
    pub fn write(self, model: &Model, job: Job, batch: &Batch, to: &mut [f32]) {
        match (self, job) {
            (Self::Port(index), _) => {
                let (port, values) = (&model.wiring.ports[index], batch.input(index));
                to.iter_mut().zip(values).for_each(|(seen, &value)| *seen = port.seen(value));
            }
            (Self::Target, _) => to.copy_from_slice(batch.target()),
            (Self::Shares, _) => {
                let (Job::Train { depth, .. } | Job::Forward { depth, .. }) = job;
                let steps = model.learning.map_or(1, |learning| learning.last_steps.min(depth));
                let terms = batch.count * steps * (to.len() / batch.lanes());
                for row in to.chunks_mut(batch.lanes()) {
                    let (samples, padding) = row.split_at_mut(batch.count);
                    samples.fill(1.0 / terms as f32);
                    padding.fill(0.0);
                }
                to.iter_mut()
                    .zip(batch.mask().unwrap_or_default())
                    .for_each(|(share, weight)| *share *= weight);
            }
            (Self::Rates, Job::Train { step, rates, head_start, .. }) => {
                let learning = model.learning.expect("a training job needs `Learning`");
                let [first, second] = adam::corrections(learning.betas(), step);
                let step = (f64::from(rates.adam) / first) as f32;
                to.copy_from_slice(&[
                    step,
                    (1.0 / second.sqrt()) as f32,
                    rates.muon,
                    head_start as f32,
                ]);
            }
            (Self::Rates, Job::Forward { .. }) => unreachable!("a forward plan has no rates"),
        }
    }
}
