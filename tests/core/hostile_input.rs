//! Input that is past a limit, and what the fuzzer has found.

use crate::image_files::{idx, zipped};
use crate::readers::{CUT, read};
use crate::support::{brief, experiment, npy, start, zip};
use allocation_counter::measure;
use serde_json::{Value, json};

/// The refusal must be short, say `cause`, and take under `megabytes` of the heap.
#[track_caller]
fn assert_refused(reader: &str, input: impl AsRef<[u8]>, cause: &str, megabytes: u64) {
    let mut message = String::new();
    let heap = measure(|| message = read(reader, input.as_ref()).unwrap_err().to_string());
    assert!(message.contains(cause) && message.len() < 5000, "{message}");
    assert!(heap.bytes_max < megabytes << 20, "{cause}: {} bytes", heap.bytes_max);
}

#[test]
fn a_small_gzip_that_expands_hugely_is_refused_without_being_kept() {
    let gibibytes = zipped(&vec![0; 4 << 20]).repeat(1 << 9);
    assert_refused("images", &gibibytes[..], "unzip it yourself", 4);
}

#[test]
fn a_header_that_claims_too_much_is_refused_before_memory_is_taken() {
    assert_refused("images", idx(&[u32::MAX, 255, 255], &[]), "is cut off", 1);
    assert_refused("images", idx(&[1, u32::MAX, u32::MAX], &[]), "is cut off", 1);

    assert_refused("images", npy("<f8", false, &[1 << 40, 1 << 40], &[]), "its shape is", 1);
    assert_refused("boards", npy("<f8", false, &[1 << 30, 255, 255], &[]), "is cut off", 1);
    assert_refused("boards", b"\x93NUMPY\x02\0\xff\xff\xff\xff", "in its header", 1);
    assert_refused(
        "boards",
        npy(&format!("', 'a': {}", "[".repeat(40)), false, &[], &[]),
        "must hold numbers",
        1,
    );
    let mut bomb = zip(&[("x.npy", &[0; 64])]);
    let directory = bomb.windows(4).position(|four| four == b"PK\x01\x02").unwrap();
    bomb[directory + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert_refused("images", bomb, "unzip it yourself", 4);

    let mut png = Vec::new();
    png::Encoder::new(&mut png, 1 << 30, 1 << 30).write_header().unwrap();
    assert_refused("boards", png, "the limit is 4096 a side", 1);

    assert_refused("checkpoint", u64::MAX.to_le_bytes(), "is damaged", 1);
    let checkpoint = |experiment: Value, shape: [u64; 2], bytes: u64| {
        let tensor = json!({ "dtype": "F32", "shape": shape, "data_offsets": [0, bytes] });
        let metadata = json!({ "wirelab_format": "1", "experiment": experiment.to_string() });
        let header = json!({ "__metadata__": metadata, "layer0.previous.weight": tensor });
        [header.to_string().as_bytes(), CUT, &[0; 4]].concat()
    };
    let deep = experiment("edge/deep", json!({})).to_value();
    assert_refused("checkpoint", checkpoint(deep.clone(), [1 << 20; 2], 4 << 40), "damaged", 1);
    assert_refused("checkpoint", checkpoint(deep, [1 << 40; 2], 4), "damaged", 1);
    let of_size = |size| json!({ "preset": "edge/deep", "task.size": size });
    assert_refused("checkpoint", checkpoint(of_size(255), [1, 1], 4), "the limit is 8 GiB", 1);
    assert_refused("checkpoint", checkpoint(of_size(80), [1, 1], 4), "needs F32 [6400, 6400]", 2);
}

#[test]
fn text_that_would_swell_once_parsed_is_refused_first() {
    assert_refused("boards", "#".repeat(4 << 20), "more cells than the limit", 32);
    assert_refused("boards", ",\n".repeat(10_001), "more lines than the limit of 10000", 8);
    assert_refused(
        "boards",
        format!("{{\"rows\": \"{}", "#".repeat(64 << 20)),
        "the limit of 8 MiB",
        32,
    );
    assert_refused("boards", "1 ".repeat(32 << 20), "limit of 4 MiB", 32);
    assert_refused("images", "0,".repeat(3 << 20), "a line longer than", 8);
    assert_refused("images", idx(&[10_000_001], &vec![0; 10_000_001]), "limit is 10000000", 12);
}

#[test]
fn an_experiment_cannot_nest_or_multiply_without_end() {
    let with = |field: &str, value| json!({ "preset": "edge/discover", field: value }).to_string();
    assert_refused("experiment", "[".repeat(100_000), "deeper than the limit of 127 levels", 1);
    assert_refused("experiment", with(&"a.".repeat(500_000), json!(1)), "is not a field", 8);
    let depths: Vec<_> = (1..=1000).collect();
    let sweep = json!({ "net.depth": depths, "name": "n".repeat(1 << 20) });
    assert_refused("experiment", with("study.sweep", sweep), "the limit of 8 MiB", 16);
    let doubling: Value = (0..100).map(|field| (field.to_string(), json!([1, 2]))).collect();
    assert_refused("experiment", with("study.sweep", doubling), "has billions of cells", 1);
    let fields: Value = (0..20_000).map(|field| (field.to_string(), 1)).collect();
    assert_refused("experiment", with("study.sweep", fields), "at most 100 fields", 32);
}

#[test]
fn a_checkpoint_with_an_impossible_state_is_refused() {
    let mut run = start(brief("edge/discover", json!({})));
    run.stop_after(64);
    run.finish().unwrap();
    for (moment, value) in [(0, f32::NAN), (1, -1.0), (1, f32::NAN)] {
        let mut checkpoint = run.checkpoint().unwrap();
        checkpoint.state.moments.as_mut().unwrap()[moment][0] = value;
        assert_refused("checkpoint", checkpoint.to_bytes(), "no run can reach", 1);
    }
    // A run would fall back on these, and then save what cannot be opened.
    let mut checkpoint = run.checkpoint().unwrap();
    checkpoint.state.last_good.as_mut().unwrap()[0] = f32::NAN;
    assert_refused("checkpoint", checkpoint.to_bytes(), "NaN or infinite", 1);
}
