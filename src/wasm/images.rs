//! Autoencoders at work on images.

use super::{network, parsed};
use crate::grid::Size;
use crate::tasks::{data, images};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// A square drawing as an image of the data set, of which `examples` are some.
#[wasm_bindgen(js_name = drawnImage)]
pub fn drawn_image(drawing: &[u8], data: JsValue, examples: &[u8]) -> super::Result<Vec<u8>> {
    let (from, data) =
        (Size::square(drawing.len().isqrt()), parsed::<data::DataInfo>("data", data)?);
    Ok(match data.is_mnist() {
        true => images::centred(&drawing[..from.pixels()], from, data.size()),
        false => images::like_examples(drawing, from, data.size(), examples),
    })
}

#[wasm_bindgen]
pub fn reconstruct(
    source: JsValue,
    weights: Option<Vec<f32>>,
    classifier: Option<Vec<f32>>,
    images: &[u8],
    silence: JsValue,
) -> Result<JsValue, JsValue> {
    let outcome =
        network(source, weights)?.reconstruct(images, classifier, parsed("silence", silence)?)?;
    Ok(super::scene::with_arrays(
        &outcome,
        &[("pixels", Uint8Array::from(&outcome.pixels[..]).into())],
    ))
}

#[cfg(feature = "candle")]
#[wasm_bindgen]
pub struct Importance(crate::inspect::Importance);

#[cfg(feature = "candle")]
#[wasm_bindgen]
impl Importance {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, weights: Option<Vec<f32>>) -> super::Result<Self> {
        Ok(Self(crate::inspect::Importance::new(network(source, weights)?)))
    }

    /// Gives the maps so far.
    pub fn add(&mut self, images: &[u8]) -> super::Result<JsValue> {
        self.0.add(images).map(|()| super::to_js(&self.0.maps))
    }
}
