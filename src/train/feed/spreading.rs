//! Running a range network on both sides of a few chases at once.

use crate::engine::{Batch, Engine, Job, LANES, Read};
use crate::error::Result;
use crate::net::Wiring;
use crate::tags::prey::Circuit;
use crate::tasks::prey::{Chase, Decision};

/// Up to `LANES` chases: the prey in the first `LANES` lanes, and the predators in the next.
pub struct RangeBatch {
    batch: Batch,
    pixels: usize,
    shelters: Vec<usize>,
}

/// Every step of the ranges, as `[step][pixel][side][chase]`.
pub struct Ranges<'a> {
    pub rows: &'a [[[f32; LANES]; 2]],
    spreading: &'a RangeBatch,
}

impl RangeBatch {
    pub fn new(range: &Wiring) -> Self {
        let batch = Batch::new(range, 2 * LANES, 1);
        Self { batch, pixels: range.output().units(), shelters: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.shelters.len()
    }

    pub fn clear(&mut self) {
        self.shelters.clear();
    }

    pub fn push(&mut self, chase: &Chase) {
        for (side, starts) in chase.starts().into_iter().enumerate() {
            for (port, values) in chase.range_inputs(starts).into_iter().enumerate() {
                self.batch.set_input(port, side * LANES + self.shelters.len(), values);
            }
        }
        self.shelters.push(chase.shelter);
    }

    pub fn run<'a>(&'a mut self, engine: &'a mut dyn Engine, depth: usize) -> Result<Ranges<'a>> {
        self.batch.count = 2 * LANES;
        engine.run(Job::Forward { depth, read: Read::Layers }, &self.batch)?;
        Ok(Ranges { rows: engine.output().as_chunks().0.as_chunks().0, spreading: self })
    }
}

impl Ranges<'_> {
    /// The prey's and the predators' value at a chase's shelter, from step 1.
    pub fn at_shelter(&self, chase: usize) -> impl Iterator<Item = [f32; 2]> {
        let RangeBatch { shelters, pixels, .. } = self.spreading;
        let rows = self.rows[shelters[chase]..].iter().step_by(*pixels);
        rows.map(move |sides| [sides[0][chase], sides[1][chase]])
    }

    /// What the two-neuron circuit makes of them. It also reads step 0, the starts.
    pub fn by_circuit(&self, chase: usize) -> Decision {
        let RangeBatch { batch, shelters, .. } = self.spreading;
        let starts = &batch.input(1)[shelters[chase] * 2 * LANES..];
        let first = Circuit::default().step([starts[chase], starts[LANES + chase]]);
        self.at_shelter(chase).fold(first, Circuit::step).decision()
    }
}
