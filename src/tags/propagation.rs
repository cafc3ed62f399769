//! Generalised tag propagation: any number of tags, which may stand in each other's way.

use crate::grid::Adjacency;

/// The step at which one tag reaches each pixel, if it does. Its seeds are at step 0.
pub type Arrivals = Vec<Option<u32>>;

#[derive(Debug, Clone, Default)]
pub struct TagRule {
    pub seeds: Vec<usize>,
    /// The pixels that it can enter.
    pub open: Vec<bool>,
    /// It cannot enter a pixel that one of these tags holds.
    pub blockers: Vec<usize>,
    /// It waits for this earlier tag to reach its seed, and then goes only to pixels that that
    /// tag reached one step sooner.
    pub retraces: Option<usize>,
}

/// Spreads every tag by one move a step until none can move. Within a step they go in order,
/// so an earlier tag wins a tie.
pub fn propagate(adjacency: &Adjacency, tags: &[TagRule]) -> Vec<Arrivals> {
    let mut arrivals = vec![vec![None; adjacency.size.pixels()]; tags.len()];
    let mut fronts = vec![Vec::new(); tags.len()];
    let seeded: Vec<_> = tags.iter().map(|tag| tag.seed_map(adjacency)).collect();
    for step in 0.. {
        for (index, tag) in tags.iter().enumerate() {
            let mut reached: Vec<usize> = match tag.retraces {
                Some(leader) => {
                    fronts[leader].iter().copied().filter(|&at| seeded[index][at]).collect()
                }
                None if step == 0 => tag.seeds.clone(),
                None => Vec::new(),
            };
            for &from in &fronts[index] {
                reached.extend(adjacency.neighbours(from).filter(|&to| {
                    tag.retraces.is_none_or(|leader| {
                        arrivals[leader][to].map(|time: u32| time + 1) == arrivals[leader][from]
                    })
                }));
            }
            reached.retain(|&pixel| {
                let holds = |other: &usize| arrivals[*other][pixel].is_some();
                let enters = tag.open[pixel] && !holds(&index) && !tag.blockers.iter().any(holds);
                if enters {
                    arrivals[index][pixel] = Some(step);
                }
                enters
            });
            fronts[index] = reached;
        }
        if fronts.iter().all(Vec::is_empty) {
            break;
        }
    }
    arrivals
}

impl TagRule {
    fn seed_map(&self, adjacency: &Adjacency) -> Vec<bool> {
        let mut seeded = vec![false; adjacency.size.pixels()];
        self.seeds.iter().for_each(|&seed| seeded[seed] = true);
        seeded
    }
}
