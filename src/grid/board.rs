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
        let size = Self::check_symbols(rows, &['#', '.'])?;
        let mut on = Vec::with_capacity(size.pixels());
        rows.iter().for_each(|row| on.extend(row.as_ref().bytes().map(|byte| byte == b'#')));
        Ok(Self { size, on })
    }

    /// Checks that `rows` are a rectangle of the `allowed` symbols, and lists them by pixel.
    pub(crate) fn read_symbols(
        rows: &[impl AsRef<str>],
        allowed: &[char],
    ) -> Result<(Size, Vec<char>)> {
        let size = Self::check_symbols(rows, allowed)?;
        let mut symbols = Vec::with_capacity(size.pixels());
        rows.iter().for_each(|row| symbols.extend(row.as_ref().chars()));
        Ok((size, symbols))
    }

    fn check_symbols(rows: &[impl AsRef<str>], allowed: &[char]) -> Result<Size> {
        let columns = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let size = Size { rows: rows.len(), columns };
        Self::check_size("rows", size)?;
        let mut is_allowed = [false; 256];
        for &symbol in allowed.iter().filter(|symbol| symbol.is_ascii()) {
            is_allowed[symbol as usize] = true;
        }
        for (number, row) in (1..).zip(rows) {
            let row = row.as_ref();
            // A table of bytes is far quicker than a search for each character.
            if row.len() == columns && row.bytes().all(|byte| is_allowed[usize::from(byte)]) {
                continue;
            }
            if let Some(symbol) = row.chars().find(|symbol| !allowed.contains(symbol)) {
                let reason = format!("row {number} has {symbol:?}; only {allowed:?} are allowed");
                return Err(Error::invalid("rows", reason));
            }
            let length = row.chars().count();
            let reason = format_args!("row {number} has {length} pixels, but row 1 has {columns}");
            require(length == columns, "rows", reason)?;
        }
        Ok(size)
    }

    pub fn pixels_that_are(&self, on: bool) -> Vec<usize> {
        let mut pixels = Vec::with_capacity(self.on.len());
        pixels.extend((0..self.on.len()).filter(|&pixel| self.on[pixel] == on));
        pixels
    }

    pub fn to_rows(&self) -> Vec<String> {
        let text = |row: &[bool]| {
            String::from_utf8(row.iter().map(|&on| b".#"[usize::from(on)]).collect())
        };
        self.on.chunks(self.size.columns).flat_map(text).collect()
    }

    pub(crate) fn check_size(field: &str, size: Size) -> Result<()> {
        let fits = [size.rows, size.columns].iter().all(|side| (1..=MAX_SIDE).contains(side));
        let reason = format_args!("the size is {size}; each side must be from 1 to {MAX_SIDE}");
        require(fits, field, reason)
    }
}
