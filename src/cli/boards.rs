//! The commands that print boards: `generate`, `solve` and `predict`.

use super::{Outcome, as_text, name_of, parse_edits, read_bytes};
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use wirelab::Error;
use wirelab::experiment::{Experiment, presets};
use wirelab::grid::{Record, read_records};
use wirelab::inspect::Network;
use wirelab::random::Purpose;
use wirelab::tasks::BoardStream;
use wirelab::tasks::edge::EdgeSampler;
use wirelab::train::Checkpoint;

pub fn generate(count: u64, seed: u64, size: Option<u64>, settings: &[String]) -> Outcome {
    let mut edits = parse_edits(settings)?;
    if let Some((field, _)) = edits.iter().find(|(field, _)| !field.starts_with("task.")) {
        return Err(Error::invalid(field, "does not affect the boards; only task.… does").into());
    }
    edits.push(("seed".into(), seed.into()));
    edits.extend(size.map(|size| ("task.size".into(), size.into())));
    let task = Experiment::resolve(&"edge/tags".into(), &edits)?.task;
    let sampler = EdgeSampler::new(task.generator, task.size as usize);
    let mut boards = BoardStream::new(sampler, seed, Purpose::Training);
    print_lines(
        count,
        (0..count).map(|index| {
            let labelled = boards.get(index);
            Ok(json!({ "rows": labelled.board.to_rows(), "connected": labelled.connected().to_rows() }))
        }),
    )
}

pub fn solve(file: &Path, steps: Option<u64>) -> Outcome {
    answer(&Network::new(presets::find("edge/tags")?, None)?, file, steps)
}

pub fn predict(model: &Path, file: &Path, steps: Option<u64>) -> Outcome {
    let Checkpoint { experiment, state, .. } = Checkpoint::from_bytes(&read_bytes(model)?)
        .map_err(|error| error.within(name_of(model)))?;
    answer(&Network::new(experiment, Some(state.weights))?, file, steps)
}

fn answer(network: &Network, file: &Path, steps: Option<u64>) -> Outcome {
    steps.map_or(Ok(()), |steps| network.check_steps(steps))?;
    let text = as_text(read_bytes(file)?, file)?;
    let answered = |mut record: Record| {
        let answer = record.board().and_then(|board| network.answer(&board, steps));
        let answer = answer.map_err(|error| error.within(&record.place))?;
        record.set("connected", answer.to_rows().into());
        Ok(record.fields.into())
    };
    let answers = read_records(&text)
        .map(|record| record.and_then(answered).map_err(|error| error.within(name_of(file))));
    print_lines(text.lines().count() as u64, answers)
}

fn print_lines(expected: u64, lines: impl Iterator<Item = Result<Value, Error>>) -> Outcome {
    // On a terminal the boards are their own progress, and a bar would be drawn through them.
    let bar =
        if io::stdout().is_terminal() { ProgressBar::hidden() } else { ProgressBar::new(expected) };
    let bar = bar.with_finish(ProgressFinish::AndClear);
    let mut output = BufWriter::new(io::stdout().lock());
    for line in bar.wrap_iter(lines) {
        writeln!(output, "{}", line?)?;
    }
    Ok(output.flush()?)
}
