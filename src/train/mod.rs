//! Training: schedules, the resumable run, its result and its checkpoints.

mod bench;
mod board_exam;
mod checkpoint;
mod classifier;
mod clock;
#[cfg(feature = "webgpu")]
mod device_check;
mod exam;
mod feed;
mod image_exam;
mod pipeline;
mod report;
mod run;
mod schedule;
mod stopwatch;

pub use bench::StepBench;
pub use checkpoint::Checkpoint;
#[cfg(feature = "training")]
pub(crate) use checkpoint::{FORMAT, FORMAT_KEY};
pub(crate) use classifier::{Converging, LinearClassifier};
#[cfg(feature = "webgpu")]
pub use device_check::{Speed, time_engines};
pub(crate) use exam::{Exam, exam};
pub(crate) use feed::{SampleSource, decision_inputs};
pub use report::{Attempt, CurvePoint, Progress, RunResult, Status};
pub use run::{MadeAttempt, Run, hash_of_weights};
pub use schedule::Timetable;
