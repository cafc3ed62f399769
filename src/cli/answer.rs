//! The `solve` and `predict` commands. Boards stream through them, so there can be any number.

use super::{Failure, Outcome, name_of, open_file, read_bytes};
use crate::Error;
use crate::experiment::presets;
use crate::files::{Array, Format, NamedFile};
use crate::grid::{Record, read_boards_of};
use crate::inspect::{Answerer, Network, solve_exactly};
use crate::tasks::data::Form;
use crate::tasks::grid::{self, GridTask};
use crate::tasks::prey::Chase;
use crate::train::Checkpoint;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

const FLUSH_EVERY: Duration = Duration::from_millis(100);

pub fn solve(file: &Path, steps: Option<u64>, task: Option<&str>) -> Outcome {
    let by_hand = |name| Answerer::new(Network::new(presets::find(name)?, None)?, steps);
    let (mut edge, mut prey) = (by_hand("edge/tags")?, by_hand("prey/tags")?);
    let usual = task.and_then(grid::find);
    let is_task = |name: &str| crate::tasks::generated().any(|task| task == name);
    let mut has_warned = false;
    answer_all(file, usual.map(GridTask::symbols), edge.batch(), |answered| {
        let mut edge_boards = Vec::new();
        for mut record in std::mem::take(answered) {
            let solved = solve_exactly(&mut record, usual);
            let named = record.get("task").and_then(|name| name.as_str());
            if let Some(name) = named.filter(|name| !has_warned && !is_task(name)) {
                tell!(
                    "warning: {}: no task is named {name:?}, so that field is ignored.",
                    record.place
                );
                has_warned = true;
            }
            if solved == Ok(false) && !Chase::is_in(&record) && task != Some("prey") {
                edge_boards.push(record);
                continue;
            }
            answer_into(&mut edge, std::mem::take(&mut edge_boards), answered)?;
            match (solved?, steps) {
                (false, _) => answer_into(&mut prey, vec![record], answered)?,
                (true, None) => answered.push(record),
                (true, Some(_)) => {
                    let reason = "this task is solved by an exact algorithm, which has no steps";
                    return Err(Error::invalid("--steps", reason));
                }
            }
        }
        answer_into(&mut edge, edge_boards, answered)
    })
}

/// After a fault, `answered` has gained those before it.
fn answer_into(
    answerer: &mut Answerer,
    mut records: Vec<Record>,
    answered: &mut Vec<Record>,
) -> Result<(), Error> {
    let outcome = answerer.answer(&mut records);
    answered.append(&mut records);
    outcome
}

pub fn predict(
    model: &Path,
    file: &Path,
    steps: Option<u64>,
    task: Option<&str>,
    out: Option<&Path>,
) -> Outcome {
    let checkpoint = Checkpoint::from_bytes(&read_bytes(model)?)
        .map_err(|error| error.within(name_of(model)))?;
    let own = checkpoint.experiment.task.name();
    if own == "images" && out.is_none() {
        let reason = "is an autoencoder for images, and predict answers boards; `wirelab run` scores it, and --out reconstructs an array";
        return Err(Error::invalid(name_of(model), reason).into());
    }
    if let Some(other) = task.filter(|&task| task != own) {
        return Err(
            Error::invalid("--task", format!("is {other}, and this network is for {own}")).into()
        );
    }
    let own_boards = checkpoint.experiment.task.own_boards();
    if out.is_none() && own_boards.is_some_and(|boards| boards.form != Form::Text) {
        let reason = "is needed: this network learned from arrays, and answers with one";
        return Err(Error::invalid("--out", reason).into());
    }
    let network = Network::of(&checkpoint)?;
    let mut answerer = Answerer::new(network, steps)?;
    match out {
        Some(out) => answer_array(&mut answerer, file, out),
        None => answer_all(file, answerer.legend(), answerer.batch(), |records| {
            answerer.answer(records)
        }),
    }
}

fn answer_array(answerer: &mut Answerer, file: &Path, out: &Path) -> Outcome {
    if out.canonicalize().is_ok_and(|out| file.canonicalize().is_ok_and(|file| file == out)) {
        return Err(Error::invalid("--out", "is the file of boards, which would be lost").into());
    }
    let mut files = NamedFile { name: name_of(file), bytes: read_bytes(file)? }.unpacked()?;
    let is_alone = files.len() == 1;
    let is_inputs = |name: &str| name.ends_with("/inputs.npy") || name.ends_with("/x.npy");
    files.retain(|file| {
        Format::of(&file.bytes) == Format::Npy && (is_alone || is_inputs(&file.name.to_lowercase()))
    });
    let reason = "must be a .npy file, or a .npz with one array or with one named inputs or x; save the boards to answer on their own";
    let NamedFile { name, bytes } = files.pop().ok_or(Error::invalid(name_of(file), reason))?;
    let array = Array::from_npy(&name, bytes)?;
    let (answers, unsettled) = answerer.answer_array(name, array, &|_, _| Ok(()))?;
    answers
        .to_npy()
        .and_then(|bytes| std::fs::write(out, bytes))
        .map_err(|cause| Failure::Failed(format!("cannot write {}: {cause}", out.display())))?;
    tell!("Wrote answers of the shape {:?}.", answers.shape);
    if unsettled > 0 {
        tell!("warning: the network did not settle on {unsettled} of the boards");
    }
    Ok(())
}

/// Another thread reads, so that a batch is whatever has arrived, and no answer waits for more.
fn answer_all(
    file: &Path,
    legend: Option<Vec<char>>,
    batch: usize,
    mut answer: impl FnMut(&mut Vec<Record>) -> Result<(), Error>,
) -> Outcome {
    let in_file = |error: Error| error.within(name_of(file));
    let mut boards = read_boards_of(open_file(file)?, &legend.into()).map_err(in_file)?;
    let (sender, arrived) = mpsc::sync_channel(256);
    let reader = std::thread::spawn(move || {
        _ = boards.by_ref().try_for_each(|record| sender.send(record).map_err(drop));
        boards.summary()
    });
    let (mut output, progress) =
        (BufWriter::with_capacity(1 << 16, io::stdout().lock()), progress());
    let (mut unsettled, mut flushed) = (0, Instant::now());
    loop {
        let waiting = arrived.try_recv();
        if waiting.is_err() || progress.position() == 1 || flushed.elapsed() > FLUSH_EVERY {
            output.flush()?;
            flushed = Instant::now();
        }
        let Ok(first) = waiting.or_else(|_| arrived.recv()) else { break };
        let mut records = Vec::with_capacity(batch);
        let mut ready = [first].into_iter().chain(arrived.try_iter()).take(batch);
        let read = ready.try_for_each(|record| record.map(|record| records.push(record)));
        let answered = answer(&mut records);
        for record in &records {
            serde_json::to_writer(&mut output, record).map_err(io::Error::from)?;
            output.write_all(b"\n")?;
        }
        unsettled += records.iter().filter(|record| record.fields.contains_key("settled")).count();
        progress.inc(records.len() as u64);
        answered.and(read).map_err(in_file)?;
    }
    progress.finish_and_clear();
    tell!("{}", reader.join().expect("reading does not panic"));
    if unsettled > 0 {
        tell!(
            "warning: the network did not settle on {unsettled} of them, which have \"settled\": false"
        );
    }
    Ok(())
}

fn progress() -> ProgressBar {
    // On a terminal the boards are their own progress, and a count would be drawn through them.
    let bar =
        if io::stdout().is_terminal() { ProgressBar::hidden() } else { ProgressBar::no_length() };
    let style = ProgressStyle::with_template("{human_pos} boards").expect("the template is fixed");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
