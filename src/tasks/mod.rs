//! The tasks: generators, labels and error breakdowns.

pub mod data;
pub mod edge;
pub mod grid;
pub mod images;
mod metric;
pub mod own;
pub mod prey;
mod sample;
mod score;
mod stream;

pub use metric::Metric;
pub use sample::{Sample, Samples, signed};
pub use score::{Breakdown, LengthError, Scorer};
pub use stream::{BLOCK, BoardStream, Sampler};

use std::collections::BTreeMap;

/// Named figures of merit. Rates are fractions.
pub type Metrics = BTreeMap<String, f64>;

/// The metrics of answers that need no training, by name, on the same boards as the network's.
pub type Baselines = BTreeMap<String, Metrics>;

pub type Scores = (Metrics, Baselines);

/// `part / whole`, or 0 where there is nothing to get wrong.
pub(crate) fn rate(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// The tasks whose boards are generated.
pub fn generated() -> impl Iterator<Item = &'static str> {
    ["edge", "prey"].into_iter().chain(grid::TASKS.iter().map(|task| task.name))
}
