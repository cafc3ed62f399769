//! What the engine and the validator ask of the heap.

use crate::support::{brief, experiment, random_batch, try_experiment};
use allocation_counter::measure;
use serde_json::json;
use wirelab::engine::{Engine, SimdEngine, State};
use wirelab::net::Layout;
use wirelab::train::{Run, Timetable};

#[test]
fn a_training_step_allocates_nothing() {
    for preset in ["edge/square", "edge/input-augmented", "edge/tied", "rule/maze"] {
        let experiment = experiment(
            preset,
            json!({ "task.size": 6, "train.batch": 20, "train.first_size": null }),
        );
        let (wiring, timetable) = (experiment.wiring(), Timetable::of(&experiment));
        let state = State::fresh(Layout::of(&wiring).initial_weights(1));
        let mut engine = SimdEngine::new(&wiring, experiment.learning(), &state);
        let batch = random_batch(&wiring, 20, 1, 0);
        // The engine only learns from its first batch that there is a mask, and then plans for it.
        if batch.mask().is_some() {
            engine.run(timetable.job(0), &batch).unwrap();
        }
        let heap = measure(|| {
            (0..3).for_each(|step| _ = engine.run(timetable.job(step), &batch).unwrap())
        });
        assert_eq!(heap.count_total, 0, "{preset}");
    }
}

#[test]
fn an_oversized_experiment_is_refused_before_its_memory_is_asked_for() {
    let cases = [
        ("edge/deep", json!({ "task.size": 255 }), "task.size"),
        ("edge/input-augmented", json!({ "net.depth": 10_000 }), "net.depth"),
        ("edge/square", json!({ "train.batch": 65_536, "task.size": 63 }), "train.batch"),
        ("edge/discover", json!({ "train.grow.to": 10_000, "task.size": 99 }), "train.grow.to"),
        ("edge/discover", json!({ "task.size": 255, "engine": "candle" }), "task.size"),
    ];
    for (preset, edits, field) in cases {
        let mut message = String::new();
        let heap = measure(|| message = try_experiment(preset, edits).unwrap_err().to_string());
        assert!(message.starts_with(field) && message.ends_with("the limit is 8 GiB"), "{message}");
        assert!(heap.bytes_max < 8 << 20, "{message}: {}", heap.bytes_max);
    }
}

#[test]
fn the_memory_estimate_is_above_real_use_and_near_it() {
    let cases = [
        ("edge/discover", json!({ "train.samples": 64, "task.size": 40 })),
        ("edge/square", json!({ "train.samples": 64, "net.depth": 100 })),
        ("edge/input-augmented", json!({ "train.samples": 2048, "net.depth": 10 })),
        ("edge/tied", json!({ "train.samples": 2048, "net.depth": 30 })),
    ];
    for (preset, edits) in cases {
        let experiment = brief(preset, edits);
        let estimate = experiment.memory();
        let heap = measure(|| {
            let mut run = Run::new(experiment).unwrap();
            run.finish().unwrap();
            run.checkpoint().unwrap().to_bytes();
        });
        assert!(
            (heap.bytes_max..2 * heap.bytes_max).contains(&estimate),
            "{preset}: {estimate} for {}",
            heap.bytes_max
        );
    }
}
