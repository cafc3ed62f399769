//! The committed studies and their results.

use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use wirelab::experiment::{Experiment, Fields, NetKind};
use wirelab::study::{StudyResult, Trial};
use wirelab::train::{Checkpoint, Status};

pub fn path(relative: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), relative].iter().collect()
}

pub fn read_checkpoint(file: PathBuf) -> Option<Checkpoint> {
    Some(Checkpoint::from_bytes(&std::fs::read(file).ok()?).expect("wirelab wrote it"))
}

pub struct Study {
    pub experiment: Experiment,
    pub result: Option<StudyResult>,
}

pub struct Runs(pub BTreeMap<String, Study>);

#[derive(Serialize)]
pub struct Listed<'a> {
    pub name: &'a str,
    pub title: &'a str,
    pub command: String,
    /// Of one core.
    pub minutes: Option<f64>,
}

pub fn command(studies: &[&str]) -> String {
    format!("./build.sh results {}", studies.join(" "))
}

impl Runs {
    pub fn read() -> Self {
        let files = path("results/studies").read_dir().expect("the studies are committed");
        let study = |file: std::fs::DirEntry| {
            let name = file.file_name().to_string_lossy().replace(".json", "");
            let text = std::fs::read_to_string(file.path()).expect("a study is text");
            let document = Experiment::parse_json(&text);
            let experiment = document.and_then(|document| Experiment::resolve(&document, &[]));
            let experiment = experiment.unwrap_or_else(|error| panic!("{name}: {error}"));
            let result = std::fs::read_to_string(path(&format!("results/runs/{name}.json")));
            let result =
                result.ok().map(|text| StudyResult::read(&text).expect("wirelab wrote it"));
            let is_current = result.as_ref().is_none_or(|result| result.experiment == experiment);
            assert!(is_current, "{name} has changed since it ran: {}", command(&[&name]));
            (name, Study { experiment, result })
        };
        Self(files.flatten().map(study).collect())
    }

    pub fn listing(&self) -> Vec<Listed<'_>> {
        let studies = self.0.iter().map(|(name, Study { experiment, result })| Listed {
            name,
            title: experiment.title.as_deref().unwrap_or(name),
            command: command(&[name]),
            minutes: result.as_ref().map(|result| (result.seconds / 60.0).ceil()),
        });
        studies.collect()
    }

    /// The first of a study's cells that is `wanted`, whether or not it has run.
    pub fn cell(&self, study: &str, wanted: impl Fn(&Experiment) -> bool) -> Cell<'_> {
        let (study, Study { experiment, result }) =
            self.0.get_key_value(study).unwrap_or_else(|| panic!("no study is named {study}"));
        let mut cells = experiment.cells().expect("it is valid");
        let index = cells.iter().position(|cell| wanted(&cell.experiment));
        let index = index.unwrap_or_else(|| panic!("{study} has no such cell"));
        let ran = result.as_ref().map(|result| {
            let sound = |trial: &&Trial| {
                trial.cell == index && trial.finding.result.status != Status::Diverged
            };
            (result, result.trials.iter().filter(sound).collect())
        });
        let wirelab::experiment::Cell { values, experiment: own, .. } = cells.swap_remove(index);
        Cell { study, index, whole: experiment, values, experiment: own, ran }
    }

    pub fn network(&self, study: &str, kind: NetKind, depth: u64) -> Cell<'_> {
        self.cell(study, |run| (run.net.kind, run.net.depth) == (kind, depth))
    }

    pub fn dense(&self, kind: NetKind, depth: u64) -> Cell<'_> {
        self.network(&format!("dense-{depth}"), kind, depth)
    }
}

#[derive(Clone)]
pub struct Cell<'a> {
    pub study: &'a str,
    pub index: usize,
    pub whole: &'a Experiment,
    /// The swept fields, and its grid's name.
    pub values: Fields,
    pub experiment: Experiment,
    ran: Option<(&'a StudyResult, Vec<&'a Trial>)>,
}

impl<'a> Cell<'a> {
    pub fn pretraining_samples(&self) -> u64 {
        self.experiment.pretraining().map_or(0, |first| first.training_samples())
    }

    pub fn has_run(&self) -> bool {
        self.ran.is_some()
    }

    pub fn seeds(&self) -> u64 {
        self.whole.study.as_ref().map_or(1, |study| study.seeds)
    }

    /// Of every seed's weights, even if it diverged.
    pub fn hashes(&self) -> Option<Vec<&'a str>> {
        let own = self.ran.as_ref()?.0.trials.iter().filter(|trial| trial.cell == self.index);
        Some(own.map(|trial| trial.finding.result.weights_sha256.as_str()).collect())
    }

    /// Without any that diverged.
    pub fn trials(&self) -> &[&'a Trial] {
        self.ran.as_ref().map_or(&[], |(_, trials)| trials)
    }

    /// As chosen on the validation boards.
    pub fn best(&self) -> Option<&'a Trial> {
        let key = self.ran.as_ref()?.0.cells[self.index].best.as_ref()?;
        self.trials().iter().copied().find(|trial| trial.key == *key)
    }

    pub fn sample(&self, value: impl Fn(&Trial) -> f64) -> Option<Sample> {
        let values = self.trials().iter().map(|trial| value(trial)).collect();
        Some(Sample { best: value(self.best()?), values })
    }

    pub fn metric(&self, name: &str) -> Option<Sample> {
        self.sample(|trial| trial.finding.result.metrics[name])
    }

    pub fn baseline(&self, name: &str, metric: &str) -> Option<f64> {
        Some(self.best()?.finding.result.baselines[name][metric])
    }

    /// Where the study's command leaves it. Only the gallery's are committed.
    pub fn model_file(&self, trial: &Trial) -> PathBuf {
        path(&format!(".build/studies/{}/models/{}.safetensors", self.study, trial.key))
    }
}

/// One value for each seed.
#[derive(Clone)]
pub struct Sample {
    pub best: f64,
    pub values: Vec<f64>,
}

impl Sample {
    pub fn mean(&self) -> f64 {
        self.values.iter().sum::<f64>() / self.values.len() as f64
    }

    pub fn range(&self) -> [f64; 2] {
        [f64::min, f64::max].map(|pick| self.values.iter().copied().fold(self.best, pick))
    }

    fn variance_of_mean(&self) -> f64 {
        let (count, mean) = (self.values.len() as f64, self.mean());
        let squares: f64 = self.values.iter().map(|value| (value - mean).powi(2)).sum();
        squares / (count - 1.0).max(1.0) / count
    }

    /// Twice the standard error of the difference between the two means.
    pub fn margin(&self, other: &Self) -> f64 {
        2.0 * (self.variance_of_mean() + other.variance_of_mean()).sqrt()
    }

    pub fn is_clearly_below(&self, other: &Self) -> bool {
        other.mean() - self.mean() > self.margin(other)
    }
}

impl From<f64> for Sample {
    fn from(value: f64) -> Self {
        Self { best: value, values: vec![value] }
    }
}
