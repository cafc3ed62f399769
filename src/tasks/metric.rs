//! The figures that runs can be ranked by.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Metric {
    pub name: &'static str,
    pub is_higher_better: bool,
}

const fn lower(name: &'static str) -> Metric {
    Metric { name, is_higher_better: false }
}

const fn higher(name: &'static str) -> Metric {
    Metric { name, is_higher_better: true }
}

impl Metric {
    /// The share of pixels that are wrong.
    pub const ERROR: Self = lower("error");
    /// The share of boards with every pixel right.
    pub const SOLVED: Self = higher("solved");
    /// The same, on boards larger than any that it trained on.
    pub const SOLVED_LARGER: Self = higher("solved_larger");
    /// The share of boards on which the network settled, and its mean steps on a board.
    pub const SETTLED: Self = higher("settled");
    pub const STEPS: Self = lower("steps");
    pub const ACCURACY: Self = higher("accuracy");
    pub const RECONSTRUCTION: Self = lower("reconstruction_mse");
    pub const BY_KIND_OF_PIXEL: [Self; 4] =
        [lower("on_error"), lower("path_error"), lower("distractor_error"), lower("off_error")];

    pub fn named(name: &str) -> Option<Self> {
        let general = [
            Self::ERROR,
            Self::SOLVED,
            Self::SETTLED,
            Self::STEPS,
            Self::ACCURACY,
            Self::RECONSTRUCTION,
        ];
        general.into_iter().chain(Self::BY_KIND_OF_PIXEL).find(|metric| metric.name == name)
    }

    /// A score turned so that less is better. A missing one is the worst.
    pub fn badness(self, score: Option<f64>) -> f64 {
        score.map_or(f64::INFINITY, |score| if self.is_higher_better { -score } else { score })
    }
}
