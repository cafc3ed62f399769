//! From an experiment's settings to a wiring and a way of training it.

use super::{Evaluation, Experiment, Net, NetKind, Reads, ShannNet, Target, Task, TaskKind};
use crate::engine::Precision;
use crate::engine::watch::Until;
use crate::engine::{Disturbance, EngineKind, Learning};
use crate::error::Result;
use crate::grid::Size;
use crate::net::catalogue::{self, Planes};
use crate::net::{
    BlockKind, Border, Gain, Groups, Init, Layout, Local, Rule, Start, Summary, Wiring,
    within_moves,
};
use crate::tags::prey::{self, Circuit};

/// The depth from which the paper's deep network has skips.
const SKIPS_FROM: u64 = 15;

impl Net {
    /// For a network that has been validated.
    pub fn wiring(&self, task: &Task, size: Size) -> Wiring {
        self.try_wiring(task, size).expect("a document that is valid at one size is valid at any")
    }

    pub(super) fn try_wiring(&self, task: &Task, size: Size) -> Result<Wiring> {
        let (depth, (ports, answer)) = (self.depth as usize, task.interface(self, size));
        let groups = if self.shared { Groups::InteriorAndBorder } else { Groups::EachPixel };
        // On the paper's task its networks are not shown the border; they are wired to know it.
        let (planes, border) = match task.kind() {
            TaskKind::Edge => (Planes::from(size), Border::Isolate),
            _ => (task.planes(size), Border::Clip),
        };
        let radius = self.radius.map(|radius| radius as isize);
        let mask_radius = radius.unwrap_or(self.kind.usual_radius() as isize);
        let mut wiring = match self.kind {
            NetKind::Tags => self.tags.unwrap_or_default().wiring(size),
            NetKind::Deep if self.skips.unwrap_or(self.depth >= SKIPS_FROM) => {
                catalogue::deep_with_skips(planes, depth)
            }
            NetKind::Deep => catalogue::deep(planes, depth),
            NetKind::InputAugmented => catalogue::input_augmented(planes, depth),
            NetKind::Tied => catalogue::tied(planes),
            NetKind::Square => {
                catalogue::masked(planes, Local::square(mask_radius, border, groups))
            }
            NetKind::Neighbours => {
                catalogue::masked(planes, Local::new(within_moves(mask_radius), border, groups))
            }
            NetKind::Circuit => prey::range(size),
            NetKind::Range => self.trained_range(size),
            NetKind::Shann => {
                let ShannNet { width, d_in } = self.shann.unwrap_or_default();
                catalogue::shann(size, width as usize, depth, d_in as usize)
            }
            NetKind::Decision => {
                catalogue::decision(ports, self.decision.unwrap_or_default().units as usize)
            }
            NetKind::Rule => {
                let mut shape = self.rule.clone().unwrap_or_default();
                shape.offsets = radius.map_or(shape.offsets, within_moves);
                Rule::wiring(
                    ports,
                    &shape,
                    self.activation.unwrap_or(Rule::USUAL_ACTIVATION),
                    answer.channels(),
                )
            }
            #[cfg(feature = "training")]
            NetKind::Custom => crate::net::document::read(
                self.wiring.as_ref().unwrap_or(&serde_json::Value::Null),
                ports,
                answer,
            )?,
            #[cfg(not(feature = "training"))]
            NetKind::Custom => return Err(crate::Error::LeftOut),
        };
        if let Some(activation) = self.activation.filter(|_| wiring.rule.is_none()) {
            let hidden = wiring.blocks.iter_mut().filter(|block| block.kind != BlockKind::Readout);
            hidden.flat_map(|block| &mut block.parts).for_each(|part| part.activation = activation);
            if wiring.start == Start::Fill(-1.0) {
                wiring.start = Start::Fill(activation.off());
            }
        }
        if self.decision.is_none() {
            wiring.ports[0].offset += self.input_offset as f32;
        }
        Ok(wiring)
    }

    fn trained_range(&self, size: Size) -> Wiring {
        let (groups, deviation, bias) = match self.shared {
            true => (Groups::InteriorSideAndCorner, 0.1, 0.0),
            false => (Groups::EachPixel, 1.0, 1.0),
        };
        let start = [Init::Normal(deviation), Init::Normal(deviation), Init::Constant(bias)];
        catalogue::range(size, groups, start, Gain::Learned(2.0))
    }
}

impl Experiment {
    pub fn size(&self) -> Size {
        self.task.size()
    }

    pub fn wiring(&self) -> Wiring {
        self.wiring_at(self.size())
    }

    pub fn wiring_at(&self, size: Size) -> Wiring {
        self.net.wiring(&self.task, size)
    }

    /// As it is trained, on boards of `side` if they are generated.
    pub fn training_wiring(&self, side: Option<u64>) -> Wiring {
        let wiring =
            self.wiring_at(side.map_or_else(|| self.size(), |side| self.task.resized(side).size()));
        if self.train.target == Target::Stepwise { wiring.one_step_at_a_time() } else { wiring }
    }

    /// The range network whose steps this one reads: itself, unless it is a decision network.
    pub fn range_wiring(&self, size: Size) -> Wiring {
        self.net.range_net().wiring(&self.task, size)
    }

    /// The same experiment with its network as a document.
    #[cfg(feature = "training")]
    pub fn spelled_out(&self) -> Result<Self> {
        let reason = "has many networks, or one that starts from another; spell out a single one";
        crate::error::require(
            self.study.is_none() && self.net.pretrain.is_none(),
            "the experiment",
            reason,
        )?;
        let Net { depth, input_offset, decision, .. } = self.net;
        let plain = Net {
            input_offset: if decision.is_some() { input_offset } else { 0.0 },
            ..self.net.clone()
        };
        let ports = self.task.interface(&plain, self.size()).0;
        let wiring =
            Some(crate::net::document::write(&plain.wiring(&self.task, self.size()), &ports));
        let mut spelled = Self {
            net: Net { input_offset, decision, wiring, ..Net::new(NetKind::Custom, depth) },
            ..self.clone()
        };
        spelled.train.samples = self.training_samples();
        Ok(spelled)
    }

    /// Whether the same weights serve boards of every size.
    pub fn fits_any_board(&self) -> bool {
        match self.net.decision {
            Some(decision) => {
                decision.reads == Reads::Shelter
                    && decision.ranges.is_none_or(|ranges| ranges.shared)
            }
            None => self.wiring().fits_any_board(),
        }
    }

    /// When the network stops on a board that it is asked about. Tests, `predict` and exports all
    /// go by this, but the papers' networks are tested at their depth unless `eval.settle` is set.
    pub fn stop(&self) -> Until {
        let (wiring, depth) = (self.wiring(), self.net.depth as usize);
        // A range is asked for at a given step, so there is no answer for it to settle on.
        let has_an_end = !matches!(self.task.kind(), TaskKind::Prey | TaskKind::Images);
        match wiring.can_settle() && has_an_end && self.eval.settle != Some(false) {
            true if wiring.rule.is_some() => Until::Settled { at_least: 1 },
            true => Until::Settled { at_least: depth },
            false => Until::Step(depth),
        }
    }

    pub fn settles_in_tests(&self) -> bool {
        matches!(self.stop(), Until::Settled { .. })
            && (self.eval.settle.is_some() || self.wiring().rule.is_some())
    }

    /// `eval.larger`, if it applies to this network and task.
    pub fn larger_boards(&self) -> Option<super::Larger> {
        self.eval.larger.filter(|_| {
            self.task.side().is_some() && self.settles_in_tests() && self.fits_any_board()
        })
    }

    pub fn summary(&self) -> Summary {
        let mut summary = Summary::of(&self.wiring());
        if self.net.kind == NetKind::Circuit {
            // One range network's weights serve both sides.
            summary.neurons = 2 * summary.neurons + Circuit::NEURONS;
            summary.parameters += Circuit::WEIGHTS;
        }
        summary
    }

    /// The width at which a DNN of the same depth comes nearest this network's count of weights.
    pub fn matched_width(&self) -> Option<u64> {
        let weights = |shann| {
            Layout::total_of(
                &Net { shann: Some(shann), ..self.net.clone() }.wiring(&self.task, self.size()),
            )
        };
        let own = weights(self.net.shann?);
        let gap = |width| weights(ShannNet { width, d_in: 0 }).abs_diff(own);
        (1..).find(|&width| gap(width + 1) >= gap(width))
    }

    /// The experiment whose trained network feeds this one's, if there is one.
    pub fn range_experiment(&self) -> Option<Self> {
        let ranges = self.net.decision?.ranges?;
        let test = self.eval.validation;
        Some(Self {
            seed: ranges.seed,
            net: self.net.range_net(),
            train: ranges.train,
            study: None,
            eval: Evaluation {
                points: 1,
                validation: 1,
                test,
                noise: None,
                lesion: None,
                ..self.eval.clone()
            },
            ..self.clone()
        })
    }

    /// The experiment whose trained weights this one starts from, if there is one.
    pub fn pretraining(&self) -> Option<Self> {
        Some(Self {
            engine: EngineKind::Simd,
            train: self.net.pretrain?,
            net: Net { shared: true, pretrain: None, ..self.net.clone() },
            study: None,
            eval: Evaluation {
                points: 1,
                validation: 1,
                test: 1,
                noise: None,
                lesion: None,
                ..self.eval.clone()
            },
            ..self.clone()
        })
    }

    /// `net.depth`, and then any others at which the network is tested.
    pub fn test_depths(&self) -> impl Iterator<Item = usize> {
        let others = self.eval.depths.iter().flatten();
        [&self.net.depth].into_iter().chain(others).map(|&depth| depth as usize)
    }

    /// A hand-derived network has nothing to learn, whatever `train` says.
    pub fn training_samples(&self) -> u64 {
        if self.net.kind.is_hand_derived() { 0 } else { self.train.samples }
    }

    /// Whether a connectedness network is told more than the final answer, as the paper's were not.
    pub fn is_more_supervised(&self) -> bool {
        let told = self.train.target == Target::Reachable && self.training_samples() > 0;
        told && self.task.kind() == TaskKind::Edge
            || self.pretraining().is_some_and(|first| first.is_more_supervised())
    }

    /// What the final test does to the network, if anything. Choices are made without it, so that
    /// a sweep of it tests the same weights throughout.
    pub fn disturbance(&self) -> Option<Disturbance> {
        let Evaluation { noise, lesion, seed, .. } = self.eval;
        let (noise, lesion) = (noise.unwrap_or(0.0) as f32, lesion.unwrap_or(0.0));
        (noise > 0.0 || lesion > 0.0).then(|| Disturbance {
            noise,
            lesion,
            seed,
            ..Disturbance::default()
        })
    }

    pub fn learning(&self) -> Option<Learning> {
        let train = &self.train;
        (self.training_samples() > 0).then(|| Learning {
            loss: train.loss,
            optimiser: train.optimiser,
            precision: train.precision.unwrap_or(Precision::F32),
            weight_decay: train.weight_decay as f32,
            clip: (train.clip > 0.0).then_some(train.clip as f32),
            normalises: train.normalise == Some(true),
            beta2: train.beta2.unwrap_or(0.999),
            last_steps: train.last_steps.unwrap_or(1) as usize,
            noise: train.noise.unwrap_or(0.0) as f32,
            seed: self.seed,
            batch: train.batch.min(train.samples) as usize,
            depth: match train.target {
                Target::Stepwise => 1,
                _ => train.grow.map_or(self.net.depth, |grow| grow.to) as usize,
            },
            head_start: train.head_start.unwrap_or(0) as usize,
        })
    }
}
