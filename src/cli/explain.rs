//! The `explain` command.

use super::{Outcome, data, name_of, print_json, read_bytes};
use crate::Error;
use crate::inspect::{Explanation, Network, Verdict, differences};
use crate::train::Checkpoint;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn explain(model: &Path, against: Option<&Path>, files: &[PathBuf]) -> Outcome {
    let ours = explanation(model, files)?;
    tell!("{}", [&ours.sentences[..], std::slice::from_ref(&ours.note)].concat().join("\n"));
    let mut printed = serde_json::json!(ours);
    if let Some(theirs) = against.map(|other| explanation(other, files)).transpose()? {
        let are_read = ours.verdict == Verdict::Simple && theirs.verdict == Verdict::Simple;
        let count = differences(&ours, &theirs).filter(|_| are_read);
        printed["same_rule"] = count.map(|count| count == 0).into();
        printed["differences"] = count.into();
    }
    print_json(&printed)
}

fn explanation(model: &Path, files: &[PathBuf]) -> Result<Explanation, Error> {
    let in_model = |error: Error| error.within(name_of(model));
    let checkpoint = Checkpoint::from_bytes(&read_bytes(model)?).map_err(in_model)?;
    let task = &checkpoint.experiment.task;
    let data = match (task.own_boards(), files) {
        (Some(_), []) => {
            return Err(Error::invalid(
                "--data",
                "is needed: give the files that this network learned from",
            ));
        }
        (Some(_), _) => Some(Arc::new(data::read(task, files)?.data)),
        (None, []) => None,
        (None, _) => {
            return Err(Error::invalid(
                "--data",
                "is only for a network that learned your own task",
            ));
        }
    };
    let network = Network::of(&checkpoint)?;
    network.explain(data.as_ref()).map_err(in_model)
}
