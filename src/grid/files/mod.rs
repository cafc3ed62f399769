//! Reading boards from files: JSON Lines, PNG, and grids as CSV or text.

mod jsonl;
#[cfg(feature = "training")]
mod picture;
mod text;

pub use jsonl::{Record, read_records};

use crate::error::{Error, Result};

/// The boards in a file, whose kind is told from what it holds. A picture or a grid is one board.
pub fn read_boards(bytes: &[u8]) -> Box<dyn Iterator<Item = Result<Record>> + '_> {
    let one = |record| Box::new(std::iter::once(record));
    #[cfg(feature = "training")]
    if bytes.starts_with(b"\x89PNG") {
        return one(picture::read(bytes));
    }
    match str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}')) {
        Ok(text) if is_json(text) => Box::new(read_records(text)),
        Ok(text) => one(text::read(text)),
        Err(cause) => {
            let reason = format!("is not a PNG, and is not UTF-8 text ({cause}); save it as one");
            one(Err(Error::invalid("the file", reason)))
        }
    }
}

/// Nested lists of numbers are a grid, and no text at all is no boards.
fn is_json(text: &str) -> bool {
    let filler = |symbol: char| symbol.is_whitespace() || "[]".contains(symbol);
    text.chars().all(filler)
        || text.lines().any(|line| line.trim_start_matches(filler).starts_with('{'))
}
