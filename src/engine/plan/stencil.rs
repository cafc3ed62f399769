//! Local links and biases as tables of wires. Neither ever becomes a dense matrix.

use crate::net::{Layout, Link, Wiring};

/// For each unit, the `(other unit, weight)` pairs that it sums.
pub struct Gather {
    ends: Vec<u32>,
    wires: Vec<(u32, u32)>,
}

pub struct Stencil {
    pub forward: Gather,
    /// The same wires, by source.
    pub backward: Gather,
    /// Whether all of a unit's wires have one weight.
    pub share_taps: bool,
}

impl Gather {
    /// Wires are `[unit, other, weight]`, and keep their order within a unit.
    fn new(units: usize, mut wires: Vec<[u32; 3]>) -> Self {
        wires.sort_by_key(|wire| wire[0]);
        let end = |unit| wires.partition_point(|wire| wire[0] as usize <= unit) as u32;
        Self {
            ends: (0..units).map(end).collect(),
            wires: wires.iter().map(|&[_, other, weight]| (other, weight)).collect(),
        }
    }

    #[inline(always)]
    pub fn units(&self) -> impl Iterator<Item = &[(u32, u32)]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.wires[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}

impl Stencil {
    fn new(units: usize, sources: usize, wires: impl Iterator<Item = [usize; 3]>) -> Self {
        let wires: Vec<_> = wires.map(|wire| wire.map(|index| index as u32)).collect();
        let reversed = wires.iter().map(|&[to, from, weight]| [from, to, weight]).collect();
        let (forward, backward) = (Gather::new(units, wires), Gather::new(sources, reversed));
        Self { forward, backward, share_taps: false }
    }

    pub(super) fn for_each_parameter(wiring: &Wiring, layout: &Layout) -> Vec<Option<Self>> {
        let mut stencils: Vec<_> = layout.parameters.iter().map(|_| None).collect();
        let parts = wiring.blocks.iter().flat_map(|block| &block.parts);
        for (part, slots) in parts.zip(layout.slots.iter().flatten()) {
            let (size, units) = (part.shape.size(), part.shape.units());
            for (path, slots) in part.paths.iter().zip(&slots.paths) {
                if let (Link::Local(local), Some(slot)) = (&path.link, slots.weight) {
                    let wires =
                        local.connections(size).map(|wire| [wire.to, wire.from, wire.weight]);
                    stencils[slot] = Some(Self {
                        share_taps: local.share_taps && local.from_channels == 1,
                        ..Self::new(units, local.from_channels * size.pixels(), wires)
                    });
                }
                if let Some(slot) = slots.bias {
                    let wires = (0..units).map(|unit| [unit, 0, path.bias_index(size, unit)]);
                    stencils[slot] = Some(Self::new(units, 1, wires));
                }
            }
        }
        stencils
    }
}
