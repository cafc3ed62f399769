//! Checking what was handed in.

use super::data::Dataset;
use super::{Result, budget, parsed, to_js};
use crate::homework::{self, CheckRow, Submission};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Check(homework::Check);

#[wasm_bindgen]
impl Check {
    /// Only a fault in the assignment is an error.
    #[wasm_bindgen(constructor)]
    pub fn new(
        file: String,
        bytes: &[u8],
        assignment: Option<Vec<u8>>,
        seconds: f64,
    ) -> Result<Self> {
        let assignment = assignment.as_deref().map(Submission::read).transpose();
        let assignment = assignment.map_err(|error| error.within("the assignment"))?;
        Ok(Self(homework::Check::new(file, Submission::read(bytes), assignment.as_ref(), seconds)))
    }

    /// What describes MNIST, if it has yet to be given.
    #[wasm_bindgen(js_name = lacksMnist)]
    pub fn lacks_mnist(&self) -> JsValue {
        to_js(&self.0.lacks().map(|(_, info)| info).filter(|info| info.is_mnist()))
    }

    pub fn give(&mut self, data: Dataset) {
        self.0.give(Ok(data.0));
    }

    /// Gives its row, or null.
    pub fn advance(&mut self, milliseconds: u32) -> JsValue {
        to_js(&self.0.advance(budget(milliseconds)))
    }
}

/// Gives the rows with their copies noted, and the same as CSV.
#[wasm_bindgen(js_name = checkedTable)]
pub fn checked_table(rows: JsValue) -> Result<JsValue> {
    let mut rows: Vec<CheckRow> = parsed("rows", rows)?;
    homework::note_copies(&mut rows);
    Ok(to_js(&(&rows, String::from_utf8_lossy(&homework::csv(&rows)))))
}
