//! What format 1 stored, and the bits that its experiments give. The fixtures never change.

use crate::cli::{stdout, values, wirelab};
use crate::support::{fixture, timeless};
use serde_json::Value;
use std::fs;
use std::path::Path;

fn stored(name: &str) -> Vec<Value> {
    values(&fs::read_to_string(fixture("format-1").join(name)).unwrap())
}

/// A later version may add a field or a metric, but it keeps every one that was there.
#[track_caller]
fn assert_keeps(found: &Value, released: &Value, place: &str) {
    match (found, released) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().for_each(|(name, value)| {
            assert_keeps(&found[name], value, &format!("{place}.{name}"));
        }),
        (Value::Array(found), Value::Array(items)) if found.len() == items.len() => {
            found.iter().zip(items).for_each(|(found, item)| assert_keeps(found, item, place));
        }
        _ => assert_eq!(found, released, "{place}"),
    }
}

#[track_caller]
fn assert_same_result(printed: &str, released: &Value) {
    let found = values(printed).remove(0);
    assert_eq!(found["experiment"].to_string(), released["experiment"].to_string());
    let kind = released["experiment"]["net"]["kind"].as_str().unwrap();
    assert_keeps(&found, &timeless(released.clone()), kind);
}

#[test]
fn every_kind_of_network_gives_its_released_hash_and_metrics() {
    for released in stored("runs.jsonl") {
        assert_same_result(&stdout(Path::new("."), "run -", &released.to_string()), &released);
    }
}

#[test]
fn every_released_preset_of_one_run_is_the_same_experiment() {
    for preset in stored("presets.jsonl") {
        let name = preset["name"].as_str().unwrap();
        let printed = stdout(Path::new("."), &format!("presets {name}"), "");
        let mut printed = values(&printed).remove(0);
        // The changelog says that these three now train in integers.
        let precision = printed["train"].as_object_mut().unwrap().shift_remove("precision");
        assert_eq!(
            precision.is_some(),
            ["edge/deep", "edge/input-augmented", "edge/tied"].contains(&name)
        );
        assert_eq!(printed, preset["experiment"], "{name}");
    }
}

#[test]
fn an_unfinished_checkpoint_resumes_to_the_unbroken_runs_bits() {
    for name in ["neighbours", "tied", "decision", "shann"] {
        let resume = format!("run {name}.safetensors");
        let resumed = stdout(&fixture("format-1/unfinished"), &resume, "");
        assert_same_result(&resumed, &stored(&format!("unfinished/{name}.json"))[0]);
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

#[test]
fn a_study_folders_trials_are_reused_and_its_result_is_repeated() {
    let scratch = tempfile::tempdir().unwrap();
    copy_folder(&fixture("format-1/study"), &scratch.path().join("study"));
    let released = &stored("study/result.json")[0];

    let reused = wirelab(scratch.path(), "run study/result.json --out study", "");
    assert_eq!(String::from_utf8_lossy(&reused.stderr), "All 16 jobs were already done.\n");
    assert_same_result(&String::from_utf8_lossy(&reused.stdout), released);
    assert_same_result(&stdout(&fixture("format-1"), "merge study", ""), released);
    assert_same_result(&stdout(scratch.path(), "run study/result.json", ""), released);
}
