//! A run's network, as `Wirelab.run` gives it to scripts.

use super::{Result, from_js, parsed, to_js};
use crate::Error;
use crate::files::{Array, Tensor, Values};
use crate::grid::Record;
use crate::inspect::{Answerer, Network};
use crate::train::Checkpoint;
use js_sys::{Float32Array, Float64Array, Object, Reflect, Uint8Array};
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

fn object(fields: impl IntoIterator<Item = (String, JsValue)>) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).expect_throw("a new object takes any field");
    }
    object.into()
}

fn tensor(Tensor { shape, values }: Tensor) -> JsValue {
    let data = match values {
        Values::Bytes(values) => Uint8Array::from(&values[..]).into(),
        Values::Floats(values) => Float32Array::from(&values[..]).into(),
        Values::Doubles(values) => Float64Array::from(&values[..]).into(),
    };
    object([("shape".into(), to_js(&shape)), ("data".into(), data)])
}

#[wasm_bindgen(js_name = namedWeights)]
pub fn named_weights(checkpoint: &[u8]) -> Result<JsValue> {
    let named = Checkpoint::from_bytes(checkpoint)?.named_weights();
    Ok(object(named.into_iter().map(|(name, weights)| (name, tensor(weights)))))
}

/// With `data`, `boards` is the shape of that array. Without, it is a list of boards.
#[wasm_bindgen(js_name = askModel)]
pub fn ask_model(
    checkpoint: &[u8],
    for_activity: bool,
    boards: JsValue,
    data: Option<Vec<f64>>,
    steps: JsValue,
) -> Result<JsValue> {
    let checkpoint = Checkpoint::from_bytes(checkpoint)?;
    let network = Network::of(&checkpoint)?;
    let (mut answerer, progress) =
        (Answerer::new(network, parsed("steps", steps)?)?, &|_, _| Ok(()));
    if let Some(data) = data {
        let (name, shape) = (String::from("boards"), parsed::<Vec<u64>>("boards.shape", boards)?);
        let count = shape.iter().fold(1u64, |all, &length| all.saturating_mul(length));
        if count != data.len() as u64 {
            return Err(Error::invalid(
                "boards.data",
                format!("has {} values, and the shape needs {count}", data.len()),
            ));
        }
        let array = Array::of_numbers(&name, &shape, &data)?;
        return Ok(tensor(match for_activity {
            true => answerer.activity_on_array(name, array, progress)?,
            false => answerer.answer_array(name, array, progress)?.0,
        }));
    }
    let boards: Vec<Map<String, Value>> =
        crate::document::parse(from_js("boards", boards)?, "boards")?;
    let record = |(index, fields)| Record::new(format!("boards[{index}]"), fields);
    let records: Vec<_> = boards.into_iter().enumerate().map(record).collect();
    if for_activity {
        return answerer.activity_on_records(&records, progress).map(tensor);
    }
    let mut answered = Vec::new();
    for batch in records.chunks(answerer.batch()) {
        let mut batch = batch.to_vec();
        answerer.answer(&mut batch)?;
        answered.extend(batch.into_iter().map(|record| record.fields));
    }
    Ok(to_js(&answered))
}
