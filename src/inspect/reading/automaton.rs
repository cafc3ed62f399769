//! A table run as a cellular automaton, in place of the network that it was read from.

use super::table::{Bits, Cells, Table, rounded};
use crate::engine::neighbours;
use crate::engine::watch::{Stepper, rule::budget};
use crate::grid::Size;
use crate::net::Activation;
use std::rc::Rc;

pub struct Automaton {
    table: Rc<Table>,
    cells: Cells,
    /// By pixel and then by offset, the pixel that reads it.
    read_by: Vec<u32>,
    activation: Activation,
    bits: Vec<Bits>,
    /// The same, as the network's units would hold them.
    state: Vec<f32>,
    /// The pixels that may change at the next step.
    waking: Vec<u32>,
    silenced: Vec<bool>,
}

impl Automaton {
    /// It starts from the network's own first state.
    pub fn new(
        table: Rc<Table>,
        cells: Cells,
        size: Size,
        activation: Activation,
        start: &[f32],
    ) -> Self {
        let reversed: Vec<_> = table.offsets.iter().map(|(down, right)| (-down, -right)).collect();
        let (read_by, state) = (neighbours(size, &reversed), start.into());
        let (bits, waking, silenced) = Default::default();
        let mut automaton =
            Self { table, cells, read_by, activation, bits, state, waking, silenced };
        automaton.restore(start);
        automaton
    }

    fn set(&mut self, pixel: usize, bits: Bits) {
        self.bits[pixel] = bits;
        for (channel, unit) in self.state[pixel..].iter_mut().step_by(self.bits.len()).enumerate() {
            *unit = if bits >> channel & 1 == 1 { 1.0 } else { self.activation.off() };
        }
    }
}

impl Stepper for Automaton {
    fn step(&mut self) -> bool {
        let changed = |&pixel: &u32| {
            let case = self.table.case(&self.cells, &self.bits, pixel as usize);
            let is_silent = self.silenced.get(pixel as usize) == Some(&true);
            let next = if is_silent { 0 } else { self.table.next(&case) };
            (next != case.own).then_some((pixel, next))
        };
        let changes: Vec<_> = self.waking.iter().filter_map(changed).collect();
        self.waking.clear();
        let (taps, pixels) = (self.table.offsets.len(), self.bits.len() as u32);
        for &(pixel, bits) in &changes {
            self.set(pixel as usize, bits);
            let readers = self.read_by[pixel as usize * taps..][..taps].iter();
            self.waking.extend(readers.chain([&pixel]).filter(|&&reader| reader < pixels));
        }
        self.waking.sort_unstable();
        self.waking.dedup();
        !changes.is_empty()
    }

    fn budget(&self) -> usize {
        budget(self.bits.len())
    }

    fn state(&self) -> &[f32] {
        &self.state
    }

    fn restore(&mut self, state: &[f32]) {
        let pixels = self.cells.kinds.len();
        self.bits = rounded(state, pixels, self.activation.threshold());
        (0..pixels).for_each(|pixel| self.set(pixel, self.bits[pixel]));
        self.waking = (0..pixels as u32).collect();
    }

    fn silence(&mut self, pixels: Vec<bool>) {
        self.silenced = pixels;
    }

    fn is_back_at(&self, earlier: &[f32]) -> bool {
        self.state == earlier
    }
}
