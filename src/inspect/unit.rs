//! One unit's incoming weights and its activity over time.

use crate::deadline::Deadline;
use crate::engine::watch::Watch;
use crate::error::{Result, require_within};
use crate::net::{Layout, Link, Wiring};
use serde::Serialize;

/// The activity covers this many steps either side of the one shown.
const WINDOW: usize = 30;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Unit {
    /// The block's index in the wiring.
    pub block: usize,
    pub incoming: Vec<Incoming>,
    pub bias: f32,
    /// The activity of the unit at this pixel, at each step from `first_step`.
    pub activity: Vec<f32>,
    pub first_step: usize,
}

/// One path's weights as a picture: the whole source if it is dense, else the patch around the unit.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Incoming {
    /// A port's name, or "previous".
    pub from: String,
    pub columns: usize,
    /// `None` where there is no wire.
    pub weights: Vec<Option<f32>>,
    /// Where the unit itself is in the picture.
    pub own: usize,
}

impl Unit {
    /// For wirings whose every block is one part on the same board.
    pub(super) fn of(
        wiring: &Wiring,
        layout: &Layout,
        weights: &[f32],
        watch: &mut Watch,
        pixel: usize,
    ) -> Result<Self> {
        let step = watch.step();
        let block = if wiring.is_recurrent() { 0 } else { step.saturating_sub(1) };
        let (part, slots) = (&wiring.blocks[block].parts[0], &layout.slots[block][0]);
        let size = part.shape.size();
        require_within("pixel", pixel, 0..=size.pixels() - 1)?;

        let mut bias = 0.0;
        let mut incoming = Vec::new();
        for (path, slots) in part.paths.iter().zip(&slots.paths) {
            bias += slots
                .bias
                .map_or(0.0, |slot| layout.values(slot, weights)[path.bias_index(size, pixel)]);
            let Some(table) = slots.weight.map(|slot| layout.values(slot, weights)) else {
                continue;
            };
            let from = wiring.source_name(wiring.true_source(block, path.from)).to_owned();
            incoming.push(if let Link::Local(local) = &path.link {
                let reach = local.reach() as isize;
                let side = 2 * reach + 1;
                let mut patch = vec![None; (side * side) as usize];
                for wire in local.connections_into(size, pixel) {
                    let (down, right) = local.offsets[wire.tap];
                    patch[((down + reach) * side + right + reach) as usize] =
                        Some(table[wire.weight]);
                }
                Incoming { from, columns: side as usize, own: patch.len() / 2, weights: patch }
            } else {
                let row = table.chunks(wiring.source_units(block, path.from)).nth(pixel);
                let weights = row.into_iter().flatten().copied().map(Some).collect();
                Incoming { from, columns: size.columns, weights, own: pixel }
            });
        }

        let first_step = step.saturating_sub(WINDOW);
        let steps = (first_step..=step + WINDOW).map_while(|step| {
            watch.seek(step, Deadline::NEVER);
            (watch.step() == step).then(|| watch.state()[pixel])
        });
        let activity = steps.collect();
        watch.seek(step, Deadline::NEVER);
        Ok(Self { block, incoming, bias, activity, first_step })
    }
}
