//! Links between nearby pixels of two boards of the same size.

use crate::grid::{FOUR_WAY, Offset, Size};

#[derive(Debug, Clone, PartialEq)]
pub struct Local {
    /// The taps: where each pixel reads, relative to itself.
    pub offsets: Vec<Offset>,
    pub border: Border,
    /// Which pixels share their weights.
    pub groups: Groups,
    /// Whether one weight serves all of a pixel's taps.
    pub share_taps: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Border {
    /// Border pixels use the taps that land on the board.
    Clip,
    /// Border pixels read nothing.
    Isolate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Groups {
    EachPixel,
    /// Interior, then border. A network shared like this fits any board.
    InteriorAndBorder,
    /// Interior, side, then corner.
    InteriorSideAndCorner,
}

/// One wire. Its weight is an index into a `[groups, taps]` table.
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
            Self::InteriorAndBorder => 2,
            Self::InteriorSideAndCorner => 3,
        }
    }

    pub fn of(self, size: Size, pixel: usize) -> usize {
        match self {
            Self::EachPixel => pixel,
            Self::InteriorAndBorder => size.borders_touched(pixel).min(1),
            Self::InteriorSideAndCorner => size.borders_touched(pixel),
        }
    }
}

impl Local {
    /// Each pixel reads its own counterpart.
    pub fn same_pixel(groups: Groups) -> Self {
        Self { offsets: vec![(0, 0)], border: Border::Clip, groups, share_taps: false }
    }

    pub fn neighbours(border: Border, groups: Groups) -> Self {
        Self { offsets: FOUR_WAY.into(), border, groups, share_taps: false }
    }

    /// Every other pixel within `radius` rows and columns.
    pub fn square(radius: isize, border: Border, groups: Groups) -> Self {
        let span = || -radius..=radius;
        let square = span().flat_map(|down| span().map(move |right| (down, right)));
        let offsets = square.filter(|&offset| offset != (0, 0)).collect();
        Self { offsets, border, groups, share_taps: false }
    }

    pub fn one_weight(self) -> Self {
        Self { share_taps: true, ..self }
    }

    /// The weight table's columns.
    pub fn weights_per_group(&self) -> usize {
        if self.share_taps { 1 } else { self.offsets.len() }
    }

    /// Every wire, ordered by receiving pixel and then by tap.
    pub fn connections(&self, size: Size) -> impl Iterator<Item = Connection> {
        (0..size.pixels()).flat_map(move |to| self.connections_into(size, to))
    }

    pub fn connections_into(&self, size: Size, to: usize) -> impl Iterator<Item = Connection> {
        let isolated = self.border == Border::Isolate && size.on_border(to);
        let taps = if isolated { &[][..] } else { &self.offsets };
        let row = self.groups.of(size, to) * self.weights_per_group();
        taps.iter().enumerate().filter_map(move |(tap, &offset)| {
            let weight = row + if self.share_taps { 0 } else { tap };
            Some(Connection { to, from: size.shifted(to, offset)?, tap, weight })
        })
    }

    /// Which entries of the weight table any wire uses. The rest stay zero.
    pub fn live_weights(&self, size: Size) -> Vec<bool> {
        let mut live = vec![false; self.groups.count(size) * self.weights_per_group()];
        self.connections(size).for_each(|connection| live[connection.weight] = true);
        live
    }
}
