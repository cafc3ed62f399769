//! Ctrl-C, and the signal with which a cluster ends a job.

use super::{Failure, Outcome};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long a run works between looks at the flag, and between checkpoints.
pub const SLICE: Duration = Duration::from_millis(50);
pub const SAVE_EVERY: Duration = Duration::from_secs(60);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn catch() -> Outcome {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))
        .map_err(|cause| Failure::Failed(format!("cannot catch Ctrl-C: {cause}")))
}

pub fn happened() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
