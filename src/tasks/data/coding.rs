//! How one plane of a user's values becomes a network's planes, and back.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Coding {
    /// Kinds of pixel. In an answer the first is unmarked, and of two kinds it is off.
    Kinds(Vec<f64>),
    /// Amounts from the first of these to the second, kept to 8 bits.
    Range([f64; 2]),
}

/// What a network sees of a packed value.
pub fn level(packed: u8) -> f32 {
    f32::from(packed) / 127.5 - 1.0
}

impl Coding {
    pub(super) fn is_sound(&self) -> bool {
        match self {
            Self::Kinds(kinds) => kinds.len() >= 2,
            Self::Range([low, high]) => low < high,
        }
    }

    pub fn input_planes(&self) -> usize {
        match self {
            Self::Kinds(kinds) if kinds.len() > 2 => kinds.len(),
            _ => 1,
        }
    }

    pub fn answer_planes(&self) -> usize {
        match self {
            Self::Kinds(kinds) => kinds.len().saturating_sub(1),
            Self::Range(_) => 0,
        }
    }

    /// Amounts a little outside the range are read as its ends. Those far outside are on another scale.
    pub fn admits(&self, value: f64) -> bool {
        match self {
            Self::Kinds(kinds) => kinds.contains(&value),
            Self::Range([low, high]) => (2.0 * low - high..=2.0 * high - low).contains(&value),
        }
    }

    /// The last `planes` planes for these values, or the index of one that it does not admit.
    pub fn encode(&self, values: &[f64], planes: usize) -> Result<Vec<u8>, usize> {
        if let Some(index) = values.iter().position(|&value| !self.admits(value)) {
            return Err(index);
        }
        Ok(match self {
            Self::Range([low, high]) => values
                .iter()
                .map(|value| ((value - low) / (high - low) * 255.0 + 0.5) as u8)
                .collect(),
            Self::Kinds(kinds) => {
                let plane =
                    |&kind| values.iter().map(move |&value| if value == kind { 255 } else { 0 });
                kinds[kinds.len() - planes..].iter().flat_map(plane).collect()
            }
        })
    }

    /// What a network sees of these values.
    pub fn inputs(&self, values: &[f64]) -> Result<Vec<f32>, usize> {
        Ok(self.encode(values, self.input_planes())?.into_iter().map(level).collect())
    }

    pub fn kinds(&self) -> &[f64] {
        if let Self::Kinds(kinds) = self { kinds } else { &[] }
    }
}

impl std::fmt::Display for Coding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Kinds(kinds) => write!(formatter, "{kinds:?}"),
            Self::Range([low, high]) => write!(formatter, "{} to {}", *low as f32, *high as f32),
        }
    }
}
