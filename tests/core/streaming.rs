//! `solve` and `predict` on streams of boards.

use crate::cli::{command, stdout, values};
use crate::support::{connected_by, fixture};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use wirelab::grid::{Record, read_boards};
use wirelab::inspect::{ChaseScene, Network};
use wirelab::tasks::prey::Chase;
use wirelab::train::Checkpoint;

const BOARD: &str = "{\"rows\": [\"#.\", \"..\"]}\n";

#[test]
fn each_board_is_answered_before_the_next_is_written() {
    let gallery = fixture("../../results/gallery");
    let board = stdout(&gallery, "generate edge --count 1", "");
    for arguments in ["solve -", "predict deep-2.safetensors -"] {
        let mut child = command(&gallery, arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        for _ in 0..3 {
            input.write_all(board.as_bytes()).unwrap();
            assert!(output.next().unwrap().unwrap().contains("connected"));
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn reading_many_boards_holds_one_at_a_time() {
    let lines = BOARD.repeat(200_000);
    let list = format!("[{}]", lines.trim().replace('\n', ","));
    for text in [lines, list] {
        let heap = allocation_counter::measure(|| {
            assert_eq!(read_boards(text.as_bytes()).unwrap().flatten().count(), 200_000);
        });
        assert!(heap.bytes_max < 200_000, "{}", heap.bytes_max);
    }
}

#[test]
fn a_batch_gives_the_answers_of_one_board_at_a_time() {
    let gallery = fixture("../../results/gallery");
    for (model, task) in [("tied-2", "edge"), ("decision-15", "prey")] {
        let boards = stdout(&gallery, &format!("generate {task} --count 150"), "");
        let checkpoint = Checkpoint::from_bytes(
            &std::fs::read(gallery.join(format!("{model}.safetensors"))).unwrap(),
        )
        .unwrap();
        let network = Network::of(&checkpoint).unwrap();
        let answers = values(&stdout(&gallery, &format!("predict {model}.safetensors -"), &boards));
        assert_eq!(answers.len(), 150);
        for answer in answers {
            let record = Record::new(String::new(), answer.as_object().unwrap().clone());
            match Chase::read(&record) {
                Ok(chase) => assert_eq!(
                    answer["decision"],
                    json!(ChaseScene::new(&network, chase, None).unwrap().decision())
                ),
                Err(_) => assert_eq!(
                    answer["connected"],
                    json!(connected_by(&network, &record.board().unwrap(), None).to_rows())
                ),
            }
        }
    }
}

#[test]
fn an_answer_that_did_not_settle_says_so() {
    let scratch = tempfile::tempdir().unwrap();
    stdout(scratch.path(), "run edge/discover --stop-after 1280 --set eval.test=1 --out r", "");
    let boards = std::fs::read_to_string(fixture("files/boards/never-settles.jsonl")).unwrap();
    let cycling = stdout(scratch.path(), "predict r/model.safetensors -", &boards);
    assert_eq!(values(&cycling)[0]["settled"], false);
    assert_eq!(values(&stdout(scratch.path(), "solve -", &cycling))[0].get("settled"), None);
}
