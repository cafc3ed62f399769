//! Predator and prey by hand: a range network for each side, two neurons that decide, and the
//! interacting tags that decide for every shelter at once.

use super::propagation::{TagRule, propagate};
use crate::grid::{Adjacency, Size};
use crate::net::{Gain, Groups, Init, Wiring, catalogue};
use crate::tasks::prey::{Chase, Decision};

const EXCITATION: f32 = 20.0;
const INHIBITION: f32 = 100.0;

/// The lateral weight grows where there are fewer neighbours, so that all of them add up to one.
pub fn range(size: Size) -> Wiring {
    let weights = [Init::ByKind([0.25, 0.34, 0.5]), Init::Constant(1.0), Init::Constant(-0.15)];
    catalogue::range(size, Groups::InteriorSideAndCorner, weights, Gain::Fixed(20.0)).frozen()
}

/// Two neurons, each excited by one range at the shelter and inhibited by the other neuron.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Circuit {
    pub hide: f32,
    pub run: f32,
}

impl Circuit {
    pub const NEURONS: usize = 2;
    pub const WEIGHTS: usize = 4;

    /// Takes the two ranges' values at the shelter. Hide goes first, and so wins a tie.
    pub fn step(self, [prey, predators]: [f32; 2]) -> Self {
        let sigmoid = |x: f32| 1.0 / (1.0 + libm::expf(-x));
        let hide = sigmoid(EXCITATION * predators - INHIBITION * self.run);
        Self { hide, run: sigmoid(EXCITATION * prey - INHIBITION * hide) }
    }

    pub fn decision(self) -> Decision {
        Decision::run_if(self.run > 0.5)
    }
}

/// Who claims each pixel when a tag spreads only into unclaimed ones and predators win ties:
/// the answer if the shelter were there. `None` is a barrier, or a pixel that nobody reaches.
pub fn territory(chase: &Chase) -> Vec<Option<Decision>> {
    let open: Vec<_> = chase.barriers.on.iter().map(|barrier| !barrier).collect();
    let tag = |seeds: &[usize], rival| TagRule {
        seeds: seeds.to_vec(),
        open: open.clone(),
        blockers: vec![rival],
        retraces: None,
    };
    let tags = [tag(&chase.predators, 1), tag(&[chase.prey], 0)];
    let arrivals = propagate(&Adjacency::four_way(chase.size()), &tags);
    let claims = arrivals[0].iter().zip(&arrivals[1]);
    claims
        .map(|(predators, prey)| predators.or(*prey).map(|_| Decision::run_if(prey.is_some())))
        .collect()
}
