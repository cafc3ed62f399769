//! Random chases, drawn as Larsen and Druckmann's released code draws them.

use super::{Chase, Race};
use crate::error::{Result, require_within};
use crate::grid::{Board, EIGHT_WAY, MAX_SIDE, Size};
use crate::random::{Purpose, Random};
use crate::tasks::{BLOCK, Sampler};
use serde::{Deserialize, Serialize};

/// A rectangle's corner keeps out of this many last rows and columns.
const MARGIN: usize = 3;
const MAX_RECTANGLES: u64 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct PreyGenerator {
    pub min_rectangles: u64,
    pub max_rectangles: u64,
    pub min_side: u64,
    pub max_side: u64,
    /// The chance that a barrier spreads to each of its eight neighbours.
    pub growth: f64,
    pub predators: u64,
    /// The largest share of a decision set that either answer may have.
    pub answer_cap: f64,
}

impl Default for PreyGenerator {
    fn default() -> Self {
        Self {
            min_rectangles: 2,
            max_rectangles: 4,
            min_side: 2,
            max_side: 7,
            growth: 0.15,
            predators: 3,
            answer_cap: 0.55,
        }
    }
}

impl PreyGenerator {
    pub(crate) const SMALLEST_SIDE: usize = MARGIN + 1;

    pub(crate) fn validate(&self, size: Size) -> Result<()> {
        let field = |name: &str| format!("task.generator.{name}");
        let counts = [
            ("max_rectangles", self.max_rectangles, 0..=MAX_RECTANGLES),
            ("min_rectangles", self.min_rectangles, 0..=self.max_rectangles),
            ("max_side", self.max_side, 1..=MAX_SIDE as u64),
            ("min_side", self.min_side, 1..=self.max_side),
            ("predators", self.predators, 0..=size.pixels() as u64 / 2),
        ];
        for (name, count, range) in counts {
            require_within(&field(name), count, range)?;
        }
        require_within(&field("growth"), self.growth, 0.0..=1.0)?;
        require_within(&field("answer_cap"), self.answer_cap, 0.5..=1.0)
    }

    fn draw(&self, size: Size, random: &mut Random) -> Chase {
        let mut barriers = self.barriers(size, random);
        let mut open = barriers.pixels_that_are(false);
        // Barriers that leave the animals no room give some pixels back.
        let predators = self.predators as usize;
        while open.len() < predators.max(1) {
            let pixel = random.below(size.pixels());
            open.extend(std::mem::take(&mut barriers.on[pixel]).then_some(pixel));
        }
        let [prey, shelter] = [(); 2].map(|()| open[random.below(open.len())]);
        let predators = (0..predators).map(|_| open.swap_remove(random.below(open.len())));
        Chase { barriers, prey, predators: predators.collect(), shelter }
    }

    fn barriers(&self, size: Size, random: &mut Random) -> Board {
        let mut board = Board::empty(size);
        let mut between = |low, high| low as usize + random.below((high - low) as usize + 1);
        for _ in 0..between(self.min_rectangles, self.max_rectangles) {
            let [rows, columns] = [size.rows, size.columns].map(|length| {
                let start = between(0, (length - MARGIN - 1) as u64);
                start..(start + between(self.min_side, self.max_side)).min(length - 1)
            });
            for row in rows {
                board.on[row * size.columns..][columns.clone()].fill(true);
            }
        }
        let mut growing = board.pixels_that_are(true);
        while let Some(pixel) = growing.pop() {
            if size.on_border(pixel) {
                continue;
            }
            for (down, right) in EIGHT_WAY {
                let next = pixel.wrapping_add_signed(down * size.columns as isize + right);
                if !board.on[next] && random.chance(self.growth) {
                    board.on[next] = true;
                    growing.push(next);
                }
            }
        }
        board
    }

    /// A chase worth showing: of a few draws, a close race that lasts a while, between sides that
    /// start far apart.
    pub fn example(&self, side: usize, seed: u64) -> Chase {
        let mut random = Random::new(seed, Purpose::Display, 0);
        let dullness = |chase: &Chase| match chase.race() {
            Race { prey: Some(prey), predators: Some(predators) } => {
                let apart = chase.distances_from(&chase.predators)[chase.prey];
                let crowding = 14u16.saturating_sub(apart);
                prey.abs_diff(predators).abs_diff(2) + prey.min(predators).abs_diff(9) + crowding
            }
            _ => u16::MAX,
        };
        let draws = (40_000 / (side * side)).max(1);
        let chases = (0..draws).map(|_| self.draw(Size::square(side), &mut random));
        chases.min_by_key(dullness).expect("there is at least one draw")
    }
}

#[derive(Debug, Clone)]
pub struct PreySampler {
    generator: PreyGenerator,
    size: Size,
    /// How many more boards of each answer the block takes, if it is a decision set.
    room: Option<[usize; 2]>,
}

impl PreySampler {
    /// Every board as it is drawn, for ranges.
    pub fn any(generator: PreyGenerator, side: usize) -> Self {
        Self { generator, size: Size::square(side), room: None }
    }

    /// For decisions: somebody can reach the shelter, and the answers are capped.
    pub fn balanced(generator: PreyGenerator, side: usize) -> Self {
        let room = (generator.answer_cap * BLOCK as f64).round() as usize;
        Self { room: Some([room; 2]), ..Self::any(generator, side) }
    }
}

impl Sampler for PreySampler {
    type Board = (Chase, Race);

    fn size(&self) -> Size {
        self.size
    }

    fn draw(&mut self, random: &mut Random) -> Self::Board {
        let chase = self.generator.draw(self.size, random);
        let race = chase.race();
        (chase, race)
    }

    fn admit(&mut self, (_, race): &Self::Board) -> bool {
        let Some(room) = &mut self.room else { return true };
        let room = &mut room[race.decision() as usize];
        let admitted = *room > 0 && race.prey.or(race.predators).is_some();
        *room -= usize::from(admitted);
        admitted
    }
}
