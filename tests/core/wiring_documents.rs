//! Wirings that users write.

use crate::cli::{stdout, values};
use crate::support::{
    assert_close, brief, by_sample, engines, finish, largest, random_batch, seeded, try_experiment,
};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::path::Path;
use wirelab::engine::{Job, Outcome, Rates, Read, State};
use wirelab::experiment::{Experiment, presets};
use wirelab::net::Layout;
use wirelab::random::{Purpose, Random};

fn pick<T: Clone>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())].clone()
}

/// A shape is whether it is a grid, and its channels or units.
fn random_part(
    random: &mut Random,
    own: (bool, usize),
    previous: (bool, usize),
    [is_first, is_last]: [bool; 2],
) -> Value {
    let mut path = |from: &str, source: (bool, usize)| match random.below(5) {
        0 if source == own => json!({ "from": from, "link": "identity" }),
        1.. if source.0 && own.0 && random.chance(0.8) => json!({
            "from": from,
            "offsets": pick(random, &[json!([[0, 0]]), json!([[0, 1], [-2, 0], [1, 1]]), json!([[0, 0], [1, 0], [0, -9]])]),
            "border": pick(random, &["clip", "isolate"]),
            "shared_by": pick(random, &["all", "each-pixel", "interior-and-border", "interior-side-and-corner"]),
            "symmetric": random.chance(0.4),
            "bias": random.chance(0.5),
            "frozen": random.chance(0.15),
        }),
        _ => json!({ "from": from, "bias": random.chance(0.5), "frozen": random.chance(0.15) }),
    };
    let mut paths = vec![path("previous", previous), path("image", (true, 3))];
    // The first block always reads the board.
    paths.drain(pick(random, &[0..0, 0..0, 0..1, 1..1 + usize::from(!is_first)]));
    let activations = ["tanh", "sigmoid", "relu", "linear"];
    json!({
        if own.0 { "channels" } else { "units" }: own.1,
        "activation": pick(random, &activations[..if is_last { 2 } else { 4 }]),
        "gain": pick(random, &[1.0, 0.7, 1.5]),
        "learns_gain": random.chance(0.4),
        "paths": paths,
    })
}

/// Changes that put a random valid wiring on `rule/territory`, which has three planes and two answers.
pub fn random_network(seed: u64) -> Value {
    let random = &mut Random::new(seed, Purpose::Test, 0);
    let count = 1 + random.below(3);
    let (tied, mut previous, mut blocks) = (random.below(count + 1), None, Vec::new());
    for index in 0..count {
        let (is_last, is_grid) = (index + 1 == count, random.chance(0.7));
        let own = match previous {
            Some(previous) if index == tied && !is_last => previous,
            _ if is_last || index + 2 == count && tied == count - 1 => (true, 2),
            _ => (is_grid, 1 + random.below(4)),
        };
        let first = if is_last { own.1 } else { 1 + random.below(own.1) };
        let sizes = [first, own.1 - first].into_iter().filter(|&size| size > 0);
        let parts: Vec<_> = sizes
            .map(|size| {
                random_part(random, (own.0, size), previous.unwrap_or(own), [index == 0, is_last])
            })
            .collect();
        blocks
            .push(json!({ "kind": if index == tied { "tied" } else { "layer" }, "parts": parts }));
        previous = Some(own);
    }
    let wiring = json!({ "start": pick(random, &[0.0, -1.0, 0.5]), "blocks": blocks });
    let loss = pick(random, &["mse", "cross-entropy"]);
    json!({ "net.kind": "custom", "net.wiring": wiring, "net.depth": 3, "task.size": 5, "train.batch": 19, "train.loss": loss, "train.optimiser": "adam", "train.first_size": null, "eval.settle": seed.is_multiple_of(2) })
}

#[test]
fn every_catalogue_network_spelled_out_trains_to_the_same_bits() {
    for preset in presets::list()
        .iter()
        .filter(|preset| !preset.name.starts_with("study/") && preset.name != "rule/own")
    {
        let mut edits = json!({ "train.samples": 96, "train.batch": 32, "train.attempts": null });
        if preset.name.ends_with("trained-ranges") {
            edits["net.decision.ranges.train.samples"] = json!(96);
        }
        let original = brief(&preset.name, edits);
        let text = original.spelled_out().unwrap().to_value().to_string();
        let spelled = Experiment::resolve(&Experiment::parse_json(&text).unwrap(), &[]).unwrap();
        assert_eq!(spelled.wiring(), original.wiring(), "{}", preset.name);
        assert_eq!(
            finish(spelled).weights_sha256,
            finish(original).weights_sha256,
            "{}",
            preset.name
        );
    }
}

#[test]
fn the_command_spells_a_preset_out() {
    let here = Path::new(".");
    let spelled = stdout(here, "presets edge/discover --wiring", "");
    assert_eq!(values(&spelled)[0]["net"]["kind"], "custom");
    let hash = |source: &str| {
        values(&stdout(
            here,
            &format!("run {source} --set train.samples=320 --set eval.test=9"),
            &spelled,
        ))[0]["weights_sha256"]
            .clone()
    };
    assert_eq!(hash("-"), hash("edge/discover"));
}

#[test]
fn an_invalid_wiring_is_refused_by_its_field() {
    let one = |part: Value| json!({ "blocks": [{ "parts": [part] }] });
    let path = |path: Value| one(json!({ "paths": [path] }));
    let dense = json!({ "from": "image" });
    for (wiring, cause) in [
        (json!({}), "net.wiring.blocks: must list from 1"),
        (json!({ "layers": [] }), "unknown field `layers`"),
        (json!({ "rule": { "channels": 65 } }), "net.wiring.rule.channels"),
        (json!({ "rule": {}, "inputs": { "image": { "planes": 9 } } }), "inputs.image.planes"),
        (one(json!({ "paths": [] })), "parts.[0].paths: must list at least one"),
        (one(json!({ "units": 9, "paths": [dense] })), "blocks.[0]: is the last"),
        (one(json!({ "paths": [dense, dense] })), "paths.[1].from: is read by an earlier path"),
        (one(json!({ "gain": 1e30, "paths": [dense] })), "parts.[0].gain"),
        (one(json!({ "activation": "relu", "paths": [dense] })), "train.loss"),
        (path(json!({ "from": "x); import os #" })), "and this task's inputs are image"),
        (path(json!({ "from": "image", "link": "identity" })), "must join two of one shape"),
        (path(json!({ "offsets": [[0, 1], [0, 1]] })), "has [0, 1] twice"),
        (path(json!({})), "net.wiring: never reads an input"),
        (path(json!({ "offsets": [[0, 99]] })), "offsets: must be from -16 to 16"),
        (path(json!({ "init": { "by-kind": [1, 2, 3] } })), "paths.[0].init"),
        (
            json!({ "blocks": [{ "parts": [{ "units": 4, "paths": [dense] }] }, { "kind": "tied", "parts": [{ "paths": [dense] }] }] }),
            "blocks.[1]: is tied",
        ),
        (
            json!({ "blocks": [{ "parts": [{ "units": 65536, "paths": [{}, dense] }] }, { "parts": [{ "paths": [{}] }] }] }),
            "the limit is 8 GiB",
        ),
    ] {
        let edits =
            json!({ "net.kind": "custom", "net.wiring": wiring, "train.loss": "cross-entropy" });
        let message = try_experiment("rule/maze", edits).unwrap_err().to_string();
        assert!(message.contains(cause), "{message} should say {cause}");
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn random_wirings_agree_across_the_engines(seed in 0..1_000_000u64) {
        let mut experiment = brief("rule/territory", random_network(seed));
        experiment.train.precision = None;
        let (wiring, learning) = (experiment.wiring(), experiment.learning());
        let (state, batch) = (State::fresh(Layout::of(&wiring).initial_weights(seed)), random_batch(&wiring, 19, 3, seed));
        let [simd, gpu, candle] = engines().map(|kind| {
            let mut engine = kind.start(&wiring, learning, &state).unwrap();
            engine.run(Job::Forward { depth: 3, read: Read::Layers }, &batch).unwrap();
            let layers = by_sample(&batch, engine.output());
            let job = Job::Train { depth: 3, step: 0, rates: Rates { adam: 0.0, muon: 0.0 }, head_start: 0 };
            let Outcome::Trained { loss } = engine.run(job, &batch).unwrap() else { panic!("it diverged") };
            [layers, vec![loss], engine.gradients().unwrap()]
        });
        for (found, expected) in simd.iter().chain(&gpu).zip(candle.iter().cycle()) {
            assert_close(found, expected, 2e-4 * largest(expected), &experiment.net.wiring.as_ref().unwrap().to_string());
        }
    }

    #[test]
    fn a_random_wiring_trains_and_is_written_as_it_was_read(seed in 0..1_000_000u64) {
        let mut experiment = brief("rule/territory", random_network(seed));
        experiment.train.samples = 38;
        prop_assert_eq!(experiment.spelled_out()?.wiring(), experiment.wiring());
        prop_assert_eq!(finish(experiment).samples, 38);
    }
}
