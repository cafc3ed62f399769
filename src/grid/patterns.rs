//! Ready-made boards whose answer hangs on one long path.

use super::{Board, FOUR_WAY, Size, UNREACHED, distances};
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    /// One path from the border, winding inward.
    Spiral,
    /// One path from the border, sweeping back and forth.
    Snake,
    /// A ring joined to the border and broken once, around a ring that touches nothing.
    Ring,
    /// A solid square with one way in.
    Block,
}

impl Pattern {
    pub fn draw(self, side: usize) -> Board {
        let size = Size::square(side);
        match self {
            Self::Spiral => spiral(size),
            Self::Snake => snake(size),
            Self::Ring => ring(size),
            Self::Block => Board::from_fn(size, |pixel| pixel == 1 || !size.on_border(pixel)),
        }
    }

    /// A lone path is cut before its last quarter, so that copying the input is a wrong answer.
    pub fn draw_with_distractor(self, side: usize) -> Board {
        let mut board = self.draw(side);
        if matches!(self, Self::Spiral | Self::Snake) {
            let moves = distances(board.size, |pixel| board.on[pixel], board.size.border());
            let longest = moves.iter().filter(|&&moves| moves != UNREACHED).max();
            let cut = longest.map(|&longest| longest - longest / 4);
            board.on.iter_mut().zip(&moves).for_each(|(on, &moves)| *on &= Some(moves) != cut);
        }
        board
    }
}

fn spiral(size: Size) -> Board {
    let mut board = Board::empty(size);
    if size.rows < 3 {
        return board;
    }
    let mut pixel = size.pixel(1, 0);
    board.on[pixel] = true;
    // Go straight while that leaves a gap to the border and to earlier turns; else turn right.
    for heading in FOUR_WAY.into_iter().cycle().skip(1) {
        let mut moves = 0;
        while let Some(next) = size.shifted(pixel, heading).filter(|&next| {
            !size.on_border(next) && size.neighbours(next).all(|n| n == pixel || !board.on[n])
        }) {
            board.on[next] = true;
            pixel = next;
            moves += 1;
        }
        if moves < 2 {
            break;
        }
    }
    board
}

fn snake(size: Size) -> Board {
    Board::from_fn(size, |pixel| match size.position(pixel) {
        (1, 0) => true,
        _ if size.on_border(pixel) => false,
        (row, _) if row % 2 == 1 => true,
        (row, column) if row % 4 == 2 => column + 2 == size.columns,
        (_, column) => column == 1,
    })
}

fn ring(size: Size) -> Board {
    let side = size.rows;
    let (outer, middle) = ((side / 7).max(1), side / 2);
    let inner = outer + (side / 7).max(2);
    Board::from_fn(size, |pixel| {
        let (row, column) = size.position(pixel);
        let inset = row.min(column).min(side - 1 - row).min(side - 1 - column);
        let stem = row == middle && column < outer;
        // The gap is beside the stem, so tags must go the whole way round.
        let gap = row + 1 == middle && column == outer;
        stem || (inset == outer && !gap) || inset == inner
    })
}
