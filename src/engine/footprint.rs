//! An upper estimate of an engine's memory, made before anything is allocated.

use super::{EngineKind, LANES, Learning, Optimiser, Precision};
use crate::net::{Gain, Layout, Link, Wiring};

const FLOAT: u64 = 4;
/// A wire stands in the forward and the backward table, as two indices in each.
const WIRE: u64 = 16;
/// A generous allowance for one layer's operations in the plan.
const OPERATIONS: u64 = 2048;

/// Bytes, split by what a user would change to shrink them.
#[derive(Debug, Clone, Copy)]
pub struct Footprint {
    /// Grows with the board and the number of layers.
    pub weights: u64,
    /// Grows with the board, the depth and the batch.
    pub activations: u64,
}

impl Footprint {
    /// `depth` and `batch` are those of forward jobs.
    pub fn of(
        engine: EngineKind,
        wiring: &Wiring,
        learning: Option<Learning>,
        depth: usize,
        batch: usize,
    ) -> Self {
        let (mut wires, mut matrices, mut largest_matrix, mut small_weights) = (0, 0, 0, 0);
        for (index, block) in wiring.blocks.iter().enumerate() {
            for (part, path) in block.parts.iter().flat_map(|p| p.paths.iter().map(move |q| (p, q)))
            {
                let units = part.shape.units() as u64;
                let matrix = units * wiring.source_units(index, path.from) as u64;
                matrices += matrix;
                wires += 2 * units;
                small_weights += units;
                match &path.link {
                    Link::Dense => largest_matrix = largest_matrix.max(matrix),
                    Link::Identity => {}
                    Link::Local(local) => {
                        wires += units * (local.from_channels * local.offsets.len()) as u64;
                        let (rows, columns) = local.table(part.shape.size());
                        small_weights += rows as u64 * columns as u64;
                    }
                }
            }
        }

        // Training holds weights, gradients, two moments and the last good weights; a checkpoint
        // copies four of them twice on its way out.
        let copies = if learning.is_some() { 13 } else { 3 };
        let muon = learning.is_some_and(|learning| learning.optimiser == Optimiser::Muon);
        let mut weights =
            copies * Layout::total_of(wiring) + if muon { 4 * largest_matrix } else { 0 };
        if learning.is_some_and(|learning| learning.precision == Precision::Int16) {
            weights += largest_matrix;
        }
        // Each block's units, and how many buffers of them training keeps for each step.
        let kept = |depth: usize| -> u64 {
            let layers = wiring.blocks.iter().map(|block| {
                let sums = block.parts.iter().any(|part| matches!(part.gain, Gain::Learned(_)));
                let buffers = match engine {
                    EngineKind::Simd => 1 + u64::from(sums),
                    // The GPU keeps each step's gradient too, and a race holds a second engine.
                    EngineKind::Webgpu => 2 + u64::from(sums),
                    EngineKind::Auto => 3 + 2 * u64::from(sums),
                    EngineKind::Candle => 12,
                };
                buffers * block.units() as u64 * block.repeats(depth) as u64
            });
            layers.sum()
        };
        let working = |depth: usize| -> u64 {
            let widest = wiring.blocks.iter().map(|block| block.units()).max().unwrap_or(0);
            let ports: u64 = wiring.ports.iter().map(|port| port.values(depth) as u64).sum();
            14 * widest as u64 + 2 * ports + 34
        };
        let lanes = |batch: usize| batch.next_multiple_of(LANES) as u64;
        let mut activations = working(depth) * lanes(batch);
        let mut layers = wiring.unrolled(depth).count() as u64;
        if let Some(Learning { batch, depth, .. }) = learning {
            activations += (kept(depth) + working(depth)) * lanes(batch);
            weights += small_weights * LANES as u64;
            layers += wiring.unrolled(depth).count() as u64;
        }
        if let Some(rule) = &wiring.rule {
            let (pixels, rows) = (
                wiring.ports[0].shape.size().pixels() as u64,
                (rule.seen() + rule.shape.hidden) as u64,
            );
            let (steps, batch) =
                learning.map_or((1, batch), |learning| (learning.depth, learning.batch.max(batch)));
            // The CPU holds the hidden units of one tile, the GPU of one step, and candle of all.
            let held = match engine {
                EngineKind::Simd => 0,
                EngineKind::Webgpu | EngineKind::Auto => 2,
                EngineKind::Candle => 8 * steps as u64,
            };
            let scored = learning.map_or(0, |learning| learning.last_steps * rule.answers) as u64;
            activations += (held * rows + scored) * pixels * lanes(batch) + 2 * rows * 128;
            layers += learning.map_or(0, |learning| learning.head_start as u64);
            weights += Layout::total_of(wiring) * LANES as u64;
            wires += pixels * rule.shape.offsets.len() as u64;
        }
        if engine == EngineKind::Candle {
            // It expands every local link to a matrix, with an index and gradients as large.
            weights += 6 * matrices;
        }
        Self {
            weights: FLOAT * weights + WIRE * wires,
            activations: FLOAT * activations + OPERATIONS * layers,
        }
    }
}
