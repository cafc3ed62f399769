//! Editing and reading JSON documents, with errors that name the dotted field at fault.

use crate::error::{Error, Result, require};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Above any real field's. A value that nested without end would overflow the stack.
const MOST_NAMES: usize = 12;

/// How a message ends if a field that counts something was given anything else.
pub(crate) const EXPECTED_COUNT: &str = "expected a whole number from 0";

/// A dotted field's value.
pub(crate) fn get<'a>(document: &'a Value, field: &str) -> Option<&'a Value> {
    field.split('.').try_fold(document, |group, name| group.get(name))
}

/// Sets a dotted field. An object is merged into the one that is there.
pub(crate) fn set(document: &mut Value, field: &str, value: Value) -> Result<()> {
    const UNKNOWN: &str = "is not a field of an experiment";
    require(field.split('.').count() <= MOST_NAMES, field, UNKNOWN)?;
    let mut place = document;
    for name in field.split('.') {
        if place.is_null() {
            *place = Map::new().into();
        }
        let not_a_group = || Error::invalid(field, UNKNOWN);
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

/// The dotted changes that turn one document into another, as they read back from text.
pub(crate) fn differences(from: &Value, to: &Value) -> Map<String, Value> {
    let mut changes = Map::new();
    for name in [to, from].into_iter().filter_map(Value::as_object).flat_map(Map::keys) {
        match (&from[name], &to[name]) {
            (old, new) if old == new => {}
            (old @ Value::Object(_), new @ Value::Object(_)) => changes.extend(
                differences(old, new)
                    .into_iter()
                    .map(|(inner, new)| (format!("{name}.{inner}"), new)),
            ),
            (_, new) => _ = changes.insert(name.clone(), new.clone()),
        }
    }
    changes.values_mut().for_each(make_whole_numbers_integers);
    changes
}

/// Deserialises, naming the dotted field at fault in a user's words.
pub(crate) fn parse<T: DeserializeOwned>(mut value: Value, root: &str) -> Result<T> {
    make_whole_numbers_integers(&mut value);
    serde_path_to_error::deserialize(value).map_err(|error| {
        let steps = error.path().iter().map(ToString::to_string);
        let field: Vec<_> =
            [root.to_owned()].into_iter().chain(steps).filter(|s| !s.is_empty()).collect();
        let field = if field.is_empty() { "experiment".to_owned() } else { field.join(".") };
        let reason = (error.inner().to_string())
            .replace("expected u64", EXPECTED_COUNT)
            .replace("expected usize", EXPECTED_COUNT)
            .replace("expected a boolean", "expected true or false, in lower case")
            .replace("expected f64", "expected a number")
            .replace("expected struct ", "expected the fields of ")
            .replace("unknown variant", "unknown choice");
        Error::invalid(field, reason)
    })
}

/// What is wrong with text that did not parse.
pub(crate) fn describe_json_fault(cause: &serde_json::Error) -> String {
    match cause.to_string() {
        cause if cause.starts_with("recursion limit") => {
            "nests deeper than the limit of 127 levels".into()
        }
        cause => format!("is not valid JSON ({cause})"),
    }
}

/// Lets a count be written `1e6` or `30.0`.
fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|x| x.fract() == 0.0 && (0.0..1e19).contains(x));
            if let Some(whole) = whole {
                *value = (whole as u64).into();
            }
        }
        _ => {}
    }
}
