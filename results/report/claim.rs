//! One row of the results: what a paper says, what we measure, and the verdict that follows.

use crate::link::Link;
use crate::runs::{Cell, Sample, command};
use serde::Serialize;

pub const VERDICTS: &str = "A claim is reproduced if its rule holds. If not, it is not reached at \
    this budget where we trained on fewer samples than the paper, over all seeds, and otherwise it \
    is not reproduced; so is one for which the paper gives no budget. Our value is the best seed's, chosen on validation boards, where the paper \
    gives its best, and else the mean; the range over seeds follows in brackets. A dagger (†) marks \
    networks that were at first told what each step can reach, which the paper's were not.";

/// The source of a row that is not the paper's.
pub const CONTROL: &str = "Control";

#[derive(Clone, Copy, Serialize)]
pub enum Rule {
    #[serde(rename = "close")]
    Close,
    #[serde(rename = "no worse")]
    NoWorse,
    #[serde(rename = "beats")]
    Beats,
    #[serde(rename = "matches")]
    Matches,
    #[serde(rename = "compromise")]
    Compromise,
    #[serde(rename = "same")]
    Same,
}

pub fn rules() -> [(Rule, &'static str); 6] {
    [
        (Rule::Close, "Ours is within a fiftieth of the paper's value."),
        (Rule::NoWorse, "Our best run is at least as good as the value given."),
        (
            Rule::Beats,
            "In every comparison listed, one mean is ahead by more than twice the standard error of \
             the difference. With one seed a side, it is simply ahead.",
        ),
        (Rule::Matches, "Our best run's error is at most 0.01 points above that of tags."),
        (
            Rule::Compromise,
            "Our best run misses fewer path pixels than tags, and calls over 1% of distractors \
             connected.",
        ),
        (Rule::Same, "Ours is the paper's value."),
    ]
}

/// Samples in each run, and runs.
#[derive(Clone, Copy)]
pub struct Budget(pub u64, pub u64);

pub fn percent(fraction: f64) -> String {
    format!("{}%", three_digits(100.0 * fraction))
}

/// A difference between two percentages.
pub fn points(fraction: f64) -> String {
    format!("{} points", three_digits(100.0 * fraction))
}

pub fn three_digits(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    format!("{value:.*}", decimals.max(0.0) as usize)
}

pub fn samples(count: u64) -> String {
    match count {
        1_000_000.. => format!("{}M", (count as f64 / 1e4).round() / 100.0),
        _ => format!("{}K", count as f64 / 1e3),
    }
}

impl Budget {
    fn of(cell: &Cell) -> Self {
        Self(cell.experiment.training_samples() + cell.pretraining_samples(), cell.seeds())
    }

    fn total(self) -> u64 {
        self.0 * self.1
    }

    fn text(self) -> String {
        if self.0 == 0 {
            "no training".into()
        } else {
            format!("{} × {}", self.1, samples(self.0))
        }
    }
}

impl Sample {
    fn with_range(&self, value: f64, format: fn(f64) -> String) -> String {
        match self.range().map(format) {
            [low, high] if low == high => format(value),
            [low, high] => format!("{} ({}–{high})", format(value), low.trim_end_matches('%')),
        }
    }

    pub fn best_text(&self) -> String {
        self.with_range(self.best, percent)
    }

    pub fn mean_text(&self, format: fn(f64) -> String) -> String {
        self.with_range(self.mean(), format)
    }

    /// Whether this is clearly below `other`. If it is below by too little, the two values would
    /// seem to contradict that answer, so `text` gains the margin.
    pub fn below(&self, other: &Self, text: String, gap: fn(f64) -> String) -> (String, bool) {
        let (lead, holds) = (other.mean() - self.mean(), self.is_clearly_below(other));
        if holds || lead <= 0.0 {
            return (text, holds);
        }
        let (lead, margin) = (gap(lead), gap(self.margin(other)));
        (format!("{text}; a lead of {lead}, where the rule needs more than {margin}"), false)
    }
}

/// What we measured, line by line, and whether the rule holds.
pub type Finding = (Vec<String>, bool);

/// All must hold, and all must have run.
pub fn all(parts: impl IntoIterator<Item = Option<(String, bool)>>) -> Option<Finding> {
    let parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
    let line = |(text, holds): &(String, bool)| match parts.len() {
        1 => text.clone(),
        _ => format!("{} {text}", if *holds { '✓' } else { '✗' }),
    };
    Some((parts.iter().map(line).collect(), parts.iter().all(|(_, holds)| *holds)))
}

/// A claim before it is judged.
pub struct Said {
    pub source: &'static str,
    pub claim: String,
    pub paper: String,
    /// If the paper gives one.
    pub budget: Option<Budget>,
}

#[derive(Serialize)]
pub struct Claim {
    pub source: &'static str,
    pub claim: String,
    pub paper: String,
    pub paper_budget: String,
    pub ours: Vec<String>,
    pub our_budget: String,
    pub rule: Rule,
    pub verdict: &'static str,
    /// For one that has not run.
    pub command: Option<String>,
    /// Each cell that it cites, as its study and its index there.
    pub cells: Vec<(String, usize)>,
    pub link: Link,
}

#[derive(Serialize)]
pub struct Section {
    pub title: &'static str,
    pub claims: Vec<Claim>,
}

impl Said {
    /// `cells` are those that the finding is from. The claim's link holds them all.
    pub fn judged(self, rule: Rule, cells: &[&Cell], finding: Option<Finding>) -> Claim {
        let own = cells.iter().map(|cell| Budget::of(cell)).max_by_key(|budget| budget.total());
        let own = own.expect("a claim has a cell");
        let is_cheaper = self.budget.is_some_and(|paper| own.total() < paper.total());
        let verdict = match finding {
            None => "not run",
            Some((_, true)) if self.source == CONTROL => "holds",
            Some(_) if self.source == CONTROL => "does not hold",
            Some((_, true)) => "reproduced",
            Some(_) if is_cheaper => "not reached at this budget",
            Some(_) => "not reproduced",
        };
        let mut missing: Vec<_> =
            cells.iter().filter(|cell| !cell.has_run()).map(|cell| cell.study).collect();
        missing.sort_unstable();
        missing.dedup();
        // Only Compare tests a hand-derived network, and only a study has a mean over seeds.
        let link = match (cells, rule) {
            ([cell], Rule::NoWorse | Rule::Matches)
                if !cell.experiment.net.kind.is_hand_derived() =>
            {
                Link::best_run(cell)
            }
            _ => Link::study(cells),
        };
        let told = cells.iter().any(|cell| cell.experiment.is_more_supervised());
        Claim {
            source: self.source,
            claim: self.claim,
            paper: self.paper,
            paper_budget: self.budget.map_or("not given".into(), Budget::text),
            ours: finding.map(|(lines, _)| lines).unwrap_or_default(),
            our_budget: own.text() + if told { " †" } else { "" },
            rule,
            verdict,
            command: (!missing.is_empty()).then(|| command(&missing)),
            cells: cells.iter().map(|cell| (cell.study.into(), cell.index)).collect(),
            link,
        }
    }

    /// `bound` is the paper's figure, as a percentage.
    pub fn no_worse(self, cell: &Cell, metric: &str, bound: f64) -> Claim {
        let sign = if metric == "accuracy" { -1.0 } else { 1.0 };
        let judge = |ours: Sample| (ours.best_text(), sign * 100.0 * ours.best <= sign * bound);
        let said = Self { paper: format!("{bound}%"), ..self };
        said.judged(Rule::NoWorse, &[cell], all([cell.metric(metric).map(judge)]))
    }
}
