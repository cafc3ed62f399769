//! A wiring's counts and outline, for results and diagrams.

use super::{BlockKind, Layout, Link, Parameter, Source, Wiring};
use crate::grid::Offset;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    /// Units outside the readout. A tied block counts once.
    pub neurons: usize,
    /// Weights that are wired to something, the readout's included.
    pub parameters: usize,
    pub blocks: Vec<BlockSummary>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BlockSummary {
    pub kind: BlockKind,
    pub units: usize,
    /// The shortest route from the input, in layers, and the longest. A tied block counts once.
    pub depth: usize,
    pub hierarchy: usize,
    pub paths: Vec<PathSummary>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PathSummary {
    /// A port's name, or "previous".
    pub from: String,
    /// How many of the block's units it feeds.
    pub units: usize,
    /// The offsets that each pixel reads, or none for a dense link.
    pub taps: Option<Vec<Offset>>,
}

impl Summary {
    pub fn of(wiring: &Wiring) -> Self {
        let hidden = wiring.blocks.iter().filter(|block| block.kind != BlockKind::Readout);
        let mut below = [0, 0];
        let blocks = wiring.blocks.iter().enumerate().map(|(index, block)| {
            let paths = || {
                block.parts.iter().flat_map(|part| part.paths.iter().map(move |path| (part, path)))
            };
            let routes = |kind: usize| {
                paths().map(
                    move |(_, path)| {
                        if path.from == Source::Previous { below[kind] + 1 } else { 1 }
                    },
                )
            };
            let [depth, hierarchy] =
                [routes(0).min(), routes(1).max()].map(|route| route.unwrap_or(1));
            below = [depth, hierarchy];
            let paths = paths().map(|(part, path)| {
                let from = wiring.true_source(index, path.from);
                let taps = match &path.link {
                    Link::Dense => None,
                    Link::Identity => Some(vec![(0, 0)]),
                    Link::Local(local) => Some(local.offsets.clone()),
                };
                PathSummary {
                    from: wiring.source_name(from).to_owned(),
                    units: part.shape.units(),
                    taps,
                }
            });
            BlockSummary {
                kind: block.kind,
                units: block.units(),
                depth,
                hierarchy,
                paths: paths.collect(),
            }
        });
        Self {
            neurons: hidden.map(|block| block.units()).sum::<usize>()
                + wiring
                    .rule
                    .as_ref()
                    .map_or(0, |rule| rule.shape.hidden * wiring.ports[0].shape.size().pixels()),
            parameters: Layout::of(wiring).parameters.iter().map(Parameter::live_count).sum(),
            blocks: blocks.collect(),
        }
    }
}
