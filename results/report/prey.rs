//! Larsen and Druckmann on predator and prey. They give no budget for it.

use crate::claim::{CONTROL, Claim, Said};
use crate::runs::{Cell, Runs};
use wirelab::experiment::{Reads, Recipe};

fn said(claim: impl Into<String>) -> Said {
    Said { source: "Fig. 5", claim: claim.into(), paper: String::new(), budget: None }
}

pub fn range(runs: &Runs, depth: u64, shared: bool) -> Cell<'_> {
    runs.cell("ranges", |run| (run.net.depth, run.net.shared) == (depth, shared))
}

pub fn decision(runs: &Runs, reads: Reads, recipe: Recipe) -> Cell<'_> {
    runs.cell("decision", |run| {
        run.net.decision.is_some_and(|net| net.reads == reads) && Recipe::of(run) == Some(recipe)
    })
}

pub fn claims(runs: &Runs) -> Vec<Claim> {
    let figures =
        [(7, 7, 3.5), (10, 10, 0.0015), (12, 12, 0.0009), (10, 7, 0.0004), (10, 12, 0.0015)];
    let range_claim = |shared, (trained, tested, bound)| {
        let how = if shared { "shared weights" } else { "the paper's form" };
        let claim = format!("Range error at {tested} steps, trained at {trained}: {how}");
        said(claim).no_worse(&range(runs, trained, shared), &format!("error_at_{tested}"), bound)
    };
    let ranges = [true, false]
        .into_iter()
        .flat_map(|shared| figures.map(|figure| range_claim(shared, figure)));
    let decisions = [
        ("the paper's recipe", Reads::Maps, Recipe::Paper),
        ("rescaled maps, and Muon", Reads::Maps, Recipe::Quick),
        ("reading only the shelter's pixel", Reads::Shelter, Recipe::Quick),
    ];
    let decisions = decisions.map(|(how, reads, recipe)| {
        let source = if reads == Reads::Maps { "Fig. 5" } else { CONTROL };
        Said { source, ..said(format!("Decision accuracy: {how}")) }.no_worse(
            &decision(runs, reads, recipe),
            "accuracy",
            90.2,
        )
    });
    ranges.chain(decisions).collect()
}
