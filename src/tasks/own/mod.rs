//! The user's own task: boards with their answers, from files.
//!
//! They are packed as images are, so that they travel and are recognised in the same way. A
//! board's "image" is its input planes, its answer planes, and a plane that gives each pixel's part.

mod coding;
#[cfg(feature = "training")]
mod drawn;
#[cfg(feature = "training")]
mod files;
#[cfg(feature = "training")]
mod packing;
#[cfg(feature = "training")]
mod stack;

pub use coding::Coding;
#[cfg(feature = "training")]
pub use drawn::{Drawn, drawn_files};
#[cfg(feature = "training")]
pub use files::read_examples;
#[cfg(feature = "training")]
pub use stack::{Planes, Stack};

use super::Sample;
use super::images::{Dataset, Order};
use crate::deadline::Deadline;
use crate::error::{Result, require, require_within};
use crate::grid::{MAX_CHANNELS, Size};
use crate::random::Purpose;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A pixel's part: beyond a small board's edge, left out by the mask, or scored.
const OUTSIDE: u8 = 0;
const SCORED: u8 = 2;

/// One in so many of the boards that are not for testing chooses between attempts.
const VALIDATE_EVERY: u64 = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct BoardsInfo {
    /// The rows and columns that hold every board but those for testing.
    pub size: [usize; 2],
    pub form: Form,
    /// Whether the inputs were `[board, row, column, plane]`, which a shape alone cannot always say.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub planes_last: bool,
    /// One for each plane that the files have.
    pub inputs: Vec<Coding>,
    pub answers: Vec<Coding>,
}

/// How the answers were written, and so how a network's are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// Rows of characters, whose code points are the values.
    Text,
    /// Arrays of `[board, row, column]`.
    NoPlanes,
    PlanesFirst,
    PlanesLast,
}

impl BoardsInfo {
    pub fn input_planes(&self) -> usize {
        self.inputs.iter().map(Coding::input_planes).sum()
    }

    pub fn answer_planes(&self) -> usize {
        self.answers.iter().map(Coding::answer_planes).sum()
    }

    /// How many planes a packed board has.
    pub fn planes(&self) -> usize {
        self.input_planes() + self.answer_planes() + 1
    }

    pub(crate) fn validate(&self, largest: Size) -> Result<()> {
        let field = |name| format!("task.data.boards.{name}");
        let are_sound = self.inputs.iter().all(Coding::is_sound)
            && self.answers.iter().all(|coding| coding.is_sound() && coding.answer_planes() > 0);
        require(are_sound, &field("inputs"), "each plane needs two values or more")?;
        require_within(&field("inputs"), self.input_planes(), 1..=MAX_CHANNELS)?;
        require_within(&field("answers"), self.answer_planes(), 1..=MAX_CHANNELS)?;
        require_within(&field("size"), self.size[0], 1..=largest.rows)?;
        require_within(&field("size"), self.size[1], 1..=largest.columns)
    }
}

/// How many boards there are for a purpose.
pub fn count(train: u64, test: u64, purpose: Purpose) -> u64 {
    let validation = (train / VALIDATE_EVERY).max(1);
    match purpose {
        Purpose::Training => (train - validation).max(1),
        Purpose::Validation => validation,
        _ => test,
    }
}

pub fn samples(
    data: Arc<Dataset>,
    seed: u64,
    purpose: Purpose,
) -> impl FnMut(u64, Deadline) -> Option<Sample> {
    let (train, count) = (data.info.train, count(data.info.train, data.info.test, purpose));
    let mut order = Order::new(count, seed, purpose);
    move |index, _| {
        Some(unpack(
            &data,
            match purpose {
                Purpose::Training => order.image(index),
                Purpose::Validation => (train - 1 - index % count) as usize,
                _ => (train + index % count) as usize,
            },
        ))
    }
}

pub fn unpack(data: &Dataset, index: usize) -> Sample {
    let (values, padded) = (data.pixels(index), data.info.size());
    let planes: Vec<_> = values.chunks(padded.pixels()).collect();
    let (parts, planes) = planes.split_last().expect("there is a plane of parts");
    let length = |line: &mut dyn Iterator<Item = &u8>| {
        line.take_while(|&&part| part != OUTSIDE).count().max(1)
    };
    let rows = length(&mut parts.iter().step_by(padded.columns));
    let size = Size { rows, columns: length(&mut parts[..padded.columns].iter()) };
    let cropped = |planes: &[&[u8]]| -> Vec<u8> {
        let rows = planes.iter().flat_map(|plane| plane.chunks(padded.columns).take(size.rows));
        rows.flat_map(|row| &row[..size.columns]).copied().collect()
    };
    let (inputs, answers) =
        planes.split_at(data.info.boards.as_ref().map_or(0, BoardsInfo::input_planes));
    let mask: Vec<_> = cropped(&[parts]).into_iter().map(|part| part == SCORED).collect();
    Sample {
        size,
        inputs: cropped(inputs).into_iter().map(coding::level).collect(),
        targets: cropped(answers).into_iter().map(|value| value > 0).collect(),
        mask: mask.contains(&false).then_some(mask),
        reached: None,
    }
}
