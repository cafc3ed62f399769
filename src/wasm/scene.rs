//! What the page draws: boards to start from, and one kind of scene for each lab.
//!
//! Every scene has an `overview`, and a `frame` for any step. Without a step, that is the frame
//! at which the scene rests.

use super::{Result, budget, experiment, from_js, network, parsed, to_js};
use crate::experiment::{NetKind, Task};
use crate::grid::{Board, Pattern, Record, Size};
use crate::inspect;
use crate::tags::sandbox::Outcome;
use crate::tasks::prey::Chase;
use js_sys::{Float32Array, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

fn to_bytes(board: Board) -> Vec<u8> {
    board.on.into_iter().map(u8::from).collect()
}

/// `side` is the length of a row.
pub(super) fn board(side: usize, cells: &[u8]) -> Result<Board> {
    let size = Size { rows: cells.len() / side.max(1), columns: side };
    Board::check_size("size", size)?;
    Ok(Board::from_fn(size, |pixel| cells[pixel] != 0))
}

/// Its rows, and for a chase its pieces too.
pub(super) fn checked_board(record: &Record) -> Result<JsValue> {
    Ok(match Chase::is_in(record) {
        true => to_js(&Chase::read(record)?.to_text()),
        false => to_js(&serde_json::json!({ "rows": record.board()?.to_rows() })),
    })
}

#[wasm_bindgen(js_name = checkBoard)]
pub fn check_board(board: JsValue) -> Result<JsValue> {
    let record = Record::new(String::new(), parsed("board", board)?);
    checked_board(&record).map_err(|error| error.within("board"))
}

/// A connectedness board's pixels, or a chase.
#[wasm_bindgen(js_name = exampleBoard)]
pub fn example_board(source: JsValue, side: usize, seed: u32) -> Result<JsValue> {
    Board::check_size("size", Size::square(side))?;
    Ok(match experiment(source, JsValue::UNDEFINED)?.task {
        Task::Edge(task) => {
            let board = task.generator.example(side, 2 * side, seed.into());
            Uint8Array::from(&to_bytes(board)[..]).into()
        }
        Task::Prey(task) => to_js(&task.generator.example(side, seed.into()).to_text()),
        _ => JsValue::UNDEFINED,
    })
}

#[wasm_bindgen(js_name = patternBoard)]
pub fn pattern_board(pattern: JsValue, side: usize) -> Result<Vec<u8>> {
    Board::check_size("size", Size::square(side))?;
    Ok(to_bytes(from_js::<Pattern>("pattern", pattern)?.draw(side)))
}

#[wasm_bindgen]
pub struct EdgeScene(inspect::Scene);

#[wasm_bindgen]
impl EdgeScene {
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: JsValue,
        weights: Option<Vec<f32>>,
        side: usize,
        cells: &[u8],
    ) -> Result<Self> {
        inspect::Scene::new(network(source, weights)?, board(side, cells)?).map(Self)
    }

    pub fn frame(
        &mut self,
        step: Option<usize>,
        milliseconds: u32,
    ) -> std::result::Result<JsValue, JsValue> {
        let frame = self.0.frame(step.unwrap_or(usize::MAX), budget(milliseconds));
        let object = to_js(&frame);
        Reflect::set(&object, &"values".into(), &Float32Array::from(&frame.values[..]))?;
        Reflect::set(&object, &"errors".into(), &Uint8Array::from(&frame.errors[..]))?;
        Ok(object)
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
