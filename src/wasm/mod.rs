//! The core as a worker sees it. Only this module knows JavaScript.

#[cfg(feature = "training")]
mod baselines;
#[cfg(feature = "training")]
mod data;
#[cfg(feature = "training")]
mod files;
#[cfg(feature = "webgpu")]
mod gpu;
#[cfg(feature = "training")]
mod homework;
#[cfg(feature = "training")]
mod images;
#[cfg(feature = "training")]
mod inside;
#[cfg(feature = "training")]
mod model;
#[cfg(feature = "training")]
mod run;
mod scene;
#[cfg(feature = "training")]
mod study;

use crate::experiment::{Edits, Experiment};
use crate::inspect::{Description, Network};
use crate::study::Speeds;
use crate::tags::sandbox::{self, Sandbox};
use crate::{Deadline, Error};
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
        match error {
            Error::Invalid { .. } => thrown.set_name("InvalidInput"),
            Error::LeftOut => thrown.set_name("LeftOut"),
            Error::Engine(_) | Error::Gpu(_) => {}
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

fn unedited(source: JsValue) -> Result<Experiment> {
    experiment(source, JsValue::UNDEFINED)
}

fn network(source: JsValue, weights: Option<Vec<f32>>) -> Result<Network> {
    Network::new(unedited(source)?, weights)
}

/// Reads one of the core's own types.
fn parsed<T: DeserializeOwned>(field: &str, value: JsValue) -> Result<T> {
    crate::document::parse(from_js(field, value)?, field)
}

fn budget(milliseconds: u32) -> Deadline {
    Deadline::after(Duration::from_millis(milliseconds.into()))
}

#[wasm_bindgen]
pub fn describe(source: JsValue, edits: JsValue) -> Result<JsValue> {
    Ok(to_js(&Description::of(experiment(source, edits)?)))
}

/// Roughly how long one run of it takes.
#[wasm_bindgen(js_name = typicalSeconds)]
pub fn typical_seconds(source: JsValue) -> Result<f64> {
    Ok(Speeds::TYPICAL.run(&unedited(source)?))
}

#[wasm_bindgen(js_name = resolveSandbox)]
pub fn resolve_sandbox(source: JsValue) -> Result<JsValue> {
    Ok(to_js(&Sandbox::resolve(from_js("experiment", source)?)?))
}

#[wasm_bindgen(js_name = sandboxPresets)]
pub fn sandbox_presets() -> JsValue {
    to_js(&sandbox::presets())
}
