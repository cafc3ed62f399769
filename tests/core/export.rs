//! Networks under real PyTorch, and titles in what is exported.

use crate::cli::stdout;
use crate::support::{assert_close, brief, by_sample, connected_by, largest, random_batch, start};
use crate::wiring_documents::random_network;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;
use wirelab::engine::{Batch, Engine, Job, Read, SimdEngine, State};
use wirelab::experiment::{Experiment, TaskKind};
use wirelab::grid::Board;
use wirelab::inspect::Network;
use wirelab::net::{INSIDE, Shape};
use wirelab::train::Checkpoint;

const TITLE: &str = "=1+1 \"\"\" ''' \\ </script><b>β😀</b>\nraise SystemExit(3)";
const SAMPLES: usize = 3;

/// Every kind of network, each way that it can be wired.
fn catalogue() -> Vec<(&'static str, Value)> {
    let documents = (0..24).map(|seed| ("rule/territory", random_network(seed)));
    let mut cases = vec![
        ("rule/edge", json!({ "net.depth": 6 })),
        ("rule/maze", json!({ "net.depth": 6, "net.radius": 2, "net.activation": "tanh" })),
        ("rule/territory", json!({ "net.depth": 6, "net.rule.symmetric": false })),
        ("rule/territory", json!({ "net.kind": "neighbours", "net.depth": 6 })),
        ("rule/territory", json!({ "net.kind": "tied", "net.depth": 3 })),
        ("prey/range", json!({ "net.kind": "rule", "task.size": 6 })),
        ("edge/tags", json!({})),
        ("edge/tags", json!({ "net.depth": 1 })),
        ("edge/discover", json!({})),
        ("edge/discover-square", json!({})),
        ("edge/neighbours", json!({})),
        ("edge/square", json!({})),
        ("edge/deep", json!({})),
        ("edge/deep", json!({ "net.depth": 15, "task.size": 6 })),
        ("edge/input-augmented", json!({ "net.depth": 3, "task.size": 9 })),
        ("edge/tied", json!({ "task.size": 9 })),
        ("prey/tags", json!({})),
        ("prey/range", json!({})),
        ("prey/range", json!({ "net.shared": false })),
        ("prey/decision", json!({})),
        ("prey/decision-local", json!({})),
        ("prey/decision-trained-ranges", json!({})),
        ("shann/snn", json!({})),
        ("shann/dnn", json!({})),
        ("shann/shann", json!({})),
        ("shann/shann", json!({ "net.shann.d_in": 32 })),
    ];
    cases.extend(documents);
    cases
}

/// Pixels as the task has them: ±1 on boards, and from 0 to 1 in images.
fn batch_for(experiment: &Experiment) -> Batch {
    let wiring = experiment.wiring();
    let mut batch = random_batch(&wiring, SAMPLES, experiment.net.depth as usize, 1);
    let pixel = if experiment.task.kind() == TaskKind::Images { f32::abs } else { f32::signum };
    for (index, port) in wiring.ports.iter().enumerate() {
        let seen = |value| if port.name == INSIDE { 1.0 } else { pixel(value) };
        batch.input_mut(index).iter_mut().for_each(|value| *value = seen(*value));
    }
    batch
}

fn inputs_for_python(experiment: &Experiment) -> Value {
    let batch = batch_for(experiment);
    let ports = experiment
        .wiring()
        .ports
        .into_iter()
        .enumerate()
        .filter(|(_, port)| port.name != INSIDE)
        .map(|(index, port)| {
            let mut shape = vec![SAMPLES];
            shape.extend(port.per_step.then_some(experiment.net.depth as usize));
            shape.extend(match port.shape {
                Shape::Grid(size) => vec![size.rows, size.columns],
                Shape::Planes(count, size) => vec![count, size.rows, size.columns],
                Shape::Flat(units) => vec![units],
            });
            json!([port.name, shape, by_sample(&batch, batch.input(index))])
        });
    ports.collect()
}

fn our_outputs(Checkpoint { experiment, state, .. }: &Checkpoint) -> Vec<f32> {
    let state = State::fresh(state.weights.clone());
    let mut engine = SimdEngine::new(&experiment.wiring(), None, &state);
    let (batch, depth) = (batch_for(experiment), experiment.net.depth as usize);
    engine.run(Job::Forward { depth, read: Read::Output }, &batch).unwrap();
    by_sample(&batch, engine.output())
}

fn assert_settles_as_predict_does(checkpoint: &Checkpoint, outputs: &[f32]) {
    let (batch, size) = (batch_for(&checkpoint.experiment), checkpoint.experiment.size());
    let network = Network::of(checkpoint).unwrap();
    for (lane, outputs) in outputs.chunks(size.pixels()).enumerate() {
        let board =
            Board { size, on: batch.lane(batch.input(0), lane).map(|pixel| pixel > 0.0).collect() };
        let on: Vec<_> = outputs.iter().map(|&output| output > 0.0).collect();
        assert_eq!(on, connected_by(&network, &board, None).on);
    }
}

#[test]
fn pytorch_gives_our_outputs_and_its_weights_open_again() {
    let scratch = tempfile::tempdir().unwrap();
    let mut cases = Vec::new();
    for (index, (preset, edits)) in catalogue().into_iter().enumerate() {
        let name = format!("{preset} {edits}");
        let mut experiment = brief(preset, edits);
        experiment.title = Some(TITLE.into());
        let mut run = start(experiment.clone());
        run.stop_after(3 * experiment.train.batch);
        run.finish().unwrap();
        let checkpoint = run.checkpoint().unwrap();
        let folder = scratch.path().join(index.to_string());
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("model.safetensors"), checkpoint.to_bytes()).unwrap();
        let source = stdout(&folder, "export model.safetensors", "");
        fs::write(folder.join("network.py"), source).unwrap();
        fs::write(folder.join("inputs.json"), inputs_for_python(&experiment).to_string()).unwrap();
        cases.push((name, folder, checkpoint));
    }

    let python = std::env::var("PYTHON").expect("./build.sh test names a Python with PyTorch");
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pytorch.py");
    let folders = cases.iter().map(|(_, folder, _)| folder);
    assert!(Command::new(python).arg(script).args(folders).status().unwrap().success());

    for (name, folder, checkpoint) in cases {
        let read = |file| fs::read(folder.join(file)).unwrap();
        let [before, after]: [Vec<f32>; 2] = serde_json::from_slice(&read("outputs.json")).unwrap();
        let tolerance = 1e-5 * largest(&before).max(1.0);
        assert_close(&before, &our_outputs(&checkpoint), tolerance, &name);
        if name.starts_with("edge/") && checkpoint.experiment.net.shared {
            assert_settles_as_predict_does(
                &checkpoint,
                &serde_json::from_slice::<Vec<f32>>(&read("settled.json")).unwrap(),
            );
        }
        let trained = Checkpoint::from_bytes(&read("trained.safetensors")).unwrap();
        assert!(trained.is_imported(), "{name}");
        assert_eq!(trained.experiment, checkpoint.experiment, "{name}");
        let is_random = checkpoint.experiment.net.wiring.is_some();
        assert!(is_random || trained.state.weights != checkpoint.state.weights, "{name}");
        assert_close(
            &after,
            &our_outputs(&trained),
            tolerance,
            &format!("{name}, trained further"),
        );
    }
}

#[test]
fn a_title_is_text_in_csv_and_changes_no_weight() {
    let scratch = tempfile::tempdir().unwrap();
    let run = |title: Option<&str>| {
        let mut experiment = brief("edge/discover", json!({ "train.samples": 320 }));
        experiment.title = title.map(Into::into);
        let printed = stdout(scratch.path(), "run - --out out", &experiment.to_value().to_string());
        serde_json::from_str::<Value>(&printed).unwrap()
    };
    let plain = run(None);
    fs::remove_dir_all(scratch.path().join("out")).unwrap();
    let titled = run(Some(TITLE));
    assert_eq!(titled["experiment"]["title"], TITLE);
    assert_eq!(titled["weights_sha256"], plain["weights_sha256"]);
    let table = csv::Reader::from_path(scratch.path().join("out/curves.csv")).unwrap();
    let rows: Vec<_> = table.into_records().map(Result::unwrap).collect();
    assert!(rows.len() > 2);
    assert!(rows.iter().all(|row| row.iter().next_back() == Some(&format!("'{TITLE}"))));
}
