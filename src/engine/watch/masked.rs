//! One board through a masked recurrent network. Only segments that read one that has just moved
//! are computed, so a tag crawling along a spiral costs a few of them a step.

use super::taps::{Lanes, Lattice, Segment, Taps, vector_at};
use super::{EXACT_PIXELS, Stepper, seen, start_state};
use crate::engine::LANES;
use crate::engine::cpu::activation;
use crate::engine::disturbance::silence;
use crate::grid::MAX_SIDE;
use crate::net::{Activation, Layout, Link, Source, Wiring};
use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};

/// On a large board, a segment that moves by no more than this stays as it was.
const FLICKER: f32 = 1e-6;

/// The segments whose sums stay in the first cache together.
const STRETCH: usize = 32;

/// A bit for each segment of a row.
type Awake = u32;
const _: () = assert!(MAX_SIDE.div_ceil(LANES) < Awake::BITS as usize);

pub struct MaskedBoard {
    level: Level,
    lattice: Lattice,
    activation: Activation,
    gain: f32,
    lateral: Vec<Taps>,
    /// The biases and the ports' contributions, which no step changes.
    steady: Vec<f32>,
    /// With margins.
    state: Vec<f32>,
    /// By row: the segments that may move at the next step.
    awake: Vec<Awake>,
    /// Those of the last step, and their new values.
    segments: Vec<Segment>,
    next: Vec<Lanes>,
    /// By pixel. Empty if none is.
    silenced: Vec<bool>,
}

impl MaskedBoard {
    /// The wiring is one that can settle.
    pub fn new(wiring: &Wiring, weights: &[f32], inputs: &[Vec<f32>]) -> Self {
        let (part, layout) = (&wiring.blocks[0].parts[0], Layout::of(wiring));
        let (size, units, slots) = (part.shape.size(), part.shape.units(), &layout.slots[0][0]);
        let (mut reach, mut is_shared) = (0, wiring.fits_any_board());
        for (path, slots) in part.paths.iter().zip(&slots.paths) {
            match &path.link {
                Link::Local(local) => reach = reach.max(local.reach()),
                _ => is_shared &= slots.bias.is_none(),
            }
        }
        let lattice = Lattice::new(size, units / size.pixels(), reach, is_shared);
        let mut board = Self {
            level: Level::new(),
            activation: part.activation,
            gain: layout.gain(part, slots, weights),
            lateral: Vec::new(),
            steady: vec![0.0; units + LANES],
            state: lattice.with_margins(&start_state(wiring, inputs)),
            awake: vec![(1 << lattice.segments_a_row()) - 1; size.rows],
            segments: Vec::new(),
            next: Vec::new(),
            silenced: Vec::new(),
            lattice,
        };
        board.list_awake();
        for (path, slots) in part.paths.iter().zip(&slots.paths) {
            if let Some(bias) = slots.bias.map(|slot| layout.values(slot, weights)) {
                let biases = board.lattice.table(1, &|unit, to, lane| {
                    to[0][lane] = bias[path.bias_index(size, unit)];
                });
                for &segment in &board.segments {
                    let sums = board.steady[board.lattice.unit(segment)..].iter_mut();
                    sums.zip(&biases[board.lattice.place(segment)])
                        .for_each(|(sum, bias)| *sum += bias);
                }
            }
            let table = slots.weight.map_or(&[][..], |slot| layout.values(slot, weights));
            match (path.from, &path.link) {
                (Source::Previous, Link::Local(local)) => {
                    board.lateral.push(Taps::new(&board.lattice, local, table));
                }
                (Source::Port(port), Link::Local(local)) => {
                    let input = board.lattice.with_margins(&seen(wiring, inputs, port));
                    board.add_to_steady(&Taps::new(&board.lattice, local, table), &input);
                }
                (Source::Port(port), Link::Identity) => {
                    let input = seen(wiring, inputs, port);
                    board.steady.iter_mut().zip(input).for_each(|(sum, value)| *sum += value);
                }
                _ => unreachable!("a wiring that can settle has no other path"),
            }
        }
        board
    }

    /// A row's last segment runs on into the next row, and adds only zeros there.
    fn add_to_steady(&mut self, taps: &Taps, input: &[f32]) {
        dispatch!(self.level, simd => {
            for &segment in &self.segments {
                let sums = &mut self.steady[self.lattice.unit(segment)..][..LANES];
                taps.add(vector_at(simd, sums, 0), &self.lattice, segment, input).store_slice(sums);
            }
        });
    }

    fn list_awake(&mut self) {
        self.segments.clear();
        for channel in 0..self.lattice.channels {
            for (row, &(mut awake)) in self.awake.iter().enumerate() {
                while awake != 0 {
                    let column = LANES * awake.trailing_zeros() as usize;
                    self.segments.push(Segment { channel, row, column });
                    awake &= awake - 1;
                }
            }
        }
    }

    fn compute(&mut self) {
        self.next.resize(self.next.len().max(self.segments.len()), [0.0; LANES]);
        let (lattice, lateral, next) = (&self.lattice, &self.lateral[..], &mut self.next);
        let (steady, state) = (&self.steady[..], &self.state[..]);
        let mut sums = [[0.0; LANES]; STRETCH];
        for (segments, next) in self.segments.chunks(STRETCH).zip(next.chunks_mut(STRETCH)) {
            dispatch!(self.level, simd => {
                for (&segment, to) in segments.iter().zip(&mut sums) {
                    let mut sum = vector_at(simd, steady, lattice.unit(segment));
                    for taps in lateral {
                        sum = taps.add(sum, lattice, segment, state);
                    }
                    sum.store_array(to);
                }
            });
            let sums = sums[..segments.len()].as_flattened();
            activation::apply(
                self.level,
                next.as_flattened_mut(),
                sums,
                self.activation,
                self.gain,
            );
        }
        if !self.silenced.is_empty() {
            for (&segment, next) in self.segments.iter().zip(&mut self.next) {
                let units = next.iter_mut().zip(&self.silenced[self.lattice.pixel(segment)..]);
                units.filter(|unit| *unit.1).for_each(|unit| *unit.0 = silence(self.activation));
            }
        }
    }

    /// Keeps what moved, and wakes its readers. Says whether a unit went on or off.
    #[inline(always)]
    fn commit<S: Simd>(&mut self, simd: S) -> bool {
        let tolerance = if self.state().len() <= EXACT_PIXELS { 0.0 } else { FLICKER };
        let Lattice { size, reach, .. } = self.lattice;
        let (on, margin, mut flipped) = (self.activation.threshold(), self.lattice.margin(), 0);
        let lane = f32x16::load_array_ref(
            simd,
            &const { [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.] },
        );
        self.awake.fill(0);
        for (&segment, next) in self.segments.iter().zip(&self.next) {
            let values = &mut self.state[margin + self.lattice.unit(segment)..][..LANES];
            let old = vector_at(simd, values, 0);
            let is_in_row = lane.simd_lt((size.columns - segment.column) as i32 as f32);
            let new = is_in_row.select(f32x16::load_array_ref(simd, next), old);
            let became_nan = old.simd_eq(old) ^ new.simd_eq(new);
            let moved = ((old - new).abs().simd_gt(tolerance) | became_nan).to_bitmask();
            if moved == 0 {
                continue;
            }
            new.store_slice(values);
            flipped |= (old.simd_gt(on) ^ new.simd_gt(on)).to_bitmask();
            let first = (segment.column + moved.trailing_zeros() as usize).saturating_sub(reach);
            let last = (segment.column + moved.ilog2() as usize + reach).min(size.columns - 1);
            let readers: Awake = (2 << (last / LANES)) - (1 << (first / LANES));
            let mut row = segment.row.saturating_sub(reach);
            // A plain loop, since a vectorised one is slower over so few rows.
            while row <= segment.row + reach
                && let Some(awake) = self.awake.get_mut(row)
            {
                *awake |= readers;
                row += 1;
            }
        }
        flipped != 0
    }
}

impl Stepper for MaskedBoard {
    fn budget(&self) -> usize {
        self.state().len()
    }

    fn state(&self) -> &[f32] {
        &self.state[self.lattice.margin()..self.state.len() - self.lattice.margin()]
    }

    fn restore(&mut self, state: &[f32]) {
        self.state[self.lattice.margin()..][..state.len()].copy_from_slice(state);
        self.awake.fill((1 << self.lattice.segments_a_row()) - 1);
    }

    fn silence(&mut self, pixels: Vec<bool>) {
        self.silenced = pixels;
    }

    fn is_back_at(&self, earlier: &[f32]) -> bool {
        let state = self.state();
        let differs = |unit: usize| (state[unit] - earlier[unit]).abs() > FLICKER;
        let units = |&segment| (self.lattice.unit(segment)..state.len()).take(LANES);
        !self.segments.iter().flat_map(units).any(differs) && !(0..state.len()).any(differs)
    }

    /// It has settled once no unit crosses from off to on, or back.
    fn step(&mut self) -> bool {
        self.list_awake();
        self.compute();
        dispatch!(self.level, simd => self.commit(simd))
    }
}
