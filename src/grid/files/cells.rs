//! What a cell of a grid means, in any format.

use crate::error::{Error, Result, require};
use crate::files::number;
use crate::grid::{Board, Record, Size};
use serde_json::json;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Alphabet {
    /// The characters of a task's boards. Without them, a board is one of the papers' own.
    pub symbols: Option<Vec<char>>,
    /// Without these, a number is only on or off.
    pub numbers: Option<Numbers>,
}

/// What numbers mean in a task that was learned from arrays.
#[derive(Clone)]
pub struct Numbers {
    pub symbol_of: Arc<dyn Fn(f64) -> Option<char> + Send + Sync>,
    /// Whether its first two kinds are plainly off and on.
    pub has_on_and_off: bool,
    /// What to say of one that has no character.
    pub advice: String,
}

impl From<Option<Vec<char>>> for Alphabet {
    fn from(symbols: Option<Vec<char>>) -> Self {
        Self { symbols, numbers: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    On,
    Off,
    Blank,
    /// A piece, by its capital.
    Letter(char),
}

impl Alphabet {
    pub(super) fn of_number(&self, number: f64) -> Option<Cell> {
        match (&self.numbers, number) {
            (Some(numbers), _) => Some(match (numbers.symbol_of)(number)? {
                '#' => Cell::On,
                '.' => Cell::Off,
                letter => Cell::Letter(letter),
            }),
            (_, 1.0 | 255.0) => Some(Cell::On),
            (_, 0.0 | -1.0) => Some(Cell::Off),
            _ => None,
        }
    }

    /// Whether a pixel that is only marked or blank, as in a picture, has a plain meaning.
    pub(super) fn has_on_and_off(&self) -> bool {
        self.numbers.as_ref().is_none_or(|numbers| numbers.has_on_and_off)
    }

    pub(super) fn of_word(&self, word: &str) -> Option<Cell> {
        let is_taken = |letter: char| {
            "#.".contains(letter) || self.numbers.is_some() && letter.is_ascii_digit()
        };
        let is_it = |letter: &&char| !is_taken(**letter) && word.chars().eq([**letter]);
        if let Some(&letter) = self.symbols.iter().flatten().find(is_it) {
            return Some(Cell::Letter(letter));
        }
        let has_animals = self.symbols.is_none();
        Some(match word.to_lowercase().as_str() {
            "" => Cell::Blank,
            "#" => Cell::On,
            "." => Cell::Off,
            "x" | "*" | "█" | "■" | "true" if self.has_on_and_off() => Cell::On,
            "-" | "_" | "·" | "□" | "false" if self.has_on_and_off() => Cell::Off,
            "p" | "prey" if has_animals => Cell::Letter('P'),
            "h" | "predator" if has_animals => Cell::Letter('H'),
            "s" | "shelter" if has_animals => Cell::Letter('S'),
            // Such as 001, which is three pixels and not the number 1.
            _ if matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]) => return None,
            _ => return self.of_number(number(word)?),
        })
    }

    pub(super) fn unknown(&self, place: &str, pixel: &str, word: &str) -> Error {
        Error::invalid(place, format!("pixel {pixel} is {word:?}; {}", self.advice()))
    }

    pub(super) fn to_record(&self, place: String, size: Size, cells: &[Cell]) -> Result<Record> {
        Board::check_size(&place, size)?;
        if self.symbols.is_some() {
            let symbol = |cell: &Cell| match *cell {
                Cell::On => '#',
                Cell::Letter(letter) => letter,
                Cell::Off | Cell::Blank => '.',
            };
            let rows: Vec<String> =
                cells.chunks(size.columns).map(|row| row.iter().map(symbol).collect()).collect();
            return Ok(Record::new(place, [("rows".into(), rows.into())].into_iter().collect()));
        }
        let board = Board::from_fn(size, |pixel| cells[pixel] == Cell::On);
        let mut record = Record::of_board(place, &board);
        let places = |letter| -> Vec<_> {
            let pixels = (0..size.pixels()).filter(|&pixel| cells[pixel] == Cell::Letter(letter));
            pixels.map(|pixel| size.position(pixel)).collect()
        };
        if cells.iter().any(|cell| matches!(cell, Cell::Letter(_))) {
            for (name, letter) in [("prey", 'P'), ("shelter", 'S')] {
                let found = places(letter);
                let reason = format_args!("needs one {name} ({letter}), and has {}", found.len());
                require(found.len() == 1, &record.place, reason)?;
                record.set(name, json!(found[0]));
            }
            record.set("predators", json!(places('H')));
        }
        Ok(record)
    }

    pub(super) fn advice(&self) -> String {
        if let Some(numbers) = &self.numbers {
            return numbers.advice.clone();
        }
        let others = match &self.symbols {
            Some(alphabet) => format!("this task's boards have {}", String::from_iter(alphabet)),
            None => {
                "P, H and S are a prey, a predator and a shelter; --task names another task".into()
            }
        };
        format!("on is 1, # or X, off is 0 or ., and {others}")
    }
}
