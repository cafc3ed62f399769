//! Sweeps, searches and what a study reports.

use crate::support::{SPEEDS, brief, experiment, finish, run_study, timeless, try_experiment};
use serde_json::{Value, json};
use wirelab::experiment::{Experiment, Recipe, presets};
use wirelab::study::{Finding, Planner, Shard, StudyResult};
use wirelab::train::{Run, Status};

fn study(preset: &str, samples: u64, study: Value) -> Experiment {
    brief(preset, json!({ "train.samples": samples, "study": study }))
}

fn whole(experiment: &Experiment) -> StudyResult {
    run_study(experiment, Shard::WHOLE, true).0
}

#[test]
fn a_grid_crosses_its_fields_and_a_list_of_grids_adds_them() {
    let sweep = json!([
        { "net": { "depth": [3, 4] }, "train.rate": [0.1, 0.2] },
        { "name": "wide", "net.kind": "square", "with": { "train.batch": 8 } },
    ]);
    let cells = study("edge/discover", 64, json!({ "sweep": sweep })).cells().unwrap();
    let settings = |run: &Experiment| (run.net.depth, run.train.rate, run.train.batch);
    assert_eq!(
        cells.iter().map(|cell| settings(&cell.experiment)).collect::<Vec<_>>(),
        [(3, 0.1, 32), (3, 0.2, 32), (4, 0.1, 32), (4, 0.2, 32), (30, 0.03, 8)]
    );
    assert_eq!(
        [&cells[1].name, &cells[4].name],
        ["net.depth=3, train.rate=0.2", "wide, net.kind=square"]
    );
}

#[test]
fn each_network_follows_the_studys_recipe_which_is_stored_spelled_out() {
    let sweep = json!({ "net.kind": ["deep", "tied", "neighbours"], "net.depth": [2, 30] });
    let swept = experiment(
        "edge/tags",
        json!({ "net.kind": "deep", "recipe": "paper", "train.samples": 99, "study.sweep": sweep }),
    );
    for cell in swept.cells().unwrap() {
        assert_eq!(Recipe::of(&cell.experiment), Some(Recipe::Paper), "{}", cell.name);
        assert_eq!(cell.experiment.train.samples, 99);
    }
    assert!(!swept.to_value().to_string().contains("recipe"));
    assert_eq!(Experiment::resolve(&swept.to_value(), &[]).unwrap(), swept);
}

#[test]
fn a_change_to_the_recipe_is_made_on_top_of_each_networks_own() {
    let sweep = json!({ "net.kind": ["deep", "neighbours"], "net.depth": [2, 5] });
    let cells = |edits| experiment("edge/input-augmented", edits).cells().unwrap();
    let changed = cells(json!({ "study.sweep": sweep, "train.rate": 0.0007 }));
    for (mut plain, changed) in cells(json!({ "study.sweep": sweep })).into_iter().zip(changed) {
        plain.experiment.train.rate = 0.0007;
        assert_eq!(plain, changed);
    }
}

#[test]
fn a_bad_study_is_refused_by_name() {
    let range = |field: &str, from: f64, to: f64| json!({ "search": { "ranges": [{ "field": field, "from": from, "to": to, "scale": "log" }] } });
    let rate = json!({ "field": "train.rate", "from": 0, "to": 1, "scale": "linear" });
    let wide: Vec<_> = (1..=40).collect();
    let faults = [
        (json!({ "seeds": 0 }), "study.seeds: must be from 1"),
        (json!({ "seed": 3 }), "unknown field `seed`"),
        (json!({ "sweep": 3 }), "study.sweep: must give fields their values"),
        (json!({ "sweep": { "net.depth": [] } }), "net.depth: has no values"),
        (json!({ "sweep": { "net.depth": [2, 0] } }), "at net.depth=0: net.depth: must be from 1"),
        (json!({ "sweep": { "train.rat": [1] } }), "unknown field `rat`"),
        (json!({ "sweep": { "net.depth": [2, 2] } }), "cells 1 and 2 (net.depth=2) are the same"),
        (json!({ "sweep": { "seed": [5, 6] } }), "set study.seeds"),
        (json!({ "sweep": { "study.seeds": [5] } }), "inside itself"),
        (json!({ "sweep": { "net.depth": wide, "train.batch": wide } }), "1600 cells"),
        (json!({ "seeds": 1000, "sweep": { "net.depth": wide } }), "40000 trials"),
        (json!({ "metric": "accuracy" }), "study.metric"),
        (json!({ "search": {}, "sweep": { "train.rate": [1] } }), "both swept and searched"),
        (range("train.rate", 0.0, 1.0), "log scale must start above 0"),
        (range("train.rate", 2.0, 1.0), "is above"),
        (range("train.fall", 0.5, 2.0), "study.search.ranges: train.fall: must be from 0 to 1"),
        (range("train.samples", 1.0, 2.0), "cannot be searched"),
        (range("train.batch", 8.0, 64.0), r#"needs the scale "whole""#),
        (json!({ "search": { "ranges": [rate, rate] } }), "train.rate: has two ranges"),
        (json!({ "sweep": { "numerics": [0, 1] } }), "numerics: cannot be swept"),
    ];
    for (study, expected) in faults {
        let message =
            try_experiment("edge/discover", json!({ "study": study })).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(Run::new(presets::find("study/seeds").unwrap()).is_err());
}

#[test]
fn a_trial_is_the_single_run_and_the_best_is_chosen_on_validation_boards() {
    let result = whole(&study("edge/discover", 1600, json!({ "seeds": 12 })));
    let alone = finish(brief("edge/discover", json!({ "train.samples": 1600, "seed": 3 })));
    assert_eq!(timeless(json!(result.trials[2].finding.result)), timeless(json!(alone)));

    let findings: Vec<_> = result.trials.iter().map(|trial| &trial.finding).collect();
    let best =
        findings.iter().min_by(|a, b| a.validation["error"].total_cmp(&b.validation["error"]));
    let mut errors: Vec<_> =
        findings.iter().map(|finding| finding.result.metrics["error"]).collect();
    errors.sort_by(f64::total_cmp);
    let spread = result.cells[0].metrics["error"];
    assert_eq!(spread.best, best.unwrap().result.metrics["error"]);
    assert_ne!(spread.best, best.unwrap().validation["error"]);
    assert_eq!(
        [spread.min, spread.median, spread.max],
        [errors[0], (errors[5] + errors[6]) / 2.0, errors[11]]
    );
    assert_eq!(result.metrics["error"], spread.best);
    assert!(result.cells[0].more_supervised);
}

#[test]
fn error_by_length_adds_up_to_the_error() {
    let result = whole(&study("edge/discover", 640, json!({ "sweep": { "net.depth": [6] } })));
    let Finding { result, by_length, .. } = &result.trials[0].finding;
    let mean = |error: fn(&wirelab::tasks::LengthError) -> f64| {
        by_length.iter().map(|row| error(row) * row.boards as f64).sum::<f64>() / 100.0
    };
    assert!((mean(|row| row.error) - result.metrics["error"]).abs() < 1e-12);
    assert!((mean(|row| row.tags_error) - result.baselines["tags"]["error"]).abs() < 1e-12);
    assert!(by_length.iter().all(|row| (row.tags_error == 0.0) == (row.length <= 6)));
}

/// A made-up problem: the nearer the rate is to 10⁻⁴ the better, and above 10⁻³ a run diverges.
#[test]
fn halving_keeps_the_better_half_of_each_round() {
    let loss = |rate: f64| (rate.log10() + 4.0).abs();
    let paper = study("edge/neighbours", 1000, json!({ "search": {} }));
    let sample = whole(&study("edge/neighbours", 0, json!({}))).trials.remove(0).finding;
    let mut planner = Planner::new(paper, Shard::WHOLE, SPEEDS).unwrap();
    let mut budgets = Vec::new();
    while let Some(job) = planner.take(false) {
        let mut finding = sample.clone();
        let rate = job.experiment.train.rate;
        finding.validation =
            (rate < 1e-3).then(|| ("error".to_owned(), loss(rate))).into_iter().collect();
        finding.result.experiment = job.experiment;
        budgets.push(job.until);
        planner.record(&job.key, finding).unwrap();
    }
    let sizes = budgets.chunk_by(|a, b| a == b).map(|round| (round[0], round.len()));
    assert_eq!(
        sizes.collect::<Vec<_>>(),
        [
            (Some(200), 100),
            (Some(400), 50),
            (Some(600), 25),
            (Some(800), 13),
            (Some(1000), 7),
            (None, 1)
        ]
    );
    let result = planner.result();
    let rate = |index: usize| result.cells[0].search[index].values["train.rate"].as_f64().unwrap();
    let mut by_merit: Vec<_> = (0..100).collect();
    by_merit.sort_by(|&a, &b| loss(rate(a)).total_cmp(&loss(rate(b))));
    for (place, &index) in by_merit.iter().enumerate() {
        let rounds = [100, 50, 25, 13, 7].iter().filter(|&&size| place < size).count();
        assert_eq!(result.cells[0].search[index].scores.len(), rounds);
    }
    assert_eq!(result.cells[0].winner, Some(by_merit[0]));
    assert_eq!(result.trials[0].finding.result.experiment.train.rate, rate(by_merit[0]));
    assert!((0..100).all(|index| (1e-5..=10f64.powf(-2.5)).contains(&rate(index))));
    assert!(result.cells[0].search.iter().any(|candidate| candidate.scores == [None]));
}

/// Hand-derived tags only get better with more steps.
#[test]
fn a_real_search_finds_the_known_best() {
    let ranges = json!([{ "field": "net.depth", "from": 1, "to": 20, "scale": "whole" }]);
    let result =
        whole(&study("edge/tags", 0, json!({ "search": { "trials": 9, "ranges": ranges } })));
    let deepest =
        result.cells[0].search.iter().map(|c| c.values["net.depth"].as_u64().unwrap()).max();
    assert_eq!(Some(result.trials[0].finding.result.experiment.net.depth), deepest);
}

#[test]
fn a_searchs_rounds_give_the_same_with_or_without_their_checkpoints_and_never_see_the_test_boards()
{
    let searched = study("edge/neighbours", 700, json!({ "search": { "trials": 5, "rounds": 3 } }));
    let (kept, models) = run_study(&searched, Shard::WHOLE, true);
    assert_eq!(Vec::from_iter(models.keys()), [&kept.trials[0].key]);
    let mut planner = Planner::new(searched, Shard::WHOLE, SPEEDS).unwrap();
    while let Some(job) = planner.take(false) {
        let mut run = job.start(Some(b"damaged"), None).unwrap();
        let result = run.finish().unwrap();
        if job.until == Some(700) {
            assert_eq!(result.metrics, run.curve().last().unwrap().metrics);
        }
        planner.record(&job.key, job.finding(&run).unwrap().unwrap()).unwrap();
    }
    assert_eq!(timeless(json!(planner.result())), timeless(json!(kept)));
}

#[test]
fn a_diverged_trial_is_recorded_and_the_study_goes_on() {
    let sweep = json!({ "train.rate": [3e38, 0.03] });
    let result = whole(&study("edge/neighbours", 320, json!({ "seeds": 2, "sweep": sweep })));
    let states: Vec<_> = result.trials.iter().map(|trial| trial.finding.result.status).collect();
    assert_eq!(states, [Status::Diverged, Status::Diverged, Status::Finished, Status::Finished]);
    assert_eq!((result.status, &result.cells[0].best), (Status::Finished, &None));
    assert_eq!(result.metrics["error"], result.cells[1].metrics["error"].best);
    assert!(result.notes[0].starts_with("2 of 4 trials diverged"));
}

#[test]
fn a_search_with_no_sound_candidate_and_other_numerics_are_noted() {
    let ranges = json!([{ "field": "train.rate", "from": 2e38, "to": 3e38, "scale": "log" }]);
    let search = json!({ "search": { "trials": 2, "rounds": 1, "ranges": ranges } });
    let notes = whole(&Experiment { numerics: 0, ..study("edge/neighbours", 320, search) }).notes;
    assert!(notes[0].contains("the winner is arbitrary"), "{notes:?}");
    assert!(notes.last().unwrap().contains("made with numerics 0"), "{notes:?}");
}

#[test]
fn every_task_can_be_studied() {
    let tasks = [
        ("prey/range", "net.depth", "error"),
        ("prey/decision-local", "net.decision.units", "accuracy"),
        ("shann/shann", "net.shann.d_in", "reconstruction_mse"),
    ];
    for (preset, field, metric) in tasks {
        let search = json!({ "trials": 2, "rounds": 2 });
        let result = whole(&study(
            preset,
            512,
            json!({ "seeds": 2, "search": search, "sweep": { field: [4, 8] } }),
        ));
        assert_eq!((result.metric.as_str(), result.trials.len()), (metric, 4));
        let scores = result.trials.iter().map(|trial| trial.finding.validation[metric]);
        let best = scores.reduce(if metric == "accuracy" { f64::max } else { f64::min }).unwrap();
        let chosen = result.trials.iter().find(|trial| trial.finding.validation[metric] == best);
        assert_eq!(result.metrics, chosen.unwrap().finding.result.metrics);
    }
}

#[test]
fn the_tables_are_tidy_and_keep_a_name_as_text() {
    let sweep =
        json!([{ "name": "=1+1, \"x\"", "net.depth": [2, 3] }, { "with": { "train.clip": 1 } }]);
    let result = whole(&study(
        "edge/discover",
        128,
        json!({ "seeds": 2, "sweep": sweep, "search": { "trials": 3 } }),
    ));
    let read = |text: &str| -> Vec<std::collections::HashMap<String, String>> {
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    };
    let [trials, curves, search] =
        &result.tables().iter().map(|(_, text)| read(text)).collect::<Vec<_>>()[..]
    else {
        panic!("there are three tables")
    };
    let points: usize = result.trials.iter().map(|trial| trial.finding.curve.len()).sum();
    assert_eq!([trials.len(), curves.len(), search.len()], [6, points, 3 * (3 + 2)]);
    assert_eq!(
        [&trials[0]["name"], &trials[5]["name"], &trials[5]["net.depth"]],
        ["'=1+1, \"x\"", "", "30"]
    );
    assert_eq!([&trials[0]["train.clip"], &trials[5]["train.clip"]], ["0.1", "1.0"]);
    assert_eq!(curves[0]["key"], trials[0]["key"]);
    for (row, trial) in trials.iter().zip(&result.trials) {
        assert_eq!(row["error"].parse(), Ok(trial.finding.result.metrics["error"]));
        assert_eq!(row["train.rate"].parse(), Ok(trial.finding.result.experiment.train.rate));
    }
    assert_eq!(trials.iter().filter(|row| row["best"] == "true").count(), 3);
}
