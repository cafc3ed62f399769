//! Telling which of a table's columns are the pixels, and which is the label.

use super::Notes;
use crate::error::{Error, Result, require};
use crate::files::{Row, counts_up, number, some_of};
use crate::grid::{Board, Size};
use std::collections::BTreeSet;

/// The names of a label column, from the surest down.
const LABEL_NAMES: [&[&str]; 3] =
    [&["label", "labels"], &["class", "target", "digit", "category"], &["y"]];
const ROW_NUMBER_NAMES: [&str; 4] = ["", "id", "index", "unnamed: 0"];
const ADVICE: &str = r#"name it "label" in a header row"#;

pub struct Columns {
    pub label: Option<usize>,
    pub pixels: Vec<usize>,
    pub size: Size,
}

impl Columns {
    pub fn find(
        header: Option<&Row>,
        width: usize,
        rows: &[&Row],
        notes: &mut Notes,
    ) -> Result<Self> {
        let is_square = |count: usize| count.isqrt().pow(2) == count;
        let start = match header {
            Some(header) if header.indent() > 0 => header.indent(),
            Some(header) => usize::from(is_one_of(header.cell(0), &ROW_NUMBER_NAMES)),
            None => {
                let margin = rows.iter().map(|row| row.indent()).min().unwrap_or(0);
                let is_numbered = counts_up(rows.iter().map(|row| row.cell(margin)), 6);
                margin + usize::from(is_numbered && is_square(width.saturating_sub(margin + 2)))
            }
        };
        let numbered = header.and_then(numbered).filter(|pixels| is_square(pixels.len()));
        let is_numbered =
            |column: &usize| numbered.as_ref().is_some_and(|pixels| pixels.contains(column));
        let mut others: Vec<_> = (start..width).collect();
        if let Some(pixels) = &numbered {
            let pixels: BTreeSet<_> = pixels.iter().collect();
            others.retain(|column| !pixels.contains(column));
        }
        let name =
            |&column: &usize| format!("{:?}", header.map_or("", |header| header.cell(column)));
        let label = match (header.map(named_label).transpose()?.flatten(), &others[..]) {
            (Some(label), _) if !is_numbered(&label) => Some(label),
            (_, []) => None,
            (_, &[only]) => Some(only),
            (_, several) if numbered.is_some() => {
                let names: Vec<_> = several.iter().map(name).collect();
                return Err(Error::invalid(
                    "label",
                    format!("it could be {}; {ADVICE}", some_of(&names)),
                ));
            }
            _ if is_square(others.len()) => None,
            _ if is_square(others.len() - 1) => Some(end_with_labels(start, width - 1, rows)?),
            _ => Some(start),
        };
        others.retain(|&column| Some(column) != label);
        if numbered.is_some() {
            others
                .iter()
                .for_each(|column| notes.passed_over.push(format!("the column {}", name(column))));
        }
        let pixels = numbered.unwrap_or(others);
        let reason =
            format_args!("there are {} besides the label, which is no square image", pixels.len());
        require(is_square(pixels.len()), "columns", reason)?;
        let size = Size::square(pixels.len().isqrt());
        Board::check_size("columns", size)?;
        if let Some(label) = label {
            let column = if header.is_some() { name(&label) } else { (label + 1).to_string() };
            notes.remark(format!("the label is column {column}"));
        }
        Ok(Self { label, pixels, size })
    }
}

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub fn named_label(header: &Row) -> Result<Option<usize>> {
    // Beside an x, a y is a position.
    let has_x = header.cells().any(|name| is_one_of(name, &["x"]));
    for names in &LABEL_NAMES[..LABEL_NAMES.len() - usize::from(has_x)] {
        let mut found = header.cells().enumerate().filter(|(_, name)| is_one_of(name, names));
        match (found.next(), found.next()) {
            (Some((_, one)), Some((_, other))) => {
                let reason = format!("it could be {one:?} or {other:?}; name only one \"label\"");
                return Err(Error::invalid("label", reason));
            }
            (Some((column, _)), None) => return Ok(Some(column)),
            _ => {}
        }
    }
    Ok(None)
}

/// If most columns are named as one word and a number, such as `pixel12`: those, by number.
fn numbered(header: &Row) -> Option<Vec<usize>> {
    let stem = |quarter: usize| {
        header
            .cell(quarter * header.width() / 4)
            .trim_end_matches(|symbol: char| symbol.is_ascii_digit())
    };
    [1, 2, 3].map(stem).into_iter().find_map(|stem| {
        let number =
            |(column, name): (usize, &str)| Some((name.strip_prefix(stem)?.parse().ok()?, column));
        let mut columns: Vec<(u32, usize)> =
            header.cells().enumerate().filter_map(number).collect();
        columns.sort_unstable();
        (2 * columns.len() > header.width())
            .then(|| columns.into_iter().map(|(_, column)| column).collect())
    })
}

/// One end of the row is the label, and the other is an image's corner. Each test is a sign that
/// only labels show, and the first test that one end alone passes decides.
fn end_with_labels(first: usize, last: usize, rows: &[&Row]) -> Result<usize> {
    let values =
        |column: usize| rows.iter().map(move |row| number(row.cell(column)).map(f64::to_bits));
    let count = |column, test: &dyn Fn(Option<u64>) -> bool| {
        values(column).filter(|&value| test(value)).count()
    };
    let inside: BTreeSet<_> = (first + 1..last).flat_map(values).collect();
    let lit = |column| count(column, &|value| value != Some(0));

    let are_words = |end| 2 * count(end, &|value| value.is_none()) > rows.len();
    let repeat =
        |end| rows.len() < 8 || 2 * values(end).collect::<BTreeSet<_>>().len() <= rows.len();
    let are_unlike_pixels =
        |end| repeat(end) && 4 * count(end, &|value| !inside.contains(&value)) > rows.len();
    let stand_out = |end| {
        let (beside, other) = if end == first { (first + 1, last) } else { (last - 1, first) };
        repeat(end) && lit(end) > 4 * lit(other) && lit(end) > lit(beside)
    };
    let tests: [&dyn Fn(usize) -> bool; 3] = [&are_words, &are_unlike_pixels, &stand_out];
    let decide = |test: &dyn Fn(usize) -> bool| match (test(first), test(last)) {
        (true, false) => Some(first),
        (false, true) => Some(last),
        _ => None,
    };
    let unsure =
        || Error::invalid("label", format!("it could be the first column or the last; {ADVICE}"));
    tests.into_iter().find_map(decide).ok_or_else(unsure)
}
