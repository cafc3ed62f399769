//! What the engine and the validator ask of the heap.

use crate::support::{brief, experiment, random_batch, try_experiment};
use allocation_counter::measure;
use serde_json::json;
use wirelab::engine::{Engine, SimdEngine, State};
use wirelab::net::Layout;
use wirelab::random::{Purpose, Random};
use wirelab::tasks::edge::{EdgeGenerator, EdgeSampler};
use wirelab::tasks::{BLOCK, BoardStream, Sampler};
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
        // From its first batch the engine learns of a mask, and of the scratch memory it needs.
        engine.run(timetable.job(0), &batch).unwrap();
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

#[test]
fn large_boards_come_as_ever_without_their_block_being_kept() {
    let sampler = EdgeSampler::new(EdgeGenerator { balanced_lengths: 0, ..Default::default() }, 70);
    let (mut random, mut drawing) = (Random::new(4, Purpose::Training, 0), sampler.clone());
    let mut block: Vec<_> = (0..BLOCK).map(|_| drawing.draw(&mut random)).collect();
    random.shuffle(&mut block);
    let heap = measure(|| {
        let mut stream = BoardStream::new(sampler, 4, Purpose::Training);
        for index in [0, 999, 17, 17] {
            assert_eq!(*stream.get(index), block[index as usize]);
        }
    });
    assert!(heap.bytes_max < 1 << 20, "{}", heap.bytes_max);
}
