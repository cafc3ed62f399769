//! Answering a file's boards, as `solve` and `predict` do.

use super::spread::Spread;
use super::{ChaseScene, Network};
use crate::engine::watch::Until;
use crate::engine::{Batch, Engine, Job, Read, SimdEngine, State};
use crate::error::{Result, require};
use crate::experiment::{Experiment, NetKind, TaskKind};
use crate::grid::{Board, Record};
use crate::tasks::prey::{Chase, Decision};
use crate::train::{decision_inputs, pixel_values};
use serde_json::json;

pub struct Answerer {
    network: Network,
    steps: Option<u64>,
    /// For a network with dense weights, which is far faster on many boards at once.
    batched: Option<(SimdEngine, Batch)>,
}

impl Answerer {
    pub fn new(network: Network, steps: Option<u64>) -> Result<Self> {
        steps.map_or(Ok(()), |steps| network.check_steps(steps))?;
        let (wiring, net) = (network.experiment.wiring(), &network.experiment.net);
        let batched = (!net.kind.is_masked() && !net.kind.is_hand_derived()).then(|| {
            let engine = SimdEngine::new(&wiring, None, &State::fresh(network.weights.clone()));
            (
                engine,
                Batch::new(
                    &wiring,
                    Experiment::EVALUATION_BATCH,
                    steps.unwrap_or(net.depth) as usize,
                ),
            )
        });
        Ok(Self { network, steps, batched })
    }

    /// How many boards it takes at once.
    pub fn batch(&self) -> usize {
        self.batched.as_ref().map_or(1, |(_, batch)| batch.lanes())
    }

    /// Writes each answer into its record. After a fault, `records` keeps those that were answered.
    pub fn answer(&mut self, records: &mut Vec<Record>) -> Result<()> {
        let mut outcome = Ok(());
        for index in 0..records.len() {
            if let Err(error) = self.take(&mut records[index], index) {
                outcome = Err(error.within(&records[index].place));
                records.truncate(index);
                break;
            }
        }
        self.finish_batch(records).and(outcome)
    }

    /// Answers the record, or else puts it in the batch.
    fn take(&mut self, record: &mut Record, lane: usize) -> Result<()> {
        let (network, net) = (&self.network, &self.network.experiment.net);
        let depth = self.steps.unwrap_or(net.depth) as usize;
        let reason = "is for predator and prey, and this network is for connectedness";
        require(net.kind.task() == TaskKind::Prey || !Chase::is_in(record), "the board", reason)?;
        record.remove("settled");
        let is_unsettled = match (&mut self.batched, net.decision) {
            (Some((_, batch)), Some(decision)) => {
                let chase = Chase::read(record)?;
                network.check_board(TaskKind::Prey, chase.size())?;
                let (ranges, weights) = (net.range_net(), network.upstream.as_deref());
                let mut spread = Spread::new(&ranges, weights, &chase, Until::Step(depth))?;
                let steps = (1..).map_while(|step| spread.seek(step).then(|| spread.maps()));
                for (port, values) in
                    decision_inputs(decision.reads, &chase, steps).into_iter().enumerate()
                {
                    batch.set_input(port, lane, values);
                }
                false
            }
            (Some((_, batch)), None) => {
                let board = record.board()?;
                network.check_board(TaskKind::Edge, board.size)?;
                batch.set_input(0, lane, pixel_values(board.on));
                false
            }
            (None, _) if net.kind.task() == TaskKind::Edge => {
                let board = record.board()?;
                let (_, mut watch) = network.watch(&board, network.until(self.steps, depth)?)?;
                let on = watch.finish().iter().map(|&output| output > 0.0).collect();
                record.set("connected", Board { size: board.size, on }.to_rows().into());
                watch.is_unsettled()
            }
            (None, _) => {
                let mut scene = ChaseScene::new(network, Chase::read(record)?, self.steps)?;
                record.set("decision", json!(scene.decision()));
                if net.kind == NetKind::Range {
                    for (name, range) in
                        ["prey_range", "predator_range"].into_iter().zip(scene.ranges(depth))
                    {
                        record.set(name, range.to_rows().into());
                    }
                }
                scene.is_unsettled()
            }
        };
        if is_unsettled {
            record.set("settled", false.into());
        }
        Ok(())
    }

    fn finish_batch(&mut self, records: &mut [Record]) -> Result<()> {
        let Some((engine, batch)) = self.batched.as_mut().filter(|_| !records.is_empty()) else {
            return Ok(());
        };
        let experiment = &self.network.experiment;
        let depth = self.steps.unwrap_or(experiment.net.depth) as usize;
        batch.count = records.len();
        engine.run(Job::Forward { depth, read: Read::Output }, batch)?;
        for (lane, record) in records.iter_mut().enumerate() {
            let mut outputs = batch.lane(engine.output(), lane);
            if experiment.net.decision.is_some() {
                let (hide, run) = (outputs.next(), outputs.next());
                record.set("decision", json!(Decision::run_if(run > hide)));
            } else {
                let on = outputs.map(|output| output > 0.0).collect();
                record.set("connected", Board { size: experiment.size(), on }.to_rows().into());
            }
        }
        Ok(())
    }
}
