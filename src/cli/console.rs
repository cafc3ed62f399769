//! Where long work shows its progress, and learns that it must stop: a terminal, or a program.

use super::{Failure, Outcome};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How long a run works between looks at the flag, and between checkpoints.
pub const SLICE: Duration = Duration::from_millis(50);
pub const SAVE_EVERY: Duration = Duration::from_secs(60);

pub struct Console {
    pub bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
    /// For a program: what it has yet to pass on.
    lines: Option<Mutex<Vec<String>>>,
}

impl Console {
    pub fn terminal() -> Self {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Self { bar, interrupted: Arc::default(), lines: None }
    }

    /// It prints nothing, and leaves signals alone.
    pub fn of_program() -> Self {
        Self {
            bar: ProgressBar::hidden(),
            interrupted: Arc::default(),
            lines: Some(Mutex::default()),
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.lines.is_none()
    }

    pub fn tell(&self, line: impl ToString) {
        match self.lines.as_ref().and_then(|lines| lines.lock().ok()) {
            Some(mut lines) => lines.push(line.to_string()),
            None => tell!("{}", line.to_string()),
        }
    }

    pub fn take_lines(&self) -> Vec<String> {
        let lines = self.lines.as_ref().and_then(|lines| lines.lock().ok());
        lines.map_or(Vec::new(), |mut lines| std::mem::take(&mut lines))
    }

    pub(super) fn start_bar(&self, template: &str, done: u64, total: u64) {
        self.bar.set_style(ProgressStyle::with_template(template).expect("the template is fixed"));
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.bar.reset_eta();
    }

    /// From now on Ctrl-C, and the signal with which a cluster ends a job, only ask work to stop.
    pub(super) fn catch_signals(&self) -> Outcome {
        let interrupted = Arc::clone(&self.interrupted);
        let catch = || ctrlc::set_handler(move || interrupted.store(true, Ordering::Relaxed));
        let caught = if self.is_terminal() { catch() } else { Ok(()) };
        caught.map_err(|cause| Failure::Failed(format!("cannot catch Ctrl-C: {cause}")))
    }

    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// A program reads the result from the folder.
    pub(super) fn print(&self, result: &impl serde::Serialize) -> Outcome {
        if self.is_terminal() { super::print_json(result) } else { Ok(()) }
    }
}
