//! Answering an array of boards with an array, shaped as the task's targets are.

use super::answers::Question;
use super::{Answerer, Example, Legend, Network};
use crate::error::{Error, Result, require};
use crate::experiment::Task;
use crate::files::{Array, Tensor, Values, counted};
use crate::grid::{Board, Record, Size};
use crate::tasks::Sample;
use crate::tasks::data::{Coding, Form};
use crate::tasks::edge::input_planes;
use crate::tasks::own::{Planes, Stack};
use crate::tasks::prey::Chase;
use serde_json::json;

/// Told how many boards are done, and of how many. An error from it ends the work.
pub type Progress<'a> = &'a dyn Fn(usize, usize) -> Result<()>;

/// An array that has been checked against a network.
pub(super) struct BoardArray {
    pub stack: Stack,
    /// Whether it was one board, with no axis that counts them.
    pub is_single: bool,
    task: Task,
    /// By plane.
    inputs: Vec<Coding>,
    answers: Vec<Coding>,
    /// That of the answers.
    form: Form,
    /// For images, the value of white.
    white: f64,
}

impl BoardArray {
    pub fn new(network: &Network, name: String, mut array: Array) -> Result<Self> {
        let task = network.experiment.task.clone();
        let own = task.own_boards();
        let reason = "is an array, and this network's boards are rows of text";
        require(own.is_none_or(|boards| boards.form != Form::Text), &name, reason)?;
        let (binary, planes) = (Coding::Kinds(vec![0.0, 1.0]), task.planes(task.size()));
        let given = match task {
            Task::Edge(_) => 1,
            Task::Prey(_) => Chase::PLANES.len(),
            _ => planes.inputs,
        };
        let inputs = own.map_or(vec![binary.clone(); given], |boards| boards.inputs.clone());
        let answers = own.map_or(vec![binary; planes.answers], |boards| boards.answers.clone());
        let usual = if planes.answers > 1 { Form::PlanesFirst } else { Form::NoPlanes };
        let form = own.map_or(usual, |boards| boards.form);
        // Fractions that overshoot 1 a little are refused, and not read as nearly black.
        let is_bright = |index| array.number(index) >= 2.0;
        let is_in_bytes = matches!(task, Task::Images(_)) && (0..array.count()).any(is_bright);

        let is_single = array.shape.len() == if inputs.len() > 1 { 3 } else { 2 };
        let whole_shape = array.shape.clone();
        if is_single {
            array.shape.insert(0, 1);
        }
        let fits = |axis: usize| array.shape.get(axis) == Some(&inputs.len());
        let is_planes_last = fits(3) && (!fits(1) || own.is_some_and(|boards| boards.planes_last));
        let stack = Stack::new(name, array, is_planes_last)?;
        let planes = counted(inputs.len(), "plane");
        let reason =
            format_args!("has the shape {whole_shape:?}, and this network reads {planes} a board");
        require(stack.planes() == inputs.len(), &stack.name, reason)?;
        network.check_board(stack.size(0)).map_err(|error| error.within(&stack.name))?;
        let white = if is_in_bytes { 255.0 } else { 1.0 };
        Ok(Self { stack, is_single, task, inputs, answers, form, white })
    }

    fn size(&self) -> Size {
        self.stack.size(0)
    }

    fn refuse(&self, board: usize, reason: impl std::fmt::Display) -> Error {
        Error::invalid(&self.stack.name, format!("board {board}, from 0, {reason}"))
    }

    pub fn question(&self, board: usize) -> Result<Question> {
        let (size, mut planes) = (self.size(), Vec::new());
        for (plane, coding) in self.inputs.iter().enumerate() {
            let values = self.stack.plane(board, plane);
            if let Task::Images(_) = self.task {
                if let Some(value) = values.iter().find(|value| !(0.0..=self.white).contains(value))
                {
                    return Err(self
                        .refuse(board, format!("has {value}; images go from 0 to 1, or to 255")));
                }
                planes.extend(values.iter().map(|value| (value / self.white) as f32));
                continue;
            }
            planes.extend(coding.inputs(&values).map_err(|pixel| {
                self.refuse(
                    board,
                    format!("has {}, and this network knows {coding}", values[pixel]),
                )
            })?);
        }
        if let Task::Edge(_) = self.task {
            planes = input_planes(&Board::from_fn(size, |pixel| planes[pixel] > 0.0));
        }
        Ok(Question { size, planes })
    }

    pub fn chase(&self, board: usize) -> Result<Record> {
        let Question { size, planes } = self.question(board)?;
        let plane = |plane: usize| {
            Board::from_fn(size, |pixel| planes[plane * size.pixels() + pixel] > 0.0)
        };
        let [prey, predators, shelter] = [1, 2, 3].map(|index| plane(index).pixels_that_are(true));
        let (&[prey], &[shelter]) = (&prey[..], &shelter[..]) else {
            let reason = format!(
                "needs one prey and one shelter; its planes are {}",
                Chase::PLANES.join(", ")
            );
            return Err(self.refuse(board, reason));
        };
        let text = json!(Chase { barriers: plane(0), prey, predators, shelter }.to_text());
        let place = format!("{}: board {board}, from 0", self.stack.name);
        Ok(Record::new(place, text.as_object().cloned().unwrap_or_default()))
    }
}

/// For the user's own task from arrays: between an array of one board, and the lab's rows.
impl Network {
    /// Of several, the first.
    pub fn board_in(&self, legend: &Legend, name: String, array: Array) -> Result<Example> {
        let Question { size, planes } = BoardArray::new(self, name, array)?.question(0)?;
        let sample = Sample {
            size,
            inputs: planes,
            targets: vec![false; size.pixels()],
            mask: None,
            reached: None,
        };
        Ok(Example { answer: None, ..legend.example(&sample) })
    }

    pub fn array_of(&self, legend: &Legend, Example { rows, .. }: &Example) -> Result<Tensor> {
        let rows: Vec<_> = rows.iter().map(String::as_str).collect();
        let (Size { rows, columns }, kinds) = legend.kinds_in(&rows)?;
        let pixels: Vec<_> = kinds.iter().filter_map(|&kind| legend.values.get(kind)).collect();
        let planes = legend.values.first().map_or(0, Vec::len);
        let is_planes_last =
            self.experiment.task.own_boards().is_some_and(|boards| boards.planes_last);
        let plane = |plane| pixels.iter().map(move |values| values[plane]);
        let (shape, values) = match planes {
            1 => (vec![rows, columns], plane(0).collect()),
            _ if is_planes_last => {
                (vec![rows, columns, planes], pixels.iter().copied().flatten().copied().collect())
            }
            _ => (vec![planes, rows, columns], (0..planes).flat_map(plane).collect()),
        };
        Ok(Tensor { shape, values: Values::Doubles(values) })
    }
}

impl Answerer {
    /// Also gives how many of the boards it did not settle on.
    pub fn answer_array(
        &mut self,
        name: String,
        array: Array,
        progress: Progress,
    ) -> Result<(Tensor, usize)> {
        let boards = BoardArray::new(&self.network, name, array)?;
        let (count, size, decides) =
            (boards.stack.count(), boards.size(), self.experiment().net.decides());
        let (mut values, mut unsettled) = (Vec::new(), 0);
        for first in (0..count).step_by(self.batch()) {
            progress(first, count)?;
            let batch = (first..count).take(self.batch());
            if let Task::Prey(_) = boards.task {
                let mut records = batch.map(|board| boards.chase(board)).collect::<Result<_>>()?;
                self.answer(&mut records)?;
                for record in &records {
                    unsettled += usize::from(record.get("settled").is_some());
                    values.extend(outcome_of_chase(record, decides)?.into_iter().map(f64::from));
                }
                continue;
            }
            let questions: Vec<_> =
                batch.map(|board| boards.question(board)).collect::<Result<_>>()?;
            if let Task::Images(_) = boards.task {
                values.extend(
                    self.outputs(&questions)?
                        .concat()
                        .into_iter()
                        .map(|value| boards.white * f64::from(value)),
                );
                continue;
            }
            for answer in self.ask(&questions)? {
                let planes = decoded(&boards.answers, &answer.calls, size.pixels());
                match boards.form {
                    Form::PlanesLast => values.extend(
                        (0..size.pixels())
                            .flat_map(|pixel| planes.iter().map(move |plane| plane[pixel])),
                    ),
                    _ => planes.iter().for_each(|plane| values.extend(plane)),
                }
                unsettled += usize::from(answer.is_unsettled);
            }
        }
        let (Size { rows, columns }, planes) = (size, boards.answers.len());
        let mut shape = match (&boards.task, boards.form) {
            (Task::Prey(_), _) if decides => vec![count],
            (Task::Prey(_), _) => vec![count, 2, rows, columns],
            (_, Form::PlanesFirst) => vec![count, planes, rows, columns],
            (_, Form::PlanesLast) => vec![count, rows, columns, planes],
            (_, Form::NoPlanes | Form::Text) => vec![count, rows, columns],
        };
        shape.drain(..usize::from(boards.is_single));
        let mut kinds = boards.answers.iter().flat_map(Coding::kinds);
        let values = match boards.task {
            Task::Images(_) => Values::Floats(values.iter().map(|&value| value as f32).collect()),
            _ if kinds.all(|&kind| f64::from(kind as u8) == kind) => {
                Values::Bytes(values.iter().map(|&value| value as u8).collect())
            }
            _ => Values::Doubles(values),
        };
        Ok((Tensor { shape, values }, unsettled))
    }
}

/// Whether the prey runs, or else the prey's range and then the predators'.
fn outcome_of_chase(record: &Record, decides: bool) -> Result<Vec<bool>> {
    if decides {
        return Ok(vec![record.get("decision").is_some_and(|decision| decision == "run")]);
    }
    let range = |name| Board::from_rows(&record.lines(name)?).map(|board| board.on);
    Ok([range("prey_range")?, range("predator_range")?].concat())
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
