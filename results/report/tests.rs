use crate::claim::{Budget, Rule, Said, three_digits};
use crate::runs::{Runs, Sample, path, read_checkpoint};
use crate::{gallery, importance, report, shipped};
use serde_json::{Value, json};
use std::sync::Arc;
use wirelab::experiment::{Experiment, NetKind};
use wirelab::study::{Job, Planner, Shard, Speeds, Trial};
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
    for ((name, cell), entry) in gallery::cells(&runs).iter().zip(gallery::entries(&runs)) {
        bytes += gallery::file(name).metadata().unwrap().len();
        let mut saved = read_checkpoint(gallery::file(name)).unwrap();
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
fn the_shipped_networks_are_what_their_presets_give() {
    let recorded = std::fs::read_to_string(path(shipped::FILE)).unwrap();
    let recorded: Value = serde_json::from_str(&recorded).unwrap();
    let rules = ["rule/maze", "rule/edge", "rule/trace", "rule/parity", "rule/loops"];
    for preset in rules.into_iter().chain(["edge/discover", "prey/range"]) {
        assert_eq!(
            recorded[preset.split_once('/').unwrap().1],
            shipped::record(preset),
            "{preset}"
        );
    }
}

/// Every row, as the page gets it.
fn rows() -> Vec<Value> {
    let text = std::fs::read_to_string(path("results/report.json")).unwrap();
    let page: Value = serde_json::from_str(&text).unwrap();
    let sections = page["sections"].as_array().unwrap().iter();
    sections.flat_map(|section| section["claims"].as_array().unwrap().clone()).collect()
}

/// A row on a study that has not been run has nothing to repeat, and must claim nothing.
fn recorded_rows(runs: &Runs) -> Vec<Value> {
    let is_recorded = |row: &Value| {
        let mut cells = row["cells"].as_array().unwrap().iter();
        cells.all(|cell| runs.0[cell[0].as_str().unwrap()].result.is_some())
    };
    let (recorded, others): (Vec<_>, Vec<_>) = rows().into_iter().partition(is_recorded);
    assert!(others.iter().all(|row| row["link"]["trained"].is_null()));
    recorded
}

fn linked(row: &Value) -> Experiment {
    Experiment::resolve(&row["link"]["experiment"], &[]).unwrap()
}

fn recorded<'a>(runs: &'a Runs, key: &str) -> &'a Trial {
    let results = runs.0.values().filter_map(|study| study.result.as_ref());
    let mut trials = results.flat_map(|result| &result.trials);
    trials.find(|trial| trial.key == key).expect("a link's runs are all recorded")
}

/// The runs that a row's link offers to repeat.
fn offered(row: &Value) -> Vec<Experiment> {
    let (mut experiment, link) = (linked(row), &row["link"]);
    if let Some(seeds) = link["seeds"].as_u64() {
        // These are the Shallow hierarchy lab's networks. A browser test asks the lab itself.
        let mut sweep =
            vec![json!({"net.depth": [1, 4], "net.shann.d_in": 0, "with": {}}), json!({})];
        sweep.extend(link["view"]["asked"].as_str().map(|asked| match asked {
            "sweep" => json!({"net.shann.d_in": [4, 8, 12, 20, 24, 28, 32]}),
            _ => json!({"net.shann.width": experiment.matched_width(), "net.shann.d_in": 0}),
        }));
        experiment.study = serde_json::from_value(json!({"seeds": seeds, "sweep": sweep})).unwrap();
    }
    let seeds = experiment.study.as_ref().map_or(1, |study| study.seeds);
    let seeded = |run: Experiment| {
        (0..seeds).map(move |index| Experiment { seed: run.seed + index, ..run.clone() })
    };
    experiment.cells().unwrap().into_iter().flat_map(|cell| seeded(cell.experiment)).collect()
}

#[test]
fn a_link_holds_the_recorded_runs_of_every_cell_that_its_row_cites() {
    let runs = Runs::read();
    for row in recorded_rows(&runs) {
        let (claim, offered) = (&row["claim"], offered(&row));
        let keys: Vec<_> = offered.iter().map(Job::key_of).collect();
        let cells: Vec<(String, usize)> = serde_json::from_value(row["cells"].clone()).unwrap();
        let judges_the_best = cells.len() == 1 && row["rule"] != "beats";
        for (study, index) in cells {
            let result = runs.0[&study].result.as_ref().unwrap();
            let is_cited = |trial: &&Trial| match judges_the_best {
                true => Some(&trial.key) == result.cells[index].best.as_ref(),
                false => trial.cell == index,
            };
            for trial in result.trials.iter().filter(is_cited) {
                assert!(keys.contains(&trial.key), "{claim} lacks cell {index} of {study}");
            }
        }

        // The row's own words are a check on its list of cells.
        let text = format!("{claim} {}", row["ours"]).to_lowercase();
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        for pair in words.windows(2) {
            let kind = serde_json::from_value::<NetKind>(json!(pair[0]));
            if let (Ok(kind), Ok(depth)) = (kind, pair[1].parse()) {
                let is_named = |run: &Experiment| (run.net.kind, run.net.depth) == (kind, depth);
                assert!(kind == NetKind::Tags || offered.iter().any(is_named), "{claim}: {pair:?}");
            } else if let (Ok(d_in), "units") = (pair[0].parse::<u64>(), pair[1]) {
                let is_named = |run: &Experiment| run.net.shann.is_some_and(|it| it.d_in == d_in);
                assert!(offered.iter().any(is_named), "{claim}: {pair:?}");
            }
        }
    }
}

#[test]
fn a_link_has_the_hash_that_a_repeat_of_its_own_experiment_gives() {
    let runs = Runs::read();
    for row in recorded_rows(&runs) {
        let (claim, experiment) = (&row["claim"], linked(&row));
        let hash = if experiment.study.is_some() {
            let mut planner = Planner::new(experiment, Shard::WHOLE, Speeds::TYPICAL).unwrap();
            while let Some(job) = planner.take(false) {
                planner.record(&job.key, recorded(&runs, &job.key).finding.clone()).unwrap();
            }
            planner.result().weights_sha256
        } else {
            assert!(!experiment.net.kind.is_hand_derived(), "{claim}: its lab would not test it");
            recorded(&runs, &Job::key_of(&experiment)).finding.result.weights_sha256.clone()
        };
        assert_eq!(row["link"]["trained"], hash[..16], "{claim}");
    }
}

#[test]
fn no_row_leans_on_the_one_before_it() {
    let leaning =
        ["the same", "it", "both", "one", "others'", "that dnn", "that hybrid", "share that"];
    let mut seen = std::collections::HashSet::new();
    for row in rows() {
        let claim = row["claim"].as_str().unwrap().to_lowercase().replace([',', ':'], "");
        let leans = |words| format!(" {claim} ").contains(&format!(" {words} "));
        assert!(!leaning.into_iter().any(leans), "{claim}");
        assert!(seen.insert(claim), "{} names two rows", row["claim"]);
    }
}

#[test]
fn a_lead_that_is_too_small_is_given_with_the_margin_that_it_needs() {
    let around = |mean: f64| Sample { best: mean, values: vec![mean - 1.0, mean + 1.0] };
    let against = |mean| around(0.0).below(&around(mean), "ours".into(), three_digits);
    let too_small = "ours; a lead of 2.80, where the rule needs more than 2.83";
    assert_eq!(against(2.8), (too_small.into(), false));
    assert_eq!(against(2.9), ("ours".into(), true));
    assert_eq!(against(-1.0), ("ours".into(), false));

    let ours: String = rows().iter().map(|row| row["ours"].to_string()).collect();
    assert!(ours.contains("against 0.0126 (0.0120–0.0143); a lead of 0.001"));
    assert!(ours.contains("✓ square 30: 0.0263% (0.0263–0.0266%); tags 0.0241%; 0.002"));
}
