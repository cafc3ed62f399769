//! A rule as a table: from a pixel's kind, its own state and its neighbours' to its next state.

use super::kinds::Kinds;
use crate::engine::neighbours;
use crate::error::{Error, Result, require};
use crate::grid::Offset;
use crate::net::{Link, Source, Wiring};
use crate::tasks::Sample;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A pixel's channels, rounded to on or off, as the bits of a byte.
pub type Bits = u8;
pub const MAX_CHANNELS: usize = Bits::BITS as usize;
/// How many readings of its neighbours a case holds.
const MAX_READINGS: usize = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct TableRow {
    /// The kind of pixel.
    pub pixel: String,
    /// For each channel, whether it is on.
    pub own: Vec<bool>,
    /// For each channel, how many neighbours are on. Read one by one, that is given for each
    /// neighbour in turn.
    pub neighbours: Vec<u8>,
    pub next: Vec<bool>,
    /// Whether it came up on boards like those of training. If not, nothing taught it `next`.
    pub seen: bool,
}

/// All that a pixel's next state depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    pub kind: u8,
    pub own: Bits,
    pub readings: [u8; MAX_READINGS],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub next: Bits,
    pub is_seen: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub channels: usize,
    pub offsets: Vec<Offset>,
    /// Whether only the number of neighbours that are on matters, and not which they are.
    pub counts: bool,
    /// In any other case a pixel stays as it is.
    pub entries: BTreeMap<Case, Entry>,
}

/// A board as a table reads it.
#[derive(Clone)]
pub struct Cells {
    pub kinds: Vec<u8>,
    /// By pixel and then by offset, the pixel that is read. One off the board is past the end.
    pub reads: Vec<u32>,
}

/// `state` is channel after channel.
pub fn rounded(state: &[f32], pixels: usize, threshold: f32) -> Vec<Bits> {
    let mut bits = vec![0; pixels];
    for (channel, plane) in state.chunks(pixels).enumerate() {
        bits.iter_mut()
            .zip(plane)
            .for_each(|(bits, &value)| *bits |= u8::from(value > threshold) << channel);
    }
    bits
}

impl Table {
    /// With no rows yet. `None` if a pixel holds or reads too much for one.
    pub fn empty(wiring: &Wiring, counts: bool) -> Option<Self> {
        let lateral = wiring.paths().filter(|path| path.from == Source::Previous);
        let mut lateral = lateral.filter_map(|path| {
            if let Link::Local(local) = &path.link { Some(&local.offsets) } else { None }
        });
        let offsets = wiring.rule.as_ref().map(|rule| &rule.shape.offsets).or(lateral.next());
        let mut table = Self {
            channels: wiring.output().parts[0].shape.channels(),
            offsets: offsets.into_iter().flatten().copied().filter(|&at| at != (0, 0)).collect(),
            counts,
            entries: BTreeMap::new(),
        };
        table.offsets.sort_unstable();
        (table.channels <= MAX_CHANNELS && table.readings() <= MAX_READINGS).then_some(table)
    }

    pub fn readings(&self) -> usize {
        self.channels * if self.counts { 1 } else { self.offsets.len() }
    }

    pub fn cells(&self, kinds: &Kinds, sample: &Sample) -> Cells {
        Cells { kinds: kinds.on_board(sample), reads: neighbours(sample.size, &self.offsets) }
    }

    pub fn around<'a>(&self, cells: &'a Cells, pixel: usize) -> &'a [u32] {
        &cells.reads[pixel * self.offsets.len()..][..self.offsets.len()]
    }

    pub fn case(&self, cells: &Cells, state: &[Bits], pixel: usize) -> Case {
        let (mut readings, stride) =
            ([0; MAX_READINGS], if self.counts { 0 } else { self.channels });
        for (tap, &other) in self.around(cells, pixel).iter().enumerate() {
            let bits = state.get(other as usize).unwrap_or(&0);
            (0..self.channels)
                .for_each(|channel| readings[tap * stride + channel] += bits >> channel & 1);
        }
        Case { kind: cells.kinds[pixel], own: state[pixel], readings }
    }

    pub fn next(&self, case: &Case) -> Bits {
        self.entries.get(case).map_or(case.own, |entry| entry.next)
    }

    pub fn to_rows(&self, kinds: &Kinds) -> Vec<TableRow> {
        let flags =
            |bits: Bits| (0..self.channels).map(|channel| bits >> channel & 1 == 1).collect();
        let row = |(case, entry): (&Case, &Entry)| TableRow {
            pixel: kinds.names().nth(case.kind.into()).unwrap_or_default().into(),
            own: flags(case.own),
            neighbours: case.readings[..self.readings()].into(),
            next: flags(entry.next),
            seen: entry.is_seen,
        };
        self.entries.iter().map(row).collect()
    }

    pub fn from_rows(wiring: &Wiring, kinds: &Kinds, rows: &[TableRow]) -> Result<Self> {
        let misfit = || Error::invalid("table", "is for another wiring or task");
        let counts = rows.iter().all(|row| row.neighbours.len() == row.own.len());
        let mut table =
            Self::empty(wiring, counts).filter(|_| wiring.can_settle()).ok_or_else(misfit)?;
        let bits =
            |flags: &[bool]| flags.iter().rev().fold(0, |bits, &on| bits << 1 | u8::from(on));
        for TableRow { pixel, own, neighbours, next, seen } in rows {
            let lengths = [table.channels, table.channels, table.readings()];
            require(
                [own.len(), next.len(), neighbours.len()] == lengths,
                "table",
                "has a row of the wrong length",
            )?;
            let kind = kinds.names().position(|name| name == pixel).ok_or_else(misfit)? as u8;
            let readings = std::array::from_fn(|index| neighbours.get(index).copied().unwrap_or(0));
            table.entries.insert(
                Case { kind, own: bits(own), readings },
                Entry { next: bits(next), is_seen: *seen },
            );
        }
        Ok(table)
    }
}
