//! Error by kind of pixel and by length of board, pooled over boards.

use super::{LabelledBoard, PixelKind};
use crate::tasks::{Metrics, rate};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Pixels seen and pixels called wrongly, indexed by [`PixelKind`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub seen: [u64; 3],
    pub wrong: [u64; 3],
}

impl Tally {
    /// Says whether the call was wrong.
    pub fn count(&mut self, kind: PixelKind, called_connected: bool) -> bool {
        let wrong = called_connected != (kind == PixelKind::Path);
        self.seen[kind as usize] += 1;
        self.wrong[kind as usize] += u64::from(wrong);
        wrong
    }

    /// Says how many of the calls were wrong.
    pub fn count_board(&mut self, board: &LabelledBoard, calls: impl Iterator<Item = bool>) -> u64 {
        calls.enumerate().map(|(pixel, call)| u64::from(self.count(board.kind(pixel), call))).sum()
    }

    /// The same pixels, had every one been called off.
    pub fn all_off(&self) -> Self {
        self.with_only_wrong(PixelKind::Path)
    }

    /// The same pixels, had every on pixel been called connected.
    pub fn all_connected(&self) -> Self {
        self.with_only_wrong(PixelKind::Distractor)
    }

    fn with_only_wrong(&self, kind: PixelKind) -> Self {
        let mut wrong = [0; 3];
        wrong[kind as usize] = self.seen[kind as usize];
        Self { seen: self.seen, wrong }
    }

    pub fn metrics(&self) -> Metrics {
        use PixelKind::{Distractor, Off, Path};
        let pools: [(&str, &[PixelKind]); 5] = [
            ("error", &[Off, Path, Distractor]),
            ("on_error", &[Path, Distractor]),
            ("path_error", &[Path]),
            ("distractor_error", &[Distractor]),
            ("off_error", &[Off]),
        ];
        let pooled = |(name, kinds): (&str, &[PixelKind])| {
            let sum = |counts: [u64; 3]| kinds.iter().map(|&kind| counts[kind as usize]).sum();
            (name.to_owned(), rate(sum(self.wrong), sum(self.seen)))
        };
        pools.into_iter().map(pooled).collect()
    }
}

/// The share of pixels wrong on the boards of one length.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LengthError {
    pub length: usize,
    pub boards: u64,
    pub error: f64,
    /// With as many steps as the network has.
    pub tags_error: f64,
}

/// By length: boards, pixels, pixels wrong, and pixels that tags get wrong.
#[derive(Debug, Clone, Default)]
pub struct LengthTally(BTreeMap<usize, [u64; 4]>);

impl LengthTally {
    pub fn count(&mut self, length: usize, pixels: u64, wrong: u64, wrong_by_tags: u64) {
        let sums = self.0.entry(length).or_default();
        sums.iter_mut().zip([1, pixels, wrong, wrong_by_tags]).for_each(|(sum, more)| *sum += more);
    }

    pub fn errors(&self) -> Vec<LengthError> {
        let error =
            |(&length, &[boards, pixels, wrong, by_tags]): (&usize, &[u64; 4])| LengthError {
                length,
                boards,
                error: rate(wrong, pixels),
                tags_error: rate(by_tags, pixels),
            };
        self.0.iter().map(error).collect()
    }
}
