//! Error by kind of pixel and by length of board, pooled over boards.

use super::PixelKind;
use crate::tasks::{Breakdown, LengthError, Metrics, Sample, Scores, rate};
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

/// The network beside tag propagation, by kind of pixel and by length of board.
#[derive(Default)]
pub struct EdgeBreakdown {
    /// The steps that tags get.
    depth: usize,
    network: Tally,
    tags: Tally,
    /// By length: boards, pixels, pixels wrong, and pixels that tags get wrong.
    by_length: BTreeMap<usize, [u64; 4]>,
}

impl EdgeBreakdown {
    pub fn new(depth: usize) -> Self {
        Self { depth, ..Self::default() }
    }
}

impl Breakdown for EdgeBreakdown {
    fn count(&mut self, sample: &Sample, calls: &[bool]) {
        let (mut wrong, mut by_tags) = (0, 0);
        for (pixel, is_tagged) in sample.reached_within(self.depth).enumerate() {
            let kind = PixelKind::of(sample.inputs[pixel] > 0.0, sample.targets[pixel]);
            wrong += u64::from(self.network.count(kind, calls[pixel]));
            by_tags += u64::from(self.tags.count(kind, is_tagged));
        }
        let steps = sample.reached.iter().flatten().filter(|&&step| step < u16::MAX);
        let sums = self.by_length.entry(steps.max().map_or(1, |&last| last.into())).or_default();
        sums.iter_mut()
            .zip([1, calls.len() as u64, wrong, by_tags])
            .for_each(|(sum, more)| *sum += more);
    }

    fn add_to(&mut self, (metrics, baselines): &mut Scores) {
        let (network, tags) = (std::mem::take(&mut self.network), std::mem::take(&mut self.tags));
        metrics.extend(network.metrics());
        for (name, tally) in
            [("tags", tags), ("all_off", tags.all_off()), ("all_connected", tags.all_connected())]
        {
            baselines.entry(name.into()).or_default().extend(tally.metrics());
        }
    }

    fn error_by_length(&self) -> Vec<LengthError> {
        let error =
            |(&length, &[boards, pixels, wrong, by_tags]): (&usize, &[u64; 4])| LengthError {
                length,
                boards,
                error: rate(wrong, pixels),
                tags_error: rate(by_tags, pixels),
            };
        self.by_length.iter().map(error).collect()
    }
}
