//! Samples laid out `[unit][lane]`, so that kernels are vector arithmetic across the batch.

use crate::net::{Port, Wiring};

/// Batches are padded to a multiple of this, and sums across a batch run in this many lanes
/// whatever the machine's vector width. That is what makes the bits the same everywhere.
pub const LANES: usize = 16;

#[derive(Debug, Clone)]
pub struct Batch {
    /// How many lanes hold a sample. The rest are padding, and add nothing to the loss.
    pub count: usize,
    lanes: usize,
    /// One a port. A per-step port has each step's units in turn.
    inputs: Vec<Vec<f32>>,
    target: Vec<f32>,
    /// Each pixel's weight in the loss. Until one is set, all count alike.
    mask: Vec<f32>,
    pixels: usize,
}

impl Batch {
    pub fn new(wiring: &Wiring, capacity: usize, depth: usize) -> Self {
        let lanes = capacity.next_multiple_of(LANES);
        let blank = |port: &Port| vec![port.background.unwrap_or(0.0); port.values(depth) * lanes];
        Self {
            count: 0,
            lanes,
            inputs: wiring.ports.iter().map(blank).collect(),
            target: vec![0.0; wiring.answer_units() * lanes],
            mask: Vec::new(),
            pixels: wiring.output().parts[0].shape.size().pixels(),
        }
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    pub fn input(&self, port: usize) -> &[f32] {
        &self.inputs[port]
    }

    /// For feeding a port whole, as from another network's output.
    pub fn input_mut(&mut self, port: usize) -> &mut [f32] {
        &mut self.inputs[port]
    }

    pub fn target(&self) -> &[f32] {
        &self.target
    }

    pub fn mask(&self) -> Option<&[f32]> {
        (!self.mask.is_empty()).then_some(&self.mask)
    }

    pub fn set_mask(&mut self, lane: usize, values: impl IntoIterator<Item = f32>) {
        self.mask.resize(self.pixels * self.lanes, 1.0);
        write_lane(&mut self.mask, self.lanes, lane, values);
    }

    /// For an autoencoder.
    pub fn copy_input_to_target(&mut self, port: usize) {
        self.target.copy_from_slice(&self.inputs[port]);
    }

    pub fn set_input(&mut self, port: usize, lane: usize, values: impl IntoIterator<Item = f32>) {
        write_lane(&mut self.inputs[port], self.lanes, lane, values);
    }

    pub fn set_target(&mut self, lane: usize, values: impl IntoIterator<Item = f32>) {
        write_lane(&mut self.target, self.lanes, lane, values);
    }

    /// One sample's values from any buffer laid out like this batch.
    pub fn lane<'a>(&self, buffer: &'a [f32], lane: usize) -> impl Iterator<Item = f32> + use<'a> {
        buffer.chunks_exact(self.lanes).map(move |unit| unit[lane])
    }
}

fn write_lane(
    buffer: &mut [f32],
    lanes: usize,
    lane: usize,
    values: impl IntoIterator<Item = f32>,
) {
    buffer.chunks_exact_mut(lanes).zip(values).for_each(|(unit, value)| unit[lane] = value);
}
