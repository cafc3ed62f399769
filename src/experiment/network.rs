//! From an experiment's settings to a wiring and a way of training it.

use super::{Experiment, Net, NetKind};
use crate::engine::Learning;
use crate::grid::Size;
use crate::net::{Groups, Wiring, catalogue};

/// The depth from which the paper's deep network has skips.
const SKIPS_FROM: u64 = 15;

impl NetKind {
    pub fn is_masked(self) -> bool {
        matches!(self, Self::Square | Self::Neighbours)
    }

    pub fn is_recurrent(self) -> bool {
        !matches!(self, Self::Deep | Self::InputAugmented)
    }

    pub fn is_hand_derived(self) -> bool {
        self == Self::Tags
    }
}

impl Net {
    /// Whether the same weights serve boards of every size.
    pub fn fits_any_board(&self) -> bool {
        self.shared || self.kind.is_hand_derived()
    }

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
        };
        wiring.ports[0].offset += self.input_offset as f32;
        wiring
    }
}

impl Experiment {
    pub fn size(&self) -> Size {
        Size::square(self.task.size as usize)
    }

    pub fn wiring(&self) -> Wiring {
        self.net.wiring(self.size())
    }

    /// A hand-derived network has nothing to learn, whatever `train` says.
    pub fn training_samples(&self) -> u64 {
        if self.net.kind.is_hand_derived() { 0 } else { self.train.samples }
    }

    pub fn learning(&self) -> Option<Learning> {
        let train = &self.train;
        (self.training_samples() > 0).then(|| Learning {
            loss: train.loss,
            optimiser: train.optimiser,
            weight_decay: train.weight_decay as f32,
            clip: (train.clip > 0.0).then_some(train.clip as f32),
            batch: train.batch as usize,
            depth: train.grow.map_or(self.net.depth, |grow| grow.to) as usize,
        })
    }
}
