//! Reading, editing and refusing experiments.

use crate::support::{brief, experiment, finish, try_experiment};
use serde_json::json;
use wirelab::experiment::{Experiment, Recipe, presets};
use wirelab::inspect::Description;

#[test]
fn every_preset_is_complete_follows_a_recipe_and_runs() {
    for preset in presets::list() {
        let whole = presets::find(&preset.name).unwrap();
        let text = serde_json::to_string(&whole).unwrap();
        assert_eq!(
            Experiment::resolve(&Experiment::parse_json(&text).unwrap(), &[]).unwrap(),
            whole
        );
        assert!(Recipe::of(&whole).is_some(), "{}", preset.name);
        if preset.name == "rule/own" {
            continue;
        }
        let edits = json!({ "train.samples": 40, "train.attempts": null, "study": null });
        let result = finish(brief(&preset.name, edits));
        assert_eq!(result.samples, if preset.name.ends_with("tags") { 0 } else { 40 });
    }
}

#[test]
fn a_partial_document_changes_its_preset() {
    let document = json!({ "preset": "edge/discover", "seed": 4, "train": { "samples": 1e3, "grow": { "to": 9 } } });
    let expected = experiment(
        "edge/discover",
        json!({ "seed": 5, "train.samples": 1000, "train.grow.to": 9 }),
    );
    assert_eq!(Experiment::resolve(&document, &[("seed".into(), 5.into())]).unwrap(), expected);
    assert_eq!((expected.train.samples, expected.train.grow.unwrap().from), (1000, 2));
}

#[test]
fn the_papers_settings_are_one_edit_away_and_can_be_refined() {
    let paper = |kind: &str, depth: u64| {
        let found = experiment(
            "edge/discover",
            json!({ "recipe": "paper", "net.kind": kind, "net.depth": depth }),
        );
        assert!(
            !found.net.shared && found.train.grow.is_none() && found.train.samples == 250_000_000
        );
        (found.train.rate, found.train.batch, found.train.weight_decay)
    };
    assert_eq!(paper("deep", 2), (4.5e-4, 178, 1e-5));
    assert_eq!(paper("deep", 30), (2.9e-5, 166, 2e-4));
    assert_eq!(paper("input-augmented", 15), (8.1e-5, 55, 1e-5));
    assert_eq!(paper("tied", 9), (1.7e-4, 171, 1e-5));
    assert_eq!(paper("square", 20), (1e-3, 32, 0.0));
    let refined = experiment("edge/deep", json!({ "train.batch": 7, "recipe": "paper" }));
    assert_eq!((refined.train.batch, refined.train.rate, Recipe::of(&refined)), (7, 4.5e-4, None));
}

#[test]
fn counts_follow_the_paper_and_skips_start_at_15_layers() {
    let matrix = 225 * 225;
    let counts = |preset, edits| {
        let description = Description::of(experiment(preset, edits));
        (
            description.wiring.neurons,
            description.wiring.parameters,
            description.paper_parameters.unwrap() as usize,
        )
    };
    let layer = matrix + 225;
    assert_eq!(counts("edge/deep", json!({ "net.depth": 14 })), (14 * 225, 15 * layer, 14 * layer));
    assert_eq!(counts("edge/deep", json!({ "net.depth": 15 })).1, 16 * layer + 4 * matrix);
    assert_eq!(counts("edge/deep", json!({ "net.depth": 15, "net.skips": false })).1, 16 * layer);
    assert_eq!(counts("edge/tied", json!({})), (225, 2 * layer + matrix, layer + matrix));
    assert_eq!(counts("edge/square", json!({})), (225, 4251, 6075));
}

#[test]
fn a_bad_value_names_its_field_and_cause() {
    let cases = [
        ("net.depth", json!(0), "from 1 to 10000"),
        ("net.depth", json!(1e12), "from 1 to 10000"),
        ("net.depth", json!(-3), "whole number"),
        ("net.depth", json!(2.5), "whole number"),
        ("net.dept", json!(3), "unknown field"),
        ("net.kind", json!("wide"), "input-augmented"),
        ("net.skips", json!(true), "only the deep"),
        ("seed", json!(1u64 << 53), "9007199254740991"),
        ("seed.inner", json!(1), "not a field"),
        ("engine", json!("gpu"), "candle"),
        ("task.size", json!(256), "from 3 to 255"),
        ("task.generator.stop", json!(0), "from 0.01 to 1"),
        ("task.generator.stop", json!(0.9), "add up to 1"),
        ("train.batch", json!(0), "from 1 to 65536"),
        ("train.rate", json!("fast"), "expected a number"),
        ("train.rate", json!(-1), "from 0"),
        ("train.rate", json!(1e39), "3.4e38"),
        ("train.grow.from", json!(13), "from 1 to 12"),
        ("eval.test", json!(0), "from 1"),
        ("recipe", json!("slow"), "paper"),
        ("version", json!(2), "reads format 1"),
    ];
    for (field, value, cause) in cases {
        let message =
            try_experiment("edge/discover", json!({ field: value })).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{field}: ")) && message.contains(cause), "{message}");
    }
    let message = |preset, edits| try_experiment(preset, edits).unwrap_err().to_string();
    assert!(message("edge/deep", json!({ "net.shared": true })).starts_with("net.shared: "));
    assert!(
        message("edge/deep", json!({ "train.grow": { "from": 1, "to": 2 } }))
            .starts_with("train.grow: ")
    );
    assert!(message("edge/none", json!({})).contains("edge/discover"));
}

#[test]
fn other_numerics_still_run_and_say_so() {
    let result = finish(brief("edge/tags", json!({ "numerics": 0 })));
    assert!(result.notes[0].contains("last digits may differ"));
    assert_eq!(result.experiment.numerics, wirelab::experiment::NUMERICS);
}
