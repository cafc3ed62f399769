//! The core as a worker sees it. Only this file knows JavaScript.

use crate::experiment::{Edits, Experiment};
use crate::grid::{Board, Pattern, Size};
use crate::inspect::{self, Description, Network};
use crate::train::{self, Checkpoint};
use crate::{Deadline, Error};
use js_sys::{Float32Array, Reflect, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::time::Duration;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, Error>;

impl From<Error> for JsValue {
    /// Bad input is an `Error` named `InvalidInput`, whose message is `field: reason`.
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        if matches!(error, Error::Invalid { .. }) {
            thrown.set_name("InvalidInput");
        }
        thrown.into()
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    value.serialize(&serializer).expect_throw("the limits keep every number safe")
}

fn from_js<T: DeserializeOwned>(field: &str, value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|cause| Error::invalid(field, format!("is not plain data ({cause})")))
}

/// `edits` is a list of `[field, value]` pairs, or undefined.
fn experiment(source: JsValue, edits: JsValue) -> Result<Experiment> {
    let edits: Option<Vec<Value>> = from_js::<Value>("set", edits)?.as_array().cloned();
    let pair = |pair: Value| (pair[0].as_str().unwrap_or_default().to_owned(), pair[1].clone());
    let edits: Edits = edits.into_iter().flatten().map(pair).collect();
    Experiment::resolve(&from_js("experiment", source)?, &edits)
}

fn budget(milliseconds: u32) -> Deadline {
    Deadline::after(Duration::from_millis(milliseconds.into()))
}

fn to_bytes(board: Board) -> Vec<u8> {
    board.on.into_iter().map(u8::from).collect()
}

#[wasm_bindgen]
pub fn describe(source: JsValue, edits: JsValue) -> Result<JsValue> {
    Ok(to_js(&Description::of(experiment(source, edits)?)))
}

#[wasm_bindgen(js_name = describeCheckpoint)]
pub fn describe_checkpoint(bytes: &[u8]) -> Result<JsValue> {
    Ok(to_js(&Description::of(Checkpoint::from_bytes(bytes)?.experiment)))
}

#[wasm_bindgen(js_name = exampleBoard)]
pub fn example_board(source: JsValue, side: usize, seed: u32) -> Result<Vec<u8>> {
    Board::check_size("size", Size::square(side))?;
    let Experiment { task, .. } = experiment(source, JsValue::UNDEFINED)?;
    Ok(to_bytes(task.generator.example(side.max(3), 2 * side, seed.into())))
}

#[wasm_bindgen(js_name = patternBoard)]
pub fn pattern_board(pattern: JsValue, side: usize) -> Result<Vec<u8>> {
    Board::check_size("size", Size::square(side))?;
    Ok(to_bytes(from_js::<Pattern>("pattern", pattern)?.draw(side)))
}

#[wasm_bindgen]
pub struct Run(train::Run);

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue) -> Result<Self> {
        train::Run::new(experiment(source, JsValue::UNDEFINED)?).map(Self)
    }

    pub fn resume(checkpoint: &[u8]) -> Result<Self> {
        train::Run::resume(Checkpoint::from_bytes(checkpoint)?).map(Self)
    }

    pub fn advance(&mut self, milliseconds: u32) -> Result<JsValue> {
        Ok(to_js(&self.0.advance(budget(milliseconds))?))
    }

    /// The curve from point number `first` on.
    pub fn curve(&self, first: usize) -> JsValue {
        to_js(&self.0.curve().get(first..).unwrap_or_default())
    }

    pub fn baselines(&self) -> JsValue {
        to_js(self.0.curve_baselines())
    }

    pub fn weights(&mut self) -> Result<Vec<f32>> {
        self.0.weights()
    }

    pub fn checkpoint(&mut self) -> Result<Vec<u8>> {
        Ok(self.0.checkpoint()?.to_bytes())
    }

    pub fn result(&self) -> Result<JsValue> {
        Ok(to_js(&self.0.result()?))
    }
}

#[wasm_bindgen]
pub struct Scene(inspect::Scene);

#[wasm_bindgen]
impl Scene {
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: JsValue,
        weights: Option<Vec<f32>>,
        side: usize,
        cells: &[u8],
    ) -> Result<Self> {
        let size = Size::square(side);
        Board::check_size("size", size)?;
        let board = Board::from_fn(size, |pixel| cells.get(pixel).is_some_and(|&cell| cell != 0));
        let network = Network::new(experiment(source, JsValue::UNDEFINED)?, weights)?;
        inspect::Scene::new(network, board).map(Self)
    }

    /// Without a step, the last.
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

    pub fn reading(&self) -> JsValue {
        to_js(&self.0.reading())
    }

    pub fn unit(&mut self, pixel: usize) -> Result<JsValue> {
        Ok(to_js(&self.0.unit(pixel)?))
    }
}

#[wasm_bindgen]
pub struct StepBench(train::StepBench);

#[wasm_bindgen]
impl StepBench {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, edits: JsValue) -> Result<Self> {
        train::StepBench::new(experiment(source, edits)?).map(Self)
    }

    pub fn step(&mut self) -> Result<f32> {
        self.0.step()
    }
}
