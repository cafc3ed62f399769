//! Cutting a grid's text into rows of cells. Beside a table's forms, a grid can have a character
//! to a pixel, or the brackets that Python prints.

use super::cells::{Alphabet, Cell};
use crate::error::{Error, Result, require};
use crate::files::{Row, Separator, Table, lines, number};
use crate::grid::MAX_SIDE;
use std::collections::BTreeSet;

pub const PLACE: &str = "the grid";
pub const SECOND_BOARD: &str =
    "seems to start a second board; a grid holds one, and JSON Lines hold many";

/// Leaves room for a spreadsheet's empty rows.
const MOST_LINES: usize = 10_000;
/// Leaves room for wide margins, or for a title that is cut into its characters.
const MOST_CELLS: usize = 1 << 20;

/// Gives `Separator::None` where each character is a cell, and a space an empty one.
pub fn split(alphabet: &Alphabet, text: &str) -> Result<(Vec<Row>, Separator)> {
    let filled = || lines(text).map(str::trim).filter(|line| !line.is_empty());
    let bracketed = 2 * filled().filter(|line| line.starts_with('[')).count() > filled().count();
    if bracketed || text.contains("[[") {
        return Ok((in_brackets(alphabet, text)?, Separator::Spaces));
    }
    let reason = format_args!("has more lines than the limit of {MOST_LINES}");
    require(filled().count() <= MOST_LINES, PLACE, reason)?;
    let table = Table::new(PLACE, text)?;
    let count = match table.separator {
        Separator::Mark(mark) => text.matches(char::from(mark)).count(),
        Separator::Spaces => text.split_whitespace().count(),
        Separator::None => 0,
    };
    check_cells(count)?;
    let rows: Vec<_> = table.rows().collect();
    let mut body = rows.iter().filter(|row| !is_prose(alphabet, row));
    // A space between marks may be an off pixel, unless off pixels or numbers are written too.
    let shows_spacing = |word: &str| match alphabet.of_word(word) {
        Some(Cell::Off) => true,
        Some(_) => word.chars().count() > 1 || word == "1",
        None => false,
    };
    let is_whole_row = |row: &Row| {
        row.words().count() == 1 && row.words().any(|word| alphabet.of_word(word).is_none())
    };
    let separator = match table.separator {
        Separator::Mark(_)
            if body.clone().all(|row| row.words().count() <= 1) && body.any(is_whole_row) =>
        {
            return Ok((in_characters(&rows)?, Separator::None));
        }
        Separator::Spaces if !body.any(|row| row.words().any(shows_spacing)) => Separator::None,
        separator => separator,
    };
    if separator != Separator::None {
        return Ok((rows, separator));
    }
    check_cells(text.chars().count())?;
    let characters = |(line, text): (usize, &str)| {
        Row::new(line, text.trim_matches('"').chars().map(String::from))
    };
    let rows = (1..).zip(lines(text)).filter(|(_, text)| !text.is_empty()).map(characters);
    Ok((rows.take(2 * MOST_LINES).collect(), separator))
}

fn check_cells(count: usize) -> Result<()> {
    let reason = format_args!(
        "has more cells than the limit of 2²⁰; a board is at most {MAX_SIDE}×{MAX_SIDE}"
    );
    require(count <= MOST_CELLS, PLACE, reason)
}

/// For a table whose one column holds whole rows.
fn in_characters(rows: &[Row]) -> Result<Vec<Row>> {
    let characters =
        |row: &Row| row.words().flat_map(str::chars).map(String::from).collect::<Vec<_>>();
    check_cells(rows.iter().flat_map(Row::words).map(str::len).sum())?;
    Ok(rows.iter().map(|row| Row::new(row.line, characters(row))).collect())
}

/// Each innermost list is a row, over however many lines NumPy has wrapped it.
fn in_brackets(alphabet: &Alphabet, text: &str) -> Result<Vec<Row>> {
    let parts = |symbol: char| symbol.is_whitespace() || ",;'\"".contains(symbol);
    let words = |list| str::split(list, parts).filter(|word| !word.is_empty());
    check_cells(words(text).count() + 100 * text.matches('[').count())?;
    let mut pieces = text.split('[');
    let line_ends = |piece: &str| lines(&format!("{piece}.")).count() - 1;
    let (mut line, mut rows) = (1 + pieces.next().map_or(0, line_ends), Vec::new());
    let mut has_ended = false;
    for piece in pieces {
        let place = || format!("line {line}");
        require(!has_ended, &place(), SECOND_BOARD)?;
        if let Some((list, after)) = piece.split_once(']') {
            rows.push(Row::new(line, words(list)));
            has_ended = after.contains(']');
            let stray = words(after).find(|_| !has_ended);
            stray.map_or(Ok(()), |word| {
                Err(Error::invalid(place(), format!("has {word:?} outside its brackets")))
            })?;
        } else {
            require(words(piece).next().is_none(), &place(), "has a [ that is not closed")?;
        }
        line += line_ends(piece);
    }
    match &rows[..] {
        // Python prints a list of whole rows so.
        [row]
            if row
                .words()
                .any(|word| word.chars().count() > 1 && alphabet.of_word(word).is_none()) =>
        {
            in_characters(&row.words().map(|word| Row::new(row.line, [word])).collect::<Vec<_>>())
        }
        _ => Ok(rows),
    }
}

/// Whether it has several letters that are no pixels. One alone is more likely a slip.
pub fn is_prose(alphabet: &Alphabet, row: &Row) -> bool {
    let unknown =
        row.words().filter(|word| alphabet.of_word(word).is_none() && number(word).is_none());
    let is_strange =
        |letter: &char| letter.is_alphabetic() && alphabet.of_word(&letter.to_string()).is_none();
    unknown.flat_map(str::chars).filter(is_strange).collect::<BTreeSet<_>>().len() >= 2
}
