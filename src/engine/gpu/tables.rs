//! A model's stencils as one list of words.
//!
//! A table has a word for each row, and one more, that says where the row's pairs begin.

use crate::engine::plan::{Gather, Model, Stencil};
use crate::net::Role;

/// More bundles keep more threads busy, and take longer to join.
const MOST_BUNDLES_A_WEIGHT: usize = 1024;

/// Where one stencil's tables begin.
#[derive(Clone, Copy, Default)]
pub struct Places {
    /// By unit: `(other, weight)`.
    pub forward: usize,
    pub backward: usize,
    /// By bundle of one weight's wires: `(unit, other)`.
    pub bundles: usize,
    pub bundle_count: usize,
    /// For each weight, and one more, the number of its first bundle.
    pub first_bundles: usize,
}

struct Words(Vec<u32>);

/// The words, and each parameter's places in them.
pub fn tables(model: &Model) -> (Vec<u32>, Vec<Places>) {
    // A rule's offsets come first, each as two signed numbers.
    let offsets = model.wiring.rule.iter().flat_map(|rule| &rule.shape.offsets);
    let mut words = Words(offsets.flat_map(|&(down, right)| [down as u32, right as u32]).collect());
    let parameters = model.layout.parameters.iter().enumerate();
    let places = parameters.map(|(index, parameter)| match parameter.role {
        Role::Taps | Role::Bias => words.stencil(model.stencil(index), parameter.range().len()),
        Role::Matrix | Role::Gain | Role::Vector | Role::Setting => Places::default(),
    });
    let places = places.collect();
    (words.0, places)
}

impl Words {
    fn stencil(&mut self, stencil: &Stencil, weights: usize) -> Places {
        let mut by_weight = vec![Vec::new(); weights];
        for (unit, wires) in (0..).zip(stencil.forward.units()) {
            wires
                .iter()
                .for_each(|&(other, weight)| by_weight[weight as usize].push((unit, other)));
        }
        let first_bundles = self.0.len();
        let mut bundles = Vec::new();
        for wires in &by_weight {
            self.0.push(bundles.len() as u32);
            match wires.len().div_ceil(MOST_BUNDLES_A_WEIGHT) {
                0 => bundles.push(&[][..]),
                size => bundles.extend(wires.chunks(size)),
            }
        }
        self.0.push(bundles.len() as u32);
        let mut by_unit = |wires: &Gather| self.table(&wires.units().collect::<Vec<_>>());
        let (forward, backward) = (by_unit(&stencil.forward), by_unit(&stencil.backward));
        let (bundle_count, bundles) = (bundles.len(), self.table(&bundles));
        Places { forward, backward, bundles, bundle_count, first_bundles }
    }

    fn table(&mut self, rows: &[&[(u32, u32)]]) -> usize {
        let start = self.0.len();
        let mut next = start + rows.len() + 1;
        for row in rows {
            self.0.push(next as u32);
            next += 2 * row.len();
        }
        self.0.push(next as u32);
        self.0.extend(rows.iter().copied().flatten().flat_map(|&(first, second)| [first, second]));
        start
    }
}
