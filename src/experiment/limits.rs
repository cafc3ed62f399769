//! Refusing an impossible or oversized experiment before anything is allocated for it.

use super::{Experiment, NetKind, Target, Task, TaskKind, Training};
use crate::engine::{EngineKind, Loss};
use crate::error::{Result, require, require_within};
use crate::net::{Activation, Wiring};

/// JavaScript's numbers hold no larger whole number exactly.
const MAX_SEED: u64 = (1 << 53) - 1;
const MAX_DEPTH: u64 = 10_000;
/// Each layer has a classifier, and a column in the curve.
const MAX_AUTOENCODER_DEPTH: u64 = 100;
const MAX_WIDTH: u64 = 4096;
const MAX_RADIUS: u64 = 5;
const MAX_ATTEMPTS: u64 = 1000;
const MAX_BATCH: u64 = 65_536;
const MAX_SAMPLES: u64 = 1_000_000_000_000;
const MAX_HELD_OUT: u64 = 10_000_000;
const MAX_POINTS: u64 = 10_000;
const MAX_NOISE: f64 = 100.0;
const MAX_TITLE: usize = 500;

impl Experiment {
    /// How many held-out boards go through the network at once.
    pub(crate) const EVALUATION_BATCH: usize = 64;

    pub fn validate(&self) -> Result<()> {
        let length = self.title.as_ref().map_or(0, |title| title.chars().count());
        let reason = format_args!("has {length} characters, and the limit is {MAX_TITLE}");
        require(length <= MAX_TITLE, "title", reason)?;
        require_within("seed", self.seed, 0..=MAX_SEED)?;
        self.task.validate()?;
        self.validate_net()?;
        let wiring = self.net.try_wiring(&self.task, self.size())?;
        self.train.validate(&wiring)?;
        self.validate_fit(&wiring)?;
        require_within("eval.seed", self.eval.seed, 0..=MAX_SEED)?;
        require_within("eval.points", self.eval.points, 1..=MAX_POINTS)?;
        require_within("eval.validation", self.eval.validation, 1..=MAX_HELD_OUT)?;
        require_within("eval.test", self.eval.test, 1..=MAX_HELD_OUT)?;
        require_within("eval.noise", self.eval.noise.unwrap_or(0.0), 0.0..=MAX_NOISE)?;
        require_within("eval.lesion", self.eval.lesion.unwrap_or(0.0), 0.0..=1.0)?;
        let is_on_simd = matches!(self.engine, EngineKind::Simd | EngineKind::Auto);
        let reason = "only the simd engine trains with noise; set engine to simd";
        require(is_on_simd || self.train.noise.unwrap_or(0.0) == 0.0, "train.noise", reason)?;
        self.validate_test_depths()?;
        self.validate_classifier()?;
        if let Some(upstream) = self.range_experiment() {
            upstream.validate().map_err(|error| error.within("net.decision.ranges"))?;
        }
        if let Some(pretraining) = self.pretraining() {
            let reason = "only the square, neighbours and range networks take it; set it to null";
            require(self.net.kind.is_masked(), "net.pretrain", reason)?;
            pretraining.validate().map_err(|error| error.within("net.pretrain"))?;
        }
        self.validate_memory()?;
        if cfg!(feature = "training") { self.validate_study() } else { Ok(()) }
    }

    /// Whether the training and the tests suit the network and the task.
    fn validate_fit(&self, wiring: &Wiring) -> Result<()> {
        let (train, task) = (&self.train, &self.task);
        let is_squashed =
            matches!(wiring.output_activation(), Activation::Tanh | Activation::Sigmoid);
        let reason = "cross-entropy needs an output of tanh or sigmoid units; use mse";
        require(
            train.loss == Loss::Mse || is_squashed || self.net.decides(),
            "train.loss",
            reason,
        )?;
        let reason = "this task has no steps at which pixels are reached; use final";
        require(
            train.target != Target::Reachable
                || task.has_arrival_steps()
                || task.kind() == TaskKind::Images,
            "train.target",
            reason,
        )?;
        if train.target == Target::Stepwise {
            let teacher = if let Task::Grid(named) = task { named.task().teacher } else { None };
            require(
                teacher.is_some(),
                "train.target",
                "this task has no hand-derived rule to teach; use final",
            )?;
            let channels = teacher.map_or(0, |teacher| teacher.channels);
            let reason = format_args!(
                "is stepwise, which needs a rule network of {channels} channels, with no head start"
            );
            let fits = wiring.rule.as_ref().is_some_and(|rule| rule.channels() == channels)
                && train.head_start.is_none();
            require(fits, "train.target", reason)?;
            let planes = task.planes(task.size()).inputs;
            let reason =
                format_args!("is stepwise, so the rule must read all {planes} input planes");
            require(wiring.rule.iter().all(|rule| rule.inputs == planes), "train.target", reason)?;
        }
        let is_on_pixels = !self.net.decides() && task.kind() != TaskKind::Images;
        require(
            train.attempts.is_none() || is_on_pixels,
            "train.attempts",
            "needs a task whose answers are boards; set it to null",
        )?;
        if let Some(first) = train.first_size {
            let reason = "needs generated boards, and weights that fit any size; set it to null";
            require(
                task.side().is_some() && is_on_pixels && wiring.fits_any_board(),
                "train.first_size",
                reason,
            )?;
            task.resized(first).validate().map_err(|error| error.within("train.first_size"))?;
        }
        if let Some(larger) = self.eval.larger {
            task.resized(larger.size)
                .validate()
                .map_err(|error| error.within("eval.larger.size"))?;
            require_within("eval.larger.boards", larger.boards, 1..=MAX_HELD_OUT)?;
        }
        let has_larger_tests = task.data().is_some_and(|data| data.size() != self.size());
        let reason =
            "has test boards larger than its others, so it needs weights that fit any size";
        require(!has_larger_tests || wiring.fits_any_board(), "task.data", reason)?;
        if let (TaskKind::Images, [hidden @ .., _]) = (task.kind(), &wiring.blocks[..]) {
            let are_alike =
                !hidden.is_empty() && hidden.iter().all(|block| block.units() == hidden[0].units());
            let reason = "on images it must have hidden layers of one width, none of them tied, and at most 100";
            require(
                are_alike && !wiring.is_recurrent() && hidden.len() as u64 <= MAX_AUTOENCODER_DEPTH,
                "net.wiring",
                reason,
            )?;
        }
        Ok(())
    }

    fn validate_test_depths(&self) -> Result<()> {
        let Some(depths) = &self.eval.depths else { return Ok(()) };
        let reason = "only a range network is tested at other depths; set it to null";
        let is_range = self.task.kind() == TaskKind::Prey && !self.net.decides();
        require(is_range && self.wiring().is_recurrent(), "eval.depths", reason)?;
        require(depths.len() <= 100, "eval.depths", "can hold at most 100")?;
        depths.iter().try_for_each(|&depth| require_within("eval.depths", depth, 1..=MAX_DEPTH))
    }

    fn validate_classifier(&self) -> Result<()> {
        let reason = "must be given for images, and be null for boards";
        let for_images = self.task.kind() == TaskKind::Images;
        require(self.eval.classifier.is_some() == for_images, "eval.classifier", reason)?;
        let Some(classifier) = self.eval.classifier else { return Ok(()) };
        require_within("eval.classifier.steps", classifier.steps, 1..=MAX_HELD_OUT)?;
        require_within("eval.classifier.batch", classifier.batch, 1..=MAX_WIDTH)?;
        require_within("eval.classifier.rate", classifier.rate, 0.0..=10.0)?;
        require_within(
            "eval.classifier.converging_steps",
            classifier.converging_steps,
            0..=MAX_HELD_OUT,
        )
    }

    fn validate_net(&self) -> Result<()> {
        let net = &self.net;
        let reason = "is a network for another task; start from one of that task's presets";
        require(net.kind.suits(self.task.kind()), "net.kind", reason)?;
        require_within("net.depth", net.depth, 1..=MAX_DEPTH)?;
        require_within("net.input_offset", net.input_offset, -10.0..=10.0)?;
        let reason =
            "only the square, neighbours and range networks can share weights across pixels";
        require(!net.shared || net.kind.can_share(), "net.shared", reason)?;
        let reason = "only the deep network has skips; set it to null";
        require(net.skips.is_none() || net.kind == NetKind::Deep, "net.skips", reason)?;
        let reason = "only the hand-derived network (net.kind = tags) takes these; set it to null";
        require(net.tags.is_none() || net.kind == NetKind::Tags, "net.tags", reason)?;
        net.tags.map_or(Ok(()), |tags| tags.validate())?;
        if let Some(shann) = net.shann {
            let reason = "only the autoencoder (net.kind = shann) takes these; set it to null";
            require(net.kind == NetKind::Shann, "net.shann", reason)?;
            require_within("net.depth", net.depth, 1..=MAX_AUTOENCODER_DEPTH)?;
            require_within("net.shann.width", shann.width, 1..=MAX_WIDTH)?;
            require_within("net.shann.d_in", shann.d_in, 0..=shann.width)?;
        }
        let reason = "only the rule network (net.kind = rule) takes these; set it to null";
        require(net.rule.is_none() || net.kind == NetKind::Rule, "net.rule", reason)?;
        net.rule.iter().try_for_each(|rule| rule.validate("net.rule"))?;
        let reason = "must be given if net.kind is custom, and be null otherwise";
        require(net.wiring.is_some() == (net.kind == NetKind::Custom), "net.wiring", reason)?;
        if let Some(radius) = net.radius {
            require(
                net.kind.has_radius(),
                "net.radius",
                "only the square, neighbours and rule networks have one; set it to null",
            )?;
            require_within("net.radius", radius, 1..=MAX_RADIUS)?;
        }
        let is_chosen =
            !net.kind.is_hand_derived() && !matches!(net.kind, NetKind::Range | NetKind::Custom);
        require(
            net.activation.is_none() || is_chosen,
            "net.activation",
            "cannot be changed in this network; set it to null",
        )?;
        let Some(decision) = net.decision else { return Ok(()) };
        let reason = "only the decision network takes these; set it to null";
        let may_decide = matches!(net.kind, NetKind::Decision | NetKind::Custom)
            && self.task.kind() == TaskKind::Prey;
        require(may_decide, "net.decision", reason)?;
        require_within("net.decision.units", decision.units, 1..=MAX_WIDTH)?;
        require_within("net.decision.range_scale", decision.range_scale, -1000.0..=1000.0)?;
        require_within("net.decision.shelter_scale", decision.shelter_scale, -1000.0..=1000.0)
    }
}

impl Training {
    fn validate(&self, wiring: &Wiring) -> Result<()> {
        require_within("train.samples", self.samples, 0..=MAX_SAMPLES)?;
        require_within("train.batch", self.batch, 1..=MAX_BATCH)?;
        require_within("train.warmup", self.warmup, 0..=MAX_SAMPLES)?;
        require_within("train.noise", self.noise.unwrap_or(0.0), 0.0..=MAX_NOISE)?;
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
        require_within("train.beta2", self.beta2.unwrap_or(0.0), 0.0..=0.99999)?;
        require(
            self.normalise != Some(true) || self.clip > 0.0,
            "train.normalise",
            "needs a length in train.clip",
        )?;
        require_within("train.attempts", self.attempts.unwrap_or(1), 1..=MAX_ATTEMPTS)?;
        for (field, steps, fewest) in
            [("train.last_steps", self.last_steps, 1), ("train.head_start", self.head_start, 0)]
        {
            let reason = "only a rule network takes it; set it to null, or set recipe to quick";
            require(steps.is_none() || wiring.rule.is_some(), field, reason)?;
            require_within(field, steps.unwrap_or(1), fewest..=MAX_DEPTH)?;
        }
        let Some(grow) = self.grow else { return Ok(()) };
        let reason = "only a recurrent network's depth can grow; set it to null";
        require(wiring.is_recurrent(), "train.grow", reason)?;
        require_within("train.grow.to", grow.to, 1..=MAX_DEPTH)?;
        require_within("train.grow.from", grow.from, 1..=grow.to)
    }
}
