//! Whole ways of training each network: the authors', and one that fits a browser.

mod edge;
mod prey;
pub(super) mod rule;

use super::{Experiment, Fields, Growth, Net, NetKind, Schedule, Target, TaskKind, Training};
use crate::document::differences;
use crate::engine::{Loss, Optimiser};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Recipe {
    Quick,
    /// The settings in the authors' released code, for this network and depth.
    Paper,
    /// As quick, but a masked connectedness network is told only the final answer.
    Final,
}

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
    beta2: None,
    normalise: None,
    first_size: None,
    last_steps: None,
    head_start: None,
    attempts: None,
    vary_attempts: None,
    noise: None,
    precision: None,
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

impl Recipe {
    /// Replaces the experiment's training, and the choices about the network that go with it.
    pub fn apply(self, experiment: &mut Experiment) {
        let old = experiment.net.clone();
        let fresh = Net::new(old.kind, old.depth);
        let mut net = Net {
            shared: fresh.shared || (self != Self::Paper && old.kind.is_masked()),
            tags: fresh.tags.map(|fresh| old.tags.unwrap_or(fresh)),
            decision: if old.kind == NetKind::Custom {
                old.decision
            } else {
                fresh.decision.map(|fresh| old.decision.unwrap_or(fresh))
            },
            shann: fresh.shann.map(|fresh| old.shann.unwrap_or(fresh)),
            rule: old.rule.filter(|_| old.kind == NetKind::Rule),
            wiring: old.wiring.filter(|_| old.kind == NetKind::Custom),
            radius: old.radius.filter(|_| old.kind.has_radius()),
            activation: old.activation,
            ..fresh
        };
        let is_rule = net.kind == NetKind::Rule
            || net.wiring.as_ref().is_some_and(|wiring| wiring.get("rule").is_some());
        experiment.train = match experiment.task.kind() {
            _ if net.kind.is_hand_derived() => Training { samples: 0, ..PLAIN },
            _ if is_rule => rule::apply(&experiment.task, &mut net),
            TaskKind::Edge | TaskKind::Grid | TaskKind::Own => {
                edge::apply(self, &experiment.task, &mut net)
            }
            TaskKind::Prey => prey::apply(self, &mut net),
            // The paper's own protocol is quick enough.
            TaskKind::Images => Training { samples: 25_000 * 64, batch: 64, ..PLAIN },
        };
        experiment.net = net;
    }

    /// The recipe that an experiment follows, however long it trains for, and in whichever precision.
    pub fn of(experiment: &Experiment) -> Option<Self> {
        let (recipe, departures) = Self::nearest(experiment);
        departures.is_empty().then_some(recipe)
    }

    /// The recipe that an experiment departs from in the fewest fields, and those fields.
    pub(super) fn nearest(experiment: &Experiment) -> (Self, Fields) {
        let departures = [Self::Quick, Self::Paper, Self::Final].map(|recipe| {
            let mut followed = experiment.clone();
            recipe.apply(&mut followed);
            followed.train.samples = experiment.train.samples;
            followed.train.precision = experiment.train.precision;
            (recipe, differences(&followed.to_value(), &experiment.to_value()))
        });
        departures.into_iter().min_by_key(|(_, fields)| fields.len()).expect("there are three")
    }
}
