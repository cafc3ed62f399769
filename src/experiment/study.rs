//! The `study` part of an experiment, which turns one run into many.

use super::Experiment;
use super::sweep::{Cell, Fields};
use crate::document::get;
use crate::error::{Result, require, require_within};
use crate::random::{Purpose, Random};
use crate::tasks::Metric;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::collections::{HashMap, HashSet};

/// The paper's whole protocol for its dense networks is 3,600.
const MAX_TRIALS: u64 = 20_000;
const MAX_ROUNDS: u64 = 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Study {
    /// How many runs each cell has, with seeds that count up from the experiment's.
    pub seeds: u64,
    /// Each grid gives a cell for every combination of its fields' values.
    #[serde(deserialize_with = "one_or_many")]
    #[cfg_attr(test, ts(type = "Array<Record<string, unknown>>"))]
    pub sweep: Vec<Fields>,
    /// Run in each cell before its seeds, which take the winner's settings.
    pub search: Option<Search>,
    /// What trials are ranked by. Without it, the task's main metric.
    pub metric: Option<String>,
}

impl Default for Study {
    fn default() -> Self {
        Self { seeds: 1, sweep: Vec::new(), search: None, metric: None }
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(given: D) -> std::result::Result<Vec<Fields>, D::Error> {
    let grid = |grid| match grid {
        Value::Object(fields) => Ok(fields),
        _ => Err(serde::de::Error::custom(
            r#"must give fields their values, as in {"net.depth": [2, 5]}, or be a list of such grids"#,
        )),
    };
    match Value::deserialize(given)? {
        Value::Null => Ok(Vec::new()),
        Value::Array(grids) => grids.into_iter().map(grid).collect(),
        one => Ok(vec![grid(one)?]),
    }
}

/// Successive halving. The defaults are Larsen and Druckmann's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    pub trials: u64,
    /// Equal parts of `train.samples`. The worse half is dropped after each.
    pub rounds: u64,
    pub ranges: Vec<SearchRange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct SearchRange {
    pub field: String,
    pub from: f64,
    pub to: f64,
    pub scale: Scale,
}

/// What a range is uniform in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    Linear,
    Log,
    Whole,
}

impl Default for Search {
    fn default() -> Self {
        let range =
            |field: &str, from, to, scale| SearchRange { field: field.into(), from, to, scale };
        let highest = libm::pow(10.0, -2.5);
        let ranges = vec![
            range("train.rate", 1e-5, highest, Scale::Log),
            range("train.weight_decay", 1e-5, highest, Scale::Log),
            range("train.batch", 32.0, 256.0, Scale::Whole),
        ];
        Self { trials: 100, rounds: 5, ranges }
    }
}

impl SearchRange {
    /// The value that lies `share` of the way along.
    fn at(&self, share: f64) -> Value {
        let Self { from, to, .. } = *self;
        match self.scale {
            Scale::Linear => (from + share * (to - from)).into(),
            Scale::Log => (from * libm::pow(to / from, share)).into(),
            Scale::Whole => ((from + share * (to - from + 1.0)).min(to) as u64).into(),
        }
    }

    fn validate(&self) -> Result<()> {
        let Self { field, from, to, scale } = self;
        let place = format!("study.search.ranges: {field}");
        let fixed =
            ["seed", "numerics", "train.samples", "study", "recipe"].contains(&field.as_str());
        let held_out = field.starts_with("eval") || field.starts_with("task");
        let reason = "cannot be searched: trials must be compared on equal terms";
        require(!fixed && !held_out, &place, reason)?;
        require(from <= to, &place, format_args!("from ({from}) is above to ({to})"))?;
        require(*scale != Scale::Log || *from > 0.0, &place, "a log scale must start above 0")?;
        let whole = *from >= 0.0 && from.fract() == 0.0 && to.fract() == 0.0;
        require(*scale != Scale::Whole || whole, &place, "from and to must be whole numbers")
    }
}

impl Search {
    /// A trial's settings and its run. Every cell tries the same settings.
    pub fn trial(&self, cell: &Experiment, index: u64) -> Result<(Fields, Experiment)> {
        let mut random = Random::new(cell.seed, Purpose::Search, index);
        let seed = (random.unit() * (1u64 << 53) as f64) as u64;
        let values = self.values(|| random.unit());
        let mut run = cell.with(&values)?;
        // Its curve is the scores at the ends of the rounds.
        (run.seed, run.eval.points) = (seed, 1);
        Ok((values, run))
    }

    fn values(&self, mut share: impl FnMut() -> f64) -> Fields {
        self.ranges.iter().map(|range| (range.field.clone(), range.at(share()))).collect()
    }

    /// The run with each range at its low end, and at its high end.
    pub fn extremes(&self, cell: &Experiment) -> Result<[Experiment; 2]> {
        let [low, high] = [0.0, 1.0].map(|share| cell.with(&self.values(|| share)));
        let in_search = |error: crate::Error| error.within("study.search.ranges");
        Ok([low.map_err(in_search)?, high.map_err(in_search)?])
    }

    /// How many trials take part in each round. A last one standing needs no more rounds.
    pub fn round_sizes(&self) -> impl Iterator<Item = u64> {
        let sizes = std::iter::successors(Some(self.trials), |size| Some(size.div_ceil(2)));
        sizes.take(self.rounds as usize).take_while(|&size| size > 1)
    }

    fn validate(&self) -> Result<()> {
        require_within("study.search.trials", self.trials, 2..=MAX_TRIALS)?;
        require_within("study.search.rounds", self.rounds, 1..=MAX_ROUNDS)?;
        let count = self.ranges.len();
        require((1..=32).contains(&count), "study.search.ranges", "must have from 1 to 32 ranges")?;
        let mut seen = HashSet::new();
        self.ranges.iter().try_for_each(|range| {
            let place = format!("study.search.ranges: {}", range.field);
            require(seen.insert(&range.field), &place, "has two ranges")?;
            range.validate()
        })
    }
}

impl Experiment {
    /// The metric that ranks this study's trials.
    pub fn ranking_metric(&self) -> Metric {
        let chosen = self.study.as_ref().and_then(|study| study.metric.as_deref());
        chosen.and_then(Metric::named).unwrap_or_else(|| self.metrics()[0])
    }

    pub(super) fn validate_study(&self) -> Result<()> {
        let Some(Study { seeds, search, .. }) = &self.study else { return Ok(()) };
        require_within("study.seeds", *seeds, 1..=MAX_TRIALS)?;
        Self { seed: self.seed + seeds - 1, study: None, ..self.clone() }.validate()?;
        search.as_ref().map_or(Ok(()), Search::validate)?;
        let cells = self.cells()?;
        let trials = cells.len() as u64 * (seeds + search.as_ref().map_or(0, |s| s.trials));
        let reason = format_args!("has {trials} trials, and the limit is {MAX_TRIALS}");
        require(trials <= MAX_TRIALS, "study", reason)?;
        let mut seen = HashMap::new();
        for (number, cell) in (1..).zip(&cells) {
            let first_run = self.check_cell(cell, search.as_ref()).map_err(|e| cell.place(e))?;
            let earlier = seen.insert(first_run.to_value().to_string(), number).unwrap_or(0);
            let reason = format_args!("cells {earlier} and {number} ({}) are the same", cell.name);
            require(earlier == 0, "study.sweep", reason)?;
        }
        Ok(())
    }

    /// Gives the first run that the cell makes.
    fn check_cell(&self, cell: &Cell, search: Option<&Search>) -> Result<Self> {
        let run = &cell.experiment;
        let same = run.task.name() == self.task.name() && run.task.data() == self.task.data();
        require(same, "task", "every cell must have the study's task and images")?;
        require(run.seed == self.seed, "seed", "cannot be swept; set study.seeds")?;
        require(run.numerics == self.numerics, "numerics", "cannot be swept")?;
        let chosen = self.study.as_ref().and_then(|study| study.metric.as_deref());
        let metric = chosen.unwrap_or_else(|| self.ranking_metric().name);
        let known: Vec<_> = run.metrics().iter().map(|metric| metric.name).collect();
        let reason = format_args!("is {metric:?}, and this network has {}", known.join(", "));
        require(known.contains(&metric), "study.metric", reason)?;
        let Some(search) = search else { return Ok(run.clone()) };
        let document = run.to_value();
        for SearchRange { field, scale, .. } in &search.ranges {
            require(!cell.values.contains_key(field), field, "is both swept and searched")?;
            let is_count = get(&document, field).is_some_and(Value::is_u64);
            let reason = r#"is a whole number, so its range needs the scale "whole""#;
            require(!is_count || *scale == Scale::Whole, field, reason)?;
        }
        search.extremes(run)?;
        Ok(search.trial(run, 0)?.1)
    }
}
