//! Both sides' ranges on one board, at any step.

use super::Network;
use crate::deadline::Deadline;
use crate::engine::watch::{Until, Watch};
use crate::error::Result;
use crate::experiment::Reads;
use crate::grid::{Board, Size};
use crate::net::Layout;
use crate::tasks::prey::Chase;
use crate::train::decision_inputs;

pub struct RangePair {
    /// The prey's, then the predators'.
    pub watches: [Watch; 2],
    size: Size,
    pub padded: Size,
    /// Taken off each value, so that above 0 is in range.
    threshold: f32,
}

impl RangePair {
    /// Through the network itself, or through the one that feeds it.
    pub fn new(network: &Network, chase: &Chase, until: Until) -> Result<Self> {
        let (size, chase) = (chase.size(), padded(chase));
        let wiring = network.experiment.range_wiring(chase.size());
        let trained = if network.experiment.net.decision.is_some() {
            network.upstream.as_ref()
        } else {
            Some(&network.weights)
        };
        let weights = trained.cloned().unwrap_or_else(|| Layout::of(&wiring).initial_weights(0));
        let [prey, predators] = chase
            .starts()
            .map(|starts| Watch::new(&wiring, &weights, &chase.range_inputs(starts), until));
        Ok(Self {
            watches: [prey?, predators?],
            size,
            padded: chase.size(),
            threshold: wiring.output_activation().threshold(),
        })
    }

    /// Says whether either range goes on to `step`. One that has ended stays as it was.
    pub fn seek(&mut self, step: usize) -> bool {
        self.watches.iter_mut().for_each(|watch| _ = watch.seek(step, Deadline::NEVER));
        self.watches.iter().any(|watch| watch.step() == step)
    }

    /// The decision network, as these ranges feed it.
    pub fn deciding(
        &mut self,
        network: &Network,
        reads: Reads,
        chase: &Chase,
        until: Until,
    ) -> Result<Watch> {
        let steps = (1..).map_while(|step| self.seek(step).then(|| self.maps()));
        let inputs = decision_inputs(reads, chase, steps);
        Watch::new(&network.experiment.wiring_at(chase.size()), &network.weights, &inputs, until)
    }

    pub fn is_unsettled(&self) -> bool {
        self.watches.iter().any(Watch::is_unsettled)
    }

    pub fn at(&self, pixel: usize) -> [f32; 2] {
        let (row, column) = self.size.position(pixel);
        self.watches.each_ref().map(|watch| {
            watch
                .output()
                .map_or(-1.0, |output| output[self.padded.pixel(row, column)] - self.threshold)
        })
    }

    pub fn maps(&self) -> [Vec<f32>; 2] {
        [0, 1].map(|side| (0..self.size.pixels()).map(|pixel| self.at(pixel)[side]).collect())
    }
}

/// The weights assume at least two neighbours a pixel, so a board one pixel wide gets a wall
/// beside it.
fn padded(chase: &Chase) -> Chase {
    let old = chase.size();
    let size = Size { rows: old.rows.max(2), columns: old.columns.max(2) };
    let moved = |pixel| size.pixel(old.position(pixel).0, old.position(pixel).1);
    let mut barriers = Board::from_fn(size, |_| true);
    (0..old.pixels()).for_each(|pixel| barriers.on[moved(pixel)] = chase.barriers.on[pixel]);
    let predators = chase.predators.iter().copied().map(moved).collect();
    Chase { barriers, prey: moved(chase.prey), predators, shelter: moved(chase.shelter) }
}
