//! Boards, adjacency and breadth-first distances.

mod adjacency;
mod board;
mod distance;
#[cfg(feature = "training")]
mod files;
mod patterns;
mod record;

pub use adjacency::Adjacency;
pub use board::Board;
pub use distance::{UNREACHED, distances};
#[cfg(feature = "training")]
pub use files::{Alphabet, Boards, Numbers, read_boards, read_boards_of};
pub use patterns::Pattern;
pub use record::Record;

use crate::error::{Result, require};

/// The longest side of a board. It keeps every distance inside 16 bits.
pub const MAX_SIDE: usize = 255;

/// The most planes that a grid of units, or a task's input, can have.
pub const MAX_CHANNELS: usize = 64;

/// A move in (rows, columns).
pub type Offset = (isize, isize);

/// Up, right, down, left: each is a right turn from the one before.
pub const FOUR_WAY: [Offset; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// The four, and then the diagonals.
pub const EIGHT_WAY: [Offset; 8] =
    [(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)];

/// `[row, column]`, from 0, as users write it.
pub type Position = [usize; 2];

/// A board's dimensions. Pixels are numbered row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

impl Size {
    pub const fn square(side: usize) -> Self {
        Self { rows: side, columns: side }
    }

    pub fn pixels(self) -> usize {
        self.rows * self.columns
    }

    pub fn pixel(self, row: usize, column: usize) -> usize {
        row * self.columns + column
    }

    pub fn position(self, pixel: usize) -> (usize, usize) {
        // Older processors divide 32 bits several times faster than 64.
        let (pixel, columns) = (pixel as u32, self.columns as u32);
        ((pixel / columns) as usize, (pixel % columns) as usize)
    }

    /// The pixel at a position that a user gave in `field`.
    pub fn locate(self, field: &str, position: Position) -> Result<usize> {
        let [row, column] = position;
        let reason = format_args!("{position:?} is off the {self} board; positions count from 0");
        require(row < self.rows && column < self.columns, field, reason)?;
        Ok(self.pixel(row, column))
    }

    /// How many of the two axes the pixel is at an end of: 0 inside, 1 on a side, 2 in a corner.
    pub fn borders_touched(self, pixel: usize) -> usize {
        let (row, column) = self.position(pixel);
        usize::from(row == 0 || row + 1 == self.rows)
            + usize::from(column == 0 || column + 1 == self.columns)
    }

    pub fn on_border(self, pixel: usize) -> bool {
        self.borders_touched(pixel) > 0
    }

    /// The pixel that `offset` leads to, unless that is off the board.
    pub fn shifted(self, pixel: usize, (down, right): Offset) -> Option<usize> {
        let (row, column) = self.position(pixel);
        let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        (row < self.rows && column < self.columns).then(|| self.pixel(row, column))
    }

    pub fn neighbours(self, pixel: usize) -> impl Iterator<Item = usize> {
        FOUR_WAY.into_iter().filter_map(move |offset| self.shifted(pixel, offset))
    }

    /// Each border pixel once, in order.
    pub fn border(self) -> impl Iterator<Item = usize> {
        (0..self.rows).flat_map(move |row| {
            let whole_row = row == 0 || row + 1 == self.rows;
            let stride = if whole_row { 1 } else { (self.columns - 1).max(1) };
            (0..self.columns).step_by(stride).map(move |column| self.pixel(row, column))
        })
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}×{}", self.rows, self.columns)
    }
}

/// Planes of `from`, each in the top left corner of one of `to`.
pub(crate) fn padded<T: Copy>(planes: &[T], from: Size, to: Size, blank: T) -> Vec<T> {
    let mut all = vec![blank; planes.len() / from.pixels() * to.pixels()];
    for (line, row) in planes.chunks(from.columns).enumerate() {
        all[(line / from.rows * to.rows + line % from.rows) * to.columns..][..from.columns]
            .copy_from_slice(row);
    }
    all
}
