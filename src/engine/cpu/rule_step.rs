//! One step of a rule network over a batch: filling each tile from the board, and emptying it.
//!
//! A **cell** is `LANES` samples of one pixel. A plane is its cells in order, and a tile takes
//! `GROUPS` of them.

use super::arena::Inputs;
use super::rule::{GROUPS, Lanes, Tile, through_logistic};
use crate::engine::LANES;
use crate::engine::plan::{Model, OFF_BOARD, RuleStep};
use crate::net::Rule;
use fearless_simd::{Level, dispatch};
use std::ops::Range;

const ZEROS: Lanes = [0.0; LANES];

pub struct Step<'a> {
    rule: &'a Rule,
    neighbours: &'a [u32],
    weights: &'a [f32],
    before: &'a [Lanes],
    /// The input planes, and then the one that is 1 inside the board.
    inputs: &'a [Lanes],
    cells: usize,
    cells_a_pixel: usize,
}

pub struct Deltas<'a> {
    pub after: &'a [Lanes],
    pub at_output: &'a [Lanes],
    /// For the answer channels of a step that is scored.
    pub at_sums: &'a [Lanes],
}

#[inline(always)]
fn add(to: &mut Lanes, from: &Lanes) {
    *to = std::array::from_fn(|lane| to[lane] + from[lane]);
}

impl<'a> Step<'a> {
    pub fn new(model: &'a Model, buffers: &Inputs<'a>, step: RuleStep, lanes: usize) -> Self {
        let rule = model.rule();
        let [before, inputs] =
            [step.before, step.inputs].map(|span| buffers.get(span).as_chunks().0);
        let (weights, cells) = (buffers.get(model.weights), before.len() / rule.channels());
        Self {
            rule,
            neighbours: &model.neighbours,
            weights,
            before,
            inputs,
            cells,
            cells_a_pixel: lanes / LANES,
        }
    }

    fn tiles(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let cells = self.cells;
        (0..cells).step_by(GROUPS).map(move |first| first..cells.min(first + GROUPS))
    }

    /// Calls `visit` with the group, the row of `seen` and the cell of the state that it reads.
    #[inline(always)]
    fn for_each_reading(&self, cells: Range<usize>, mut visit: impl FnMut(usize, usize, usize)) {
        let (channels, taps) = (self.rule.channels(), self.rule.shape.offsets.len());
        let stride = if self.rule.shape.symmetric { 0 } else { channels };
        let (mut pixel, mut part) =
            (cells.start / self.cells_a_pixel, cells.start % self.cells_a_pixel);
        for group in 0..cells.len().min(GROUPS) {
            let around = &self.neighbours[pixel * taps..][..taps];
            for channel in 0..channels {
                let (mut row, plane) = (channels + channel, channel * self.cells + part);
                for &other in around {
                    if other != OFF_BOARD {
                        visit(group, row, plane + other as usize * self.cells_a_pixel);
                    }
                    row += stride;
                }
            }
            (pixel, part) =
                if part + 1 == self.cells_a_pixel { (pixel + 1, 0) } else { (pixel, part + 1) };
        }
    }

    #[inline(never)]
    fn fill(&self, level: Level, tile: &mut Tile, cells: Range<usize>) {
        let (channels, first_input) = (self.rule.channels(), self.rule.first_input());
        dispatch!(level, _ => {
            for (index, row) in tile.seen.iter_mut().enumerate() {
                let plane = match index.checked_sub(first_input) {
                    Some(input) => &self.inputs[input * self.cells..][cells.clone()],
                    None if index < channels => &self.before[index * self.cells..][cells.clone()],
                    None => &[],
                };
                for (group, to) in row.groups().iter_mut().enumerate() {
                    *to = *plane.get(group).unwrap_or(&ZEROS);
                }
            }
            self.for_each_reading(cells, |group, row, cell| add(&mut tile.seen[row].groups()[group], &self.before[cell]));
        });
    }

    #[inline(never)]
    pub fn forward(&self, level: Level, tile: &mut Tile, after: &mut [f32], sums: &mut [f32]) {
        let (after, sums) = (after.as_chunks_mut::<LANES>().0, sums.as_chunks_mut::<LANES>().0);
        let inside = &self.inputs[self.rule.inputs * self.cells..];
        for cells in self.tiles() {
            self.fill(level, tile, cells.clone());
            tile.forward(level, self.weights);
            dispatch!(level, _ => {
                for (channel, next) in tile.next.iter_mut().enumerate() {
                    let to = &mut after[channel * self.cells..][cells.clone()];
                    for ((to, next), inside) in to.iter_mut().zip(next.groups()).zip(&inside[cells.clone()]) {
                        *to = std::array::from_fn(|lane| inside[lane] * next[lane]);
                    }
                }
            });
            for (to, row) in sums.chunks_mut(self.cells).zip(&mut tile.sums) {
                to[cells.clone()].copy_from_slice(&row.groups()[..cells.len()]);
            }
        }
    }

    #[inline(never)]
    pub fn backward(
        &self,
        level: Level,
        tile: &mut Tile,
        deltas: Deltas,
        below: &mut [f32],
        lane_sums: &mut [f32],
    ) {
        below.fill(0.0);
        let (below, lane_sums) = (below.as_chunks_mut().0, lane_sums.as_chunks_mut().0);
        for cells in self.tiles() {
            self.fill(level, tile, cells.clone());
            dispatch!(level, _ => {
                for (channel, row) in tile.at_sums.iter_mut().enumerate() {
                    for (group, to) in row.groups().iter_mut().enumerate() {
                        let at = channel * self.cells + cells.start + group;
                        *to = match group < cells.len() {
                            true => through_logistic(&deltas.after[at], &deltas.at_output[at], deltas.at_sums.get(at).unwrap_or(&ZEROS)),
                            false => ZEROS,
                        };
                    }
                }
            });
            tile.backward(level, self.weights, lane_sums);
            dispatch!(level, _ => {
                for (channel, own) in tile.at_seen[..self.rule.channels()].iter_mut().enumerate() {
                    let to = &mut below[channel * self.cells..][cells.clone()];
                    to.iter_mut().zip(own.groups()).for_each(|(to, own)| add(to, own));
                }
                self.for_each_reading(cells.clone(), |group, row, cell| add(&mut below[cell], &tile.at_seen[row].groups()[group]));
            });
        }
    }
}
