//! Recipes for the range and decision networks.

use super::{DISCOVER, PLAIN, Recipe};
use crate::engine::{Loss, Optimiser};
use crate::experiment::{Growth, Net, Reads, Schedule, Training};

/// The paper gives no budget for this task.
const PAPER: Training = Training { samples: 1_000_000, ..PLAIN };

/// With the connectedness recipe's own clip, about 0.002% of pixels stay wrong. A higher rate cures
/// that too, but loses one seed in ten.
const RANGE: Training = Training { clip: 0.01, ..DISCOVER };

const LOCAL: Training = Training {
    samples: 16_000,
    loss: Loss::CrossEntropy,
    rate: 1e-2,
    schedule: Schedule::Linear,
    fall: 1.0,
    ..PLAIN
};

const MAPS: Training = Training {
    samples: 640_000,
    batch: 256,
    optimiser: Optimiser::Muon,
    rate: 5e-3,
    muon_rate: 0.02,
    weight_decay: 5e-5,
    ..LOCAL
};

pub fn apply(recipe: Recipe, net: &mut Net) -> Training {
    let Some(decision) = &mut net.decision else {
        return match recipe {
            Recipe::Quick | Recipe::Final => {
                Training { grow: Some(Growth { from: 1, to: net.depth }), ..RANGE }
            }
            Recipe::Paper => PAPER,
        };
    };
    let paper = Training { loss: Loss::CrossEntropy, rate: 1e-4, weight_decay: 1e-3, ..PAPER };
    let train;
    (train, net.input_offset, decision.range_scale, decision.shelter_scale) =
        match (recipe, decision.reads) {
            (Recipe::Paper, _) => (paper, 0.0, 1.0, 1.0),
            // An offset of 1 makes each map zero where it is empty.
            (Recipe::Quick | Recipe::Final, Reads::Maps) => (MAPS, 1.0, 0.05, 2.0),
            (Recipe::Quick | Recipe::Final, Reads::Shelter) => (LOCAL, 0.0, 1.0, 1.0),
        };
    train
}
