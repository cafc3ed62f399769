//! The tasks with a legend: their boards, their answers, and every network on them.

use crate::cli::{stdout, values, wirelab};
use crate::support::{brief, engines, experiment, finish, run_study, seeded};
use proptest::prelude::*;
use serde_json::json;
use std::path::Path;
use wirelab::experiment::NamedTask;
use wirelab::random::Purpose;
use wirelab::study::Shard;
use wirelab::tasks::grid::{Grid, TASKS, find};
use wirelab::train::Status;

fn draw(name: &str, side: u64, seed: u64) -> Grid {
    let task = NamedTask::new(find(name).unwrap(), side);
    task.draw(&mut task.stream(seed, Purpose::Test, 0))
}

/// By relaxing until nothing changes, which shares nothing with the solvers' search.
fn slow_distances(grid: &Grid, start: char) -> Vec<usize> {
    let mut distances: Vec<_> =
        grid.cells.iter().map(|&cell| if cell == start { 0 } else { 1 << 20 }).collect();
    for pixel in (0..grid.cells.len())
        .cycle()
        .take(grid.cells.len().pow(2))
        .filter(|&pixel| grid.cells[pixel] != '#')
    {
        distances[pixel] = grid
            .size
            .neighbours(pixel)
            .map(|other| distances[other] + 1)
            .fold(distances[pixel], usize::min);
    }
    distances
}

fn slow_answer(name: &str, grid: &Grid) -> Vec<char> {
    let [s, g, a, b] = ['S', 'G', 'A', 'B'].map(|start| slow_distances(grid, start));
    let goal = grid.cells.iter().position(|&cell| cell == 'G').unwrap_or(0);
    let mark = |pixel: usize| match name {
        "maze" | "loops" if s[goal] < 1 << 20 && s[pixel] + g[pixel] == s[goal] => 'o',
        "trace" if s[pixel] < 1 << 20 => 'o',
        "territory" if a[pixel].min(b[pixel]) < 1 << 20 => {
            if a[pixel] <= b[pixel] {
                'a'
            } else {
                'b'
            }
        }
        "parity" if grid.cells[..=pixel].iter().filter(|&&cell| cell == '#').count() % 2 == 1 => {
            'o'
        }
        _ => '.',
    };
    (0..grid.cells.len()).map(mark).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_solver_agrees_with_a_slow_one(side in 3..12u64, seed: u32) {
        for task in TASKS {
            let grid = draw(task.name, side, seed.into());
            prop_assert_eq!(&task.read(&grid.to_rows().iter().map(String::as_str).collect::<Vec<_>>())?, &grid);
            prop_assert_eq!(task.answer(&grid).cells, slow_answer(task.name, &grid));
        }
    }

    #[test]
    fn a_maze_is_a_tree_that_reaches_every_room(rooms in 2..7usize, seed: u32) {
        let grid = draw("maze", 2 * rooms as u64 - 1, seed.into());
        let reached = slow_distances(&grid, 'S').into_iter().filter(|&distance| distance < 1 << 20).count();
        let open = grid.cells.iter().filter(|&&cell| cell != '#').count();
        prop_assert_eq!((open, reached), (2 * rooms * rooms - 1, open));
    }

    #[test]
    fn the_hand_derived_rule_marks_every_shortest_path(side in 3..25u64, seed: u32) {
        let (task, grid) = (find("loops").unwrap(), draw("loops", side, seed.into()));
        let last = task.teacher.unwrap().states(&grid).pop().unwrap();
        let marks: Vec<_> = last.iter().map(|bits| if bits & 1 == 1 { 'o' } else { '.' }).collect();
        prop_assert_eq!(marks, task.answer(&grid).cells);
    }
}

#[test]
fn every_task_trains_with_every_wiring_on_every_engine() {
    for task in TASKS {
        for kind in ["rule", "deep", "input-augmented", "tied", "square", "neighbours"] {
            let [simd, gpu, candle] = engines().map(|engine| {
                let edits = json!({ "net.kind": kind, "net.depth": 3, "engine": engine, "task.size": 6, "train.samples": 48, "train.batch": 16, "train.attempts": null, "eval.settle": false });
                finish(brief(&format!("rule/{}", task.name), edits))
            });
            for result in [&simd, &gpu, &candle] {
                assert_eq!(result.status, Status::Finished);
                assert!(
                    (result.metrics["error"] - simd.metrics["error"]).abs() < 0.02,
                    "{} {kind}",
                    task.name
                );
            }
        }
    }
}

#[test]
fn a_study_ranks_by_the_share_solved_from_the_highest() {
    let sweep =
        json!([{ "net.kind": "deep", "net.depth": 2 }, { "net.activation": ["relu", "tanh"] }]);
    let study = brief(
        "rule/trace",
        json!({ "train.samples": 6400, "train.attempts": 1, "study.sweep": sweep }),
    );
    let (result, _) = run_study(&study, Shard::WHOLE, true);
    let solved: Vec<_> = result.cells.iter().map(|cell| cell.metrics["solved"].best).collect();
    assert!(
        result.metric == "solved" && solved[0] < 0.5 && result.metrics["solved"] > 0.9,
        "{solved:?}"
    );
}

#[test]
fn a_preset_takes_another_task_and_a_sweep_keeps_one_budget() {
    let sweep = json!({ "net.kind": ["rule", "neighbours", "deep"] });
    for (preset, task) in [("rule/maze", "edge"), ("rule/trace", "maze"), ("edge/deep", "trace")] {
        let edits = json!({ "task.kind": task, "train.samples": 64, "study.sweep": sweep });
        let cells = experiment(preset, edits).cells().unwrap();
        assert_eq!(cells.len(), 3);
        for cell in cells {
            assert_eq!((cell.experiment.task.name(), cell.experiment.train.samples), (task, 64));
        }
    }
}

#[test]
fn attempts_leave_a_chosen_start_alone() {
    assert_eq!(experiment("rule/own", json!({})).train.vary_attempts, Some(true));
    assert_eq!(experiment("rule/own", json!({ "net.rule.start": 0 })).train.vary_attempts, None);
}

#[test]
fn wirings_are_compared_on_final_answers_where_reach_shows() {
    let sweep = json!({ "net.kind": "square", "net.radius": [1, 2], "net.depth": 10 });
    let mut study =
        brief("edge/discover", json!({ "train.samples": 64_000, "study.sweep": sweep }));
    study.eval.test = 2000;
    let (result, _) = run_study(&study, Shard::WHOLE, true);
    assert!(result.cells.iter().all(|cell| !cell.more_supervised));
    let [near, far] = [0, 1].map(|cell| result.cells[cell].metrics["error"].best);
    assert!(far < near, "{near} {far}");
}

#[test]
fn the_command_generates_and_solves_each_task() {
    let here = Path::new(".");
    for task in TASKS {
        let boards =
            values(&stdout(here, &format!("generate {} --count 3 --size 11", task.name), ""));
        let unanswered: String = boards
            .iter()
            .map(|board| json!({ "task": board["task"], "rows": board["rows"] }).to_string())
            .collect();
        assert_eq!(values(&stdout(here, "solve -", &unanswered)), boards);
    }
    let solved = values(&stdout(here, "solve - --task maze", "My maze\nS,0,1\n1,0,1\nG,0,0\n"));
    assert_eq!(
        solved,
        [json!({ "rows": ["S.#", "#.#", "G.."], "task": "maze", "answer": ["oo.", ".o.", "oo."] })]
    );
    for (arguments, input, cause) in [
        ("solve - --task maze", "S..\n..S", "there must be one S, and there are 2"),
        ("solve -", "S.#\n..G", "--task names another task"),
    ] {
        let message = String::from_utf8(wirelab(here, arguments, input).stderr).unwrap();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_manuals_example_of_a_task_is_one_that_runs() {
    let task = include_str!("../../src/tasks/grid/trace.rs");
    assert!(task.lines().count() < 40 && include_str!("../../docs/architecture.md").contains(task));
}

#[test]
fn a_board_is_labelled_with_its_own_task_and_an_unknown_one_is_told_of() {
    let here = Path::new(".");
    let line = "generate maze --count 1 --set task.kind=trace";
    assert_eq!(values(&stdout(here, line, ""))[0]["task"], "trace");
    let solved = wirelab(here, "solve -", r##"{"task": "partiy", "rows": ["#.#"]}"##);
    assert!(String::from_utf8(solved.stderr).unwrap().contains("no task is named \"partiy\""));
}
