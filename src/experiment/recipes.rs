//! Whole ways of training each network: the authors', and one that fits a browser.

use super::{Experiment, Growth, NetKind, Schedule, Target, Training};
use crate::engine::{Loss, Optimiser};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Recipe {
    Quick,
    /// The settings in Larsen and Druckmann's released code, for this network and depth.
    Paper,
}

const PAPER_DEPTHS: [u64; 8] = [2, 3, 5, 10, 15, 20, 25, 30];

/// The winners of the authors' searches at those depths, as learning rate and batch.
#[rustfmt::skip]
const PAPER_SEARCHES: [(NetKind, [(f64, u64); 8]); 3] = [
    (NetKind::Deep, [(4.5e-4, 178), (2e-4, 39), (1.9e-4, 102), (1.4e-4, 99), (7.3e-5, 115), (2.6e-5, 151), (4.7e-5, 225), (2.9e-5, 166)]),
    (NetKind::InputAugmented, [(5.6e-5, 90), (2.2e-4, 114), (1.1e-4, 114), (1.7e-4, 142), (8.1e-5, 55), (6.3e-5, 226), (1e-4, 91), (9.6e-5, 205)]),
    (NetKind::Tied, [(3e-4, 203), (5.4e-4, 188), (6.8e-4, 240), (1.7e-4, 171), (1.4e-4, 84), (1.8e-4, 49), (5.3e-4, 112), (3.4e-4, 142)]),
];

/// The authors' settings for the masked networks, which the other recipes depart from.
pub(super) const PLAIN: Training = Training {
    samples: 250_000_000,
    batch: 32,
    loss: Loss::Mse,
    target: Target::Final,
    optimiser: Optimiser::Adam,
    rate: 1e-3,
    muon_rate: 0.03,
    weight_decay: 0.0,
    clip: 0.0,
    warmup: 0,
    schedule: Schedule::Constant,
    fall: 0.5,
    grow: None,
};

const DISCOVER: Training = Training {
    samples: 32_000,
    loss: Loss::CrossEntropy,
    target: Target::Reachable,
    rate: 0.03,
    clip: 0.1,
    schedule: Schedule::Linear,
    fall: 1.0 / 3.0,
    grow: Some(Growth { from: 2, to: 12 }),
    ..PLAIN
};

const DENSE: Training = Training {
    samples: 500_000,
    batch: 1024,
    loss: Loss::CrossEntropy,
    optimiser: Optimiser::Muon,
    rate: 3e-3,
    warmup: 50,
    schedule: Schedule::Linear,
    ..PLAIN
};

/// Minus the mean pixel of the paper's boards, which are 76% off.
const CENTRING: f64 = 0.52;

impl Recipe {
    /// Replaces the experiment's training, and the choices about the network that go with it.
    pub fn apply(self, experiment: &mut Experiment) {
        let net = &mut experiment.net;
        let dense = PAPER_SEARCHES.iter().find(|(kind, _)| *kind == net.kind);
        net.skips = None;
        net.tags = net.tags.filter(|_| net.kind == NetKind::Tags);
        net.shared = net.kind == NetKind::Tags || (self == Self::Quick && net.kind.is_masked());
        net.input_offset = if self == Self::Quick && dense.is_some() { CENTRING } else { 0.0 };
        experiment.train = match (self, net.kind, dense) {
            (_, NetKind::Tags, _) => Training { samples: 0, ..PLAIN },
            (Self::Quick, _, Some(_)) => DENSE,
            (Self::Quick, NetKind::Square, _) => {
                Training { samples: 48_000, rate: 0.02, ..DISCOVER }
            }
            (Self::Quick, ..) => DISCOVER,
            (Self::Paper, _, None) => PLAIN,
            (Self::Paper, kind, Some((_, winners))) => {
                let by_depth = PAPER_DEPTHS.iter().zip(winners);
                let nearest = by_depth.min_by_key(|(depth, _)| depth.abs_diff(net.depth));
                let (&depth, &(rate, batch)) = nearest.expect("the table has rows");
                let weight_decay = if (kind, depth) == (NetKind::Deep, 30) { 2e-4 } else { 1e-5 };
                Training { rate, batch, weight_decay, ..PLAIN }
            }
        };
    }

    /// The recipe that an experiment follows, however long it trains for.
    pub fn of(experiment: &Experiment) -> Option<Self> {
        [Self::Quick, Self::Paper].into_iter().find(|recipe| {
            let mut followed = experiment.clone();
            recipe.apply(&mut followed);
            followed.train.samples = experiment.train.samples;
            followed == *experiment
        })
    }
}
