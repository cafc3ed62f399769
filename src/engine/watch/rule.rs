//! One board through a rule network. Only pixels whose neighbours have just moved are computed,
//! so a huge maze costs little more than the ends of its dead ends.

use super::{Stepper, seen};
use crate::engine::cpu::rule::{Tile, WIDTH};
use crate::engine::plan::{OFF_BOARD, neighbours};
use crate::net::{INSIDE, Rule, RuleSlot, Wiring};
use fearless_simd::Level;

/// A pixel whose channels would all move by no more than this stays as it is.
pub const TOLERANCE: f32 = 3e-5;

/// The most steps that a rule gets to settle in: enough to cross every pixel a few times.
pub fn budget(pixels: usize) -> usize {
    4 * pixels + 64
}

pub struct RuleBoard {
    level: Level,
    rule: Rule,
    weights: Vec<f32>,
    tile: Tile,
    tolerance: f32,
    pixels: usize,
    /// By pixel and then by offset: the pixel that it reads, and the one that reads it.
    reads: Vec<u32>,
    read_by: Vec<u32>,
    inputs: Vec<f32>,
    state: Vec<f32>,
    /// The pixels that may move at the next step, and for each pixel whether it is one.
    waking: Vec<u32>,
    is_waking: Vec<bool>,
    /// The pixels that the last step moved, and their new channels.
    moved: Vec<u32>,
    values: Vec<f32>,
    /// By pixel. Empty if none is.
    silenced: Vec<bool>,
}

impl RuleBoard {
    /// With a `tolerance` of 0 it gives the engine's bits.
    pub fn new(
        wiring: &Wiring,
        rule: &Rule,
        weights: &[f32],
        inputs: &[Vec<f32>],
        tolerance: f32,
    ) -> Self {
        let size = wiring.ports[0].shape.size();
        let (pixels, offsets) = (size.pixels(), &rule.shape.offsets);
        let reversed: Vec<_> = offsets.iter().map(|(down, right)| (-down, -right)).collect();
        let ports = wiring.ports.iter().take_while(|port| port.name != INSIDE).count();
        Self {
            level: Level::new(),
            rule: rule.clone(),
            weights: weights.into(),
            tile: Tile::new(rule),
            tolerance,
            pixels,
            reads: neighbours(size, offsets),
            read_by: neighbours(size, &reversed),
            inputs: (0..ports).flat_map(|port| seen(wiring, inputs, port)).collect(),
            state: vec![weights[rule.range(RuleSlot::Start).start]; rule.channels() * pixels],
            waking: (0..pixels as u32).collect(),
            is_waking: vec![true; pixels],
            moved: Vec::new(),
            values: Vec::new(),
            silenced: Vec::new(),
        }
    }

    /// Puts what these pixels see in the tile's columns.
    fn fill(&mut self, pixels: &[u32]) {
        let (channels, taps, first_input) =
            (self.rule.channels(), self.rule.shape.offsets.len(), self.rule.first_input());
        for (index, row) in self.tile.seen.iter_mut().enumerate() {
            let columns = row.0.iter_mut().zip(pixels.iter().map(|&pixel| pixel as usize));
            let plane = match index.checked_sub(first_input) {
                Some(input) => &self.inputs[input * self.pixels..][..self.pixels],
                None => &self.state[index % channels * self.pixels..][..self.pixels],
            };
            // A place off the board is past the plane's end.
            let read = |&other: &u32| plane.get(other as usize).copied().unwrap_or(0.0);
            match index / channels {
                _ if index < channels || index >= first_input => {
                    columns.for_each(|(to, pixel)| *to = plane[pixel])
                }
                _ if self.rule.shape.symmetric => columns.for_each(|(to, pixel)| {
                    *to = self.reads[pixel * taps..][..taps]
                        .iter()
                        .fold(0.0, |sum, other| sum + read(other));
                }),
                reading => columns
                    .for_each(|(to, pixel)| *to = read(&self.reads[pixel * taps + reading - 1])),
            }
        }
    }
}

impl Stepper for RuleBoard {
    fn budget(&self) -> usize {
        budget(self.pixels)
    }

    fn state(&self) -> &[f32] {
        &self.state
    }

    fn restore(&mut self, state: &[f32]) {
        self.state.copy_from_slice(state);
        self.waking = (0..self.pixels as u32).collect();
        self.is_waking.fill(true);
    }

    fn silence(&mut self, pixels: Vec<bool>) {
        self.silenced = pixels;
    }

    fn is_back_at(&self, earlier: &[f32]) -> bool {
        let is_same = |unit: usize| (self.state[unit] - earlier[unit]).abs() <= 0.01 * TOLERANCE;
        let units_of = |&pixel: &u32| (pixel as usize..self.state.len()).step_by(self.pixels);
        self.moved.iter().flat_map(units_of).all(is_same) && (0..self.state.len()).all(is_same)
    }

    /// It has settled once no pixel moves.
    fn step(&mut self) -> bool {
        let mut awake = std::mem::take(&mut self.waking);
        self.moved.clear();
        self.values.clear();
        for pixels in awake.chunks(WIDTH) {
            self.fill(pixels);
            self.tile.forward(self.level, &self.weights);
            for (column, &pixel) in pixels.iter().enumerate().filter(|_| !self.silenced.is_empty())
            {
                if self.silenced[pixel as usize] {
                    self.tile.next.iter_mut().for_each(|next| next.0[column] = 0.0);
                }
            }
            let mut moves = [false; WIDTH];
            for (next, own) in self.tile.next.iter().zip(&self.tile.seen) {
                (0..WIDTH).for_each(|column| {
                    moves[column] |= (next.0[column] - own.0[column]).abs() > self.tolerance
                });
            }
            for (column, &pixel) in pixels.iter().enumerate() {
                self.is_waking[pixel as usize] = false;
                if moves[column] {
                    self.moved.push(pixel);
                    self.values.extend(self.tile.next.iter().map(|next| next.0[column]));
                }
            }
        }
        awake.clear();
        let taps = self.rule.shape.offsets.len();
        for (&pixel, values) in
            self.moved.iter().zip(self.values.chunks_exact(self.rule.channels()))
        {
            for (channel, &value) in values.iter().enumerate() {
                self.state[channel * self.pixels + pixel as usize] = value;
            }
            for &reader in self.read_by[pixel as usize * taps..][..taps].iter().chain([&pixel]) {
                if reader != OFF_BOARD
                    && !std::mem::replace(&mut self.is_waking[reader as usize], true)
                {
                    awake.push(reader);
                }
            }
        }
        self.waking = awake;
        !self.moved.is_empty()
    }
}
