//! Answering many boards of a grid task, as `predict` does.

use super::Network;
use crate::engine::watch::{Until, Watch};
use crate::engine::{Batch, Engine, Job, Read, SimdEngine, State};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::grid::Size;
use crate::net::Wiring;
use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Some boards take far longer than others, so each core needs several to even that out.
const BOARDS_A_CORE: usize = 8;
const MOST_CORES: usize = 8;
/// Fewer pixels than this are answered sooner than a thread starts.
const PIXELS_A_THREAD: usize = 2000;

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
    pub(super) until: Until,
    cores: usize,
    /// At the size that it was trained at.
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
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_CORES);
        Ok(Self { network, steps, until, cores, wiring, batched })
    }

    /// How many boards it takes at once.
    pub fn batch(&self) -> usize {
        self.batched.as_ref().map_or(BOARDS_A_CORE * self.cores, |(_, batch)| batch.lanes())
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
        if self.batched.is_none() {
            return self.watch_each(questions);
        }
        let on = self.wiring.output_activation().threshold();
        let answer = |(output, &Question { size, .. }): (Vec<f32>, _)| Answer {
            size,
            calls: output.into_iter().map(|value| value > on).collect(),
            is_unsettled: false,
        };
        Ok(self.outputs(questions)?.into_iter().zip(questions).map(answer).collect())
    }

    /// The output units for each of at most a batch of boards.
    pub(super) fn outputs(&mut self, questions: &[Question]) -> Result<Vec<Vec<f32>>> {
        let depth = self.depth();
        let Some((engine, batch)) = self.batched.as_mut().filter(|_| !questions.is_empty()) else {
            let output = |question| Ok(self.started(question)?.0.finish().to_vec());
            return questions.iter().map(output).collect();
        };
        for (lane, question) in questions.iter().enumerate() {
            for (port, planes) in self.wiring.share_out(&question.planes) {
                batch.set_input(port, lane, planes.iter().copied());
            }
        }
        batch.count = questions.len();
        engine.run(Job::Forward { depth, read: Read::Output }, batch)?;
        Ok((0..batch.count).map(|lane| batch.lane(engine.output(), lane).collect()).collect())
    }

    /// Also gives the wiring at the board's size.
    pub(super) fn started(
        &self,
        &Question { size, ref planes }: &Question,
    ) -> Result<(Watch, Cow<'_, Wiring>)> {
        let wiring = match size == self.wiring.ports[0].shape.size() {
            true => Cow::Borrowed(&self.wiring),
            false => Cow::Owned(self.network.experiment.wiring_at(size)),
        };
        Ok((Watch::of_planes(&wiring, &self.network.weights, planes, self.until)?, wiring))
    }

    /// A pool's threads would be missing in a process that Python has forked, so these are new.
    fn watch_each(&self, questions: &[Question]) -> Result<Vec<Answer>> {
        let answers: Vec<_> = questions.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let serve = || {
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && let Some(question) = questions.get(index)
            {
                _ = answers[index].set(self.started(question).map(|(mut watch, wiring)| Answer {
                    size: question.size,
                    calls: watch.answer(&wiring),
                    is_unsettled: watch.is_unsettled(),
                }));
            }
        };
        let pixels: usize = questions.iter().map(|question| question.size.pixels()).sum();
        match self.cores.min(questions.len()).min(pixels / PIXELS_A_THREAD) {
            0 | 1 => serve(),
            threads => std::thread::scope(|scope| {
                // If no thread can start, this one does it all.
                (1..threads)
                    .for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, serve));
                serve();
            }),
        }
        answers.into_iter().flat_map(OnceLock::into_inner).collect()
    }
}
