//! Error by kind of pixel, pooled over boards.

use super::{LabelledBoard, PixelKind};
use crate::tasks::{Metrics, rate};

/// Pixels seen and pixels called wrongly, indexed by [`PixelKind`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub seen: [u64; 3],
    pub wrong: [u64; 3],
}

impl Tally {
    pub fn count(&mut self, kind: PixelKind, called_connected: bool) {
        self.seen[kind as usize] += 1;
        self.wrong[kind as usize] += u64::from(called_connected != (kind == PixelKind::Path));
    }

    pub fn count_board(&mut self, board: &LabelledBoard, calls: impl Iterator<Item = bool>) {
        for (pixel, called_connected) in calls.enumerate() {
            self.count(board.kind(pixel), called_connected);
        }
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
