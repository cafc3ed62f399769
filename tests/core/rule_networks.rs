//! Rule networks: their gradient, their recipe, and what they learn.

use crate::cli::{stdout, values};
use crate::support::{
    assert_close, brief, engines, experiment, finish, largest, random_batch, seeded, start,
    timeless,
};
use proptest::prelude::*;
use serde_json::json;
use wirelab::Deadline;
use wirelab::engine::conformance::wirings;
use wirelab::engine::watch::{Until, Watch};
use wirelab::engine::{
    Engine, Job, Learning, Loss, Optimiser, Outcome, Rates, Read, SimdEngine, State,
};
use wirelab::grid::Size;
use wirelab::net::{Layout, Start, Wiring};
use wirelab::train::{Checkpoint, Run, Status, Timetable};

fn rules(size: Size) -> impl Iterator<Item = Wiring> {
    wirings(size, 1).into_iter().map(|(_, wiring)| wiring).filter(|wiring| wiring.rule.is_some())
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_head_start_and_several_scored_steps_agree_with_autograd(
        rows in 1..7usize, columns in 1..7usize, depth in 1..6usize, head_start in 0..5usize, count in 1..40usize, seed in 0..1000u64,
    ) {
        for (wiring, loss) in rules(Size { rows, columns }).flat_map(|wiring| [(wiring.clone(), Loss::Mse), (wiring, Loss::CrossEntropy)]) {
            let plain = Learning::plain(loss, Optimiser::Adam, count, depth);
            let learning = Learning { last_steps: 3, head_start: 4, clip: Some(1.0), normalises: true, beta2: 0.9, ..plain };
            let (state, batch) = (State::fresh(Layout::of(&wiring).initial_weights(seed)), random_batch(&wiring, count, depth, seed));
            let [simd, gpu, candle] = engines().map(|kind| {
                let mut engine = kind.start(&wiring, Some(learning), &state).unwrap();
                let job = Job::Train { depth, step: 0, rates: Rates { adam: 0.01, muon: 0.0 }, head_start };
                let Outcome::Trained { loss } = engine.run(job, &batch).unwrap() else { panic!("it diverged") };
                let [_, squares] = engine.state().unwrap().moments.unwrap();
                [vec![loss], engine.gradients().unwrap(), squares]
            });
            for (found, expected) in simd.iter().chain(&gpu).zip(candle.iter().cycle()) {
                assert_close(found, expected, 2e-4 * largest(expected), &format!("{:?}", wiring.rule));
            }
        }
    }

    #[test]
    fn one_board_alone_has_the_engines_bits(rows in 1..15usize, columns in 1..15usize, depth in 1..30usize, seed in 0..1000u64) {
        for wiring in rules(Size { rows, columns }).filter(|wiring| matches!(wiring.start, Start::Fill(_))) {
            let (weights, mut batch) = (Layout::of(&wiring).initial_weights(seed), random_batch(&wiring, 1, depth, seed));
            batch.input_mut(1).fill(1.0);
            let mut engine = SimdEngine::new(&wiring, None, &State::fresh(weights.clone()));
            engine.run(Job::Forward { depth, read: Read::Layers }, &batch)?;
            let layers: Vec<_> = batch.lane(engine.output(), 0).collect();
            let planes: Vec<_> = batch.lane(batch.input(0), 0).collect();
            let mut watch = Watch::of_planes(&wiring, &weights, &planes, Until::Step(depth))?;
            for (step, expected) in layers.chunks(wiring.output().units()).enumerate().rev() {
                watch.seek(step + 1, Deadline::NEVER);
                prop_assert_eq!(watch.state(), expected);
            }
        }
    }
}

#[test]
fn a_rule_learned_on_small_mazes_solves_huge_ones() {
    let scratch = tempfile::tempdir().unwrap();
    let result = values(&stdout(scratch.path(), "run rule/maze --out r", "")).remove(0);
    assert_eq!(
        (&result["parameters"], &result["experiment"]["train"]["target"]),
        (&json!(57), &json!("final"))
    );
    let mazes = stdout(scratch.path(), "generate maze --count 3 --size 201 --seed 9", "");
    assert_eq!(
        values(&stdout(scratch.path(), "predict r/model.safetensors -", &mazes)),
        values(&mazes)
    );
}

#[test]
fn the_other_presets_are_exact_on_larger_boards() {
    for task in ["edge", "trace", "parity", "loops"] {
        let result = finish(experiment(&format!("rule/{task}"), json!({})));
        assert_eq!(
            [result.metrics["solved"], result.metrics["solved_larger"], result.metrics["settled"]],
            [1.0; 3],
            "{task}"
        );
        assert_eq!(
            result.notes.iter().any(|note| note.starts_with("Taught step by step")),
            task == "loops"
        );
    }
}

#[test]
fn boards_and_steps_grow_together_and_half_the_batches_start_ahead() {
    let timetable = Timetable::of(&experiment("rule/maze", json!({})));
    let stages =
        [0, 499, 500, 1499].map(|step| (timetable.side(step).unwrap(), timetable.depth(step)));
    assert_eq!(stages, [(5, 23), (5, 23), (7, 32), (9, 40)]);
    let ahead = (1000..1500)
        .filter(|&step| matches!(timetable.job(step), Job::Train { head_start: 1..=40, .. }));
    assert!((210..280).contains(&ahead.count()));
}

/// Too short to succeed, so it makes all three attempts.
fn hopeless() -> wirelab::experiment::Experiment {
    brief(
        "rule/territory",
        json!({ "train.samples": 320, "train.attempts": 3, "train.vary_attempts": true }),
    )
}

#[test]
fn every_attempt_is_listed_and_counted_and_the_best_weights_are_kept() {
    let mut run = start(hopeless());
    let result = run.finish().unwrap();
    let attempts = result.attempts.unwrap();
    let settings: Vec<_> =
        attempts.iter().map(|attempt| (attempt.start.unwrap(), attempt.memory.unwrap())).collect();
    assert_eq!((result.samples, settings), (960, vec![(0, true), (0, false), (1, true)]));
    assert_eq!(attempts.iter().filter(|attempt| attempt.kept).count(), 1);
    assert!(result.notes[0].starts_with("It did not learn the task"));

    // The test boards are made the validation boards, so the result shows which weights it has.
    let (mut again, best) =
        (Run::resume(run.checkpoint().unwrap()).unwrap(), run.validation().unwrap().clone());
    again.leave_test_unseen();
    assert_eq!(again.finish().unwrap().metrics, best);
    assert!(run.curve().iter().all(|point| point.metrics["solved"] <= best["solved"]));
}

#[test]
fn it_resumes_to_the_same_result_from_anywhere_in_any_attempt() {
    let whole = timeless(json!(finish(hopeless())));
    for samples in [0, 100, 112, 320, 336, 700, 944] {
        let mut run = start(hopeless());
        run.stop_after(samples);
        assert_eq!(run.finish().unwrap().status, Status::Unfinished);
        let saved = Checkpoint::from_bytes(&run.checkpoint().unwrap().to_bytes()).unwrap();
        assert_eq!(
            timeless(json!(Run::resume(saved).unwrap().finish().unwrap())),
            whole,
            "{samples}"
        );
    }
}

#[test]
fn attempts_and_growing_boards_run_on_the_gpu_too() {
    let [simd, gpu, _] = engines();
    let [expected, found] =
        [simd, gpu].map(|engine| finish(wirelab::experiment::Experiment { engine, ..hopeless() }));
    assert_eq!((found.engine, found.samples, found.status), (gpu, 960, Status::Finished));
    assert!((found.metrics["error"] - expected.metrics["error"]).abs() < 0.02);
}

#[test]
fn an_attempt_that_diverges_is_followed_by_another() {
    let result = finish(brief(
        "rule/trace",
        json!({ "train.samples": 320, "train.attempts": 2, "train.rate": 3e38, "train.warmup": 0 }),
    ));
    assert_eq!((result.attempts.unwrap().len(), result.status), (2, Status::Diverged));
}
