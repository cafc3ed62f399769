//! Making a data set from a user's files. Whatever could change a result is either sure or asked
//! for, and the summary says what was understood.

mod arrays;
mod columns;
mod labels;
mod names;
mod pictures;
mod scale;
mod sets;
mod table;

use crate::error::{Error, Result};
use crate::files::{self, Array, Format, NamedFile, some_of};
use crate::grid::Size;
use crate::tasks::data::{DataPath, Reading};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;

const WHAT_IS_READ: &str = "images are read from CSV, IDX, .npy and .npz files, and from PNG files in a folder for each class";

struct Images {
    size: Size,
    pixels: Vec<u8>,
    /// The value in the file that became 255.
    white: f32,
}

/// What one file holds: images, labels, both or neither.
#[derive(Default)]
struct Part {
    name: String,
    images: Option<Images>,
    labels: Option<Vec<String>>,
    /// Whether it is a small table of several columns, which often lies beside the data.
    may_be_aside: bool,
}

/// What the summary says beyond the counts.
#[derive(Default)]
struct Notes {
    remarks: Vec<String>,
    passed_over: Vec<String>,
}

impl Notes {
    fn remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    fn pass_over(&mut self, name: &str, why: &str) {
        self.passed_over.push(format!("{} ({why})", names::base(name)));
    }
}

/// `read` gives the bytes of the path with that index. Only files that may hold images are read.
pub fn read_images(paths: &[DataPath], read: impl Fn(usize) -> Result<Vec<u8>>) -> Result<Reading> {
    let mut notes = Notes::default();
    let mut files = Vec::new();
    for index in names::worth_reading(paths, &mut notes) {
        let file = NamedFile { name: paths[index].name.clone(), bytes: read(index)? };
        files.extend(
            file.unpacked()?
                .into_iter()
                .filter(|file| !names::is_hidden_in(&paths[index].name, &file.name)),
        );
    }
    files.sort_by_cached_key(|file| names::natural_order(&file.name));
    let (pictures, others): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| names::is_picture(&file.name) || Format::of(&file.bytes) == Format::Png);
    let (mut parts, refusal) = read_parts(without_copies(others, &mut notes), &mut notes)?;
    if parts.iter().any(|part| part.images.is_some()) {
        pictures.iter().for_each(|file| notes.pass_over(&file.name, "a picture"));
    } else if pictures.is_empty() {
        let name = parts.first().map_or("data", |part| &part.name);
        return Err(
            refusal.unwrap_or(Error::invalid(name, format!("has no images; {WHAT_IS_READ}")))
        );
    } else {
        parts
            .drain(..)
            .for_each(|part| notes.pass_over(&part.name, "the folders name the classes"));
        parts = pictures::read(pictures, &mut notes)?;
    }
    let (data, split) = sets::assemble(parts, &mut notes)?;
    let info = &data.info;
    let mut summary = format!(
        "Read {} images of {} in {} classes ({}): {split}",
        info.train + info.test,
        info.size(),
        info.classes.len(),
        some_of(&info.classes)
    );
    if !notes.passed_over.is_empty() {
        notes.remarks.push(format!("passed over {}", some_of(&notes.passed_over)));
    }
    summary.extend(notes.remarks.iter().map(|remark| format!("; {remark}")));
    Ok(Reading { data, summary: summary + "." })
}

/// An archive often lies beside what was unpacked from it.
fn without_copies(mut files: Vec<NamedFile>, notes: &mut Notes) -> Vec<NamedFile> {
    let lengths: Vec<_> = files.iter().map(|file| file.bytes.len()).collect();
    let mut seen = BTreeSet::new();
    files.retain(|file| {
        let is_alone = lengths.iter().filter(|&&length| length == file.bytes.len()).count() == 1;
        let is_new = is_alone
            || seen.insert((names::role(&file.name), Sha256::digest(&file.bytes).to_vec()));
        if !is_new {
            notes.pass_over(&file.name, "a copy");
        }
        is_new
    });
    files
}

/// Also gives the first reason why a file was passed over, in case there is nothing else.
fn read_parts(files: Vec<NamedFile>, notes: &mut Notes) -> Result<(Vec<Part>, Option<Error>)> {
    let (mut parts, mut refusal) = (Vec::new(), None);
    for NamedFile { name, bytes } in files {
        let start = &bytes[..bytes.len().min(1 << 16)];
        let has_numbers =
            4 * start.iter().filter(|byte| byte.is_ascii_digit()).count() > start.len();
        let is_data = names::is_data(&name)
            || has_numbers
            || matches!(Format::of(start), Format::Idx | Format::Npy);
        match read_part(&name, bytes, notes) {
            Ok(part) => parts.push(Part { name, ..part }),
            Err(error) if is_data => return Err(error),
            Err(error) => {
                notes.pass_over(&name, "no images");
                refusal.get_or_insert(error);
            }
        }
    }
    Ok((parts, refusal))
}

fn read_part(name: &str, bytes: Vec<u8>, notes: &mut Notes) -> Result<Part> {
    let format = Format::of(&bytes);
    let unreadable = |what| Err(Error::invalid(name, format!("is {what}; {WHAT_IS_READ}")));
    let mut part = match format {
        Format::Idx => arrays::read(name, &Array::from_idx(name, bytes)?, true, notes)?,
        Format::Npy => return arrays::read(name, &Array::from_npy(name, bytes)?, false, notes),
        Format::Text => table::read(name, &files::text(name, &bytes)?, notes)?,
        Format::Other(what) => return unreadable(what),
        Format::Gzip | Format::Zip | Format::Png => {
            return unreadable("inside an archive; unpack it");
        }
    };
    if let Some(images) = part.images.as_mut().filter(|_| names::is_emnist(name)) {
        images.transpose();
        notes.remark("EMNIST is stored transposed, and was turned upright".into());
    }
    Ok(part)
}

impl Images {
    fn count(&self) -> usize {
        self.pixels.len() / self.size.pixels()
    }

    fn transpose(&mut self) {
        let stored = self.size;
        self.size = Size { rows: stored.columns, columns: stored.rows };
        for image in self.pixels.chunks_mut(stored.pixels()) {
            let sideways = image.to_vec();
            for (pixel, value) in image.iter_mut().enumerate() {
                let (row, column) = self.size.position(pixel);
                *value = sideways[stored.pixel(column, row)];
            }
        }
    }
}
