//! Refusing an impossible or oversized experiment before anything is allocated for it.

use super::{Experiment, NetKind, Training};
use crate::engine::Footprint;
use crate::error::{Error, Result, require, require_within};
use crate::grid::MAX_SIDE;
use crate::tasks::BLOCK;

const GIB: u64 = 1 << 30;

/// A browser tab is killed, not warned, when it takes too much.
pub const MEMORY_LIMIT: u64 = if cfg!(target_arch = "wasm32") { GIB } else { 8 * GIB };

/// JavaScript's numbers hold no larger whole number exactly.
const MAX_SEED: u64 = (1 << 53) - 1;
const MAX_DEPTH: u64 = 10_000;
const MAX_BATCH: u64 = 65_536;
const MAX_SAMPLES: u64 = 1_000_000_000_000;
const MAX_HELD_OUT: u64 = 10_000_000;
const MAX_POINTS: u64 = 10_000;

impl Experiment {
    /// How many held-out boards go through the network at once.
    pub(crate) const EVALUATION_BATCH: usize = 64;

    pub fn validate(&self) -> Result<()> {
        require_within("seed", self.seed, 0..=MAX_SEED)?;
        require_within("task.size", self.task.size, 3..=MAX_SIDE as u64)?;
        self.task.generator.validate()?;
        self.validate_net()?;
        self.train.validate(self.net.kind)?;
        require_within("eval.seed", self.eval.seed, 0..=MAX_SEED)?;
        require_within("eval.points", self.eval.points, 1..=MAX_POINTS)?;
        require_within("eval.validation", self.eval.validation, 1..=MAX_HELD_OUT)?;
        require_within("eval.test", self.eval.test, 1..=MAX_HELD_OUT)?;
        self.validate_memory()
    }

    fn validate_net(&self) -> Result<()> {
        let net = &self.net;
        require_within("net.depth", net.depth, 1..=MAX_DEPTH)?;
        require_within("net.input_offset", net.input_offset, -10.0..=10.0)?;
        let can_share = net.kind.is_masked() || net.kind.is_hand_derived();
        let reason = "only the square and neighbours networks can share weights across pixels";
        require(!net.shared || can_share, "net.shared", reason)?;
        let reason = "only the deep network has skips; set it to null";
        require(net.skips.is_none() || net.kind == NetKind::Deep, "net.skips", reason)?;
        let reason = "only the hand-derived network (net.kind = tags) takes these; set it to null";
        require(net.tags.is_none() || net.kind == NetKind::Tags, "net.tags", reason)?;
        net.tags.map_or(Ok(()), |tags| tags.validate())
    }

    fn footprint(&self) -> Footprint {
        let depth = self.net.depth as usize;
        Footprint::of(self.engine, &self.wiring(), self.learning(), depth, Self::EVALUATION_BATCH)
    }

    /// An upper estimate of a run's memory, in bytes.
    pub fn memory(&self) -> u64 {
        let Footprint { weights, activations } = self.footprint();
        // Training, validation and test each hold a block of boards, at three bytes a pixel.
        let boards = 3 * BLOCK as u64 * (3 * self.size().pixels() as u64 + 128);
        weights + activations + boards
    }

    fn validate_memory(&self) -> Result<()> {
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
        } else if fits(|e| e.net.depth = e.net.depth.min(30)) {
            "net.depth"
        } else {
            "task.size"
        };
        let reason = format!(
            "{} boards at depth {} with batches of {} need about {:.1} GiB of memory, and the limit is {} GiB",
            self.size(),
            self.learning().map_or(self.net.depth, |learning| learning.depth as u64),
            self.train.batch,
            needed as f64 / GIB as f64,
            MEMORY_LIMIT / GIB,
        );
        Err(Error::invalid(field, reason))
    }
}

impl Training {
    fn validate(&self, net: NetKind) -> Result<()> {
        require_within("train.samples", self.samples, 0..=MAX_SAMPLES)?;
        require_within("train.batch", self.batch, 1..=MAX_BATCH)?;
        require_within("train.warmup", self.warmup, 0..=MAX_SAMPLES)?;
        require_within("train.fall", self.fall, 0.0..=1.0)?;
        let amounts = [
            ("train.rate", self.rate),
            ("train.muon_rate", self.muon_rate),
            ("train.weight_decay", self.weight_decay),
            ("train.clip", self.clip),
        ];
        for (field, amount) in amounts {
            let reason = format_args!("must be from 0 to 3.4e38, not {amount:?}");
            require(amount >= 0.0 && (amount as f32).is_finite(), field, reason)?;
        }
        let Some(grow) = self.grow else { return Ok(()) };
        let reason = "only a recurrent network's depth can grow; set it to null";
        require(net.is_recurrent(), "train.grow", reason)?;
        require_within("train.grow.to", grow.to, 1..=MAX_DEPTH)?;
        require_within("train.grow.from", grow.from, 1..=grow.to)
    }
}
