//! Putting a network with given weights to work on a user's board.

mod description;
mod scene;
mod unit;

pub use description::Description;
pub use scene::{Frame, Scene};
pub use unit::{Incoming, Unit};

use crate::engine::watch::{Until, Watch};
use crate::error::{Result, require, require_within};
use crate::experiment::Experiment;
use crate::grid::Board;
use crate::net::{Layout, Wiring};
use crate::train::pixel_values;

/// A masked network keeps two states however long it runs. Settling takes at most 255² steps.
const MAX_STEPS: u64 = 1_000_000;

pub struct Network {
    pub experiment: Experiment,
    weights: Vec<f32>,
}

impl Network {
    /// Without `weights` it has those that it starts from.
    pub fn new(experiment: Experiment, weights: Option<Vec<f32>>) -> Result<Self> {
        let layout = Layout::of(&experiment.wiring());
        let weights = weights.unwrap_or_else(|| layout.initial_weights(experiment.seed));
        let reason =
            format_args!("there are {}, and the network has {}", weights.len(), layout.total);
        require(weights.len() == layout.total, "weights", reason)?;
        Ok(Self { experiment, weights })
    }

    /// Checks that the network can take `steps` steps.
    pub fn check_steps(&self, steps: u64) -> Result<()> {
        let net = &self.experiment.net;
        if net.kind.is_masked() || net.kind.is_hand_derived() {
            return require_within("steps", steps, 0..=MAX_STEPS);
        }
        let depth = net.depth;
        let reason = format_args!("this network is not recurrent: it always has {depth} layers");
        require(net.kind.is_recurrent() || steps == depth, "steps", reason)?;
        // A dense network's steps are all kept.
        require_within("steps", steps, 1..=1000)
    }

    /// The pixels that the network calls connected, after `steps` or else once it has settled.
    pub fn answer(&self, board: &Board, steps: Option<u64>) -> Result<Board> {
        let until = match steps {
            Some(steps) => self.check_steps(steps).map(|()| Until::Step(steps as usize))?,
            None => Until::Settled { at_least: self.experiment.net.depth as usize },
        };
        let (_, mut watch) = self.watch(board, until)?;
        Ok(Board {
            size: board.size,
            on: watch.finish().iter().map(|&output| output > 0.0).collect(),
        })
    }

    fn watch(&self, board: &Board, until: Until) -> Result<(Wiring, Watch)> {
        let (net, trained) = (&self.experiment.net, self.experiment.size());
        let reason = format_args!(
            "the board is {}, and this network's weights fit only {trained}; shared weights fit any size",
            board.size
        );
        require(net.fits_any_board() || board.size == trained, "rows", reason)?;
        let wiring = net.wiring(board.size);
        let image = pixel_values(board.on.iter().copied()).collect();
        let watch = Watch::new(&wiring, &self.weights, &[image], until)?;
        Ok((wiring, watch))
    }
}
