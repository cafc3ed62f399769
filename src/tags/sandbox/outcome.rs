//! Running a sandbox, and reading it out at any step.

use super::{Colour, Readout, Rule, Sandbox, Seeds, Through};
use crate::error::{Result, require};
use crate::grid::{Adjacency, Board, Position, Size};
use crate::tags::propagation::{Arrivals, TagRule, propagate};
use serde::Serialize;

pub struct Outcome {
    pub overview: SandboxOverview,
    readout: Readout,
    /// Whether any tag can enter each pixel.
    open: Vec<bool>,
    last_step: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SandboxOverview {
    /// By tag, then by pixel.
    pub arrivals: Vec<Arrivals>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SandboxFrame {
    pub step: usize,
    pub last_step: usize,
    /// For each pixel: 0 if it is dark, else 1, or under the readout `first` 1 + that tag's index.
    pub lit: Vec<u8>,
}

impl Outcome {
    pub fn of(sandbox: &Sandbox) -> Result<Self> {
        let (size, symbols) = Board::read_symbols(&sandbox.rows, &Colour::SYMBOLS)?;
        require(!sandbox.tags.is_empty(), "tags", "there must be at least one")?;
        let tags = (0..sandbox.tags.len()).map(|index| sandbox.spreader(index, size, &symbols));
        let tags = tags.collect::<Result<Vec<_>>>()?;
        let link = |&[from, to]: &[Position; 2]| {
            Ok([size.locate("links", from)?, size.locate("links", to)?])
        };
        let links = sandbox.links.iter().map(link).collect::<Result<Vec<_>>>()?;
        let mut adjacency = Adjacency::four_way(size).with_links(links);
        (adjacency.diagonals, adjacency.wraps) = (sandbox.diagonals, sandbox.wrap);
        let arrivals = propagate(&adjacency, &tags);
        Ok(Self {
            readout: sandbox.readout,
            open: (0..size.pixels()).map(|pixel| tags.iter().any(|tag| tag.open[pixel])).collect(),
            last_step: arrivals.iter().flatten().flatten().max().map_or(0, |&step| step as usize),
            overview: SandboxOverview { arrivals },
        })
    }

    /// At `step`, or at the end if that comes first.
    pub fn frame(&self, step: usize) -> SandboxFrame {
        let step = step.min(self.last_step);
        let read = |(pixel, &open): (usize, &bool)| {
            let so_far = |tag: &Arrivals| tag[pixel].filter(|&arrival| arrival as usize <= step);
            let mut arrivals = self.overview.arrivals.iter().map(so_far);
            match self.readout {
                Readout::Any => arrivals.any(|arrival| arrival.is_some()).into(),
                Readout::All => arrivals.all(|arrival| arrival.is_some()).into(),
                Readout::Untagged => (open && arrivals.all(|arrival| arrival.is_none())).into(),
                Readout::Last => arrivals.next_back().flatten().is_some().into(),
                Readout::First => {
                    let held = arrivals.zip(1..).filter_map(|(arrival, tag)| Some((arrival?, tag)));
                    held.min().map_or(0, |(_, tag)| tag)
                }
            }
        };
        let lit = self.open.iter().enumerate().map(read).collect();
        SandboxFrame { step, last_step: self.last_step, lit }
    }
}

impl Sandbox {
    fn spreader(&self, index: usize, size: Size, symbols: &[char]) -> Result<TagRule> {
        let tag = &self.tags[index];
        let field = |name: &str| format!("tags[{index}].{name}");
        let find = |colour| self.tags.iter().position(|other| other.colour == colour);
        let reason = "an earlier tag has it; there are four colours, and so at most four tags";
        require(find(tag.colour) == Some(index), &field("colour"), reason)?;
        let blocker = tag.blocked_by.and_then(find).filter(|&other| other != index);
        let reason = "must be the colour of another tag, or null";
        require(blocker.is_some() == tag.blocked_by.is_some(), &field("blocked_by"), reason)?;
        let painted = tag.painted.iter().map(|&position| size.locate(&field("painted"), position));
        let painted = painted.collect::<Result<_>>()?;

        let pixels = 0..size.pixels();
        let enters = |&symbol: &char| match tag.through {
            Through::On => symbol != '.',
            Through::Off => symbol == '.',
            Through::Any => true,
        };
        Ok(TagRule {
            seeds: match tag.seeds {
                Seeds::Border => size.border().collect(),
                Seeds::Painted => painted,
                Seeds::Colour => pixels.filter(|&at| symbols[at] == tag.colour.symbol()).collect(),
            },
            open: symbols.iter().map(enters).collect(),
            blockers: match self.rule {
                Rule::Independent | Rule::Retrace => Vec::new(),
                Rule::FirstClaim => (0..self.tags.len()).collect(),
                Rule::Blocked => blocker.into_iter().collect(),
            },
            retraces: (self.rule == Rule::Retrace && index > 0).then_some(0),
        })
    }
}
