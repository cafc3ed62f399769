//! What a cell of a grid means, in any format.

use crate::error::{Error, Result, require};
use crate::files::number;
use crate::grid::{Board, Record, Size};
use serde_json::json;

/// The characters of a task's boards. Without them, a board is one of the papers' own.
#[derive(Clone, Default)]
pub struct Alphabet(pub Option<Vec<char>>);

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    On,
    Off,
    Blank,
    /// A piece, by its capital.
    Letter(char),
}

pub fn of_number(number: f64) -> Option<Cell> {
    match number {
        1.0 | 255.0 => Some(Cell::On),
        0.0 | -1.0 => Some(Cell::Off),
        _ => None,
    }
}

impl Alphabet {
    pub fn of_word(&self, word: &str) -> Option<Cell> {
        let is_it = |letter: &&char| !"#.".contains(**letter) && word.chars().eq([**letter]);
        if let Some(&letter) = self.0.iter().flatten().find(is_it) {
            return Some(Cell::Letter(letter));
        }
        let has_animals = self.0.is_none();
        Some(match word.to_lowercase().as_str() {
            "" => Cell::Blank,
            "#" | "x" | "*" | "█" | "■" | "true" => Cell::On,
            "." | "-" | "_" | "·" | "□" | "false" => Cell::Off,
            "p" | "prey" if has_animals => Cell::Letter('P'),
            "h" | "predator" if has_animals => Cell::Letter('H'),
            "s" | "shelter" if has_animals => Cell::Letter('S'),
            // Such as 001, which is three pixels and not the number 1.
            _ if matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]) => return None,
            _ => return of_number(number(word)?),
        })
    }

    pub fn unknown(&self, place: &str, pixel: &str, word: &str) -> Error {
        Error::invalid(place, format!("pixel {pixel} is {word:?}; {}", self.advice()))
    }

    pub fn to_record(&self, place: String, size: Size, cells: &[Cell]) -> Result<Record> {
        Board::check_size(&place, size)?;
        if self.0.is_some() {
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

    pub fn advice(&self) -> String {
        let others = match &self.0 {
            Some(alphabet) => format!("this task's boards have {}", String::from_iter(alphabet)),
            None => {
                "P, H and S are a prey, a predator and a shelter; --task names another task".into()
            }
        };
        format!("on is 1, # or X, off is 0 or ., and {others}")
    }
}
