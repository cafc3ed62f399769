//! Reading a trained network's rule: its table, its sentences, and how far they can be trusted.

mod automaton;
mod fitting;
mod kinds;
mod sentences;
mod table;

pub(super) use automaton::Automaton;
pub(super) use kinds::Kinds;
pub use table::TableRow;
pub(super) use table::{Table, rounded};

use super::Network;
use crate::deadline::Deadline;
use crate::engine::Disturbance;
use crate::engine::watch::{Until, Watch};
use crate::error::{Result, require};
use crate::experiment::{Experiment, Target};
use crate::net::{Activation, Wiring};
use crate::random::Purpose;
use crate::tasks::Sample;
use crate::tasks::data::Dataset;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::sync::Arc;

/// A network that solves a smaller share of the held-out boards has learned no rule for its task.
const LEAST_SOLVED: f64 = 0.9;
/// A table that agrees with the network less often is not put into words.
const LEAST_AGREEMENT: f64 = 0.99;
/// These bound the work, so that an answer comes within seconds whatever the boards.
const MOST_BOARDS: u64 = 1000;
const MOST_PIXEL_STEPS: usize = 20_000_000;
const MOST_STEPS: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Simple,
    NotSimple,
    NotLearned,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    pub verdict: Verdict,
    /// The verdict in words.
    pub note: String,
    /// Empty unless the verdict is that it is simple.
    pub sentences: Vec<String>,
    /// The share of held-out boards on which the table gives the network's answer.
    pub agreement: f64,
    /// The share of them that the network solves, and their number.
    pub solved: f64,
    pub boards: usize,
    /// The neighbours, as `[down, right]`, in the order in which a row that reads them one by one has them.
    pub offsets: Vec<(isize, isize)>,
    /// Empty if it has learned no rule, or if the table would be too long to read.
    pub table: Vec<TableRow>,
}

/// A board with the network's answer to it.
struct Solved {
    sample: Sample,
    answer: Vec<bool>,
    is_right: bool,
}

#[derive(Default)]
struct Disagreement {
    boards: usize,
    pixels: usize,
}

struct Reader<'a> {
    network: &'a Network,
    data: Option<&'a Arc<Dataset>>,
    kinds: Kinds,
    until: Until,
    activation: Activation,
}

impl Network {
    /// `data` is needed for the user's own task.
    pub fn explain(&self, data: Option<&Arc<Dataset>>) -> Result<Explanation> {
        let (experiment, wiring) = (&self.experiment, self.experiment.wiring());
        let reason = "has no local rule to read: only in a rule network or a masked one does each pixel take one small step over and over";
        require(wiring.can_settle(), "the network", reason)?;
        experiment.task.check_data(data.map(|data| &data.info))?;
        let has_boards = experiment.task.data().is_some() || experiment.task.side().is_some();
        require(has_boards, "task.data", "the network's own boards are needed; give their files")?;
        let (until, activation) = (experiment.stop(), wiring.output_activation());
        Reader { network: self, data, kinds: Kinds::of(&experiment.task)?, until, activation }
            .read(&wiring)
    }
}

/// Any table for this experiment's wiring, in words.
pub fn table_in_words(experiment: &Experiment, rows: &[TableRow]) -> Result<Vec<String>> {
    let kinds = Kinds::of(&experiment.task)?;
    Ok(sentences::sentences(&Table::from_rows(&experiment.wiring(), &kinds, rows)?, &kinds))
}

/// In how many of the cases that came up for both two tables differ. `None` if they share none,
/// as when they read other neighbours.
pub fn differences(ours: &Explanation, theirs: &Explanation) -> Option<usize> {
    let (ours, theirs) =
        (ours.offsets == theirs.offsets).then_some((&ours.table, &theirs.table))?;
    let counterpart = |row: &TableRow| {
        let is_same_case = |other: &&TableRow| {
            (&other.pixel, &other.own, &other.neighbours) == (&row.pixel, &row.own, &row.neighbours)
        };
        theirs.iter().find(is_same_case).filter(|other| other.seen && row.seen)
    };
    ours.iter()
        .filter_map(|row| Some(usize::from(counterpart(row)?.next != row.next)))
        .reduce(|a, b| a + b)
}

impl Reader<'_> {
    fn read(&self, wiring: &Wiring) -> Result<Explanation> {
        let held_out = self.boards(Purpose::Test)?;
        let (boards, percent) = (held_out.len(), |share: f64| (1000.0 * share).floor() / 10.0);
        let solved = held_out.iter().filter(|board| board.is_right).count() as f64 / boards as f64;
        let note = format!(
            "It solves {}% of {boards} held-out boards, so it has learned no rule to read.",
            percent(solved)
        );
        let (sentences, offsets, table) = Default::default();
        let unread = Explanation {
            verdict: Verdict::NotLearned,
            note,
            sentences,
            agreement: 0.0,
            solved,
            boards,
            offsets,
            table,
        };
        if solved < LEAST_SOLVED {
            return Ok(unread);
        }
        let Some(table) = self.best_table(wiring)? else {
            let note =
                "The network is not that simple: its table would be too long to read.".into();
            return Ok(Explanation { verdict: Verdict::NotSimple, note, ..unread });
        };
        let agreement = 1.0 - self.disagreement(&table, &held_out)?.boards as f64 / boards as f64;
        let found = format!(
            "Run on its own, the table gives the network's answer on {}% of {boards} held-out boards.",
            percent(agreement)
        );
        let (verdict, note, sentences) = match agreement >= LEAST_AGREEMENT {
            true => (Verdict::Simple, found, sentences::sentences(&table, &self.kinds)),
            false => {
                (Verdict::NotSimple, format!("The network is not that simple. {found}"), Vec::new())
            }
        };
        Ok(Explanation {
            verdict,
            note,
            sentences,
            agreement,
            table: table.to_rows(&self.kinds),
            offsets: table.offsets,
            ..unread
        })
    }

    /// Counts make the shorter table, so neighbours are told apart only if that does better. The
    /// choice is made on training boards.
    fn best_table(&self, wiring: &Wiring) -> Result<Option<Table>> {
        let training = self.boards(Purpose::Training)?;
        let is_symmetric = wiring.rule.as_ref().is_some_and(|rule| rule.shape.symmetric);
        let mut best: Option<(usize, Table)> = None;
        for counts in [true, false].into_iter().filter(|&counts| counts || !is_symmetric) {
            let Some(empty) = Table::empty(wiring, counts) else { continue };
            let Some(table) = self.fit(empty, &training)? else { continue };
            let wrong = self.disagreement(&table, &training)?.boards;
            if wrong as f64 <= (1.0 - LEAST_AGREEMENT) / 2.0 * training.len() as f64 {
                return Ok(Some(table));
            }
            best = best.filter(|(least, _)| *least <= wrong).or(Some((wrong, table)));
        }
        Ok(best.map(|(_, table)| table))
    }

    fn watch(&self, sample: &Sample) -> Result<(Wiring, Watch)> {
        let wiring = self.network.experiment.wiring_at(sample.size);
        let watch = Watch::of_planes(&wiring, &self.network.weights, &sample.inputs, self.until)?;
        Ok((wiring, watch))
    }

    /// It stops early once too many are wrong for the rest to matter.
    fn boards(&self, purpose: Purpose) -> Result<Vec<Solved>> {
        let mut experiment = self.network.experiment.clone();
        (experiment.train.target, experiment.eval.test) = (Target::Final, MOST_BOARDS);
        let count =
            if purpose == Purpose::Test { experiment.held_out(purpose) } else { MOST_BOARDS };
        let mut samples = experiment.samples(None, purpose, self.data);
        let (mut boards, mut work, mut wrong) = (Vec::new(), 0, 0.0);
        while let Some(sample) = samples.poll(boards.len() as u64, Deadline::NEVER) {
            let mut watch = self.watch(&sample)?.1;
            let answer = self.answer(&mut watch, &sample);
            let is_right = differing(&sample, &answer, &sample.targets) == 0;
            work += sample.size.pixels() * watch.step();
            wrong += f64::from(!is_right);
            boards.push(Solved { sample, answer, is_right });
            if boards.len() as u64 >= count
                || work >= MOST_PIXEL_STEPS
                || wrong > (1.0 - LEAST_SOLVED) * count as f64
            {
                break;
            }
        }
        Ok(boards)
    }

    fn answer(&self, watch: &mut Watch, sample: &Sample) -> Vec<bool> {
        watch.seek(MOST_STEPS, Deadline::NEVER);
        let answers = watch.state()[..sample.targets.len()].iter();
        answers.map(|&value| value > self.activation.threshold()).collect()
    }

    fn disagreement(&self, table: &Table, boards: &[Solved]) -> Result<Disagreement> {
        let (table, mut all) = (Rc::new(table.clone()), Disagreement::default());
        for Solved { sample, answer, .. } in boards {
            let ((wiring, start), cells) = (self.watch(sample)?, table.cells(&self.kinds, sample));
            let automaton = Automaton::new(
                Rc::clone(&table),
                cells,
                sample.size,
                self.activation,
                start.state(),
            );
            let mut watch =
                Watch::stepping(&wiring, Box::new(automaton), self.until, &Disturbance::default());
            let wrong = differing(sample, &self.answer(&mut watch, sample), answer);
            (all.boards, all.pixels) = (all.boards + wrong.min(1), all.pixels + wrong);
        }
        Ok(all)
    }
}

/// Of the pixels that count.
fn differing(Sample { size, mask, .. }: &Sample, ours: &[bool], theirs: &[bool]) -> usize {
    let counts = |unit: usize| mask.as_ref().is_none_or(|mask| mask[unit % size.pixels()]);
    (0..ours.len()).filter(|&unit| ours[unit] != theirs[unit] && counts(unit)).count()
}
