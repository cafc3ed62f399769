//! Looking inside a network, and rewiring it.

use super::data::Dataset;
use super::scene::rule_frame;
use super::{Result, network, parsed, to_js, unedited};
use crate::inspect::{self, TableRow};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn explain(
    source: JsValue,
    weights: Option<Vec<f32>>,
    data: Option<Dataset>,
) -> Result<JsValue> {
    Ok(to_js(&network(source, weights)?.explain(data.as_ref().map(|data| &data.0))?))
}

#[wasm_bindgen(js_name = tableInWords)]
pub fn table_in_words(source: JsValue, table: JsValue) -> Result<Vec<String>> {
    let rows: Vec<TableRow> = parsed("table", table)?;
    inspect::table_in_words(&unedited(source)?, &rows)
}

#[wasm_bindgen(js_name = tableDifferences)]
pub fn table_differences(tables: JsValue) -> Result<Option<usize>> {
    let [ours, theirs]: [inspect::Explanation; 2] = parsed("table", tables)?;
    Ok(inspect::differences(&ours, &theirs))
}

#[wasm_bindgen(js_name = spelledOut)]
pub fn spelled_out(source: JsValue) -> Result<JsValue> {
    Ok(to_js(&unedited(source)?.spelled_out()?.to_value()))
}

#[wasm_bindgen]
pub struct ActivityScene(inspect::ActivityScene);

#[wasm_bindgen]
impl ActivityScene {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, weights: Option<Vec<f32>>, preparation: JsValue) -> Result<Self> {
        inspect::ActivityScene::new(&network(source, weights)?, &parsed("board", preparation)?)
            .map(Self)
    }

    pub fn overview(&mut self) -> JsValue {
        to_js(&self.0.population())
    }

    pub fn frame(&mut self, step: Option<usize>) -> JsValue {
        let (frame, rows) = self.0.frame(step.unwrap_or(usize::MAX));
        rule_frame(&frame, &rows)
    }

    pub fn npy(&mut self) -> Result<Vec<u8>> {
        self.0.npy()
    }

    pub fn csv(&mut self) -> Result<Vec<u8>> {
        self.0.csv()
    }
}
