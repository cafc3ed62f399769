//! The command line, as a user runs it.

use crate::support::fixture;
use serde_json::{Value, json};
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wirelab"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

pub fn wirelab(folder: &Path, arguments: &str, input: &str) -> Output {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    command(folder, arguments).stdin(stdin).output().unwrap()
}

pub fn stdout(folder: &Path, arguments: &str, input: &str) -> String {
    let output = wirelab(folder, arguments, input);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn values(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

fn hash(folder: &Path, arguments: &str, input: &str) -> String {
    values(&stdout(folder, arguments, input))[0]["weights_sha256"].as_str().unwrap().to_owned()
}

#[test]
fn solve_answers_the_reference_boards_whatever_their_labels_say() {
    let labelled = values(&std::fs::read_to_string(fixture("edge-boards.jsonl")).unwrap());
    let mislabelled: Vec<_> = labelled
        .iter()
        .map(|board| json!({ "rows": board["rows"], "connected": board["rows"] }).to_string())
        .collect();
    assert_eq!(values(&stdout(Path::new("."), "solve -", &mislabelled.join("\n"))), labelled);
}

#[test]
fn solve_reads_boards_as_people_save_them_and_keeps_their_fields() {
    let expected =
        json!({ "id": "a", "rows": ["...", "##.", "..."], "connected": ["...", "#..", "..."] });
    let board = json!({ "id": "a", "rows": expected["rows"] });
    for text in [format!("\u{feff}{board}\r\n\r\n"), format!("{board:#}"), format!("[{board}]")] {
        assert_eq!(
            values(&stdout(Path::new("."), "solve - --steps 1", &text)),
            std::slice::from_ref(&expected)
        );
    }
    let shouted =
        values(&stdout(Path::new("."), "solve -", r##"{"ROWS": ["#"], "Connected": 1}"##));
    assert_eq!(shouted, [json!({ "ROWS": ["#"], "connected": ["#"] })]);
}

#[test]
fn generate_is_seeded_and_labelled() {
    let generate =
        |options: &str| stdout(Path::new("."), &format!("generate edge --size 9 {options}"), "");
    let boards = generate("--count 1200 --seed 3");
    assert_eq!(
        (values(&boards).len(), values(&boards)[0]["rows"].as_array().unwrap().len()),
        (1200, 9)
    );
    assert!(boards.starts_with(&generate("--count 5 --seed 3")));
    assert!(!boards.starts_with(&generate("--count 5 --seed 4")));
    assert_eq!(stdout(Path::new("."), "solve -", &boards), boards);
}

#[test]
fn a_run_is_saved_resumed_repeated_and_used() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let whole = hash(here, "run edge/discover --set seed=2 --out whole", "");
    assert_ne!(
        hash(here, "run edge/discover --set seed=2 --stop-after 9000 --out part", ""),
        whole
    );
    assert_eq!(hash(here, "run part/model.safetensors --out part", ""), whole);
    assert_eq!(hash(here, "run whole/result.json", ""), whole);
    assert_eq!(hash(here, "run - --set seed=2", &stdout(here, "presets edge/discover", "")), whole);

    let curves = |run: &str| std::fs::read_to_string(here.join(run).join("curves.csv")).unwrap();
    assert_eq!(curves("part"), curves("whole"));
    assert!(curves("whole").starts_with("samples,depth,loss,distractor_error,error,"));
    assert!(curves("whole").lines().last().unwrap().starts_with("32000,12,"));

    let large = stdout(here, "generate edge --count 5 --seed 1 --size 40", "");
    assert_eq!(stdout(here, "predict whole/model.safetensors -", &large), large);
    assert_ne!(stdout(here, "predict whole/model.safetensors - --steps 2", &large), large);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let child = command(folder.path(), "run edge/neighbours --set recipe=paper --out long")
        .spawn()
        .unwrap();
    while !folder.path().join("long").exists() {
        std::thread::yield_now();
    }
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    let resumed = values(&stdout(folder.path(), "run long/model.safetensors --stop-after 0", ""));
    assert_eq!(resumed[0]["status"], "unfinished");
}

#[test]
fn a_diverged_run_prints_its_result_and_fails() {
    let output = wirelab(Path::new("."), "run edge/discover --set train.rate=1e37", "");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(values(&String::from_utf8_lossy(&output.stdout))[0]["status"], "diverged");
    assert!(String::from_utf8_lossy(&output.stderr).contains("NaN"));
}

#[test]
fn bad_input_exits_with_2_and_says_where() {
    let folder = tempfile::tempdir().unwrap();
    stdout(folder.path(), "run edge/deep --set train.samples=0 --set eval.test=1 --out deep", "");
    let board = r##"{"rows": ["#.", ".#"]}"##;
    let cases = [
        (
            "solve -",
            &format!("{board}\n\n{{\"rows\": [\"#.\", \"#\"]}}")[..],
            "line 3: rows: row 2 has 1 pixels",
        ),
        ("solve -", r#"{"rows": ["0"]}"#, "row 1 has '0'"),
        ("solve -", r#"{"rows": []}"#, "from 1 to 255"),
        ("solve -", "My boards\n{}", "line 1: is not JSON, as line 2 is"),
        ("solve -", "{}", "rows: is missing"),
        ("solve absent.jsonl", "", "absent.jsonl: cannot be read"),
        ("solve - --steps 9999999", board, "steps: must be from 0 to 1000000"),
        ("generate edge --count 1 --size 999", "", "task.size"),
        ("presets edge/none", "", "edge/discover"),
        ("run edge/discover --set seed", "", "FIELD=VALUE"),
        ("run edge/discover --out deep/curves.csv", "", "--out"),
        ("run -", "{", "not valid JSON"),
        ("run -", "{}", "version: is missing"),
        ("run deep/model.safetensors --set seed=9", "", "cannot be changed"),
        ("predict deep/model.safetensors -", board, "fit only 15×15"),
        ("predict deep/model.safetensors - --steps 9", board, "not recurrent"),
        ("predict deep/curves.csv -", board, "not a safetensors file"),
    ];
    for (arguments, input, cause) in cases {
        let output = wirelab(folder.path(), arguments, input);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains(cause),
            "{arguments}: {message}"
        );
    }
}
