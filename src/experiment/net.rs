//! The `net` part of an experiment.

use super::{TaskKind, Training};
use crate::net::{Activation, RuleShape};
use crate::tags::TagWeights;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Net {
    pub kind: NetKind,
    /// Layers, or steps of a recurrent network.
    pub depth: u64,
    /// Whether a masked network has one set of weights for each kind of pixel.
    pub shared: bool,
    /// Added to every pixel of the input.
    pub input_offset: f64,
    /// For `deep`. Left out, it has skips from 15 layers, as in the paper.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skips: Option<bool>,
    /// For a masked network: it starts from a shared one that is first trained like this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pretrain: Option<Training>,
    /// For `tags`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<TagWeights>,
    /// For `decision`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<DecisionNet>,
    /// For `shann`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shann: Option<ShannNet>,
    /// For `rule`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<RuleShape>,
    /// For `custom`; see `net::document`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(type = "Record<string, unknown>", optional))]
    pub wiring: Option<serde_json::Value>,
    /// How far a pixel reads: in rows and columns for `square`, and in moves for `neighbours` and `rule`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<u64>,
    /// Of the hidden units, in place of the kind's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub activation: Option<Activation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum NetKind {
    Tags,
    Deep,
    InputAugmented,
    Tied,
    Square,
    Neighbours,
    /// The hand-derived ranges, and the two neurons that read them.
    Circuit,
    Range,
    Decision,
    /// An autoencoder: the SNN, the DNN or SHANN, by its depth and `d_in`.
    Shann,
    Rule,
    /// Spelled out in `net.wiring`.
    Custom,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ShannNet {
    pub width: u64,
    /// How many units of each layer after the first read the image.
    pub d_in: u64,
}

impl Default for ShannNet {
    fn default() -> Self {
        Self { width: 32, d_in: 16 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct DecisionNet {
    pub reads: Reads,
    pub units: u64,
    /// The network sees `scale × (value + net.input_offset)`, where values are ±1.
    pub range_scale: f64,
    pub shelter_scale: f64,
    /// Without it, the ranges are the hand-derived ones.
    pub ranges: Option<TrainedRanges>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Reads {
    /// Both ranges and the shelter, whole, as in the paper.
    Maps,
    /// Only the two ranges' values at the shelter.
    Shelter,
}

/// A range network that a run trains first, and then freezes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct TrainedRanges {
    pub seed: u64,
    pub depth: u64,
    pub shared: bool,
    pub input_offset: f64,
    pub train: Training,
}

impl Default for DecisionNet {
    fn default() -> Self {
        Self { reads: Reads::Maps, units: 25, range_scale: 1.0, shelter_scale: 1.0, ranges: None }
    }
}

impl NetKind {
    /// What the page calls it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Tags => "Tags",
            Self::Deep => "Deep",
            Self::InputAugmented => "Input-augmented",
            Self::Tied => "Tied, dense",
            Self::Square => "5×5 square",
            Self::Neighbours => "Neighbours",
            Self::Circuit => "Circuit",
            Self::Range => "Range",
            Self::Decision => "Decision",
            Self::Shann => "SHANN",
            Self::Rule => "Rule",
            Self::Custom => "Custom",
        }
    }

    pub fn suits(self, task: TaskKind) -> bool {
        match self {
            Self::Tags => task == TaskKind::Edge,
            Self::Circuit | Self::Range | Self::Decision => task == TaskKind::Prey,
            Self::Shann => task == TaskKind::Images,
            Self::Rule => task != TaskKind::Images,
            Self::Custom => true,
            _ => !matches!(task, TaskKind::Prey | TaskKind::Images),
        }
    }

    /// Whether it is one of the papers' networks that `net.shared` applies to.
    pub fn is_masked(self) -> bool {
        matches!(self, Self::Square | Self::Neighbours | Self::Range)
    }

    pub(super) fn can_share(self) -> bool {
        self.is_masked() || self.is_hand_derived()
    }

    /// That of a masked network's mask, in the paper.
    pub(crate) fn usual_radius(self) -> u64 {
        if self == Self::Square { 2 } else { 1 }
    }

    pub(super) fn has_radius(self) -> bool {
        matches!(self, Self::Square | Self::Neighbours | Self::Rule)
    }

    pub fn is_hand_derived(self) -> bool {
        matches!(self, Self::Tags | Self::Circuit)
    }
}

impl Net {
    pub fn new(kind: NetKind, depth: u64) -> Self {
        let shared = kind.is_hand_derived();
        let mut net = Self {
            kind,
            depth,
            shared,
            input_offset: 0.0,
            skips: None,
            pretrain: None,
            tags: None,
            decision: None,
            shann: None,
            rule: None,
            wiring: None,
            radius: None,
            activation: None,
        };
        net.add_own_settings();
        net
    }

    /// Fills in the settings that only this kind has, where they were left out.
    pub(super) fn add_own_settings(&mut self) {
        match self.kind {
            NetKind::Tags => _ = self.tags.get_or_insert_default(),
            NetKind::Decision => _ = self.decision.get_or_insert_default(),
            NetKind::Shann => _ = self.shann.get_or_insert_default(),
            NetKind::Rule => _ = self.rule.get_or_insert_default(),
            _ => {}
        }
    }

    /// Whether it is scored on a choice between run and hide, and not on pixels.
    pub fn decides(&self) -> bool {
        self.kind == NetKind::Circuit || self.decision.is_some()
    }

    /// The network that gives this one's ranges: itself, unless it is a decision network.
    pub fn range_net(&self) -> Self {
        match self.decision.map(|decision| decision.ranges) {
            None => self.clone(),
            Some(None) => Self::new(NetKind::Circuit, self.depth),
            Some(Some(TrainedRanges { depth, shared, input_offset, .. })) => {
                Self { shared, input_offset, ..Self::new(NetKind::Range, depth) }
            }
        }
    }
}
