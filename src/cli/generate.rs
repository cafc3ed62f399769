//! The `generate` command.

use super::{Outcome, parse_edits};
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};
use std::io::{self, BufWriter, IsTerminal, Write};
use wirelab::Error;
use wirelab::experiment::{Experiment, Task};
use wirelab::random::Purpose;
use wirelab::tasks::edge::EdgeSampler;
use wirelab::tasks::prey::PreySampler;
use wirelab::tasks::{BoardStream, grid};

pub fn generate(
    task: &str,
    count: u64,
    seed: u64,
    size: Option<u64>,
    settings: &[String],
) -> Outcome {
    let mut edits = parse_edits(settings)?;
    if let Some((field, _)) = edits.iter().find(|(field, _)| !field.starts_with("task.")) {
        return Err(Error::invalid(field, "does not affect the boards; only task.… does").into());
    }
    edits.push(("seed".into(), seed.into()));
    edits.extend(size.map(|size| ("task.size".into(), size.into())));
    let preset =
        if grid::find(task).is_some() { format!("rule/{task}") } else { format!("{task}/tags") };
    // Nothing is trained, so no size is too large for the memory.
    edits.extend(
        ["train.first_size", "train.samples"]
            .map(String::from)
            .into_iter()
            .zip([Value::Null, 0.into()]),
    );
    match Experiment::resolve(&preset.into(), &edits)?.task {
        Task::Grid(named) => {
            let line = |index| {
                let grid = named.draw(&mut named.stream(seed, Purpose::Training, index));
                Ok(
                    json!({ "task": task, "rows": grid.to_rows(), "answer": named.task().answer(&grid).to_rows() }),
                )
            };
            print_lines(count, (0..count).map(line))
        }
        Task::Edge(task) => {
            let sampler = EdgeSampler::new(task.generator, task.size as usize);
            let mut boards = BoardStream::new(sampler, seed, Purpose::Training);
            let line = |index| {
                let labelled = boards.get(index);
                let connected = labelled.connected().to_rows();
                Ok(json!({ "rows": labelled.board.to_rows(), "connected": connected }))
            };
            print_lines(count, (0..count).map(line))
        }
        Task::Prey(task) => {
            let sampler = PreySampler::balanced(task.generator, task.size as usize);
            let mut boards = BoardStream::new(sampler, seed, Purpose::Training);
            let line = |index| {
                let (chase, race) = boards.get(index);
                let mut line = json!(chase.to_text());
                line["decision"] = json!(race.decision());
                Ok(line)
            };
            print_lines(count, (0..count).map(line))
        }
        Task::Images(_) | Task::Own(_) => {
            Err(Error::invalid("task.kind", "is not generated").into())
        }
    }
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
