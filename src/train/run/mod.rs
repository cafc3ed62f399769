//! A run: a state machine that trains, measures its curve and tests, in slices of any length.

mod placement;
mod race;
mod result;

use super::checkpoint::{Checkpoint, History};
use super::clock::SliceClock;
use super::exam::{Exam, exam};
use super::feed::Supply;
use super::pipeline::Pipeline;
use super::{Baselines, CurvePoint, Progress, RunResult, Scores, Status, Timetable};
use crate::deadline::Deadline;
use crate::engine::{Engine, EngineKind, Outcome, State};
use crate::error::{Error, Result, require};
use crate::experiment::Experiment;
use crate::net::Layout;
use crate::random::Purpose;
use crate::tasks::Metrics;
use crate::tasks::edge::LengthError;
use crate::tasks::images::{DataInfo, Dataset};
use placement::Placement;
pub use result::hash_of_weights;
use std::sync::Arc;
use web_time::Instant;

pub struct Run {
    experiment: Experiment,
    timetable: Timetable,
    engine: Box<dyn Engine>,
    placement: Placement,
    data: Option<Arc<Dataset>>,
    clock: SliceClock,
    /// The run that trains a network to feed this one. It finishes first.
    upstream: Option<Box<Run>>,
    /// The run whose weights this one is yet to start from. A checkpoint leaves it out, so it is
    /// made again.
    precursor: Option<Box<Run>>,
    work: Work,
    history: History,
    /// The step at which the curve is next measured.
    next_point: Option<u64>,
    /// Training ends here, unless it diverges: at the timetable's end, or where it was cut short.
    last_step: u64,
    /// Whether the result is from the validation boards.
    test_unseen: bool,
    scores: Option<Scores>,
}

/// Where a run's samples come from.
struct Work {
    training: Option<Pipeline>,
    validation: Box<dyn Exam>,
    test: Box<dyn Exam>,
}

impl Work {
    fn new(experiment: &Experiment, upstream: Option<&[f32]>, data: Option<&Arc<Dataset>>) -> Self {
        let supply = |purpose| Supply { experiment, purpose, upstream, data };
        let learning = experiment.learning();
        Self {
            training: learning.map(|l| {
                Pipeline::new(
                    supply(Purpose::Training).feed(),
                    &experiment.wiring(),
                    l.batch,
                    l.depth,
                )
            }),
            validation: exam(supply(Purpose::Validation), experiment.eval.validation),
            test: exam(supply(Purpose::Test), experiment.eval.test),
        }
    }
}

impl Run {
    pub fn new(experiment: Experiment) -> Result<Self> {
        Self::resume(Checkpoint::untrained(experiment)?)
    }

    pub fn resume(checkpoint: Checkpoint) -> Result<Self> {
        Self::on_data(checkpoint, None)
    }

    /// `data` is needed if the task's samples are not generated.
    pub fn on_data(checkpoint: Checkpoint, data: Option<Arc<Dataset>>) -> Result<Self> {
        let Checkpoint { experiment, state, mut history, upstream } = checkpoint;
        experiment.validate()?;
        require(experiment.study.is_none(), "study", "makes many runs, and one is needed here")?;
        let timetable = Timetable::of(&experiment);
        let next_point = timetable.next_point(history.measured_step);
        if let Some(wanted @ DataInfo { name, sha256, .. }) = experiment.task.data() {
            let given = data.as_ref().map(|data| &data.info);
            let what = match given {
                None => "none",
                Some(given) if given.name != *name => "others",
                Some(_) => {
                    "others: the files have changed, or an earlier wirelab read them wrongly, as the \
                     changelog describes. Its weights still open, but it cannot go on or be tested"
                }
            };
            let reason = format_args!(
                "this experiment needs the images of {name} (SHA-256 {sha256}), and was given {what}"
            );
            require(given.is_some_and(|given| given.is_same(wanted)), "task.data", reason)?;
        }
        let (placement, engine) =
            Placement::start(experiment.engine, &experiment, &state, &mut history)?;
        let precursor = experiment.precursor().filter(|_| history.measured_step.is_none());
        Ok(Self {
            precursor: precursor.map(|first| Self::new(first).map(Box::new)).transpose()?,
            engine,
            placement,
            clock: SliceClock::default(),
            upstream: upstream.map(|upstream| Self::resume(*upstream).map(Box::new)).transpose()?,
            work: Work::new(&experiment, None, data.as_ref()),
            data,
            last_step: timetable.steps,
            experiment,
            timetable,
            history,
            next_point,
            test_unseen: false,
            scores: None,
        })
    }

    /// Ends training at the first step by which `samples` have been seen, with its schedules
    /// unchanged, so that the checkpoint resumes into the whole run.
    pub fn stop_after(&mut self, samples: u64) {
        let earliest = self.history.step + self.steps_in_flight();
        self.last_step =
            self.last_step.min(samples.div_ceil(self.experiment.train.batch).max(earliest));
    }

    /// Has the result come from the validation boards, for a run that only serves a choice.
    pub fn leave_test_unseen(&mut self) {
        self.test_unseen = true;
    }

    /// Works until the deadline, the next point of the curve or the end. It returns at each point
    /// so that the caller can take the weights that were measured.
    pub fn advance(&mut self, deadline: Deadline) -> Result<Progress> {
        let (started, points) = (Instant::now(), self.history.curve.len());
        while self.scores.is_none() && self.history.curve.len() == points {
            match self.work_a_little(deadline) {
                Err(Error::Gpu(cause)) => self.leave_gpu(&cause)?,
                outcome => outcome?,
            }
            if deadline.passed() || self.is_waiting() {
                break;
            }
        }
        self.history.seconds += self.clock.end_slice(started, self.is_waiting());
        Ok(self.progress())
    }

    fn work_a_little(&mut self, deadline: Deadline) -> Result<()> {
        if let Some(upstream) = self.upstream.as_mut().filter(|run| run.scores.is_none()) {
            if upstream.advance(deadline)?.done { self.restart_work() } else { Ok(()) }
        } else if let Some(precursor) = &mut self.precursor {
            if precursor.advance(deadline)?.done { self.inherit() } else { Ok(()) }
        } else if self.steps_in_flight() > 0 {
            self.train(deadline)
        } else if self.snapshot_is_due() {
            self.take_snapshot(deadline)
        } else if self.next_point == Some(self.history.step) {
            self.measure(deadline)
        } else if self.history.step >= self.next_stop() {
            self.test(deadline)
        } else if let Placement::Racing(_) = self.placement {
            self.race(deadline)
        } else {
            self.train(deadline)
        }
    }

    fn inherit(&mut self) -> Result<()> {
        let Some(mut first) = self.precursor.take() else { return Ok(()) };
        let [own, shared] = [&self.experiment, &first.experiment].map(|e| Layout::of(&e.wiring()));
        let weights = own.untie(&shared, &first.weights()?, self.experiment.size());
        self.move_to(self.experiment.engine, &State::fresh(weights))
    }

    /// Drops any batch or exam that is under way.
    fn restart_work(&mut self) -> Result<()> {
        let upstream = self.upstream.as_mut().map(|run| run.weights()).transpose()?;
        self.work = Work::new(&self.experiment, upstream.as_deref(), self.data.as_ref());
        Ok(())
    }

    fn steps_in_flight(&self) -> u64 {
        self.work.training.as_ref().map_or(0, Pipeline::in_flight)
    }

    /// The step at which training next gives way to an exam.
    fn next_stop(&self) -> u64 {
        let end = if self.history.diverged { self.history.step } else { self.last_step };
        self.next_point.map_or(end, |point| point.min(end))
    }

    pub fn finish(&mut self) -> Result<RunResult> {
        loop {
            if let Some(result) = self.result()? {
                return Ok(result);
            }
            self.advance(Deadline::NEVER)?;
        }
    }

    /// Submits a step if the engine can take one, and otherwise waits for the oldest.
    fn train(&mut self, deadline: Deadline) -> Result<()> {
        let (in_flight, timetable) = (self.steps_in_flight(), self.timetable);
        let next = self.history.step + in_flight;
        let queues = self.engine.has_room() && next < self.next_stop() && !self.snapshot_is_due();
        let (history, engine) = (&mut self.history, &mut *self.engine);
        let pipeline = self.work.training.as_mut().expect("a run with steps has a pipeline");
        if in_flight == 0 || queues {
            return pipeline.submit(engine, timetable.job(next), timetable.samples(next), deadline);
        }
        let outcome = pipeline.collect(engine, deadline)?;
        history.on_gpu |= outcome.is_some() && self.placement.kind() == EngineKind::Webgpu;
        match outcome {
            Some(Outcome::Trained { loss }) => {
                history.step += 1;
                history.loss_sum += f64::from(loss);
            }
            Some(Outcome::Diverged) => history.diverged = true,
            Some(Outcome::Read) | None => {}
        }
        Ok(())
    }

    fn measure(&mut self, deadline: Deadline) -> Result<()> {
        let Some((metrics, baselines)) = self.work.validation.poll(&mut *self.engine, deadline)?
        else {
            return Ok(());
        };
        let metrics = only_finite(metrics);
        let history = &mut self.history;
        let step = history.step;
        let steps_since = step - history.measured_step.replace(step).unwrap_or(0);
        history.curve.push(CurvePoint {
            samples: self.timetable.samples_before(step),
            depth: self.timetable.depth(step),
            loss: (steps_since > 0)
                .then(|| std::mem::take(&mut history.loss_sum) / steps_since as f64),
            metrics,
        });
        history.baselines = baselines;
        self.next_point = self.timetable.next_point(Some(step));
        if let Placement::Gpu(snapshot) = &mut self.placement {
            snapshot.history = history.clone();
        }
        Ok(())
    }

    fn test(&mut self, deadline: Deadline) -> Result<()> {
        let exam = if self.test_unseen { &mut self.work.validation } else { &mut self.work.test };
        let Some((metrics, baselines)) = exam.poll(&mut *self.engine, deadline)? else {
            return Ok(());
        };
        if self.history.diverged || metrics.values().all(|value| value.is_finite()) {
            self.scores = Some((only_finite(metrics), baselines));
            return Ok(());
        }
        // The last step did the damage, so no later one could notice. Test the weights before it.
        let mut state = self.engine.state()?;
        state.weights = state.last_good.clone().unwrap_or(state.weights);
        self.history.diverged = true;
        self.move_to(self.placement.kind(), &state)
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub fn progress(&self) -> Progress {
        Progress {
            samples: self.timetable.samples_before(self.history.step),
            total: self.experiment.training_samples(),
            seconds: self.history.seconds,
            done: self.scores.is_some(),
            engine: match &self.upstream {
                Some(run) if run.scores.is_none() => run.placement.kind(),
                _ => self.placement.kind(),
            },
            waiting: self.is_waiting(),
        }
    }

    pub fn curve(&self) -> &[CurvePoint] {
        &self.history.curve
    }

    /// On the validation boards, to draw beside the curve.
    pub fn curve_baselines(&self) -> &Baselines {
        &self.history.baselines
    }

    /// The weights of the latest linear classifier on the top layer, if the task has one.
    pub fn classifier(&self) -> Option<&[f32]> {
        self.work.test.classifier().or(self.work.validation.classifier())
    }

    /// On the test boards of a connectedness run that is done.
    pub fn error_by_length(&self) -> Vec<LengthError> {
        self.work.test.error_by_length()
    }

    /// A step that is under way is finished first, since its weights may be half updated. On
    /// the GPU these are the last snapshot's, as is a checkpoint.
    pub fn weights(&mut self) -> Result<Vec<f32>> {
        self.finish_step()?;
        self.all_weights()
    }

    /// This network's, and then the upstream one's.
    fn all_weights(&self) -> Result<Vec<f32>> {
        let mut weights = self.engine.weights()?;
        weights.extend(self.upstream.as_ref().map_or(Ok(Vec::new()), |run| run.all_weights())?);
        Ok(weights)
    }

    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        self.finish_step()?;
        let mut state = self.engine.state()?;
        let history = self.settled_history();
        state.last_good.take_if(|_| self.status() != Status::Unfinished);
        let upstream = self.upstream.as_mut().map(|run| run.checkpoint().map(Box::new));
        let experiment = self.experiment.clone();
        Ok(Checkpoint { experiment, state, history, upstream: upstream.transpose()? })
    }

    fn finish_step(&mut self) -> Result<()> {
        let on_cpu = self.placement.kind() != EngineKind::Webgpu;
        if on_cpu && self.steps_in_flight() > 0 { self.train(Deadline::NEVER) } else { Ok(()) }
    }

    /// Of the weights that it would give now.
    pub fn status(&self) -> Status {
        let history = match &self.placement {
            Placement::Gpu(snapshot) => &snapshot.history,
            _ => &self.history,
        };
        match history.step {
            _ if history.diverged => Status::Diverged,
            step if step < self.timetable.steps => Status::Unfinished,
            _ => Status::Finished,
        }
    }
}

/// JSON has no NaN, so such a metric is left out.
fn only_finite(mut metrics: Metrics) -> Metrics {
    metrics.retain(|_, value| value.is_finite());
    metrics
}
