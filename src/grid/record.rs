//! A board as a JSON object, with whatever other fields its file gave it.

use super::{Board, Size};
use crate::error::{Error, Result};
use serde::de::DeserializeOwned;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

#[derive(Debug, Clone)]
pub struct Record {
    /// Where it stands in the file, for messages.
    pub place: String,
    pub fields: Map<String, Value>,
    /// The text of fields that would lose digits if they were written from their values.
    as_written: Vec<(String, Box<RawValue>)>,
}

impl Record {
    pub fn new(place: String, fields: Map<String, Value>) -> Self {
        Self { place, fields, as_written: Vec::new() }
    }

    pub fn of_board(place: String, board: &Board) -> Self {
        Self::new(place, Map::from_iter([("rows".into(), board.to_rows().into())]))
    }

    pub fn board(&self) -> Result<Board> {
        let rows = self.lines("rows")?;
        let has_letters = || rows.iter().any(|row| row.contains(char::is_uppercase));
        Board::from_rows(&rows).map_err(|error| match has_letters() {
            true => error.explained(r#"a board of another task names it, as in "task": "maze""#),
            false => error,
        })
    }

    /// A field that is a list of rows.
    pub fn lines(&self, name: &str) -> Result<Vec<&str>> {
        const EXPECTED: &str = r###"a list of rows, such as ["#.#", "..#"]"###;
        let rows = self.required(name, EXPECTED)?.as_array();
        let rows = rows.and_then(|rows| rows.iter().map(Value::as_str).collect());
        rows.ok_or_else(|| Error::invalid(name, format!("must be {EXPECTED}")))
    }

    /// A field that is a rectangle of any characters.
    pub fn characters(&self, name: &str) -> Result<(Size, Vec<char>)> {
        let rows = self.lines(name)?;
        let mut present: Vec<_> = rows.iter().flat_map(|row| row.chars()).collect();
        present.sort_unstable();
        present.dedup();
        Board::read_symbols(&rows, &present)
            .map_err(|error| if name == "rows" { error } else { error.within(name) })
    }

    /// As its first row has it.
    pub fn size(&self) -> Option<Size> {
        let rows = self.get("rows")?.as_array()?;
        Some(Size { rows: rows.len(), columns: rows.first()?.as_str()?.chars().count() })
    }

    /// Finds a field whatever its case. A null is as good as none.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let loosely = || self.fields.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case(name));
        let value = self.fields.get(name).or_else(|| loosely().map(|(_, value)| value));
        value.filter(|value| !value.is_null())
    }

    fn required(&self, name: &str, expected: &str) -> Result<&Value> {
        self.get(name)
            .ok_or_else(|| Error::invalid(name, format!("is missing; it must be {expected}")))
    }

    pub fn field<T: DeserializeOwned>(&self, name: &str, expected: &str) -> Result<T> {
        crate::document::parse(self.required(name, expected)?.clone(), name)
            .map_err(|_| Error::invalid(name, format!("must be {expected}")))
    }

    /// Sets a field, in place of any that differs from it only by case.
    pub fn set(&mut self, name: &str, value: Value) {
        self.fields.retain(|key, _| key == name || !key.trim().eq_ignore_ascii_case(name));
        self.as_written.retain(|(key, _)| key != name);
        self.fields.insert(name.to_owned(), value);
    }

    pub fn remove(&mut self, name: &str) {
        self.fields.retain(|key, _| !key.trim().eq_ignore_ascii_case(name));
    }

    pub fn keep_as_written(&mut self, name: String, text: String) {
        self.as_written.extend(RawValue::from_string(text).ok().map(|text| (name, text)));
    }
}

/// As it was read, but for the fields that were set.
impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(self.fields.len()))?;
        for (name, value) in &self.fields {
            match self.as_written.iter().find(|(key, _)| key == name) {
                Some((_, text)) => object.serialize_entry(name, text)?,
                None => object.serialize_entry(name, value)?,
            }
        }
        object.end()
    }
}
