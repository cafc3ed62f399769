//! A study's jobs on several threads. Each holds one run; all else is on disk.

use super::console::{Console, SAVE_EVERY, SLICE};
use super::folder::Folder;
use super::{Failure, Outcome};
use crate::Deadline;
use crate::study::{Finding, Job, Planner};
use crate::tasks::data::Dataset;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Instant;

/// The bar counts expected work, in parts of this.
const BAR: f64 = 1e9;
const UNPOISONED: &str = "a worker that panics ends the process";

pub fn finding_file(key: &str) -> String {
    format!("trials/{key}.json")
}

pub fn model_file(trial: &str) -> String {
    format!("models/{trial}.safetensors")
}

struct Pool<'a> {
    planner: Mutex<Planner>,
    changed: Condvar,
    abandoned: AtomicBool,
    folder: &'a Folder,
    data: Option<Arc<Dataset>>,
    console: &'a Console,
}

/// Gives the planner back finished, unless the process was interrupted.
pub fn work(
    planner: Planner,
    folder: &Folder,
    data: Option<Arc<Dataset>>,
    workers: usize,
    console: &Console,
) -> Outcome<Planner> {
    let progress = planner.progress();
    let done = (BAR * progress.work_done / progress.work) as u64;
    console.start_bar("{wide_bar} {msg}, {eta} left", done, BAR as u64);
    let (changed, abandoned) = Default::default();
    let pool = Pool { planner: Mutex::new(planner), changed, abandoned, folder, data, console };
    let served = std::thread::scope(|scope| {
        let pool = &pool;
        let threads: Vec<_> =
            (0..workers).map(|index| scope.spawn(move || pool.serve(index == 0))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect(UNPOISONED))
    });
    console.bar.finish_and_clear();
    served.map(|()| pool.planner.into_inner().expect(UNPOISONED))
}

/// However a worker leaves, even by a panic, the others must not wait for its job.
struct Leaving<'a, 'b>(&'a Pool<'b>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        self.0.abandoned.store(true, Ordering::Relaxed);
    }
}

impl Pool<'_> {
    fn must_stop(&self) -> bool {
        self.console.is_interrupted() || self.abandoned.load(Ordering::Relaxed)
    }

    fn serve(&self, short: bool) -> Outcome {
        let _leaving = Leaving(self);
        while let Some((job, share)) = self.next(short) {
            let Some(finding) = self.run(&job, share)? else { break };
            let text = serde_json::to_vec(&finding).expect("a finding is plain data");
            self.folder.write(&finding_file(&job.key), &text)?;
            let dropped = self.planner.lock().expect(UNPOISONED).record(&job.key, finding)?;
            self.changed.notify_all();
            dropped.iter().for_each(|trial| self.folder.remove(&model_file(trial)));
        }
        Ok(())
    }

    /// A job and its share of the study. It waits while others finish a round.
    fn next(&self, short: bool) -> Option<(Job, f64)> {
        let mut planner = self.planner.lock().expect(UNPOISONED);
        while !planner.is_finished() && !self.must_stop() {
            let progress = planner.progress();
            self.console.bar.set_message(format!("{} of {} jobs", progress.done, progress.total));
            if let Some(job) = planner.take(short) {
                let share = job.seconds / progress.work;
                return Some((job, share));
            }
            planner = self.changed.wait_timeout(planner, SLICE).expect(UNPOISONED).0;
        }
        None
    }

    /// `None` if it had to stop. Either way its checkpoint is saved.
    fn run(&self, job: &Job, share: f64) -> Outcome<Option<Finding>> {
        let model = model_file(&job.trial);
        let mut run = job.start(self.folder.read(&model).as_deref(), self.data.clone())?;
        let first = run.progress();
        let samples = job.until.unwrap_or(first.total).saturating_sub(first.samples).max(1);
        let (mut saved, mut shown) = (Instant::now(), 0);
        loop {
            let progress = run.advance(Deadline::after(SLICE))?;
            let trained = ((progress.samples - first.samples) as f64 / samples as f64).min(1.0);
            let reached = (BAR * share * if progress.done { 1.0 } else { trained }) as u64;
            self.console.bar.inc(reached - std::mem::replace(&mut shown, reached));
            let ends = progress.done || self.must_stop();
            if ends || saved.elapsed() >= SAVE_EVERY {
                match self.folder.write(&model, &Job::checkpoint(&mut run)?) {
                    Err(Failure::Failed(cause)) if !ends => {
                        self.console.tell(format_args!("warning: {cause}; the trial goes on"))
                    }
                    outcome => outcome?,
                }
                saved = Instant::now();
            }
            if ends {
                return Ok(job.finding(&run)?);
            }
        }
    }
}
