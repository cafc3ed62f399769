//! Labels, and the classes that they make.

use super::Notes;
use crate::error::{Error, Result, require};
use crate::files::{number, some_of};
use crate::tasks::data::MAX_CLASSES;
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

const MISSING: [&str; 9] = ["", "nan", "na", "n/a", "null", "inf", "-inf", "infinity", "?"];
const TOTALS: [&str; 8] = ["average", "avg", "count", "max", "mean", "min", "sum", "total"];

/// One spelling for each class: 3 and 3.0 are one, and so are Cat and cat. In a label of one or
/// two letters, case counts, since A and a are different characters to recognise.
pub fn read(word: &str, place: impl Fn() -> String) -> Result<String> {
    let word = word.trim();
    if MISSING.iter().any(|missing| word.eq_ignore_ascii_case(missing))
        || word.len() > 1 && word.starts_with('#')
    {
        return Err(Error::invalid(place(), format!("has no label, only {word:?}")));
    }
    Ok(match number(word) {
        Some(value) => value.to_string(),
        None if word.nfc().count() <= 2 => word.nfc().collect(),
        None => word.to_lowercase().nfc().collect(),
    })
}

/// A few words among numbers, or a closing row of totals, would each become a class.
pub fn check_for_slips(labels: &[String], lines: &[usize]) -> Result<()> {
    let place = |index: usize| format!("line {}", lines[index]);
    if let [others @ .., last] = labels {
        let word = last.split([' ', ':']).next().unwrap_or_default().trim_end_matches('s');
        let reason =
            format_args!("has the label {last:?}, so it seems to be a row of totals; remove it");
        require(!TOTALS.contains(&word) || others.contains(last), &place(others.len()), reason)?;
    }
    let words: Vec<_> =
        (0..labels.len()).filter(|&index| number(&labels[index]).is_none()).collect();
    match words
        .first()
        .filter(|_| 10 * words.len() < labels.len() || words.len() == 1 && labels.len() > 3)
    {
        Some(&index) => {
            let reason =
                format!("has the label {:?}, where nearly all others are numbers", labels[index]);
            Err(Error::invalid(place(index), reason))
        }
        None => Ok(()),
    }
}

/// Every label that occurs: numbers in their order, then names in theirs.
pub fn classes<'a>(
    labels: impl Iterator<Item = &'a String>,
    notes: &mut Notes,
) -> Result<Vec<String>> {
    let mut counts = BTreeMap::<_, usize>::new();
    labels.for_each(|label| *counts.entry(label).or_default() += 1);
    let reason =
        format_args!("there are {} different ones, and the limit is {MAX_CLASSES}", counts.len());
    require(counts.len() <= MAX_CLASSES, "labels", reason)?;
    let mut classes: Vec<_> = counts.keys().map(|&class| class.clone()).collect();
    classes.sort_by_cached_key(|class| {
        (class.parse::<i64>().unwrap_or(i64::MAX), class.to_lowercase())
    });
    let reason =
        format_args!("every image has the label {}, and a classifier needs two", some_of(&classes));
    require(classes.len() > 1, "labels", reason)?;

    let lone: Vec<_> = counts
        .iter()
        .filter(|&(_, &count)| count == 1)
        .map(|(class, _)| format!("{class:?}"))
        .collect();
    if !lone.is_empty() {
        notes.remark(format!("only one image has the label {}", some_of(&lone)));
    }
    let letters =
        |class: &str| class.nfkd().filter(|symbol| symbol.is_alphanumeric()).collect::<String>();
    let words: Vec<_> = classes
        .iter()
        .filter(|class| number(class).is_none())
        .map(|class| (letters(class), class))
        .collect();
    for (index, (plain, class)) in words.iter().enumerate() {
        if let Some((_, other)) =
            words[..index].iter().find(|(other, _)| other == plain && !plain.is_empty())
        {
            notes.remark(format!("{other:?} and {class:?} look alike, and are two classes"));
        }
    }
    Ok(classes)
}
