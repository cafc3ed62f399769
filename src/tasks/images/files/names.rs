//! What a file's name says about it.

use super::Notes;
use crate::files::SLASHES;
pub use crate::files::base;
use crate::tasks::data::DataPath;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Train,
    Validation,
    Test,
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once(SLASHES).map_or("", |(folder, _)| folder)
}

fn words(path: &str) -> Vec<String> {
    base(path).split(|symbol: char| !symbol.is_alphanumeric()).map(str::to_lowercase).collect()
}

pub fn role(path: &str) -> Option<Role> {
    let of_word = |word: &String| {
        let word = word.strip_prefix(['x', 'y']).unwrap_or(word);
        let starts = |signs: &[&str]| signs.iter().any(|sign| word.starts_with(sign));
        match word.trim_end_matches(|symbol: char| symbol.is_ascii_digit()) {
            _ if starts(&["test", "t10k"]) => Some(Role::Test),
            "val" | "dev" | "eval" | "holdout" => Some(Role::Validation),
            _ if starts(&["valid"]) => Some(Role::Validation),
            _ => starts(&["train"]).then_some(Role::Train),
        }
    };
    words(path).iter().filter_map(of_word).max()
}

fn has_sign(path: &str, signs: &[&str]) -> bool {
    let name = base(path).to_lowercase();
    signs.iter().any(|sign| name.contains(sign))
}

/// Such a file is never passed over for being damaged.
pub fn is_data(path: &str) -> bool {
    has_sign(path, &["idx", "ubyte", ".csv", ".tsv", ".npy", ".npz", ".xls", ".ods"])
}

pub fn is_picture(path: &str) -> bool {
    let ending = words(path).pop().unwrap_or_default();
    ["png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp"].contains(&ending.as_str())
}

pub fn is_of_labels(path: &str) -> bool {
    has_sign(path, &["label", "target"])
        || words(path).iter().any(|word| ["y", "ytrain", "ytest"].contains(&word.as_str()))
}

/// Kaggle's example of an answer, whose labels are made up.
pub fn is_submission(path: &str) -> bool {
    has_sign(path, &["submission"])
}

pub fn is_emnist(path: &str) -> bool {
    base(path).to_lowercase().starts_with("emnist-")
}

/// What systems and editors leave in a folder or an archive.
pub fn is_hidden_in(container: &str, path: &str) -> bool {
    let is_hidden = |name: &str| name.starts_with('.') || ["__MACOSX", "Thumbs.db"].contains(&name);
    path[container.len()..].split(SLASHES).any(is_hidden)
}

/// With 2 before 10, and the same in the page as on the command line.
pub fn natural_order(path: &str) -> Vec<(u64, String)> {
    let runs = path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run| {
        let run = String::from_utf8_lossy(run).replace('\\', "/");
        (run.parse().unwrap_or(u64::MAX), run)
    };
    runs.map(key).collect()
}

/// Named files are all read. In a folder, the tables and arrays nearest its top are, with its
/// pictures; other text and archives only if there is nothing else.
pub fn worth_reading(paths: &[DataPath], notes: &mut Notes) -> Vec<usize> {
    let depth = |path: &DataPath| path.name.matches(SLASHES).count();
    let rank = |path: &DataPath| {
        let is_text = has_sign(&path.name, &[".txt", ".dat"]);
        let is_named = role(&path.name).is_some() || is_of_labels(&path.name);
        match is_data(&path.name) || is_text && is_named {
            _ if !path.is_from_folder || is_picture(&path.name) => None,
            true => Some((0, depth(path))),
            false => (is_text || has_sign(&path.name, &[".zip"])).then_some((1, depth(path))),
        }
    };
    let has_pictures = paths.iter().any(|path| is_picture(&path.name));
    let best = paths.iter().filter_map(rank).min();
    let mut is_wanted = |&index: &usize| {
        let path = &paths[index];
        let is_spare_archive = has_pictures && has_sign(&path.name, &[".zip"]);
        let is_best = rank(path).is_some() && rank(path) == best && !is_spare_archive;
        let is_wanted = !path.is_from_folder || is_picture(&path.name) || is_best;
        if !is_wanted {
            notes.pass_over(&path.name, "not read");
        }
        is_wanted
    };
    (0..paths.len()).filter(&mut is_wanted).collect()
}
