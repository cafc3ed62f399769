//! The `run` command on a study, and `merge`.

use super::folder::{Contents, Folder};
use super::pool::{self, finding_file, model_file};
use super::{
    Failure, Outcome, RunOptions, as_text, interrupt, name_of, pretty, print_json, read_bytes,
};
use indicatif::{HumanBytes, HumanDuration};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use wirelab::Error;
use wirelab::experiment::{Edits, Experiment};
use wirelab::study::{Estimate, Finding, Planner, Shard, Speeds, StudyResult};
use wirelab::tasks::images::Dataset;

const RESULT: &str = "result.json";
const TABLES: [&str; 3] = ["trials.csv", "curves.csv", "search.csv"];

pub fn run(experiment: Experiment, data: Option<Arc<Dataset>>, options: &RunOptions) -> Outcome {
    if options.stop_after.is_some() {
        return Err(
            Error::invalid("--stop-after", "is for a single run; a study stops on Ctrl-C").into()
        );
    }
    let mut planner =
        Planner::new(experiment, options.shard.unwrap_or(Shard::WHOLE), Speeds::measure()?)?;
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
    interrupt::catch()?;
    restore(&mut planner, path).iter().for_each(|trial| folder.remove(&model_file(trial)));
    let estimate = planner.estimate(workers);
    announce(&planner, estimate);
    if !planner.is_finished() {
        // These would describe another study.
        [RESULT].iter().chain(&TABLES).for_each(|name| folder.remove(name));
    }
    let planner = pool::work(planner, &folder, data, estimate.workers)?;
    if !planner.is_finished() {
        let advice = match options.out {
            Some(_) => "and saved; run the same command to go on",
            None => "with nothing saved; a study resumes only with --out",
        };
        return Err(Failure::Interrupted(format!("interrupted {advice}")));
    }
    let result = planner.result();
    save(&result, &folder)?;
    let keys = result.trials.iter().map(|trial| trial.key.as_str());
    warn_of_missing(keys, &folder, "delete its file in trials/ to train one again");
    print_json(&result)
}

pub fn warn_of_replaced(study: &Experiment, edits: &Edits) -> Outcome {
    let cells = study.cells()?;
    for (field, _) in edits {
        let replaced = study.cells_that_replace(&cells, field);
        if replaced > 0 {
            eprintln!(
                "warning: --set {field} has no effect in {replaced} of {} cells, where \
                 study.sweep or study.search sets it",
                cells.len()
            );
        }
    }
    Ok(())
}

fn warn_of_missing<'a>(keys: impl Iterator<Item = &'a str>, folder: &Folder, advice: &str) {
    let missing: Vec<_> = keys.filter(|key| !folder.path.join(model_file(key)).exists()).collect();
    if let [first, others @ ..] = &missing[..] {
        let more = if others.is_empty() { "" } else { &format!(" and {} more", others.len()) };
        eprintln!("warning: models/ lacks the checkpoint of trial {first}{more}; {advice}");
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

fn announce(planner: &Planner, Estimate { workers, seconds, memory, storage }: Estimate) {
    let progress = planner.progress();
    let time = HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e15)));
    let (memory, storage) = (HumanBytes(memory), HumanBytes(storage));
    match (progress.done, progress.total) {
        (_, 0) => eprintln!("This shard has no cells: the study has fewer cells than shards."),
        (done, total) if done == total => eprintln!("All {total} jobs were already done."),
        (done, total) => eprintln!(
            "{} of {total} jobs to do, {workers} at a time: about {time}, in at most {memory} of \
             memory and {storage} of disk.",
            total - done
        ),
    }
}

fn save(result: &StudyResult, folder: &Folder) -> Outcome {
    TABLES.iter().for_each(|name| folder.remove(name));
    result.tables().iter().try_for_each(|(name, text)| folder.write(name, text.as_bytes()))?;
    folder.write(RESULT, pretty(result).as_bytes())
}

pub fn merge(shards: &[PathBuf], out: Option<&Path>) -> Outcome {
    let file_of = |shard: &PathBuf| if shard.is_dir() { shard.join(RESULT) } else { shard.clone() };
    let (mut parts, mut faults) = (Vec::new(), Vec::new());
    for (shard, file) in shards.iter().map(|shard| (shard, file_of(shard))) {
        let read =
            |text: String| StudyResult::read(&text).map_err(|error| error.within(name_of(&file)));
        match read_bytes(&file).and_then(|bytes| as_text(bytes, &file)).and_then(read) {
            Ok(part) => parts.push((name_of(shard), part)),
            Err(_) if shard.is_dir() && !file.exists() => {
                faults
                    .push(format!("{} has no {RESULT}: its run has not finished", name_of(shard)));
            }
            Err(error) => faults.push(error.to_string()),
        }
    }
    let any = !parts.is_empty();
    let merged = StudyResult::merge(parts);
    faults.extend(merged.as_ref().err().filter(|_| any).map(Error::to_string));
    let (Ok(result), true) = (merged, faults.is_empty()) else {
        return Err(Failure::BadInput(faults.join("; ")));
    };
    if let Some(out) = out {
        let target = out.join(RESULT).canonicalize().ok();
        let mut files = shards.iter().filter_map(|shard| file_of(shard).canonicalize().ok());
        if target.is_some_and(|target| files.any(|file| file == target)) {
            let reason = "is one of the shards, whose result would be lost; choose another folder";
            return Err(Error::invalid("--out", reason).into());
        }
        let folder = Folder::open(out, Contents::Study)?;
        let best = result.cells.iter().filter_map(|cell| cell.best.as_deref());
        for name in best.clone().map(model_file) {
            let weights = shards.iter().find_map(|shard| {
                std::fs::read(file_of(shard).with_file_name("").join(&name)).ok()
            });
            weights.map_or(Ok(()), |weights| folder.write(&name, &weights))?;
        }
        save(&result, &folder)?;
        warn_of_missing(best, &folder, "keep each shard's models/ beside its result.json");
    }
    print_json(&result)
}
