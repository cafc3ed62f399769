//! Data sets.

use super::{Result, parsed, to_js, unedited};
use crate::inspect::Legend;
use crate::tasks::{data, own};
use js_sys::Uint8Array;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Dataset(pub(super) Arc<data::Dataset>);

#[wasm_bindgen]
impl Dataset {
    #[wasm_bindgen(constructor)]
    pub fn new(info: JsValue, packed: Vec<u8>) -> Result<Self> {
        Ok(Self(Arc::new(data::Dataset::from_packed(parsed("data", info)?, packed)?)))
    }

    /// Another handle on the same images, for a call that takes its argument.
    pub fn share(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    #[wasm_bindgen(js_name = testImages)]
    pub fn test_images(&self) -> Uint8Array {
        // Written straight to JavaScript, since this module's memory would never shrink again.
        let pixels = self.0.info.size().pixels() as u32;
        let all = Uint8Array::new_with_length(self.0.info.test as u32 * pixels);
        for (start, image) in (0..).step_by(pixels as usize).zip(self.test_indices()) {
            all.subarray(start, start + pixels).copy_from(&self.0.pixels(image));
        }
        all
    }

    #[wasm_bindgen(js_name = testLabels)]
    pub fn test_labels(&self) -> Vec<u8> {
        self.test_indices().map(|image| self.0.label(image)).collect()
    }

    /// The first few of the user's own boards for training, and then one for testing.
    pub fn examples(&self, source: JsValue, count: u32) -> Result<JsValue> {
        let legend = Legend::of(&unedited(source)?.task);
        let indices = (0..self.0.info.train.min(count.into())).chain([self.0.info.train]);
        let example = |index| Some(legend.as_ref()?.example(&own::unpack(&self.0, index as usize)));
        Ok(to_js(&indices.filter_map(example).collect::<Vec<_>>()))
    }

    fn test_indices(&self) -> impl Iterator<Item = usize> {
        (0..self.0.info.test as usize).map(|number| self.0.test_index(number))
    }
}

/// Gives `[experiment, info, packed, summary]`, where the experiment is the one on these files. A
/// name with a slash in it is of a file from a folder.
#[wasm_bindgen(js_name = packData)]
pub fn pack_data(
    source: JsValue,
    names: Vec<String>,
    contents: Vec<Uint8Array>,
) -> Result<Vec<JsValue>> {
    let path = |name: String| data::DataPath { is_from_folder: name.contains('/'), name };
    let (experiment, paths) = (unedited(source)?, names.into_iter().map(path).collect::<Vec<_>>());
    let data::Reading { data, summary } =
        experiment.task.read_data(&paths, |index| Ok(contents[index].to_vec()))?;
    let (experiment, info) = (to_js(&experiment.given(&data.info)?), to_js(&data.info));
    Ok(vec![experiment, info, Uint8Array::from(&data.into_packed()[..]).into(), summary.into()])
}

/// The text of two files of boards, for training and for testing.
#[wasm_bindgen(js_name = drawnFiles)]
pub fn drawn_files(examples: JsValue, is_turned: bool) -> Result<Vec<String>> {
    own::drawn_files(&parsed::<Vec<_>>("examples", examples)?, is_turned).map(Vec::from)
}
