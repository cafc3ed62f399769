//! One machine's part of a study.

use crate::error::{Error, Result, require};
use serde::{Deserialize, Serialize};

/// Part `index`, from 1, of `count`. Cells are dealt out in turn, and each keeps its search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
    const MOST: u32 = 10_000;

    pub fn holds(self, cell: usize) -> bool {
        cell % self.count as usize + 1 == self.index as usize
    }

    pub(super) fn validate(self) -> Result<Self> {
        let reason = format_args!("is {self}; K must be from 1 to N, and N at most {}", Self::MOST);
        require(
            (1..=self.count).contains(&self.index) && self.count <= Self::MOST,
            "shard",
            reason,
        )?;
        Ok(self)
    }
}

impl std::str::FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        numbers.ok_or(Error::invalid("shard", "must be K/N, as in 2/8"))?.validate()
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
