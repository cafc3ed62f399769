//! One row a submission.

use crate::export::as_text;
use crate::tasks::Metrics;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckRow {
    pub file: String,
    pub name: Option<String>,
    /// Whether repeating it gave all that it states.
    pub same: bool,
    /// Why it was not repeated.
    pub problem: Option<String>,
    /// What repeating it gave.
    pub checked: Option<Checked>,
    /// Each number that is not true.
    pub differences: Vec<String>,
    /// Each setting that differs from the assignment's, and may not.
    pub departures: Vec<String>,
    /// The other files that state the same weights.
    pub same_run_as: Vec<String>,
    /// Each setting that differs from the assignment's, and may.
    pub choices: Vec<String>,
    pub seed: Option<u64>,
    /// How the hash of the weights that it states begins.
    pub run: Option<String>,
    pub prediction: Option<String>,
    pub answer: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Checked {
    /// Whether each is as stated. A link may state no numbers.
    pub weights: bool,
    pub numbers: Option<bool>,
    /// The true ones.
    pub parameters: Option<u64>,
    pub metrics: Metrics,
}

pub fn note_copies(rows: &mut [CheckRow]) {
    for index in 0..rows.len() {
        let others =
            rows.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, row)| row);
        let copies = others.filter(|other| other.run.is_some() && other.run == rows[index].run);
        rows[index].same_run_as = copies.map(|row| row.file.clone()).collect();
    }
}

pub fn csv(rows: &[CheckRow]) -> Vec<u8> {
    write(rows).expect("writing to memory cannot fail")
}

fn write(rows: &[CheckRow]) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let metrics: BTreeSet<_> = rows
        .iter()
        .flat_map(|row| &row.checked)
        .flat_map(|checked| checked.metrics.keys())
        .collect();
    let names = "file name same weights numbers problem differences departures same_run_as choices prediction answer seed parameters";
    table.write_record(names.split(' ').chain(metrics.iter().map(|name| name.as_str())))?;
    for row in rows {
        let text = |text: &Option<String>| text.as_deref().map(as_text);
        let lists = [&row.differences, &row.departures, &row.same_run_as, &row.choices];
        let checked = row.checked.as_ref();
        table.serialize((
            (as_text(&row.file), text(&row.name), row.same),
            (checked.map(|checked| checked.weights), checked.and_then(|checked| checked.numbers)),
            (text(&row.problem), lists.map(|list| as_text(&list.join("; ")))),
            (
                text(&row.prediction),
                text(&row.answer),
                row.seed,
                checked.and_then(|checked| checked.parameters),
            ),
            Vec::from_iter(metrics.iter().map(|&name| checked?.metrics.get(name))),
        ))?;
    }
    Ok(table.into_inner().map_err(|error| error.into_error())?)
}
