//! What a study found: each trial, and each cell's best, median and spread.

use super::job::rank;
use super::{Candidate, Finding, Shard};
use crate::engine::EngineKind;
use crate::experiment::{Cell, Experiment, Fields};
use crate::tasks::{Metric, Metrics};
use crate::train::{RunResult, Status};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudyResult {
    pub experiment: Experiment,
    pub engine: EngineKind,
    /// A study finishes even if some of its trials diverge.
    pub status: Status,
    pub shard: Shard,
    /// Summed over the trials, a search's included.
    pub samples: u64,
    pub seconds: f64,
    /// Of the trials' own hashes as text, in order.
    pub weights_sha256: String,
    /// What trials are ranked by, on the validation boards.
    pub metric: String,
    /// On the test boards, of the trial that ranks first of all.
    pub metrics: Metrics,
    pub notes: Vec<String>,
    pub cells: Vec<CellResult>,
    /// By cell, and then by seed.
    pub trials: Vec<Trial>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trial {
    /// The index of its cell.
    pub cell: usize,
    /// Names its weights' file.
    pub key: String,
    #[serde(flatten)]
    pub finding: Finding,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CellResult {
    /// In the whole study, from 0.
    pub index: usize,
    pub name: String,
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub values: Fields,
    /// Before any search.
    pub experiment: Experiment,
    pub more_supervised: bool,
    pub search: Vec<Candidate>,
    /// An index into `search`.
    pub winner: Option<usize>,
    /// The key of the trial that ranks first.
    pub best: Option<String>,
    /// On the test boards, over the trials that did not diverge.
    pub metrics: BTreeMap<String, Spread>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Spread {
    /// The value of the trial that ranks first, which need not be the extreme.
    pub best: f64,
    pub median: f64,
    pub min: f64,
    pub max: f64,
}

impl CellResult {
    /// [`StudyResult::new`] fills in what follows from the trials.
    pub(super) fn new(
        index: usize,
        cell: &Cell,
        search: Vec<Candidate>,
        winner: Option<usize>,
    ) -> Self {
        let Cell { name, values, experiment } = cell.clone();
        let (more_supervised, best, metrics) =
            (experiment.is_more_supervised(), None, BTreeMap::new());
        Self { index, name, values, experiment, more_supervised, search, winner, best, metrics }
    }

    fn summarise(&mut self, trials: &[Trial], metric: Metric) {
        let Some(best) = best_of(trials, metric) else { return };
        self.best = Some(best.key.clone());
        for (name, &best) in &best.finding.result.metrics {
            let values =
                not_diverged(trials).filter_map(|trial| trial.finding.result.metrics.get(name));
            let mut values: Vec<f64> = values.copied().collect();
            values.sort_by(f64::total_cmp);
            let last = values.len() - 1;
            let median = values[last / 2].midpoint(values[last.div_ceil(2)]);
            self.metrics
                .insert(name.clone(), Spread { best, median, min: values[0], max: values[last] });
        }
    }
}

fn not_diverged(trials: &[Trial]) -> impl Iterator<Item = &Trial> {
    trials.iter().filter(|trial| trial.finding.result.status != Status::Diverged)
}

/// A tie goes to the earlier.
fn best_of(trials: &[Trial], metric: Metric) -> Option<&Trial> {
    let score = |trial: &Trial| trial.finding.validation.get(metric.name).copied();
    not_diverged(trials).min_by(|a, b| rank(metric, score(a), score(b)))
}

impl StudyResult {
    pub(super) fn new(
        experiment: Experiment,
        shard: Shard,
        mut cells: Vec<CellResult>,
        mut trials: Vec<Trial>,
    ) -> Self {
        cells.sort_by_key(|cell| cell.index);
        trials.sort_by_key(|trial| (trial.cell, trial.finding.result.experiment.seed));
        let metric = experiment.ranking_metric();
        for cell in &mut cells {
            let start = |index| trials.partition_point(|trial| trial.cell < index);
            cell.summarise(&trials[start(cell.index)..start(cell.index + 1)], metric);
        }
        let results = || trials.iter().map(|trial| &trial.finding.result);
        let searched = cells.iter().flat_map(|cell| &cell.search).map(|c| (c.samples, c.seconds));
        let spent = searched.chain(results().map(|result| (result.samples, result.seconds)));
        let (samples, seconds) =
            spent.fold((0u64, 0.0), |sum, more| (sum.0.saturating_add(more.0), sum.1 + more.1));
        let hashes: String = results().map(|result| result.weights_sha256.as_str()).collect();
        let seeds = experiment.study.as_ref().map_or(1, |study| study.seeds as usize);
        let best = best_of(&trials, metric);
        Self {
            engine: engine_that_ran(&experiment, &trials),
            status: if trials.len() == seeds * cells.len() {
                Status::Finished
            } else {
                Status::Unfinished
            },
            shard,
            samples,
            seconds,
            weights_sha256: hex::encode(Sha256::digest(hashes)),
            metrics: best.map(|trial| trial.finding.result.metrics.clone()).unwrap_or_default(),
            notes: notes(&experiment, &cells, &trials),
            experiment,
            metric: metric.name.into(),
            cells,
            trials,
        }
    }
}

/// `webgpu` if the GPU did any part.
fn engine_that_ran(experiment: &Experiment, trials: &[Trial]) -> EngineKind {
    match experiment.engine {
        _ if trials.iter().any(|t| t.finding.result.engine == EngineKind::Webgpu) => {
            EngineKind::Webgpu
        }
        EngineKind::Candle => EngineKind::Candle,
        _ => EngineKind::Simd,
    }
}

fn notes(experiment: &Experiment, cells: &[CellResult], trials: &[Trial]) -> Vec<String> {
    let diverged = trials.len() - not_diverged(trials).count();
    let supervised = cells.iter().filter(|cell| cell.more_supervised).count();
    let searched = cells.iter().any(|cell| !cell.search.is_empty());
    let fell = |cell: &&CellResult| {
        cell.winner.is_some_and(|winner| cell.search[winner].scores.last() == Some(&None))
    };
    let winnerless = cells.iter().filter(fell).count();
    let without_gpu = |trial: &&Trial| {
        let RunResult { experiment, engine, .. } = &trial.finding.result;
        (experiment.engine, *engine) == (EngineKind::Webgpu, EngineKind::Simd)
    };
    let without_gpu = trials.iter().filter(without_gpu).count();
    let notes = [
        (without_gpu > 0).then(|| {
            format!(
                "{without_gpu} of {} trials ran on simd, since the GPU could not be used.",
                trials.len()
            )
        }),
        (winnerless > 0).then(|| {
            format!(
                "In {winnerless} of {} cells, every candidate left in the search diverged, so the \
                 winner is arbitrary. Try lower rates.",
                cells.len()
            )
        }),
        (diverged > 0).then(|| {
            format!(
                "{diverged} of {} trials diverged. They are left out of best, median and spread.",
                trials.len()
            )
        }),
        (supervised > 0).then(|| {
            format!(
                "{supervised} of {} cells train on what is reachable at each depth, which is more \
                 than the paper's networks were told.",
                cells.len()
            )
        }),
        experiment.eval.classifier.map(|_| {
            let chosen = if searched {
                "the search's winners are chosen on the test images, and all figures lean high."
            } else {
                "the best trial is chosen on the test images, and its figures lean high. The \
                 median does not."
            };
            format!("The paper's protocol holds out no validation images, so {chosen}")
        }),
    ];
    notes.into_iter().flatten().collect()
}
