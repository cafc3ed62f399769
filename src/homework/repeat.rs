//! Doing a run or a study again, in slices and in memory.

use super::Submission;
use crate::deadline::Deadline;
use crate::error::{Result, require};
use crate::study::{Job, Planner, Shard, Speeds};
use crate::tasks::data::Dataset;
use crate::train::{Checkpoint, Run};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

/// A browser's limit.
const MOST_BYTES: u64 = 1 << 30;

pub enum Repeat {
    Run(Box<Run>),
    Study(Box<Study>),
}

pub struct Study {
    planner: Planner,
    data: Option<Arc<Dataset>>,
    under_way: Option<(Job, Run)>,
    /// The checkpoints of a search's candidates, by trial.
    waiting: HashMap<String, Vec<u8>>,
}

impl Repeat {
    /// The estimate is for a typical browser, so that every checker refuses the same runs.
    pub fn new(submission: &Submission, data: Option<Arc<Dataset>>, budget: f64) -> Result<Self> {
        let (mut experiment, result) = (submission.experiment.clone(), submission.result());
        let afford = |seconds: f64, bytes: u64| {
            let reason = format_args!(
                "was not started: it needs about {seconds:.0} s, and the budget is {budget} s"
            );
            require(seconds <= budget, "the run", reason)?;
            let reason = format_args!("was not started: it needs over {} MiB", MOST_BYTES >> 20);
            require(bytes <= MOST_BYTES, "the run", reason)
        };
        if experiment.study.is_some() {
            let planner = Planner::new(experiment, Shard::WHOLE, Speeds::TYPICAL)?;
            let estimate = planner.estimate(1);
            afford(estimate.seconds, estimate.memory.max(estimate.storage))?;
            let study = Study { planner, data, under_way: None, waiting: HashMap::new() };
            return Ok(Self::Study(Box::new(study)));
        }
        let stop = result["samples"].as_u64().filter(|_| result["status"] == "unfinished");
        let whole = experiment.clone();
        experiment.train.samples = experiment.train.samples.min(stop.unwrap_or(u64::MAX));
        afford(Speeds::TYPICAL.run(&experiment), whole.memory())?;
        let mut run = Run::on_data(Checkpoint::untrained(whole)?, data)?;
        stop.into_iter().for_each(|samples| run.stop_after(samples));
        Ok(Self::Run(Box::new(run)))
    }

    /// Gives the result once there is one.
    pub fn advance(&mut self, deadline: Deadline) -> Result<Option<Value>> {
        match self {
            Self::Run(run) => {
                run.advance(deadline).and_then(|_| Ok(run.result()?.map(|result| json!(result))))
            }
            Self::Study(study) => study.advance(deadline),
        }
    }
}

impl Study {
    fn advance(&mut self, deadline: Deadline) -> Result<Option<Value>> {
        let Some((job, run)) = &mut self.under_way else {
            let Some(job) = self.planner.take(false) else {
                return Ok(Some(json!(self.planner.result())));
            };
            let run = job.start(self.waiting.remove(&job.trial).as_deref(), self.data.clone())?;
            self.under_way = Some((job, run));
            return Ok(None);
        };
        run.advance(deadline)?;
        if let Some(finding) = job.finding(run)? {
            if job.until.is_some() {
                self.waiting.insert(job.trial.clone(), Job::checkpoint(run)?);
            }
            for dropped in self.planner.record(&job.key, finding)? {
                self.waiting.remove(&dropped);
            }
            self.under_way = None;
        }
        Ok(None)
    }
}
