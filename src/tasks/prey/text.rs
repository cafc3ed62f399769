//! A chase as board files and the page hold it.

use super::Chase;
use crate::error::{Result, require};
use crate::grid::{Position, Record};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChaseText {
    /// `#` is a barrier and `.` is open.
    pub rows: Vec<String>,
    pub prey: [usize; 2],
    pub predators: Vec<[usize; 2]>,
    pub shelter: [usize; 2],
}

impl Chase {
    /// Whether a record is meant as a chase, complete or not.
    pub fn is_in(record: &Record) -> bool {
        ["prey", "predators", "predator", "shelter", "decision"]
            .iter()
            .any(|name| record.get(name).is_some())
    }

    pub fn read(record: &Record) -> Result<Self> {
        let barriers = record.board()?;
        let place = |field: &str, what: &str, position: Position| {
            let pixel = barriers.size.locate(field, position)?;
            let reason = format_args!("{what} at {position:?} is on a barrier");
            require(!barriers.on[pixel], field, reason).map(|()| pixel)
        };
        let only = |name: &str| {
            let reason = format_args!("the board has no {name}; give it as [row, column], from 0");
            require(record.get(name).is_some(), name, reason)?;
            place(name, &format!("the {name}"), record.field(name, "one [row, column], from 0")?)
        };
        let (prey, shelter) = (only("prey")?, only("shelter")?);
        let predators: Vec<Position> =
            record.field("predators", "a list of [row, column] from 0, or [] for none")?;
        let predators = predators.into_iter().map(|at| place("predators", "the predator", at));
        Ok(Self { prey, predators: predators.collect::<Result<_>>()?, shelter, barriers })
    }

    pub fn to_text(&self) -> ChaseText {
        let position = |pixel: usize| self.size().position(pixel).into();
        ChaseText {
            rows: self.barriers.to_rows(),
            prey: position(self.prey),
            predators: self.predators.iter().copied().map(position).collect(),
            shelter: position(self.shelter),
        }
    }
}
