//! Finding a board that a network gets wrong, and taking pixels away while it stays wrong.

use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, Job, LANES, Read, SimdEngine, State};
use crate::error::{Error, Result, require};
use crate::experiment::{NetKind, Task};
use crate::grid::{Board, Pattern};
use crate::inspect::{ChaseScene, Network};
use crate::random::{Purpose, Random};
use crate::tasks::edge::{EdgeSampler, LabelledBoard};
use crate::tasks::prey::{Chase, ChaseText, PreySampler};
use crate::tasks::{Sampler, signed};
use serde::Serialize;

/// The hunt gives up after this many draws, and ends early once it has shrunk this many failures.
const MOST_DRAWS: usize = 4096;
const FAILURES: usize = 6;
/// Shrinking takes time that grows with the cube of the pixels.
const LARGEST_SIDE: usize = 32;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Counterexample {
    /// The smallest that was found, if any was. Without any one of its `#` pixels, the network
    /// is right.
    pub rows: Option<Vec<String>>,
    /// For predator and prey: the same, with its animals.
    pub chase: Option<ChaseText>,
    /// How many boards were drawn.
    pub draws: usize,
}

/// The pixels that can be taken away, and for a chase the rest of it.
#[derive(Clone)]
struct Case {
    pixels: Board,
    animals: Option<Chase>,
}

impl Case {
    fn chase(&self) -> Option<Chase> {
        Some(Chase { barriers: self.pixels.clone(), ..self.animals.clone()? })
    }

    fn on(&self) -> Vec<usize> {
        self.pixels.pixels_that_are(true)
    }

    fn without(&self, pixels: &[usize]) -> Self {
        let mut smaller = self.clone();
        pixels.iter().for_each(|&pixel| smaller.pixels.on[pixel] = false);
        smaller
    }
}

/// A failure being shrunk, by taking away `run` of its pixels at a time.
struct Shrinking {
    case: Case,
    run: usize,
    /// The first of the runs that has not been tried.
    next: usize,
    /// Whether this pass has taken anything away.
    shrunk: bool,
}

pub struct Hunt {
    network: Network,
    /// For a connectedness network, which is asked about many boards at once.
    engine: Option<(SimdEngine, Batch)>,
    random: Random,
    draws: usize,
    shrinking: Option<Shrinking>,
    found: Vec<Case>,
}

impl Hunt {
    pub fn new(network: Network, seed: u64) -> Result<Self> {
        let experiment = &network.experiment;
        let side = experiment.size().rows;
        require(
            experiment.task.has_arrival_steps(),
            "task",
            "must be connectedness, or predator and prey",
        )?;
        let is_the_papers = !matches!(experiment.net.kind, NetKind::Rule | NetKind::Custom)
            && experiment.net.activation.is_none();
        require(is_the_papers, "net.kind", "must be one of the paper's networks")?;
        let reason = format_args!(
            "is {side}, and the search takes boards up to {LARGEST_SIDE}×{LARGEST_SIDE}"
        );
        require(side <= LARGEST_SIDE, "task.size", reason)?;
        let engine = matches!(experiment.task, Task::Edge(_)).then(|| {
            let (wiring, state) = (experiment.wiring(), State::fresh(network.weights.clone()));
            (SimdEngine::new(&wiring, None, &state), Batch::new(&wiring, LANES, 1))
        });
        let random = Random::new(seed, Purpose::Display, 1);
        Ok(Self { network, engine, random, draws: 0, shrinking: None, found: Vec::new() })
    }

    pub fn advance(&mut self, deadline: Deadline) -> Result<Option<Counterexample>> {
        while self.shrinking.is_some() || self.draws < MOST_DRAWS && self.found.len() < FAILURES {
            match self.shrinking.take() {
                Some(shrinking) => self.shrink(shrinking)?,
                None => self.search()?,
            }
            if deadline.passed() {
                return Ok(None);
            }
        }
        let smallest = self.found.iter().min_by_key(|case| case.on().len());
        Ok(Some(Counterexample {
            rows: smallest.map(|case| case.pixels.to_rows()),
            chase: smallest.and_then(Case::chase).map(|chase| chase.to_text()),
            draws: self.draws,
        }))
    }

    fn search(&mut self) -> Result<()> {
        let mut cases: Vec<_> = (0..LANES).map(|_| self.draw()).collect::<Result<_>>()?;
        self.shrinking = self.first_wrong(&cases)?.map(|index| {
            let case = cases.swap_remove(index);
            Shrinking { run: case.on().len().div_ceil(2).max(1), case, next: 0, shrunk: false }
        });
        Ok(())
    }

    fn draw(&mut self) -> Result<Case> {
        self.draws += 1;
        let side = self.network.experiment.size().rows;
        match self.network.experiment.task {
            Task::Edge(task) => {
                // Generated paths are seldom long enough to outlast a good recurrent network.
                let pixels = match self.draws % 256 {
                    100 => Pattern::Spiral.draw(side),
                    200 => Pattern::Snake.draw(side),
                    _ => EdgeSampler::new(task.generator, side).draw(&mut self.random).board,
                };
                Ok(Case { pixels, animals: None })
            }
            Task::Prey(task) => {
                let (chase, _) = PreySampler::any(task.generator, side).draw(&mut self.random);
                Ok(Case { pixels: chase.barriers.clone(), animals: Some(chase) })
            }
            _ => Err(Error::invalid("task", "has images, not boards")),
        }
    }

    fn shrink(&mut self, Shrinking { case, run, next, shrunk }: Shrinking) -> Result<()> {
        let on = case.on();
        let mut smaller: Vec<_> =
            on.chunks(run).skip(next).take(LANES).map(|gone| case.without(gone)).collect();
        self.shrinking = Some(match self.first_wrong(&smaller)? {
            Some(index) => Shrinking {
                case: smaller.swap_remove(index),
                run,
                next: next + index,
                shrunk: true,
            },
            None if !smaller.is_empty() => Shrinking { case, run, next: next + LANES, shrunk },
            None if shrunk || run > 1 => {
                Shrinking { case, run: run.div_ceil(2), next: 0, shrunk: false }
            }
            None => {
                self.found.push(case);
                return Ok(());
            }
        });
        Ok(())
    }

    fn first_wrong(&mut self, cases: &[Case]) -> Result<Option<usize>> {
        let depth = self.network.experiment.net.depth as usize;
        let Some((engine, batch)) = &mut self.engine else {
            for (index, chase) in cases.iter().filter_map(Case::chase).enumerate() {
                if is_wrong(&self.network, chase)? {
                    return Ok(Some(index));
                }
            }
            return Ok(None);
        };
        for (lane, case) in cases.iter().enumerate() {
            batch.set_input(0, lane, signed(case.pixels.on.iter().copied()));
        }
        batch.count = LANES;
        engine.run(Job::Forward { depth, read: Read::Output }, batch)?;
        Ok(cases.iter().enumerate().position(|(lane, case)| {
            let calls = batch.lane(engine.output(), lane).map(|output| output > 0.0);
            !calls.eq(LabelledBoard::new(case.pixels.clone()).connected().on)
        }))
    }
}

fn is_wrong(network: &Network, chase: Chase) -> Result<bool> {
    let answer = chase.race().decision();
    let mut scene = ChaseScene::shown(network, chase)?;
    Ok(match network.experiment.net.kind {
        NetKind::Range => !scene.frame(usize::MAX).wrong.is_empty(),
        _ => scene.decision() != answer,
    })
}
