//! Answering many boards of a grid task, as `predict` does.

use super::Network;
use crate::engine::watch::{Until, Watch};
use crate::engine::{Batch, Engine, Job, Read, SimdEngine, State};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::grid::Size;
use crate::net::Wiring;

/// A board's input planes.
pub(super) struct Question {
    pub size: Size,
    pub planes: Vec<f32>,
}

pub(super) struct Answer {
    pub size: Size,
    /// Plane after plane.
    pub calls: Vec<bool>,
    pub is_unsettled: bool,
}

pub struct Answerer {
    pub(super) network: Network,
    pub(super) steps: Option<u64>,
    until: Until,
    /// At the size of the last board.
    wiring: Wiring,
    /// For a network with dense weights, which is far faster on many boards at once.
    pub(super) batched: Option<(SimdEngine, Batch)>,
}

impl Answerer {
    pub fn new(network: Network, steps: Option<u64>) -> Result<Self> {
        steps.map_or(Ok(()), |steps| network.check_steps(steps))?;
        // Once glibc has freed a block this large, it keeps freed memory for the next board, where it
        // would give it back to the system. That is a quarter of the time on large boards.
        #[cfg(target_env = "gnu")]
        drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
        let (wiring, experiment) = (network.experiment.wiring(), &network.experiment);
        let depth = steps.unwrap_or(experiment.net.depth) as usize;
        let is_batched =
            experiment.net.decision.is_some() || !wiring.can_settle() && !wiring.fits_any_board();
        let batched = is_batched.then(|| {
            let engine = SimdEngine::new(&wiring, None, &State::fresh(network.weights.clone()));
            (engine, Batch::new(&wiring, Experiment::EVALUATION_BATCH, depth))
        });
        let until = if steps.is_some() { Until::Step(depth) } else { experiment.stop() };
        Ok(Self { network, steps, until, wiring, batched })
    }

    /// How many boards it takes at once.
    pub fn batch(&self) -> usize {
        self.batched.as_ref().map_or(1, |(_, batch)| batch.lanes())
    }

    pub fn experiment(&self) -> &Experiment {
        &self.network.experiment
    }

    /// The steps that a network takes if it does not settle.
    pub(super) fn depth(&self) -> usize {
        self.steps.unwrap_or(self.network.experiment.net.depth) as usize
    }

    /// At most a batch of boards, each of a size that the network fits.
    pub(super) fn ask(&mut self, questions: &[Question]) -> Result<Vec<Answer>> {
        let depth = self.depth();
        let Some((engine, batch)) = self.batched.as_mut().filter(|_| !questions.is_empty()) else {
            return questions.iter().map(|question| self.watch(question)).collect();
        };
        for (lane, question) in questions.iter().enumerate() {
            for (port, planes) in self.wiring.share_out(&question.planes) {
                batch.set_input(port, lane, planes.iter().copied());
            }
        }
        batch.count = questions.len();
        engine.run(Job::Forward { depth, read: Read::Output }, batch)?;
        let on = self.wiring.output_activation().threshold();
        let answer = |(lane, &Question { size, .. })| Answer {
            size,
            calls: batch.lane(engine.output(), lane).map(|value| value > on).collect(),
            is_unsettled: false,
        };
        Ok(questions.iter().enumerate().map(answer).collect())
    }

    fn watch(&mut self, &Question { size, ref planes }: &Question) -> Result<Answer> {
        if size != self.wiring.ports[0].shape.size() {
            self.wiring = self.network.experiment.wiring_at(size);
        }
        let mut watch = Watch::of_planes(&self.wiring, &self.network.weights, planes, self.until)?;
        Ok(Answer { size, calls: watch.answer(&self.wiring), is_unsettled: watch.is_unsettled() })
    }
}
