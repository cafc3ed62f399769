//! Feeds the reader that `READER` names. `./build.sh fuzz` runs it.
#![no_main]

#[path = "../tests/core/readers.rs"]
mod readers;

use serde_json::Value;

static READER: std::sync::LazyLock<String> =
    std::sync::LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(readers::read(&READER, bytes)));

// Half of the time, JSON has one of its values replaced, which changes to bytes seldom manage.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mutated = serde_json::from_slice(&bytes[..size]).ok().filter(|_| seed.is_multiple_of(2));
    let text = mutated.map(|mut document| {
        replace_a_value(&mut document, seed.into());
        document.to_string()
    });
    match text.filter(|text| text.len() <= most) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
});

const ODD_VALUES: &str = r#"[null, true, false, 0, 1, 2, 3, 4, -1, 0.5, 0.01, 0.999, 1e-40, 33, 255, 999,
    10000, 65536, 3e38, 1e12, 4294967296, 9007199254740991, 18446744073709551615, "", [], {}, [0, 0],
    "tags", "deep", "input-augmented", "tied", "square", "neighbours", "circuit", "range",
    "decision", "shann", "rule", "custom", "stepwise", "previous", "image", "identity", "local", "relu", "tied", "muon", "final", "reachable", "cosine", "mse", "cross-entropy"]"#;

fn replace_a_value(value: &mut Value, seed: u64) {
    let seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    let draw = (seed >> 33) as usize;
    let mut inner: Vec<_> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && !draw.is_multiple_of(16) {
        return replace_a_value(inner.swap_remove(draw / 16 % inner.len()), seed);
    }
    let odd: Vec<Value> = serde_json::from_str(ODD_VALUES).expect("it is JSON");
    *value = odd[draw / 16 % odd.len()].clone();
}
