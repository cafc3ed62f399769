//! Runs, and the benchmark's bare step.

use super::{Result, budget, experiment, to_js};
use crate::train::{self, Checkpoint};
use wasm_bindgen::prelude::*;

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
