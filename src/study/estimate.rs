//! The time, memory and storage that a study needs, and how much of it is done.

use super::Speeds;
use crate::error::Result;
use crate::experiment::{Experiment, Search, Study};
use crate::net::Layout;
use serde::Serialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudyProgress {
    /// Runs, and rounds of a search's trials.
    pub done: u64,
    pub total: u64,
    /// The same two, as the seconds that one worker is expected to need.
    pub work_done: f64,
    pub work: f64,
}

/// Above what a job, and a point of its curve, take up in findings, results and tables.
const JOB_BYTES: u64 = 32 << 10;
const POINT_BYTES: u64 = 3 << 10;
/// The same in memory, where the planner holds every finding until the study ends.
const JOB_MEMORY: u64 = 8 << 10;
const POINT_MEMORY: u64 = 1 << 10;

/// In seconds of one worker, and bytes.
pub(super) struct CellCost {
    pub run: f64,
    /// One trial's part in one round of the search.
    pub round: f64,
    pub total: f64,
    /// The jobs that must follow one another.
    chain: f64,
    /// Of one run, and of all its findings.
    memory: u64,
    findings: u64,
    /// The weights and findings that stay, and the checkpoints of a search under way.
    storage: u64,
}

impl CellCost {
    /// `candidates` are the runs of its search, if it has one.
    pub fn of(
        cell: &Experiment,
        candidates: &[Experiment],
        study: &Study,
        speeds: Speeds,
    ) -> Result<Self> {
        let sampled = if candidates.is_empty() {
            std::slice::from_ref(cell)
        } else {
            &candidates[..candidates.len().min(8)]
        };
        let training =
            sampled.iter().map(|run| speeds.training(run)).sum::<f64>() / sampled.len() as f64;
        let validation = speeds.exam(cell, cell.eval.validation);
        let run = training + speeds.exams(cell);
        let search = study.search.as_ref();
        let round = search.map_or(0.0, |search| training / search.rounds as f64 + 1.5 * validation);
        let sizes: Vec<_> = search.into_iter().flat_map(Search::round_sizes).collect();
        let extremes = search.map(|search| search.extremes(cell)).transpose()?;
        let memory = extremes.iter().flatten().map(Experiment::memory).max();
        let weights = 4 * Layout::total_of(&cell.wiring());
        let jobs = study.seeds + sizes.iter().sum::<u64>();
        let text = jobs * JOB_BYTES + study.seeds * (cell.eval.points + 1) * POINT_BYTES;
        Ok(Self {
            run,
            round,
            total: study.seeds as f64 * run + sizes.iter().sum::<u64>() as f64 * round,
            chain: run + sizes.len() as f64 * round,
            memory: memory.unwrap_or_else(|| cell.memory()),
            findings: jobs * JOB_MEMORY + study.seeds * (cell.eval.points + 1) * POINT_MEMORY,
            storage: weights * (study.seeds + 4 * candidates.len() as u64) + text,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Estimate {
    pub workers: usize,
    /// On the clock.
    pub seconds: f64,
    /// Upper estimates, in bytes: for all workers and their findings, and on disk.
    pub memory: u64,
    pub storage: u64,
}

impl Estimate {
    pub(super) fn of<'a>(
        cells: impl Iterator<Item = &'a CellCost> + Clone,
        progress: StudyProgress,
        workers: usize,
    ) -> Self {
        let workers = workers.min((progress.total - progress.done) as usize).max(1);
        let left = (progress.work - progress.work_done).max(0.0);
        let longest = cells.clone().map(|cell| cell.chain).fold(0.0, f64::max);
        Self {
            workers,
            seconds: (left / workers as f64).max(longest.min(left)),
            memory: workers as u64 * cells.clone().map(|cell| cell.memory).max().unwrap_or(0)
                + cells.clone().map(|cell| cell.findings).sum::<u64>(),
            storage: cells.map(|cell| cell.storage).sum(),
        }
    }
}
