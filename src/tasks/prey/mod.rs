//! Predator and prey: can the prey reach the shelter before any predator?

mod generator;
mod text;

pub use generator::{PreyGenerator, PreySampler};
pub use text::ChaseText;

use crate::grid::{Board, Size, UNREACHED, distances};
use serde::Serialize;

/// A board with its animals and shelter, each on an open pixel.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chase {
    pub barriers: Board,
    pub prey: usize,
    pub predators: Vec<usize>,
    pub shelter: usize,
}

/// In the order of a decision network's outputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Hide = 0,
    Run = 1,
}

/// The moves that each side needs to reach the shelter, if it can.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Race {
    pub prey: Option<u16>,
    pub predators: Option<u16>,
}

impl Chase {
    /// Its planes in an array.
    pub const PLANES: [&str; 4] = ["barriers", "prey", "predators", "shelter"];

    pub fn size(&self) -> Size {
        self.barriers.size
    }

    /// Where the prey's range and the predators' start.
    pub fn starts(&self) -> [&[usize]; 2] {
        [std::slice::from_ref(&self.prey), &self.predators]
    }

    pub fn distances_from(&self, starts: &[usize]) -> Vec<u16> {
        distances(self.size(), |pixel| !self.barriers.on[pixel], starts.iter().copied())
    }

    /// A range network's three planes: the open pixels, and twice the starts.
    pub fn range_inputs(&self, starts: &[usize]) -> [Vec<f32>; 3] {
        let open = super::signed(self.barriers.on.iter().map(|barrier| !barrier)).collect();
        let mut map = vec![-1.0; self.size().pixels()];
        starts.iter().for_each(|&start| map[start] = 1.0);
        [open, map.clone(), map]
    }

    /// Which pixels the predators can reach in `steps` moves.
    pub fn range_sample(&self, steps: usize) -> super::Sample {
        let distances = self.distances_from(&self.predators);
        super::Sample {
            size: self.size(),
            inputs: self.range_inputs(&self.predators).concat(),
            targets: distances.iter().map(|&distance| in_range(distance, steps)).collect(),
            mask: None,
            reached: Some(distances),
        }
    }

    pub fn race(&self) -> Race {
        let distance = self.distances_from(&[self.shelter]);
        let [prey, predators] = self.starts().map(|starts| {
            starts.iter().map(|&start| distance[start]).min().filter(|&moves| moves != UNREACHED)
        });
        Race { prey, predators }
    }
}

impl Decision {
    pub fn run_if(runs: bool) -> Self {
        if runs { Self::Run } else { Self::Hide }
    }
}

impl Race {
    /// Run only if the prey is strictly first.
    pub fn decision(self) -> Decision {
        Decision::run_if(self.prey.unwrap_or(UNREACHED) < self.predators.unwrap_or(UNREACHED))
    }
}

/// Whether a pixel at `distance` is in the range after `steps` moves.
pub fn in_range(distance: u16, steps: usize) -> bool {
    distance != UNREACHED && usize::from(distance) <= steps
}
