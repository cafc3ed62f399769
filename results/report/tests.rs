use crate::claim::{Budget, Rule, Said};
use crate::runs::{Runs, Sample, path, read_checkpoint};
use crate::{gallery, importance, report};
use std::sync::Arc;
use wirelab::experiment::NetKind;
use wirelab::study::{Planner, Shard, Speeds};
use wirelab::train::Run;

#[test]
fn the_page_and_the_docs_are_what_the_runs_give() {
    let runs = Runs::read();
    for (name, text) in report(&runs) {
        let committed = std::fs::read_to_string(path(name)).unwrap();
        assert!(committed == text, "{name} is stale: run ./build.sh results");
    }
    let study = runs.0["shann"].result.as_ref().map(|study| study.weights_sha256.clone());
    assert_eq!(importance::read().map(|measured| measured.weights_sha256), study);
}

#[test]
fn each_gallery_network_has_its_stated_error_on_fresh_boards() {
    let (runs, mut bytes) = (Runs::read(), 0);
    for (cell, entry) in gallery::cells(&runs).iter().zip(gallery::entries(&runs)) {
        bytes += gallery::file(cell).metadata().unwrap().len();
        let mut saved = read_checkpoint(gallery::file(cell)).unwrap();
        let images = saved.experiment.task.data().map(|_| Arc::new(importance::mnist()));
        if images.is_none() {
            (saved.experiment.eval.seed, saved.experiment.eval.test) = (77, 6000);
        }
        let result = Run::on_data(saved, images).unwrap().finish().unwrap();
        assert_eq!(result.weights_sha256, cell.best().unwrap().finding.result.weights_sha256);
        // About four standard errors. A board's wrong pixels come in clumps of up to 25 in 225.
        let clump = if entry.metric == "accuracy" { 1.0 } else { 0.1 };
        let allowed = 4.0 * (clump * entry.value * (1.0 - entry.value) / 6000.0).sqrt();
        let found = result.metrics[entry.metric];
        assert!(
            (found - entry.value).abs() <= allowed,
            "{}: {found}, not {}",
            entry.name,
            entry.value
        );
    }
    assert!((1..=15_000_000).contains(&bytes), "{bytes} bytes");
}

#[test]
fn a_small_study_runs_again_to_its_recorded_hash() {
    let runs = Runs::read();
    let study = &runs.0["discover"];
    let mut planner =
        Planner::new(study.experiment.clone(), Shard::WHOLE, Speeds::TYPICAL).unwrap();
    while let Some(job) = planner.take(false) {
        let mut run = job.start(None, None).unwrap();
        run.finish().unwrap();
        planner.record(&job.key, job.finding(&run).unwrap().unwrap()).unwrap();
    }
    let (again, recorded) = (planner.result(), study.result.as_ref().unwrap());
    assert_eq!(again.weights_sha256, recorded.weights_sha256);
    assert!(recorded.metrics.contains_key("error"));
    for (name, value) in &recorded.metrics {
        assert_eq!(again.metrics[name], *value, "{name}");
    }
}

#[test]
fn a_verdict_follows_from_the_rule_and_both_budgets() {
    let runs = Runs::read();
    let cell = runs.network("discover", NetKind::Neighbours, 30);
    let verdict = |budget, holds: Option<bool>| {
        let said = Said { source: "", claim: String::new(), paper: String::new(), budget };
        said.judged(Rule::Same, &[&cell], holds.map(|holds| (Vec::new(), holds))).verdict
    };
    let (more, less) = (Some(Budget(1_000_000, 50)), Some(Budget(1000, 1)));
    assert_eq!(verdict(more, Some(true)), "reproduced");
    assert_eq!(verdict(more, Some(false)), "not reached at this budget");
    assert_eq!(verdict(less, Some(false)), "not reproduced");
    assert_eq!(verdict(None, Some(false)), "not reproduced");
    assert_eq!(verdict(more, None), "not run");

    // Each has a standard error of 1, so twice that of their difference is 2.83.
    let around = |mean: f64| Sample { best: mean, values: vec![mean - 1.0, mean + 1.0] };
    assert!(around(0.0).is_clearly_below(&around(2.9)));
    assert!(!around(0.0).is_clearly_below(&around(2.8)));
}

#[test]
fn the_shipped_rules_are_what_their_presets_give() {
    let shipped = std::fs::read_to_string(path(crate::rules::FILE)).unwrap();
    let shipped: serde_json::Value = serde_json::from_str(&shipped).unwrap();
    for task in ["maze", "edge", "trace", "parity", "loops"] {
        assert_eq!(shipped[task], crate::rules::record(&format!("rule/{task}")), "{task}");
    }
}
