//! Random boards, drawn as Larsen and Druckmann's released code draws them.

use super::drawing::Drawing;
use super::{LabelledBoard, PixelKind};
use crate::error::{Result, require, require_within};
use crate::grid::{Board, Size};
use crate::random::{Purpose, Random};
use crate::tasks::{BLOCK, Sampler};
use serde::{Deserialize, Serialize};

/// Smaller boards cannot hold paths long enough to fill the quotas.
const SMALLEST_BALANCED_SIDE: usize = 15;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct EdgeGenerator {
    /// The chance that a pixel starts a walk.
    pub seed_rate: f64,
    /// A walk's chances at each move; what is left over goes straight on.
    pub stop: f64,
    pub left: f64,
    pub right: f64,
    /// The chance that a link to the border is cut.
    pub cut: f64,
    /// The share of boards cut on the border itself; the rest are cut one pixel inside it.
    pub cut_on_border: f64,
    /// Each length up to this one is capped at an equal share of the boards. 0 caps none.
    pub balanced_lengths: u64,
}

impl Default for EdgeGenerator {
    fn default() -> Self {
        Self {
            seed_rate: 0.05,
            stop: 0.1,
            left: 0.125,
            right: 0.125,
            cut: 0.8,
            cut_on_border: 0.5,
            balanced_lengths: 24,
        }
    }
}

impl EdgeGenerator {
    pub(crate) fn validate(&self) -> Result<()> {
        let field = |name: &str| format!("task.generator.{name}");
        let chances = [
            ("seed_rate", self.seed_rate),
            ("left", self.left),
            ("right", self.right),
            ("cut", self.cut),
            ("cut_on_border", self.cut_on_border),
        ];
        for (name, chance) in chances {
            require_within(&field(name), chance, 0.0..=1.0)?;
        }
        // A walk that never stops could circle for ever.
        require_within(&field("stop"), self.stop, 0.01..=1.0)?;
        let sum = self.stop + self.left + self.right;
        let reason = format_args!("stop, left and right must add up to 1 or less, not {sum:.3}");
        let moves = [("stop", self.stop), ("left", self.left), ("right", self.right)];
        let largest = moves.into_iter().reduce(|a, b| if b.1 > a.1 { b } else { a });
        require(sum <= 1.0 + 1e-9, &field(largest.map_or("stop", |(name, _)| name)), reason)?;
        require_within(&field("balanced_lengths"), self.balanced_lengths, 0..=BLOCK as u64 - 1)
    }

    /// A board worth showing: of a few draws, the one that best mixes a long path with
    /// distractors while staying within `steps` steps.
    pub fn example(&self, side: usize, steps: usize, seed: u64) -> Board {
        let size = Size::square(side);
        let mut random = Random::new(seed, Purpose::Display, 0);
        let interest = |labelled: &LabelledBoard| {
            let distractors = (0..size.pixels())
                .filter(|&pixel| labelled.kind(pixel) == PixelKind::Distractor)
                .count();
            (labelled.length() <= steps, labelled.length() * distractors.min(side))
        };
        let draws = (10_000 / size.pixels()).max(1);
        let mut drawing = Drawing::new(self, size);
        let boards = (0..draws).map(|_| drawing.draw(&mut random));
        boards.max_by_key(interest).expect("there is at least one draw").board
    }
}

#[derive(Debug, Clone)]
pub struct EdgeSampler {
    drawing: Drawing,
    /// How many more boards of each capped length the block takes, from length 1.
    room: Vec<usize>,
}

impl EdgeSampler {
    pub fn new(generator: EdgeGenerator, side: usize) -> Self {
        let capped =
            if side < SMALLEST_BALANCED_SIDE { 0 } else { generator.balanced_lengths as usize };
        // Longer boards have no cap, but count as one more class.
        let room = vec![BLOCK.div_ceil(capped + 1); capped];
        Self { drawing: Drawing::new(&generator, Size::square(side)), room }
    }
}

impl Sampler for EdgeSampler {
    type Board = LabelledBoard;

    fn size(&self) -> Size {
        self.drawing.size
    }

    fn draw(&mut self, random: &mut Random) -> LabelledBoard {
        self.drawing.draw(random)
    }

    fn admit(&mut self, board: &LabelledBoard) -> bool {
        match self.room.get_mut(board.length() - 1) {
            Some(0) => false,
            Some(room) => {
                *room -= 1;
                true
            }
            None => true,
        }
    }
}
