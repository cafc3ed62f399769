//! Which pixels the shallow and the hierarchical units of each layer depend on.
//!
//! The paper does not say how it measured that, so there are two usual ways: the size of a unit's
//! gradient at the input, and of that gradient times the input.

use super::{Network, UnitKind};
use crate::engine::input_gradients;
use crate::error::Result;
use crate::tasks::images::brightness;
use serde::Serialize;

/// Means over the images so far, so that the maps can be shown as they sharpen.
pub struct Importance {
    network: Network,
    pub maps: ImportanceMaps,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportanceMaps {
    pub images: usize,
    pub mean_image: Vec<f32>,
    /// From layer 2.
    pub layers: Vec<LayerImportance>,
}

/// Each is a mean over the shallow units, then one over the hierarchical units; it is zero where
/// the layer has none.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LayerImportance {
    pub gradient: [Vec<f32>; 2],
    pub gradient_times_input: [Vec<f32>; 2],
}

impl Importance {
    pub fn new(network: Network) -> Self {
        let blank = vec![0.0; network.experiment.size().pixels()];
        let pair = [blank.clone(), blank.clone()];
        let layer = LayerImportance { gradient: pair.clone(), gradient_times_input: pair };
        let layers = vec![layer; network.experiment.net.depth as usize - 1];
        Self { network, maps: ImportanceMaps { images: 0, mean_image: blank, layers } }
    }

    pub fn add(&mut self, images: &[u8]) -> Result<()> {
        let pixels = self.network.check_images(images)?.size().pixels();
        let inputs: Vec<_> = images.iter().copied().map(brightness).collect();
        let ImportanceMaps { images: seen, mean_image, layers } = &mut self.maps;
        let kept = *seen as f32 / (*seen + images.len() / pixels) as f32;
        *seen += images.len() / pixels;
        let all = layers
            .iter_mut()
            .flat_map(|layer| layer.gradient.iter_mut().chain(&mut layer.gradient_times_input));
        all.chain([&mut *mean_image]).flatten().for_each(|mean| *mean *= kept);

        let share = 1.0 / *seen as f32;
        add_to(mean_image, inputs.iter().copied(), share);
        for (blocks, layer) in (2..).zip(layers) {
            let wiring = self.network.experiment.wiring().truncated(blocks);
            let parts = &wiring.output().parts;
            let owners: Vec<_> =
                parts.iter().flat_map(|part| vec![part; part.shape.units()]).collect();
            input_gradients(&wiring, &self.network.weights, &inputs, |unit, gradients| {
                let kind = UnitKind::of(owners[unit]) as usize;
                let share = share / owners[unit].shape.units() as f32;
                add_to(&mut layer.gradient[kind], gradients.iter().copied(), share);
                let products =
                    gradients.iter().zip(&inputs).map(|(gradient, input)| gradient * input);
                add_to(&mut layer.gradient_times_input[kind], products, share);
            })?;
        }
        Ok(())
    }
}

/// Adds the sizes of `values`, which are map after map.
fn add_to(map: &mut [f32], values: impl Iterator<Item = f32>, share: f32) {
    let mut values = values.peekable();
    while values.peek().is_some() {
        map.iter_mut().zip(&mut values).for_each(|(mean, value)| *mean += share * value.abs());
    }
}
