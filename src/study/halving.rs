//! Successive halving: who goes on after each round.

use super::job::rank;
use crate::experiment::Fields;
use crate::tasks::Metric;
use serde::{Deserialize, Serialize};

/// One trial of a search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Candidate {
    #[cfg_attr(test, ts(type = "Record<string, number>"))]
    pub values: Fields,
    /// On the validation boards, after each round that it ran; null once it has diverged.
    pub scores: Vec<Option<f64>>,
    pub samples: u64,
    pub seconds: f64,
}

/// Those that have run `rounds` rounds, best first. A tie goes to the earlier.
pub(super) fn standings(candidates: &[Candidate], metric: Metric, rounds: usize) -> Vec<usize> {
    let mut standing: Vec<_> =
        (0..candidates.len()).filter(|&index| candidates[index].scores.len() >= rounds).collect();
    let score = |index: usize| candidates[index].scores[rounds - 1];
    standing.sort_by(|&a, &b| rank(metric, score(a), score(b)));
    standing
}
