use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use wirelab::Result;
use wirelab::engine::EngineKind;
pub use wirelab::engine::conformance::{by_sample, random_batch};
use wirelab::experiment::Experiment;
use wirelab::grid::{Board, Record, Size};
use wirelab::inspect::{Answerer, Network};
use wirelab::study::{Job, Planner, Shard, Speeds, StudyResult};
use wirelab::tasks::data::{DataPath, Dataset, Reading};
use wirelab::tasks::images::read_images;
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

pub const SPEEDS: Speeds = Speeds { dense: 1e-11, integers: 1e-11, local: 1e-10, pixel: 1e-8 };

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
        Arc::new(images_at(&mnist_folder()).expect("./build.sh puts MNIST here").data)
    });
    Arc::clone(&MNIST)
}

/// A file, or all that is in a folder.
pub fn images_at(path: &Path) -> Result<Reading> {
    let files =
        walkdir::WalkDir::new(path).into_iter().flatten().filter(|entry| entry.path().is_file());
    let named = |file: walkdir::DirEntry| DataPath {
        name: file.path().display().to_string(),
        is_from_folder: path.is_dir(),
    };
    let paths: Vec<_> = files.map(named).collect();
    read_images(&paths, |index| Ok(std::fs::read(&paths[index].name).unwrap()))
}

/// As `numpy.save` writes it.
pub fn npy(kind: &str, is_fortran: bool, shape: &[usize], values: &[u8]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes(), values].concat()
}

/// As `numpy.savez_compressed` and zip programs write it.
pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in files {
        let file = archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config
            .wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        std::io::Write::write_all(&mut writer, contents).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// How a table was saved.
#[derive(Debug, Clone)]
pub struct Saving {
    pub separator: &'static str,
    pub line_end: &'static str,
    pub title: bool,
    pub header: bool,
    pub index: bool,
    pub utf16: bool,
}

pub fn any_saving() -> impl Strategy<Value = Saving> {
    let separator = proptest::sample::select(vec![",", ";", "\t", "|", " ", ", "]);
    let line_end = proptest::sample::select(vec!["\n", "\r\n", "\r"]);
    (separator, line_end, any::<[bool; 4]>()).prop_map(
        |(separator, line_end, [title, header, index, utf16])| Saving {
            separator,
            line_end,
            title,
            header,
            index: header && index,
            utf16,
        },
    )
}

impl Saving {
    /// The line, from 1, that a row comes to stand on.
    pub fn line_of(&self, row: usize) -> usize {
        1 + row + 2 * usize::from(self.title) + usize::from(self.header)
    }

    pub fn save(&self, names: &[String], rows: &[Vec<String>]) -> Vec<u8> {
        let line = |index: String, cells: &[String]| {
            self.index
                .then_some(index)
                .into_iter()
                .chain(cells.to_vec())
                .collect::<Vec<_>>()
                .join(self.separator)
        };
        let mut lines =
            if self.title { vec!["Measurements".into(), String::new()] } else { vec![] };
        lines.extend(self.header.then(|| line(String::new(), names)));
        lines.extend(rows.iter().enumerate().map(|(index, row)| line(index.to_string(), row)));
        let text = lines.join(self.line_end) + self.line_end;
        match self.utf16 {
            true => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            false => text.into(),
        }
    }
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

/// The pixels that `predict` calls connected, after `steps` or else once the network has settled.
pub fn connected_by(network: &Network, board: &Board, steps: Option<u64>) -> Board {
    let mut records = vec![Record::of_board("the board".into(), board)];
    Answerer::new(network.clone(), steps).unwrap().answer(&mut records).unwrap();
    let on = records[0].lines("connected").unwrap().concat().chars().map(|it| it == '#').collect();
    Board { size: board.size, on }
}
