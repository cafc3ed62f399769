//! Noise on what units pass on, and silenced units.
//!
//! Each draw is keyed by where it is used, so a run that resumes or a watch that seeks gets the same.

use crate::net::{Activation, Shape};
use crate::random::{Purpose, Random};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Disturbance {
    /// The standard deviation of what is added to a unit's value on its way to other units.
    pub noise: f32,
    /// The chance that a unit is silenced. On a grid, a pixel's channels go together.
    pub lesion: f64,
    /// Pixels that are silenced in any case.
    pub silenced: Vec<usize>,
    pub seed: u64,
    /// Counts boards or batches, so that each has its own noise and loses other units.
    pub trial: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Draw {
    Noise,
    Lesion,
    TrainingNoise,
}

impl Disturbance {
    pub fn silences(&self) -> bool {
        self.lesion > 0.0 || !self.silenced.is_empty()
    }

    pub(super) fn stream(&self, draw: Draw, index: usize) -> Random {
        let block = (draw as u64) << 62 ^ self.trial << 24 ^ index as u64;
        Random::new(self.seed, Purpose::Disturbance, block)
    }

    pub(super) fn add_noise(&self, values: &mut [f32], random: &mut Random) {
        values.iter_mut().for_each(|value| *value += self.noise * random.bell());
    }

    /// For each pixel of a part, or each unit of a flat one, whether it is silenced.
    pub(super) fn silenced_pixels(&self, shape: Shape, part: usize) -> Vec<bool> {
        let mut random = self.stream(Draw::Lesion, part);
        let mut lost: Vec<_> =
            (0..shape.size().pixels()).map(|_| random.chance(self.lesion)).collect();
        for &pixel in self.silenced.iter().filter(|_| !shape.is_flat()) {
            lost.get_mut(pixel).into_iter().for_each(|lost| *lost = true);
        }
        lost
    }
}

/// What a silenced unit is held at: the bottom of its range, if that has one.
pub(super) fn silence(activation: Activation) -> f32 {
    if activation == Activation::Tanh { -1.0 } else { 0.0 }
}
