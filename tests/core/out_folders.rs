//! The command keeps what is in its folder, and says when a run or a file is unsound.

use crate::cli::{command, stdout, values, wirelab};
use crate::support::{brief, finish, fixture, timeless};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

const SMALL: &str = "edge/discover --set task.size=6 --set train.samples=960 --set eval.test=100 --set eval.points=2";

fn refusal(folder: &Path, arguments: &str) -> String {
    let output = wirelab(folder, arguments, "");
    assert_eq!(output.status.code(), Some(2), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

fn result(folder: &Path, flags: &str) -> Value {
    values(&stdout(folder, &format!("run {SMALL} {flags}"), "")).remove(0)
}

#[test]
fn another_run_is_written_over_only_when_asked() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, model) = (scratch.path(), scratch.path().join("r/model.safetensors"));
    result(folder, "--out r");
    let first = fs::read(&model).unwrap();
    assert!(
        refusal(folder, &format!("run {SMALL} --set seed=2 --out r"))
            .contains("holds another run; choose another folder, or add --replace")
    );
    assert!(
        refusal(folder, &format!("run {SMALL} --stop-after 32 --out r"))
            .contains("past --stop-after")
    );
    assert_eq!(fs::read(&model).unwrap(), first);
    assert_eq!(result(folder, "--set seed=2 --out r --replace")["experiment"]["seed"], 2);
}

#[test]
fn repeating_an_unfinished_runs_command_goes_on_with_it() {
    let scratch = tempfile::tempdir().unwrap();
    result(scratch.path(), "--out r --stop-after 320");
    let again = wirelab(scratch.path(), &format!("run {SMALL} --out r"), "");
    assert!(String::from_utf8_lossy(&again.stderr).starts_with("Going on from the 320 samples"));
    let resumed = values(&String::from_utf8_lossy(&again.stdout)).remove(0);
    assert_eq!(timeless(resumed), timeless(result(scratch.path(), "")));
}

#[test]
fn a_checkpoint_whose_end_was_zeroed_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    result(scratch.path(), "--out r --stop-after 320");
    let model = scratch.path().join("r/model.safetensors");
    let mut bytes = fs::read(&model).unwrap();
    bytes.iter_mut().rev().take(60).for_each(|byte| *byte = 0);
    fs::write(&model, bytes).unwrap();
    assert!(
        refusal(scratch.path(), "run r/model.safetensors").contains("does not match its checksum")
    );
    assert!(
        refusal(scratch.path(), &format!("run {SMALL} --out r"))
            .contains("a run that does not open")
    );
}

#[test]
fn the_result_is_printed_though_it_cannot_be_saved() {
    let scratch = tempfile::tempdir().unwrap();
    fs::create_dir_all(scratch.path().join("r/model.safetensors.partial")).unwrap();
    let output = wirelab(scratch.path(), &format!("run {SMALL} --out r"), "");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(values(&String::from_utf8_lossy(&output.stdout))[0]["status"], "finished");
}

#[test]
fn a_second_study_in_a_folder_keeps_the_first_ones_result() {
    let scratch = tempfile::tempdir().unwrap();
    let first = result(scratch.path(), "--set study.seeds=2 --out s");
    result(scratch.path(), "--set study.seeds=2 --out s");
    assert!(!scratch.path().join("s/earlier").exists());
    result(scratch.path(), "--set study.seeds=3 --out s");
    let kept = fs::read_to_string(scratch.path().join("s/earlier/1/result.json")).unwrap();
    assert_eq!(values(&kept)[0], first);
}

#[test]
fn merge_refuses_a_checkpoint_that_is_cut_short() {
    let scratch = tempfile::tempdir().unwrap();
    let study = result(scratch.path(), "--set study.seeds=2 --out s");
    let model = scratch
        .path()
        .join(format!("s/models/{}.safetensors", study["cells"][0]["best"].as_str().unwrap()));
    fs::write(&model, &fs::read(&model).unwrap()[..200]).unwrap();
    assert!(refusal(scratch.path(), "merge s --out all").contains("cut off"));
    assert!(!scratch.path().join("all").exists());
}

#[test]
fn a_studys_result_with_its_keys_sorted_is_the_same_study() {
    let scratch = tempfile::tempdir().unwrap();
    let study =
        result(scratch.path(), r#"--set study.sweep={"train.rate":[0.01,0.02],"net.depth":[3,4]}"#);
    let mut sorted = study.clone();
    sorted.sort_all_objects();
    fs::write(scratch.path().join("sorted.json"), sorted.to_string()).unwrap();
    for again in ["merge sorted.json", "run sorted.json"] {
        assert_eq!(
            timeless(values(&stdout(scratch.path(), again, "")).remove(0)),
            timeless(study.clone())
        );
    }
}

#[test]
fn a_huge_loss_gets_a_note() {
    let result = finish(brief(
        "edge/deep",
        json!({ "train.samples": 4096, "task.size": 5, "train.rate": 1e9 }),
    ));
    assert!(
        result.notes.iter().any(|note| note.starts_with("The loss reached")),
        "{:?}",
        result.notes
    );
}

#[test]
fn a_batch_larger_than_the_run_takes_only_the_runs_memory() {
    let with =
        |batch| brief("edge/discover", json!({ "train.samples": 100, "train.batch": batch }));
    assert_eq!(with(65_536).memory(), with(100).memory());
    assert_eq!(finish(with(65_536)).weights_sha256, finish(with(100)).weights_sha256);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;

    /// Runs a line of shell, in which `$0` is the command.
    fn shell(line: &str) -> std::process::Output {
        std::process::Command::new("sh")
            .args(["-c", line, env!("CARGO_BIN_EXE_wirelab")])
            .output()
            .unwrap()
    }

    #[test]
    fn a_full_standard_error_stops_nothing() {
        let mut study = command(&fixture(""), &format!("run {SMALL} --set study.seeds=2"));
        assert!(
            study.stderr(fs::File::create("/dev/full").unwrap()).output().unwrap().status.success()
        );
    }

    #[test]
    fn what_the_memory_cannot_hold_is_refused_with_its_size() {
        let scratch = tempfile::tempdir().unwrap();
        let huge = scratch.path().join("huge.json");
        fs::File::create(&huge).unwrap().set_len(5 << 30).unwrap();
        for (arguments, cause) in [
            (format!("run {}", huge.display()), "larger than the limit of 4 GiB"),
            ("run edge/deep --set task.size=60".into(), "GiB of memory, and less is available"),
        ] {
            let message =
                String::from_utf8(shell(&format!("ulimit -v 500000; $0 {arguments}")).stderr)
                    .unwrap();
            assert!(message.contains(cause), "{message}");
        }
    }
}
