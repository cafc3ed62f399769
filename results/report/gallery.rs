//! The trained networks that ship with the site.

use crate::runs::{Cell, Runs, path};
use crate::{prey, shann};
use serde::Serialize;
use std::path::PathBuf;
use wirelab::experiment::{NetKind, Reads, Recipe};

/// Every page carries these, so they say little.
#[derive(Serialize)]
pub struct Entry {
    pub name: String,
    /// Its trial's.
    pub key: String,
    pub side: usize,
    pub samples: u64,
    pub metric: &'static str,
    pub value: f64,
}

pub fn cells(runs: &Runs) -> Vec<Cell<'_>> {
    let dense = [NetKind::Deep, NetKind::InputAugmented, NetKind::Tied];
    let dense = dense.into_iter().flat_map(|kind| [2, 10].map(|depth| runs.dense(kind, depth)));
    let others = [
        runs.network("masked-untied", NetKind::Neighbours, 30),
        runs.network("masked-untied", NetKind::Square, 10),
        prey::range(runs, 10, true),
        prey::decision(runs, Reads::Maps, Recipe::Quick),
        shann::network(runs, 4, 32, 16),
    ];
    dense.chain(others).filter(Cell::has_run).collect()
}

fn name(cell: &Cell) -> String {
    let kind = serde_json::json!(cell.experiment.net.kind);
    format!("{}-{}", kind.as_str().unwrap_or_default(), cell.experiment.net.depth)
}

pub fn file(cell: &Cell) -> PathBuf {
    path(&format!("results/gallery/{}.safetensors", name(cell)))
}

pub fn entries(runs: &Runs) -> Vec<Entry> {
    let entry = |cell: &Cell| {
        let (best, metric) = (cell.best()?, cell.experiment.metrics()[0].name);
        Some(Entry {
            name: name(cell),
            key: best.key.clone(),
            side: cell.experiment.size().columns,
            samples: best.finding.result.samples + cell.pretraining_samples(),
            metric,
            value: best.finding.result.metrics[metric],
        })
    };
    cells(runs).iter().filter_map(entry).collect()
}

/// Takes the best network of each cell that has been run on this machine.
pub fn collect(runs: &Runs) -> std::io::Result<()> {
    for cell in cells(runs) {
        if let Some(model) =
            cell.best().map(|best| cell.model_file(best)).filter(|file| file.exists())
        {
            std::fs::copy(model, file(&cell))?;
        }
    }
    Ok(())
}
