//! Putting a network with given weights to work on a user's board.

#[cfg(feature = "training")]
mod activity;
#[cfg(feature = "training")]
mod answers;
#[cfg(feature = "training")]
mod arrays;
mod description;
mod edge;
#[cfg(feature = "candle")]
mod importance;
mod legend;
#[cfg(feature = "training")]
mod population;
mod prey;
#[cfg(feature = "training")]
mod reading;
mod reconstruction;
#[cfg(feature = "training")]
mod recording;
#[cfg(feature = "training")]
mod records;
mod rule;
mod spread;
mod unit;

#[cfg(feature = "training")]
pub use activity::{ActivityScene, Preparation};
#[cfg(feature = "training")]
pub use answers::Answerer;
#[cfg(feature = "training")]
pub use arrays::Progress;
pub use description::{Description, LabKind};
pub use edge::{EdgeScene, Frame};
#[cfg(feature = "candle")]
pub use importance::{Importance, ImportanceMaps, LayerImportance};
pub use legend::{Example, Legend};
#[cfg(feature = "training")]
pub use population::{Component, Population};
pub use prey::{ChaseFrame, ChaseOverview, ChaseScene};
#[cfg(feature = "training")]
pub use reading::{Explanation, TableRow, Verdict, differences, table_in_words};
pub use reconstruction::{Reconstructed, Silence, UnitKind};
#[cfg(feature = "training")]
pub use records::solve_exactly;
pub use rule::{RuleFrame, RuleScene};
pub use unit::{Incoming, Unit};

use crate::engine::watch::Until;
use crate::error::{Result, require, require_within};
use crate::experiment::{Experiment, TaskKind};
use crate::grid::Size;
use crate::net::Layout;
use crate::train::Checkpoint;

/// A masked network keeps two states however long it runs. Settling takes at most 255² steps.
const MAX_STEPS: u64 = 1_000_000;

#[derive(Clone)]
pub struct Network {
    pub experiment: Experiment,
    pub(crate) weights: Vec<f32>,
    /// Those of the network that feeds it, if that one is trained.
    pub(crate) upstream: Option<Vec<f32>>,
}

impl Network {
    /// `weights` are as a run gives them. Without them it has those that it starts from.
    pub fn new(experiment: Experiment, weights: Option<Vec<f32>>) -> Result<Self> {
        let stages =
            [Some(experiment.clone()), experiment.range_experiment()].into_iter().flatten();
        let layouts: Vec<_> =
            stages.map(|stage| (Layout::of(&stage.wiring()), stage.seed)).collect();
        let start = || layouts.iter().flat_map(|(layout, seed)| layout.initial_weights(*seed));
        let mut weights = weights.unwrap_or_else(|| start().collect());
        let total: usize = layouts.iter().map(|(layout, _)| layout.total).sum();
        let reason = format_args!("there are {}, and the network has {total}", weights.len());
        require(weights.len() == total, "weights", reason)?;
        let upstream = (layouts.len() > 1).then(|| weights.split_off(layouts[0].0.total));
        Ok(Self { experiment, weights, upstream })
    }

    pub fn of(checkpoint: &Checkpoint) -> Result<Self> {
        Self::new(checkpoint.experiment.clone(), Some(checkpoint.weights()))
    }

    /// Checks that the network can take `steps` steps.
    pub fn check_steps(&self, steps: u64) -> Result<()> {
        let wiring = self.experiment.wiring();
        if wiring.can_settle() {
            return require_within("steps", steps, 0..=MAX_STEPS);
        }
        let depth = self.experiment.net.depth;
        let reason = format_args!("this network is not recurrent: it always has {depth} layers");
        require(wiring.is_recurrent() || steps == depth, "steps", reason)?;
        // A dense network's steps are all kept.
        require_within("steps", steps, 1..=depth.max(1000))
    }

    /// After `steps`, or else once it has settled.
    fn until(&self, steps: Option<u64>, at_least: usize) -> Result<Until> {
        match steps {
            Some(steps) => self.check_steps(steps).map(|()| Until::Step(steps as usize)),
            None => Ok(Until::Settled { at_least }),
        }
    }

    pub(crate) fn check_board(&self, size: Size) -> Result<()> {
        let trained = self.experiment.size();
        let reason = format_args!(
            "the board is {size}, and this network's weights fit only {trained}; shared weights fit any size"
        );
        require(size == trained || self.experiment.fits_any_board(), "rows", reason)
    }

    pub(crate) fn check_task(&self, task: TaskKind) -> Result<()> {
        require(self.experiment.task.kind() == task, "net.kind", "is a network for another task")
    }
}
