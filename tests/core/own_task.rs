//! The user's own task, from files.

use crate::cli::{stdout, values, wirelab};
use crate::support::{experiment, npy, zip};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use wirelab::Deadline;
use wirelab::experiment::Experiment;
use wirelab::files::Array;
use wirelab::grid::{Size, read_boards_of};
use wirelab::inspect::{Legend, Network};
use wirelab::random::{Purpose, Random};
use wirelab::study::StressTest;
use wirelab::tasks::data::DataPath;
use wirelab::tasks::grid::Grid;
use wirelab::train::{Checkpoint, Run};

/// Its name, the characters that its boards are drawn from, and its answer.
type OwnTask = (&'static str, &'static str, fn(&Grid) -> Vec<char>);

/// Applies `next` to every pixel's mark until none changes.
fn settle(grid: &Grid, first: char, next: impl Fn(usize, &[char]) -> char) -> Vec<char> {
    let step = |marks: &Vec<char>| {
        Some((0..marks.len()).map(|pixel| next(pixel, marks)).collect()).filter(|new| new != marks)
    };
    std::iter::successors(Some(vec![first; grid.cells.len()]), step).last().unwrap()
}

fn mark(on: bool) -> char {
    if on { 'o' } else { '.' }
}

const FIRE: OwnTask = ("spreading", "TTTTTTTTTTTTTTTTTTTT................F", |grid| {
    settle(grid, '.', |pixel, marks| {
        mark(
            grid.cells[pixel] == 'F'
                || grid.cells[pixel] == 'T'
                    && grid.size.neighbours(pixel).any(|other| marks[other] == 'o'),
        )
    })
});
const CORE: OwnTask = ("eroding", "######....", |grid| {
    settle(grid, 'o', |pixel, marks| {
        mark(
            grid.cells[pixel] == '#'
                && grid.size.neighbours(pixel).filter(|&other| marks[other] == 'o').count() >= 2,
        )
    })
});
const SUNLIGHT: OwnTask = ("directional", "#.........", |grid| {
    settle(grid, '.', |pixel, marks| {
        mark(
            grid.cells[pixel] == '.'
                && grid.size.shifted(pixel, (-1, 0)).is_none_or(|above| marks[above] == 'o'),
        )
    })
});
/// Each colour of lamp shines to the right, up to a wall or another lamp.
const BEAMS: OwnTask = ("two outputs", "RB##................", |grid| {
    settle(grid, '.', |pixel, marks| match grid.cells[pixel] {
        '.' => grid.size.shifted(pixel, (0, -1)).map_or('.', |left| marks[left]),
        '#' => '.',
        lamp => lamp.to_ascii_lowercase(),
    })
});
/// No rule between neighbours can turn a whole board round.
const TURNED: OwnTask =
    ("not local", "#.", |grid| grid.cells.iter().rev().map(|&cell| mark(cell == '#')).collect());

fn boards((_, symbols, answer): OwnTask, count: u64, size: impl Fn(u64) -> Size) -> String {
    let line = |index| {
        let (size, symbols) = (size(index), symbols.as_bytes());
        let mut random = Random::for_board(1, Purpose::Display, size.rows as u64, index);
        let grid = Grid {
            size,
            cells: (0..size.pixels())
                .map(|_| symbols[random.below(symbols.len())].into())
                .collect(),
        };
        format!(
            "{}\n",
            json!({ "rows": grid.to_rows(), "answer": Grid { size, cells: answer(&grid) }.to_rows() })
        )
    };
    (0..count).map(line).collect()
}

fn run(folder: &Path, flags: &str) -> Value {
    values(&stdout(folder, &format!("run rule/own {flags}"), "")).remove(0)
}

fn assert_learns(task: OwnTask, size: impl Fn(u64) -> Size) {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("boards.jsonl"), boards(task, 2000, size)).unwrap();
    let seed = std::env::var("SEED").unwrap_or("1".into());
    let result = run(scratch.path(), &format!("--data boards.jsonl --out r --set seed={seed}"));
    let large = boards(task, 100, |_| Size::square(41));
    let answers = values(&stdout(scratch.path(), "predict r/model.safetensors -", &large));
    let solved = answers
        .iter()
        .zip(values(&large))
        .filter(|(found, wanted)| found["answer"] == wanted["answer"])
        .count();
    let report = format!(
        "{}: {solved} of 100, after {} attempts in {:.1} s",
        task.0,
        result["attempts"].as_array().unwrap().len(),
        result["seconds"].as_f64().unwrap()
    );
    println!("{report}");
    assert!(solved >= 95, "{report}");
}

#[test]
fn it_learns_a_task_that_spreads() {
    assert_learns(FIRE, |_| Size::square(11));
}

#[test]
fn it_learns_a_task_that_erodes() {
    assert_learns(CORE, |_| Size::square(11));
}

#[test]
fn it_learns_a_task_with_a_direction() {
    assert_learns(SUNLIGHT, |_| Size::square(11));
}

#[test]
fn it_learns_a_task_with_two_outputs() {
    assert_learns(BEAMS, |_| Size::square(11));
}

#[test]
fn boards_can_differ_in_size() {
    assert_learns(CORE, |index| Size {
        rows: 6 + index as usize % 6,
        columns: 5 + index as usize % 7,
    });
}

#[test]
fn it_says_when_it_did_not_learn() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("boards.jsonl"), boards(TURNED, 300, |_| Size::square(7)))
        .unwrap();
    let result = run(scratch.path(), "--data boards.jsonl --set train.samples=3200");
    assert!(
        result["notes"][0].as_str().unwrap().starts_with("It did not learn the task"),
        "{}",
        result["notes"]
    );
}

const BRIEF: &str = "--set train.samples=1600 --set train.attempts=1";

/// Twenty-four boards of 4×5 with two planes, whose two targets are those planes swapped.
fn plane(board: usize, plane: usize, pixel: usize) -> u8 {
    Random::for_board(plane as u64, Purpose::Display, pixel as u64, board as u64).chance(0.5).into()
}

fn array(swap: usize, is_planes_last: bool) -> Vec<u8> {
    let value = |at: usize| match is_planes_last {
        true => plane(at / 40, (at % 2) ^ swap, at % 40 / 2),
        false => plane(at / 40, (at % 40 / 20) ^ swap, at % 20),
    };
    match is_planes_last {
        true => npy(
            "<f8",
            false,
            &[24, 4, 5, 2],
            &(0..960).flat_map(|at| f64::from(value(at)).to_le_bytes()).collect::<Vec<_>>(),
        ),
        false => npy("|b1", false, &[24, 2, 4, 5], &(0..960).map(value).collect::<Vec<_>>()),
    }
}

#[test]
fn arrays_in_either_order_are_one_task_and_answers_are_shaped_as_the_targets() {
    let hashes = [false, true].map(|is_planes_last| {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, inputs, targets) =
            (scratch.path(), array(0, is_planes_last), array(1, is_planes_last));
        fs::write(folder.join("X.npy"), &inputs).unwrap();
        fs::write(folder.join("y.npy"), &targets).unwrap();
        fs::write(
            folder.join("task.npz"),
            zip(&[("inputs.npy", &inputs), ("targets.npy", &targets)]),
        )
        .unwrap();
        let data = if is_planes_last { "task.npz" } else { "y.npy X.npy" };
        let result = run(folder, &format!("{BRIEF} --out r --data {data}"));
        stdout(folder, "predict r/model.safetensors X.npy --out Y.npy", "");
        let [found, wanted] = [fs::read(folder.join("Y.npy")).unwrap(), targets]
            .map(|bytes| Array::from_npy("", bytes).unwrap());
        assert_eq!(found.shape, wanted.shape);
        assert!((0..960).all(|at| found.number(at) == wanted.number(at)));
        result["weights_sha256"].clone()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_mask_leaves_pixels_out_and_test_arrays_can_be_larger() {
    let scratch = tempfile::tempdir().unwrap();
    let bits = |side: usize, value: &dyn Fn(usize, usize) -> u8| {
        npy(
            "|u1",
            false,
            &[24, side, side],
            &(0..24 * side * side)
                .map(|at| value(at / (side * side), at % (side * side)))
                .collect::<Vec<_>>(),
        )
    };
    let same = |board, pixel| plane(board, 0, pixel);
    // Where the mask is off, the targets are the opposite of the rule.
    let files = [
        ("inputs.npy", bits(4, &same)),
        ("targets.npy", bits(4, &|board, pixel| same(board, pixel) ^ plane(board, 1, pixel))),
        ("mask.npy", bits(4, &|board, pixel| 1 - plane(board, 1, pixel))),
        ("test_inputs.npy", bits(9, &same)),
        ("test_targets.npy", bits(9, &same)),
    ];
    fs::write(
        scratch.path().join("task.npz"),
        zip(&files.each_ref().map(|(name, bytes)| (*name, &bytes[..]))),
    )
    .unwrap();
    assert_eq!(run(scratch.path(), &format!("{BRIEF} --data task.npz"))["metrics"]["solved"], 1.0);
}

#[test]
fn answers_have_the_targets_own_values_whatever_stands_under_the_mask() {
    let scratch = tempfile::tempdir().unwrap();
    let bit = |at: usize, which| plane(at / 16, which, at % 16);
    let floats = |value: &dyn Fn(usize) -> f32| {
        let bytes: Vec<_> = (0..384).flat_map(|at| value(at).to_le_bytes()).collect();
        npy("<f4", false, &[24, 4, 4], &bytes)
    };
    let target = |at| [-1.0, 7.0][usize::from(bit(at, 0))];
    let ignored = |at: usize| [-100.0, f32::NAN][at % 2];
    let task = zip(&[
        ("x.npy", &floats(&|at| bit(at, 0).into())),
        ("y.npy", &floats(&|at| if bit(at, 1) == 1 { target(at) } else { ignored(at) })),
        ("mask.npy", &floats(&|at| bit(at, 1).into())),
    ]);
    fs::write(scratch.path().join("task.npz"), task).unwrap();
    run(scratch.path(), &format!("{BRIEF} --data task.npz --out r"));
    stdout(scratch.path(), "predict r/model.safetensors task.npz --out y.npy", "");
    let found = Array::from_npy("", fs::read(scratch.path().join("y.npy")).unwrap()).unwrap();
    assert!((0..384).all(|at| found.number(at) == f64::from(target(at))));
}

#[test]
fn a_name_can_say_where_the_planes_are() {
    let scratch = tempfile::tempdir().unwrap();
    let zeros = npy("|u1", false, &[4, 3, 3, 5], &[0; 180]);
    for (name, size) in [("x_nhwc.npy", [3, 3]), ("x_nchw.npy", [3, 5])] {
        fs::write(scratch.path().join("task.npz"), zip(&[(name, &zeros), ("y.npy", &zeros)]))
            .unwrap();
        let result = run(scratch.path(), &format!("{BRIEF} --data task.npz"));
        assert_eq!(result["experiment"]["task"]["data"]["boards"]["size"], json!(size));
    }
}

#[test]
fn what_is_wrong_with_the_files_is_named() {
    let scratch = tempfile::tempdir().unwrap();
    let zeros = |shape: &[usize]| npy("|u1", false, shape, &vec![0; shape.iter().product()]);
    let pair = |inputs: Vec<u8>, targets: Vec<u8>| {
        zip(&[("inputs.npy", &inputs), ("targets.npy", &targets)])
    };
    let floats = |values: [f32; 3]| {
        npy("<f4", false, &[3, 1, 1], values.map(f32::to_le_bytes).as_flattened())
    };
    for (bytes, cause) in [
        (
            pair(zeros(&[4, 3, 3]), zeros(&[5, 3, 3])),
            "has 5 boards of 3×3, and data/inputs.npy has 4 boards of 3×3",
        ),
        (pair(zeros(&[4, 9]), zeros(&[4, 9])), "has the shape [4, 9]"),
        (pair(zeros(&[2, 3, 3]), zeros(&[2, 3, 3])), "it takes 3"),
        (pair(floats([0.0, f32::NAN, 1.0]), zeros(&[3, 1, 1])), "board 1, from 0, has NaN"),
        (
            pair(zeros(&[3, 1, 1]), floats([0.1, 0.5, 0.9])),
            "targets: must take at most 16 different whole values",
        ),
        (pair(zeros(&[4, 6, 6, 10]), zeros(&[4, 6, 6, 10])), "unclear which axis"),
        (pair(zeros(&[4, 5, 4, 4]), zeros(&[4, 5, 4, 4])), "unclear which axis"),
        (
            zip(&[
                ("x.npy", &zeros(&[4, 3, 3])),
                ("y.npy", &zeros(&[4, 3, 3])),
                ("mask.npy", &zeros(&[4, 3, 3])),
            ]),
            "is all 0",
        ),
        (
            zip(&[
                ("x.npy", &floats([0.0, 1.0, 0.0])),
                ("y.npy", &zeros(&[3, 1, 1])),
                ("x_test.npy", &floats([0.0, 255.0, 0.0])),
                ("y_test.npy", &zeros(&[3, 1, 1])),
            ]),
            "have values that those for training do not",
        ),
        (zip(&[("arr_0.npy", &zeros(&[4, 3, 3]))]), "has no inputs and targets, only arr_0.npy"),
        (
            b"{\"rows\": [\"#.\"], \"answer\": [\"o.\"]}\n{\"rows\": [\"#.\"]}".into(),
            "line 2: answer: is missing",
        ),
    ] {
        fs::write(scratch.path().join("data"), bytes).unwrap();
        let message =
            String::from_utf8(wirelab(scratch.path(), "run rule/own --data data", "").stderr)
                .unwrap();
        assert!(message.contains(cause), "{message}");
    }
    let message = String::from_utf8(wirelab(scratch.path(), "run rule/own", "").stderr).unwrap();
    assert!(message.contains("with --data"), "{message}");
}

#[test]
fn amounts_on_another_scale_are_refused_in_the_test_set_and_by_predict() {
    let folder = tempfile::tempdir().unwrap();
    let amounts = |scale: f32| {
        let bytes = (0..6 * 16).flat_map(|at| (scale * (at % 31) as f32 / 30.0).to_le_bytes());
        npy("<f4", false, &[6, 4, 4], &bytes.collect::<Vec<_>>())
    };
    let marks = npy("|u1", false, &[6, 4, 4], &[0, 1].repeat(48));
    let run = |scale| {
        let (inputs, tested) = (amounts(1.0), amounts(scale));
        let files = [
            ("inputs.npy", &inputs[..]),
            ("targets.npy", &marks),
            ("test_inputs.npy", &tested),
            ("test_targets.npy", &marks),
        ];
        fs::write(folder.path().join("task.npz"), zip(&files)).unwrap();
        let line =
            "run rule/own --data task.npz --set train.samples=16 --set train.attempts=1 --out run";
        wirelab(folder.path(), line, "")
    };
    let said = |output: std::process::Output| String::from_utf8(output.stderr).unwrap();
    assert!(said(run(255.0)).contains("put both on one scale"));
    assert!(run(1.2).status.success());
    fs::write(folder.path().join("x.npy"), amounts(255.0)).unwrap();
    let predicted = wirelab(folder.path(), "predict run/model.safetensors x.npy --out y.npy", "");
    assert!(said(predicted).contains("this network knows 0 to 1.2"));
}

/// The rows that a lab gets from `text`, for a task whose arrays hold these values.
fn board_for(values: &[f64], text: &str) -> Result<Value, String> {
    let folder = tempfile::tempdir().unwrap();
    let inputs: Vec<_> =
        values.iter().cycle().take(6 * 16).flat_map(|it| it.to_le_bytes()).collect();
    let inputs = npy("<f8", false, &[6, 4, 4], &inputs);
    let targets = npy("|u1", false, &[6, 4, 4], &[0, 1].repeat(48));
    let files = zip(&[("inputs.npy", &inputs), ("targets.npy", &targets)]);
    fs::write(folder.path().join("task.npz"), files).unwrap();
    let result =
        run(folder.path(), "--data task.npz --set train.samples=16 --set train.attempts=1");
    let task = Experiment::resolve(&result, &[]).unwrap().task;
    let alphabet = Legend::of(&task).unwrap().alphabet(&task);
    let board = read_boards_of(text.as_bytes(), &alphabet).and_then(|mut all| all.next().unwrap());
    board.map(|board| board.get("rows").unwrap().clone()).map_err(|error| error.to_string())
}

#[test]
fn a_grid_of_numbers_is_read_in_the_tasks_own_values() {
    let signs = [-1.0, 0.0, 1.0];
    assert_eq!(board_for(&signs, "-1,1,0\n1,1,0\n"), Ok(json!([".A#", "AA#"])));
    assert_eq!(board_for(&signs, "[[1, 0], [-1, 0]]"), Ok(json!(["A#", ".#"])));
    assert_eq!(board_for(&signs, ".#A\nAA#\n"), Ok(json!([".#A", "AA#"])));
    assert_eq!(board_for(&[0.0, 1.0, 2.0], "2;0;1\r\n1;2;0\r\n"), Ok(json!(["A.#", "#A."])));
    assert_eq!(board_for(&[0.0, 0.4, 1.0], "1,0,0.3\n0.7,1,0\n"), Ok(json!(["B.#", "AB."])));
    assert_eq!(board_for(&[0.0, 255.0], "x,-\n255,0\n"), Ok(json!(["#.", "#."])));
    let kinds = [0.0, 1.0, 2.0, 3.0];
    assert_eq!(board_for(&kinds, ",0,1,2\n0,3,3,0\n1,1,2,0\n"), Ok(json!(["BB.", "#A."])));
    for counting in ["0,1,2\n3,3,0\n", "0,1,2\n1,2,3\n2,3,3\n3,3,3\n", "0,2\n1,2\n2,0\n3,3\n"] {
        assert!(board_for(&kinds, counting).unwrap_err().contains("could be labels or pixels"));
    }
    for unclear in ["1,0,1\n1,2,0\n", "1,,1\n1,1,0\n", "1,0,1\n1,x,0\n"] {
        let refusal = board_for(&signs, unclear).unwrap_err();
        assert!(refusal.contains("pixel 2") && refusal.contains("[-1.0, 0.0, 1.0]"), "{refusal}");
    }
}

#[test]
fn the_test_set_is_found_by_any_usual_name() {
    let folder = tempfile::tempdir().unwrap();
    let boards = |count: usize| npy("|u1", false, &[count, 4, 4], &[0, 1].repeat(8 * count));
    let [many, few, fewer] = [9, 5, 3].map(boards);
    let (training, held_out) = (
        [("X_train.npy", &many[..]), ("y_train.npy", &many)],
        [("X_val.npy", &few[..]), ("y_val.npy", &few)],
    );
    let tests = [("X_test.npy", &fewer[..]), ("y_test.npy", &fewer)];
    for (name, files) in [
        ("val.npz", [training, held_out].concat()),
        ("three.npz", [training, held_out, tests].concat()),
        ("train.npz", vec![("X.npy", &many[..]), ("y.npy", &many)]),
        ("test.npz", vec![("X.npy", &few[..]), ("y.npy", &few)]),
    ] {
        fs::write(folder.path().join(name), zip(&files)).unwrap();
    }
    for (files, tested) in [("val.npz", 5), ("three.npz", 3), ("train.npz test.npz", 5)] {
        let line =
            format!("run rule/own --set train.samples=16 --set train.attempts=1 --data {files}");
        let data = &values(&stdout(folder.path(), &line, ""))[0]["experiment"]["task"]["data"];
        assert_eq!([&data["train"], &data["test"]], [9, tested], "{files}");
    }
}

#[test]
fn no_stress_at_all_gives_the_score_on_each_test_board_once() {
    let text = boards(TURNED, 78, |_| Size::square(4));
    let path = DataPath { name: "mine.jsonl".into(), is_from_folder: false };
    let blank = experiment("rule/own", json!({ "train.samples": 64, "train.attempts": 1 }));
    let data = Arc::new(blank.task.read_data(&[path], |_| Ok(text.clone().into())).unwrap().data);
    let own = blank.given(&data.info).unwrap();
    let untrained = Checkpoint::untrained(own.clone()).unwrap();
    let mut run = Run::on_data(untrained, Some(data.clone())).unwrap();
    let tested = run.finish().unwrap().metrics;
    let network = Network::new(own, Some(run.weights().unwrap())).unwrap();
    let mut stress = StressTest::new(&network, &Default::default(), Some(data)).unwrap();
    assert_eq!(stress.advance(Deadline::NEVER).unwrap().unwrap().0["error"], tested["error"]);
}
