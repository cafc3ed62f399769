//! Reading stored results, and putting a study together from its shards.

use super::{CellResult, Job, Shard, StudyResult};
use crate::document::{differences, parse};
use crate::error::{Error, Result, require};
use crate::experiment::Experiment;
use crate::train::Status;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

impl StudyResult {
    /// Reads the text of a `result.json`. Its summaries are worked out again from its trials.
    pub fn read(text: &str) -> Result<Self> {
        let document: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
                Error::invalid("result", format!("is cut off, or is not JSON ({cause})"))
            })?;
        require(
            ["trials", "experiment", "weights_sha256"]
                .iter()
                .all(|field| document.get(field).is_some()),
            "result",
            "is not a study's: it lists no trials",
        )?;
        // First, since a newer format's fields would only give a misleading error.
        let experiment = Experiment::resolve(&document, &[])?;
        let Self { shard, cells, trials, .. } = parse(document, "result")?;
        let planned = experiment.cells()?;
        let shard = shard.validate()?;
        let own = (0..planned.len()).filter(|&index| shard.holds(index));
        let fits = own.eq(cells.iter().map(|cell| cell.index))
            && cells.iter().all(|cell| cell.winner.is_none_or(|winner| winner < cell.search.len()));
        require(fits, "result.cells", "are not those of its study and shard")?;
        let seeds = experiment.study.as_ref().map_or(0, |study| study.seeds);
        let mut seen = BTreeSet::new();
        for (number, trial) in trials.iter().enumerate() {
            let run = &trial.finding.result.experiment;
            let settings = cells.iter().find(|cell| cell.index == trial.cell).map(|cell| {
                let won = cell.winner.map(|winner| cell.search[winner].values.clone());
                planned[cell.index].experiment.with(&won.unwrap_or_default())
            });
            let fits = settings.transpose()?.is_some_and(|first| {
                (first.seed..first.seed + seeds).contains(&run.seed)
                    && Experiment { seed: run.seed, ..first } == *run
            });
            let is_new = seen.insert((trial.cell, run.seed)) && trial.key == Job::key_of(run);
            let reason = "is repeated, or is not a run of its study";
            require(fits && is_new, &format!("result.trials[{number}]"), reason)?;
        }
        let rebuilt = |cell: CellResult| {
            CellResult::new(cell.index, &planned[cell.index], cell.search, cell.winner)
        };
        Ok(Self::new(experiment, shard, cells.into_iter().map(rebuilt).collect(), trials))
    }

    /// Each part comes with the name that a message calls it by. All faults are told at once.
    pub fn merge(parts: Vec<(String, Self)>) -> Result<Self> {
        let alike =
            |a: &Self, b: &Self| a.experiment == b.experiment && a.shard.count == b.shard.count;
        // The study is the one that most parts belong to, so that the odd one out is named.
        let company = |(_, part): &&(String, Self)| {
            parts.iter().filter(|(_, other)| alike(part, other)).count()
        };
        let none = || Error::invalid("shards", "none were given");
        let (first_name, first) = parts.iter().rev().max_by_key(company).ok_or_else(none)?;
        let mut faults = Vec::new();
        let mut holders = BTreeMap::<_, Vec<&str>>::new();
        for (name, part) in &parts {
            if !alike(first, part) {
                faults.push(format!(
                    "{name} is foreign: {} from {first_name}'s",
                    first.contrast(part)
                ));
                continue;
            }
            holders.entry(part.shard.index).or_default().push(name);
            if part.status != Status::Finished {
                faults.push(format!("{name} (shard {}) is unfinished", part.shard));
            }
        }
        let count = first.shard.count;
        for (index, names) in holders.iter().filter(|(_, names)| names.len() > 1) {
            faults.push(format!("shard {index}/{count} is repeated, in {}", names.join(" and ")));
        }
        let missing: Vec<_> = (1..=count).filter(|index| !holders.contains_key(index)).collect();
        if !missing.is_empty() {
            let listed: Vec<_> = missing.iter().map(u32::to_string).collect();
            let (noun, verb) = if missing.len() == 1 { ("shard", "is") } else { ("shards", "are") };
            faults.push(format!("{noun} {} of {count} {verb} missing", listed.join(",")));
        }
        require(faults.is_empty(), "shards", faults.join("; "))?;
        let experiment = first.experiment.clone();
        let (mut cells, mut trials) = (Vec::new(), Vec::new());
        for (_, part) in parts {
            cells.extend(part.cells);
            trials.extend(part.trials);
        }
        Ok(Self::new(experiment, Shard::WHOLE, cells, trials))
    }

    fn contrast(&self, other: &Self) -> String {
        let changed = differences(&self.experiment.to_value(), &other.experiment.to_value());
        match changed.keys().take(5).map(String::as_str).collect::<Vec<_>>()[..] {
            [] => format!("it is shard {}, a different split", other.shard),
            ref fields => format!("its study differs in {}", fields.join(", ")),
        }
    }
}
