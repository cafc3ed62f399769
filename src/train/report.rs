//! What a run says about itself.

use crate::engine::EngineKind;
use crate::experiment::Experiment;
use crate::tasks::{Baselines, Metrics};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Unfinished,
    Finished,
    /// Training met NaN or infinity and stopped, with its last good weights.
    Diverged,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CurvePoint {
    pub samples: u64,
    /// The depth that training had reached. The metrics are always at `net.depth`.
    pub depth: usize,
    /// The mean training loss since the point before.
    pub loss: Option<f64>,
    /// On the validation boards.
    pub metrics: Metrics,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub samples: u64,
    pub total: u64,
    /// Time spent computing, without pauses.
    pub seconds: f64,
    /// Whether the result is ready.
    pub done: bool,
    /// How many have ended.
    pub attempts: usize,
    /// The one that is running now.
    pub engine: EngineKind,
    /// Whether it can do nothing until the GPU answers.
    pub waiting: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunResult {
    pub experiment: Experiment,
    /// The one that ran; `webgpu` if the GPU did any part.
    pub engine: EngineKind,
    pub status: Status,
    pub samples: u64,
    pub seconds: f64,
    /// Of the weights as little-endian 32-bit floats, in the layout's order.
    pub weights_sha256: String,
    /// On the test boards.
    pub metrics: Metrics,
    pub baselines: Baselines,
    pub neurons: usize,
    pub parameters: usize,
    /// Anything that a reader of the numbers should know.
    pub notes: Vec<String>,
    /// If the experiment makes attempts, each one that it made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub attempts: Option<Vec<Attempt>>,
}

/// One training from fresh weights.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attempt {
    /// Of its starting weights.
    pub seed: u64,
    /// For a rule: what its channels started at, and whether they had memory.
    pub start: Option<u8>,
    pub memory: Option<bool>,
    pub samples: u64,
    /// On the validation boards, at its end.
    pub metrics: Metrics,
    /// Whether the run's weights are from this one.
    pub kept: bool,
}
