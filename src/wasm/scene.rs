//! What the page draws: boards to start from, and one kind of scene for each lab.
//!
//! Every scene has an `overview`, and a `frame` for any step. Without a step, that is the frame
//! at which the scene rests.

use super::{Result, budget, from_js, network, parsed, to_js, unedited};
use crate::error::{Error, require_within};
use crate::experiment::{Experiment, NetKind, Task};
use crate::grid::{Board, MAX_SIDE, Pattern, Record, Size};
use crate::inspect::{self, Example};
use crate::random::Purpose;
use crate::tags::sandbox::Outcome;
use crate::tasks::prey::Chase;
use js_sys::{Float32Array, Int32Array, Reflect, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

pub(super) fn board(board: JsValue) -> Result<Board> {
    Board::from_rows(&parsed::<Example>("board", board)?.rows)
}

/// Pixels go to the page as typed arrays, beside the rest of their frame.
pub(super) fn with_arrays(frame: &impl Serialize, arrays: &[(&str, JsValue)]) -> JsValue {
    let object = to_js(frame);
    for (name, array) in arrays {
        Reflect::set(&object, &(*name).into(), array).unwrap_throw();
    }
    object
}

/// Its rows, and for a chase its pieces too.
pub(super) fn checked_board(record: &Record) -> Result<JsValue> {
    Ok(match Chase::is_in(record) {
        true => to_js(&Chase::read(record)?.to_text()),
        false => to_js(&serde_json::json!({ "rows": record.board()?.to_rows() })),
    })
}

#[wasm_bindgen(js_name = checkBoard)]
pub fn check_board(source: JsValue, board: JsValue) -> Result<JsValue> {
    let Experiment { task, net, .. } = unedited(source)?;
    if matches!(task, Task::Grid(_) | Task::Own(_))
        || net.kind == NetKind::Rule && !matches!(task, Task::Prey(_))
    {
        let example = parsed("board", board)?;
        let sample = inspect::Legend::of(&task).map(|legend| legend.sample(&task, &example));
        return sample.transpose().map(|_| to_js(&example)).map_err(|error| error.within("board"));
    }
    let record = Record::new(String::new(), parsed("board", board)?);
    checked_board(&record).map_err(|error| error.within("board"))
}

/// A board of the task, on which its answer is worth seeing.
#[wasm_bindgen(js_name = exampleBoard)]
pub fn example_board(source: JsValue, side: usize, seed: u32) -> Result<JsValue> {
    let task = unedited(source)?.task.resized(side as u64);
    require_within("size", side, 3..=MAX_SIDE)?;
    let rows = match task {
        Task::Edge(task) => task.generator.example(side, 2 * side, seed.into()).to_rows(),
        Task::Prey(task) => return Ok(to_js(&task.generator.example(side, seed.into()).to_text())),
        Task::Grid(named) => {
            let draw = |index| named.draw(&mut named.stream(seed.into(), Purpose::Display, index));
            named.task().most_marked((0..4).map(draw)).to_rows()
        }
        _ => return Err(Error::invalid("task", "has no generator")),
    };
    Ok(to_js(&Example { rows, answer: None }))
}

#[wasm_bindgen(js_name = patternBoard)]
pub fn pattern_board(pattern: JsValue, side: usize) -> Result<JsValue> {
    Board::check_size("size", Size::square(side))?;
    let rows = from_js::<Pattern>("pattern", pattern)?.draw_with_distractor(side).to_rows();
    Ok(to_js(&Example { rows, answer: None }))
}

pub(super) fn rule_frame(frame: &inspect::RuleFrame, rows: &[i32]) -> JsValue {
    let bytes = |name, pixels: &[u8]| (name, Uint8Array::from(pixels).into());
    let rows = ("rows", Int32Array::from(rows).into());
    with_arrays(
        frame,
        &[
            bytes("marks", &frame.marks),
            bytes("errors", &frame.errors),
            bytes("levels", &frame.levels),
            rows,
        ],
    )
}

#[wasm_bindgen]
pub struct RuleScene(inspect::RuleScene);

#[wasm_bindgen]
impl RuleScene {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, weights: Option<Vec<f32>>, board: JsValue) -> Result<Self> {
        inspect::RuleScene::new(&network(source, weights)?, &parsed("board", board)?).map(Self)
    }

    pub fn frame(&mut self, step: Option<usize>, milliseconds: u32) -> JsValue {
        rule_frame(&self.0.frame(step.unwrap_or(usize::MAX), budget(milliseconds)), &[])
    }

    pub fn overview(&self) -> JsValue {
        to_js(&self.0.beyond)
    }
}

#[wasm_bindgen]
pub struct EdgeScene(inspect::EdgeScene);

#[wasm_bindgen]
impl EdgeScene {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, weights: Option<Vec<f32>>, rows: JsValue) -> Result<Self> {
        inspect::EdgeScene::new(network(source, weights)?, board(rows)?).map(Self)
    }

    pub fn frame(&mut self, step: Option<usize>, milliseconds: u32) -> JsValue {
        let frame = self.0.frame(step.unwrap_or(usize::MAX), budget(milliseconds));
        let (values, errors) = (Float32Array::from(&frame.values[..]), &frame.errors[..]);
        with_arrays(
            &frame,
            &[("values", values.into()), ("errors", Uint8Array::from(errors).into())],
        )
    }

    pub fn overview(&self) -> JsValue {
        to_js(&self.0.reading())
    }

    pub fn unit(&mut self, pixel: usize) -> Result<JsValue> {
        Ok(to_js(&self.0.unit(pixel)?))
    }
}

#[wasm_bindgen]
pub struct ChaseScene {
    scene: inspect::ChaseScene,
    rest: usize,
}

#[wasm_bindgen]
impl ChaseScene {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, weights: Option<Vec<f32>>, board: JsValue) -> Result<Self> {
        let network = network(source, weights)?;
        let fields = parsed("board", board)?;
        let chase = Chase::read(&Record::new(String::new(), fields))?;
        let scene = inspect::ChaseScene::shown(&network, chase)?;
        let by_hand = network.experiment.net.kind == NetKind::Circuit;
        Ok(Self { rest: if by_hand { scene.deciding_step() } else { scene.last_step() }, scene })
    }

    pub fn overview(&self) -> JsValue {
        to_js(&self.scene.overview())
    }

    pub fn frame(&mut self, step: Option<usize>) -> JsValue {
        to_js(&self.scene.frame(step.unwrap_or(self.rest)))
    }
}

#[wasm_bindgen]
pub struct SandboxScene(Outcome);

#[wasm_bindgen]
impl SandboxScene {
    #[wasm_bindgen(constructor)]
    pub fn new(sandbox: JsValue) -> Result<Self> {
        Outcome::of(&parsed("sandbox", sandbox)?).map(Self)
    }

    pub fn overview(&self) -> JsValue {
        to_js(&self.0.overview)
    }

    pub fn frame(&self, step: Option<usize>) -> JsValue {
        to_js(&self.0.frame(step.unwrap_or(usize::MAX)))
    }
}
