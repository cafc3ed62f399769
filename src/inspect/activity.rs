//! Any grid network on one board, as an experimenter has it: with units silenced, with noise, or
//! with a table in its place.

use super::reading::{Automaton, Kinds, Table, TableRow, rounded};
use super::{Legend, Network, Population, RuleFrame, RuleScene};
use crate::deadline::Deadline;
use crate::document::parse;
use crate::engine::Disturbance;
use crate::engine::watch::{Until, Watch, by_port};
use crate::error::{Error, Result, require, require_within};
use crate::experiment::Task;
use crate::files::write_npy;
use crate::grid::Record;
use crate::net::Wiring;
use crate::tasks::Sample;
use crate::tasks::prey::Chase;
use serde::Deserialize;
use std::fmt::Write;
use std::rc::Rc;

/// Every step is gone through at each edit, which these keep quick.
const MAX_PIXELS: usize = 128 * 128;
const MAX_RULE_STEPS: usize = 4000;
const MAX_EXPORTED_VALUES: usize = 1 << 25;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preparation {
    pub board: serde_json::Map<String, serde_json::Value>,
    /// Pixels.
    pub silenced: Vec<usize>,
    pub noise: f32,
    pub table: Option<Vec<TableRow>>,
    /// Whether the table runs in place of the network.
    pub runs_table: bool,
}

pub struct ActivityScene {
    scene: RuleScene,
    wiring: Wiring,
    table: Option<(Rc<Table>, Kinds)>,
    last: usize,
    is_unsettled: bool,
}

fn sample_of(Network { experiment, .. }: &Network, board: &Preparation) -> Result<Sample> {
    let (task, board) = (&experiment.task, board.board.clone());
    require(experiment.net.decision.is_none(), "net.decision", "has no unit for each pixel")?;
    if let Task::Prey(_) = task {
        return Ok(Chase::read(&Record::new(String::new(), board))?
            .range_sample(experiment.net.depth as usize));
    }
    let legend =
        Legend::of(task).ok_or(Error::invalid("task", "has no boards that can be drawn"))?;
    legend.sample(task, &parse(board.into(), "board")?)
}

impl ActivityScene {
    pub fn new(network: &Network, preparation: &Preparation) -> Result<Self> {
        let (experiment, sample) = (&network.experiment, sample_of(network, preparation)?);
        let reason =
            format_args!("is {}, and looking inside takes boards of up to 128×128", sample.size);
        require(sample.size.pixels() <= MAX_PIXELS, "the board", reason)?;
        require_within("noise", preparation.noise, 0.0..=100.0)?;
        network.check_board(sample.size)?;
        let wiring = experiment.wiring_at(sample.size);
        let read = |rows: &Vec<TableRow>| -> Result<_> {
            let kinds = Kinds::of(&experiment.task)?;
            Ok((Rc::new(Table::from_rows(&wiring, &kinds, rows)?), kinds))
        };
        let (table, inputs) =
            (preparation.table.as_ref().map(read).transpose()?, by_port(&wiring, &sample.inputs));
        let watch = |until: Until, noise: f32| -> Result<Watch> {
            let (silenced, seed) = (preparation.silenced.clone(), experiment.eval.seed);
            let disturbance = Disturbance { noise, silenced, seed, ..Disturbance::default() };
            let own = Watch::disturbed(&wiring, &network.weights, &inputs, until, &disturbance)?;
            let mut watch = match table.as_ref().filter(|_| preparation.runs_table) {
                Some((table, kinds)) => {
                    let (cells, activation) =
                        (table.cells(kinds, &sample), wiring.output_activation());
                    let automaton = Automaton::new(
                        Rc::clone(table),
                        cells,
                        sample.size,
                        activation,
                        own.state(),
                    );
                    Watch::stepping(&wiring, Box::new(automaton), until, &disturbance)
                }
                None => own,
            };
            // Any other network's own budget is small enough.
            watch.seek(
                if wiring.rule.is_some() { MAX_RULE_STEPS } else { usize::MAX },
                Deadline::NEVER,
            );
            Ok(watch)
        };
        let mut run = watch(experiment.stop(), 0.0)?;
        let is_unsettled = run.is_unsettled() || run.last_step() != Some(run.step());
        if preparation.noise > 0.0 {
            let steps = if wiring.can_settle() {
                run.end_under_noise(experiment.net.depth as usize)
            } else {
                experiment.stop()
            };
            run = watch(steps, preparation.noise)?;
        }
        Ok(Self {
            last: run.step(),
            is_unsettled,
            scene: RuleScene::watching(sample, &wiring, run),
            wiring,
            table,
        })
    }

    /// Only a network that is one recurrent layer has the same units at every step.
    pub fn population(&mut self) -> Option<Population> {
        let activation = self.wiring.blocks[0].parts[0].activation;
        self.has_population().then(|| Population::of(&mut self.scene.watch, self.last, activation))
    }

    fn has_population(&self) -> bool {
        let hidden =
            self.wiring.blocks.iter().filter(|block| block.kind != crate::net::BlockKind::Readout);
        self.wiring.is_recurrent()
            && hidden.count() == 1
            && !self.wiring.blocks[0].parts[0].shape.is_flat()
    }

    /// With a table, also the row that fires at each pixel, or −1 where it has none.
    pub fn frame(&mut self, step: usize) -> (RuleFrame, Vec<i32>) {
        let frame = self.scene.frame(step.min(self.last), Deadline::NEVER);
        let frame =
            RuleFrame { last_step: Some(self.last), is_unsettled: self.is_unsettled, ..frame };
        let Some((table, kinds)) = &self.table else { return (frame, Vec::new()) };
        let (sample, state) = (&self.scene.sample, self.scene.watch.state());
        let (cells, cases): (_, Vec<_>) =
            (table.cells(kinds, sample), table.entries.keys().collect());
        let bits =
            rounded(state, sample.size.pixels(), self.wiring.output_activation().threshold());
        let row = |pixel| {
            cases.binary_search(&&table.case(&cells, &bits, pixel)).map_or(-1, |row| row as i32)
        };
        (frame, (0..bits.len()).map(row).collect())
    }

    /// Every unit at every step, and the shape of that: step, channel, row, column.
    pub fn activity(&mut self) -> Result<([usize; 4], Vec<f32>)> {
        require(self.has_population(), "the network", "is not one recurrent layer of pixels")?;
        let (watch, size) = (&mut self.scene.watch, self.scene.sample.size);
        let shape = [self.last + 1, watch.state().len() / size.pixels(), size.rows, size.columns];
        let count = shape.iter().map(|&length| length as u64).product::<u64>();
        let reason = format_args!(
            "has {count} values, and the limit is {MAX_EXPORTED_VALUES}; use a smaller board"
        );
        require(count <= MAX_EXPORTED_VALUES as u64, "the activity", reason)?;
        let state = |step| {
            watch.seek(step, Deadline::NEVER);
            watch.state().to_vec()
        };
        Ok((shape, (0..shape[0]).flat_map(state).collect()))
    }

    pub fn npy(&mut self) -> Result<Vec<u8>> {
        let (shape, values) = self.activity()?;
        write_npy(&shape, values.into_iter()).map_err(|cause| Error::Engine(cause.to_string()))
    }

    /// A line for each unit, and a column for each step.
    pub fn csv(&mut self) -> Result<Vec<u8>> {
        let ([steps, channels, rows, columns], values) = self.activity()?;
        let latencies = self.population().map_or(Vec::new(), |population| population.latencies);
        let mut text = String::from("channel,row,column,latency");
        (0..steps).for_each(|step| _ = write!(text, ",step_{step}"));
        for (unit, latency) in latencies.into_iter().enumerate() {
            let latency = if latency > 0 { latency.to_string() } else { String::new() };
            _ = write!(
                text,
                "\n{},{},{},{latency}",
                unit / (rows * columns),
                unit / columns % rows,
                unit % columns
            );
            values[unit..]
                .iter()
                .step_by(channels * rows * columns)
                .for_each(|value| _ = write!(text, ",{value:?}"));
        }
        Ok((text + "\n").into())
    }
}
