//! One board through a masked recurrent network, vectorised across pixels.

use super::{EXACT_PIXELS, Stepper, seen, start_state};
use crate::engine::cpu::activation;
use crate::engine::disturbance::silence;
use crate::grid::{Offset, Size};
use crate::net::{Activation, Layout, Link, Source, Wiring};
use fearless_simd::{Level, dispatch};

/// On a large board, a row that moves by no more than this stays as it was.
const FLICKER: f32 = 1e-6;

/// One tap's weight at every unit: zero where the wire does not exist.
struct Tap {
    offset: Offset,
    /// The channel that it reads.
    channel: usize,
    weights: Vec<f32>,
}

pub struct MaskedBoard {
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
    /// By pixel. Empty if none is.
    silenced: Vec<bool>,
}

impl MaskedBoard {
    /// The wiring is one that can settle.
    pub fn new(wiring: &Wiring, weights: &[f32], inputs: &[Vec<f32>]) -> Self {
        let (part, layout) = (&wiring.blocks[0].parts[0], Layout::of(wiring));
        let units = part.shape.units();
        let (size, slots) = (part.shape.size(), &layout.slots[0][0]);
        let mut steady = vec![0.0; units];
        let mut taps = Vec::new();
        for (path, slots) in part.paths.iter().zip(&slots.paths) {
            if let Some(bias) = slots.bias.map(|slot| layout.values(slot, weights)) {
                (0..units).for_each(|unit| steady[unit] += bias[path.bias_index(size, unit)]);
            }
            let table = slots.weight.map_or(&[][..], |slot| layout.values(slot, weights));
            match (path.from, &path.link) {
                (Source::Previous, Link::Local(local)) => {
                    let first = taps.len();
                    for channel in 0..local.from_channels {
                        let empty = |&offset| Tap { offset, channel, weights: vec![0.0; units] };
                        taps.extend(local.offsets.iter().map(empty));
                    }
                    for wire in local.connections(size) {
                        taps[first + wire.tap].weights[wire.to] = table[wire.weight];
                    }
                }
                (Source::Port(port), Link::Local(local)) => {
                    let input = seen(wiring, inputs, port);
                    for wire in local.connections(size) {
                        steady[wire.to] += input[wire.from] * table[wire.weight];
                    }
                }
                (Source::Port(port), Link::Identity) => {
                    let input = seen(wiring, inputs, port);
                    steady.iter_mut().zip(input).for_each(|(sum, value)| *sum += value);
                }
                _ => unreachable!("a wiring that can settle has no other path"),
            }
        }
        let state = start_state(wiring, inputs);
        Self {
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
            changed: vec![true; units / size.columns],
            stale: vec![true; units / size.columns],
            silenced: Vec::new(),
        }
    }
}

impl Stepper for MaskedBoard {
    fn budget(&self) -> usize {
        self.state.len()
    }

    fn state(&self) -> &[f32] {
        &self.state
    }

    fn restore(&mut self, state: &[f32]) {
        self.state.copy_from_slice(state);
        self.changed.fill(true);
    }

    fn silence(&mut self, pixels: Vec<bool>) {
        self.silenced = pixels;
    }

    fn is_back_at(&self, earlier: &[f32]) -> bool {
        let rows = || self.state.chunks(self.size.columns).zip(earlier.chunks(self.size.columns));
        let differs = |(now, then)| any_pair(now, then, |now, then| (now - then).abs() > FLICKER);
        let mut just_changed = rows().zip(&self.changed).filter(|(_, changed)| **changed);
        !just_changed.any(|(row, _)| differs(row)) && !rows().any(differs)
    }

    /// It has settled once no unit crosses from off to on, or back.
    fn step(&mut self) -> bool {
        let tolerance = if self.state.len() <= EXACT_PIXELS { 0.0 } else { FLICKER };
        let Size { rows, columns } = self.size;
        for line in 0..self.stale.len() {
            let row = line % rows;
            let read = row.saturating_sub(self.reach)..rows.min(row + self.reach + 1);
            self.stale[line] =
                self.changed.chunks(rows).any(|channel| channel[read.clone()].contains(&true));
            if self.stale[line] {
                self.compute_row(line);
            }
        }
        let (mut flipped, on) = (false, self.activation.threshold());
        let pairs = self.state.chunks_exact_mut(columns).zip(self.next.chunks_exact(columns));
        for (((old, new), changed), &stale) in pairs.zip(&mut self.changed).zip(&self.stale) {
            let moved = |old: f32, new: f32| {
                ((old - new).abs() > tolerance) | (old.is_nan() != new.is_nan())
            };
            *changed = stale && any_pair(old, new, moved);
            if *changed {
                flipped |= any_pair(old, new, |old, new| (old > on) != (new > on));
                old.copy_from_slice(new);
            }
        }
        flipped
    }
}

impl MaskedBoard {
    /// `line` counts the rows of all channels.
    fn compute_row(&mut self, line: usize) {
        let Size { rows, columns } = self.size;
        let (row, pixels) = (line % rows, line * columns..(line + 1) * columns);
        let (sum, state) = (&mut self.row_sum, &self.state);
        sum.copy_from_slice(&self.steady[pixels.clone()]);
        dispatch!(self.level, _ => {
            for Tap { offset: (down, right), channel, weights } in &self.taps {
                let Some(source) = row.checked_add_signed(*down).filter(|&source| source < rows) else {
                    continue;
                };
                // Skipping the start of one side lines up each pixel with the one it reads.
                let [skip_here, skip_there] = [-right, *right].map(|skip| (skip.max(0) as usize).min(columns));
                let sources = &state[(channel * rows + source) * columns..][skip_there..columns];
                let weights = &weights[pixels.clone()][skip_here..];
                for ((sum, weight), source) in sum[skip_here..].iter_mut().zip(weights).zip(sources) {
                    *sum += source * weight;
                }
            }
        });
        let next = &mut self.next[pixels];
        activation::apply(self.level, next, sum, self.activation, self.gain);
        let units = next.iter_mut().zip(self.silenced.iter().skip(row * columns));
        units
            .filter(|&(_, &is_silent)| is_silent)
            .for_each(|(unit, _)| *unit = silence(self.activation));
    }
}

/// A fold, since stopping early would keep the loop scalar.
fn any_pair(old: &[f32], new: &[f32], test: impl Fn(f32, f32) -> bool) -> bool {
    old.iter().zip(new).fold(false, |any, (&old, &new)| any | test(old, new))
}
