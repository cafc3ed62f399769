//! Studies on the command line: workers, shards, merging and being killed.

use crate::cli::{command, stdout, values, wirelab};
use crate::support::timeless;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Stdio;
use tempfile::TempDir;

fn with_study(samples: u64) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let study = json!({
        "preset": "edge/discover",
        "train.samples": samples,
        "eval": { "points": 2, "validation": 100, "test": 100 },
        "study": { "seeds": 2, "search": { "trials": 4, "rounds": 2 }, "sweep": { "net.depth": [4, 8, 12] } },
    });
    std::fs::write(folder.path().join("study.json"), study.to_string()).unwrap();
    folder
}

fn result(folder: &Path, arguments: &str) -> Value {
    timeless(values(&stdout(folder, arguments, "")).remove(0))
}

fn refusal(folder: &Path, arguments: &str) -> String {
    let output = wirelab(folder, arguments, "");
    assert_eq!(output.status.code(), Some(2), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

fn count(folder: &Path, extension: &str) -> usize {
    let files = folder.read_dir().into_iter().flatten().flatten();
    files.filter(|file| file.path().extension().is_some_and(|own| own == extension)).count()
}

#[test]
fn the_result_is_the_same_with_any_workers_and_any_shards() {
    let folder = with_study(900);
    let here = folder.path();
    let alone = result(here, "run study.json --workers 1");
    assert_eq!(alone["trials"].as_array().unwrap().len(), 6);
    assert_eq!(result(here, "run study.json --workers 2 --out two"), alone);
    assert_eq!(result(here, "run two/result.json --workers 5"), alone);
    // The fourth has no cell.
    for shard in 1..=4 {
        result(here, &format!("run study.json --shard {shard}/4 --out s{shard}"));
    }
    assert_eq!(result(here, "merge s3 s1 s4/result.json s2 --out all"), alone);
    assert_eq!(result(here, "merge all"), alone);
    assert_eq!(
        [
            count(&here.join("two/models"), "safetensors"),
            count(&here.join("all/models"), "safetensors")
        ],
        [6, 3]
    );
    assert_eq!(count(&here.join("all"), "csv"), 3);
    let best =
        format!("predict all/models/{}.safetensors -", alone["cells"][0]["best"].as_str().unwrap());
    assert_eq!(values(&stdout(here, &best, r##"{"rows": ["#"]}"##)).len(), 1);
}

#[test]
fn a_killed_study_keeps_its_trials_and_ends_the_same() {
    let folder = with_study(6000);
    let (here, trials) = (folder.path(), folder.path().join("out/trials"));
    for (signal, findings) in [("-KILL", 5), ("-TERM", 12)] {
        let mut running = command(here, "run study.json --workers 1 --out out")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while count(&trials, "json") < findings {
            assert!(running.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        std::process::Command::new("kill")
            .args([signal, &running.id().to_string()])
            .status()
            .unwrap();
        assert!(!running.wait().unwrap().success());
    }
    let kept = count(&trials, "json");
    let resumed = wirelab(here, "run study.json --out out", "");
    assert!(
        String::from_utf8_lossy(&resumed.stderr)
            .starts_with(&format!("{} of 24 jobs to do", 24 - kept))
    );
    let unbroken = result(here, "run study.json");
    assert_eq!(timeless(serde_json::from_slice(&resumed.stdout).unwrap()), unbroken);

    for file in trials.read_dir().unwrap().step_by(3) {
        std::fs::write(file.unwrap().path(), "{\"cut").unwrap();
    }
    assert_eq!(result(here, "run study.json --out out"), unbroken);
}

#[test]
fn merge_names_missing_repeated_and_foreign_shards() {
    let folder = with_study(64);
    let here = folder.path();
    for arguments in [
        "1/3 --out a",
        "1/3 --out again",
        "2/3 --out b",
        "3/3 --out other --set seed=7",
        "2/2 --out half",
    ] {
        result(here, &format!("run study.json --shard {arguments}"));
    }
    std::fs::create_dir(here.join("empty")).unwrap();
    let message = refusal(here, "merge other a again b half empty");
    for expected in [
        "other is foreign: its study differs in seed",
        "half is foreign: it is shard 2/2",
        "shard 1/3 is repeated, in a and again",
        "shard 3 of 3 is missing",
        "empty has no result.json",
    ] {
        assert!(message.contains(expected), "{message}");
    }
    let text = std::fs::read_to_string(here.join("b/result.json")).unwrap();
    let mut edited: Value = serde_json::from_str(&text).unwrap();
    edited["trials"][0]["experiment"]["train"]["clip"] = json!(5);
    for (damaged, expected) in
        [(text[..999].to_owned(), "is cut off"), (edited.to_string(), "not a run of its study")]
    {
        std::fs::write(here.join("b/result.json"), damaged).unwrap();
        assert!(refusal(here, "merge b").contains(expected));
    }
}

#[test]
fn a_folder_with_other_work_is_left_alone() {
    let folder = with_study(64);
    let here = folder.path();
    let single = "run edge/tags --set eval.test=10";
    for arguments in ["run study.json --out study", &format!("{single} --out single")] {
        stdout(here, arguments, "");
    }
    assert!(refusal(here, "run study.json --out single").contains("it holds a single run"));
    assert!(refusal(here, "merge study --out single").contains("it holds a single run"));
    assert!(refusal(here, &format!("{single} --out study")).contains("it holds a study"));
    assert!(refusal(here, "merge study --out ./study").contains("is one of the shards"));
    assert!(["single", "study"].iter().all(|name| here.join(name).join("result.json").exists()));
}

#[test]
fn lost_checkpoints_and_settings_with_no_effect_are_warned_of() {
    let folder = with_study(64);
    let here = folder.path();
    let warnings = |arguments| String::from_utf8(wirelab(here, arguments, "").stderr).unwrap();
    assert!(!warnings("run study.json --out out --set train.clip=0.1").contains("warning"));
    std::fs::remove_dir_all(here.join("out/models")).unwrap();
    assert!(warnings("run study.json --out out").contains("and 5 more"));
    assert!(warnings("merge out --out all").contains("and 2 more"));
    let replaced = warnings("run study.json --estimate --set net.depth=4 --set train.rate=1");
    assert!(replaced.contains("net.depth has no effect in 2 of 3 cells"), "{replaced}");
    assert!(replaced.contains("train.rate has no effect in 3 of 3 cells"), "{replaced}");
}

#[test]
fn the_estimate_covers_the_disk_used_and_leaves_out_finished_work() {
    let folder = with_study(64);
    let here = folder.path();
    let estimate = || values(&stdout(here, "run study.json --estimate --out out", "")).remove(0);
    let before = estimate();
    stdout(here, "run study.json --out out", "");
    let files = ["out", "out/trials", "out/models"].map(|name| here.join(name).read_dir().unwrap());
    let used: u64 = files.into_iter().flatten().map(|f| f.unwrap().metadata().unwrap().len()).sum();
    assert!(used <= before["storage"].as_u64().unwrap());
    assert!(estimate()["seconds"].as_f64().unwrap() < 1e-9 * before["seconds"].as_f64().unwrap());
}

#[test]
fn a_studys_flags_are_checked_and_its_cost_is_told_first() {
    let here = Path::new(".");
    assert!(refusal(here, "run study/seeds --shard 0/2").contains("K must be from 1 to N"));
    assert!(refusal(here, "run study/seeds --shard 2").contains("must be K/N"));
    assert!(refusal(here, "run edge/discover --shard 1/2").contains("this is a single run"));
    let estimate = |more: &str| {
        values(&stdout(here, &format!("run study/paper --estimate {more}"), "")).remove(0)
    };
    let (one, four) = (estimate("--workers 1"), estimate("--workers 4"));
    let memory = |estimate: &Value| estimate["memory"].as_u64().unwrap();
    assert!(memory(&four) > 3 * memory(&one));
    // Each trial's curve is held until the end.
    assert!(memory(&estimate("--workers 1 --set study.seeds=500")) > memory(&one) + (100 << 20));
}
