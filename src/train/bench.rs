//! The bare training step, for the benchmark: one batch, with no generation or evaluation.

use super::feed::Supply;
use super::{Checkpoint, Timetable};
use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, Outcome};
use crate::error::{Error, Result, require};
use crate::experiment::Experiment;
use crate::random::Purpose;

pub struct StepBench {
    engine: Box<dyn Engine>,
    batch: Batch,
    timetable: Timetable,
    step: u64,
}

impl StepBench {
    pub fn new(experiment: Experiment) -> Result<Self> {
        let Checkpoint { experiment, state, .. } = Checkpoint::untrained(experiment)?;
        let learning =
            experiment.learning().ok_or(Error::invalid("train.samples", "must not be 0"))?;
        require(experiment.task.data().is_none(), "task", "must generate its samples")?;
        let wiring = experiment.wiring();
        let mut batch = Batch::new(&wiring, learning.batch, learning.depth);
        let samples = 0..experiment.train.batch;
        Supply { experiment: &experiment, purpose: Purpose::Training, upstream: None, data: None }
            .feed()
            .fill(&mut batch, samples, learning.depth, Deadline::NEVER)?;
        let engine = experiment.engine.start(&wiring, Some(learning), &state)?;
        Ok(Self { engine, batch, timetable: Timetable::of(&experiment), step: 0 })
    }

    /// Takes one step and gives its loss.
    pub fn step(&mut self) -> Result<f32> {
        let outcome = self.engine.run(self.timetable.job(self.step), &self.batch)?;
        self.step += 1;
        Ok(if let Outcome::Trained { loss } = outcome { loss } else { f32::NAN })
    }
}
