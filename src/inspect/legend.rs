//! Any grid task's boards as rows of characters, which is how the page draws and edits them.

use crate::error::Result;
use crate::experiment::Task;
use crate::grid::{Board, Size};
use crate::tasks::Sample;
use crate::tasks::data::{BoardsInfo, Coding, Form};
use crate::tasks::edge::LabelledBoard;
use serde::{Deserialize, Serialize};

/// For kinds of pixel that have no plain character of their own.
const SYMBOLS: &str = ".#ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/// How many amounts can be drawn of a plane that holds any in a range.
const LEVELS: usize = 4;
/// In an answer, a pixel that a mask leaves out.
const UNSCORED: char = '?';

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Legend {
    /// Each kind of pixel's character and name.
    pub kinds: Vec<(char, String)>,
    /// The characters that a board has exactly one of.
    pub unique: String,
    /// The character for each plane of the answer. `.` is unmarked.
    pub marks: String,
    pub is_one_row: bool,
    /// For the user's own task: what a network sees of each kind.
    #[serde(skip)]
    pub(super) seen: Vec<Vec<f32>>,
    /// And its value in each plane of the user's arrays.
    #[serde(skip)]
    pub(super) values: Vec<Vec<f64>>,
}

/// A board, and for a task that has no solver perhaps its answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Example {
    pub rows: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub answer: Option<Vec<String>>,
}

fn to_rows(size: Size, symbol: impl Fn(usize) -> char) -> Vec<String> {
    let row = |row| (0..size.columns).map(|column| symbol(size.pixel(row, column))).collect();
    (0..size.rows).map(row).collect()
}

impl Legend {
    pub fn of(task: &Task) -> Option<Self> {
        let named = |kinds: &[(char, &str)], unique: &str, marks: &str, is_one_row| Self {
            kinds: kinds.iter().map(|&(symbol, name)| (symbol, name.into())).collect(),
            unique: unique.into(),
            marks: marks.into(),
            is_one_row,
            seen: Vec::new(),
            values: Vec::new(),
        };
        match task {
            Task::Edge(_) => Some(named(&[('#', "on"), ('.', "off")], "", "o", false)),
            Task::Grid(task) => {
                let task = task.task();
                Some(named(task.legend, task.unique, task.answers, task.is_one_row))
            }
            _ if cfg!(feature = "training") => Self::of_own(task.own_boards()?),
            _ => None,
        }
    }

    /// A kind of pixel is one value of each plane. With too many of those, there is no legend.
    fn of_own(boards: &BoardsInfo) -> Option<Self> {
        let mut kinds = vec![Vec::new()];
        for coding in &boards.inputs {
            let values = match coding {
                Coding::Kinds(values) => values.clone(),
                Coding::Range([low, high]) => (0..LEVELS)
                    .map(|level| low + (high - low) * level as f64 / (LEVELS - 1) as f64)
                    .collect(),
            };
            if kinds.len() * values.len() > SYMBOLS.len() {
                return None;
            }
            let with = |value| kinds.iter().map(move |kind| [&kind[..], &[value]].concat());
            kinds = values.into_iter().flat_map(with).collect();
        }
        let written =
            |kind: &[f64]| char::from_u32(kind[0] as u32).filter(|_| boards.form == Form::Text);
        let are_plain = kinds.iter().all(|kind| written(kind).is_some_and(|it| it.is_ascii()));
        let entry = |(kind, spare): (&Vec<f64>, char)| {
            let numbers: Vec<_> = kind.iter().map(|&value| (value as f32).to_string()).collect();
            let name = written(kind).map_or(numbers.join(", "), String::from);
            (written(kind).filter(|_| are_plain).unwrap_or(spare), name)
        };
        let seen = |kind: &Vec<f64>| {
            let planes = boards.inputs.iter().zip(kind);
            planes
                .flat_map(|(coding, &value)| coding.inputs(&[value]).unwrap_or_default())
                .collect()
        };
        let marks = match boards.answer_planes() {
            1 => "o".into(),
            planes => SYMBOLS.chars().rev().take(planes.min(SYMBOLS.len() - 1)).collect(),
        };
        Some(Self {
            kinds: kinds.iter().zip(SYMBOLS.chars()).map(entry).collect(),
            unique: String::new(),
            marks,
            is_one_row: boards.size[0] == 1,
            seen: kinds.iter().map(seen).collect(),
            values: kinds,
        })
    }

    /// Its targets are empty if its answer is not known.
    pub fn sample(&self, task: &Task, Example { rows, answer }: &Example) -> Result<Sample> {
        let rows: Vec<_> = rows.iter().map(String::as_str).collect();
        match task {
            Task::Grid(named) => return Ok(named.task().sample(&named.task().read(&rows)?)),
            Task::Own(_) if cfg!(feature = "training") => {}
            _ => return Ok(LabelledBoard::new(Board::from_rows(&rows)?).to_sample()),
        }
        let (size, kinds) = self.kinds_in(&rows)?;
        let plane = |plane| kinds.iter().map(move |&kind| self.seen[kind][plane]);
        let answer: Vec<_> = answer.iter().flatten().flat_map(|row| row.chars()).collect();
        let answer = if answer.len() == size.pixels() { &answer[..] } else { &[] };
        let marked = |mark| answer.iter().map(move |&cell| cell == mark);
        Ok(Sample {
            size,
            inputs: (0..self.seen[0].len()).flat_map(plane).collect(),
            targets: self.marks.chars().flat_map(marked).collect(),
            mask: Some(answer.iter().map(|&cell| cell != UNSCORED).collect()),
            reached: None,
        })
    }

    fn symbols(&self) -> Vec<char> {
        self.kinds.iter().map(|&(symbol, _)| symbol).collect()
    }

    /// A board's size, and for each pixel the index of its kind.
    pub(super) fn kinds_in(&self, rows: &[&str]) -> Result<(Size, Vec<usize>)> {
        let symbols = self.symbols();
        let (size, cells) = Board::read_symbols(rows, &symbols)?;
        let kind = |cell: &char| symbols.iter().position(|symbol| symbol == cell).unwrap_or(0);
        Ok((size, cells.iter().map(kind).collect()))
    }

    /// The character of the kind that a network sees most nearly as these planes.
    fn nearest<'a>(&self, planes: impl Iterator<Item = &'a f32> + Clone) -> char {
        let gap = |seen: &Vec<f32>| -> f32 {
            seen.iter().zip(planes.clone()).map(|(a, b)| (a - b).abs()).sum()
        };
        let gaps = self.seen.iter().map(gap).zip(&self.kinds);
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map_or('.', |(_, kind)| kind.0)
    }

    /// For reading one of the task's boards from a file.
    #[cfg(feature = "training")]
    pub fn alphabet(&self, task: &Task) -> crate::grid::Alphabet {
        let numbers = |boards: &BoardsInfo| {
            let (legend, codings) = (self.clone(), boards.inputs.clone());
            let advice = match &codings[..] {
                [coding] => format!("this task's pixels are {coding}"),
                _ => format!("this task's boards have {} planes; save one as .npy", codings.len()),
            };
            let has_on_and_off = matches!(&codings[..], [coding] if matches!(coding.kinds(), [_, _] | [0.0, 1.0, ..]));
            let symbol_of = move |number| match &codings[..] {
                [coding] => Some(legend.nearest(coding.inputs(&[number]).ok()?.iter())),
                _ => None,
            };
            crate::grid::Numbers {
                symbol_of: std::sync::Arc::new(symbol_of),
                has_on_and_off,
                advice,
            }
        };
        let arrays = task.own_boards().filter(|boards| boards.form != Form::Text);
        crate::grid::Alphabet { symbols: Some(self.symbols()), numbers: arrays.map(numbers) }
    }

    /// One of the user's own boards, with each pixel as the kind that is nearest to it.
    pub fn example(&self, Sample { size, inputs, targets, mask, .. }: &Sample) -> Example {
        let pixels = size.pixels();
        let kind = |pixel: usize| self.nearest(inputs[pixel..].iter().step_by(pixels));
        let mark = |pixel: usize| {
            let mut planes = self.marks.chars().zip(targets[pixel..].iter().step_by(pixels));
            match mask.as_ref().is_none_or(|mask| mask[pixel]) {
                true => planes.find(|&(_, &on)| on).map_or('.', |(mark, _)| mark),
                false => UNSCORED,
            }
        };
        Example { rows: to_rows(*size, kind), answer: Some(to_rows(*size, mark)) }
    }
}
