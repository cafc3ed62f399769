//! Whole runs: what they learn, their schedules, and how they end.

use crate::support::{brief, connected_by, experiment, finish};
use serde_json::json;
use std::time::Duration;
use wirelab::Deadline;
use wirelab::grid::Pattern;
use wirelab::inspect::Network;
use wirelab::random::Purpose;
use wirelab::tasks::BoardStream;
use wirelab::tasks::edge::{EdgeGenerator, EdgeSampler, LabelledBoard};
use wirelab::train::{Run, Status, Timetable};

#[test]
fn discover_finds_tag_propagation_for_19_of_20_seeds_and_it_solves_large_boards() {
    let mut stream =
        BoardStream::new(EdgeSampler::new(EdgeGenerator::default(), 63), 0, Purpose::Test);
    let mut large: Vec<_> = (0..100).map(|index| stream.get(index).clone()).collect();
    large.extend(
        [Pattern::Spiral, Pattern::Snake, Pattern::Ring].map(|p| LabelledBoard::new(p.draw(63))),
    );
    let mut matched = 0;
    for seed in 1..=20 {
        let experiment = experiment("edge/discover", json!({ "seed": seed, "eval.points": 1 }));
        let mut run = Run::new(experiment.clone()).unwrap();
        let result = run.finish().unwrap();
        assert!(run.curve()[0].metrics["error"] > 0.05, "seed {seed} starts from noise");
        if (result.metrics["error"] - result.baselines["tags"]["error"]).abs() <= 1e-4 {
            matched += 1;
            let network = Network::new(experiment, Some(run.weights().unwrap())).unwrap();
            for (index, labelled) in large.iter().enumerate() {
                let right = connected_by(&network, &labelled.board, None) == labelled.connected();
                assert!(right, "seed {seed}, board {index}");
            }
        }
    }
    assert!(matched >= 19, "{matched}");
}

#[test]
fn a_dense_network_beats_both_baselines_on_small_boards() {
    let edits = json!({ "task.size": 6, "task.generator.seed_rate": 0.2, "train.samples": 100_000, "train.batch": 256 });
    let result = finish(experiment("edge/input-augmented", edits));
    let error = |name: &str| result.baselines[name]["error"];
    assert!(
        result.metrics["error"] < 0.5 * error("all_off").min(error("all_connected")),
        "{result:?}"
    );
}

#[test]
fn slicing_changes_nothing() {
    for (preset, samples) in [("edge/discover", 1500), ("edge/input-augmented", 2100)] {
        let experiment = brief(preset, json!({ "train.samples": samples }));
        let mut whole = Run::new(experiment.clone()).unwrap();
        let expected = whole.finish().unwrap();
        let mut sliced = Run::new(experiment).unwrap();
        let mut slices = 0;
        while !sliced.advance(Deadline::after(Duration::ZERO)).unwrap().done {
            slices += 1;
        }
        let found = sliced.finish().unwrap();
        assert!(slices > 300, "{preset} stops inside its steps and blocks: {slices}");
        assert_eq!(
            (found.samples, &found.metrics, sliced.curve()),
            (samples, &expected.metrics, whole.curve())
        );
        assert_eq!(found.weights_sha256, expected.weights_sha256);
    }
}

#[test]
fn the_seed_changes_the_weights_and_the_evaluation_does_not() {
    let hash = |edits| finish(experiment("edge/discover", edits)).weights_sha256;
    let base = hash(json!({ "train.samples": 320, "eval.test": 10 }));
    assert_ne!(base, hash(json!({ "train.samples": 320, "eval.test": 10, "seed": 2 })));
    assert_eq!(
        base,
        hash(json!({ "train.samples": 320, "eval.test": 99, "eval.points": 3, "eval.seed": 5 }))
    );
}

#[test]
fn candle_runs_the_same_experiment_to_nearly_the_same_curve() {
    let [simd, candle] = ["simd", "candle"].map(|engine| {
        let edits = json!({ "engine": engine, "task.size": 8, "train.samples": 1000 });
        let mut run = Run::new(brief("edge/discover", edits)).unwrap();
        assert_eq!(json!(run.finish().unwrap().engine), engine);
        run.curve().last().unwrap().loss.unwrap()
    });
    assert!((simd / candle - 1.0).abs() < 1e-3, "{simd} and {candle}");
}

#[test]
fn a_run_that_reaches_nan_stops_says_so_and_keeps_good_weights() {
    for engine in ["simd", "candle"] {
        let edits =
            json!({ "engine": engine, "task.size": 5, "train.rate": 1e37, "train.samples": 6400 });
        let mut run = Run::new(brief("edge/discover", edits)).unwrap();
        let result = run.finish().unwrap();
        assert_eq!(result.status, Status::Diverged);
        assert!(result.samples < 6400 && result.notes[0].contains("NaN"), "{result:?}");
        assert!(run.weights().unwrap().iter().all(|weight| weight.abs() < 10.0), "{engine}");
        let resumed = Run::resume(run.checkpoint().unwrap()).unwrap().finish().unwrap();
        assert_eq!(
            (resumed.status, resumed.weights_sha256),
            (Status::Diverged, result.weights_sha256)
        );
    }
}

#[test]
fn the_depth_grows_geometrically_and_the_rate_falls_over_the_last_third() {
    let timetable = Timetable::of(&experiment("edge/discover", json!({})));
    assert_eq!([0, 500, 999].map(|step| timetable.depth(step)), [2, 5, 12]);
    assert_eq!([0, 666].map(|step| timetable.rate_scale(step)), [1.0; 2]);
    assert!((timetable.rate_scale(900) - 0.3).abs() < 1e-12);
}

#[test]
fn warm_up_and_cosine_shape_the_rate() {
    let edits = json!({ "train.schedule": "cosine", "train.fall": 0.5, "train.warmup": 10 });
    let timetable = Timetable::of(&experiment("edge/discover", edits));
    for (step, expected) in
        [(0, 0.1), (9, 1.0), (500, 1.0), (625, 0.5 + 0.125f64.sqrt()), (750, 0.5)]
    {
        assert!((timetable.rate_scale(step) - expected).abs() < 1e-12, "step {step}");
    }
}

#[test]
fn an_untied_network_starts_as_its_shared_one_ended_and_resumes_exactly() {
    for preset in ["edge/discover", "edge/discover-square", "prey/range"] {
        let shared = brief(preset, json!({ "task.size": 8, "train.samples": 3200 }));
        let mut untied = shared.clone();
        (untied.net.shared, untied.net.pretrain) = (false, Some(shared.train));
        untied.train.samples = 0;
        let (first, second) = (finish(shared), finish(untied.clone()));
        assert_eq!(second.metrics, first.metrics, "{preset}");
        assert!(second.parameters > 9 * first.parameters, "{preset}");

        untied.train.samples = 320;
        let whole = finish(untied.clone());
        assert_ne!(whole.weights_sha256, second.weights_sha256, "{preset}");
        for slices in [3, 3000] {
            let mut run = Run::new(untied.clone()).unwrap();
            (0..slices).for_each(|_| _ = run.advance(Deadline::after(Duration::ZERO)).unwrap());
            let resumed = Run::resume(run.checkpoint().unwrap()).unwrap().finish().unwrap();
            assert_eq!(resumed.weights_sha256, whole.weights_sha256, "{preset}");
        }
    }
}
