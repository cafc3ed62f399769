//! Recipes for the recurrence paper's networks, on its connectedness task and on other grids.

use super::{DISCOVER, PLAIN, Recipe};
use crate::engine::{Loss, Optimiser, Precision};
use crate::experiment::{Net, NetKind, Schedule, Target, Task, TaskKind, Training};
use crate::grid::Size;

const PAPER_DEPTHS: [u64; 8] = [2, 3, 5, 10, 15, 20, 25, 30];

/// The winners of the authors' searches at those depths, as learning rate and batch.
#[rustfmt::skip]
const PAPER_SEARCHES: [(NetKind, [(f64, u64); 8]); 3] = [
    (NetKind::Deep, [(4.5e-4, 178), (2e-4, 39), (1.9e-4, 102), (1.4e-4, 99), (7.3e-5, 115), (2.6e-5, 151), (4.7e-5, 225), (2.9e-5, 166)]),
    (NetKind::InputAugmented, [(5.6e-5, 90), (2.2e-4, 114), (1.1e-4, 114), (1.7e-4, 142), (8.1e-5, 55), (6.3e-5, 226), (1e-4, 91), (9.6e-5, 205)]),
    (NetKind::Tied, [(3e-4, 203), (5.4e-4, 188), (6.8e-4, 240), (1.7e-4, 171), (1.4e-4, 84), (1.8e-4, 49), (5.3e-4, 112), (3.4e-4, 142)]),
];

const DENSE: Training = Training {
    samples: 500_000,
    batch: 1024,
    loss: Loss::CrossEntropy,
    optimiser: Optimiser::Muon,
    rate: 3e-3,
    warmup: 50,
    precision: Some(Precision::Int16),
    schedule: Schedule::Linear,
    ..PLAIN
};

/// Minus the mean pixel of the paper's boards, which are 76% off.
const CENTRING: f64 = 0.52;

/// For shared weights, from final answers alone. On boards of one size they stall near 7% error,
/// and with cross-entropy the square network often does.
fn from_final_answers(task: &Task) -> Training {
    Training {
        samples: 64_000,
        loss: Loss::Mse,
        target: Target::Final,
        rate: 0.01,
        grow: None,
        beta2: Some(0.99),
        normalise: Some(true),
        first_size: task.side().map(|side| side.min(4)),
        ..DISCOVER
    }
}

pub fn apply(recipe: Recipe, task: &Task, net: &mut Net) -> Training {
    let is_edge = task.kind() == TaskKind::Edge;
    let is_local = net.kind.is_masked()
        || net.kind == NetKind::Custom
            && net.try_wiring(task, Size::square(3)).is_ok_and(|wiring| wiring.fits_any_board());
    let dense = PAPER_SEARCHES.iter().find(|(kind, _)| *kind == net.kind);
    match (recipe, dense) {
        (Recipe::Quick | Recipe::Final, _) if !is_local => {
            net.input_offset = if is_edge { CENTRING } else { 0.0 };
            DENSE
        }
        (Recipe::Final, _) => from_final_answers(task),
        (Recipe::Quick, _) if !is_edge || net.kind == NetKind::Custom => from_final_answers(task),
        (Recipe::Quick, _) if net.kind == NetKind::Square => {
            Training { samples: 48_000, rate: 0.02, ..DISCOVER }
        }
        (Recipe::Quick, _) => DISCOVER,
        (Recipe::Paper, None) => PLAIN,
        (Recipe::Paper, Some((kind, winners))) => {
            let by_depth = PAPER_DEPTHS.iter().zip(winners);
            let nearest = by_depth.min_by_key(|(depth, _)| depth.abs_diff(net.depth));
            let (&depth, &(rate, batch)) = nearest.expect("the table has rows");
            let weight_decay = if (*kind, depth) == (NetKind::Deep, 30) { 2e-4 } else { 1e-5 };
            Training { rate, batch, weight_decay, ..PLAIN }
        }
    }
}
