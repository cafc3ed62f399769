//! What a row opens on the site. It is made from the row's cells, so it repeats their very runs.

use crate::runs::Cell;
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use wirelab::experiment::{Experiment, Fields, Study};

/// The fields are those of a `Work` in `www/work/work.ts`.
#[derive(Serialize)]
pub struct Link {
    pub experiment: Experiment,
    /// How the hash starts that a repeat of `experiment` gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trained: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<Value>,
}

impl Link {
    fn new(experiment: Experiment, sha256: Option<&str>) -> Self {
        Self { experiment, trained: sha256.map(|hash| hash[..16].into()), seeds: None, view: None }
    }

    /// The cell's best run, in its own lab.
    pub fn best_run(cell: &Cell) -> Self {
        match cell.best().map(|trial| &trial.finding.result) {
            Some(best) => Self::new(best.experiment.clone(), Some(&best.weights_sha256)),
            None => Self::new(cell.experiment.clone(), None),
        }
    }

    /// A study of just these cells, which opens in Compare. They may come from several studies.
    pub fn study(cells: &[&Cell]) -> Self {
        let mut cells = cells.to_vec();
        cells.sort_by_key(|cell| (cell.whole.net.depth, cell.index));
        let sweep = cells.iter().map(|cell| grid_of(cell)).collect();
        let study = Some(Study { seeds: cells[0].seeds(), sweep, ..Study::default() });
        let experiment = Experiment { title: None, study, ..cells[0].whole.clone() };
        let made = experiment.cells().expect("its grids were valid in their own studies");
        let is_same = |(made, cell): (&wirelab::experiment::Cell, &&Cell)| {
            made.experiment == cell.experiment && cell.seeds() == cells[0].seeds()
        };
        assert!(made.iter().zip(&cells).all(is_same), "a row's studies must share their settings");
        let hashes: Option<Vec<_>> = cells.iter().map(|cell| cell.hashes()).collect();
        let hash = hashes.map(|hashes| hex::encode(Sha256::digest(hashes.concat().concat())));
        Self::new(experiment, hash.as_deref())
    }

    /// The Shallow hierarchy lab, which trains the SNN and the DNN beside `shann`, and lists further
    /// networks if any of `cells` is one of them.
    pub fn family(shann: &Cell, cells: &[&Cell]) -> Self {
        let shape = |cell: &Cell| cell.experiment.net.shann.expect("it is a SHANN");
        let own = shape(shann);
        let further = |cell: &&Cell| match shape(cell) {
            other if other.width != own.width => Some("wide"),
            other if ![0, own.d_in].contains(&other.d_in) => Some("sweep"),
            _ => None,
        };
        let first = shann.hashes().map(|hashes| hashes[0]);
        Self {
            seeds: Some(shann.seeds()),
            view: cells.iter().find_map(further).map(|asked| json!({ "asked": asked })),
            ..Self::new(shann.experiment.clone(), first)
        }
    }
}

/// The grid of the cell's own study that gives it, narrowed to give nothing else.
fn grid_of(cell: &Cell) -> Fields {
    let gives = |grid: &&Fields| {
        cell.values.iter().all(|(field, value)| match grid.get(field) {
            Some(Value::Array(values)) => values.contains(value),
            name => name == Some(value),
        })
    };
    let mut grids = cell.whole.study.iter().flat_map(|study| &study.sweep);
    let mut grid = grids.find(gives).cloned().unwrap_or_default();
    for (field, value) in cell.values.iter().filter(|(field, _)| *field != "name") {
        grid[field] = json!([value]);
    }
    grid
}
