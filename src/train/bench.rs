//! The bare training step, for the benchmark: one batch, with no generation or evaluation.

use super::feed::SampleSource;
use super::{Checkpoint, Timetable};
use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, Outcome};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::net::Layout;
use crate::random::Purpose;
use crate::tasks::data::Dataset;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct StepBench {
    pub(super) engine: Box<dyn Engine>,
    pub(super) batch: Batch,
    experiment: Experiment,
    step: u64,
}

/// All that another library needs to take the same steps.
#[derive(Serialize)]
pub struct Problem {
    experiment: Experiment,
    /// By name, each as its rows.
    weights: BTreeMap<String, Vec<Vec<f32>>>,
    /// Sample by sample.
    input: Vec<Vec<f32>>,
    target: Vec<Vec<f32>>,
}

impl StepBench {
    pub fn new(experiment: Experiment) -> Result<Self> {
        Self::on_data(Checkpoint::untrained(experiment)?, None)
    }

    /// Takes the run's first steps, from the checkpoint's weights and moments.
    pub fn on_data(checkpoint: Checkpoint, data: Option<Arc<Dataset>>) -> Result<Self> {
        let Checkpoint { experiment, state, .. } = checkpoint;
        let learning =
            experiment.learning().ok_or(Error::invalid("train.samples", "must not be 0"))?;
        experiment.task.check_data(data.as_ref().map(|data| &data.info))?;
        let wiring = experiment.training_wiring(None);
        let mut batch = Batch::new(&wiring, learning.batch, learning.depth);
        let (samples, data) = (0..experiment.train.batch, data.as_ref());
        SampleSource {
            experiment: &experiment,
            purpose: Purpose::Training,
            side: None,
            upstream: None,
            data,
        }
        .feed()
        .fill(&mut batch, samples, learning.depth, Deadline::NEVER)?;
        let engine = experiment.engine.start(&wiring, Some(learning), &state)?;
        Ok(Self { engine, batch, experiment, step: 0 })
    }

    /// Takes one step and gives its loss.
    pub fn step(&mut self) -> Result<f32> {
        let job = Timetable::of(&self.experiment).job(self.step);
        let outcome = self.engine.run(job, &self.batch)?;
        self.step += 1;
        Ok(if let Outcome::Trained { loss } = outcome { loss } else { f32::NAN })
    }

    pub fn problem(&self) -> Result<Problem> {
        let (batch, all) = (&self.batch, self.engine.weights()?);
        let weights = Layout::of(&self.experiment.wiring()).parameters.into_iter().map(|p| {
            let rows = all[p.range()].chunks(p.columns).map(<[f32]>::to_vec).collect();
            (p.name, rows)
        });
        let samples =
            |buffer| (0..batch.count).map(|lane| batch.lane(buffer, lane).collect()).collect();
        Ok(Problem {
            experiment: self.experiment.clone(),
            weights: weights.collect(),
            input: samples(batch.input(0)),
            target: samples(batch.target()),
        })
    }
}
