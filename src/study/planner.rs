//! Which jobs a study needs next. It runs nothing, so the page and the command line share it, and
//! its choices depend only on findings, never on the order in which they arrive.

use super::estimate::{CellCost, Estimate, StudyProgress};
use super::halving::{Candidate, standings};
use super::{CellResult, Finding, Job, Shard, Speeds, StudyResult, Trial};
use crate::error::{Error, Result};
use crate::experiment::{Cell, Experiment, NUMERICS, Search, Study};
use crate::tasks::Metric;
use std::collections::{BTreeMap, HashMap};

pub struct Planner {
    experiment: Experiment,
    numerics_note: Option<String>,
    study: Study,
    shard: Shard,
    cells: Vec<CellState>,
    /// The jobs that have no finding yet, by key.
    open: HashMap<String, (Job, Place)>,
    /// Those of them that no worker has taken.
    waiting: BTreeMap<Place, String>,
    progress: StudyProgress,
}

/// A job's place in the study, which sorts as the queue does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// Each cell's first seed comes before any second, so that the whole picture shows early.
    wave: u64,
    microseconds: u64,
    cell: usize,
    candidate: Option<usize>,
}

struct CellState {
    index: usize,
    cell: Cell,
    cost: CellCost,
    candidates: Vec<Candidate>,
    /// Each candidate's run.
    runs: Vec<Experiment>,
    rounds_begun: usize,
    /// The findings that the round under way still needs.
    missing: usize,
    winner: Option<usize>,
    trials: Vec<Trial>,
}

impl Planner {
    pub fn new(experiment: Experiment, shard: Shard, speeds: Speeds) -> Result<Self> {
        experiment.validate()?;
        shard.validate()?;
        let numerics_note = experiment.numerics_note();
        let experiment = Experiment { numerics: NUMERICS, ..experiment };
        let missing = || {
            Error::invalid("study", "is missing; start from a study/ preset, or set study.seeds")
        };
        let study = experiment.study.clone().ok_or_else(missing)?;
        let own = experiment.cells()?.into_iter().enumerate().filter(|(i, _)| shard.holds(*i));
        let cells = own.map(|(index, cell)| CellState::new(index, cell, &study, speeds));
        let cells: Vec<_> = cells.collect::<Result<_>>()?;
        let rounds: u64 = study.search.iter().flat_map(Search::round_sizes).sum();
        let progress = StudyProgress {
            total: cells.len() as u64 * (study.seeds + rounds),
            work: cells.iter().map(|state| state.cost.total).sum(),
            ..Default::default()
        };
        let (open, waiting) = Default::default();
        let mut planner =
            Self { experiment, numerics_note, study, shard, cells, open, waiting, progress };
        for cell in 0..planner.cells.len() {
            planner.begin_stage(cell)?;
        }
        Ok(planner)
    }

    /// The keys of the jobs that could start now. Record those that are stored, and ask again.
    pub fn waiting(&self) -> Vec<String> {
        self.waiting.values().cloned().collect()
    }

    /// One worker should take short jobs, for early results, and the others long ones, so that
    /// they end together.
    pub fn take(&mut self, short: bool) -> Option<Job> {
        let first = *self.waiting.keys().next()?;
        let next_wave = Place { wave: first.wave + 1, microseconds: 0, cell: 0, candidate: None };
        let place = if short { first } else { *self.waiting.range(..next_wave).next_back()?.0 };
        Some(self.open[&self.waiting.remove(&place)?].0.clone())
    }

    /// Gives the trials whose checkpoints are no longer needed.
    pub fn record(&mut self, key: &str, finding: Finding) -> Result<Vec<String>> {
        let foreign =
            || Error::invalid("trial", format!("{key} is not one that this study awaits"));
        // A trial that an earlier wirelab stored may lack the metric, and is then run again.
        let metric = self.experiment.ranking_metric().name;
        let is_whole = finding.validation.contains_key(metric)
            || !finding.validation.contains_key(Metric::ERROR.name);
        let fits =
            |(job, _): &(Job, Place)| is_whole && job.experiment == finding.result.experiment;
        self.open.get(key).filter(|open| fits(open)).ok_or_else(foreign)?;
        let (job, place) = self.open.remove(key).ok_or_else(foreign)?;
        self.waiting.remove(&place);
        self.progress.done += 1;
        self.progress.work_done += job.seconds;
        let state = &mut self.cells[place.cell];
        let Some(candidate) = place.candidate else {
            state.trials.push(Trial { cell: state.index, key: job.key, finding });
            return Ok(Vec::new());
        };
        let candidate = &mut state.candidates[candidate];
        candidate.scores.push(finding.validation.get(metric).copied());
        (candidate.samples, candidate.seconds) = (finding.result.samples, finding.result.seconds);
        state.missing -= 1;
        if state.missing > 0 { Ok(Vec::new()) } else { self.begin_stage(place.cell) }
    }

    /// Opens a cell's next round, or else its seeds. Gives the trials that were dropped.
    fn begin_stage(&mut self, cell: usize) -> Result<Vec<String>> {
        let state = &mut self.cells[cell];
        let mut standing = match state.rounds_begun {
            0 => (0..state.candidates.len()).collect(),
            rounds => standings(&state.candidates, self.experiment.ranking_metric(), rounds),
        };
        let search = self.study.search.as_ref();
        let size = search.and_then(|search| search.round_sizes().nth(state.rounds_begun));
        let jobs = match search.zip(size) {
            Some((search, size)) => {
                let kept: Vec<_> = standing.drain(..size as usize).collect();
                state.round(search, &kept)
            }
            None => state.seeds(standing.first().copied(), self.study.seeds)?,
        };
        for (job, wave, candidate) in jobs {
            let place = Place { wave, microseconds: (1e6 * job.seconds) as u64, cell, candidate };
            self.waiting.insert(place, job.key.clone());
            self.open.insert(job.key.clone(), (job, place));
        }
        Ok(standing.into_iter().map(|dropped| Job::key_of(&state.runs[dropped])).collect())
    }

    pub fn progress(&self) -> StudyProgress {
        self.progress
    }

    pub fn is_finished(&self) -> bool {
        self.open.is_empty()
    }

    /// For what is left to do.
    pub fn estimate(&self, workers: usize) -> Estimate {
        Estimate::of(self.cells.iter().map(|state| &state.cost), self.progress, workers)
    }

    /// With the trials so far.
    pub fn result(&self) -> StudyResult {
        self.result_of(self.cells.iter().flat_map(|state| state.trials.clone()).collect())
    }

    /// The same without a second copy of the trials, which can be most of a study's memory.
    pub fn into_result(mut self) -> StudyResult {
        let trials =
            self.cells.iter_mut().flat_map(|state| std::mem::take(&mut state.trials)).collect();
        self.result_of(trials)
    }

    fn result_of(&self, trials: Vec<Trial>) -> StudyResult {
        let cells = self.cells.iter().map(|state| {
            CellResult::new(state.index, &state.cell, state.candidates.clone(), state.winner)
        });
        let mut result =
            StudyResult::new(self.experiment.clone(), self.shard, cells.collect(), trials);
        result.notes.extend(self.numerics_note.clone());
        result
    }
}

/// A job, its wave, and the candidate that it is a round of.
type Opened = (Job, u64, Option<usize>);

impl CellState {
    fn new(index: usize, cell: Cell, study: &Study, speeds: Speeds) -> Result<Self> {
        let (mut candidates, mut runs) = (Vec::new(), Vec::new());
        if let Some(search) = &study.search {
            for trial in 0..search.trials {
                let drawn = search.trial(&cell.experiment, trial);
                let (values, run) = drawn.map_err(|error| error.within("study.search.ranges"))?;
                candidates.push(Candidate { values, scores: Vec::new(), samples: 0, seconds: 0.0 });
                runs.push(run);
            }
        }
        let cost = CellCost::of(&cell.experiment, &runs, study, speeds)?;
        let (rounds_begun, missing, winner, trials) = Default::default();
        Ok(Self { index, cell, cost, candidates, runs, rounds_begun, missing, winner, trials })
    }

    fn round(&mut self, search: &Search, kept: &[usize]) -> Vec<Opened> {
        self.rounds_begun += 1;
        self.missing = kept.len();
        let samples = self.cell.experiment.training_samples();
        let until = (samples * self.rounds_begun as u64).div_ceil(search.rounds);
        let job = |index: usize| Job::new(self.runs[index].clone(), Some(until), self.cost.round);
        kept.iter().map(|&index| (job(index), 0, Some(index))).collect()
    }

    fn seeds(&mut self, winner: Option<usize>, seeds: u64) -> Result<Vec<Opened>> {
        self.winner = winner;
        let settings = winner.map(|winner| self.candidates[winner].values.clone());
        let first = self.cell.experiment.with(&settings.unwrap_or_default())?;
        let run = |offset| Experiment { seed: first.seed + offset, ..first.clone() };
        Ok((0..seeds).map(|wave| (Job::new(run(wave), None, self.cost.run), wave, None)).collect())
    }
}
