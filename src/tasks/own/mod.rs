//! The user's own task: boards with their answers, from files.
//!
//! They are packed as images are, so that they travel and are recognised in the same way. A
//! board's "image" is its input planes, its answer planes, and a plane that gives each pixel's part.

#[cfg(feature = "training")]
mod drawn;
#[cfg(feature = "training")]
mod files;
#[cfg(feature = "training")]
mod packing;
#[cfg(feature = "training")]
mod stack;

#[cfg(feature = "training")]
pub use drawn::{Drawn, drawn_files};
#[cfg(feature = "training")]
pub use files::read_examples;
#[cfg(feature = "training")]
pub use stack::{Planes, Stack};

use super::Sample;
use super::data::{BoardsInfo, Dataset, Order, level};
use crate::deadline::Deadline;
use crate::grid::Size;
use crate::random::Purpose;
use std::sync::Arc;

/// A pixel's part: beyond a small board's edge, left out by the mask, or scored.
const OUTSIDE: u8 = 0;
const SCORED: u8 = 2;

/// One in so many of the boards that are not for testing chooses between attempts.
const VALIDATE_EVERY: u64 = 8;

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
        inputs: cropped(inputs).into_iter().map(level).collect(),
        targets: cropped(answers).into_iter().map(|value| value > 0).collect(),
        mask: mask.contains(&false).then_some(mask),
        reached: None,
    }
}
