//! Many runs: seeds, sweeps and searches, and what can be asked of the networks that they train.

mod counterexample;
mod estimate;
mod halving;
mod hybrid;
mod job;
mod merge;
mod planner;
mod result;
mod shard;
mod speeds;
mod stress;
#[cfg(feature = "training")]
mod tables;
mod tag_errors;

pub use counterexample::{Counterexample, Hunt};
pub use estimate::{Estimate, StudyProgress};
pub use halving::Candidate;
pub use hybrid::{Hybrid, HybridStep};
pub use job::{Finding, Job};
pub use planner::Planner;
pub use result::{CellResult, Spread, StudyResult, Trial};
pub use shard::Shard;
pub use speeds::Speeds;
pub use stress::StressTest;
pub use tag_errors::{TagErrors, TagExam};
