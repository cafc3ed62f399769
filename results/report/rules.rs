//! The rule networks that the Learn lab opens with: each preset's own run.

use serde_json::{Value, json};
use wirelab::experiment::presets;
use wirelab::train::Run;

/// The page that has the first picture carries these, so they say little.
pub fn record(preset: &str) -> Value {
    let mut run = presets::find(preset).and_then(Run::new).expect("it is a preset");
    let result = run.finish().expect("a preset runs");
    let weights = run.weights().expect("it ran on the CPU");
    let point =
        |point: &wirelab::train::CurvePoint| json!([point.samples, point.metrics["solved"]]);
    json!({
        "net": result.experiment.net,
        "samples": result.samples,
        "solved": result.metrics["solved"],
        "solved_larger": result.metrics["solved_larger"],
        "curve": run.curve().iter().map(point).collect::<Vec<_>>(),
        "weights": weights.iter().map(|weight| weight.to_bits()).collect::<Vec<_>>(),
    })
}

pub const FILE: &str = "results/rules.json";

pub fn write() -> std::io::Result<()> {
    let entry = |name: String| {
        let task = name.strip_prefix("rule/").filter(|&task| task != "own")?;
        Some((task.to_owned(), record(&name)))
    };
    let all: Value = presets::list().into_iter().filter_map(|it| entry(it.name)).collect();
    std::fs::write(crate::runs::path(FILE), format!("{all}\n"))
}
