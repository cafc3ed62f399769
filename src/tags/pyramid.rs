//! Roelfsema's pyramid: tags also spread over coarser copies of the board, and so cross easy
//! regions in fewer steps.
//!
//! A unit stands for 3×3 units of the level below. It takes part only if all of those that hold an
//! on pixel take part, and are linked into one piece; so no unit has to look further than its nine.
//! It is linked to them, and to a neighbour at its own level if their on pixels touch. A tag
//! crosses one link a step.

use crate::grid::{Board, Size};
use crate::tasks::edge::LabelledBoard;
use serde::Serialize;
use std::collections::VecDeque;

const FAN: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pyramid {
    /// The board's own pixels first, and a single unit last.
    pub levels: Vec<PyramidLevel>,
    /// The step at which the last pixel is tagged, with the pyramid and without it.
    pub steps: usize,
    pub plain_steps: usize,
    /// The step at which each pixel is tagged without it.
    pub plain: Vec<Option<usize>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PyramidLevel {
    pub rows: usize,
    pub columns: usize,
    pub takes_part: Vec<bool>,
    /// The step at which each unit is tagged, if it ever is. Border pixels are at step 1.
    pub tagged_at: Vec<Option<usize>>,
}

/// A level's squares of pixels, whose units are numbered on from `first`.
#[derive(Clone, Copy)]
struct Level {
    board: Size,
    side: usize,
    first: usize,
}

impl Level {
    fn size(self) -> Size {
        Size {
            rows: self.board.rows.div_ceil(self.side),
            columns: self.board.columns.div_ceil(self.side),
        }
    }

    fn units(self) -> std::ops::Range<usize> {
        self.first..self.first + self.size().pixels()
    }

    fn unit_over(self, pixel: usize) -> usize {
        let (row, column) = self.board.position(pixel);
        self.first + self.size().pixel(row / self.side, column / self.side)
    }

    fn above(&self) -> Option<Self> {
        (self.units().len() > 1).then(|| Self {
            side: FAN * self.side,
            first: self.units().end,
            ..*self
        })
    }
}

/// The units of all levels.
struct Graph<'a> {
    board: &'a Board,
    takes_part: Vec<bool>,
    links: Vec<Vec<usize>>,
}

impl Graph<'_> {
    fn link(&mut self, a: usize, b: usize) {
        if a != b && self.takes_part[a] && self.takes_part[b] && !self.links[a].contains(&b) {
            self.links[a].push(b);
            self.links[b].push(a);
        }
    }

    fn link_neighbours(&mut self, level: Level) {
        let board = self.board;
        for pixel in self.board.pixels_that_are(true) {
            for next in board.size.neighbours(pixel).filter(|&next| board.on[next]) {
                self.link(level.unit_over(pixel), level.unit_over(next));
            }
        }
    }

    fn add_level(&mut self, below: Level, level: Level) {
        let mut occupied = vec![Vec::new(); level.units().len()];
        for pixel in self.board.pixels_that_are(true) {
            let (parts, part) =
                (&mut occupied[level.unit_over(pixel) - level.first], below.unit_over(pixel));
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        for (unit, parts) in level.units().zip(occupied) {
            self.takes_part[unit] = self.is_one_piece(&parts);
            parts.into_iter().for_each(|part| self.link(unit, part));
        }
        self.link_neighbours(level);
    }

    fn is_one_piece(&self, parts: &[usize]) -> bool {
        let mut piece = Vec::from_iter(parts.first().filter(|&&first| self.takes_part[first]));
        let joined =
            |piece: &[&usize], part| piece.iter().any(|&&member| self.links[member].contains(part));
        while let Some(part) =
            parts.iter().find(|part| !piece.contains(part) && joined(&piece, part))
        {
            piece.push(part);
        }
        !piece.is_empty() && piece.len() == parts.len()
    }

    fn spread(&self) -> Vec<Option<usize>> {
        let mut tagged_at = vec![None; self.links.len()];
        let sources = self.board.size.border().filter(|&pixel| self.board.on[pixel]);
        let mut front: VecDeque<_> = sources.map(|pixel| (pixel, 1)).collect();
        while let Some((unit, step)) = front.pop_front() {
            if tagged_at[unit].is_none() {
                tagged_at[unit] = Some(step);
                front.extend(self.links[unit].iter().map(|&next| (next, step + 1)));
            }
        }
        tagged_at
    }
}

impl Pyramid {
    pub fn on(board: &Board) -> Self {
        let pixels = Level { board: board.size, side: 1, first: 0 };
        let levels: Vec<_> = std::iter::successors(Some(pixels), Level::above).collect();
        let units = levels.iter().map(|level| level.units().len()).sum();
        let mut graph =
            Graph { board, takes_part: board.on.clone(), links: vec![Vec::new(); units] };
        graph.takes_part.resize(units, false);
        graph.link_neighbours(pixels);
        levels.windows(2).for_each(|pair| graph.add_level(pair[0], pair[1]));
        let tagged_at = graph.spread();
        let labelled = LabelledBoard::new(board.clone());
        let drawn = |level: &Level| PyramidLevel {
            rows: level.size().rows,
            columns: level.size().columns,
            takes_part: graph.takes_part[level.units()].to_vec(),
            tagged_at: tagged_at[level.units()].to_vec(),
        };
        Self {
            steps: tagged_at[pixels.units()].iter().flatten().copied().max().unwrap_or(1),
            plain_steps: labelled.length(),
            plain: pixels.units().map(|pixel| labelled.tagged_at(pixel)).collect(),
            levels: levels.iter().map(drawn).collect(),
        }
    }
}
