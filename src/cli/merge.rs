//! The `merge` command.

use super::folder::{Contents, Folder, RESULT};
use super::pool::model_file;
use super::study::{keep_other_result, save, warn_of_missing};
use super::{Console, Failure, Outcome, as_text, name_of, read_bytes};
use crate::Error;
use crate::study::StudyResult;
use crate::train::{Checkpoint, hash_of_weights};
use std::path::{Path, PathBuf};

pub fn merge(shards: &[PathBuf], out: Option<&Path>, console: &Console) -> Outcome {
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
        let best = result.cells.iter().filter_map(|cell| cell.best.as_deref());
        let models = best.clone().filter_map(|key| {
            let mut files =
                shards.iter().map(|shard| file_of(shard).with_file_name(model_file(key)));
            Some((key, files.find(|file| file.exists())?))
        });
        models.clone().try_for_each(|(key, file)| check_model(&result, key, &file))?;
        let folder = Folder::open(out, Contents::Study)?;
        keep_other_result(&folder, &result.experiment, result.shard, console)?;
        for (key, file) in models {
            folder.write(&model_file(key), &read_bytes(&file)?)?;
        }
        save(&result, &folder)?;
        warn_of_missing(best, &folder, "keep each shard's models/ beside its result.json", console);
    }
    console.print(&result)
}

/// It must hold the weights that the trial reported.
fn check_model(result: &StudyResult, key: &str, file: &Path) -> Result<(), Error> {
    let model =
        Checkpoint::from_bytes(&read_bytes(file)?).map_err(|error| error.within(name_of(file)))?;
    let hash = hash_of_weights(&model.weights());
    let reason = "has other weights than its trial reported; delete its file in trials/, and run that shard again";
    match result
        .trials
        .iter()
        .any(|trial| trial.key == key && trial.finding.result.weights_sha256 == hash)
    {
        true => Ok(()),
        false => Err(Error::invalid(name_of(file), reason)),
    }
}
