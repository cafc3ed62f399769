//! The hybrid's choices.

use crate::support::{brief, finish, run_study, seeded};
use proptest::prelude::*;
use serde_json::json;
use std::sync::LazyLock;
use wirelab::Deadline;
use wirelab::study::{Hybrid, Shard, StudyResult, TagErrors, TagExam, Trial};

static STUDY: LazyLock<(StudyResult, TagErrors)> = LazyLock::new(|| {
    let study = brief(
        "edge/deep",
        json!({ "train.samples": 0, "study.sweep": { "net.depth": [1, 2, 4, 10] } }),
    );
    let tags = TagExam::new(&study, 30).unwrap().advance(Deadline::NEVER).unwrap();
    (run_study(&study, Shard::WHOLE, true).0, tags)
});

fn with_errors(errors: &[f64]) -> Vec<Trial> {
    let mut trials = STUDY.0.trials.clone();
    for (trial, &error) in trials.iter_mut().zip(errors) {
        trial.finding.validation.insert("path_error".into(), error);
    }
    trials
}

#[test]
fn the_tags_curve_is_that_of_the_hand_derived_network() {
    for depth in [1, 7, 30] {
        let run = finish(brief("edge/tags", json!({ "net.depth": depth })));
        let mut errors = run.metrics.clone();
        errors.remove("solved");
        assert_eq!(STUDY.1.test[depth - 1], errors);
        assert_eq!(STUDY.1.all_connected, run.baselines["all_connected"]);
    }
}

#[test]
fn a_budget_buys_the_networks_that_help_most() {
    let (study, tags) = &*STUDY;
    let trials = with_errors(&[0.9, 0.3, 0.1, 0.02]);
    let depths = |budget| {
        let members = Hybrid::plan(&study.experiment, tags, &trials, budget).unwrap().members;
        let chosen = trials.iter().filter(|trial| members.contains(&trial.key));
        chosen.map(|trial| trial.finding.result.experiment.net.depth).collect::<Vec<_>>()
    };
    assert_eq!(
        [depths(225), depths(3 * 225), depths(5 * 225), depths(99_999)],
        [vec![], vec![2], vec![4], vec![2, 4, 10]]
    );
    let refusal = Hybrid::plan(&study.experiment, tags, &trials, 224).unwrap_err();
    assert!(refusal.to_string().contains("tags alone have 225"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_deadline_has_the_curve_of_the_best_network_that_has_finished(
        errors in prop::collection::vec(0.0..1.0, 4), budget in 225..4500usize,
    ) {
        let (study, tags) = &*STUDY;
        let trials = with_errors(&errors);
        let hybrid = Hybrid::plan(&study.experiment, tags, &trials, budget).unwrap();
        let members: Vec<_> = trials.iter().filter(|trial| hybrid.members.contains(&trial.key)).collect();
        prop_assert_eq!(hybrid.neurons, 225 + members.iter().map(|t| t.finding.result.neurons).sum::<usize>());
        prop_assert!(hybrid.neurons <= budget);
        for (deadline, step) in (1..).zip(&hybrid.steps) {
            let finished = members.iter().filter(|t| t.finding.result.experiment.net.depth <= deadline as u64);
            let mut options = vec![(tags.validation[deadline - 1]["path_error"], None, &tags.test[deadline - 1])];
            options.extend(finished.map(|t| (t.finding.validation["path_error"], Some(&t.key), &t.finding.result.metrics)));
            let (_, key, metrics) = options.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            prop_assert_eq!((step.answerer.as_ref(), &step.metrics), (key, metrics));
        }
    }
}
