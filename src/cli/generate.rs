//! The `generate` command.

use super::{Outcome, parse_edits};
use crate::Error;
use crate::experiment::{Experiment, Task};
use crate::random::Purpose;
use crate::tasks::BoardStream;
use crate::tasks::edge::EdgeSampler;
use crate::tasks::prey::PreySampler;
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};
use std::io::{self, BufWriter, IsTerminal, Write};

pub fn generate(
    task: &str,
    count: u64,
    seed: u64,
    size: Option<u64>,
    settings: &[String],
) -> Outcome {
    match Experiment::of_boards(task, seed.into(), size.map(Into::into), parse_edits(settings)?)?
        .task
    {
        Task::Grid(named) => {
            let line = |index| {
                let grid = named.draw(&mut named.stream(seed, Purpose::Training, index));
                Ok(
                    json!({ "task": named.task().name, "rows": grid.to_rows(), "answer": named.task().answer(&grid).to_rows() }),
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
