//! The paper's hybrid: tags run beside feedforward networks, and the best that has finished answers.

use super::{TagErrors, Trial};
use crate::error::{Result, require};
use crate::experiment::Experiment;
use crate::tasks::Metrics;
use serde::Serialize;

/// Every subset is tried.
const MOST_NETWORKS: usize = 14;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hybrid {
    /// The keys of the networks that it runs beside tags.
    pub members: Vec<String>,
    /// Theirs and the tags'.
    pub neurons: usize,
    /// For each deadline, from 1 step.
    pub steps: Vec<HybridStep>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HybridStep {
    /// The key of the network that answers, or null for tags.
    pub answerer: Option<String>,
    /// Its own, on the test boards.
    pub metrics: Metrics,
}

fn path_error(metrics: &Metrics) -> f64 {
    metrics.get("path_error").copied().unwrap_or(f64::INFINITY)
}

impl Hybrid {
    /// Of the `offered` networks, it takes those that fit the budget beside tags and give the least
    /// path error over all deadlines. Every choice is made on the validation boards.
    pub fn plan(
        study: &Experiment,
        tags: &TagErrors,
        offered: &[Trial],
        budget: usize,
    ) -> Result<Self> {
        let tag_neurons = study.size().pixels();
        let reason = format_args!("is {budget}, and tags alone have {tag_neurons} neurons");
        require(budget >= tag_neurons, "budget", reason)?;
        let reason =
            format_args!("{} were chosen, and the limit is {MOST_NETWORKS}", offered.len());
        require(offered.len() <= MOST_NETWORKS, "networks", reason)?;
        for trial in offered {
            let Experiment { net, task, eval, .. } = &trial.finding.result.experiment;
            require(
                !net.wiring(task, task.size()).is_recurrent(),
                "networks",
                "must be feedforward",
            )?;
            let same_boards = *task == study.task && *eval == study.eval;
            require(same_boards, "networks", "must have been measured on the study's own boards")?;
        }
        let errors: Vec<_> =
            offered.iter().map(|trial| path_error(&trial.finding.validation)).collect();
        let tag_errors: Vec<_> = tags.validation.iter().map(path_error).collect();
        let members =
            |subset: usize| (0..offered.len()).filter(move |index| subset >> index & 1 == 1);
        let neurons = |subset| {
            members(subset).fold(tag_neurons, |sum, index| {
                sum.saturating_add(offered[index].finding.result.neurons)
            })
        };
        // A layer takes one step. A tie goes to tags, which make no other kind of error.
        let choose = |subset, deadline: usize| {
            let finished = |&index: &usize| {
                offered[index].finding.result.experiment.net.depth <= deadline as u64
            };
            let better = |best: (Option<usize>, f64), index| {
                if errors[index] < best.1 { (Some(index), errors[index]) } else { best }
            };
            members(subset).filter(finished).fold((None, tag_errors[deadline - 1]), better)
        };
        let score = |subset| {
            let error: f64 =
                (1..=tag_errors.len()).map(|deadline| choose(subset, deadline).1).sum();
            (error, neurons(subset), subset)
        };
        let affordable = (0..1 << offered.len()).filter(|&subset| neurons(subset) <= budget);
        let (_, neurons, subset) = (affordable.map(score))
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .expect("tags alone fit the budget");
        let steps = (1..=tag_errors.len()).zip(&tags.test).map(|(deadline, by_tags)| {
            let trial = choose(subset, deadline).0.map(|index| &offered[index]);
            let metrics = trial.map_or(by_tags, |trial| &trial.finding.result.metrics).clone();
            HybridStep { answerer: trial.map(|trial| trial.key.clone()), metrics }
        });
        let members = members(subset).map(|index| offered[index].key.clone()).collect();
        Ok(Self { members, neurons, steps: steps.collect() })
    }
}
