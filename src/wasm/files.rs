//! The files that a page opens and saves.

use super::{Result, parsed, to_js, unedited};
use crate::experiment::{Task, TaskKind};
use crate::export;
use crate::files::{Array, Format};
use crate::inspect::{Description, Example, Legend, Network};
use crate::study::Job;
use crate::tasks::data::Form;
use crate::train::{Checkpoint, CurvePoint};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct SavedRun(Checkpoint);

#[wasm_bindgen]
impl SavedRun {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Checkpoint::from_bytes(bytes).map(Self)
    }

    pub fn description(&self) -> JsValue {
        to_js(&Description::of(self.0.experiment.clone()))
    }

    pub fn weights(&self) -> Vec<f32> {
        self.0.weights()
    }

    pub fn samples(&self) -> f64 {
        self.0.samples() as f64
    }

    pub fn curve(&self) -> JsValue {
        to_js(&self.0.curve())
    }

    pub fn imported(&self) -> bool {
        self.0.is_imported()
    }

    /// Its name in a study.
    pub fn key(&self) -> String {
        Job::key_of_checkpoint(&self.0)
    }
}

/// Without weights, for a network that needs no training.
#[wasm_bindgen(js_name = checkpointOf)]
pub fn checkpoint_of(source: JsValue, weights: Option<Vec<f32>>) -> Result<Vec<u8>> {
    let untrained = Checkpoint::untrained(unedited(source)?)?;
    Ok(match weights {
        Some(weights) => untrained.with_imported_weights(&weights)?.to_bytes(),
        None => untrained.to_bytes(),
    })
}

#[wasm_bindgen]
pub fn pytorch(source: JsValue) -> Result<String> {
    export::pytorch(&unedited(source)?)
}

#[wasm_bindgen(js_name = curvesCsv)]
pub fn curves_csv(curve: JsValue, title: Option<String>) -> Result<Vec<u8>> {
    Ok(export::curves_csv(&parsed::<Vec<CurvePoint>>("curve", curve)?, title.as_deref()))
}

/// The first board in a file, and what was understood of the file. With a rule's experiment, it
/// is a board of that rule's task.
#[wasm_bindgen(js_name = readBoard)]
pub fn read_board(bytes: &[u8], rule: JsValue) -> Result<Vec<JsValue>> {
    let rule = (!rule.is_undefined()).then(|| unedited(rule)).transpose()?;
    let task = rule.as_ref().map(|rule| &rule.task).filter(|task| task.kind() != TaskKind::Edge);
    let legend = task.and_then(Legend::of);
    let is_of_arrays = task.and_then(Task::own_boards).is_some_and(|own| own.form != Form::Text);
    if let (Some(rule), Some(legend), true) =
        (&rule, &legend, is_of_arrays && Format::of(bytes) == Format::Npy)
    {
        let (name, network) = ("the array".to_owned(), Network::new(rule.clone(), None)?);
        let board =
            network.board_in(legend, name.clone(), Array::from_npy(&name, bytes.to_vec())?)?;
        let summary = format!("Read a board of {}×{}.", board.rows.len(), board.rows[0].len());
        return Ok(vec![to_js(&board), summary.into()]);
    }
    let alphabet = task.zip(legend.as_ref()).map(|(task, legend)| legend.alphabet(task));
    let mut boards = crate::grid::read_boards_of(bytes, &alphabet.unwrap_or_default())?;
    let first = boards.next().ok_or(crate::Error::invalid("the file", "has no boards"))??;
    let checked = || match task.zip(legend) {
        Some((task, legend)) => {
            let rows = first.lines("rows")?.into_iter().map(String::from).collect();
            let example = Example { rows, answer: None };
            legend.sample(task, &example).map(|_| to_js(&example))
        }
        None => super::scene::checked_board(&first),
    };
    let board = checked().map_err(|error| error.within(&first.place))?;
    let mut summary = boards.summary();
    if boards.next().is_some() {
        summary += " This is the file's first board. The command line takes them all.";
    }
    Ok(vec![board, summary.into()])
}

/// A board of the user's own task, as the `.npy` file that its network answers.
#[wasm_bindgen(js_name = boardArray)]
pub fn board_array(rule: JsValue, board: JsValue) -> Result<Vec<u8>> {
    let network = Network::new(unedited(rule)?, None)?;
    let legend = Legend::of(&network.experiment.task);
    let legend =
        legend.ok_or(crate::Error::invalid("task", "has too many kinds of pixel to draw"))?;
    let array = network.array_of(&legend, &parsed("board", board)?)?;
    Ok(array.to_npy().expect_throw("it is written to memory"))
}
