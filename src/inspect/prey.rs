//! A predator-and-prey network on one chase: its decision over time, and its ranges at any step.

use super::Network;
use super::spread::RangePair;
use crate::deadline::Deadline;
use crate::engine::watch::Until;
use crate::error::Result;
use crate::experiment::{Reads, TaskKind};
use crate::grid::Board;
use crate::tags::prey::{Circuit, territory};
use crate::tasks::prey::{Chase, Decision, Race, in_range};
use serde::Serialize;

pub struct ChaseScene {
    chase: Chase,
    spread: RangePair,
    /// Hide and run at each step from `first_step`.
    trace: Vec<[f32; 2]>,
    first_step: usize,
    decision: Decision,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChaseOverview {
    /// Hide and run at each step from `first_step`.
    pub trace: Vec<[f32; 2]>,
    pub first_step: usize,
    pub decision: Decision,
    /// The truth, by search, as is `answer`.
    pub race: Race,
    pub answer: Decision,
    pub territory: Vec<Option<Decision>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChaseFrame {
    pub step: usize,
    pub last_step: usize,
    /// For each pixel, whether the network puts it in the prey's range and in the predators'.
    pub ranges: Vec<[bool; 2]>,
    /// The pixels at which either is wrong.
    pub wrong: Vec<usize>,
}

impl ChaseScene {
    /// A decision network takes `steps`, or those that it was trained for. The others feed the
    /// circuit for `steps`, or until neither range grows.
    pub fn new(network: &Network, chase: Chase, steps: Option<u64>) -> Result<Self> {
        network.check_task(TaskKind::Prey)?;
        network.check_board(chase.size())?;
        let net = &network.experiment.net;
        let Some(decision) = net.decision else {
            let at_least = if net.decides() { 1 } else { net.depth as usize };
            let spread = RangePair::new(network, &chase, network.until(steps, at_least)?)?;
            return Ok(Self::by_circuit(chase, spread));
        };
        let until = network.until(steps.or(Some(net.depth)), 0)?;
        let spread = RangePair::new(network, &chase, until)?;
        Self::by_network(network, decision.reads, chase, spread, until)
    }

    /// As the page shows it: a trained network stops at the depth that it has.
    pub fn shown(network: &Network, chase: Chase) -> Result<Self> {
        let net = &network.experiment.net;
        Self::new(network, chase, (!net.kind.is_hand_derived()).then_some(net.depth))
    }

    fn by_circuit(chase: Chase, mut spread: RangePair) -> Self {
        let mut circuit = Circuit::default();
        let mut trace = Vec::new();
        while spread.seek(trace.len()) {
            circuit = circuit.step(spread.at(chase.shelter));
            trace.push([circuit.hide, circuit.run]);
        }
        Self { chase, spread, trace, first_step: 0, decision: circuit.decision() }
    }

    fn by_network(
        network: &Network,
        reads: Reads,
        chase: Chase,
        mut spread: RangePair,
        until: Until,
    ) -> Result<Self> {
        let mut watch = spread.deciding(network, reads, &chase, until)?;
        let outputs = (1..=watch.last_step().unwrap_or(0)).filter_map(|step| {
            watch.seek(step, Deadline::NEVER);
            watch.output()?.first_chunk().copied()
        });
        let trace: Vec<[f32; 2]> = outputs.collect();
        let decision = Decision::run_if(trace.last().is_some_and(|[hide, run]| run > hide));
        Ok(Self { chase, spread, trace, first_step: 1, decision })
    }

    pub fn decision(&self) -> Decision {
        self.decision
    }

    pub fn is_unsettled(&self) -> bool {
        self.spread.is_unsettled()
    }

    pub fn last_step(&self) -> usize {
        self.first_step + self.trace.len() - 1
    }

    /// The first step at which either output is on, or else the last.
    pub fn deciding_step(&self) -> usize {
        let on = self.trace.iter().position(|[hide, run]| hide.max(*run) > 0.5);
        on.map_or(self.last_step(), |index| self.first_step + index)
    }

    /// The prey's range and the predators'.
    pub fn ranges(&mut self, step: usize) -> [Board; 2] {
        self.spread.seek(step);
        self.spread.maps().map(|map| Board::from_fn(self.chase.size(), |pixel| map[pixel] > 0.0))
    }

    pub fn overview(&self) -> ChaseOverview {
        let race = self.chase.race();
        ChaseOverview {
            trace: self.trace.clone(),
            first_step: self.first_step,
            decision: self.decision,
            race,
            answer: race.decision(),
            territory: territory(&self.chase),
        }
    }

    /// At `step`, or at the end if that comes first.
    pub fn frame(&mut self, step: usize) -> ChaseFrame {
        let step = step.min(self.last_step());
        let [prey, predators] = self.ranges(step);
        let ranges: Vec<[bool; 2]> =
            prey.on.into_iter().zip(predators.on).map(Into::into).collect();
        let distances = self.chase.starts().map(|starts| self.chase.distances_from(starts));
        let truth = |pixel: usize| distances.each_ref().map(|side| in_range(side[pixel], step));
        let wrong = (0..ranges.len()).filter(|&pixel| ranges[pixel] != truth(pixel)).collect();
        ChaseFrame { step, last_step: self.last_step(), ranges, wrong }
    }
}
