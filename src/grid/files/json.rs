//! Boards in JSON: objects with `rows`, or bare lists.

use super::cells::{Alphabet, Cell};
use crate::error::{Error, Result, require};
use crate::files::NOT_TEXT;
use crate::grid::{Record, Size};
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

const EXPECTED: &str = r###"each board is an object such as {"rows": ["#.#", "..#"]}"###;

pub fn record(alphabet: &Alphabet, (place, bytes): (String, Vec<u8>)) -> Result<Record> {
    let text = str::from_utf8(&bytes).map_err(|_| Error::invalid(&place, NOT_TEXT))?;
    let fields = match serde_json::from_str(text) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return Err(Error::invalid(place, format!("is not a board; {EXPECTED}"))),
        Err(cause) => {
            let fault = crate::document::describe_json_fault(&cause);
            return Err(Error::invalid(place, format!("{fault}; {EXPECTED}")));
        }
    };
    let mut record = Record::new(place, fields);
    if record.fields.values().any(has_float) {
        let written: BTreeMap<String, &RawValue> = serde_json::from_str(text).unwrap_or_default();
        for (name, value) in written {
            if record.fields.get(&name).is_some_and(has_float) {
                record.keep_as_written(name, value.get().replace(['\r', '\n'], ""));
            }
        }
    }
    if let Some(rows) = record.get("rows").filter(|rows| rows[0].is_array()) {
        for (name, value) in grid(alphabet, record.place.clone(), rows)?.fields {
            record.set(&name, value);
        }
    }
    Ok(record)
}

/// Such a number may have had more digits than it keeps.
fn has_float(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_float),
        Value::Object(fields) => fields.values().any(has_float),
        _ => value.is_f64(),
    }
}

/// The boards in text that is nothing but lists: a grid, a list of grids, or a grid to a line.
pub fn lists(alphabet: &Alphabet, text: &str) -> Option<Vec<Result<Record>>> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let values: Vec<_> =
        values.map(|value| value.ok().filter(Value::is_array)).collect::<Option<_>>()?;
    let is_row = |value: &Value| match value {
        Value::Array(cells) => cells.iter().all(|cell| is_cell(alphabet, cell)),
        _ => value.is_string(),
    };
    let is_grid =
        |value: &Value| value.as_array().is_some_and(|rows| rows.first().is_some_and(is_row));
    let grids: Vec<_> = match &values[..] {
        [Value::Array(items)] if items.is_empty() => Vec::new(),
        // With a row to a line it is a plain grid, whose faults are told by their lines.
        _ if values.iter().all(is_row) => return None,
        [Value::Array(items)] if !is_row(&items[0]) && is_grid(&items[0]) => items.iter().collect(),
        _ => values.iter().collect(),
    };
    Some(
        (1..)
            .zip(grids)
            .map(|(number, rows)| grid(alphabet, format!("board {number}"), rows))
            .collect(),
    )
}

/// A string of several pixels is a row.
fn is_cell(alphabet: &Alphabet, value: &Value) -> bool {
    !value.is_array()
        && value.as_str().is_none_or(|word| {
            word.chars().count() <= 1 || word.len() > 3 && alphabet.of_word(word).is_some()
        })
}

fn grid(alphabet: &Alphabet, place: String, rows: &Value) -> Result<Record> {
    let word = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), Into::into);
    let (mut size, mut all) = (Size { rows: 0, columns: 0 }, Vec::new());
    for row in rows.as_array().into_iter().flatten() {
        size.rows += 1;
        let at = format!("{place}, row {}", size.rows);
        let words: Vec<String> = match row {
            Value::Array(cells) => cells.iter().map(word).collect(),
            _ => word(row).chars().map(Into::into).collect(),
        };
        if size.rows == 1 {
            size.columns = words.len();
        }
        let reason = format_args!("has {} pixels, but row 1 has {}", words.len(), size.columns);
        require(words.len() == size.columns, &at, reason)?;
        for (column, word) in (1..).zip(words) {
            let cell = alphabet.of_word(&word).filter(|&cell| cell != Cell::Blank);
            all.push(cell.ok_or_else(|| alphabet.unknown(&at, &column.to_string(), &word))?);
        }
    }
    alphabet.to_record(place, size, &all)
}
