//! The rule network's recipe, and each task's departures from it.

use super::PLAIN;
use crate::document::{parse, set};
use crate::engine::{EngineKind, Loss};
use crate::experiment::{
    BoardTask, Evaluation, Experiment, Larger, NUMERICS, NamedTask, Net, NetKind, OwnTask,
    Schedule, Task, Training, VERSION,
};
use crate::tasks::grid::TASKS;
use serde_json::{Map, Value};

const TRAINING: Training = Training {
    samples: 24_000,
    batch: 16,
    loss: Loss::CrossEntropy,
    rate: 0.02,
    clip: 1.0,
    warmup: 20,
    schedule: Schedule::Linear,
    fall: 0.4,
    beta2: Some(0.99),
    normalise: Some(true),
    first_size: Some(5),
    last_steps: Some(4),
    head_start: Some(40),
    attempts: Some(8),
    ..PLAIN
};

const EDGE: &str = r#"{
    "task.size": 15,
    "net": {"depth": 30, "rule": {"hidden": 0}},
    "train": {"rate": 0.2, "head_start": 30}
}"#;

/// Its boards have one size, so the steps grow instead.
const OWN: &str = r#"{
    "net": {"depth": 20, "rule": {"channels": 3, "hidden": 16, "symmetric": false}},
    "train": {"first_size": null, "grow": {"from": 4, "to": 20}, "head_start": 20, "rate": 0.01, "samples": 32000, "vary_attempts": true},
    "eval.larger": null
}"#;

const PREY: &str = r#"{"train": {"first_size": null, "head_start": null, "last_steps": null}}"#;

/// Each task that has a preset, with what its network learns.
pub fn tasks() -> impl Iterator<Item = (Task, &'static str)> {
    let edge = (
        Task::Edge(BoardTask { size: 15, generator: Default::default() }),
        "finds the pixels that are connected to the edge",
    );
    let named = TASKS.iter().map(|task| (Task::Grid(NamedTask::new(task, 9)), task.about));
    [edge]
        .into_iter()
        .chain(named)
        .chain([(Task::Own(OwnTask { data: None }), "learns your own task, from --data")])
}

pub fn preset(task: Task) -> Experiment {
    let changes = match &task {
        Task::Edge(_) => EDGE,
        Task::Grid(named) => named.task().preset,
        Task::Own(_) => OWN,
        Task::Prey(_) | Task::Images(_) => PREY,
    };
    let larger = Some(Larger { size: 59, boards: 32 });
    let eval = Evaluation {
        seed: 0,
        points: 10,
        validation: 256,
        test: 1000,
        depths: None,
        classifier: None,
        settle: Some(true),
        larger,
        noise: None,
        lesion: None,
    };
    let (net, engine) = (Net::new(NetKind::Rule, 40), EngineKind::Simd);
    let usual = Experiment {
        version: VERSION,
        numerics: NUMERICS,
        title: None,
        seed: 1,
        engine,
        task,
        net,
        train: TRAINING,
        eval,
        study: None,
    };
    let mut document = usual.to_value();
    let changes: Map<String, Value> =
        serde_json::from_str(changes).expect("a test reads every preset");
    let changed =
        changes.into_iter().try_for_each(|(field, value)| set(&mut document, &field, value));
    changed.and_then(|()| parse(document, "")).expect("a test reads every preset")
}

/// The training of the task's preset. A rule that has no shape yet gets that preset's too.
pub fn apply(task: &Task, net: &mut Net) -> Training {
    let Experiment { train, net: usual, .. } = preset(task.clone());
    if net.kind == NetKind::Rule {
        net.rule = net.rule.take().or(usual.rule);
    }
    train
}
