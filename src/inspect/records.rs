//! Each task's boards as JSON: reading the question, and writing the answer beside it.

use super::answers::{Answer, Question};
use super::spread::RangePair;
use super::{Answerer, ChaseScene};
use crate::engine::watch::Until;
use crate::engine::{Engine, Job, Read};
use crate::error::{Error, Result, require};
use crate::experiment::{Task, TaskKind};
use crate::grid::{Board, Record};
use crate::tasks::data::{Coding, Form};
use crate::tasks::edge::input_planes;
use crate::tasks::grid::{self, Grid, GridTask};
use crate::tasks::prey::{Chase, Decision};
use crate::train::decision_inputs;
use serde_json::json;

/// The task that a board names, if it is one of those with a legend.
fn named_task(record: &Record) -> Option<&'static GridTask> {
    grid::find(record.get("task")?.as_str()?)
}

/// Answers a board by its task's ordinary algorithm. Says whether it names such a task, or has
/// `usual` to go by.
pub fn solve_exactly(record: &mut Record, usual: Option<&GridTask>) -> Result<bool> {
    let Some(task) = named_task(record).or(usual) else { return Ok(false) };
    let grid = record
        .lines("rows")
        .and_then(|rows| task.read(&rows))
        .map_err(|error| error.within(&record.place))?;
    record.set("task", task.name.into());
    record.set("answer", task.answer(&grid).to_rows().into());
    record.remove("settled");
    Ok(true)
}

fn symbols(coding: &Coding) -> Vec<char> {
    coding.kinds().iter().map(|&code| char::from_u32(code as u32).unwrap_or('?')).collect()
}

impl Answerer {
    /// The characters of its task's boards, unless those are the papers' own.
    pub fn legend(&self) -> Option<Vec<char>> {
        match (&self.experiment().task, self.experiment().task.own_boards()) {
            (Task::Grid(named), _) => Some(named.task().symbols()),
            (_, Some(boards)) if boards.form == Form::Text => Some(symbols(&boards.inputs[0])),
            _ => None,
        }
    }

    /// Writes each answer into its record. After a fault, `records` keeps those that were answered.
    pub fn answer(&mut self, records: &mut Vec<Record>) -> Result<()> {
        let is_prey = self.experiment().task.kind() == TaskKind::Prey;
        let (mut questions, mut outcome) = (Vec::new(), Ok(()));
        for (lane, record) in records.iter_mut().enumerate() {
            record.remove("settled");
            let taken = if is_prey {
                self.take_chase(record, lane)
            } else {
                self.question(record).map(|asked| questions.push(asked))
            };
            if let Err(error) = taken {
                outcome = Err(error.within(&record.place));
                records.truncate(lane);
                break;
            }
        }
        if is_prey {
            return self.decide(records).and(outcome);
        }
        for (record, answer) in records.iter_mut().zip(self.ask(&questions)?) {
            self.write(record, answer);
        }
        outcome
    }

    pub(super) fn question(&self, record: &Record) -> Result<Question> {
        let task = &self.experiment().task;
        let named =
            named_task(record).map(|task| task.name).or(Chase::is_in(record).then_some("prey"));
        let reason = format_args!(
            "is for the {} task, and this network is for {}",
            named.unwrap_or_default(),
            task.name()
        );
        require(
            named.is_none_or(|name| name == task.name()) || task.kind() == TaskKind::Own,
            "the board",
            reason,
        )?;
        let (size, planes) = match (task, task.own_boards()) {
            (Task::Grid(named), _) => {
                let grid = named.task().read(&record.lines("rows")?)?;
                (grid.size, named.task().inputs(&grid))
            }
            (_, Some(boards)) if boards.form == Form::Text => {
                let (size, cells) =
                    Board::read_symbols(&record.lines("rows")?, &symbols(&boards.inputs[0]))?;
                let codes: Vec<f64> =
                    cells.into_iter().map(|cell| u32::from(cell).into()).collect();
                (size, boards.inputs[0].inputs(&codes).unwrap_or_default())
            }
            (Task::Own(_), _) => {
                return Err(Error::invalid(
                    "the board",
                    "this network learned from arrays; give it a .npy file, with --out",
                ));
            }
            (Task::Images(_), _) => {
                return Err(Error::invalid(
                    "the board",
                    "this network redraws images; give it an array",
                ));
            }
            _ => record.board().map(|board| (board.size, input_planes(&board)))?,
        };
        self.network.check_board(size).map(|()| Question { size, planes })
    }

    fn write(&self, record: &mut Record, Answer { size, calls, is_unsettled }: Answer) {
        let task = &self.experiment().task;
        let marked = |marks: Vec<char>| {
            let mark =
                |pixel| (1..marks.len()).find(|plane| calls[(plane - 1) * size.pixels() + pixel]);
            Grid {
                size,
                cells: (0..size.pixels()).map(|pixel| marks[mark(pixel).unwrap_or(0)]).collect(),
            }
            .to_rows()
        };
        match (task, task.own_boards()) {
            (Task::Grid(named), _) => {
                record.set("task", task.name().into());
                record.set(
                    "answer",
                    marked(".".chars().chain(named.task().answers.chars()).collect()).into(),
                );
            }
            (_, Some(boards)) => record.set("answer", marked(symbols(&boards.answers[0])).into()),
            _ => record.set("connected", Board { size, on: calls }.to_rows().into()),
        }
        if is_unsettled {
            record.set("settled", false.into());
        }
    }

    /// Answers a chase, or for a decision network puts it in the batch.
    fn take_chase(&mut self, record: &mut Record, lane: usize) -> Result<()> {
        let (chase, depth) = (Chase::read(record)?, self.depth());
        let (network, net) = (&self.network, &self.network.experiment.net);
        if let (Some((_, batch)), Some(decision)) = (&mut self.batched, net.decision) {
            network.check_board(chase.size())?;
            let mut spread = RangePair::new(network, &chase, Until::Step(depth))?;
            let steps = (1..).map_while(|step| spread.seek(step).then(|| spread.maps()));
            let ports = decision_inputs(decision.reads, &chase, steps).into_iter().enumerate();
            ports.for_each(|(port, values)| batch.set_input(port, lane, values));
            return Ok(());
        }
        let mut scene = ChaseScene::new(network, chase, self.steps)?;
        record.set("decision", json!(scene.decision()));
        if !net.decides() {
            for (name, range) in
                ["prey_range", "predator_range"].into_iter().zip(scene.ranges(depth))
            {
                record.set(name, range.to_rows().into());
            }
        }
        if scene.is_unsettled() {
            record.set("settled", false.into());
        }
        Ok(())
    }

    fn decide(&mut self, records: &mut [Record]) -> Result<()> {
        let (depth, is_wanted) =
            (self.depth(), self.experiment().net.decision.is_some() && !records.is_empty());
        let Some((engine, batch)) = self.batched.as_mut().filter(|_| is_wanted) else {
            return Ok(());
        };
        batch.count = records.len();
        engine.run(Job::Forward { depth, read: Read::Output }, batch)?;
        for (lane, record) in records.iter_mut().enumerate() {
            let mut outputs = batch.lane(engine.output(), lane);
            let (hide, run) = (outputs.next(), outputs.next());
            record.set("decision", json!(Decision::run_if(run > hide)));
        }
        Ok(())
    }
}
