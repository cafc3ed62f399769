//! Images or labels in an array.

use super::scale::{Scaler, is_pixel};
use super::{Images, Notes, Part, labels, names};
use crate::error::{Error, Result, require};
use crate::files::Array;
use crate::grid::{Board, Size};
use crate::tasks::data::MAX_IMAGES;

pub fn read(name: &str, array: &Array, is_idx: bool, notes: &mut Notes) -> Result<Part> {
    let Some(&count) = array.shape.first() else { return Ok(Part::default()) };
    let reason = format_args!("has {count} entries, and the limit is {MAX_IMAGES}");
    require(count as u64 <= MAX_IMAGES, name, reason)?;
    let size = match array.shape[1..] {
        [] | [1] => return read_labels(name, count, |index| array.text(index)),
        [width] if names::is_of_labels(name) => {
            return wide_labels(name, array, width, is_idx, notes);
        }
        [rows, columns] | [rows, columns, 1] | [1, rows, columns] => Size { rows, columns },
        [pixels] if pixels.isqrt().pow(2) == pixels => Size::square(pixels.isqrt()),
        _ => {
            let needed = "grey images need [count, rows, columns], and labels [count]";
            return Err(Error::invalid(
                name,
                format!("has dimensions {:?}; {needed}", array.shape),
            ));
        }
    };
    Board::check_size(name, size)?;
    let images = match array.as_bytes().filter(|_| is_idx) {
        Some(pixels) => Images { size, pixels: pixels.into(), white: 255.0 },
        None => scaled(array, size).map_err(|error| error.within(name))?,
    };
    Ok(Part { images: Some(images), ..Part::default() })
}

fn scaled(array: &Array, size: Size) -> Result<Images> {
    let (mut scaler, mut image) = (Scaler::new(size), vec![0.0; size.pixels()]);
    for (number, first) in (0..array.count()).step_by(size.pixels()).enumerate() {
        for (index, value) in (first..).zip(&mut image) {
            *value = array.number(index) as f32;
            if !is_pixel(*value) {
                let reason =
                    format!("is {}, which is not a number from 0 to 255", array.text(index));
                return Err(Error::invalid(array.place(index), reason));
            }
        }
        scaler.push(&image, || format!("[{number}]"))?;
    }
    scaler.finish()
}

fn read_labels(name: &str, count: usize, text: impl Fn(usize) -> String) -> Result<Part> {
    let label = |index| labels::read(&text(index), || format!("{name}: [{index}]"));
    Ok(Part { labels: Some((0..count).map(label).collect::<Result<_>>()?), ..Part::default() })
}

/// One column for each class, or QMNIST's eight, of which the first is the digit.
fn wide_labels(
    name: &str,
    array: &Array,
    width: usize,
    is_idx: bool,
    notes: &mut Notes,
) -> Result<Part> {
    let hot = |row: usize| {
        let mut lit = (0..width).filter(|column| array.number(row * width + column) != 0.0);
        lit.next()
            .filter(|column| array.number(row * width + column) == 1.0 && lit.next().is_none())
    };
    let count = array.shape[0];
    if let Some(classes) = (0..count).map(hot).collect::<Option<Vec<_>>>() {
        notes.remark("the labels are one-hot".into());
        return read_labels(name, count, |row| classes[row].to_string());
    }
    let reason = format_args!("has {width} columns that are not one-hot; save the labels alone");
    require(is_idx && width == 8, name, reason)?;
    notes.remark("the label is the first of QMNIST's eight columns".into());
    read_labels(name, count, |row| array.text(row * width))
}
