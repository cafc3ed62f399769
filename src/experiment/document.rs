//! Reading an experiment from JSON, with presets, recipes and dotted edits expanded.

use super::{Experiment, NUMERICS, NetKind, Recipe, Task, VERSION, presets, recipes};
use crate::document::{EXPECTED_COUNT, describe_json_fault, get, parse, set};
use crate::error::{Error, Result, require};
use crate::tasks::data::DataInfo;
use serde_json::{Map, Value};

/// Dotted fields and their new values, in order.
pub type Edits = Vec<(String, Value)>;

impl Experiment {
    /// What its result must say if it was made by a wirelab that gave other bits.
    pub(crate) fn numerics_note(&self) -> Option<String> {
        (self.numerics != NUMERICS).then(|| {
            format!(
                "The experiment was made with numerics {} and ran with {NUMERICS}, so its last \
                 digits may differ.",
                self.numerics
            )
        })
    }

    /// A validated experiment from a preset's name, a complete document, or a partial one with a
    /// `preset` field. An edit named `recipe` is applied first, so that the others refine it.
    pub fn resolve(source: &Value, edits: &[(String, Value)]) -> Result<Self> {
        let (mut document, mut all_edits) = match source {
            Value::String(name) => (presets::find(name)?.to_value(), Edits::new()),
            Value::Object(fields) => split_off_edits(fields.clone())?,
            _ => return Err(Error::invalid("experiment", "must be a preset's name or an object")),
        };
        all_edits.extend_from_slice(edits);
        let (recipes, edits): (Edits, Edits) =
            all_edits.into_iter().partition(|(field, _)| field == "recipe");
        let edit = |document: &mut Value| {
            apply_edits(document, &edits)?;
            Self::from_value(document.clone()).map_err(|error| with_own_range(error, document))
        };
        let was_rule = document["net"]["kind"] == "rule";
        let mut experiment = edit(&mut document)?;
        // A rule's training suits no other network, and no other's suits a rule.
        let quick = ("recipe".to_owned(), "quick".into());
        let needs_recipe = was_rule != (experiment.net.kind == NetKind::Rule);
        if let Some((field, recipe)) = recipes.last().or(needs_recipe.then_some(&quick)) {
            if needs_recipe {
                experiment.net.rule = None;
            }
            parse::<Recipe>(recipe.clone(), field)?.apply(&mut experiment);
            experiment = edit(&mut experiment.to_value())?;
            // A recipe's growing boards give way to a change that stops the weights being shared.
            let is_unshared = experiment.net.kind.is_masked() && !experiment.net.shared;
            experiment.train.first_size.take_if(|_| {
                is_unshared && !edits.iter().any(|(field, _)| field == "train.first_size")
            });
        }
        experiment.net.add_own_settings();
        if cfg!(feature = "training") && experiment.study.is_some() {
            // A fault of its own is not to be blamed on a cell.
            Self { study: None, ..experiment.clone() }.validate()?;
            experiment.spell_out_sweep()?;
        }
        experiment.validate()?;
        Ok(experiment)
    }

    /// The same experiment on these files, if its task takes any that it is given.
    pub fn given(self, data: &DataInfo) -> Result<Self> {
        match self.task.is_open_to_data() {
            true => Self::resolve(
                &self.to_value(),
                &[("task.data".into(), Value::Null), ("task.data".into(), serde_json::json!(data))],
            ),
            false => Ok(self),
        }
    }

    /// Parses the text of an experiment file, ready for [`Self::resolve`].
    pub fn parse_json(text: &str) -> Result<Value> {
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| Error::invalid("experiment", describe_json_fault(&cause)))
    }

    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).expect("an experiment is plain data")
    }

    fn from_value(document: Value) -> Result<Self> {
        let version = document.get("version").ok_or_else(|| {
            let hint = r#"is missing; give a complete experiment, or changes to a "preset""#;
            Error::invalid("version", hint)
        })?;
        // Checked first: a newer document's fields would only give a misleading error.
        let version: u64 = parse(version.clone(), "version")?;
        let advice = if version > VERSION { "; open it with a newer wirelab" } else { "" };
        let reason = format_args!("is {version}, and this wirelab reads format {VERSION}{advice}");
        require(version == VERSION, "version", reason)?;
        if !cfg!(feature = "training") {
            let beyond = ["/study", "/net/wiring", "/task/data/boards"];
            if beyond.iter().any(|field| document.pointer(field).is_some()) {
                return Err(Error::LeftOut);
            }
        }
        document.get("task").map(Task::read).transpose()?;
        parse(document, "")
    }
}

/// Reading fails before a field's range is checked, so the check is asked about a huge count.
fn with_own_range(error: Error, document: &Value) -> Error {
    const HUGE: u64 = 1 << 53;
    let Error::Invalid { field, reason } = &error else { return error };
    let Some(given) = get(document, field).filter(|_| reason.ends_with(EXPECTED_COUNT)) else {
        return error;
    };
    let mut probe = document.clone();
    let checked = set(&mut probe, field, HUGE.into())
        .and_then(|()| Experiment::from_value(probe)?.validate());
    let Err(Error::Invalid { field: refused, reason }) = checked else { return error };
    let range = reason.strip_prefix("must be ").and_then(|rest| rest.split_once(", not "));
    match range.filter(|_| refused == *field) {
        Some((range, _)) => {
            Error::invalid(field, format!("must be a whole number {range}, not {given}"))
        }
        None => error,
    }
}

/// Makes the edits, and first drops the settings that they would contradict.
fn apply_edits(document: &mut Value, edits: &Edits) -> Result<()> {
    let edit = |document: &mut Value| {
        edits.iter().try_for_each(|(field, value)| set(document, field, value.clone()))
    };
    let mut asked = Value::Null;
    edit(&mut asked)?;
    let changed = |group: &str| {
        Some(&asked[group]["kind"])
            .filter(|&kind| !kind.is_null() && *kind != document[group]["kind"])
    };
    let (task, net) = (changed("task"), changed("net"));
    let task = task.and_then(|kind| recipes::rule::tasks().find(|(task, _)| kind == task.name()));
    if let Some((task, _)) = task {
        let side = document["task"]["size"].as_u64().filter(|_| task.side().is_some());
        document["task"] = serde_json::json!(task);
        side.map(|side| set(document, "task.size", side.into())).transpose()?;
    }
    let net = net.and_then(|kind| parse::<NetKind>(kind.clone(), "net.kind").ok());
    if net.is_some_and(|kind| !kind.can_share()) {
        set(document, "net.shared", false.into())?;
    }
    // Attempts that took turns at each start and memory would override the chosen ones.
    let is_chosen = ["start", "memory"].iter().any(|field| !asked["net"]["rule"][field].is_null());
    if is_chosen && document["train"]["vary_attempts"] == true {
        set(document, "train.vary_attempts", Value::Null)?;
    }
    edit(document)
}

/// The document to start from, and the edits that `fields` makes to it.
fn split_off_edits(mut fields: Map<String, Value>) -> Result<(Value, Edits)> {
    // A result holds its experiment, so `result.json` runs again as it is.
    if fields.contains_key("weights_sha256")
        && let Some(experiment) = fields.get("experiment")
    {
        #[cfg(feature = "training")]
        let experiment = &super::sweep::in_order_of(
            experiment.clone(),
            fields.get("cells").unwrap_or(&Value::Null),
        );
        return Ok((experiment.clone(), Edits::new()));
    }
    let mut edits = Edits::from_iter(fields.shift_remove_entry("recipe"));
    let Some(name) = fields.shift_remove("preset") else { return Ok((fields.into(), edits)) };
    edits.extend(fields);
    Ok((presets::find(&parse::<String>(name, "preset")?)?.to_value(), edits))
}
