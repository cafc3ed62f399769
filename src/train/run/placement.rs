//! Which engine a run is on: taking the GPU, keeping snapshots while on it, and leaving it.

use super::Run;
use super::race::{Course, Race};
use crate::deadline::Deadline;
use crate::engine::{Engine, EngineKind, State, has_real_gpu};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, NetKind};
use crate::train::checkpoint::History;
use std::time::Duration;
use web_time::Instant;

/// The most work that a lost device takes with it, unless snapshots are slow.
const SNAPSHOT_EVERY: Duration = Duration::from_secs(1);
/// Training gets at least this many times as long as a snapshot takes.
const TRAINING_A_SNAPSHOT: u32 = 20;

pub enum Placement {
    Cpu(EngineKind),
    /// On `simd`, until the race says otherwise.
    Racing(Box<Race>),
    Gpu(Box<Snapshot>),
}

/// The progress that goes with the state that the GPU last handed back.
pub struct Snapshot {
    pub history: History,
    due: Instant,
    begun: Option<Instant>,
}

impl Snapshot {
    fn of(history: &History, took: Duration) -> Self {
        let due = Instant::now() + SNAPSHOT_EVERY.max(TRAINING_A_SNAPSHOT * took);
        Self { history: history.clone(), due, begun: None }
    }
}

impl Placement {
    /// Starts an engine of `kind`, or `simd` with a note in `history` if the GPU will not do.
    pub fn start(
        kind: EngineKind,
        experiment: &Experiment,
        state: &State,
        history: &mut History,
    ) -> Result<(Self, Box<dyn Engine>)> {
        let wiring = experiment.training_wiring(history.timetable(experiment).side(history.step));
        let start = |kind: EngineKind| kind.start(&wiring, experiment.learning(), state);
        let engine = match (kind, experiment.net.kind) {
            (EngineKind::Webgpu, NetKind::Circuit) => {
                Err(Error::gpu("the hand-derived circuit runs only on the CPU"))
            }
            _ => start(kind),
        };
        match (engine, kind) {
            (Err(Error::Gpu(cause)), _) => {
                note_fall_back(experiment, history, &cause);
                Ok((Self::Cpu(EngineKind::Simd), start(EngineKind::Simd)?))
            }
            (engine, EngineKind::Webgpu) => {
                // An earlier sitting's note that it is not on the GPU no longer holds.
                history.engine_note.take_if(|_| !history.on_gpu);
                Ok((Self::Gpu(Box::new(Snapshot::of(history, Duration::ZERO))), engine?))
            }
            (engine, EngineKind::Auto)
                if has_real_gpu() && experiment.train.noise.unwrap_or(0.0) == 0.0 =>
            {
                Ok((Self::Racing(Box::default()), engine?))
            }
            (engine, EngineKind::Auto) => Ok((Self::Cpu(EngineKind::Simd), engine?)),
            (engine, kind) => Ok((Self::Cpu(kind), engine?)),
        }
    }

    pub fn kind(&self) -> EngineKind {
        match self {
            Self::Cpu(kind) => *kind,
            Self::Racing(_) => EngineKind::Simd,
            Self::Gpu(_) => EngineKind::Webgpu,
        }
    }
}

fn note_fall_back(experiment: &Experiment, history: &mut History, cause: &str) {
    let samples = history.timetable(experiment).samples_before(history.step);
    history.engine_note = Some(match history.on_gpu {
        true => format!(
            "The run left the GPU, because {cause}. It went on from {samples} samples on simd."
        ),
        false => format!("The run is on simd and not the GPU, because {cause}."),
    });
}

impl Run {
    pub(super) fn move_to(&mut self, kind: EngineKind, state: &State) -> Result<()> {
        (self.placement, self.engine) =
            Placement::start(kind, &self.experiment, state, &mut self.history)?;
        Ok(())
    }

    /// Does some of the race, on the batch that the next step will train on.
    pub(super) fn race(&mut self, deadline: Deadline) -> Result<()> {
        let (Placement::Racing(race), Some(pipeline)) =
            (&mut self.placement, &mut self.work.training)
        else {
            unreachable!("a race comes before a training step")
        };
        let (step, timetable, experiment) = (self.history.step, &self.timetable, &self.experiment);
        if !pipeline.fill(timetable.job(step), timetable.samples(step), deadline)? {
            return Ok(());
        }
        let (depth, steps) =
            (timetable.depth(step.midpoint(self.last_step)), self.last_step - step);
        let start = |kind: EngineKind| {
            kind.start(
                &experiment.training_wiring(timetable.side(step)),
                experiment.learning(),
                &self.engine.state()?,
            )
        };
        match race.poll(Course { batch: &pipeline.batch, depth, steps }, start, deadline) {
            Ok(None) => {}
            Ok(Some(EngineKind::Webgpu)) => {
                self.move_to(EngineKind::Webgpu, &self.engine.state()?)?
            }
            Ok(Some(_)) | Err(Error::Gpu(_)) => self.placement = Placement::Cpu(EngineKind::Simd),
            Err(other) => return Err(other),
        }
        Ok(())
    }

    /// Whether the GPU is past its snapshot, and another is needed before it trains on.
    pub(super) fn snapshot_is_due(&self) -> bool {
        let Placement::Gpu(snapshot) = &self.placement else {
            return false;
        };
        let Snapshot { history: then, due, .. } = &**snapshot;
        let now = &self.history;
        (now.step, now.diverged) != (then.step, then.diverged)
            && (now.step >= self.next_stop() || Instant::now() >= *due)
    }

    pub(super) fn take_snapshot(&mut self, deadline: Deadline) -> Result<()> {
        if let Placement::Gpu(snapshot) = &mut self.placement {
            let begun = *snapshot.begun.get_or_insert_with(Instant::now);
            if self.engine.fetch(deadline)? {
                // A pause may have come between.
                **snapshot = Snapshot::of(&self.history, begun.elapsed().min(SNAPSHOT_EVERY));
            }
        }
        Ok(())
    }

    /// Goes back to the last snapshot, and on from there on `simd`.
    pub(super) fn leave_gpu(&mut self, cause: &str) -> Result<()> {
        self.history = self.settled_history();
        note_fall_back(&self.experiment, &mut self.history, cause);
        self.move_to(EngineKind::Simd, &self.engine.state()?)?;
        self.restart_work()
    }

    /// The progress that goes with the engine's weights and state.
    pub(super) fn settled_history(&self) -> History {
        match &self.placement {
            Placement::Gpu(snapshot) => {
                History { seconds: self.history.seconds, ..snapshot.history.clone() }
            }
            _ => self.history.clone(),
        }
    }

    /// Whether it can do nothing until the GPU answers.
    pub(super) fn is_waiting(&self) -> bool {
        let racing = matches!(&self.placement, Placement::Racing(race) if race.is_waiting());
        racing
            || self.engine.is_waiting()
            || self.upstream.as_ref().is_some_and(|run| run.is_waiting())
    }

    /// The engine that the result is owed to. Any part done on the GPU makes it inexact.
    pub(super) fn engine_of_result(&self) -> EngineKind {
        let upstream = self.upstream.as_ref().is_some_and(|run| run.history.on_gpu);
        if self.history.on_gpu || upstream { EngineKind::Webgpu } else { self.placement.kind() }
    }

    /// Why it is not on the engine that was asked for.
    pub fn engine_note(&self) -> Option<&str> {
        self.history.engine_note.as_deref().or_else(|| self.upstream.as_ref()?.engine_note())
    }
}
