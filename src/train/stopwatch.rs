//! How long an engine takes over a training step, measured without blocking.

use super::clock::SliceClock;
use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, Job, Outcome, Rates};
use crate::error::Result;
use web_time::Instant;

pub struct Stopwatch {
    engine: Box<dyn Engine>,
    job: Job,
    /// The seconds that the warm-up and then the measurement each take at least.
    spell: f64,
    warm: bool,
    clock: SliceClock,
    seconds: f64,
    submitted: u64,
    finished: u64,
}

impl Stopwatch {
    pub fn new(engine: Box<dyn Engine>, depth: usize, spell: f64) -> Self {
        // Rates of zero take as long, and cannot diverge.
        let job =
            Job::Train { depth, step: 0, rates: Rates { adam: 0.0, muon: 0.0 }, head_start: 0 };
        let clock = SliceClock::default();
        Self { engine, job, spell, warm: false, clock, seconds: 0.0, submitted: 0, finished: 0 }
    }

    pub fn is_waiting(&self) -> bool {
        self.engine.is_waiting()
    }

    /// Gives the seconds for a step, once it knows.
    pub fn poll(&mut self, batch: &Batch, deadline: Deadline) -> Result<Option<f64>> {
        loop {
            let started = Instant::now();
            let idle = self.submitted == self.finished;
            // The first step waits for the shaders, so nothing is queued behind it.
            let room = self.engine.has_room() && self.finished > 0;
            if idle || (room && self.seconds < self.spell) {
                self.engine.submit(self.job, batch)?;
                self.submitted += 1;
            } else {
                match self.engine.poll(deadline)? {
                    Some(Outcome::Diverged) => return Ok(Some(f64::INFINITY)),
                    outcome => self.finished += u64::from(outcome.is_some()),
                }
            }
            self.seconds += self.clock.end_slice(started, self.is_waiting());
            if self.submitted == self.finished && self.seconds >= self.spell {
                if self.warm {
                    return Ok(Some(self.seconds / self.finished as f64));
                }
                (self.warm, self.seconds, self.submitted, self.finished) = (true, 0.0, 0, 0);
            }
            if self.is_waiting() || deadline.passed() {
                return Ok(None);
            }
        }
    }
}
