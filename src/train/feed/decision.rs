//! Ranges in, run or hide out: for the trained network, and for the circuit that needs no training.

use super::spreading::RangeBatch;
use super::{Feed, SampleSource, ScoredFeed};
use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, LANES, SimdEngine, State};
use crate::error::Result;
use crate::experiment::{BoardTask, Reads};
use crate::net::Layout;
use crate::tasks::prey::{Chase, Decision, PreyGenerator, PreySampler};
use crate::tasks::{BoardStream, Metrics, Scores, rate, signed};
use std::ops::Range;

fn shelter_map(chase: &Chase) -> impl Iterator<Item = f32> + use<> {
    let shelter = chase.shelter;
    signed((0..chase.size().pixels()).map(move |pixel| pixel == shelter))
}

/// The values of a decision network's ports, from each step's two ranges.
pub fn decision_inputs(
    reads: Reads,
    chase: &Chase,
    steps: impl Iterator<Item = [Vec<f32>; 2]>,
) -> Vec<Vec<f32>> {
    let mut ports = vec![Vec::new(); 2];
    let read = match reads {
        Reads::Maps => 0..chase.size().pixels(),
        Reads::Shelter => chase.shelter..chase.shelter + 1,
    };
    for ranges in steps {
        ports.iter_mut().zip(ranges).for_each(|(port, range)| port.extend(&range[read.clone()]));
    }
    ports.extend((reads == Reads::Maps).then(|| shelter_map(chase).collect()));
    ports
}

/// Boards seen, and how many of them each way of answering got right.
#[derive(Default)]
struct Tally {
    boards: u64,
    network: u64,
    circuit: u64,
    always_hide: u64,
}

impl Tally {
    fn count(&mut self, answer: Decision, by_circuit: Decision) {
        self.boards += 1;
        self.circuit += u64::from(by_circuit == answer);
        self.always_hide += u64::from(answer == Decision::Hide);
    }

    fn accuracy(&self, right: u64) -> Metrics {
        [("accuracy".into(), rate(right, self.boards))].into()
    }
}

/// Chases, a few at a time, on their way into a range network.
struct Queue {
    boards: BoardStream<PreySampler>,
    spreading: RangeBatch,
    answers: Vec<Decision>,
}

impl Queue {
    fn new(source: SampleSource, task: &BoardTask<PreyGenerator>) -> Self {
        let experiment = source.experiment;
        Self {
            boards: source.stream(PreySampler::balanced(task.generator, task.size as usize)),
            spreading: RangeBatch::new(&experiment.range_wiring(experiment.size())),
            answers: Vec::new(),
        }
    }

    /// Loads the first `LANES` of `samples`, going on from where it was. Says whether it finished.
    fn load(
        &mut self,
        samples: Range<u64>,
        deadline: Deadline,
        mut each: impl FnMut(usize, &Chase),
    ) -> bool {
        self.answers.truncate(self.spreading.len());
        for index in samples.take(LANES).skip(self.answers.len()) {
            let Some((chase, race)) = self.boards.poll(index, deadline) else { return false };
            each(self.answers.len(), chase);
            self.spreading.push(chase);
            self.answers.push(race.decision());
        }
        true
    }
}

pub struct DecisionFeed {
    queue: Queue,
    reads: Reads,
    range_network: SimdEngine,
    held_out: bool,
    tally: Tally,
}

impl DecisionFeed {
    pub fn new(source: SampleSource, task: &BoardTask<PreyGenerator>) -> Self {
        let net = &source.experiment.net;
        let range = source.experiment.range_wiring(source.experiment.size());
        let by_hand = || Layout::of(&range).initial_weights(0);
        let state = State::fresh(source.upstream.map_or_else(by_hand, <[f32]>::to_vec));
        Self {
            queue: Queue::new(source, task),
            reads: net.decision.unwrap_or_default().reads,
            range_network: SimdEngine::new(&range, None, &state),
            held_out: source.is_held_out(),
            tally: Tally::default(),
        }
    }

    /// Writes the loaded chases' ranges and answers into the batch's next lanes.
    fn write(&mut self, batch: &mut Batch, depth: usize) -> Result<()> {
        let (first, lanes) = (batch.count, batch.lanes());
        let ranges = self.queue.spreading.run(&mut self.range_network, depth)?;
        for (chase, &answer) in self.queue.answers.iter().enumerate() {
            batch.set_target(
                first + chase,
                [Decision::Hide, Decision::Run].map(|to| f32::from(to == answer)),
            );
            if self.held_out {
                self.tally.count(answer, ranges.by_circuit(chase));
            }
            for side in (0..2).filter(|_| self.reads == Reads::Shelter) {
                batch.set_input(
                    side,
                    first + chase,
                    ranges.at_shelter(chase).map(|both| both[side]),
                );
            }
        }
        for side in (0..2).filter(|_| self.reads == Reads::Maps) {
            for (unit, sides) in batch.input_mut(side).chunks_exact_mut(lanes).zip(ranges.rows) {
                unit[first..first + LANES].copy_from_slice(&sides[side]);
            }
        }
        batch.count += self.queue.answers.len();
        self.queue.spreading.clear();
        Ok(())
    }
}

impl Feed for DecisionFeed {
    fn fill(
        &mut self,
        batch: &mut Batch,
        samples: Range<u64>,
        depth: usize,
        deadline: Deadline,
    ) -> Result<bool> {
        loop {
            let (first, reads) = (batch.count, self.reads);
            let mark_shelter = |offset: usize, chase: &Chase| {
                if reads == Reads::Maps {
                    batch.set_input(2, first + offset, shelter_map(chase));
                }
            };
            if !self.queue.load(samples.start + first as u64..samples.end, deadline, mark_shelter) {
                return Ok(false);
            }
            self.write(batch, depth)?;
            let finished = samples.start + batch.count as u64 == samples.end;
            if finished || deadline.passed() {
                return Ok(finished);
            }
        }
    }
}

impl ScoredFeed for DecisionFeed {
    fn score(&mut self, batch: &Batch, output: &[f32]) {
        let runs = |values: &[f32], lane: usize| values[batch.lanes() + lane] > values[lane];
        let right =
            (0..batch.count).filter(|&lane| runs(output, lane) == runs(batch.target(), lane));
        self.tally.network += right.count() as u64;
    }

    fn take_scores(&mut self) -> Scores {
        let tally = std::mem::take(&mut self.tally);
        let baselines = [("circuit", tally.circuit), ("always_hide", tally.always_hide)];
        let baselines = baselines.map(|(name, right)| (name.into(), tally.accuracy(right)));
        (tally.accuracy(tally.network), baselines.into())
    }
}

/// Scores the two-neuron circuit, on the ranges that the run's own engine gives.
pub struct CircuitExam {
    queue: Queue,
    depth: usize,
    boards: u64,
    tally: Tally,
}

impl CircuitExam {
    pub fn new(source: SampleSource, task: &BoardTask<PreyGenerator>, boards: u64) -> Self {
        let depth = source.experiment.net.depth as usize;
        Self { queue: Queue::new(source, task), depth, boards, tally: Tally::default() }
    }

    pub fn step(&mut self, engine: &mut dyn Engine, deadline: Deadline) -> Result<Option<Scores>> {
        if self.queue.load(self.tally.boards..self.boards, deadline, |_, _| {}) {
            let ranges = self.queue.spreading.run(engine, self.depth)?;
            for (chase, &answer) in self.queue.answers.iter().enumerate() {
                self.tally.count(answer, ranges.by_circuit(chase));
            }
            self.queue.spreading.clear();
        }
        Ok((self.tally.boards == self.boards).then(|| {
            let tally = std::mem::take(&mut self.tally);
            let baselines = [("always_hide".into(), tally.accuracy(tally.always_hide))];
            (tally.accuracy(tally.circuit), baselines.into())
        }))
    }
}
