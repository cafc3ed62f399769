//! Many runs: seeds, sweeps and searches, and what can be asked of the networks that they train.

mod cost;
mod counterexample;
mod halving;
mod hybrid;
mod job;
mod merge;
mod planner;
mod result;
mod shard;
mod stress;
#[cfg(feature = "training")]
mod tables;
mod tag_errors;

pub use cost::{Estimate, Speeds};
pub use counterexample::{Counterexample, Hunt};
pub use halving::Candidate;
pub use hybrid::{Hybrid, HybridStep};
pub use job::{Finding, Job};
pub use planner::{Planner, StudyProgress};
pub use result::{CellResult, Spread, StudyResult, Trial};
pub use shard::Shard;
pub use stress::StressTest;
pub use tag_errors::{TagErrors, TagExam};
