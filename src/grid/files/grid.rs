//! A board as a grid: CSV from a spreadsheet, pandas or R, or characters as people type them.
//! A line is passed over only when it cannot be a row of the board.

use super::cells::{Alphabet, Cell};
use super::rows::{self, PLACE, SECOND_BOARD, is_prose};
use crate::error::{Error, Result, require};
use crate::files::{Row, Separator, counts_up, number};
use crate::grid::{Record, Size};

pub fn read(alphabet: &Alphabet, text: &str, notes: &mut Vec<String>) -> Result<Record> {
    let (mut rows, separator) = rows::split(alphabet, text)?;
    let header = take_titles(alphabet, &mut rows, notes)?;
    let has_index = has_index(alphabet, &rows, header.as_ref());
    match (&header, has_index) {
        (Some(header), _)
            if rows.iter().all(|row| row.words().count() <= header.words().count()) =>
        {
            check_is_no_pixels(alphabet, &header.place(), header.words())?
        }
        (None, true) => {
            let first_words = rows.iter().filter_map(|row| row.words().next());
            check_is_no_pixels(alphabet, "the first column", first_words)?;
        }
        _ => {}
    }
    if has_index {
        for row in rows.iter_mut().filter(|row| row.width() > 0) {
            *row = Row::new(row.line, row.cells().skip(row.indent() + 1));
        }
        notes.push("the first column numbers the rows".into());
    }
    // A spreadsheet may leave its off pixels empty. If it does not, empty cells are its margins.
    let is_off = |word| alphabet.of_word(word) == Some(Cell::Off);
    let writes_off = !alphabet.has_on_and_off() || rows.iter().flat_map(Row::words).any(is_off);
    if writes_off {
        remove_margins(&mut rows, separator);
    } else if separator == Separator::None {
        check_spaces_are_pixels(&mut rows)?;
    }
    require(!rows.is_empty(), PLACE, format_args!("has no rows; {}", alphabet.advice()))?;
    check_is_one_board(&rows)?;
    to_record(alphabet, &rows, writes_off)
}

/// Removes the titles, a line that gives the size, and the header, which it returns.
fn take_titles(
    alphabet: &Alphabet,
    rows: &mut Vec<Row>,
    notes: &mut Vec<String>,
) -> Result<Option<Row>> {
    let filled: Vec<_> = rows.iter().filter(|row| row.width() > 0).collect();
    let width = filled.last().map_or(0, |row| row.words().count());
    let (mut last, mut header) = (0, None);
    for (index, row) in filled.iter().enumerate() {
        let count = row.words().count();
        let names =
            row.words().filter(|word| alphabet.of_word(word).is_none() && number(word).is_none());
        let fits = count == width || count + 1 == width;
        let numbers = || row.words().skip_while(|word| number(word).is_none());
        let is_header = counts_up(numbers(), 3) && numbers().count() + 1 >= count
            || fits
                && 2 * names.count() > count
                && (is_prose(alphabet, row) || row.words().all(|word| word.len() > 1));
        let what = match () {
            () if index + 1 == filled.len() => break,
            () if row.words().all(|word| word.starts_with("sep=")) => "the separator",
            () if is_header && (header.is_none() || row.words().all(is_numbered)) => {
                header = Some((*row).clone());
                "a header"
            }
            () if gives_size(
                alphabet,
                row,
                Size { rows: filled.len() - index - 1, columns: width },
            ) =>
            {
                "the size"
            }
            () if is_prose(alphabet, row) && count != width => "a title",
            () => break,
        };
        let reason = "has many lines above the board; remove its titles";
        require(index < 20, PLACE, reason)?;
        notes.push(format!("line {} is {what}", row.line));
        last = row.line;
    }
    rows.retain(|row| row.line > last);
    Ok(header)
}

/// Where a task's pixels have many values, a line that counts up can be labels or pixels.
fn check_is_no_pixels<'a>(
    alphabet: &Alphabet,
    place: &str,
    mut words: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let is_unclear =
        alphabet.numbers.is_some() && words.all(|word| alphabet.of_word(word).is_some());
    let reason = "counts up, so it could be labels or pixels; remove it, or save the board as .npy";
    require(!is_unclear, place, reason)
}

fn is_numbered(name: &str) -> bool {
    name.ends_with(|symbol: char| symbol.is_ascii_digit())
}

/// As in `5 7` or `5x7`, in either order, or `5` for a square.
fn gives_size(alphabet: &Alphabet, row: &Row, Size { rows, columns }: Size) -> bool {
    let is_characters = row.cells().all(|cell| cell.chars().count() <= 1);
    let spaced = row.cells().map(|cell| if cell.is_empty() { " " } else { cell });
    let texts = [" ", ""].map(|between| spaced.clone().collect::<Vec<_>>().join(between));
    let says_so = |text: &String| {
        let sides = text.split([' ', ',', 'x', '×']).filter(|side| !side.is_empty());
        let sides: Vec<_> = sides.map(|side| side.parse().unwrap_or(0)).collect();
        sides == [rows, columns] || sides == [columns, rows] || rows == columns && sides == [rows]
    };
    let could_be_row = row.words().count() == columns
        && row.words().filter(|word| alphabet.of_word(word).is_none()).count() < 2;
    !could_be_row && texts[..1 + usize::from(is_characters)].iter().any(says_so)
}

/// Without a header it takes four rows, since 0, 1, 2 could be pixels with one slip.
fn has_index(alphabet: &Alphabet, rows: &[Row], header: Option<&Row>) -> bool {
    let first_words = || rows.iter().filter_map(|row| row.words().next());
    let width = rows.iter().map(|row| row.words().count()).max().unwrap_or(0);
    let margin = rows.iter().map(Row::indent).min().unwrap_or(0);
    // A title can also have one word fewer than a row, but its words are not numbered.
    let has_corner = header.is_some_and(|header| {
        header.indent() > margin
            || header.words().count() < width && header.words().all(is_numbered)
    });
    let fewest = if has_corner { 1 } else { 4 - usize::from(header.is_some()) };
    counts_up(first_words(), fewest)
        || has_corner && first_words().all(|word| alphabet.of_word(word).is_none())
}

fn remove_margins(rows: &mut Vec<Row>, separator: Separator) {
    rows.retain(|row| row.width() > 0);
    let margin = rows.iter().map(Row::indent).min().unwrap_or(0);
    for row in rows {
        let start = if separator == Separator::None { row.indent() } else { margin };
        *row = Row::new(row.line, row.cells().take(row.width()).skip(start));
    }
}

/// Spaces are off pixels only if they cannot be there to keep the pixels apart.
fn check_spaces_are_pixels(rows: &mut Vec<Row>) -> Result<()> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    rows.retain(|row| row.width() > 0 || row.cells().count() >= width);
    let alternate = |row: &Row| row.cells().skip(1).step_by(2).all(str::is_empty);
    let reason =
        "has spaces that could be off pixels or gaps between pixels; write . for each off pixel";
    require(width < 3 || !rows.iter().all(alternate), PLACE, reason)
}

/// Blank lines are passed over, unless they part the rows into what could each be a board.
fn check_is_one_board(rows: &[Row]) -> Result<()> {
    let groups: Vec<_> = rows.chunk_by(|above, below| below.line <= above.line + 1).collect();
    let could_be_one = |group: &&[Row]| group.len() >= 3;
    match groups.len() > 1 && groups.iter().all(could_be_one) {
        true => Err(Error::invalid(groups[1][0].place(), SECOND_BOARD)),
        false => Ok(()),
    }
}

fn to_record(alphabet: &Alphabet, rows: &[Row], writes_off: bool) -> Result<Record> {
    let mut all = Vec::new();
    for row in rows {
        for (column, word) in (1..).zip(row.cells()) {
            let cell = alphabet.of_word(word).filter(|&cell| cell != Cell::Blank || !writes_off);
            all.push(
                cell.ok_or_else(|| alphabet.unknown(&row.place(), &column.to_string(), word))?,
            );
        }
    }
    // The odd one out is at fault, even if it is the first.
    let length = |row: &&Row| row.cells().count();
    let mut by_length: Vec<_> = rows.iter().collect();
    by_length.sort_by_key(length);
    let alike = by_length.chunk_by(|a, b| length(a) == length(b));
    let usual = alike
        .max_by_key(|alike| (alike.len(), std::cmp::Reverse(alike[0].line)))
        .map_or(&rows[0], |alike| alike[0]);
    let size = Size { rows: rows.len(), columns: length(&usual) };
    if let Some(odd) = rows.iter().find(|row| length(row) != size.columns) {
        let reason =
            format!("has {} pixels, but line {} has {}", length(&odd), usual.line, size.columns);
        return Err(Error::invalid(odd.place(), reason));
    }
    alphabet.to_record(PLACE.into(), size, &all)
}
