//! Data sets, whether of images or of the user's own boards.

mod boards;
mod coding;
mod dataset;
mod order;

pub use boards::{BoardsInfo, Form};
pub use coding::Coding;
pub(super) use coding::level;
pub use dataset::Dataset;
#[cfg(feature = "training")]
pub(super) use dataset::pack;
pub use order::Order;

use crate::error::{Result, require_within};
use crate::grid::{MAX_SIDE, Size};
use serde::{Deserialize, Serialize};

pub(super) const MAX_IMAGES: u64 = 10_000_000;
pub(super) const MAX_CLASSES: usize = 256;

/// All that an experiment needs to know of a data set, and enough to recognise it again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct DataInfo {
    pub name: String,
    /// Of the packed images and labels, so that it does not depend on the files' format.
    pub sha256: String,
    pub rows: u64,
    pub columns: u64,
    /// How many images there are of each kind.
    pub train: u64,
    pub test: u64,
    pub classes: Vec<String>,
    /// For the user's own grid task, whose boards are packed as images of several planes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    #[cfg_attr(not(feature = "training"), serde(skip_deserializing))]
    pub boards: Option<BoardsInfo>,
}

impl DataInfo {
    pub fn mnist() -> Self {
        Self {
            name: "MNIST".into(),
            sha256: "da5de1426c6b27b0869c0b5133057f08d6bf775d0f5937ad6a91376d5fcd97e0".into(),
            rows: 28,
            columns: 28,
            train: 60_000,
            test: 10_000,
            classes: (0..10).map(|digit| digit.to_string()).collect(),
            boards: None,
        }
    }

    pub fn is_mnist(&self) -> bool {
        self.sha256 == Self::mnist().sha256
    }

    /// Whether they are the same images, whatever their files and classes are called.
    pub fn is_same(&self, other: &Self) -> bool {
        let counts =
            |info: &Self| (info.rows, info.columns, info.train, info.test, info.classes.len());
        self.sha256 == other.sha256 && counts(self) == counts(other) && self.boards == other.boards
    }

    pub fn size(&self) -> Size {
        Size { rows: self.rows as usize, columns: self.columns as usize }
    }

    /// How many values one image has.
    fn values(&self) -> usize {
        self.size().pixels() * self.boards.as_ref().map_or(1, BoardsInfo::planes)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let counts = [
            ("rows", self.rows, MAX_SIDE as u64),
            ("columns", self.columns, MAX_SIDE as u64),
            ("train", self.train, MAX_IMAGES),
            ("test", self.test, MAX_IMAGES),
            ("classes", self.classes.len() as u64, MAX_CLASSES as u64),
        ];
        counts.into_iter().try_for_each(|(name, count, most)| {
            require_within(&format!("task.data.{name}"), count, 1..=most)
        })?;
        self.boards.as_ref().map_or(Ok(()), |boards| boards.validate(self.size()))
    }
}

/// A file that was named, or one that was found in a folder and may have nothing to do with images.
pub struct DataPath {
    pub name: String,
    pub is_from_folder: bool,
}

pub struct Reading {
    pub data: Dataset,
    /// What was understood, in one line.
    pub summary: String,
}
