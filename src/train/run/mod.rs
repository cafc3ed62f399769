//! A run: a state machine that trains, measures its curve and tests, in slices of any length.

mod ahead;
mod attempts;
mod placement;
mod race;
mod result;
mod work;

use super::checkpoint::{Checkpoint, History};
use super::clock::SliceClock;
use super::pipeline::Pipeline;
use super::{CurvePoint, Progress, RunResult, Status, Timetable};
use crate::deadline::Deadline;
use crate::engine::{Engine, EngineKind, Outcome, State};
use crate::error::{Error, Result, require};
use crate::experiment::Experiment;
use crate::net::Layout;
use crate::tasks::LengthError;
use crate::tasks::data::Dataset;
use crate::tasks::{Baselines, Metric, Metrics, Scores};
use ahead::Ahead;
pub use ahead::MadeAttempt;
use placement::Placement;
pub use result::hash_of_weights;
use std::sync::Arc;
use web_time::Instant;
use work::FeedsAndExams;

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
    pretraining: Option<Box<Run>>,
    work: FeedsAndExams,
    history: History,
    /// The step at which the curve is next measured.
    next_point: Option<u64>,
    /// Training ends here, unless it diverges: at the timetable's end, or where it was cut short.
    last_step: u64,
    most_samples: u64,
    /// While it makes attempts, the best weights so far.
    best: Option<Vec<f32>>,
    ahead: Ahead,
    /// The share of the larger test boards that it solves, once that is known.
    solved_larger: Option<f64>,
    /// Whether the result is from the validation boards.
    test_unseen: bool,
    scores: Option<Scores>,
}

/// What a run does next.
#[derive(Clone, Copy)]
enum Stage {
    /// Training the network that feeds this one, or the one that it starts from.
    Upstream,
    Pretraining,
    Train,
    /// Fetching the weights from the GPU.
    Snapshot,
    /// A point of the curve.
    Measure,
    EndAttempt,
    Test,
    /// Moving to an engine for larger boards.
    Grow,
    /// Timing the GPU against `simd`.
    Race,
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
        let Checkpoint { experiment, state, mut history, best, upstream } = checkpoint;
        experiment.validate()?;
        require(experiment.study.is_none(), "study", "makes many runs, and one is needed here")?;
        let timetable = history.timetable(&experiment);
        let reason = "is missing; give boards and their answers, with --data or the option data";
        require(
            experiment.task.side().is_some() || experiment.task.data().is_some(),
            "task.data",
            reason,
        )?;
        let next_point = timetable.next_point(history.measured_step);
        experiment.task.check_data(data.as_ref().map(|data| &data.info))?;
        let (placement, engine) =
            Placement::start(experiment.engine, &experiment, &state, &mut history)?;
        let pretraining = experiment
            .pretraining()
            .filter(|_| history.measured_step.is_none() && history.attempts.is_empty());
        Ok(Self {
            pretraining: pretraining.map(|first| Self::new(first).map(Box::new)).transpose()?,
            engine,
            placement,
            clock: SliceClock::default(),
            upstream: upstream.map(|upstream| Self::resume(*upstream).map(Box::new)).transpose()?,
            work: FeedsAndExams::new(
                &experiment,
                timetable.side(history.step),
                None,
                data.as_ref(),
            ),
            data,
            last_step: timetable.steps,
            most_samples: u64::MAX,
            best,
            ahead: Ahead::Taking(Vec::new()),
            solved_larger: None,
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
        self.most_samples = samples;
        self.last_step = self.last_step.min(self.timetable.step_at(samples).max(earliest));
    }

    /// Has the result come from the validation boards, for a run that only serves a choice.
    pub fn leave_test_unseen(&mut self) {
        self.test_unseen = true;
    }

    /// Works until the deadline, the next point of the curve or the end. It returns at each point
    /// so that the caller can take the weights that were measured.
    pub fn advance(&mut self, deadline: Deadline) -> Result<Progress> {
        let (started, points) = (Instant::now(), self.history.curve.len());
        while !self.is_done() && self.history.curve.len() == points {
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

    fn is_done(&self) -> bool {
        self.scores.is_some() || self.made_attempt().is_some()
    }

    fn stage(&self) -> Stage {
        let (step, history) = (self.history.step, &self.history);
        match () {
            () if self.upstream.as_ref().is_some_and(|run| run.scores.is_none()) => Stage::Upstream,
            () if self.pretraining.is_some() => Stage::Pretraining,
            () if self.steps_in_flight() > 0 => Stage::Train,
            () if self.snapshot_is_due() => Stage::Snapshot,
            () if self.next_point == Some(step) => Stage::Measure,
            () if self.is_choosing() && (history.diverged || step == self.timetable.steps) => {
                Stage::EndAttempt
            }
            () if step >= self.end() => Stage::Test,
            () if self.work.side != self.timetable.side(step) => Stage::Grow,
            () if matches!(self.placement, Placement::Racing(_)) => Stage::Race,
            () => Stage::Train,
        }
    }

    fn work_a_little(&mut self, deadline: Deadline) -> Result<()> {
        if let Some(made) = self.take_offer() {
            return self.adopt(made);
        }
        let finishes = |run: &mut Option<Box<Self>>| {
            run.as_mut().map_or(Ok(true), |run| run.advance(deadline).map(|progress| progress.done))
        };
        match self.stage() {
            Stage::Upstream if finishes(&mut self.upstream)? => self.restart_work(),
            Stage::Pretraining if finishes(&mut self.pretraining)? => self.inherit(),
            Stage::Upstream | Stage::Pretraining => Ok(()),
            Stage::Train => self.train(deadline),
            Stage::Snapshot => self.take_snapshot(deadline),
            Stage::Measure => self.measure(deadline),
            Stage::EndAttempt => self.end_attempt(deadline),
            Stage::Test => self.test(deadline),
            Stage::Grow => {
                self.move_to(self.placement.kind(), &self.engine.state()?)?;
                self.restart_work()
            }
            Stage::Race => self.race(deadline),
        }
    }

    fn inherit(&mut self) -> Result<()> {
        let Some(mut first) = self.pretraining.take() else { return Ok(()) };
        let [own, shared] = [&self.experiment, &first.experiment].map(|e| Layout::of(&e.wiring()));
        let weights = own.untie(&shared, &first.weights()?, self.experiment.size());
        self.move_to(self.experiment.engine, &State::fresh(weights))
    }

    /// Drops any batch or exam that is under way.
    fn restart_work(&mut self) -> Result<()> {
        let upstream = self.upstream.as_mut().map(|run| run.weights()).transpose()?;
        let side = self.timetable.side(self.history.step);
        self.work =
            FeedsAndExams::new(&self.experiment, side, upstream.as_deref(), self.data.as_ref());
        Ok(())
    }

    fn steps_in_flight(&self) -> u64 {
        self.work.training.as_ref().map_or(0, Pipeline::in_flight)
    }

    /// The step at which this attempt's training ends.
    fn end(&self) -> u64 {
        if self.history.diverged || self.history.has_chosen {
            self.history.step
        } else {
            self.last_step
        }
    }

    /// The step at which training next gives way to an exam, or to larger boards.
    fn next_stop(&self) -> u64 {
        let step = self.history.step;
        let is_growing = self.work.side != self.timetable.side(step);
        let growth = if is_growing { Some(step) } else { self.timetable.next_growth(step) };
        [self.next_point, growth].into_iter().flatten().fold(self.end(), u64::min)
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
        let follows = next < self.next_stop();
        let queues = self.engine.has_room() && follows && !self.snapshot_is_due();
        let (history, engine) = (&mut self.history, &mut *self.engine);
        let pipeline = self.work.training.as_mut().expect("a run with steps has a pipeline");
        if in_flight == 0 || queues {
            return pipeline.submit(engine, timetable.job(next), timetable.samples(next), deadline);
        }
        let following = follows.then(|| (timetable.job(next), timetable.samples(next)));
        let outcome = pipeline.collect_and_prepare(engine, following, deadline)?;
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
        self.consider(&metrics)?;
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
        let has_learned = self.validation().is_some_and(attempts::has_learned);
        if let Some(exam) = self
            .work
            .larger_test
            .as_mut()
            .filter(|_| has_learned && !self.test_unseen && self.solved_larger.is_none())
        {
            self.solved_larger = exam
                .poll(&mut *self.engine, deadline)?
                .map(|(metrics, _)| metrics[Metric::SOLVED.name]);
            return Ok(());
        }
        let exam = if self.test_unseen { &mut self.work.validation } else { &mut self.work.test };
        let Some((mut metrics, baselines)) = exam.poll(&mut *self.engine, deadline)? else {
            return Ok(());
        };
        metrics.extend(self.solved_larger.map(|share| (Metric::SOLVED_LARGER.name.into(), share)));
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
            total: self.timetable.samples_before(if self.history.has_chosen {
                self.history.step
            } else {
                self.timetable.steps
            }),
            seconds: self.history.seconds,
            done: self.is_done(),
            attempts: self.history.attempts.len(),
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
        let breakdown = self.work.test.scorer().and_then(|scorer| scorer.breakdown.as_ref());
        breakdown.map_or(Vec::new(), |breakdown| breakdown.error_by_length())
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
        Ok(Checkpoint {
            experiment,
            state,
            history,
            best: self.best.clone(),
            upstream: upstream.transpose()?,
        })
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
            _ if self.is_choosing() => Status::Unfinished,
            _ if history.diverged => Status::Diverged,
            _ if history.has_chosen => Status::Finished,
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
