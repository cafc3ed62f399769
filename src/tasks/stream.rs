//! An endless, seekable sequence of generated boards.

use crate::deadline::Deadline;
use crate::grid::Size;
use crate::random::{Purpose, Random};

/// Quotas are filled over blocks of this many boards, so that the mix of boards does not depend
/// on the batch size, and any board can be found again from its index.
pub const BLOCK: usize = 1000;

/// After this many draws for one block, the rest of it ignores the quotas. Some settings can
/// never fill them.
const MAX_DRAWS: usize = 10 * BLOCK;

/// A block of larger boards would take tens of megabytes, so each is drawn again when it is wanted.
const MOST_PIXELS_KEPT: usize = 64 * 64;

/// Draws boards and keeps one block's quotas. Each block starts from a fresh clone.
pub trait Sampler: Clone + Send {
    type Board: Send;

    fn size(&self) -> Size;

    /// The board depends on `random` alone.
    fn draw(&mut self, random: &mut Random) -> Self::Board;

    /// Whether the quotas have room for `board`; if so, it is counted.
    fn admit(&mut self, board: &Self::Board) -> bool;
}

pub struct BoardStream<S: Sampler> {
    sampler: S,
    seed: u64,
    purpose: Purpose,
    block: Option<Block<S>>,
}

struct Block<S: Sampler> {
    index: u64,
    sampler: S,
    random: Random,
    draws: usize,
    /// What each board is drawn from, and the board if it is kept.
    boards: Vec<(Random, Option<S::Board>)>,
    /// The last one to be drawn again.
    redrawn: Option<S::Board>,
}

impl<S: Sampler> BoardStream<S> {
    pub fn new(sampler: S, seed: u64, purpose: Purpose) -> Self {
        Self { sampler, seed, purpose, block: None }
    }

    /// The board at `index`, or `None` if its block is not ready by the deadline. Asking again
    /// carries on from there.
    pub fn poll(&mut self, index: u64, deadline: Deadline) -> Option<&S::Board> {
        let wanted = index / BLOCK as u64;
        self.block.take_if(|block| block.index != wanted);
        let block = self.block.get_or_insert_with(|| Block {
            index: wanted,
            sampler: self.sampler.clone(),
            random: Random::new(self.seed, self.purpose, wanted),
            draws: 0,
            boards: Vec::with_capacity(BLOCK),
            redrawn: None,
        });
        block.fill(deadline).then(|| match &block.boards[(index % BLOCK as u64) as usize] {
            (_, Some(board)) => board,
            (random, None) => &*block.redrawn.insert(block.sampler.draw(&mut random.clone())),
        })
    }

    pub fn get(&mut self, index: u64) -> &S::Board {
        self.poll(index, Deadline::NEVER).expect("without a deadline the block is finished")
    }
}

impl<S: Sampler> Block<S> {
    fn fill(&mut self, deadline: Deadline) -> bool {
        while self.boards.len() < BLOCK {
            let random = self.random.clone();
            let board = self.sampler.draw(&mut self.random);
            self.draws += 1;
            if self.draws > MAX_DRAWS || self.sampler.admit(&board) {
                let is_kept = self.sampler.size().pixels() <= MOST_PIXELS_KEPT;
                self.boards.push((random, is_kept.then_some(board)));
            }
            if self.boards.len() == BLOCK {
                // Quotas fill with easy boards first.
                self.random.shuffle(&mut self.boards);
            } else if self.draws.is_multiple_of(8) && deadline.passed() {
                return false;
            }
        }
        true
    }
}
