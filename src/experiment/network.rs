//! From an experiment's settings to a wiring and a way of training it.

use super::{DecisionNet, Evaluation, Experiment, Net, NetKind, Reads, ShannNet, Target, TaskKind};
use crate::engine::{EngineKind, Learning};
use crate::grid::Size;
use crate::net::{Gain, Groups, Init, Layout, Port, Shape, Summary, Wiring, catalogue};
use crate::tags::prey::{self, Circuit};

/// The depth from which the paper's deep network has skips.
const SKIPS_FROM: u64 = 15;

impl Net {
    pub fn wiring(&self, size: Size) -> Wiring {
        let depth = self.depth as usize;
        let groups = if self.shared { Groups::InteriorAndBorder } else { Groups::EachPixel };
        let mut wiring = match self.kind {
            NetKind::Tags => self.tags.unwrap_or_default().wiring(size),
            NetKind::Deep if self.skips.unwrap_or(self.depth >= SKIPS_FROM) => {
                catalogue::deep_with_skips(size, depth)
            }
            NetKind::Deep => catalogue::deep(size, depth),
            NetKind::InputAugmented => catalogue::input_augmented(size, depth),
            NetKind::Tied => catalogue::tied(size),
            NetKind::Square => catalogue::square(size, groups),
            NetKind::Neighbours => catalogue::neighbours(size, groups),
            NetKind::Circuit => prey::range(size),
            NetKind::Range => self.trained_range(size),
            NetKind::Shann => {
                let ShannNet { width, d_in } = self.shann.unwrap_or_default();
                catalogue::shann(size, width as usize, depth, d_in as usize)
            }
            NetKind::Decision => return self.decision(size),
        };
        wiring.ports[0].offset += self.input_offset as f32;
        wiring
    }

    fn trained_range(&self, size: Size) -> Wiring {
        let (groups, deviation, bias) = match self.shared {
            true => (Groups::InteriorSideAndCorner, 0.1, 0.0),
            false => (Groups::EachPixel, 1.0, 1.0),
        };
        let start = [Init::Normal(deviation), Init::Normal(deviation), Init::Constant(bias)];
        catalogue::range(size, groups, start, Gain::Learned(2.0))
    }

    fn decision(&self, size: Size) -> Wiring {
        let DecisionNet { reads, units, range_scale, shelter_scale, .. } =
            self.decision.unwrap_or_default();
        let shape = if reads == Reads::Maps { Shape::Grid(size) } else { Shape::Flat(1) };
        let port = |name, scale: f64| {
            Port::new(name, shape).scaled(scale as f32, (scale * self.input_offset) as f32)
        };
        let mut ports =
            Vec::from(["prey", "predators"].map(|name| port(name, range_scale).each_step()));
        ports.extend((reads == Reads::Maps).then(|| port("shelter", shelter_scale).mostly(-1.0)));
        catalogue::decision(ports, units as usize)
    }
}

impl Experiment {
    pub fn size(&self) -> Size {
        self.task.size()
    }

    pub fn wiring(&self) -> Wiring {
        self.net.wiring(self.size())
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
        let weights =
            |shann| Layout::total_of(&Net { shann: Some(shann), ..self.net }.wiring(self.size()));
        let own = weights(self.net.shann?);
        let gap = |width| weights(ShannNet { width, d_in: 0 }).abs_diff(own);
        (1..).find(|&width| gap(width + 1) >= gap(width))
    }

    /// The experiment whose trained network feeds this one's, if there is one.
    pub fn upstream(&self) -> Option<Self> {
        let ranges = self.net.decision?.ranges?;
        let test = self.eval.validation;
        Some(Self {
            seed: ranges.seed,
            net: self.net.range_net(),
            train: ranges.train,
            study: None,
            eval: Evaluation { points: 1, validation: 1, test, ..self.eval.clone() },
            ..self.clone()
        })
    }

    /// The experiment whose trained weights this one starts from, if there is one.
    pub fn precursor(&self) -> Option<Self> {
        Some(Self {
            engine: EngineKind::Simd,
            train: self.net.pretrain?,
            net: Net { shared: true, pretrain: None, ..self.net },
            study: None,
            eval: Evaluation { points: 1, validation: 1, test: 1, ..self.eval.clone() },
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
            || self.precursor().is_some_and(|first| first.is_more_supervised())
    }

    pub fn learning(&self) -> Option<Learning> {
        let train = &self.train;
        (self.training_samples() > 0).then(|| Learning {
            loss: train.loss,
            optimiser: train.optimiser,
            weight_decay: train.weight_decay as f32,
            clip: (train.clip > 0.0).then_some(train.clip as f32),
            batch: train.batch.min(train.samples) as usize,
            depth: train.grow.map_or(self.net.depth, |grow| grow.to) as usize,
        })
    }
}
