//! What a result, a link or a lab's work claims, and how that compares.

use super::{CheckRow, Checked};
use crate::document::{differences, get, parse};
use crate::engine::EngineKind;
use crate::error::{Error, Result, require};
use crate::experiment::{Experiment, Recipe};
use crate::study::Shard;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// Links keep this much of a hash.
const HASH_DIGITS: usize = 16;
/// Of a result, these say where it ran and who ran it, and not what it found.
const NOT_FINDINGS: [&str; 6] =
    ["engine", "seconds", "notes", "weights_sha256", "homework", "title"];
const MOST_DIFFERENCES: usize = 12;

/// Also an assignment, which is such a work before any run.
pub struct Submission {
    pub(super) document: Value,
    pub(super) experiment: Experiment,
    homework: Homework,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Homework {
    question: String,
    /// Dotted fields, or groups of them, that are the student's to choose.
    may_change: Vec<String>,
    name: Option<String>,
    prediction: Option<String>,
    answer: Option<String>,
}

impl Submission {
    /// Above a work file with the largest data set.
    pub const MOST_BYTES: u64 = 512 << 20;

    pub fn read(bytes: &[u8]) -> Result<Self> {
        const EXPECTED: &str = "is not a result, a link, or a file from Hand in";
        let text = crate::files::text("the file", bytes)
            .map_err(|_| Error::invalid("the file", EXPECTED))?;
        let document = match text.trim_start().starts_with('{') {
            true => Experiment::parse_json(&text)
                .map_err(|error| error.explained("the file is damaged"))?,
            false => crate::work::in_link(&text).ok_or(Error::invalid("the file", EXPECTED))??,
        };
        let experiment = Experiment::resolve(crate::work::experiment_in(&document), &[])?;
        let homework = document.get("homework").map(|given| parse(given.clone(), "homework"));
        Ok(Self { homework: homework.transpose()?.unwrap_or_default(), experiment, document })
    }

    fn hash(&self) -> Option<&str> {
        let hash = self.document["weights_sha256"].as_str().or(self.document["trained"].as_str());
        hash.filter(|hash| hash.len() >= 8)
    }

    /// Every statement of the run's result in the document.
    fn results(&self) -> Vec<&Value> {
        let (document, asked) = (&self.document, self.comparable(&self.experiment));
        let parts = document["attached"].as_object().into_iter().flat_map(|parts| parts.values());
        // A lab shows a run's result under the run's settings, and a study's under its own.
        let is_own = |part: &&Value| {
            let source = part.get("experiment").unwrap_or(&part["result"]);
            Experiment::resolve(source, &[]).is_ok_and(|own| self.comparable(&own) == asked)
        };
        let attached = parts.filter(is_own).map(|part| &part["result"]);
        let whole = document.get("weights_sha256").map(|_| document);
        let stated = whole.into_iter().chain([&document["result"]]).chain(attached);
        stated.filter(|result| result.is_object()).collect()
    }

    /// Without what changes no result.
    fn comparable(&self, experiment: &Experiment) -> Value {
        Experiment { title: None, engine: self.experiment.engine, ..experiment.clone() }.to_value()
    }

    pub(super) fn result(&self) -> &Value {
        self.results().first().unwrap_or(&&Value::Null)
    }

    pub(super) fn check_repeatable(&self) -> Result<()> {
        require(self.hash().is_some(), "the work", "has no finished run of its settings")?;
        let engine = serde_json::from_value(self.result()["engine"].clone())
            .unwrap_or(self.experiment.engine);
        let cells = self.experiment.study.iter().flat_map(|_| self.experiment.cells()).flatten();
        let mut engines =
            cells.map(|cell| cell.experiment.engine).chain([engine, self.experiment.engine]);
        let reason = "must be simd, since only its runs repeat exactly";
        require(
            engines.all(|engine| matches!(engine, EngineKind::Simd | EngineKind::Auto)),
            "engine",
            reason,
        )?;
        let is_whole = self.experiment.study.is_none() || self.result()["status"] != "unfinished";
        require(is_whole, "the study", "is unfinished")?;
        let shard = &self.result()["shard"];
        let reason = "is only one shard; hand in what `wirelab merge` makes of them all";
        require(shard.is_null() || *shard == json!(Shard::WHOLE), "the study", reason)
    }

    /// All of its row that needs no run.
    pub(super) fn describe(&self, row: &mut CheckRow, assignment: Option<&Self>) {
        let Homework { name, prediction, answer, .. } = &self.homework;
        (row.name, row.prediction, row.answer) = (name.clone(), prediction.clone(), answer.clone());
        row.seed = Some(self.experiment.seed);
        row.run = self.hash().map(|hash| hash.chars().take(HASH_DIGITS).collect());
        let Some(Self { experiment: set, homework, .. }) = assignment else { return };
        let (asked, own) = (self.comparable(set), self.comparable(&self.experiment));
        let is_free = |field: &str| {
            let covers = |free: &String| format!("{field}.").starts_with(&format!("{free}."));
            homework.may_change.iter().any(covers)
        };
        // Choosing another kind of network in a lab brings that network's own recipe with it.
        let recipe = Recipe::of(set).unwrap_or(Recipe::Quick);
        let unusual = (is_free("net.kind") && own["net"]["kind"] != asked["net"]["kind"])
            .then(|| [("net".into(), own["net"].clone()), ("recipe".into(), json!(recipe))])
            .map(|edits| Experiment::resolve(&asked, &edits))
            .and_then(|usual| Some(differences(&usual.ok()?.to_value(), &own)));
        for (field, value) in differences(&asked, &own) {
            let is_usual = |unusual: &Map<_, _>| !unusual.contains_key(&field);
            match is_free(&field) {
                _ if field.starts_with("train.") && unusual.as_ref().is_some_and(is_usual) => {}
                true if field == "seed" => {}
                true => row.choices.push(format!("{field}={value}")),
                false => row.departures.push(format!(
                    "{field} is {value}, not {}",
                    get(&asked, &field).unwrap_or(&Value::Null)
                )),
            }
        }
        if self.result()["status"] == "unfinished" {
            row.departures
                .push(format!("it was stopped after {} samples", self.result()["samples"]));
        }
        if self.document.get("homework").is_some() && self.homework.question != homework.question {
            row.departures.push("the question is another".into());
        }
    }

    /// `truth` is the result of repeating it.
    pub(super) fn judge(&self, row: &mut CheckRow, truth: &Value) {
        let (hash, results) =
            (truth["weights_sha256"].as_str().unwrap_or_default(), self.results());
        let stated = results.iter().filter_map(|result| result["weights_sha256"].as_str());
        let has_weights = stated.chain(self.hash()).all(|stated| hash.starts_with(stated));
        results.iter().for_each(|result| compare("", result, truth, &mut row.differences));
        let has_numbers = (!results.is_empty()).then_some(row.differences.is_empty());
        if has_weights {
            // A copy that states fewer digits is still a copy.
            row.run = Some(hash.chars().take(HASH_DIGITS).collect());
        }
        row.same = has_weights && has_numbers != Some(false);
        row.checked = Some(Checked {
            weights: has_weights,
            numbers: has_numbers,
            parameters: truth["parameters"].as_u64(),
            metrics: serde_json::from_value(truth["metrics"].clone()).unwrap_or_default(),
        });
    }
}

/// What is stated must be true. An earlier wirelab stated less.
fn compare(place: &str, stated: &Value, truth: &Value, found: &mut Vec<String>) {
    match (stated, truth) {
        (Value::Object(fields), Value::Object(_)) => {
            for (name, value) in
                fields.iter().filter(|(name, _)| !NOT_FINDINGS.contains(&name.as_str()))
            {
                let read = (name == "experiment").then(|| Experiment::resolve(value, &[]).ok());
                let complete = read.flatten().map(|experiment| experiment.to_value());
                compare(
                    format!("{place}.{name}").trim_start_matches('.'),
                    complete.as_ref().unwrap_or(value),
                    &truth[name],
                    found,
                );
            }
        }
        (Value::Array(items), Value::Array(true_items)) if items.len() == true_items.len() => {
            for (index, (item, truth)) in items.iter().zip(true_items).enumerate() {
                compare(&format!("{place}[{index}]"), item, truth, found);
            }
        }
        _ if stated == truth || stated.is_number() && stated.as_f64() == truth.as_f64() => {}
        _ => {
            let brief = |value: &Value| {
                value.as_array().map_or_else(
                    || format!("{:.40}", value.to_string()),
                    |items| format!("a list of {}", items.len()),
                )
            };
            let line = format!("{place} says {}, and is {}", brief(stated), brief(truth));
            if found.len() < MOST_DIFFERENCES && !found.contains(&line) {
                found.push(line);
            }
        }
    }
}
