//! How long a run will take: its arithmetic is counted, and this machine is timed briefly.

use crate::engine::{EngineKind, LANES, Optimiser, Precision};
use crate::error::Result;
use crate::experiment::{Classifier, Experiment, Growth, Task};
use crate::net::{Layout, Link, Role, Source, Wiring};
use crate::random::Purpose;
use crate::tasks::edge::EdgeSampler;
use crate::tasks::{BLOCK, BoardStream};
use crate::train::{Converging, StepBench};
use serde_json::json;
use std::time::Duration;
use web_time::Instant;

/// Seconds for one multiply-and-add of a matrix product in floats and in integers, one of any other kind, and one pixel of a
/// generated board.
#[derive(Debug, Clone, Copy)]
pub struct Speeds {
    pub dense: f64,
    pub integers: f64,
    pub local: f64,
    pub pixel: f64,
}

impl Speeds {
    /// Roughly a browser's on a laptop, for when there is no time to measure.
    pub const TYPICAL: Self = Self { dense: 6e-11, integers: 4e-11, local: 8e-11, pixel: 1.5e-8 };

    /// Takes about 0.2 s.
    pub fn measure() -> Result<Self> {
        let none = Self { dense: 0.0, integers: 0.0, local: 0.0, pixel: 0.0 };
        let step = |mut source: serde_json::Value, unit: Self| -> Result<f64> {
            source["recipe"] = "paper".into();
            let run = Experiment::resolve(&source, &[])?;
            let counted = unit.step(&run, run.net.depth as usize);
            let mut bench = StepBench::new(run)?;
            Ok(fastest(|| drop(bench.step())) / counted)
        };
        let local = step(
            json!({ "preset": "edge/neighbours", "net.depth": 10 }),
            Self { local: 1.0, ..none },
        )?;
        let deep = |precision| json!({ "preset": "edge/deep", "train.precision": precision });
        let dense = step(deep("f32"), Self { dense: 1.0, ..none })?;
        let integers = step(deep("int16"), Self { integers: 1.0, ..none })?;
        let sampler = EdgeSampler::new(Default::default(), 15);
        let block = fastest(|| _ = BoardStream::new(sampler.clone(), 0, Purpose::Display).get(0));
        Ok(Self { dense, integers, local, pixel: block / (225 * BLOCK) as f64 })
    }

    pub fn best_of(self, other: Self) -> Self {
        Self {
            dense: self.dense.min(other.dense),
            integers: self.integers.min(other.integers),
            local: self.local.min(other.local),
            pixel: self.pixel.min(other.pixel),
        }
    }

    /// One whole run, with its curve and its test.
    pub fn run(self, run: &Experiment) -> f64 {
        self.training(run) + self.exams(run)
    }

    pub(super) fn exams(self, run: &Experiment) -> f64 {
        (run.eval.points + 1) as f64 * self.exam(run, run.eval.validation)
            + self.exam(run, run.eval.test)
            + self.converging(run)
            + self.on_larger_boards(run)
    }

    /// Once for the attempt and once for the result. Only moving pixels are computed, one by one,
    /// which takes about as long as `net.depth` steps of them all.
    fn on_larger_boards(self, run: &Experiment) -> f64 {
        run.eval.larger.filter(|_| run.fits_any_board()).map_or(0.0, |larger| {
            let wiring = run.wiring_at(run.task.resized(larger.size).size());
            2.0 * larger.boards as f64 * self.forward(&wiring, run.net.depth as usize)
        })
    }

    /// One sample's way forward.
    fn forward(self, wiring: &Wiring, depth: usize) -> f64 {
        let pixels = wiring.ports[0].shape.size().pixels();
        let of_rule = |_| {
            1.3 * self.dense * (Layout::total_of(wiring) as f64 + 30.0) * (pixels * depth) as f64
        };
        let mut seconds = wiring.rule.as_ref().map_or(0.0, of_rule);
        for (index, block) in wiring.blocks.iter().enumerate() {
            for part in &block.parts {
                let (units, repeats) = (part.shape.units() as f64, block.repeats(depth) as f64);
                seconds += 8.0 * self.local * units * repeats;
                for path in &part.paths {
                    let sparse = matches!(wiring.true_source(index, path.from),
                        Source::Port(port) if wiring.ports[port].background.is_some());
                    let sources = wiring.source_units(index, path.from) as f64;
                    let each = match &path.link {
                        Link::Dense => self.dense * sources * if sparse { 0.4 } else { 1.0 },
                        Link::Identity => self.local,
                        Link::Local(local) => {
                            self.local * (local.from_channels * local.offsets.len()) as f64
                        }
                    };
                    seconds +=
                        each * units * if wiring.is_steady(path.from) { 1.0 } else { repeats };
                }
            }
        }
        seconds
    }

    /// One batch's way forward and back, and the change of the weights.
    fn step(mut self, run: &Experiment, depth: usize) -> f64 {
        if run.train.precision == Some(Precision::Int16) && run.net.rule.is_none() {
            self.dense = self.integers;
        }
        let wiring = run.wiring();
        let layout = Layout::of(&wiring);
        let mut update = 6.0 * self.local * layout.total as f64;
        if run.train.optimiser == Optimiser::Muon {
            for matrix in layout.parameters.iter().filter(|p| p.role == Role::Matrix) {
                let short = matrix.rows.min(matrix.columns) as f64;
                update +=
                    5.0 * self.dense * short * (2.0 * matrix.range().len() as f64 + short * short);
            }
        }
        let lanes = run.train.batch.next_multiple_of(LANES as u64) as f64;
        // Half of the batches have a head start, of half the longest on average.
        let head_start = self.forward(&wiring, run.train.head_start.unwrap_or(0) as usize / 4);
        lanes
            * (3.0 * self.forward(&wiring, depth)
                + if wiring.rule.is_some() { head_start } else { 0.0 })
            + update
    }

    /// Making one sample.
    fn sample(self, run: &Experiment) -> f64 {
        let (size, net) = (run.size(), &run.net);
        let ranges = |_| 3.0 * self.forward(&run.range_wiring(size), net.depth as usize);
        let effort = match run.task {
            Task::Edge(_) | Task::Grid(_) | Task::Own(_) => 1.0,
            Task::Prey(_) => 4.0,
            Task::Images(_) => 0.1,
        };
        effort * self.pixel * size.pixels() as f64 + net.decision.map_or(0.0, ranges)
    }

    pub(super) fn training(self, run: &Experiment) -> f64 {
        let mean = |Growth { from, to }| (from as f64 * to as f64).sqrt().ceil() as u64;
        let depth =
            run.train.grow.map_or(run.learning().map_or(1, |learning| learning.depth), |grow| {
                mean(grow) as usize
            });
        // Growing boards average about half of the last ones' work.
        let growth = if run.train.first_size.is_some() { 0.55 } else { 1.0 };
        let each = growth * self.step(run, depth) / run.train.batch as f64 + self.sample(run);
        let earlier =
            run.range_experiment().or(run.pretraining()).map_or(0.0, |first| self.training(&first));
        slowness(run) * each * run.training_samples() as f64 + earlier
    }

    pub(super) fn exam(self, run: &Experiment, samples: u64) -> f64 {
        let depth = run.test_depths().max().unwrap_or(1);
        let each = self.forward(&run.wiring(), depth) + self.sample(run);
        let samples = match (&run.task, run.eval.classifier) {
            (Task::Images(task), Some(classifier)) => {
                samples.min(task.data.test) + classifier.steps * classifier.batch
            }
            _ => samples.max(BLOCK as u64 / 2),
        };
        slowness(run) * each * samples as f64
    }

    /// Gathering every image's features, and training a classifier on them to convergence.
    fn converging(self, run: &Experiment) -> f64 {
        let (Task::Images(task), Some(classifier @ Classifier { converging_steps: 1.., .. })) =
            (&run.task, run.eval.classifier)
        else {
            return 0.0;
        };
        let width = run.wiring().blocks[0].units() as f64;
        let each = width * (3.0 * self.dense * task.data.classes.len() as f64 + 8.0 * self.local);
        let gathering = self.forward(&run.wiring(), run.net.depth as usize);
        slowness(run) * gathering * task.training_images() as f64
            + each * classifier.converging_steps as f64 * Converging::BATCH as f64
    }
}

/// Candle is about 3 times slower on dense networks, and 10 to 30 times on masked ones. A GPU is
/// not timed, and counts as `simd`.
fn slowness(run: &Experiment) -> f64 {
    match run.engine {
        EngineKind::Simd | EngineKind::Webgpu | EngineKind::Auto => 1.0,
        EngineKind::Candle if run.wiring().can_settle() => 15.0,
        EngineKind::Candle => 3.0,
    }
}

/// The seconds for one call. A browser's clock is coarse, and its first calls are slow.
fn fastest(mut work: impl FnMut()) -> f64 {
    let mut spell = || {
        let (start, mut calls) = (Instant::now(), 0.0);
        while start.elapsed() < Duration::from_millis(8) {
            work();
            calls += 1.0;
        }
        start.elapsed().as_secs_f64() / calls
    };
    (0..4).map(|_| spell()).fold(f64::INFINITY, f64::min)
}
