use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use wirelab::Result;
use wirelab::engine::EngineKind;
pub use wirelab::engine::conformance::{by_sample, random_batch};
use wirelab::experiment::Experiment;
use wirelab::grid::{Board, Size};
use wirelab::study::{Job, Planner, Shard, Speeds, StudyResult};
use wirelab::tasks::images::{Dataset, ImageFile, read_images};
use wirelab::train::{Checkpoint, Run, RunResult};

/// Where `./build.sh test` has said that it skips the GPU, `simd` takes its place.
pub fn engines() -> [EngineKind; 3] {
    let skipped = std::env::var("WIRELAB_SKIP").is_ok_and(|tools| tools.contains("vulkan"));
    let gpu = if skipped { EngineKind::Simd } else { EngineKind::Webgpu };
    [EngineKind::Simd, gpu, EngineKind::Candle]
}

pub fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures", name].iter().collect()
}

pub fn try_experiment(preset: &str, edits: Value) -> Result<Experiment> {
    let edits: Vec<_> = edits.as_object().unwrap().clone().into_iter().collect();
    Experiment::resolve(&preset.into(), &edits)
}

pub fn experiment(preset: &str, edits: Value) -> Experiment {
    try_experiment(preset, edits).unwrap()
}

/// With few held-out boards, for tests that are not about the scores.
pub fn brief(preset: &str, edits: Value) -> Experiment {
    let mut experiment = experiment(preset, edits);
    (experiment.eval.points, experiment.eval.validation, experiment.eval.test) = (4, 70, 100);
    if let Some(classifier) = &mut experiment.eval.classifier {
        (classifier.steps, classifier.converging_steps) = (20, 20);
    }
    experiment
}

pub fn finish(experiment: Experiment) -> RunResult {
    start(experiment).finish().unwrap()
}

pub fn start(experiment: Experiment) -> Run {
    let data = experiment.task.data().map(|_| mnist());
    Run::on_data(Checkpoint::untrained(experiment).unwrap(), data).unwrap()
}

pub const SPEEDS: Speeds = Speeds { dense: 1e-11, local: 1e-10, pixel: 1e-8 };

/// Runs a study one job at a time, keeping its checkpoints by trial.
pub fn run_study(
    experiment: &Experiment,
    shard: Shard,
    short: bool,
) -> (StudyResult, HashMap<String, Vec<u8>>) {
    let mut planner = Planner::new(experiment.clone(), shard, SPEEDS).unwrap();
    let mut models = HashMap::<String, Vec<u8>>::new();
    while let Some(job) = planner.take(short) {
        let data = experiment.task.data().map(|_| mnist());
        let mut run = job.start(models.get(&job.trial).map(Vec::as_slice), data).unwrap();
        run.finish().unwrap();
        models.insert(job.trial.clone(), Job::checkpoint(&mut run).unwrap());
        for dropped in planner.record(&job.key, job.finding(&run).unwrap().unwrap()).unwrap() {
            models.remove(&dropped).unwrap();
        }
    }
    let progress = planner.progress();
    assert!(planner.is_finished() && progress.done == progress.total);
    (planner.result(), models)
}

/// Without the one thing that may differ between two runs.
pub fn timeless(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.remove("seconds");
            fields.values_mut().for_each(|field| *field = timeless(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = timeless(item.take())),
        _ => {}
    }
    value
}

pub fn mnist_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_BIN_EXE_wirelab")).with_file_name("mnist")
}

pub fn mnist() -> Arc<Dataset> {
    static MNIST: LazyLock<Arc<Dataset>> = LazyLock::new(|| {
        let files = mnist_folder().read_dir().expect("./build.sh puts MNIST here").flatten();
        let read = |file: std::fs::DirEntry| ImageFile {
            name: file.file_name().into_string().unwrap(),
            bytes: std::fs::read(file.path()).unwrap(),
        };
        Arc::new(read_images(files.map(read).collect()).unwrap())
    });
    Arc::clone(&MNIST)
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Any shape, at densities on both sides of the percolation threshold.
pub fn any_board(longest_side: usize) -> impl Strategy<Value = Board> {
    (1..=longest_side, 1..=longest_side, 0.2..0.9).prop_flat_map(|(rows, columns, density)| {
        let on = proptest::collection::vec(proptest::bool::weighted(density), rows * columns);
        on.prop_map(move |on| Board { size: Size { rows, columns }, on })
    })
}

pub fn largest(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}

#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance,
            "{what}[{index}]: {found}, expected {expected}"
        );
    }
}
