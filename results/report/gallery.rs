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

/// Each cell with its name, `KIND-DEPTH`. An ending tells apart two of one kind and depth, and
/// the labs prefer the later.
pub fn cells(runs: &Runs) -> Vec<(String, Cell<'_>)> {
    let dense = [NetKind::Deep, NetKind::InputAugmented, NetKind::Tied];
    let dense =
        dense.into_iter().flat_map(|kind| [2, 10].map(|depth| ("", runs.dense(kind, depth))));
    let others = [
        ("-long", runs.network("dense-long", NetKind::InputAugmented, 2)),
        ("", runs.network("masked-untied", NetKind::Neighbours, 30)),
        ("", runs.network("masked-untied", NetKind::Square, 10)),
        ("", prey::range(runs, 10, true)),
        ("", prey::decision(runs, Reads::Maps, Recipe::Quick)),
        ("-snn", shann::network(runs, 1, 32, 0)),
        ("-dnn", shann::network(runs, 4, 32, 0)),
        ("", shann::network(runs, 4, 32, 16)),
    ];
    let name = |ending, cell: &Cell| {
        let kind = serde_json::json!(cell.experiment.net.kind);
        format!("{}-{}{ending}", kind.as_str().unwrap_or_default(), cell.experiment.net.depth)
    };
    let recorded = dense.chain(others).filter(|(_, cell)| cell.has_run());
    recorded.map(|(ending, cell)| (name(ending, &cell), cell)).collect()
}

pub fn file(name: &str) -> PathBuf {
    path(&format!("results/gallery/{name}.safetensors"))
}

pub fn entries(runs: &Runs) -> Vec<Entry> {
    let entry = |(name, cell): (String, Cell)| {
        let (best, metric) = (cell.best()?, cell.experiment.metrics()[0].name);
        Some(Entry {
            name,
            key: best.key.clone(),
            side: cell.experiment.size().columns,
            samples: best.finding.result.samples + cell.pretraining_samples(),
            metric,
            value: best.finding.result.metrics[metric],
        })
    };
    cells(runs).into_iter().filter_map(entry).collect()
}

/// Takes the best network of each cell that has been run on this machine.
pub fn collect(runs: &Runs) -> std::io::Result<()> {
    for (name, cell) in cells(runs) {
        if let Some(model) =
            cell.best().map(|best| cell.model_file(best)).filter(|file| file.exists())
        {
            std::fs::copy(model, file(&name))?;
        }
    }
    Ok(())
}
