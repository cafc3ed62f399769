//! A handful of boards that were drawn with their answers, as the files that a run learns from.

use crate::error::{Result, require};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Drawn {
    pub rows: Vec<String>,
    pub answer: Vec<String>,
}

/// Three train and choose, and one tests.
const FEWEST: usize = 4;

/// JSON Lines for training, and for testing. The last board is held out with all of its turns,
/// since a network that has seen a board's mirror image has as good as seen the board.
pub fn drawn_files(boards: &[Drawn], is_turned: bool) -> Result<[String; 2]> {
    let reason = format_args!("there are {}, and it takes {FEWEST}", boards.len());
    require(boards.len() >= FEWEST, "examples", reason)?;
    let (training, testing) = boards.split_at(boards.len() - 1);
    let is_marked = |board: &Drawn| board.answer.concat().contains(|mark| mark != '.');
    require(training.iter().any(is_marked), "examples", "no answer has a mark in it yet")?;
    let lines = |boards: &[Drawn]| {
        let turns = if is_turned { 8 } else { 1 };
        let all = boards.iter().flat_map(|board| board.turns().take(turns));
        all.map(|board| format!("{}\n", serde_json::json!(board))).collect()
    };
    Ok([lines(training), lines(testing)])
}

impl Drawn {
    /// Flipping along a diagonal and upside down, in turn, passes through all eight.
    fn turns(&self) -> impl Iterator<Item = Self> {
        (0..).scan(self.clone(), |board, index| {
            let flip = if index % 2 == 0 { transposed } else { upside_down };
            let next = Self { rows: flip(&board.rows), answer: flip(&board.answer) };
            Some(std::mem::replace(board, next))
        })
    }
}

fn transposed(rows: &[String]) -> Vec<String> {
    let columns = rows.first().map_or(0, |row| row.chars().count());
    (0..columns).map(|at| rows.iter().filter_map(|row| row.chars().nth(at)).collect()).collect()
}

fn upside_down(rows: &[String]) -> Vec<String> {
    rows.iter().rev().cloned().collect()
}
