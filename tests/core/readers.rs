//! Each reader, and then what a page or the command does with what it read. The fuzzer shares this.

use serde_json::{Value, json};
use std::time::Duration;
use wirelab::experiment::{Experiment, TaskKind, presets};
use wirelab::grid::{Record, read_boards};
use wirelab::homework::{Check, Submission};
use wirelab::inspect::{ChaseScene, Description, EdgeScene, Network};
use wirelab::study::{Planner, Shard, Speeds, StudyResult};
use wirelab::tags::sandbox::{Outcome, Sandbox};
use wirelab::tasks::data::DataPath;
use wirelab::tasks::prey::Chase;
use wirelab::train::{Checkpoint, Run};
use wirelab::{Deadline, Result, export};

/// Parts one input into several files, or a checkpoint's header from its tensors.
pub const CUT: &[u8] = b"\n--\n";
/// A larger experiment is only checked, so that each input takes a moment.
const RUN_BYTES: u64 = 4 << 20;

pub fn read(reader: &str, bytes: &[u8]) -> Result<()> {
    let text = || String::from_utf8_lossy(bytes);
    match reader {
        "experiment" => experiment(&Experiment::parse_json(&text())?),
        "link" => link(&Experiment::parse_json(&text())?),
        "checkpoint" => checkpoint(bytes),
        "boards" => read_boards(bytes)?.try_for_each(|record| board(&record?)),
        "images" => data("shann/snn", bytes),
        "examples" => data("rule/own", bytes),
        "wiring" => {
            let net =
                json!({ "kind": "custom", "depth": 3, "wiring": Experiment::parse_json(&text())? });
            experiment(
                &json!({ "preset": "rule/territory", "task.size": 4, "train.batch": 3, "eval.validation": 2, "eval.points": 1, "net": net }),
            )
        }
        "result" => StudyResult::read(&text()).map(|result| _ = result.tables()),
        "submission" => {
            let assignment = Submission::read(bytes)?;
            Check::new(String::new(), Submission::read(bytes), Some(&assignment), 0.01)
                .advance(moment());
            Ok(())
        }
        _ => panic!("there is no reader {reader:?}"),
    }
}

fn moment() -> Deadline {
    Deadline::after(Duration::from_millis(2))
}

fn pieces(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while let Some(at) = bytes.windows(CUT.len()).position(|window| window == CUT) {
        pieces.push(&bytes[..at]);
        bytes = &bytes[at + CUT.len()..];
    }
    pieces.push(bytes);
    pieces
}

fn experiment(document: &Value) -> Result<()> {
    let experiment = Experiment::resolve(document, &[])?;
    let stored = Experiment::resolve(&experiment.to_value(), &[]);
    assert_eq!(stored.as_ref(), Ok(&experiment), "it must open again as it was stored");
    let Description { memory, .. } = Description::of(experiment.clone());
    if experiment.study.is_some() {
        Planner::new(experiment, Shard::WHOLE, Speeds::TYPICAL)?.estimate(2);
    } else if memory < RUN_BYTES {
        export::pytorch(&experiment)?;
        run(Checkpoint::untrained(experiment)?)?;
    }
    Ok(())
}

fn run(checkpoint: Checkpoint) -> Result<()> {
    let mut run = Run::resume(checkpoint)?;
    run.advance(moment())?;
    run.result()?;
    Checkpoint::from_bytes(&run.checkpoint()?.to_bytes()).expect("what is saved must open");
    Ok(())
}

fn checkpoint(bytes: &[u8]) -> Result<()> {
    // The header's length is put right, or no change to it would get past the first check.
    let file = match pieces(bytes)[..] {
        [header, tensors] => &[&(header.len() as u64).to_le_bytes(), header, tensors].concat(),
        _ => bytes,
    };
    let checkpoint = Checkpoint::from_bytes(file)?;
    if checkpoint.experiment.memory() < RUN_BYTES { run(checkpoint) } else { Ok(()) }
}

/// A link's JSON, once the page has inflated it.
fn link(work: &Value) -> Result<()> {
    if let Ok(sandbox) = Sandbox::resolve(work["experiment"].clone()) {
        Outcome::of(&sandbox)?.frame(1);
        return Ok(());
    }
    let given = Experiment::resolve(&work["experiment"], &[])?;
    let hand = given.with(json!({ "net": work["hand"] }).as_object().expect("it is one"));
    let fields = work["board"].as_object().cloned().unwrap_or_default();
    let record = Record::new(String::new(), fields);
    for experiment in hand.into_iter().chain([given]).filter(|one| one.memory() < RUN_BYTES) {
        let network = Network::new(experiment, None)?;
        if network.experiment.task.kind() == TaskKind::Prey {
            let mut scene = ChaseScene::shown(&network, Chase::read(&record)?)?;
            scene.overview();
            scene.frame(usize::MAX);
        } else {
            let mut scene = EdgeScene::new(network, record.board()?)?;
            scene.frame(usize::MAX, moment());
            scene.unit(0)?;
        }
    }
    Ok(())
}

fn board(record: &Record) -> Result<()> {
    if Chase::is_in(record) { Chase::read(record).map(drop) } else { record.board().map(drop) }
}

/// A piece that starts with a short line ending in a colon takes that as its name.
fn data(preset: &str, bytes: &[u8]) -> Result<()> {
    let file = |(number, bytes): (usize, _)| match <[u8]>::windows(bytes, 2)
        .take(40)
        .position(|two| two == b":\n")
    {
        Some(end) => (String::from_utf8_lossy(&bytes[..end]).into(), &bytes[end + 2..]),
        None => (format!("file {number}"), bytes),
    };
    let (names, files): (Vec<String>, Vec<_>) =
        pieces(bytes).into_iter().enumerate().map(file).unzip();
    let path = |name: String| DataPath { is_from_folder: name.contains('/'), name };
    let paths: Vec<_> = names.into_iter().map(path).collect();
    let experiment = presets::find(preset)?;
    let data = experiment.task.read_data(&paths, |index| Ok(files[index].into()))?.data;
    data.pixels(data.test_index(0));
    let experiment = experiment.given(&data.info)?;
    if data.info.boards.is_some() && experiment.memory() < 4 * RUN_BYTES {
        Run::on_data(Checkpoint::untrained(experiment)?, Some(data.into()))?.advance(moment())?;
    }
    Ok(())
}
