//! Minsky and Papert's way: a hidden unit for each loop-free path from a pixel to the border, which
//! fires when all of its pixels are on, and for each pixel an OR over the paths that start there.

use super::path_count::{LARGEST_COUNTED, hidden_units, magnitude};
use crate::error::{Error, Result, require, require_within};
use crate::grid::{Board, MAX_SIDE, Size};
use serde::Serialize;

/// The next size up has about 600 times as many units.
const LARGEST_BUILT: usize = 7;

pub struct Perceptron {
    size: Size,
    /// For each pixel, its units' weights: a bit is a weight of 1, and the threshold is their sum.
    units: Vec<Vec<u64>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PerceptronAnswer {
    pub units: usize,
    /// For each pixel, how many of its units fire. It is connected if any does.
    pub firing: Vec<usize>,
    /// For each pixel, the pixels of its shortest unit that fires.
    pub witness: Vec<Vec<usize>>,
}

impl Perceptron {
    pub fn build(side: usize) -> Result<Self> {
        require_within("size", side, 1..=MAX_SIDE)?;
        if side > LARGEST_BUILT {
            let units = match side {
                ..=LARGEST_COUNTED => hidden_units(side).to_string(),
                _ => format!("about 10^{:.0}", magnitude(side)),
            };
            let reason = format!(
                "a {side}×{side} perceptron has {units} hidden units; the largest that is built is \
                 {LARGEST_BUILT}×{LARGEST_BUILT}"
            );
            return Err(Error::invalid("size", reason));
        }
        let size = Size::square(side);
        // A path ends at the first border pixel that it meets.
        let onward =
            |pixel| size.neighbours(pixel).filter(move |_| !size.on_border(pixel)).collect();
        let onward: Vec<Vec<usize>> = (0..size.pixels()).map(onward).collect();
        let paths = |start: usize| {
            let (mut whole, mut partial) = (Vec::new(), vec![(start, 1u64 << start)]);
            while let Some((end, path)) = partial.pop() {
                whole.extend(onward[end].is_empty().then_some(path));
                let free = onward[end].iter().filter(|&&next| path >> next & 1 == 0);
                partial.extend(free.map(|&next| (next, path | 1 << next)));
            }
            whole
        };
        Ok(Self { size, units: (0..size.pixels()).map(paths).collect() })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn answer(&self, board: &Board) -> Result<PerceptronAnswer> {
        let reason = format_args!("the board is {}, and the perceptron {}", board.size, self.size);
        require(board.size == self.size, "rows", reason)?;
        let input = board.on.iter().rev().fold(0, |bits, &on| bits << 1 | u64::from(on));
        let (mut firing, mut witness) = (Vec::new(), Vec::new());
        for units in &self.units {
            let fired: Vec<_> =
                units.iter().filter(|&&weights| weights & input == weights).collect();
            let shortest =
                fired.iter().min_by_key(|weights| weights.count_ones()).map_or(0, |w| **w);
            firing.push(fired.len());
            witness.push((0..board.on.len()).filter(|pixel| shortest >> pixel & 1 == 1).collect());
        }
        Ok(PerceptronAnswer { units: self.units.iter().map(Vec::len).sum(), firing, witness })
    }
}
