//! The perceptron and the pyramid.

use super::scene::board;
use super::{Result, to_js};
use crate::tags::{self, LARGEST_COUNTED, Pyramid};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    /// The last one built, since drawing asks it about one board after another.
    static BUILT: RefCell<Option<tags::Perceptron>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
pub fn perceptron(rows: JsValue) -> Result<JsValue> {
    let board = board(rows)?;
    let kept = BUILT.take().filter(|built| built.size() == board.size);
    let built = kept.map_or_else(|| tags::Perceptron::build(board.size.columns), Ok)?;
    let answer = built.answer(&board);
    BUILT.set(Some(built));
    Ok(to_js(&answer?))
}

/// In decimal digits, since a number would lose the last of them. Undefined if it is too large to count.
#[wasm_bindgen(js_name = perceptronUnits)]
pub fn perceptron_units(side: usize) -> Option<String> {
    (side <= LARGEST_COUNTED).then(|| tags::hidden_units(side).to_string())
}

#[wasm_bindgen]
pub fn pyramid(rows: JsValue) -> Result<JsValue> {
    Ok(to_js(&Pyramid::on(&board(rows)?)))
}
