//! Saving, resuming, and refusing damaged files.

use crate::support::{brief, seeded};
use proptest::prelude::*;
use serde_json::json;
use std::time::Duration;
use wirelab::Deadline;
use wirelab::train::{Checkpoint, Run, Status};

fn reopened(run: &mut Run) -> Run {
    Run::resume(Checkpoint::from_bytes(&run.checkpoint().unwrap().to_bytes()).unwrap()).unwrap()
}

#[test]
fn a_run_reopened_again_and_again_ends_the_same() {
    let cases = [
        ("edge/discover", json!({ "train.samples": 2500 })),
        (
            "edge/input-augmented",
            json!({ "task.size": 8, "train.samples": 5000, "train.batch": 200 }),
        ),
        (
            "edge/tied",
            json!({ "task.size": 5, "train.samples": 3000, "train.batch": 50, "engine": "candle" }),
        ),
    ];
    for (preset, edits) in cases {
        let mut whole = Run::new(brief(preset, edits)).unwrap();
        let mut run = reopened(&mut whole);
        let expected = whole.finish().unwrap();
        // The strides differ, so that saves fall inside steps, blocks and evaluations.
        let mut saves = 0;
        while !(0..=saves * 13).any(|_| run.advance(Deadline::after(Duration::ZERO)).unwrap().done)
        {
            run = reopened(&mut run);
            saves += 1;
        }
        assert!(saves > 5, "{preset}: {saves}");
        assert_eq!(run.finish().unwrap().weights_sha256, expected.weights_sha256, "{preset}");
        assert_eq!(run.curve(), whole.curve(), "{preset}");
    }
}

fn half_done() -> Vec<u8> {
    let mut run =
        Run::new(brief("edge/discover", json!({ "task.size": 5, "train.samples": 640 }))).unwrap();
    run.stop_after(300);
    let result = run.finish().unwrap();
    assert_eq!((result.status, result.samples), (Status::Unfinished, 320));
    run.checkpoint().unwrap().to_bytes()
}

#[test]
fn damage_is_named() {
    let good = half_done();
    let replaced = |from: &str, to: &str| {
        let at = good.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        [&good[..at], to.as_bytes(), &good[at + to.len()..]].concat()
    };
    let cases = [
        (good[..good.len() - 1].to_vec(), "cut off"),
        (Vec::new(), "not a safetensors file"),
        (replaced(r#"format":"1"#, r#"format":"7"#), "has format \"7\""),
        (replaced("wirelab_format", "another_format"), "not saved by wirelab"),
        (replaced(r#""tied.gain"#, r#""tied.lost"#), "no tensor tied.gain"),
        (
            replaced("optimiser.second.tied.gain", "optimiser.second.tied.lost"),
            "no tensor optimiser.second",
        ),
        (replaced(r#"shared\":true,"#, r#"shared\":1234,"#), "net.shared"),
        (replaced(r#"\"step\":10"#, r#"\"step\":99"#), "does not fit"),
        ([&good[..good.len() - 4], &f32::NAN.to_le_bytes()].concat(), "NaN"),
    ];
    for (bytes, cause) in cases {
        let message = Checkpoint::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} should say {cause:?}");
    }
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn a_changed_byte_is_refused_or_opens_and_runs(changes in proptest::collection::vec((0.0..1.0f64, b'0'..=b'9'), 400)) {
        let good = half_done();
        for (place, byte) in changes {
            let mut bytes = good.clone();
            bytes[(place * good.len() as f64) as usize] = byte;
            match Checkpoint::from_bytes(&bytes) {
                Ok(checkpoint) => prop_assert!(Run::resume(checkpoint)?.advance(Deadline::NEVER)?.samples > 0),
                Err(error) => prop_assert!(error.to_string().starts_with("checkpoint: ")),
            }
        }
    }
}
