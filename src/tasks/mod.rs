//! The tasks: generators, labels and error breakdowns.

pub mod edge;
pub mod images;
pub mod prey;
mod stream;

pub use stream::{BLOCK, BoardStream, Sampler};

use std::collections::BTreeMap;

/// Named figures of merit. Rates are fractions.
pub type Metrics = BTreeMap<String, f64>;

/// `part / whole`, or 0 where there is nothing to get wrong.
pub(crate) fn rate(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}
