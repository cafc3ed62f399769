//! Runs, and the benchmark's bare step.

use super::data::Dataset;
use super::{Result, budget, experiment, parsed, to_js, unedited};
use crate::engine;
use crate::study::Job;
use crate::train::{self, Checkpoint, Status};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Run(train::Run, Option<Job>);

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, data: Option<Dataset>) -> Result<Self> {
        let start = Checkpoint::untrained(unedited(source)?)?;
        train::Run::on_data(start, data.map(|data| data.0)).map(|run| Self(run, None))
    }

    pub fn resume(checkpoint: &[u8], data: Option<Dataset>) -> Result<Self> {
        train::Run::on_data(Checkpoint::from_bytes(checkpoint)?, data.map(|data| data.0))
            .map(|run| Self(run, None))
    }

    /// One job of a study, from its stored checkpoint if that is of use.
    pub fn job(job: JsValue, saved: Option<Vec<u8>>, data: Option<Dataset>) -> Result<Self> {
        let job: Job = parsed("job", job)?;
        Ok(Self(job.start(saved.as_deref(), data.map(|data| data.0))?, Some(job)))
    }

    /// One attempt, for another worker's run.
    pub fn attempt(source: JsValue, index: usize, data: Option<Dataset>) -> Result<Self> {
        let experiment = unedited(source)?;
        train::Run::attempt(experiment, index, data.map(|data| data.0)).map(|run| Self(run, None))
    }

    #[wasm_bindgen(js_name = madeAttempt)]
    pub fn made_attempt(&self) -> Option<String> {
        serde_json::to_string(self.0.made_attempt()?).ok()
    }

    /// One that cannot be read is simply made again.
    pub fn offer(&mut self, made: &str) {
        serde_json::from_str(made).into_iter().for_each(|made| self.0.offer(made));
    }

    pub fn finding(&self) -> Result<JsValue> {
        Ok(to_js(&self.1.as_ref().map(|job| job.finding(&self.0)).transpose()?))
    }

    pub fn classifier(&self) -> Option<Vec<f32>> {
        self.0.classifier().map(<[f32]>::to_vec)
    }

    pub fn advance(&mut self, milliseconds: u32) -> Result<JsValue> {
        Ok(to_js(&self.0.advance(budget(milliseconds))?))
    }

    pub fn progress(&self) -> JsValue {
        to_js(&self.0.progress())
    }

    #[wasm_bindgen(js_name = isUnfinished)]
    pub fn is_unfinished(&self) -> bool {
        self.0.status() == Status::Unfinished
    }

    /// The curve from point number `first` on.
    pub fn curve(&self, first: usize) -> JsValue {
        to_js(&self.0.curve().get(first..).unwrap_or_default())
    }

    #[wasm_bindgen(js_name = engineNote)]
    pub fn engine_note(&self) -> Option<String> {
        self.0.engine_note().map(str::to_owned)
    }

    pub fn baselines(&self) -> JsValue {
        to_js(self.0.curve_baselines())
    }

    pub fn weights(&mut self) -> Result<Vec<f32>> {
        self.0.weights()
    }

    pub fn checkpoint(&mut self) -> Result<Vec<u8>> {
        match self.1 {
            Some(_) => Job::checkpoint(&mut self.0),
            None => Ok(self.0.checkpoint()?.to_bytes()),
        }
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
    pub fn new(source: JsValue, edits: JsValue, data: Option<Dataset>) -> Result<Self> {
        let start = Checkpoint::untrained(experiment(source, edits)?)?;
        train::StepBench::on_data(start, data.map(|data| data.0)).map(Self)
    }

    pub fn resume(checkpoint: &[u8]) -> Result<Self> {
        train::StepBench::on_data(Checkpoint::from_bytes(checkpoint)?, None).map(Self)
    }

    pub fn problem(&self) -> Result<JsValue> {
        Ok(to_js(&self.0.problem()?))
    }

    pub fn step(&mut self) -> Result<f32> {
        self.0.step()
    }
}

#[wasm_bindgen]
pub struct ProductBench(engine::ProductBench);

#[wasm_bindgen]
impl ProductBench {
    #[wasm_bindgen(constructor)]
    pub fn new(units: usize, lanes: usize) -> Self {
        Self(engine::ProductBench::new(units, lanes))
    }

    pub fn multiply(&mut self, in_integers: bool) -> usize {
        self.0.multiply(if in_integers { engine::Precision::Int16 } else { engine::Precision::F32 })
    }

    pub fn peak() -> usize {
        engine::ProductBench::peak()
    }
}
