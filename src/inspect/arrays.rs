//! Answering an array of boards with an array, shaped as the task's targets are.

use super::Answerer;
use super::answers::Question;
use crate::error::{Error, Result, require};
use crate::experiment::{Task, TaskKind};
use crate::files::{Array, counted};
use crate::grid::Board;
use crate::tasks::edge::input_planes;
use crate::tasks::own::{Coding, Form, Planes, Stack};

/// Answers in the values that the targets had, with the last axis running fastest.
pub struct Answers {
    pub shape: Vec<usize>,
    pub values: Vec<f64>,
    /// Whether every value that an answer can take fits in a byte.
    pub are_bytes: bool,
    pub unsettled: usize,
}

impl Answerer {
    pub fn answer_array(&mut self, name: String, mut array: Array) -> Result<Answers> {
        let task = self.experiment().task.clone();
        let own = task.own_boards().filter(|boards| boards.form != Form::Text);
        let takes_arrays = own.is_some() || matches!(task.kind(), TaskKind::Edge | TaskKind::Grid);
        require(takes_arrays, &name, "is an array, and this network's boards are JSON Lines")?;
        let (binary, planes) = (Coding::Kinds(vec![0.0, 1.0]), task.planes(task.size()));
        let given = if let Task::Edge(_) = task { 1 } else { planes.inputs };
        let inputs = own.map_or(vec![binary.clone(); given], |boards| boards.inputs.clone());
        let answers = own.map_or(vec![binary; planes.answers], |boards| boards.answers.clone());
        let form = own.map_or(
            if planes.answers > 1 { Form::PlanesFirst } else { Form::NoPlanes },
            |boards| boards.form,
        );

        let is_single = array.shape.len() == 2;
        if is_single {
            array.shape.insert(0, 1);
        }
        let fits = |axis: usize| array.shape.get(axis) == Some(&inputs.len());
        let is_planes_last = fits(3) && (!fits(1) || form == Form::PlanesLast);
        let stack = Stack::new(name, array, is_planes_last)?;
        let reason = format_args!(
            "has {}, and this network reads {}",
            counted(stack.planes(), "plane"),
            inputs.len()
        );
        require(stack.planes() == inputs.len(), &stack.name, reason)?;
        let size = stack.size(0);
        self.network.check_board(size).map_err(|error| error.within(&stack.name))?;

        let question = |board: usize| {
            let mut planes = Vec::new();
            for (plane, coding) in inputs.iter().enumerate() {
                let values = stack.plane(board, plane);
                planes.extend(coding.inputs(&values).map_err(|pixel| {
                    let reason = format!(
                        "board {board}, from 0, has {}, and this network knows {:?}",
                        values[pixel],
                        coding.kinds()
                    );
                    Error::invalid(&stack.name, reason)
                })?);
            }
            if let Task::Edge(_) = task {
                planes = input_planes(&Board::from_fn(size, |pixel| planes[pixel] > 0.0));
            }
            Ok(Question { size, planes })
        };
        let (mut values, mut unsettled) = (Vec::new(), 0);
        for first in (0..stack.count()).step_by(self.batch()) {
            let questions: Vec<_> =
                (first..stack.count()).take(self.batch()).map(question).collect::<Result<_>>()?;
            for answer in self.ask(&questions)? {
                let planes = decoded(&answers, &answer.calls, size.pixels());
                match form {
                    Form::PlanesLast => values.extend(
                        (0..size.pixels())
                            .flat_map(|pixel| planes.iter().map(move |plane| plane[pixel])),
                    ),
                    _ => values.extend(planes.concat()),
                }
                unsettled += usize::from(answer.is_unsettled);
            }
        }
        let shape = match form {
            Form::PlanesFirst => vec![stack.count(), answers.len(), size.rows, size.columns],
            Form::PlanesLast => vec![stack.count(), size.rows, size.columns, answers.len()],
            Form::NoPlanes | Form::Text => vec![stack.count(), size.rows, size.columns],
        };
        let mut kinds = answers.iter().flat_map(Coding::kinds);
        let are_bytes = kinds.all(|&kind| f64::from(kind as u8) == kind);
        Ok(Answers { shape: shape[usize::from(is_single)..].into(), values, are_bytes, unsettled })
    }
}

/// Each plane of the targets. Where two marks are on, the first wins.
fn decoded(codings: &[Coding], calls: &[bool], pixels: usize) -> Vec<Vec<f64>> {
    let mut planes = calls.chunks(pixels);
    let decode = |coding: &Coding| {
        let own: Vec<_> = planes.by_ref().take(coding.answer_planes()).collect();
        (0..pixels)
            .map(|pixel| own.iter().position(|plane| plane[pixel]).map_or(0, |kind| kind + 1))
            .map(|kind| coding.kinds()[kind])
            .collect()
    };
    codings.iter().map(decode).collect()
}
