//! How the user's own boards were written, and so how they are packed.

use super::Coding;
use crate::error::{Result, require, require_within};
use crate::grid::{MAX_CHANNELS, Size};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct BoardsInfo {
    /// The rows and columns that hold every board but those for testing.
    pub size: [usize; 2],
    pub form: Form,
    /// Whether the inputs were `[board, row, column, plane]`, which a shape alone cannot always say.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub planes_last: bool,
    /// One for each plane that the files have.
    pub inputs: Vec<Coding>,
    pub answers: Vec<Coding>,
}

/// How the answers were written, and so how a network's are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// Rows of characters, whose code points are the values.
    Text,
    /// Arrays of `[board, row, column]`.
    NoPlanes,
    PlanesFirst,
    PlanesLast,
}

impl BoardsInfo {
    pub fn input_planes(&self) -> usize {
        self.inputs.iter().map(Coding::input_planes).sum()
    }

    pub fn answer_planes(&self) -> usize {
        self.answers.iter().map(Coding::answer_planes).sum()
    }

    /// How many planes a packed board has.
    pub fn planes(&self) -> usize {
        self.input_planes() + self.answer_planes() + 1
    }

    pub(crate) fn validate(&self, largest: Size) -> Result<()> {
        let field = |name| format!("task.data.boards.{name}");
        let are_sound = self.inputs.iter().all(Coding::is_sound)
            && self.answers.iter().all(|coding| coding.is_sound() && coding.answer_planes() > 0);
        require(are_sound, &field("inputs"), "each plane needs two values or more")?;
        require_within(&field("inputs"), self.input_planes(), 1..=MAX_CHANNELS)?;
        require_within(&field("answers"), self.answer_planes(), 1..=MAX_CHANNELS)?;
        require_within(&field("size"), self.size[0], 1..=largest.rows)?;
        require_within(&field("size"), self.size[1], 1..=largest.columns)
    }
}
