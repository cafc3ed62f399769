//! An autoencoder on a few images, whole or with some of its units silenced.

use super::Network;
use crate::engine::{Batch, Engine, Job, Read, SimdEngine, State};
use crate::error::{Error, Result, require};
use crate::net::{Layout, Part, Source};
use crate::tasks::data::DataInfo;
use crate::tasks::images::brightness;
use crate::train::LinearClassifier;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum UnitKind {
    /// They read the image, as all of the first layer's do.
    Shallow = 0,
    /// They read the layer below.
    Hierarchical = 1,
}

/// The units of one kind in one layer, counted from 1. A network that has none is left whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Silence {
    pub layer: usize,
    pub units: UnitKind,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reconstructed {
    /// Image after image.
    #[serde(skip)]
    pub pixels: Vec<u8>,
    /// Each image's mean squared error.
    pub errors: Vec<f32>,
    /// Each image's class, if there is a classifier.
    pub guesses: Vec<u8>,
}

impl UnitKind {
    pub(super) fn of(part: &Part) -> Self {
        if part.paths[0].from == Source::Previous { Self::Hierarchical } else { Self::Shallow }
    }
}

impl Network {
    /// Checks that this is an autoencoder, and that `images` are whole ones of its size.
    pub(super) fn check_images(&self, images: &[u8]) -> Result<&DataInfo> {
        let data = self.experiment.task.data();
        let data = data.ok_or(Error::invalid("net.kind", "is a network for another task"))?;
        let whole = !images.is_empty() && images.len().is_multiple_of(data.size().pixels());
        require(whole, "images", format_args!("must each be {}", data.size())).map(|()| data)
    }

    pub fn reconstruct(
        &self,
        images: &[u8],
        classifier: Option<Vec<f32>>,
        silence: Option<Silence>,
    ) -> Result<Reconstructed> {
        let data = self.check_images(images)?;
        let (wiring, pixels) = (self.experiment.wiring(), data.size().pixels());
        let weights = self.silenced(silence);
        let mut batch = Batch::new(&wiring, images.len() / pixels, 1);
        for image in images.chunks(pixels) {
            batch.set_input(0, batch.count, image.iter().copied().map(brightness));
            batch.count += 1;
        }
        let mut engine = SimdEngine::new(&wiring, None, &State::fresh(weights));
        engine.run(Job::Forward { depth: 1, read: Read::Layers }, &batch)?;
        let (hidden, output) =
            engine.output().split_at(engine.output().len() - pixels * batch.lanes());

        let mut guesses = Vec::new();
        if let Some(weights) = classifier {
            let (width, classes) = (wiring.blocks[0].units(), data.classes.len());
            require(
                weights.len() == (width + 1) * classes,
                "classifier",
                "is for another network",
            )?;
            let mut classifier =
                LinearClassifier::new([width, classes], batch.count, 0, Some(weights));
            classifier.features().copy_from_slice(&hidden[hidden.len() - width * batch.lanes()..]);
            guesses.extend(classifier.guesses(batch.count)?);
        }
        let error = |lane| {
            let pairs = batch.lane(output, lane).zip(batch.lane(batch.input(0), lane));
            pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f32>() / pixels as f32
        };
        let values = (0..batch.count).flat_map(|lane| batch.lane(output, lane));
        Ok(Reconstructed {
            pixels: values.map(|value| (255.0 * value + 0.5) as u8).collect(),
            errors: (0..batch.count).map(error).collect(),
            guesses,
        })
    }

    /// The weights with those units' inputs cut, so that they stay at zero.
    fn silenced(&self, silence: Option<Silence>) -> Vec<f32> {
        let wiring = self.experiment.wiring();
        let layout = Layout::of(&wiring);
        let mut weights = self.weights.clone();
        let hidden =
            wiring.blocks.iter().zip(&layout.slots).take(self.experiment.net.depth as usize);
        for (layer, (block, slots)) in (1..).zip(hidden) {
            for (part, slots) in block.parts.iter().zip(slots) {
                if silence == Some(Silence { layer, units: UnitKind::of(part) }) {
                    for slot in
                        slots.paths.iter().flat_map(|path| [path.weight, path.bias]).flatten()
                    {
                        weights[layout.parameters[slot].range()].fill(0.0);
                    }
                }
            }
        }
        weights
    }
}
