//! A study's result as tidy CSV: a row an observation, and a column a variable.

use super::{CellResult, StudyResult, Trial};
use crate::document::{differences, get};
use crate::experiment::Experiment;
use crate::export::as_text;
use crate::tasks::Metrics;
use serde_json::{Value, json};

/// Column names and values. A table has every column that any row has.
type Row = Vec<(String, Value)>;

impl StudyResult {
    /// File names and their text. A table with no rows is left out.
    pub fn tables(&self) -> Vec<(&'static str, String)> {
        let tables = [
            ("trials.csv", write(|| self.trial_rows())),
            ("curves.csv", write(|| self.curve_rows())),
            ("search.csv", write(|| self.search_rows().into_iter())),
        ];
        let text = |(name, text): (_, csv::Result<_>)| {
            Some((name, text.expect("writing to memory cannot fail")?))
        };
        tables.into_iter().filter_map(text).collect()
    }

    /// The rows of `trials.csv`, as JSON objects.
    pub fn trial_records(&self) -> Vec<Value> {
        self.trial_rows().map(Value::from_iter).collect()
    }

    /// Any title, the cell's index, and every field that is swept, is searched, or differs between cells.
    fn identify(&self) -> impl Fn(&CellResult, &Experiment) -> Row {
        let swept = self.cells.iter().flat_map(|cell| cell.values.keys());
        let searched =
            self.cells.iter().flat_map(|cell| cell.search.first()).flat_map(|c| c.values.keys());
        let documents: Vec<_> = self.cells.iter().map(|cell| cell.experiment.to_value()).collect();
        let changes: Vec<_> =
            documents.windows(2).map(|two| differences(&two[0], &two[1])).collect();
        let differing = changes.iter().flat_map(|fields| fields.keys());
        let mut fields: Vec<String> =
            distinct(swept.chain(searched).chain(differing)).into_iter().cloned().collect();
        // Beside Muon, `train.rate` alone would pass for the rate that moved the matrices.
        let has = |field: &str| fields.iter().any(|other| other == field);
        let uses_muon = documents.iter().any(|run| run["train"]["optimiser"] == "muon");
        if uses_muon && has("train.rate") && !has("train.muon_rate") {
            fields.push("train.muon_rate".into());
        }
        let title = self.experiment.title.clone().map(|title| ("title".into(), title.into()));
        move |cell, run| {
            let document = run.to_value();
            let value = |field: &String| {
                let own = get(&document, field);
                (field.to_string(), cell.values.get(field).or(own).cloned().unwrap_or_default())
            };
            (title.iter().cloned())
                .chain([("cell".into(), cell.index.into())])
                .chain(fields.iter().map(value))
                .collect()
        }
    }

    fn cells_of_trials(&self) -> impl Iterator<Item = (&CellResult, &Trial)> {
        let cell = |trial: &Trial| self.cells.iter().find(|cell| cell.index == trial.cell);
        self.trials.iter().filter_map(move |trial| Some((cell(trial)?, trial)))
    }

    fn trial_rows(&self) -> impl Iterator<Item = Row> {
        let identify = self.identify();
        let row = move |(cell, trial): (&CellResult, &Trial)| {
            let result = &trial.finding.result;
            let mut row = identify(cell, &result.experiment);
            row.extend(columns(json!({
                "seed": result.experiment.seed,
                "status": result.status,
                "best": cell.best.as_ref() == Some(&trial.key),
                "more_supervised": cell.more_supervised,
                "neurons": result.neurons,
                "parameters": result.parameters,
                "samples": result.samples,
                "seconds": result.seconds,
                "key": trial.key,
                "weights_sha256": result.weights_sha256,
            })));
            row.extend(
                measured("", &result.metrics)
                    .chain(measured("validation_", &trial.finding.validation)),
            );
            row
        };
        self.cells_of_trials().map(row)
    }

    fn curve_rows(&self) -> impl Iterator<Item = Row> {
        let identify = self.identify();
        self.cells_of_trials().flat_map(move |(cell, trial)| {
            let run = &trial.finding.result.experiment;
            let identity = identify(cell, run);
            trial.finding.curve.iter().map(move |point| {
                let at = json!({
                    "seed": run.seed,
                    "key": trial.key,
                    "samples": point.samples,
                    "depth": point.depth,
                    "loss": point.loss,
                });
                identity
                    .iter()
                    .cloned()
                    .chain(columns(at))
                    .chain(measured("", &point.metrics))
                    .collect()
            })
        })
    }

    fn search_rows(&self) -> Vec<Row> {
        let identify = self.identify();
        let mut rows = Vec::new();
        for cell in &self.cells {
            let identity = identify(cell, &cell.experiment);
            for (index, candidate) in cell.search.iter().enumerate() {
                let drawn = |(field, value): &(String, Value)| {
                    (field.clone(), candidate.values.get(field).unwrap_or(value).clone())
                };
                rows.extend((1..).zip(&candidate.scores).map(|(round, score)| {
                    let at = json!({
                        "candidate": index,
                        "winner": cell.winner == Some(index),
                        "round": round,
                        "diverged": score.is_none(),
                        format!("validation_{}", self.metric): score,
                    });
                    identity.iter().map(drawn).chain(columns(at)).collect()
                }));
            }
        }
        rows
    }
}

fn columns(object: Value) -> impl Iterator<Item = (String, Value)> {
    object.as_object().cloned().into_iter().flatten()
}

fn measured(prefix: &str, metrics: &Metrics) -> impl Iterator<Item = (String, Value)> {
    metrics.iter().map(move |(name, &value)| (format!("{prefix}{name}"), value.into()))
}

/// In order of first appearance.
fn distinct<T: Ord + Clone>(names: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    names.filter(|name| !seen.contains(name) && seen.insert(name.clone())).collect()
}

/// The rows are made twice, since all of them at once would take many times the table's memory.
fn write<Rows: Iterator<Item = Row>>(rows: impl Fn() -> Rows) -> csv::Result<Option<String>> {
    let names = distinct(rows().flatten().map(|(name, _)| name));
    if names.is_empty() {
        return Ok(None);
    }
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(names.iter().map(|name| as_text(name)))?;
    for row in rows() {
        table.write_record(names.iter().map(|name| {
            match row.iter().find(|(column, _)| column == name) {
                None | Some((_, Value::Null)) => String::new(),
                Some((_, Value::String(text))) => as_text(text),
                Some((_, other)) => other.to_string(),
            }
        }))?;
    }
    let bytes = table.into_inner().map_err(|error| error.into_error())?;
    Ok(Some(String::from_utf8(bytes).expect("every field was text")))
}
