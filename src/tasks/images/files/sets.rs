//! Joining images to their labels, and parting them into a training set and a test set.

use super::names::{self, Role};
use super::{Images, Notes, Part, labels};
use crate::error::{Error, Result, require};
use crate::files::{MAX_BYTES, some_of};
use crate::tasks::data::{DataInfo, Dataset, pack};
use std::collections::BTreeSet;

/// Without a test file, one image in this many is held out.
const HOLD_OUT_EVERY: usize = 6;

struct Set {
    name: String,
    role: Option<Role>,
    images: Images,
    labels: Vec<String>,
}

/// Also says how the images were parted.
pub fn assemble(parts: Vec<Part>, notes: &mut Notes) -> Result<(Dataset, String)> {
    let (training, testing) = by_role(paired(parts, notes)?, notes)?;
    let (first, sets) = (&training[0], || training.iter().chain(&testing));
    check_alike(first, sets(), notes)?;
    let classes =
        labels::classes(labels_of(sets()), notes).map_err(|error| error.within(&first.name))?;
    let trained = labels_of(training.iter()).count();
    let held_out = match testing.is_empty() {
        true => share_of_each_class(&labels_of(sets()).collect::<Vec<_>>()),
        false => (0..labels_of(sets()).count()).map(|image| image >= trained).collect(),
    };
    let (mut packed, mut counts) = ([Vec::new(), Vec::new()], [0; 2]);
    let mut taught = vec![false; classes.len()];
    let images = sets().flat_map(|set| set.images.pixels.chunks(set.images.size.pixels()));
    for ((pixels, label), held_out) in images.zip(labels_of(sets())).zip(held_out) {
        let class = classes.iter().position(|class| class == label).unwrap_or(0);
        pack(&mut packed[usize::from(held_out)], class as u8, pixels);
        counts[usize::from(held_out)] += 1;
        taught[class] |= !held_out;
    }
    let reason =
        format_args!("has too few images: one file needs {HOLD_OUT_EVERY}, and two need one each");
    require(!counts.contains(&0), &first.name, reason)?;
    let untaught: Vec<_> =
        classes.iter().zip(taught).filter(|(_, taught)| !taught).map(|(class, _)| class).collect();
    if !untaught.is_empty() {
        let fault = format!("no training image has the label {}", some_of(&untaught));
        require(
            labels_of(testing.iter()).any(|label| !untaught.contains(&label)) || testing.is_empty(),
            &first.name,
            &fault,
        )?;
        notes.remark(fault);
    }

    let ([train, test], packed) = (counts, packed.concat());
    let (rows, columns) = (first.images.size.rows as u64, first.images.size.columns as u64);
    let name =
        first.name.split_inclusive(".npz").next().map(names::base).unwrap_or_default().to_owned();
    let mut info =
        DataInfo { name, sha256: String::new(), rows, columns, train, test, classes, boards: None };
    info.sha256 = Dataset::fingerprint(&info, &packed);
    let split = match testing.is_empty() {
        true => {
            format!("{train} to train and {test} to test, every sixth of {}", names_of(&training))
        }
        false => format!(
            "{train} to train from {}, and {test} to test from {}",
            names_of(&training),
            names_of(&testing)
        ),
    };
    Ok((
        Dataset::from_packed(if info.is_mnist() { DataInfo::mnist() } else { info }, packed)?,
        split,
    ))
}

fn labels_of<'a>(sets: impl Iterator<Item = &'a Set>) -> impl Iterator<Item = &'a String> {
    sets.flat_map(|set| &set.labels)
}

fn names_of(sets: &[Set]) -> String {
    some_of(&sets.iter().map(|set| names::base(&set.name)).collect::<Vec<_>>())
}

fn check_alike<'a>(
    first: &Set,
    sets: impl Iterator<Item = &'a Set>,
    notes: &mut Notes,
) -> Result<()> {
    let mut bytes = 0;
    for Set { name, images, .. } in sets {
        let (size, white) = (first.images.size, first.images.white);
        let reason =
            format_args!("its images are {}, and those of {} are {size}", images.size, first.name);
        require(images.size == size, name, reason)?;
        // A dim file of bytes could pass for one that goes up to 16.
        let reason = format_args!(
            "its pixels go up to {}, and those of {} to {white}; save both on one scale",
            images.white, first.name
        );
        require((images.white == 16.0) == (white == 16.0), name, reason)?;
        bytes += images.pixels.len() as u64;
        require(
            bytes <= 2 * MAX_BYTES,
            name,
            format_args!("is past the limit of {} MiB of pixels", MAX_BYTES >> 19),
        )?;
        if images.white != 255.0 {
            notes.remark(format!("white is {}", images.white));
        }
    }
    match first.images.pixels.iter().max() {
        Some(&brightest) if brightest < 128 => {
            notes.remark(format!("no pixel is brighter than {brightest} of 255"))
        }
        _ => {}
    }
    Ok(())
}

/// Counts through the images class by class, since a file's labels may come in turns or in runs.
fn share_of_each_class(labels: &[&String]) -> Vec<bool> {
    let mut by_class: Vec<_> = (0..labels.len()).collect();
    by_class.sort_by_cached_key(|&image| {
        (labels[image].len(), labels[image].to_lowercase(), labels[image])
    });
    let mut held_out = vec![false; labels.len()];
    by_class
        .chunks_exact(HOLD_OUT_EVERY)
        .for_each(|images| held_out[images[HOLD_OUT_EVERY - 1]] = true);
    held_out
}

/// Gives each file of images the file of as many labels; between two, the one named alike.
fn paired(mut parts: Vec<Part>, notes: &mut Notes) -> Result<Vec<Set>> {
    // A folder's name gives the role only where the files' own names do not.
    let by_folder = parts.iter().all(|part| names::role(&part.name).is_none())
        && parts.iter().any(|part| names::folder(&part.name) != names::folder(&parts[0].name));
    let role = |name: &str| names::role(if by_folder { names::folder(name) } else { name });
    let mut spare: Vec<_> = parts.extract_if(.., |part| part.images.is_none()).collect();
    let has_others = parts.iter().any(|part| role(&part.name) != Some(Role::Test));
    let mut sets = Vec::new();
    for Part { name, images, labels, .. } in parts {
        let Some(images) = images else { continue };
        let count = images.count();
        let fits = |part: &Part| {
            let is_for_another = role(&part.name).is_some()
                && role(&name).is_some()
                && role(&part.name) != role(&name);
            part.labels.as_ref().is_some_and(|labels| labels.len() == count)
                && !is_for_another
                && !names::is_submission(&part.name)
        };
        let likeness = |part: &Part| {
            let shared = |a: &mut dyn Iterator<Item = char>, b: &mut dyn Iterator<Item = char>| {
                a.zip(b).take_while(|(a, b)| a == b).count()
            };
            let ends = shared(&mut name.chars(), &mut part.name.chars())
                + shared(&mut name.chars().rev(), &mut part.name.chars().rev());
            (
                role(&part.name) == role(&name),
                names::is_of_labels(&part.name),
                if names::is_of_labels(&part.name) { ends } else { 0 },
            )
        };
        let mut fitting: Vec<_> =
            (0..spare.len()).filter(|&index| labels.is_none() && fits(&spare[index])).collect();
        fitting.sort_by_key(|&index| std::cmp::Reverse(likeness(&spare[index])));
        if let [best, next, ..] = fitting[..] {
            let reason = format_args!(
                "its labels could be {} or {}; give only one",
                spare[best].name, spare[next].name
            );
            require(likeness(&spare[best]) > likeness(&spare[next]), &name, reason)?;
        }
        let has_own_labels =
            |part: &Part| names::is_of_labels(&part.name) && role(&part.name) == role(&name);
        match labels.or_else(|| spare.remove(*fitting.first()?).labels) {
            Some(labels) => sets.push(Set { role: role(&name), name, images, labels }),
            None if role(&name) == Some(Role::Test)
                && has_others
                && !spare.iter().any(has_own_labels) =>
            {
                notes.pass_over(&name, "no labels")
            }
            None => {
                let counts = |part: &Part| {
                    Some(format!(
                        "; {} has {}",
                        names::base(&part.name),
                        part.labels.as_ref()?.len()
                    ))
                };
                let others: String = spare.iter().filter_map(counts).take(3).collect();
                let reason = format!(
                    "has {count} images, and there is no label: no column of them, and no file of {count} labels{others}"
                );
                return Err(Error::invalid(name, reason));
            }
        }
    }
    for Part { name, labels, may_be_aside, .. } in spare {
        // A list of the classes names each once.
        let repeats = labels
            .is_some_and(|labels| labels.iter().collect::<BTreeSet<_>>().len() < labels.len());
        let reason = "has labels, and no file of as many images was given with it";
        require(may_be_aside || !repeats && role(&name).is_none(), &name, reason)?;
        notes.pass_over(&name, "no images");
    }
    Ok(sets)
}

/// The sets to train on, and those to test on. Only their names can make them a test set.
fn by_role(mut sets: Vec<Set>, notes: &mut Notes) -> Result<(Vec<Set>, Vec<Set>)> {
    let held_out = sets.iter().filter_map(|set| set.role).max().filter(|&role| role != Role::Train);
    let testing: Vec<_> =
        sets.extract_if(.., |set| held_out.is_some() && set.role == held_out).collect();
    if sets.is_empty() {
        return Ok((testing, sets));
    }
    if sets.iter().any(|set| set.role != Some(Role::Validation)) {
        let unused = sets.extract_if(.., |set| set.role == Some(Role::Validation));
        unused.for_each(|set| notes.pass_over(&set.name, "there is a test set"));
    }
    let classes = |sets: &[Set]| labels_of(sets.iter()).collect::<BTreeSet<_>>().len();
    let share_no_class = sets.chunks(1).map(classes).sum::<usize>() == classes(&sets);
    let reason = format_args!(
        "it is unclear which of {} are to train on and which to test on; put \"train\" or \"test\" in each one's name",
        names_of(&sets)
    );
    require(
        share_no_class || sets.iter().all(|set| set.role == Some(Role::Train)),
        "data",
        reason,
    )?;
    Ok((sets, testing))
}
