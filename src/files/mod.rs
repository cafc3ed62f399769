//! The formats that people's files come in. What a file means, as boards or images, is decided
//! by those who read it through here.

mod archive;
mod array;
mod idx;
mod json;
mod npy;
mod picture;
mod table;
mod tensor;

pub use archive::{MAX_BYTES, NamedFile};
pub use array::Array;
pub use json::JsonObjects;
pub use npy::write_npy;
pub use picture::Picture;
pub use table::{Row, Separator, Table, counts_up, lines, number};
pub use tensor::{Tensor, Values};

use crate::error::{Error, Result, require};
use std::borrow::Cow;

const WORKBOOK: &str = "a spreadsheet workbook; save its sheet as CSV UTF-8";

/// What a file is, by its first bytes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Gzip,
    /// Also NumPy's `.npz`.
    Zip,
    Npy,
    Idx,
    Png,
    Text,
    /// One that is not read, and what to call it.
    Other(&'static str),
}

impl Format {
    /// How many bytes tell every format apart.
    pub const SIGNATURE: usize = 12;

    pub fn of(bytes: &[u8]) -> Self {
        let start = bytes.trim_ascii_start();
        let opens =
            |tag: &[u8]| start.get(..tag.len()).is_some_and(|s| s.eq_ignore_ascii_case(tag));
        match bytes {
            [] => Self::Other("empty"),
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'P', b'K', 3 | 5, 4 | 6, ..] => Self::Zip,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0, 0, ..] => Self::Idx,
            [0xff, 0xd8, 0xff, ..] => Self::Other("a JPEG picture; save it as PNG"),
            [b'G', b'I', b'F', b'8', ..]
            | [b'B', b'M', _, _, _, _, 0, 0, ..]
            | [b'I', b'I', 42, 0, ..]
            | [b'M', b'M', 0, 42, ..]
            | [_, _, _, _, _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
                Self::Other("a picture that is not a PNG; save it as one")
            }
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Other(WORKBOOK),
            [0x80, 2..=5, ..] => Self::Other("a Python pickle; save its arrays with numpy.savez"),
            [b'%', b'P', b'D', b'F', ..] => Self::Other("a PDF"),
            _ if opens(b"<!doctype h") || opens(b"<html") => {
                Self::Other("a web page, which a failed download leaves; download it again")
            }
            _ => Self::Text,
        }
    }
}

/// UTF-8, or UTF-16 that starts with its byte order mark, as spreadsheets save it.
pub fn text<'a>(place: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    require(!is_damaged && !text.contains('\0'), place, NOT_TEXT)?;
    Ok(text)
}

pub const NOT_TEXT: &str =
    "is not UTF-8 text; save it as UTF-8, or from a spreadsheet as CSV UTF-8";

pub(crate) fn damaged(place: &str, cause: impl std::fmt::Display) -> Error {
    Error::invalid(place, format!("is cut off or damaged ({cause})"))
}

/// As in "1 board" and "2 boards".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// The first few, so that a message stays one line.
pub(crate) fn some_of(items: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 10;
    let shown: Vec<_> = items.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match items.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

pub(crate) const SLASHES: [char; 2] = ['/', '\\'];

/// A path's last name.
pub fn base(path: &str) -> &str {
    path.rsplit(SLASHES).next().unwrap_or_default()
}
