//! Links between nearby pixels of two boards of the same size.

use crate::grid::{FOUR_WAY, Offset, Size};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq)]
pub struct Local {
    /// The taps: where each pixel reads, relative to itself.
    pub offsets: Vec<Offset>,
    pub border: Border,
    /// Which pixels share their weights.
    pub groups: Groups,
    /// Whether one weight serves all the taps with which a pixel reads one channel.
    pub share_taps: bool,
    /// Each of the channels that it feeds reads all those of its source.
    pub to_channels: usize,
    pub from_channels: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Border {
    /// Border pixels use the taps that land on the board.
    Clip,
    /// Border pixels read nothing.
    Isolate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Groups {
    EachPixel,
    /// One set of weights for every pixel.
    All,
    /// Interior, then border. A network shared like this fits any board.
    InteriorAndBorder,
    /// Interior, side, then corner.
    InteriorSideAndCorner,
}

/// One wire. Its weight is an index into a `[channels × groups, channels × taps]` table, and
/// its ends count through the channels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Connection {
    pub to: usize,
    pub from: usize,
    pub tap: usize,
    pub weight: usize,
}

impl Groups {
    pub fn count(self, size: Size) -> usize {
        match self {
            Self::EachPixel => size.pixels(),
            Self::All => 1,
            Self::InteriorAndBorder => 2,
            Self::InteriorSideAndCorner => 3,
        }
    }

    pub fn of(self, size: Size, pixel: usize) -> usize {
        match self {
            Self::EachPixel => pixel,
            Self::All => 0,
            Self::InteriorAndBorder => size.borders_touched(pixel).min(1),
            Self::InteriorSideAndCorner => size.borders_touched(pixel),
        }
    }
}

impl Local {
    pub fn new(offsets: Vec<Offset>, border: Border, groups: Groups) -> Self {
        Self { offsets, border, groups, share_taps: false, to_channels: 1, from_channels: 1 }
    }

    /// Each pixel reads its own counterpart.
    pub fn same_pixel(groups: Groups) -> Self {
        Self::new(vec![(0, 0)], Border::Clip, groups)
    }

    pub fn neighbours(border: Border, groups: Groups) -> Self {
        Self::new(within_moves(1), border, groups)
    }

    /// Every other pixel within `radius` rows and columns.
    pub fn square(radius: isize, border: Border, groups: Groups) -> Self {
        Self::new(within_square(radius).collect(), border, groups)
    }

    pub fn one_weight(self) -> Self {
        Self { share_taps: true, ..self }
    }

    pub fn between(self, from_channels: usize, to_channels: usize) -> Self {
        Self { from_channels, to_channels, ..self }
    }

    /// How far a tap reads, along a row or a column.
    pub fn reach(&self) -> usize {
        let far = |(down, right): &Offset| down.unsigned_abs().max(right.unsigned_abs());
        self.offsets.iter().map(far).max().unwrap_or(0)
    }

    /// The weight table's rows and columns.
    pub fn table(&self, size: Size) -> (usize, usize) {
        (
            self.to_channels * self.groups.count(size),
            self.from_channels * self.weights_per_channel(),
        )
    }

    fn weights_per_channel(&self) -> usize {
        if self.share_taps { 1 } else { self.offsets.len() }
    }

    /// The row of the table that a unit uses.
    pub fn row_of(&self, size: Size, unit: usize) -> usize {
        unit / size.pixels() * self.groups.count(size) + self.groups.of(size, unit % size.pixels())
    }

    /// Every wire, ordered by receiving unit and then by tap.
    pub fn connections(&self, size: Size) -> impl Iterator<Item = Connection> {
        (0..self.to_channels * size.pixels()).flat_map(move |to| self.connections_into(size, to))
    }

    pub fn connections_into(&self, size: Size, to: usize) -> impl Iterator<Item = Connection> {
        let pixel = to % size.pixels();
        let isolated = self.border == Border::Isolate && size.on_border(pixel);
        let offsets = if isolated { &[][..] } else { &self.offsets };
        let row = self.row_of(size, to) * self.table(size).1;
        (0..self.from_channels).flat_map(move |channel| {
            offsets.iter().enumerate().filter_map(move |(index, &offset)| {
                let tap = channel * offsets.len() + index;
                let weight = row + if self.share_taps { channel } else { tap };
                let from = channel * size.pixels() + size.shifted(pixel, offset)?;
                Some(Connection { to, from, tap, weight })
            })
        })
    }

    /// Which entries of the weight table any wire uses. The rest stay zero.
    pub fn live_weights(&self, size: Size) -> Vec<bool> {
        let (rows, columns) = self.table(size);
        let mut live = vec![false; rows * columns];
        // Where weights are shared, a board that has every kind of place uses them all.
        let across = 2 * self.reach() + 3;
        let size = match self.groups {
            Groups::EachPixel => size,
            _ => Size { rows: size.rows.min(across), columns: size.columns.min(across) },
        };
        self.connections(size).for_each(|connection| live[connection.weight] = true);
        live
    }
}

fn within_square(radius: isize) -> impl Iterator<Item = Offset> {
    let span = move || -radius..=radius;
    span()
        .flat_map(move |down| span().map(move |right| (down, right)))
        .filter(|&offset| offset != (0, 0))
}

/// Every other pixel within `radius` moves, the four nearest first.
pub fn within_moves(radius: isize) -> Vec<Offset> {
    let further = within_square(radius)
        .filter(|(down, right)| (2..=radius).contains(&(down.abs() + right.abs())));
    FOUR_WAY.into_iter().chain(further).collect()
}
