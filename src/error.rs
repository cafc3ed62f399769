//! The one error type, and the range checks that produce it.

use std::fmt::Display;
use std::ops::RangeInclusive;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// Something the user supplied is wrong. `field` says where, in their terms.
    #[error("{field}: {reason}")]
    Invalid { field: String, reason: String },
    /// An engine failed on valid input.
    #[error("the engine failed: {0}")]
    Engine(String),
    /// The GPU is missing, too small or lost. A run then goes on without it.
    #[error("the GPU cannot be used: {0}")]
    Gpu(String),
    /// The module that the first picture waits for has no studies, own tasks or wiring documents.
    /// The page then asks the one that trains.
    #[error("this module leaves that out")]
    LeftOut,
}

impl Error {
    pub fn invalid(field: impl Into<String>, reason: impl Display) -> Self {
        Self::Invalid { field: abridged(field.into()), reason: abridged(reason.to_string()) }
    }

    pub(crate) fn gpu(cause: impl Display) -> Self {
        Self::Gpu(cause.to_string())
    }

    /// Adds to the reason.
    pub fn explained(self, more: impl Display) -> Self {
        match self {
            Self::Invalid { field, reason } => Self::invalid(field, format!("{reason}; {more}")),
            other => other,
        }
    }

    /// Places the error inside a file, line or enclosing field.
    pub fn within(self, place: impl Display) -> Self {
        match self {
            Self::Invalid { field, reason } => Self::invalid(format!("{place}: {field}"), reason),
            other => other,
        }
    }
}

/// A message quotes its input, which can be megabytes long.
fn abridged(mut text: String) -> String {
    const ENDS: usize = 1000;
    let start = text.char_indices().nth(ENDS).map(|(at, _)| at);
    let end = text.char_indices().nth_back(ENDS).map(|(at, _)| at);
    if let Some((start, end)) = start.zip(end).filter(|(start, end)| start < end) {
        text.replace_range(start..end, " … ");
    }
    text
}

pub(crate) fn require(holds: bool, field: &str, reason: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(field, reason)) }
}

pub(crate) fn require_within<T: PartialOrd + Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    require(
        range.contains(&value),
        field,
        format_args!("must be from {low} to {high}, not {value}"),
    )
}
