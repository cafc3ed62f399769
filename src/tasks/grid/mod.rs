//! Tasks on boards of characters. Each is one file, and one row of [`TASKS`].

mod loops;
mod maze;
mod parity;
mod territory;
mod trace;

use super::{Sample, signed};
use crate::error::{Error, Result, require};
use crate::grid::{Board, Size, distances};
use crate::random::Random;
use std::collections::BTreeMap;

pub const TASKS: &[&GridTask] =
    &[&maze::TASK, &loops::TASK, &trace::TASK, &territory::TASK, &parity::TASK];

/// The numbers that a generator takes, by name. Each is a chance, from 0 to 1.
pub type Chances = BTreeMap<String, f64>;

pub struct GridTask {
    pub name: &'static str,
    /// What the page asks of one of its boards.
    pub question: &'static str,
    /// What its preset learns.
    pub about: &'static str,
    /// Each kind of pixel's character and name.
    pub legend: &'static [(char, &'static str)],
    /// The characters that a board has exactly one of.
    pub unique: &'static str,
    /// For each input plane, the characters that it is on at.
    pub planes: &'static [&'static str],
    /// For each plane of the answer, the character that marks it. `.` is unmarked.
    pub answers: &'static str,
    /// Whether `task.size` is the length of a single row.
    pub is_one_row: bool,
    /// The generator's chances, and what they are unless changed.
    pub chances: &'static [(&'static str, f64)],
    pub generate: fn(Size, &Chances, &mut Random) -> Vec<char>,
    /// An ordinary, exact algorithm.
    pub solve: fn(&Grid) -> Vec<char>,
    /// Tells a drawn board that its generator could never give.
    pub beyond: fn(&Grid) -> Option<Beyond>,
    /// A hand-derived rule that a network can be taught one step at a time.
    pub teacher: Option<Teacher>,
    /// Where its preset departs from the rule network's usual recipe, as JSON.
    pub preset: &'static str,
}

/// What sets a board apart from all that its task has, and the task that has such boards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Beyond {
    pub has: &'static str,
    pub task: &'static str,
}

#[derive(Clone, Copy)]
pub struct Teacher {
    pub channels: usize,
    /// From a state to the next. A pixel's channels are its bits, and all start off.
    pub step: fn(&Grid, &[u8]) -> Vec<u8>,
}

/// A board of characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    pub size: Size,
    pub cells: Vec<char>,
}

impl Grid {
    pub fn to_rows(&self) -> Vec<String> {
        self.cells.chunks(self.size.columns).map(String::from_iter).collect()
    }

    /// The fewest moves to each pixel from any that shows `start`, around the walls, `#`.
    pub fn distances_from(&self, start: char) -> Vec<u16> {
        let starts = (0..self.cells.len()).filter(|&pixel| self.cells[pixel] == start);
        distances(self.size, |pixel| self.cells[pixel] != '#', starts)
    }
}

/// Walls at random, and each of `pieces` on a pixel of its own.
fn scattered(size: Size, open: f64, pieces: &str, random: &mut Random) -> Vec<char> {
    let mut cells: Vec<_> =
        (0..size.pixels()).map(|_| if random.chance(open) { '.' } else { '#' }).collect();
    place(&mut cells, (0..size.pixels()).collect(), pieces, random);
    cells
}

/// Puts each of `pieces` on another of the `places`.
fn place(cells: &mut [char], mut places: Vec<usize>, pieces: &str, random: &mut Random) {
    for piece in pieces.chars() {
        cells[places.swap_remove(random.below(places.len()))] = piece;
    }
}

pub fn find(name: &str) -> Option<&'static GridTask> {
    TASKS.iter().copied().find(|task| task.name.eq_ignore_ascii_case(name.trim()))
}

impl GridTask {
    /// For the fields that a task leaves out.
    const PLAIN: Self = Self {
        name: "",
        question: "",
        about: "",
        legend: &[],
        unique: "",
        planes: &[],
        answers: "o",
        is_one_row: false,
        chances: &[],
        generate: |size, _, _| vec!['.'; size.pixels()],
        solve: |grid| vec!['.'; grid.cells.len()],
        beyond: |_| None,
        teacher: None,
        preset: "{}",
    };

    pub fn size(&self, side: usize) -> Size {
        Size { rows: if self.is_one_row { 1 } else { side }, columns: side }
    }

    pub fn symbols(&self) -> Vec<char> {
        self.legend.iter().map(|&(symbol, _)| symbol).collect()
    }

    pub fn draw(&self, size: Size, chances: &Chances, random: &mut Random) -> Grid {
        Grid { size, cells: (self.generate)(size, chances, random) }
    }

    pub fn read(&self, rows: &[&str]) -> Result<Grid> {
        let legend = |error: Error| {
            let kinds: Vec<_> =
                self.legend.iter().map(|(symbol, name)| format!("{symbol} is {name}")).collect();
            error.explained(format_args!("in the {} task, {}", self.name, kinds.join(", ")))
        };
        let (size, cells) = Board::read_symbols(rows, &self.symbols()).map_err(legend)?;
        for symbol in self.unique.chars() {
            let count = cells.iter().filter(|&&cell| cell == symbol).count();
            require(
                count == 1,
                "rows",
                format_args!("there must be one {symbol}, and there are {count}"),
            )
            .map_err(legend)?;
        }
        Ok(Grid { size, cells })
    }

    pub fn answer(&self, grid: &Grid) -> Grid {
        Grid { size: grid.size, cells: (self.solve)(grid) }
    }

    /// The board whose answer has most of its rarest mark. There must be at least one.
    pub fn most_marked(&self, grids: impl Iterator<Item = Grid>) -> Grid {
        let rarest = |grid: &Grid| {
            let answer = (self.solve)(grid);
            self.answers.chars().map(|mark| answer.iter().filter(|&&it| it == mark).count()).min()
        };
        grids.max_by_key(rarest).expect("the caller gives some")
    }

    pub fn inputs(&self, grid: &Grid) -> Vec<f32> {
        let mut planes = Vec::with_capacity(self.planes.len() * grid.cells.len());
        for symbols in self.planes {
            let symbols: Vec<_> = symbols.chars().collect();
            planes.extend(signed(grid.cells.iter().map(|cell| symbols.contains(cell))));
        }
        planes
    }

    pub fn sample(&self, grid: &Grid) -> Sample {
        let answer = (self.solve)(grid);
        let targets =
            self.answers.chars().flat_map(|mark| answer.iter().map(move |&cell| cell == mark));
        Sample {
            size: grid.size,
            inputs: self.inputs(grid),
            targets: targets.collect(),
            mask: None,
            reached: None,
        }
    }
}

impl Teacher {
    /// How far what a network is shown strays from 0 and 1, so that it learns to pull its own
    /// mistakes back.
    const NOISE: f32 = 0.05;

    /// Every state of the rule on this board, until it settles.
    pub fn states(self, grid: &Grid) -> Vec<Vec<u8>> {
        let next = |state: &Vec<u8>| Some((self.step)(grid, state)).filter(|next| next != state);
        std::iter::successors(Some(vec![0; grid.cells.len()]), next).collect()
    }

    /// One step at random: the inputs are followed by the state before it, and the target is the
    /// state after it.
    pub fn lesson(self, task: &GridTask, grid: &Grid, random: &mut Random) -> Sample {
        let states = self.states(grid);
        let step = random.below(states.len());
        let planes = |step: usize| {
            let state = &states[step.min(states.len() - 1)];
            (0..self.channels)
                .flat_map(move |channel| state.iter().map(move |bits| bits >> channel & 1 == 1))
        };
        let mut inputs = task.inputs(grid);
        inputs.extend(planes(step).map(|on| f32::from(on) + Self::NOISE * random.bell()));
        Sample {
            size: grid.size,
            inputs,
            targets: planes(step + 1).collect(),
            mask: None,
            reached: None,
        }
    }
}
