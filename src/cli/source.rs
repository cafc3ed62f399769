//! What `run` and `export` take: a preset's name, an experiment file or a checkpoint.

use super::{as_text, name_of, read_bytes};
use crate::Error;
use crate::experiment::{Edits, Experiment};
use crate::train::Checkpoint;
use std::path::Path;

pub enum Start {
    Fresh(Box<Experiment>),
    Saved(Box<Checkpoint>),
}

impl Start {
    pub fn experiment(&self) -> &Experiment {
        match self {
            Self::Fresh(experiment) => experiment,
            Self::Saved(checkpoint) => &checkpoint.experiment,
        }
    }
}

pub fn read_source(source: &Path, edits: Edits) -> Result<Start, Error> {
    let fresh = |document| Experiment::resolve(&document, &edits).map(Box::new).map(Start::Fresh);
    if source.to_string_lossy().contains("?state=") {
        let reason = "opens only in a browser; there, Export saves its experiment as a file. `wirelab check` repeats its run";
        return Err(Error::invalid("a link", reason));
    }
    let is_file = source == Path::new("-")
        || source.extension().is_some()
        || source.exists() && !source.is_dir();
    if !is_file {
        return fresh(source.to_string_lossy().into());
    }
    let bytes = read_bytes(source)?;
    let in_file = |error: Error| error.within(name_of(source));
    if Checkpoint::looks_like_one(&bytes) || source.extension().is_some_and(|e| e == "safetensors")
    {
        let checkpoint = Checkpoint::from_bytes(&bytes).map_err(in_file)?;
        if Experiment::resolve(&checkpoint.experiment.to_value(), &edits)? != checkpoint.experiment
        {
            let reason = "a checkpoint resumes its own experiment, which cannot be changed midway";
            return Err(Error::invalid("--set", reason));
        }
        return Ok(Start::Saved(Box::new(checkpoint)));
    }
    let document = Experiment::parse_json(&as_text(bytes, source)?).map_err(in_file)?;
    fresh(crate::work::experiment_in(&document).clone()).map_err(in_file)
}
