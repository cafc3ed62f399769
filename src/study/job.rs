//! The unit of work that a study hands to a worker, and what comes back.
//!
//! Both are named by a hash of the run, so a store of them serves any study that needs the same
//! run. A stored checkpoint only saves time: without it, a job starts over and gives the same bits.

use crate::document::parse;
use crate::error::Result;
use crate::experiment::Experiment;
use crate::tasks::LengthError;
use crate::tasks::data::Dataset;
use crate::tasks::{Metric, Metrics};
use crate::train::{Checkpoint, CurvePoint, Run, RunResult, Status};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Job {
    /// Names its finding.
    pub key: String,
    /// Names its checkpoint, which the rounds of a search pass on.
    pub trial: String,
    pub experiment: Experiment,
    /// A round of a search stops after so many samples, and never sees the test boards.
    pub until: Option<u64>,
    /// How long it is expected to take.
    pub seconds: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finding {
    #[serde(flatten)]
    pub result: RunResult,
    /// The metrics that choices are made by. A run that diverged has none.
    pub validation: Metrics,
    pub curve: Vec<CurvePoint>,
    /// For connectedness, on the test boards.
    pub by_length: Vec<LengthError>,
}

impl Job {
    pub(super) fn new(experiment: Experiment, until: Option<u64>, seconds: f64) -> Self {
        let trial = Self::key_of(&experiment);
        let key = until.map_or(trial.clone(), |samples| format!("{trial}-{samples}"));
        Self { key, trial, experiment, until, seconds }
    }

    pub fn key_of(experiment: &Experiment) -> String {
        let untitled = Experiment { title: None, ..experiment.clone() };
        short_hash(untitled.to_value().to_string().as_bytes())
    }

    /// Weights that were trained elsewhere must not stand in for their experiment's.
    pub fn key_of_checkpoint(checkpoint: &Checkpoint) -> String {
        match checkpoint.is_imported() {
            true => short_hash(bytemuck::cast_slice(&checkpoint.weights())),
            false => Self::key_of(&checkpoint.experiment),
        }
    }

    /// `saved` is the trial's stored checkpoint, if there is one.
    pub fn start(&self, saved: Option<&[u8]>, data: Option<Arc<Dataset>>) -> Result<Run> {
        let usable = saved.and_then(|bytes| Checkpoint::from_bytes(bytes).ok()).filter(|saved| {
            let own = saved.experiment == self.experiment
                && !saved.is_imported()
                && saved.has_all_metrics();
            own && self.until.is_none_or(|end| saved.is_before(end))
        });
        let start = usable.map_or_else(|| Checkpoint::untrained(self.experiment.clone()), Ok)?;
        let mut run = Run::on_data(start, data)?;
        if let Some(samples) = self.until {
            run.stop_after(samples);
            run.leave_test_unseen();
        }
        Ok(run)
    }

    /// What to store under `trial`. A run that is over needs no optimiser state.
    pub fn checkpoint(run: &mut Run) -> Result<Vec<u8>> {
        let mut checkpoint = run.checkpoint()?;
        checkpoint.state.moments.take_if(|_| run.status() != Status::Unfinished);
        Ok(checkpoint.to_bytes())
    }

    /// `None` until the run is done.
    pub fn finding(&self, run: &Run) -> Result<Option<Finding>> {
        let Some(mut result) = run.result()? else { return Ok(None) };
        // A trial is known by what was asked. `result.engine` still says what ran.
        result.experiment.engine = self.experiment.engine;
        let validation = match (result.status, self.until, run.validation()) {
            (Status::Diverged, ..) | (_, None, None) => Metrics::new(),
            (_, Some(_), _) => result.metrics.clone(),
            (_, None, Some(metrics)) => metrics.clone(),
        };
        let (curve, by_length) = (run.curve().to_vec(), run.error_by_length());
        Ok(Some(Finding { result, validation, curve, by_length }))
    }
}

impl Finding {
    pub fn read(stored: Value) -> Result<Self> {
        parse(stored, "trial")
    }
}

fn short_hash(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..12])
}

/// Orders scores from the best, with a missing one last.
pub(super) fn rank(metric: Metric, a: Option<f64>, b: Option<f64>) -> std::cmp::Ordering {
    metric.badness(a).total_cmp(&metric.badness(b))
}
