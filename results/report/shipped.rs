//! The small networks that the labs open with: each preset's own run. They are JSON, and not
//! checkpoints as the gallery's are, so that a page needs no training module to read them.

use serde_json::{Value, json};
use wirelab::experiment::presets;
use wirelab::train::{CurvePoint, Run};

pub const FILE: &str = "results/shipped.json";

/// The page that has the first picture carries the maze's, so they say little.
pub fn record(preset: &str) -> Value {
    let mut run = presets::find(preset).and_then(Run::new).expect("it is a preset");
    let result = run.finish().expect("a preset runs");
    let weights = run.weights().expect("it ran on the CPU");
    let charted: &[&str] = match preset {
        "edge/discover" => &["path_error", "distractor_error"],
        "prey/range" => &["error"],
        _ => &["solved"],
    };
    let point = |point: &CurvePoint| {
        let values = charted.iter().map(|&name| json!(point.metrics[name]));
        Value::from_iter([json!(point.samples)].into_iter().chain(values))
    };
    json!({
        "task": result.experiment.task.name(),
        "net": result.experiment.net,
        "samples": result.samples,
        "charted": charted,
        "curve": run.curve().iter().map(point).collect::<Vec<_>>(),
        "baselines": if preset == "edge/discover" { json!(run.curve_baselines()) } else { json!({}) },
        "weights": weights.iter().map(|weight| weight.to_bits()).collect::<Vec<_>>(),
    })
}

/// Each record is named as its preset ends.
pub fn write() -> std::io::Result<()> {
    let names = presets::list().into_iter().map(|preset| preset.name);
    let rules = names.filter(|name| name.starts_with("rule/") && name != "rule/own");
    let entry = |name: String| Some((name.split_once('/')?.1.to_owned(), record(&name)));
    let all: Value =
        rules.chain(["edge/discover".into(), "prey/range".into()]).filter_map(entry).collect();
    std::fs::write(crate::runs::path(FILE), format!("{all}\n"))
}
