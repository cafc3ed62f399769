//! Training: schedules, the resumable run, its result and its checkpoints.

mod bench;
mod checkpoint;
mod classifier;
mod exam;
mod feed;
mod image_exam;
mod pipeline;
mod report;
mod run;
mod schedule;

pub use bench::StepBench;
pub use checkpoint::Checkpoint;
pub(crate) use classifier::LinearClassifier;
pub use feed::pixel_values;
pub(crate) use feed::{decision_inputs, range_inputs};
use report::Scores;
pub use report::{Baselines, CurvePoint, Progress, RunResult, Status};
pub use run::Run;
pub use schedule::Timetable;
