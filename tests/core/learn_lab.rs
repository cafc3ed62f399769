//! What the core gives the Learn lab: scenes, legends, drawn examples and attempts made ahead.

use serde_json::{Value, json};
use std::sync::Arc;
use wirelab::Deadline;
use wirelab::experiment::Experiment;
use wirelab::grid::Pattern;
use wirelab::inspect::{Example, Legend, Network, RuleScene};
use wirelab::random::{Purpose, Random};
use wirelab::tasks::data::{DataPath, Dataset};
use wirelab::tasks::edge::{LabelledBoard, PixelKind};
use wirelab::tasks::own::{self, Drawn};
use wirelab::train::{Checkpoint, MadeAttempt, Run, RunResult};

fn experiment(source: Value) -> Experiment {
    Experiment::resolve(&source, &[]).unwrap()
}

fn rows(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

#[test]
fn the_maze_rule_fails_on_a_loop_and_the_scene_says_why() {
    let mut run = Run::new(experiment("rule/maze".into())).unwrap();
    let result = run.finish().unwrap();
    let network = Network::new(result.experiment, Some(run.weights().unwrap())).unwrap();
    let outcome = |text| {
        let board = Example { rows: rows(text), answer: None };
        let mut scene = RuleScene::new(&network, &board).unwrap();
        (scene.frame(usize::MAX, Deadline::NEVER).wrong, scene.beyond.map(|beyond| beyond.task))
    };
    assert_eq!(outcome("S.G.. ####. ..... .#### ....."), (Some(0), None));
    assert_eq!(outcome("S.G.. ####. ..... .###. ....."), (Some(15), Some("loops")));
}

fn made_ahead(experiment: &Experiment, index: usize) -> MadeAttempt {
    let mut run = Run::attempt(experiment.clone(), index, None).unwrap();
    while !run.advance(Deadline::NEVER).unwrap().done {}
    serde_json::from_str(&serde_json::to_string(run.made_attempt().unwrap()).unwrap()).unwrap()
}

#[test]
fn attempts_made_ahead_give_the_run_that_one_worker_gives() {
    // The first budget is too small for any attempt, and at the last rate they all diverge.
    for (seed, samples, rate) in [(1, 640, 0.02), (2, 4800, 0.02), (3, 4800, 0.02), (4, 320, 3e38)]
    {
        let experiment = experiment(json!({
            "preset": "rule/maze",
            "seed": seed,
            "train": { "samples": samples, "attempts": 4, "rate": rate },
            "eval": { "points": 3, "validation": 16, "test": 16, "larger": { "size": 15, "boards": 2 } },
        }));
        let outcome = |offer_at: Option<usize>| {
            let mut run = Run::new(experiment.clone()).unwrap();
            let mut slices = 0;
            while !run.advance(Deadline::NEVER).unwrap().done {
                slices += 1;
                if Some(slices) == offer_at {
                    (1..4).rev().for_each(|index| run.offer(made_ahead(&experiment, index)));
                }
            }
            let result = RunResult { seconds: 0.0, ..run.finish().unwrap() };
            (slices, (result, run.curve().to_vec()))
        };
        let (slices, alone) = outcome(None);
        for offer_at in [1, 6] {
            let (fewer, together) = outcome(Some(offer_at));
            assert_eq!(together, alone, "seed {seed}, offered after {offer_at} points");
            assert!(seed != 1 || fewer < slices, "nothing was taken over");
        }
    }
}

fn drawn(count: u64, side: usize, answer: impl Fn(&[bool], usize) -> bool) -> Vec<Drawn> {
    let board = |index| {
        let mut random = Random::new(7, Purpose::Display, index);
        let on: Vec<_> = (0..side * side).map(|_| random.chance(0.4)).collect();
        let text = |mark, is_on: &dyn Fn(usize) -> bool| {
            let symbol = |pixel| if is_on(pixel) { mark } else { '.' };
            (0..side).map(|row| (row * side..(row + 1) * side).map(symbol).collect()).collect()
        };
        Drawn { rows: text('#', &|pixel| on[pixel]), answer: text('o', &|at| answer(&on, at)) }
    };
    (0..count).map(board).collect()
}

fn packed(boards: &[Drawn], is_turned: bool) -> (Experiment, Dataset) {
    let files = own::drawn_files(boards, is_turned).unwrap();
    let paths = ["drawn.jsonl", "test.jsonl"]
        .map(|name| DataPath { name: name.into(), is_from_folder: false });
    let own =
        experiment(json!({ "preset": "rule/own", "train": { "samples": 8000, "attempts": 2 } }));
    let data = own.task.read_data(&paths, |index| Ok(files[index].clone().into())).unwrap().data;
    (own.given(&data.info).unwrap(), data)
}

#[test]
fn drawn_boards_are_turned_eight_ways_and_the_last_is_held_out_whole() {
    let boards = drawn(4, 5, |on, pixel| on[pixel]);
    let (experiment, data) = packed(&boards, true);
    assert_eq!((data.info.train, data.info.test), (24, 8));
    let legend = Legend::of(&experiment.task).unwrap();
    let all: Vec<_> = (0..32).map(|index| legend.example(&own::unpack(&data, index))).collect();
    for (index, example) in all.iter().enumerate() {
        assert!(!all[..index].contains(example), "two turns are the same");
        let answer = example.answer.as_ref().unwrap().concat();
        assert_eq!(example.rows.concat().replace('#', "o"), answer);
        let [read, stored] =
            [legend.sample(&experiment.task, example).unwrap(), own::unpack(&data, index)];
        assert_eq!((read.inputs, read.targets), (stored.inputs, stored.targets));
    }
    assert_eq!(all[24].rows, boards[3].rows);
}

#[test]
fn a_result_tells_too_few_examples_from_a_task_that_is_not_local() {
    let note = |boards: Vec<Drawn>| {
        let (experiment, data) = packed(&boards, false);
        let start = Checkpoint::untrained(experiment).unwrap();
        Run::on_data(start, Some(Arc::new(data))).unwrap().finish().unwrap().notes.concat()
    };
    let opposite = |on: &[bool], pixel: usize| on[on.len() - 1 - pixel];
    assert!(note(drawn(4, 4, opposite)).contains("examples are too few"));
    assert!(note(drawn(200, 7, opposite)).contains("not local"));
    assert!(!note(drawn(200, 4, |on, pixel| !on[pixel])).contains("did not learn"));
}

#[test]
fn every_pattern_of_a_lab_has_a_distractor() {
    for (pattern, side) in [Pattern::Spiral, Pattern::Snake, Pattern::Ring]
        .into_iter()
        .flat_map(|it| [(it, 15), (it, 63)])
    {
        let board = LabelledBoard::new(pattern.draw_with_distractor(side));
        assert!((0..side * side).any(|pixel| board.kind(pixel) == PixelKind::Distractor));
    }
}

#[test]
fn a_refusal_names_the_field_and_its_own_range() {
    for (preset, field, value, message) in [
        ("edge/discover", "net.depth", json!("2-5"), "net.depth: must be a whole number from 1 to"),
        (
            "prey/range",
            "task.generator.predators",
            json!(-1),
            "predators: must be a whole number from 0 to 200, not -1",
        ),
        (
            "edge/discover",
            "task.generator.left",
            json!(0.95),
            "task.generator.left: stop, left and right",
        ),
    ] {
        let refusal = Experiment::resolve(&preset.into(), &[(field.into(), value)]).unwrap_err();
        assert!(refusal.to_string().contains(message), "{refusal}");
    }
}
