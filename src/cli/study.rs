//! The `run` command on a study.

use super::folder::{Contents, Folder, RESULT};
use super::pool::{self, finding_file, model_file};
use super::{Console, Failure, Outcome, RunOptions, memory, print_json};
use crate::Error;
use crate::experiment::{Edits, Experiment};
use crate::study::{Estimate, Finding, Planner, Shard, Speeds, StudyResult};
use crate::tasks::data::Dataset;
use indicatif::{HumanBytes, HumanDuration};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const TABLES: [&str; 3] = ["trials.csv", "curves.csv", "search.csv"];

pub fn run(
    experiment: Experiment,
    data: Option<Arc<Dataset>>,
    options: &RunOptions,
    console: &Console,
) -> Outcome {
    if options.stop_after.is_some() {
        return Err(
            Error::invalid("--stop-after", "is for a single run; a study stops on Ctrl-C").into()
        );
    }
    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let mut planner = Planner::new(experiment.clone(), shard, Speeds::measure()?)?;
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let workers = options.workers.map_or_else(cores, usize::from);
    if options.estimate {
        options.out.iter().for_each(|out| _ = restore(&mut planner, out));
        return print_json(&planner.estimate(workers));
    }
    // Waiting trials go to disk even if nothing is to be kept.
    let scratch;
    let path = match &options.out {
        Some(out) => out,
        None => {
            let failed =
                |cause| Failure::Failed(format!("cannot make a temporary folder: {cause}"));
            scratch = tempfile::tempdir().map_err(failed)?;
            scratch.path()
        }
    };
    let folder = Folder::open(path, Contents::Study)?;
    console.catch_signals()?;
    restore(&mut planner, path).iter().for_each(|trial| folder.remove(&model_file(trial)));
    let estimate = planner.estimate(workers);
    memory::check(estimate.memory, "lower --workers, or run it in shards")?;
    announce(&planner, estimate, console);
    if !options.replace {
        keep_other_result(&folder, &experiment, shard, console)?;
    }
    if !planner.is_finished() {
        [RESULT].iter().chain(&TABLES).for_each(|name| folder.remove(name));
    }
    let planner = pool::work(planner, &folder, data, estimate.workers, console)?;
    if !planner.is_finished() {
        let advice = match options.out {
            Some(_) => "and saved; run the same command to go on",
            None => "with nothing saved; a study resumes only with --out",
        };
        return Err(Failure::Interrupted(format!("interrupted {advice}")));
    }
    let result = planner.into_result();
    let saved = save(&result, &folder);
    let keys = result.trials.iter().map(|trial| trial.key.as_str());
    warn_of_missing(keys, &folder, "delete its file in trials/ to train one again", console);
    let printed = console.print(&result);
    saved.and(printed)
}

/// Studies share a folder so that they can share trials, but each one's result is its own.
pub(super) fn keep_other_result(
    folder: &Folder,
    experiment: &Experiment,
    shard: Shard,
    console: &Console,
) -> Outcome {
    #[derive(serde::Deserialize, PartialEq)]
    struct Identity {
        experiment: Experiment,
        shard: Shard,
    }
    let Some(held) = folder.read(RESULT) else { return Ok(()) };
    let own = Identity { experiment: experiment.clone(), shard };
    if serde_json::from_slice(&held).ok() != Some(own) {
        let aside = folder.set_aside(&[&[RESULT][..], &TABLES].concat())?;
        console.tell(format_args!(
            "The result of another study was there, and is now in {}.",
            aside.display()
        ));
    }
    Ok(())
}

pub fn warn_of_replaced(study: &Experiment, edits: &Edits, console: &Console) -> Outcome {
    let cells = study.cells()?;
    for (field, _) in edits {
        let replaced = study.cells_that_replace(&cells, field);
        if replaced > 0 {
            console.tell(format_args!(
                "warning: --set {field} has no effect in {replaced} of {} cells, where \
                 study.sweep or study.search sets it",
                cells.len()
            ));
        }
    }
    Ok(())
}

pub(super) fn warn_of_missing<'a>(
    keys: impl Iterator<Item = &'a str>,
    folder: &Folder,
    advice: &str,
    console: &Console,
) {
    let missing: Vec<_> = keys.filter(|key| !folder.path.join(model_file(key)).exists()).collect();
    if let [first, others @ ..] = &missing[..] {
        let more = if others.is_empty() { "" } else { &format!(" and {} more", others.len()) };
        console.tell(format_args!(
            "warning: models/ lacks the checkpoint of trial {first}{more}; {advice}"
        ));
    }
}

/// Takes in what earlier runs have left, and gives the trials that searches have dropped.
/// A damaged finding is simply found again.
fn restore(planner: &mut Planner, folder: &Path) -> Vec<String> {
    let stored = |key: &str| {
        let bytes = std::fs::read(folder.join(finding_file(key))).ok()?;
        Finding::read(serde_json::from_slice(&bytes).ok()?).ok()
    };
    let (mut tried, mut dropped) = (0, Vec::new());
    while tried != planner.progress().done + 1 {
        tried = planner.progress().done + 1;
        for key in planner.waiting() {
            let recorded = stored(&key).and_then(|finding| planner.record(&key, finding).ok());
            dropped.extend(recorded.unwrap_or_default());
        }
    }
    dropped
}

fn announce(
    planner: &Planner,
    Estimate { workers, seconds, memory, storage }: Estimate,
    console: &Console,
) {
    let progress = planner.progress();
    let time = HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e15)));
    let (memory, storage) = (HumanBytes(memory), HumanBytes(storage));
    match (progress.done, progress.total) {
        (_, 0) => console
            .tell(format_args!("This shard has no cells: the study has fewer cells than shards.")),
        (done, total) if done == total => {
            console.tell(format_args!("All {total} jobs were already done."))
        }
        (done, total) => console.tell(format_args!(
            "{} of {total} jobs to do, {workers} at a time: about {time}, in at most {memory} of \
             memory and {storage} of disk.",
            total - done
        )),
    }
}

pub(super) fn save(result: &StudyResult, folder: &Folder) -> Outcome {
    TABLES.iter().for_each(|name| folder.remove(name));
    result.tables().iter().try_for_each(|(name, text)| folder.write(name, text.as_bytes()))?;
    folder.write_json(RESULT, result)
}
