//! Reading an experiment from JSON, with presets, recipes and dotted edits expanded.

use super::{Experiment, NetKind, Recipe, VERSION, presets};
use crate::error::{Error, Result, require};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Dotted fields and their new values, in order.
pub type Edits = Vec<(String, Value)>;

impl Experiment {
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
            edits.iter().try_for_each(|(field, value)| set(document, field, value.clone()))?;
            Self::from_value(document.clone())
        };
        let mut experiment = edit(&mut document)?;
        if let Some((field, recipe)) = recipes.last() {
            parse::<Recipe>(recipe.clone(), field)?.apply(&mut experiment);
            experiment = edit(&mut experiment.to_value())?;
        }
        if experiment.net.kind == NetKind::Tags {
            experiment.net.tags.get_or_insert_default();
        }
        experiment.validate()?;
        Ok(experiment)
    }

    /// Parses the text of an experiment file, ready for [`Self::resolve`].
    pub fn parse_json(text: &str) -> Result<Value> {
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| Error::invalid("experiment", format!("is not valid JSON ({cause})")))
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
        let reason = format_args!("is {version}, and this wirelab reads format {VERSION}");
        require(version == VERSION, "version", reason)?;
        parse(document, "")
    }
}

/// The document to start from, and the edits that `fields` makes to it.
fn split_off_edits(mut fields: Map<String, Value>) -> Result<(Value, Edits)> {
    // A result holds its experiment, so `result.json` runs again as it is.
    if fields.contains_key("weights_sha256")
        && let Some(experiment) = fields.remove("experiment")
    {
        return Ok((experiment, Edits::new()));
    }
    let mut edits = Edits::from_iter(fields.shift_remove_entry("recipe"));
    let Some(name) = fields.shift_remove("preset") else { return Ok((fields.into(), edits)) };
    edits.extend(fields);
    Ok((presets::find(&parse::<String>(name, "preset")?)?.to_value(), edits))
}

/// Sets a dotted field. An object is merged into the one that is there.
fn set(document: &mut Value, field: &str, value: Value) -> Result<()> {
    let mut place = document;
    for name in field.split('.') {
        if place.is_null() {
            *place = Map::new().into();
        }
        let not_a_group = || Error::invalid(field, "is not a field of an experiment");
        let group = place.as_object_mut().filter(|_| !name.is_empty()).ok_or_else(not_a_group)?;
        place = group.entry(name).or_insert(Value::Null);
    }
    match value {
        Value::Object(fields) if place.is_object() => {
            fields.into_iter().try_for_each(|(name, value)| {
                set(place, &name, value).map_err(|error| error.within(field))
            })
        }
        value => {
            *place = value;
            Ok(())
        }
    }
}

/// Deserialises, naming the dotted field at fault in a user's words.
fn parse<T: DeserializeOwned>(mut value: Value, root: &str) -> Result<T> {
    make_whole_numbers_integers(&mut value);
    serde_path_to_error::deserialize(value).map_err(|error| {
        let steps = error.path().iter().map(ToString::to_string);
        let field: Vec<_> =
            [root.to_owned()].into_iter().chain(steps).filter(|s| !s.is_empty()).collect();
        let field = if field.is_empty() { "experiment".to_owned() } else { field.join(".") };
        let reason = (error.inner().to_string())
            .replace("expected u64", "expected a whole number from 0 to 9007199254740991")
            .replace("expected f64", "expected a number")
            .replace("expected struct ", "expected the fields of ")
            .replace("unknown variant", "unknown choice");
        Error::invalid(field, reason)
    })
}

/// Lets a count be written `1e6` or `30.0`.
fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|x| x.fract() == 0.0 && (0.0..1e19).contains(x));
            if let Some(whole) = whole {
                *value = (whole as u64).into();
            }
        }
        _ => {}
    }
}
