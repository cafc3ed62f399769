//! A board of on and off pixels, and its form as text.

use super::{MAX_SIDE, Size};
use crate::error::{Error, Result, require};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    pub size: Size,
    pub on: Vec<bool>,
}

impl Board {
    pub fn empty(size: Size) -> Self {
        Self { size, on: vec![false; size.pixels()] }
    }

    pub fn from_fn(size: Size, is_on: impl FnMut(usize) -> bool) -> Self {
        Self { size, on: (0..size.pixels()).map(is_on).collect() }
    }

    /// Reads rows of `#` (on) and `.` (off).
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self> {
        let columns = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let size = Size { rows: rows.len(), columns };
        Self::check_size("rows", size)?;
        let mut on = Vec::with_capacity(size.pixels());
        for (number, row) in (1..).zip(rows) {
            let row = row.as_ref();
            if let Some(symbol) = row.chars().find(|symbol| !matches!(symbol, '#' | '.')) {
                let reason = format!("row {number} has {symbol:?}; only '#' and '.' are allowed");
                return Err(Error::invalid("rows", reason));
            }
            let length = row.len();
            let reason = format_args!("row {number} has {length} pixels, but row 1 has {columns}");
            require(length == columns, "rows", reason)?;
            on.extend(row.bytes().map(|symbol| symbol == b'#'));
        }
        Ok(Self { size, on })
    }

    pub fn to_rows(&self) -> Vec<String> {
        let symbol = |&on: &bool| if on { '#' } else { '.' };
        self.on.chunks(self.size.columns).map(|row| row.iter().map(symbol).collect()).collect()
    }

    pub(crate) fn check_size(field: &str, size: Size) -> Result<()> {
        let fits = [size.rows, size.columns].iter().all(|side| (1..=MAX_SIDE).contains(side));
        let reason = format_args!("the board is {size}; each side must be from 1 to {MAX_SIDE}");
        require(fits, field, reason)
    }
}
