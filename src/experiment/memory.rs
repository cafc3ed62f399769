//! How much memory a run takes, known before any is allocated.

use super::{Experiment, Task};
use crate::engine::Footprint;
use crate::error::{Error, Result};
use crate::net::Link;
use crate::tasks::BLOCK;

const GIB: u64 = 1 << 30;

/// A browser tab is killed, not warned, when it takes too much.
pub const MEMORY_LIMIT: u64 = if cfg!(target_arch = "wasm32") { GIB } else { 8 * GIB };

impl Experiment {
    fn footprint(&self) -> Footprint {
        let depth = self.net.depth as usize;
        let largest = self.task.side().max(self.train.first_size);
        Footprint::of(
            self.engine,
            &self.training_wiring(largest),
            self.learning(),
            depth,
            Self::EVALUATION_BATCH,
        )
    }

    /// An upper estimate of a run's memory, in bytes.
    pub fn memory(&self) -> u64 {
        let Footprint { weights, activations } = self.footprint();
        // Noisy training keeps a copy of each layer, and a disturbed test has an engine of its own.
        let is_disturbed =
            self.train.noise.is_some_and(|noise| noise > 0.0) || self.disturbance().is_some();
        let activations = activations * (1 + u64::from(is_disturbed));
        if let (Task::Images(task), Some(classifier)) = (&self.task, self.eval.classifier) {
            let width = self.wiring().blocks[0].units() as u64;
            // The data set is not counted: runs share it, and it has a limit of its own.
            let kept = if classifier.converging_steps > 0 {
                task.training_images() * (width + 3)
            } else {
                0
            };
            let rows = 6 * self.size().pixels() as u64
                + 8 * (self.wiring().blocks.len() as u64 - 1)
                    * (width + task.data.classes.len() as u64);
            return weights + activations + 4 * (kept + rows * classifier.batch.max(64));
        }
        // Training, validation and test each hold a block of boards, at three bytes a pixel.
        let boards = 3 * BLOCK as u64 * (3 * self.size().pixels() as u64 + 128);
        let earlier =
            self.range_experiment().or(self.pretraining()).map_or(0, |first| first.memory());
        weights + activations + boards + self.watch_memory() + self.range_memory() + earlier
    }

    /// A network that is tested one board at a time keeps some of that board's states.
    fn watch_memory(&self) -> u64 {
        if !self.wiring().can_settle() || self.eval.larger.is_none() && self.task.data().is_none() {
            return 0;
        }
        let larger = self.eval.larger.map(|larger| self.task.resized(larger.size).size());
        let wiring = self
            .wiring_at(self.task.data().map(|data| data.size()).or(larger).unwrap_or(self.size()));
        let taps: usize = wiring
            .paths()
            .map(|path| {
                if let Link::Local(local) = &path.link {
                    local.offsets.len() * local.from_channels
                } else {
                    0
                }
            })
            .sum();
        let taps = taps + wiring.rule.as_ref().map_or(0, |rule| 2 * rule.shape.offsets.len());
        4 * (40 + taps as u64) * wiring.output().units() as u64
    }

    /// The prey task keeps every step of its ranges, for held-out boards and for decisions.
    fn range_memory(&self) -> u64 {
        let Task::Prey(task) = self.task else { return 0 };
        let depths = self.test_depths().chain(self.learning().map(|learning| learning.depth));
        let steps = depths.max().unwrap_or(0) as u64 + 16;
        let lanes = 2 * Self::EVALUATION_BATCH as u64;
        4 * steps * lanes * self.size().pixels() as u64
            + 24 * BLOCK as u64 * task.generator.predators
    }

    pub(super) fn validate_memory(&self) -> Result<()> {
        let needed = self.memory();
        if needed <= MEMORY_LIMIT {
            return Ok(());
        }
        // Name the field that is enough to fix it, trying first those that change the least.
        let fits = |change: fn(&mut Self)| {
            let mut smaller = self.clone();
            change(&mut smaller);
            smaller.memory() <= MEMORY_LIMIT
        };
        let field = if fits(|e| e.train.batch = e.train.batch.min(256)) {
            "train.batch"
        } else if fits(|e| e.train.grow.iter_mut().for_each(|grow| grow.to = grow.to.min(30))) {
            "train.grow.to"
        } else if fits(|e| e.eval.depths = None) {
            "eval.depths"
        } else if fits(|e| e.net.decision.iter_mut().for_each(|net| net.units = net.units.min(25)))
        {
            "net.decision.units"
        } else if self.net.shann.is_some() {
            "net.shann.width"
        } else if fits(|e| e.net.depth = e.net.depth.min(30)) {
            "net.depth"
        } else {
            "task.size"
        };
        let reason = format!(
            "{} inputs at depth {} with batches of {} need about {:.1} GiB of memory, and the limit is {} GiB",
            self.size(),
            self.learning().map_or(self.net.depth, |learning| learning.depth as u64),
            self.train.batch,
            needed as f64 / GIB as f64,
            MEMORY_LIMIT / GIB,
        );
        Err(Error::invalid(field, reason))
    }
}
