//! Training afresh until a network is exact, and keeping the best weights seen.

use super::Run;
use super::ahead::{Ahead, MadeAttempt};
use crate::deadline::Deadline;
use crate::engine::State;
use crate::error::Result;
use crate::experiment::Experiment;
use crate::net::{Layout, Wiring};
use crate::random::{Purpose, Random};
use crate::tasks::{Metric, Metrics};
use crate::train::Attempt;

/// A network that solves fewer of the small boards has not learned, and is not tried on larger ones.
pub fn has_learned(metrics: &Metrics) -> bool {
    metrics.get(Metric::SOLVED.name).is_some_and(|&solved| solved >= 0.9)
}

/// An attempt's network, and the seed of its weights.
pub(super) fn wiring_and_seed(experiment: &Experiment, attempt: usize) -> (Wiring, u64) {
    let mut wiring = experiment.wiring();
    if let Some(rule) =
        wiring.rule.as_mut().filter(|_| experiment.train.vary_attempts == Some(true))
    {
        rule.shape.memory ^= attempt % 2 == 1;
        rule.shape.start ^= (attempt / 2 % 2) as u8;
    }
    let drawn = || {
        (Random::new(experiment.seed, Purpose::Attempt, attempt as u64).unit()
            * (1u64 << 53) as f64) as u64
    };
    (wiring, if attempt == 0 { experiment.seed } else { drawn() })
}

/// Less is better.
fn rank(metrics: &Metrics) -> [f64; 4] {
    let order = [Metric::SOLVED_LARGER, Metric::SOLVED, Metric::SETTLED, Metric::ERROR];
    order.map(|metric| {
        // A network that solves no larger board is no better than one that was not tried on them.
        let score = metrics.get(metric.name).copied();
        metric.badness(score.or((metric == Metric::SOLVED_LARGER).then_some(0.0)))
    })
}

pub fn is_exact(metrics: &Metrics) -> bool {
    let is_whole = |metric: Metric| metrics.get(metric.name).is_none_or(|&share| share == 1.0);
    metrics.contains_key(Metric::SOLVED.name)
        && [Metric::SOLVED, Metric::SOLVED_LARGER, Metric::SETTLED].into_iter().all(is_whole)
}

impl Run {
    pub(super) fn is_choosing(&self) -> bool {
        self.experiment.train.attempts.is_some()
            && self.timetable.steps > 0
            && !self.history.has_chosen
    }

    fn would_keep(&self, metrics: &Metrics) -> bool {
        self.history.best.as_ref().is_none_or(|(best, _)| rank(metrics) <= rank(best))
    }

    /// Keeps the present weights if they score at least as well as any before.
    pub(super) fn consider(&mut self, metrics: &Metrics) -> Result<()> {
        if self.is_choosing() && self.would_keep(metrics) {
            self.history.best = Some((metrics.clone(), self.history.attempts.len()));
            self.best = Some(self.engine.weights()?);
        }
        Ok(())
    }

    /// Scores an attempt that has ended, and then starts the next or takes the best weights.
    pub(super) fn end_attempt(&mut self, deadline: Deadline) -> Result<()> {
        let last = self.history.curve.last().filter(|_| !self.history.diverged);
        let mut metrics = last.map(|point| point.metrics.clone()).unwrap_or_default();
        if let Some(exam) = self.work.larger_validation.as_mut().filter(|_| has_learned(&metrics)) {
            let Some((larger, _)) = exam.poll(&mut *self.engine, deadline)? else { return Ok(()) };
            metrics.insert(Metric::SOLVED_LARGER.name.into(), larger[Metric::SOLVED.name]);
            self.consider(&metrics)?;
        }
        if let Ahead::Making(made) = &mut self.ahead {
            let (history, weights) = (self.history.clone(), self.engine.weights()?);
            *made =
                Some(Box::new(MadeAttempt { history, metrics, best: self.best.take(), weights }));
            return Ok(());
        }
        self.conclude(metrics)
    }

    /// Takes an attempt that was made elsewhere in place of the one under way.
    pub(super) fn adopt(&mut self, made: MadeAttempt) -> Result<()> {
        let MadeAttempt { history: theirs, metrics, best, weights } = made;
        let history = &mut self.history;
        let own = history.curve.iter().rposition(|point| point.loss.is_none());
        history
            .curve
            .truncate(own.filter(|_| history.measured_step.is_some()).unwrap_or(usize::MAX));
        history.curve.extend(theirs.curve);
        (history.step, history.measured_step) = (theirs.step, theirs.measured_step);
        (history.loss_sum, history.diverged) = (theirs.loss_sum, theirs.diverged);
        history.baselines = theirs.baselines;
        if theirs.best.as_ref().is_some_and(|(scores, _)| self.would_keep(scores)) {
            (self.history.best, self.best) = (theirs.best, best);
        }
        self.move_to(self.placement.kind(), &State::fresh(weights))?;
        self.conclude(metrics)
    }

    fn conclude(&mut self, metrics: Metrics) -> Result<()> {
        let (history, is_exact) = (&mut self.history, is_exact(&metrics));
        let (wiring, seed) = wiring_and_seed(&self.experiment, history.attempts.len());
        let shape = wiring.rule.map(|rule| rule.shape);
        let samples =
            self.timetable.samples_before(history.step) - self.timetable.samples_before(0);
        let (start, memory) = shape.map(|shape| (shape.start, shape.memory)).unzip();
        history.attempts.push(Attempt { seed, start, memory, samples, metrics, kept: false });

        history.has_chosen =
            is_exact || Some(history.attempts.len() as u64) >= self.experiment.train.attempts;
        let weights = if history.has_chosen {
            let kept =
                history.best.as_ref().and_then(|&(_, attempt)| history.attempts.get_mut(attempt));
            kept.into_iter().for_each(|attempt| attempt.kept = true);
            history.diverged &= history.attempts.iter().all(|attempt| attempt.metrics.is_empty());
            self.best.take().map_or_else(|| self.engine.weights(), Ok)?
        } else {
            (history.step, history.measured_step, history.loss_sum, history.diverged) =
                (0, None, 0.0, false);
            let (wiring, seed) = wiring_and_seed(&self.experiment, history.attempts.len());
            Layout::of(&wiring).initial_weights(seed)
        };
        self.timetable = self.history.timetable(&self.experiment);
        self.next_point = self.timetable.next_point(self.history.measured_step);
        self.last_step = self.timetable.steps.min(self.timetable.step_at(self.most_samples));
        self.move_to(self.placement.kind(), &State::fresh(weights))?;
        self.restart_work()
    }

    /// The validation scores of the weights that it holds at its end.
    pub fn validation(&self) -> Option<&Metrics> {
        let kept = self.history.best.as_ref().filter(|_| self.history.has_chosen);
        kept.map(|(metrics, _)| metrics).or_else(|| Some(&self.history.curve.last()?.metrics))
    }
}
