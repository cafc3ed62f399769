//! One board through a masked recurrent network, vectorised across pixels.

use super::{seen, start_state};
use crate::engine::cpu::activation;
use crate::grid::{Offset, Size};
use crate::net::{Activation, BlockKind, Layout, Link, Source, Wiring};
use fearless_simd::{Level, dispatch};

/// Units at rest flicker in their last bits for ever, so that no row could be skipped. On a board
/// of more pixels than this, a row that moves by no more than that stays as it was.
const EXACT_PIXELS: usize = 48 * 48;
const FLICKER: f32 = 1e-6;

/// One tap's weight at every pixel: zero where the wire does not exist.
struct Tap {
    offset: Offset,
    weights: Vec<f32>,
}

pub struct Sheet {
    level: Level,
    size: Size,
    activation: Activation,
    gain: f32,
    /// The biases and the ports' contributions, which no step changes.
    steady: Vec<f32>,
    taps: Vec<Tap>,
    /// How many rows up or down a tap can reach.
    reach: usize,
    state: Vec<f32>,
    next: Vec<f32>,
    row_sum: Vec<f32>,
    /// Which rows the last step changed. A row that reads no changed row would come out the
    /// same, so it is skipped: a tag crawling along a spiral costs a few rows a step.
    changed: Vec<bool>,
    stale: Vec<bool>,
}

impl Sheet {
    /// `None` unless the wiring is one tied part with no dense link and no per-step port.
    pub fn new(wiring: &Wiring, weights: &[f32], inputs: &[Vec<f32>]) -> Option<Self> {
        let [block] = &wiring.blocks[..] else { return None };
        let ([part], BlockKind::Tied) = (&block.parts[..], block.kind) else { return None };
        let layout = Layout::of(wiring);
        let (size, slots) = (part.shape.size(), &layout.slots[0][0]);
        let mut steady = vec![0.0; size.pixels()];
        let mut taps = Vec::new();
        for (path, slots) in part.paths.iter().zip(&slots.paths) {
            if let Some(bias) = slots.bias.map(|slot| layout.values(slot, weights)) {
                (0..size.pixels())
                    .for_each(|pixel| steady[pixel] += bias[path.bias_index(size, pixel)]);
            }
            let table = slots.weight.map_or(&[][..], |slot| layout.values(slot, weights));
            match (path.from, &path.link) {
                (Source::Previous, Link::Local(local)) => {
                    let first = taps.len();
                    let empty = |&offset| Tap { offset, weights: vec![0.0; size.pixels()] };
                    taps.extend(local.offsets.iter().map(empty));
                    for wire in local.connections(size) {
                        taps[first + wire.tap].weights[wire.to] = table[wire.weight];
                    }
                }
                (Source::Port(port), Link::Local(local)) if wiring.is_steady(path.from) => {
                    let input = seen(wiring, inputs, port);
                    for wire in local.connections(size) {
                        steady[wire.to] += input[wire.from] * table[wire.weight];
                    }
                }
                (Source::Port(port), Link::Identity) if wiring.is_steady(path.from) => {
                    let input = seen(wiring, inputs, port);
                    steady.iter_mut().zip(input).for_each(|(sum, value)| *sum += value);
                }
                _ => return None,
            }
        }
        let state = start_state(wiring, inputs);
        Some(Self {
            level: Level::new(),
            size,
            activation: part.activation,
            gain: layout.gain(part, slots, weights),
            steady,
            reach: taps.iter().map(|tap| tap.offset.0.unsigned_abs()).max().unwrap_or(0),
            taps,
            next: state.clone(),
            state,
            row_sum: vec![0.0; size.columns],
            changed: vec![true; size.rows],
            stale: vec![true; size.rows],
        })
    }

    pub fn state(&self) -> &[f32] {
        &self.state
    }

    pub fn restore(&mut self, state: &[f32]) {
        self.state.copy_from_slice(state);
        self.changed.fill(true);
    }

    /// Whether it has come back to an earlier state. If not, the rows that just changed show it.
    pub fn is_back_at(&self, earlier: &[f32]) -> bool {
        let rows = || self.state.chunks(self.size.columns).zip(earlier.chunks(self.size.columns));
        let differs = |(now, then)| any_pair(now, then, |now, then| (now - then).abs() > FLICKER);
        let mut just_changed = rows().zip(&self.changed).filter(|(_, changed)| **changed);
        !just_changed.any(|(row, _)| differs(row)) && !rows().any(differs)
    }

    /// Takes one step, and says whether it changed any sign.
    pub fn step(&mut self) -> bool {
        let tolerance = if self.state.len() <= EXACT_PIXELS { 0.0 } else { FLICKER };
        let Size { rows, columns } = self.size;
        for row in 0..rows {
            let read = row.saturating_sub(self.reach)..rows.min(row + self.reach + 1);
            self.stale[row] = self.changed[read].contains(&true);
            if self.stale[row] {
                self.compute_row(row);
            }
        }
        let mut flipped = false;
        let pairs = self.state.chunks_exact_mut(columns).zip(self.next.chunks_exact(columns));
        for (((old, new), changed), &stale) in pairs.zip(&mut self.changed).zip(&self.stale) {
            let moved = |old: f32, new: f32| {
                ((old - new).abs() > tolerance) | (old.is_nan() != new.is_nan())
            };
            *changed = stale && any_pair(old, new, moved);
            if *changed {
                flipped |= any_pair(old, new, |old, new| (old > 0.0) != (new > 0.0));
                old.copy_from_slice(new);
            }
        }
        flipped
    }

    fn compute_row(&mut self, row: usize) {
        let Size { rows, columns } = self.size;
        let pixels = row * columns..(row + 1) * columns;
        let (sum, state) = (&mut self.row_sum, &self.state);
        sum.copy_from_slice(&self.steady[pixels.clone()]);
        dispatch!(self.level, _ => {
            for Tap { offset: (down, right), weights } in &self.taps {
                let Some(source) = row.checked_add_signed(*down).filter(|&source| source < rows) else {
                    continue;
                };
                // Skipping the start of one side lines up each pixel with the one it reads.
                let [skip_here, skip_there] = [-right, *right].map(|skip| (skip.max(0) as usize).min(columns));
                let sources = &state[source * columns..][skip_there..columns];
                let weights = &weights[pixels.clone()][skip_here..];
                for ((sum, weight), source) in sum[skip_here..].iter_mut().zip(weights).zip(sources) {
                    *sum += source * weight;
                }
            }
        });
        activation::apply(self.level, &mut self.next[pixels], sum, self.activation, self.gain);
    }
}

/// A fold, since stopping early would keep the loop scalar.
fn any_pair(old: &[f32], new: &[f32], test: impl Fn(f32, f32) -> bool) -> bool {
    old.iter().zip(new).fold(false, |any, (&old, &new)| any | test(old, new))
}
