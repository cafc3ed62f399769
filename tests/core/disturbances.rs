//! Noise and lesions, as fields of an experiment.

use crate::support::{brief, finish, start, try_experiment};
use serde_json::{Value, json};
use wirelab::engine::{Batch, Engine, Job, Learning, Outcome, Rates, SimdEngine, State};
use wirelab::net::Layout;
use wirelab::random::{Purpose, Random};
use wirelab::train::{Checkpoint, Run, RunResult};

/// One that is tested in batches, one that settles by signs, a rule, and one with dense layers.
fn networks() -> [(&'static str, Value); 4] {
    [
        ("edge/discover", json!({})),
        ("edge/discover", json!({ "eval.settle": true })),
        ("rule/trace", json!({ "eval.larger": null, "train.samples": 6400, "train.attempts": 1 })),
        ("edge/deep", json!({ "train.samples": 20_000 })),
    ]
}

fn with(mut edits: Value, field: &str, value: f64) -> Value {
    edits[field] = value.into();
    edits
}

#[test]
fn a_disturbed_test_is_of_the_same_weights_repeats_exactly_and_is_worse() {
    for (preset, edits) in networks() {
        let run = |field, value| finish(brief(preset, with(edits.clone(), field, value)));
        let plain = finish(brief(preset, edits.clone()));
        assert_eq!(run("eval.noise", 0.0).metrics, plain.metrics, "{preset}");
        for (field, value) in [("eval.noise", 2.0), ("eval.lesion", 0.4)] {
            let RunResult { weights_sha256, metrics, .. } = run(field, value);
            assert_eq!(weights_sha256, plain.weights_sha256);
            assert!(metrics["error"] > plain.metrics["error"] + 0.01, "{preset} {field}");
            assert_eq!(run(field, value).metrics, metrics, "{preset} {field}");
        }
    }
}

#[test]
fn with_every_unit_silenced_tags_mark_nothing() {
    for settles in [false, true] {
        let metrics =
            finish(brief("edge/tags", json!({ "eval.lesion": 1, "eval.settle": settles }))).metrics;
        assert_eq!(
            [metrics["path_error"], metrics["distractor_error"], metrics["off_error"]],
            [1.0, 0.0, 0.0]
        );
    }
}

#[test]
fn noisy_training_differs_from_plain_and_resumes_to_the_same_bits() {
    for (preset, edits) in networks() {
        let noisy = brief(preset, with(edits.clone(), "train.noise", 0.1));
        let whole = finish(noisy.clone()).weights_sha256;
        assert_ne!(whole, finish(brief(preset, edits)).weights_sha256, "{preset}");
        let mut first = start(noisy);
        first.stop_after(3000);
        first.finish().unwrap();
        let saved = Checkpoint::from_bytes(&first.checkpoint().unwrap().to_bytes()).unwrap();
        assert_eq!(Run::resume(saved).unwrap().finish().unwrap().weights_sha256, whole, "{preset}");
    }
}

#[test]
fn the_gradient_under_noise_is_that_of_the_noisy_loss() {
    for preset in ["edge/discover", "rule/maze", "edge/input-augmented"] {
        let edits = json!({ "task.size": 5, "net.depth": 3, "train.first_size": null, "train.grow": null, "train.noise": 0.5, "net.activation": "tanh" });
        let experiment = brief(preset, edits);
        let (wiring, learning) = (experiment.wiring(), experiment.learning().unwrap());
        let learning =
            Learning { clip: None, normalises: false, batch: 16, head_start: 0, ..learning };
        let (mut batch, mut random) =
            (Batch::new(&wiring, 16, 3), Random::new(1, Purpose::Display, 0));
        batch.count = 16;
        for lane in 0..16 {
            batch.set_input(0, lane, std::iter::repeat_with(|| random.bell().signum()));
            batch.set_target(lane, std::iter::repeat_n(1.0, 25));
        }
        let job =
            Job::Train { depth: 3, step: 7, rates: Rates { adam: 0.0, muon: 0.0 }, head_start: 0 };
        let step = |weights: Vec<f32>| {
            let mut engine = SimdEngine::new(&wiring, Some(learning), &State::fresh(weights));
            let Outcome::Trained { loss } = engine.run(job, &batch).unwrap() else {
                panic!("it diverged")
            };
            (loss, engine.gradients().unwrap())
        };
        let weights = Layout::of(&wiring).initial_weights(1);
        let gradient = step(weights.clone()).1;
        let length = gradient.iter().map(|it| it * it).sum::<f32>().sqrt();
        let loss_at = |by: f32| {
            step(weights.iter().zip(&gradient).map(|(w, g)| w + by * g / length).collect()).0
        };
        let slope = (loss_at(0.003) - loss_at(-0.003)) / 0.006;
        assert!((slope / length - 1.0).abs() < 0.02, "{preset}: {slope} against {length}");
    }
}

#[test]
fn a_disturbance_out_of_range_or_on_another_engine_is_refused() {
    for (edits, expected) in [
        (json!({ "eval.noise": -1 }), "eval.noise: must be from 0 to 100"),
        (json!({ "eval.lesion": 10 }), "eval.lesion: must be from 0 to 1"),
        (json!({ "train.noise": 0.1, "engine": "candle" }), "train.noise: only the simd engine"),
    ] {
        let message = try_experiment("edge/discover", edits).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
