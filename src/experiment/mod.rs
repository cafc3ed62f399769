//! The one document that the page, the command line and checkpoints all carry.

mod document;
#[cfg(feature = "training")]
mod generated;
mod limits;
mod memory;
mod net;
mod network;
pub mod presets;
mod recipes;
mod samples;
mod study;
mod study_presets;
mod sweep;
mod task;

pub use document::Edits;
pub use memory::MEMORY_LIMIT;
pub use net::{DecisionNet, Net, NetKind, Reads, ShannNet, TrainedRanges};
pub use recipes::Recipe;
pub use study::{Scale, Search, SearchRange, Study};
pub use sweep::{Cell, Fields};
pub use task::{BoardTask, ImageTask, NamedTask, OwnTask, Task, TaskKind};

use crate::engine::{EngineKind, Loss, Optimiser, Precision};

use serde::{Deserialize, Serialize};

/// Rises when a stored document needs migrating.
pub const VERSION: u64 = 1;

/// Rises when a change alters the bits that an experiment gives on `simd`.
pub const NUMERICS: u64 = 1;

/// Complete in itself: nothing is left to a preset or a default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    pub version: u64,
    pub numerics: u64,
    /// The user's name for it. It changes no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub title: Option<String>,
    /// Decides the starting weights and the training boards.
    pub seed: u64,
    pub engine: EngineKind,
    pub task: Task,
    pub net: Net,
    pub train: Training,
    pub eval: Evaluation,
    /// With this, the rest is what a study's runs start from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    #[cfg_attr(not(feature = "training"), serde(skip_deserializing))]
    pub study: Option<Study>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Training {
    pub samples: u64,
    pub batch: u64,
    pub loss: Loss,
    pub target: Target,
    pub optimiser: Optimiser,
    /// Adam's learning rate.
    pub rate: f64,
    pub muon_rate: f64,
    pub weight_decay: f64,
    /// The longest that the gradient may be. 0 clips nothing.
    pub clip: f64,
    /// Steps over which the rates rise from 0.
    pub warmup: u64,
    pub schedule: Schedule,
    /// The last share of the run, over which the rates fall to 0.
    pub fall: f64,
    /// Train a recurrent network at a growing depth in place of `net.depth`.
    pub grow: Option<Growth>,
    /// How slowly Adam forgets the gradient's squares. Left out, 0.999.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub beta2: Option<f64>,
    /// Whether a gradient that is shorter than `clip` is stretched to that length.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub normalise: Option<bool>,
    /// Boards grow from this side to `task.size` in three stages, and the steps in proportion.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub first_size: Option<u64>,
    /// For a rule: the loss is the mean over so many last steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub last_steps: Option<u64>,
    /// For a rule: half of the batches first run for up to so many steps, with no gradient.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub head_start: Option<u64>,
    /// Train afresh up to so many times, until one is exact on the validation boards.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub attempts: Option<u64>,
    /// Whether a rule's attempts also take turns at each start and memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub vary_attempts: Option<bool>,
    /// As `eval.noise`, while it trains.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub noise: Option<f64>,
    /// Left out, `f32`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub precision: Option<Precision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// The answer, as in the paper.
    Final,
    /// What is reachable in as many steps as the network takes. It tells the network more.
    Reachable,
    /// The next state of the task's hand-derived rule, from the one before. It tells far more.
    Stepwise,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Schedule {
    Constant,
    Linear,
    Cosine,
}

/// The depth moves geometrically from `from` to `to` over the run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Growth {
    pub from: u64,
    pub to: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Evaluation {
    /// Decides the held-out boards. It is apart from the run's seed so that runs can be compared
    /// on the same boards.
    pub seed: u64,
    /// How many times the curve is measured after the start.
    pub points: u64,
    /// Boards for each point of the curve.
    pub validation: u64,
    /// Boards for the result.
    pub test: u64,
    /// Further depths at which a range network is tested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depths: Option<Vec<u64>>,
    /// For images.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classifier: Option<Classifier>,
    /// Whether a network that can settle is tested once it has, and not at `net.depth`. Left out,
    /// only a rule is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settle: Option<bool>,
    /// More boards, for the result and for each attempt, if the network settles on any size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub larger: Option<Larger>,
    /// In the final test, the standard deviation of the noise on what each unit passes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<f64>,
    /// In the final test, the share of the units that are silenced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lesion: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Larger {
    pub size: u64,
    pub boards: u64,
}

/// At each point of the curve, a fresh linear classifier is trained on each frozen layer.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Classifier {
    pub steps: u64,
    pub batch: u64,
    pub rate: f64,
    /// For one more, on the final top layer, that is trained to convergence. 0 leaves it out.
    pub converging_steps: u64,
}
