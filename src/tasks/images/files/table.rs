//! A table with one square image a row, or with only their labels.

use super::columns::{self, Columns};
use super::scale::{Scaler, is_pixel};
use super::{Notes, Part, labels, names};
use crate::error::{Error, Result, require};
use crate::files::{Row, Separator, Table, counts_up, number};
use crate::tasks::data::MAX_IMAGES;

/// A 2×2 image. A narrower table holds labels, or something else.
const FEWEST_PIXELS: usize = 4;
/// How many cells are looked at to tell what the columns are.
const SAMPLE_CELLS: usize = 1 << 20;

pub fn read(name: &str, text: &str, notes: &mut Notes) -> Result<Part> {
    let table = Table::new(name, text)?;
    let mut cells = 0;
    let fits = |row: &Row| {
        let had_room = cells < SAMPLE_CELLS;
        cells += row.width();
        had_room
    };
    let sample: Vec<_> =
        table.rows().filter(|row| row.width() > 0).take(1000).take_while(fits).collect();
    let part = match (0..sample.len()).find(|&row| is_image(&sample[row], &sample[..row])) {
        Some(first) => read_images(name, table, &sample, first, notes),
        None => read_labels(table, &sample),
    };
    part.map_err(|error| error.within(name))
}

fn numbers_in(row: &Row) -> usize {
    row.words().filter_map(number).count()
}

/// Columns may also be named 0, 1, 2…, unless a row `above` has named them.
fn is_image(row: &Row, above: &[Row]) -> bool {
    let numbers = numbers_in(row);
    let is_header = above.iter().all(|other| other.words().count() != row.words().count())
        && counts_up(row.words().filter(|word| number(word).is_some()), FEWEST_PIXELS);
    row.width() >= FEWEST_PIXELS
        && 2 * numbers > row.words().count()
        && !is_header
        && !is_comment(row)
}

fn is_comment(row: &Row) -> bool {
    row.cell(0).starts_with("# ")
}

fn read_images(
    name: &str,
    table: Table,
    sample: &[Row],
    first: usize,
    notes: &mut Notes,
) -> Result<Part> {
    let (above, body) = sample.split_at(first);
    let mut widths: Vec<_> = body.iter().map(Row::width).collect();
    widths.sort_unstable();
    let width = widths[widths.len() / 2];
    // R leaves the column of row names out of its header.
    let is_header = |row: &&Row| {
        row.width() + 1 >= width && (table.separator != Separator::Spaces || row.width() <= width)
    };
    let written = above.iter().rfind(is_header).filter(|row| row.words().count() >= FEWEST_PIXELS);
    for row in above.iter().filter(|row| written.is_none_or(|header| header.line != row.line)) {
        let is_title =
            is_comment(row) || row.cell(0) == "#" || 2 * numbers_in(row) <= row.words().count();
        require(is_title, &row.place(), wrong_width(row, width))?;
        notes.pass_over(&format!("line {} of {}", row.line, names::base(name)), "a title");
    }
    let header = written.map(|row| {
        let has_row_names = row.width() < width && counts_up(body.iter().map(|row| row.cell(0)), 1);
        let names = row.cells().map(|name| name.trim_start_matches("# "));
        Row::new(row.line, has_row_names.then_some("").into_iter().chain(names))
    });
    let is_data = |row: &Row| {
        let is_repeated_header = written.is_some_and(|header| row.cells().eq(header.cells()));
        row.line >= body[0].line && row.width() > 0 && !is_comment(row) && !is_repeated_header
    };
    let examples: Vec<_> = body.iter().filter(|row| is_data(row)).collect();
    let width = header.as_ref().map_or(width, Row::width);
    let columns = Columns::find(header.as_ref(), width, &examples, notes)?;

    let (mut scaler, mut image) = (Scaler::new(columns.size), vec![0.0; columns.pixels.len()]);
    let (mut all, mut lines) = (Vec::new(), Vec::new());
    for row in table.rows().filter(is_data) {
        if row.width() > width || row.cells().count() < width {
            return Err(Error::invalid(row.place(), wrong_width(&row, width)));
        }
        for (&column, value) in columns.pixels.iter().zip(&mut image) {
            *value = pixel(row.cell(column)).ok_or_else(|| {
                let reason = format!(
                    "column {} has {:?}, which is not a number from 0 to 255",
                    column + 1,
                    row.cell(column)
                );
                Error::invalid(row.place(), reason)
            })?;
        }
        scaler.push(&image, || row.place())?;
        if let Some(column) = columns.label {
            all.push(labels::read(row.cell(column), || row.place())?);
            lines.push(row.line);
        }
    }
    labels::check_for_slips(&all, &lines)?;
    Ok(Part {
        images: Some(scaler.finish()?),
        labels: columns.label.map(|_| all),
        ..Part::default()
    })
}

fn pixel(cell: &str) -> Option<f32> {
    // Most cells are bytes, which parse several times faster than fractions do.
    let value = cell.parse::<u8>().map(f32::from).or_else(|_| cell.parse());
    value.ok().or_else(|| Some(number(cell)? as f32)).filter(|&value| is_pixel(value))
}

fn wrong_width(row: &Row, width: usize) -> String {
    format!("has {} values, where {width} are expected", row.width())
}

/// A table with no images gives labels if it has one column, or one that is named for them.
fn read_labels(table: Table, sample: &[Row]) -> Result<Part> {
    let Some(first) = sample.first() else { return Ok(Part::default()) };
    let width = sample.iter().map(Row::width).max().unwrap_or(0);
    let named = columns::named_label(first).ok().flatten();
    let is_indexed = width == 2 && first.cell(0).is_empty();
    let Some(column) = named.or((width == 1 || is_indexed).then(|| width - 1)) else {
        return Ok(Part::default());
    };
    let heads_numbers = numbers_in(first) == 0 && sample[1..].iter().all(|row| numbers_in(row) > 0);
    let header = usize::from(named.is_some() || is_indexed || heads_numbers);
    let (mut all, mut lines) = (Vec::new(), Vec::new());
    for row in table.rows().filter(|row| row.width() > 0).skip(header) {
        let reason = format_args!("is past the limit of {MAX_IMAGES} labels");
        require((all.len() as u64) < MAX_IMAGES, "the last line", reason)?;
        all.push(labels::read(row.cell(column), || row.place())?);
        lines.push(row.line);
    }
    labels::check_for_slips(&all, &lines)?;
    Ok(Part { labels: Some(all), may_be_aside: width > 1, ..Part::default() })
}
