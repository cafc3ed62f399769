//! Edge-connected pixels: which on pixels does a path of on pixels join to the border?

mod drawing;
mod generator;
mod score;

pub use generator::{EdgeGenerator, EdgeSampler};
pub use score::{EdgeBreakdown, Tally};

use super::{Sample, signed};
use crate::grid::{Board, Size, UNREACHED, distances};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PixelKind {
    Off = 0,
    /// On, and joined to the border.
    Path = 1,
    /// On, and not joined to it.
    Distractor = 2,
}

impl PixelKind {
    pub fn of(on: bool, connected: bool) -> Self {
        match (on, connected) {
            (false, _) => Self::Off,
            (true, true) => Self::Path,
            (true, false) => Self::Distractor,
        }
    }
}

/// The board, and then its border. The paper's networks read only the first.
pub fn input_planes(board: &Board) -> Vec<f32> {
    let pixels = board.size.pixels();
    let mut planes = Vec::with_capacity(2 * pixels);
    planes.extend(signed(board.on.iter().copied()));
    planes.resize(2 * pixels, -1.0);
    board.size.border().for_each(|pixel| planes[pixels + pixel] = 1.0);
    planes
}

/// A board with its answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LabelledBoard {
    pub board: Board,
    distance: Vec<u16>,
}

impl LabelledBoard {
    pub fn new(board: Board) -> Self {
        let distance = distances(board.size, |pixel| board.on[pixel], board.size.border());
        Self { board, distance }
    }

    pub fn size(&self) -> Size {
        self.board.size
    }

    pub fn kind(&self, pixel: usize) -> PixelKind {
        PixelKind::of(self.board.on[pixel], self.distance[pixel] != UNREACHED)
    }

    /// Whether each pixel is tagged after `steps` steps. Border pixels are tagged at step 1.
    pub fn tagged_within(&self, steps: usize) -> impl Iterator<Item = bool> {
        let steps = steps.min(UNREACHED.into()) as u16;
        self.distance.iter().map(move |&distance| distance < steps)
    }

    pub fn tagged_at(&self, pixel: usize) -> Option<usize> {
        self.distance[pixel].checked_add(1).map(usize::from)
    }

    pub fn to_sample(&self) -> Sample {
        Sample {
            size: self.size(),
            inputs: input_planes(&self.board),
            targets: self.tagged_within(usize::MAX).collect(),
            mask: None,
            reached: Some(
                self.distance.iter().map(|distance| distance.saturating_add(1)).collect(),
            ),
        }
    }

    pub fn connected(&self) -> Board {
        Board { size: self.size(), on: self.tagged_within(usize::MAX).collect() }
    }

    /// The step at which the last pixel is tagged, or 1 if none is.
    pub fn length(&self) -> usize {
        // UNREACHED wraps to 0, below every real step.
        let last = self.distance.iter().map(|distance| distance.wrapping_add(1)).max();
        last.unwrap_or(0).max(1).into()
    }
}
