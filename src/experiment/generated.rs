//! A task's generated boards, as the arrays that networks answer.

use super::{Edits, Experiment, Task};
use crate::deadline::Deadline;
use crate::error::{Error, Result, require, require_within};
use crate::files::{Tensor, Values};
use crate::grid::Size;
use crate::random::Purpose;
use crate::tasks::prey::{Chase, PreySampler};
use crate::tasks::{BoardStream, grid};
use serde_json::Value;

const MOST_BYTES: u64 = 1 << 32;

impl Experiment {
    /// One that only says which boards to draw. `edits` may change the task's fields.
    pub fn of_boards(
        task: &str,
        seed: Value,
        size: Option<Value>,
        mut edits: Edits,
    ) -> Result<Self> {
        if let Some((field, _)) = edits.iter().find(|(field, _)| !field.starts_with("task.")) {
            return Err(Error::invalid(field, "does not affect the boards; only task.… does"));
        }
        let names: Vec<_> = crate::tasks::generated().collect();
        require(
            names.contains(&task),
            "task",
            format_args!("is {task:?}; there are {}", names.join(", ")),
        )?;
        edits.push(("seed".into(), seed));
        edits.extend(size.map(|size| ("task.size".into(), size)));
        let preset = if grid::find(task).is_some() {
            format!("rule/{task}")
        } else {
            format!("{task}/tags")
        };
        // Nothing is trained, so no size is too large for the memory.
        let untrained =
            [("first_size", Value::Null), ("samples", 0.into()), ("target", "final".into())];
        edits.extend(untrained.map(|(field, value)| (format!("train.{field}"), value)));
        Self::resolve(&preset.into(), &edits)
    }

    /// The first boards that it would train on, and their answers, all as 0 or 1.
    /// `progress` is told how many are done, and of how many. An error from it ends the work.
    pub fn generated_arrays(
        &self,
        count: i64,
        progress: &dyn Fn(usize, usize) -> Result<()>,
    ) -> Result<[Tensor; 2]> {
        let size @ Size { rows, columns } = self.size();
        let planes = self.task.planes(size);
        let (given, answers) = match self.task {
            Task::Edge(_) => (1, 1),
            Task::Prey(_) => (Chase::PLANES.len(), 0),
            _ => (planes.inputs, planes.answers),
        };
        require_within(
            "count",
            count,
            1..=(MOST_BYTES / ((given + answers) * size.pixels()) as u64) as i64,
        )?;
        let (count, mut inputs, mut targets) = (count as usize, Vec::new(), Vec::new());
        if let Task::Prey(task) = &self.task {
            let sampler = PreySampler::balanced(task.generator, rows);
            let mut boards = BoardStream::new(sampler, self.seed, Purpose::Training);
            for index in 0..count {
                progress(index, count)?;
                let (chase, race) = boards.get(index as u64);
                inputs.extend(chase.barriers.on.iter().map(|&on| u8::from(on)));
                for places in [&[chase.prey][..], &chase.predators, &[chase.shelter]] {
                    inputs
                        .extend((0..size.pixels()).map(|pixel| u8::from(places.contains(&pixel))));
                }
                targets.push(race.decision() as u8);
            }
        } else {
            let mut samples = self.samples(None, Purpose::Training, None);
            for index in 0..count {
                progress(index, count)?;
                let sample =
                    samples.poll(index as u64, Deadline::NEVER).expect("there is no deadline");
                inputs.extend(
                    sample.inputs[..given * size.pixels()]
                        .iter()
                        .map(|&value| u8::from(value > 0.0)),
                );
                targets.extend(sample.targets.into_iter().map(u8::from));
            }
        }
        let tensor = |planes, values| {
            let shape = match planes {
                0 => vec![count],
                1 => vec![count, rows, columns],
                _ => vec![count, planes, rows, columns],
            };
            Tensor { shape, values: Values::Bytes(values) }
        };
        Ok([tensor(given, inputs), tensor(answers, targets)])
    }
}
