//! `wirelab check`, on a class's submissions.

use crate::cli::{stdout, values, wirelab};
use crate::support::{experiment, finish};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;

fn settings(seed: usize) -> Value {
    json!({ "seed": seed, "train.samples": 320, "task.size": 6, "eval": { "points": 1, "validation": 16, "test": 32 } })
}

/// As Hand in saves it.
fn handed_in(name: &str, settings: Value) -> Value {
    let result = finish(experiment("edge/discover", settings));
    let homework = json!({ "question": "Why?", "name": name, "answer": "So." });
    json!({ "experiment": result.experiment, "homework": homework, "trained": result.weights_sha256[..16], "result": result })
}

fn link_to(work: &Value) -> String {
    let mut deflated = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    deflated.write_all(work.to_string().as_bytes()).unwrap();
    format!(
        "http://localhost/#/learn?state=1.{}",
        BASE64_URL_SAFE_NO_PAD.encode(deflated.finish().unwrap())
    )
}

fn check(folder: &Path, arguments: &str) -> (Option<i32>, Vec<Value>) {
    let output = wirelab(folder, &format!("check {arguments}"), "");
    (output.status.code(), values(&String::from_utf8(output.stdout).unwrap()))
}

#[test]
fn among_forty_submissions_each_fault_is_found_and_spoils_only_its_row() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    let mut class: Vec<_> =
        (0..40).map(|seed| handed_in(&format!("Student {seed}"), settings(seed))).collect();
    let changed = |seed, field: &str, value: Value| {
        let mut settings = settings(seed);
        settings[field] = value;
        handed_in("Changer", settings)
    };
    class[3]["result"]["metrics"]["error"] = json!(0.001);
    class[5]["experiment"]["seed"] = json!(500);
    class[7] = changed(7, "train.samples", json!(640));
    class[8] = changed(8, "net.depth", json!(5));
    class[9] = class[20].clone();
    class[9]["homework"]["name"] = json!("=1+1");
    class[9]["trained"] = json!(class[20]["trained"].as_str().unwrap()[..9]);
    // As a link holds its run.
    let mut result = class[10].as_object_mut().unwrap().remove("result").unwrap();
    (result["metrics"]["error"], result["experiment"]) = (json!(0), json!({}));
    class[10]["attached"] =
        json!({ "run-a": { "experiment": class[10]["experiment"], "result": result } });
    class[11]["experiment"]["train"]["samples"] = json!(1_000_000_000);
    class[12]["homework"]["name"] = json!("<b>Ada</b>");
    class[14].as_object_mut().unwrap().remove("trained");
    std::fs::create_dir(folder.path().join("class")).unwrap();
    for (index, work) in class.iter().enumerate() {
        let text = match index {
            13 => work.to_string()[..200].into(),
            15 => format!("\u{feff}Here is mine: <{}>.\r\n", link_to(work)),
            16 => work["result"].to_string(),
            17 => link_to(work)[..100].into(),
            _ => work.to_string(),
        };
        write(&format!("class/{index:02}.json"), text);
    }
    let set = json!({ "question": "Why?", "may_change": ["seed", "net"] });
    write(
        "set.json",
        json!({ "experiment": experiment("edge/discover", settings(0)), "homework": set })
            .to_string(),
    );

    let (code, rows) = check(folder.path(), "class --assignment set.json");
    let having = |has: &dyn Fn(&Value) -> bool| {
        Vec::from_iter((0..rows.len()).filter(|&index| has(&rows[index])))
    };
    assert_eq!((code, rows.len()), (Some(1), 40));
    assert_eq!(having(&|row| row["same"] == false), [3, 5, 10, 11, 13, 14, 17]);
    assert_eq!(having(&|row| row["problem"].is_string()), [11, 13, 14, 17]);
    assert_eq!(having(&|row| row["checked"]["weights"] == false), [5]);
    assert_eq!(having(&|row| row["departures"] != json!([])), [7, 11]);
    assert_eq!(having(&|row| row["same_run_as"] != json!([])), [9, 20]);
    assert!(
        rows[3]["differences"][0]
            .as_str()
            .unwrap()
            .starts_with("metrics.error says 0.001, and is 0.")
    );
    assert_eq!(rows[7]["departures"], json!(["train.samples is 640, not 320"]));
    assert_eq!(rows[8]["choices"], json!(["net.depth=5"]));
    assert!(rows[11]["problem"].as_str().unwrap().ends_with("the budget is 120 s"));
    assert_eq!((&rows[9]["name"], &rows[12]["name"]), (&json!("=1+1"), &json!("<b>Ada</b>")));

    let csv = wirelab(folder.path(), "check class --csv --workers 1", "").stdout;
    let table: Vec<_> =
        csv::Reader::from_reader(&csv[..]).into_records().map(Result::unwrap).collect();
    assert_eq!((table.len(), &table[9][1], &table[3][2]), (40, "'=1+1", "false"));

    let (code, rows) = check(folder.path(), &format!("class/00.json {}", link_to(&class[1])));
    assert_eq!(
        (code, &rows[1]["file"], &rows[1]["same"]),
        (Some(0), &json!("link 2"), &json!(true))
    );
    assert_eq!(check(folder.path(), "class/00.json --assignment class/13.json"), (Some(2), vec![]));
}

#[test]
fn studies_unfinished_runs_and_own_data_are_repeated_too() {
    let folder = tempfile::tempdir().unwrap();
    let (path, brief) =
        (folder.path(), "--set train.samples=640 --set eval.test=32 --set eval.points=1");
    std::fs::write(path.join("own.jsonl"), stdout(path, "generate trace --count 60 --size 5", ""))
        .unwrap();
    let runs = [
        (
            "study.json",
            "edge/discover --set task.size=6 --set study.seeds=2 --set study.search.trials=4",
        ),
        ("early.json", "edge/discover --stop-after 200"),
        ("own.json", "rule/own --data own.jsonl --set train.attempts=1"),
    ];
    for (name, run) in runs {
        std::fs::write(path.join(name), stdout(path, &format!("run {run} {brief}"), "")).unwrap();
    }
    assert_eq!(check(path, "study.json early.json own.json --data own.jsonl").0, Some(0));
    assert!(check(path, "own.json").1[0]["problem"].as_str().unwrap().starts_with("task.data"));

    let mut study = values(&std::fs::read_to_string(path.join("study.json")).unwrap()).remove(0);
    study["trials"][1]["metrics"]["error"] = json!(0.0);
    study["trials"][0]["experiment"]["net"]["depth"] = json!(1);
    std::fs::write(path.join("study.json"), study.to_string()).unwrap();
    let (code, rows) = check(path, "study.json");
    assert_eq!((code, &rows[0]["checked"]["weights"]), (Some(1), &json!(true)));
    assert!(rows[0]["differences"][1].as_str().unwrap().starts_with("trials[1].metrics.error"));
    assert_eq!(rows[0]["differences"][0], "trials[0].experiment.net.depth says 1, and is 30");
}

#[test]
fn the_recipe_that_comes_with_a_permitted_network_is_no_departure() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, value: Value| {
        std::fs::write(folder.path().join(name), value.to_string()).unwrap();
    };
    let homework = json!({ "may_change": ["net"] });
    write(
        "set.json",
        json!({ "experiment": experiment("edge/discover", json!({})), "homework": homework }),
    );
    let mut chosen = json!({ "net.kind": "input-augmented", "net.depth": 2, "recipe": "quick" });
    let mut departures = |more: Value| {
        chosen.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        write("work.json", json!({ "experiment": experiment("edge/discover", chosen.clone()) }));
        check(folder.path(), "work.json --assignment set.json").1[0]["departures"].clone()
    };
    assert_eq!(departures(json!({})), json!([]));
    assert_eq!(departures(json!({ "train.batch": 7 })), json!(["train.batch is 7, not 32"]));
}

#[test]
fn a_run_that_outlasts_its_estimate_is_stopped_at_the_budget() {
    let folder = tempfile::tempdir().unwrap();
    // It can learn nothing, so it would make every attempt.
    let endless = experiment(
        "rule/maze",
        json!({ "train.rate": 0, "train.attempts": 100, "train.samples": 4000 }),
    );
    let work = json!({ "experiment": endless, "trained": "0123456789abcdef" });
    std::fs::write(folder.path().join("endless.json"), work.to_string()).unwrap();
    let (_, rows) = check(folder.path(), "endless.json --budget 1");
    assert_eq!(rows[0]["problem"], "the run: was stopped at the budget of 1 s");
}

#[test]
fn a_shard_is_not_the_whole_study_and_a_damaged_one_spoils_only_its_row() {
    let folder = tempfile::tempdir().unwrap();
    let mut shard: Value =
        serde_json::from_str(&stdout(folder.path(), "run study/seeds --shard 2/2", "")).unwrap();
    for count in [2, 0] {
        shard["shard"]["count"] = count.into();
        std::fs::write(folder.path().join("shard.json"), shard.to_string()).unwrap();
        let (code, rows) = check(folder.path(), "shard.json");
        assert_eq!(code, Some(1));
        assert!(rows[0]["problem"].as_str().unwrap().contains("only one shard"), "{}", rows[0]);
    }
}
