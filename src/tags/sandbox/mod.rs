//! The paper's five choices for generalised tags, as a document that the Tags lab edits.

mod document;
mod outcome;

pub use document::{SandboxPreset, presets};
pub use outcome::{Outcome, SandboxFrame, SandboxOverview};

use crate::grid::Position;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Sandbox {
    pub version: u64,
    pub question: Option<Question>,
    /// `.` is off, `#` is on, and a colour's initial is on with that colour.
    pub rows: Vec<String>,
    /// An earlier tag wins a tie.
    pub tags: Vec<Tag>,
    pub diagonals: bool,
    pub wrap: bool,
    pub links: Vec<[Position; 2]>,
    pub rule: Rule,
    pub readout: Readout,
}

/// What the readout is asked, and what it means if it lights some pixel, or none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub asks: String,
    pub some: String,
    pub none: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Tag {
    /// It names the tag.
    pub colour: Colour,
    pub seeds: Seeds,
    #[serde(default)]
    pub painted: Vec<Position>,
    pub through: Through,
    /// Under the rule `blocked`.
    #[serde(default)]
    pub blocked_by: Option<Colour>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Colour {
    Blue,
    Amber,
    Green,
    Magenta,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Seeds {
    Border,
    Painted,
    /// Wherever the input has the tag's colour.
    Colour,
}

/// The pixels that a tag can enter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Through {
    On,
    Off,
    Any,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Independent,
    /// A tag enters only pixels that no other holds.
    FirstClaim,
    /// A tag keeps out of the pixels that its `blocked_by` holds.
    Blocked,
    /// Later tags go back along the first one's arrival times.
    Retrace,
}

/// Which pixels light up, each from its own input and tags alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Readout {
    Any,
    All,
    /// Those that a tag could enter, and none has.
    Untagged,
    /// As `any`, in the colour of the tag that came first.
    First,
    /// Those that hold the last tag in the list.
    Last,
}

impl Colour {
    const SYMBOLS: [char; 6] = ['b', 'a', 'g', 'm', '#', '.'];

    fn symbol(self) -> char {
        Self::SYMBOLS[self as usize]
    }
}
