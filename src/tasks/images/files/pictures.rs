//! PNG files, in a folder for each class. Those folders may lie in one for training and one for
//! testing.

use super::{Images, Notes, Part, WHAT_IS_READ, labels, names};
use crate::error::{Error, Result, require};
use crate::files::{Format, MAX_BYTES, NamedFile, Picture};
use crate::grid::{MAX_SIDE, Size};
use std::collections::BTreeSet;

pub fn read(mut files: Vec<NamedFile>, notes: &mut Notes) -> Result<Vec<Part>> {
    // A picture beside the classes' folders, such as a preview, has no class.
    let folders: BTreeSet<_> =
        files.iter().map(|file| names::folder(&file.name).to_owned()).collect();
    let parents: BTreeSet<_> = folders
        .iter()
        .filter(|folder| !folder.is_empty())
        .map(|folder| names::folder(folder))
        .collect();
    files.retain(|file| {
        let has_class = !parents.contains(names::folder(&file.name));
        if !has_class {
            notes.pass_over(&file.name, "in no class's folder");
        }
        has_class
    });
    let (mut parts, mut bytes) = (Vec::<Part>::new(), 0);
    let mut first = None;
    for NamedFile { name, bytes: file } in &files {
        if let Format::Other(what) = Format::of(file) {
            return Err(Error::invalid(name, format!("is {what}; {WHAT_IS_READ}")));
        }
        let reason = "has no class; put the pictures in a folder for each class, and give the folder that holds those";
        require(folders.len() > 1, name, reason)?;
        let picture = Picture::read(name, file, MAX_SIDE)?;
        let own = Size { rows: picture.rows, columns: picture.columns };
        let (size, model) = *first.get_or_insert((own, name));
        require(own == size, name, format_args!("is {}, and {model} is {size}", own))?;
        bytes += size.pixels() as u64;
        require(
            bytes <= MAX_BYTES,
            name,
            format_args!("is past the limit of {} MiB of pixels", MAX_BYTES >> 20),
        )?;

        let class = names::folder(name);
        let set = names::folder(class);
        if parts.last().is_none_or(|part| part.name != set) {
            let images = Some(Images { size, pixels: Vec::new(), white: 255.0 });
            parts.push(Part {
                name: set.into(),
                images,
                labels: Some(Vec::new()),
                ..Part::default()
            });
        }
        if let Some(Part { images: Some(images), labels: Some(all), .. }) = parts.last_mut() {
            images.pixels.extend(greys(&picture, notes));
            all.push(labels::read(names::base(class), || name.clone())?);
        }
    }
    notes.remark("the folders name the classes".into());
    Ok(parts)
}

fn greys(picture: &Picture, notes: &mut Notes) -> Vec<u8> {
    if picture.pixels().any(|[red, green, blue, _]| red != green || green != blue) {
        notes.remark("colours became greys".into());
    }
    let is_clear = picture.pixels().any(|pixel| pixel[3] < 255);
    // A canvas saves strokes of one colour on nothing, so the drawing is all in the opacity.
    let mut inks = picture.pixels().filter(|pixel| pixel[3] > 0).map(Picture::luma);
    if is_clear && inks.next().is_none_or(|ink| inks.all(|other| other == ink)) {
        notes.remark("opaque pixels are white".into());
        return picture.pixels().map(|pixel| pixel[3]).collect();
    }
    picture
        .pixels()
        .map(|pixel| (u32::from(Picture::luma(pixel)) * u32::from(pixel[3]) / 255) as u8)
        .collect()
}
