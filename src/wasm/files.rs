//! The files that a page opens and saves.

use super::{Result, experiment, parsed, to_js};
use crate::export;
use crate::inspect::Description;
use crate::study::Job;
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

    pub fn imported(&self) -> bool {
        self.0.is_imported()
    }

    /// Its name in a study.
    pub fn key(&self) -> String {
        Job::key_of_checkpoint(&self.0)
    }
}

/// For a network that needs no training, or has had none.
#[wasm_bindgen(js_name = untrainedCheckpoint)]
pub fn untrained_checkpoint(source: JsValue) -> Result<Vec<u8>> {
    Ok(Checkpoint::untrained(experiment(source, JsValue::UNDEFINED)?)?.to_bytes())
}

#[wasm_bindgen]
pub fn pytorch(source: JsValue) -> Result<String> {
    export::pytorch(&experiment(source, JsValue::UNDEFINED)?)
}

#[wasm_bindgen(js_name = curvesCsv)]
pub fn curves_csv(curve: JsValue, title: Option<String>) -> Result<Vec<u8>> {
    Ok(export::curves_csv(&parsed::<Vec<CurvePoint>>("curve", curve)?, title.as_deref()))
}

/// The first board in a file, and what was understood of the file.
#[wasm_bindgen(js_name = readBoard)]
pub fn read_board(bytes: &[u8]) -> Result<Vec<JsValue>> {
    let mut boards = crate::grid::read_boards(bytes)?;
    let first = boards.next().ok_or(crate::Error::invalid("the file", "has no boards"))??;
    let board = super::scene::checked_board(&first).map_err(|error| error.within(&first.place))?;
    let mut summary = boards.summary();
    if boards.next().is_some() {
        summary += " This is the file's first board. The command line takes them all.";
    }
    Ok(vec![board, summary.into()])
}
