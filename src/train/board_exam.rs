//! Scoring a network one board at a time, so that each has its own size and its own number of steps.

use super::exam::Exam;
use super::feed::SampleSource;
use crate::deadline::Deadline;
use crate::engine::watch::{Until, Watch, by_port};
use crate::engine::{Disturbance, Engine};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::net::Wiring;
use crate::random::Purpose;
use crate::tasks::{Sample, Samples, Scorer, Scores};

pub struct BoardExam {
    experiment: Experiment,
    samples: Box<dyn Samples>,
    scorer: Scorer,
    until: Until,
    count: u64,
    scored: u64,
    /// A large board that never settles takes seconds. Where the score only chooses between
    /// attempts, the boards after one such count as unsolved.
    gives_up: bool,
    /// At the size of the last board.
    wiring: Wiring,
    weights: Option<Vec<f32>>,
    disturbance: Disturbance,
    under_way: Option<(Sample, Watch, Until)>,
}

impl BoardExam {
    pub fn new(source: SampleSource, count: u64) -> Self {
        let SampleSource { experiment, purpose, side, data, .. } = source;
        let fixed = Until::Step(experiment.net.depth as usize);
        Self {
            samples: experiment.samples(side, purpose, data),
            scorer: experiment.scorer(purpose),
            until: if experiment.settles_in_tests() { experiment.stop() } else { fixed },
            count,
            scored: 0,
            gives_up: side.is_some() && purpose == Purpose::Validation,
            wiring: experiment.wiring(),
            weights: None,
            disturbance: source.disturbance().unwrap_or_default(),
            under_way: None,
            experiment: experiment.clone(),
        }
    }

    /// With noise nothing settles, so a board first runs without it, to find how many steps it gets.
    fn watch(&self, sample: &Sample, until: Until) -> Result<Watch> {
        let noise = if let Until::Step(_) = until { self.disturbance.noise } else { 0.0 };
        let disturbance = Disturbance { noise, trial: self.scored, ..self.disturbance.clone() };
        let (wiring, weights) = (&self.wiring, self.weights.as_deref().unwrap_or_default());
        Watch::disturbed(wiring, weights, &by_port(wiring, &sample.inputs), until, &disturbance)
    }
}

impl Exam for BoardExam {
    fn poll(&mut self, engine: &mut dyn Engine, deadline: Deadline) -> Result<Option<Scores>> {
        if self.weights.is_none() {
            self.weights = Some(engine.weights()?);
        }
        let (sample, mut watch, until) = match self.under_way.take() {
            Some(begun) => begun,
            None => {
                let Some(sample) = self.samples.poll(self.scored, deadline) else {
                    return Ok(None);
                };
                if sample.size != self.wiring.ports[0].shape.size() {
                    self.wiring = self.experiment.wiring_at(sample.size);
                }
                let watch = self.watch(&sample, self.until)?;
                (sample, watch, self.until)
            }
        };
        if !watch.seek(usize::MAX, deadline) {
            self.under_way = Some((sample, watch, until));
            return Ok(None);
        }
        if let Until::Settled { .. } = until {
            self.scorer.count_steps(watch.steps_to_settle(), !watch.is_unsettled());
            if self.disturbance.noise > 0.0 {
                let until = watch.end_under_noise(self.experiment.net.depth as usize);
                let noisy = self.watch(&sample, until)?;
                self.under_way = Some((sample, noisy, until));
                return Ok(None);
            }
        }
        self.scorer.count(&sample, &watch.answer(&self.wiring));
        let at_depth = |depth| Ok(self.watch(&sample, Until::Step(depth))?.answer(&self.wiring));
        let mut at_depths =
            self.scorer.depths().map(at_depth).collect::<Result<Vec<_>>>()?.into_iter();
        self.scorer.count_depths(&sample, |_| at_depths.next().unwrap_or_default());
        self.scored += 1;
        if self.gives_up && watch.is_unsettled() {
            self.scorer.count_unsolved(self.count - self.scored);
            self.scored = self.count;
        }
        self.scored %= self.count;
        self.weights.take_if(|_| self.scored == 0);
        Ok((self.scored == 0).then(|| self.scorer.take_scores()))
    }

    fn scorer(&self) -> Option<&Scorer> {
        Some(&self.scorer)
    }
}
