//! The `run` command.

use super::{
    Failure, Outcome, as_text, data, name_of, parse_edits, pretty, print_json, read_bytes,
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use wirelab::experiment::{Edits, Experiment, Task};
use wirelab::train::{Checkpoint, CurvePoint, Run, RunResult, Status};
use wirelab::{Deadline, Error};

const SLICE: Duration = Duration::from_millis(50);
const SAVE_EVERY: Duration = Duration::from_secs(60);
const MODEL: &str = "model.safetensors";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(
    source: &Path,
    settings: &[String],
    data: &[PathBuf],
    out: Option<&Path>,
    stop_after: Option<u64>,
) -> Outcome {
    let mut run = open(source, settings, data)?;
    if let Some(samples) = stop_after {
        run.stop_after(samples);
    }
    if let Some(out) = out {
        ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))
            .map_err(|cause| Failure::Failed(format!("cannot catch Ctrl-C: {cause}")))?;
        // Found now, not after hours of training.
        let probe = out.join(".wirelab-partial");
        let writable = std::fs::create_dir_all(out)
            .and_then(|()| std::fs::write(&probe, []))
            .and_then(|()| std::fs::remove_file(&probe));
        writable.map_err(|cause| {
            Error::invalid("--out", format!("cannot write in {}: {cause}", out.display()))
        })?;
    }
    let result = train(&mut run, out, data)?;
    if let Some(out) = out {
        save(&mut run, out)?;
        write(out, "result.json", pretty(&result).as_bytes())?;
    }
    print_json(&result)?;
    match result.status {
        Status::Diverged => Err(Failure::Failed(format!("diverged: {}", result.notes[0]))),
        Status::Finished | Status::Unfinished => Ok(()),
    }
}

enum Start {
    Fresh(Box<Experiment>),
    Saved(Box<Checkpoint>),
}

fn open(source: &Path, settings: &[String], files: &[PathBuf]) -> Result<Run, Error> {
    let start = read_source(source, parse_edits(settings)?)?;
    let wanted = match &start {
        Start::Fresh(experiment) => experiment.task.data(),
        Start::Saved(checkpoint) => checkpoint.experiment.task.data(),
    };
    let data = match (wanted, files) {
        (None, []) => None,
        (None, _) => return Err(Error::invalid("--data", "this task generates its own boards")),
        (Some(wanted), []) => Some(data::find(wanted)?),
        (Some(_), files) => Some(data::read(files)?),
    };
    let checkpoint = match start {
        Start::Saved(checkpoint) => *checkpoint,
        Start::Fresh(mut experiment) => {
            // MNIST is only the default. An experiment that names other images must get those.
            if let (Task::Images(task), Some(data)) = (&mut experiment.task, &data)
                && task.data.is_mnist()
            {
                task.data = data.info.clone();
            }
            Checkpoint::untrained(*experiment)?
        }
    };
    Run::on_data(checkpoint, data.map(Arc::new))
}

fn read_source(source: &Path, edits: Edits) -> Result<Start, Error> {
    let fresh = |document| Experiment::resolve(&document, &edits).map(Box::new).map(Start::Fresh);
    let is_file = source == Path::new("-")
        || source.extension().is_some()
        || source.exists() && !source.is_dir();
    if !is_file {
        return fresh(source.to_string_lossy().into());
    }
    let bytes = read_bytes(source)?;
    let in_file = |error: Error| error.within(name_of(source));
    if Checkpoint::looks_like_one(&bytes) || source.extension().is_some_and(|e| e == "safetensors")
    {
        let checkpoint = Checkpoint::from_bytes(&bytes).map_err(in_file)?;
        if Experiment::resolve(&checkpoint.experiment.to_value(), &edits)? != checkpoint.experiment
        {
            let reason = "a checkpoint resumes its own experiment, which cannot be changed midway";
            return Err(Error::invalid("--set", reason));
        }
        return Ok(Start::Saved(Box::new(checkpoint)));
    }
    let document = Experiment::parse_json(&as_text(bytes, source)?).map_err(in_file)?;
    fresh(document).map_err(in_file)
}

fn train(run: &mut Run, out: Option<&Path>, data: &[PathBuf]) -> Outcome<RunResult> {
    let template = "{wide_bar} {human_pos}/{human_len} samples, {eta} left  {msg}";
    let bar = ProgressBar::new(run.progress().total)
        .with_style(ProgressStyle::with_template(template).expect("the template is fixed"))
        .with_position(run.progress().samples)
        .with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    let mut saved = Instant::now();
    loop {
        if let Some(result) = run.result()? {
            return Ok(result);
        }
        let progress = run.advance(Deadline::after(SLICE))?;
        bar.set_position(progress.samples);
        let latest = |name| run.curve().last()?.metrics.get_key_value(name);
        if let Some((name, rate)) = latest("error").or(latest("accuracy")) {
            bar.set_message(format!("{name} {:.3}%", 100.0 * rate));
        }
        let interrupted = INTERRUPTED.load(Ordering::Relaxed);
        if let Some(out) = out.filter(|_| interrupted || saved.elapsed() >= SAVE_EVERY) {
            save(run, out)?;
            // One left by an earlier run would describe other weights.
            let _ = std::fs::remove_file(out.join("result.json"));
            saved = Instant::now();
            if interrupted {
                let (model, out) = (out.join(MODEL), out.display());
                let data: String =
                    data.iter().map(|path| format!(" --data {}", path.display())).collect();
                let resume = format!("wirelab run {} --out {out}{data}", model.display());
                return Err(Failure::Interrupted(format!(
                    "interrupted and saved; to go on: {resume}"
                )));
            }
        }
    }
}

fn save(run: &mut Run, out: &Path) -> Outcome {
    write(out, MODEL, &run.checkpoint()?.to_bytes())?;
    write(out, "curves.csv", &curves_csv(run.curve()).expect("writing to memory cannot fail"))
}

/// Through a rename, so that a killed process never leaves half a file.
fn write(folder: &Path, name: &str, bytes: &[u8]) -> Outcome {
    let (partial, path) = (folder.join(".wirelab-partial"), folder.join(name));
    let written = std::fs::write(&partial, bytes).and_then(|()| std::fs::rename(&partial, &path));
    written.map_err(|cause| Failure::Failed(format!("cannot write {}: {cause}", path.display())))
}

fn curves_csv(curve: &[CurvePoint]) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let metrics: BTreeSet<_> = curve.iter().flat_map(|point| point.metrics.keys()).collect();
    table.write_record(
        ["samples", "depth", "loss"].into_iter().chain(metrics.iter().map(|name| name.as_str())),
    )?;
    for point in curve {
        let values: Vec<_> = metrics.iter().map(|&name| point.metrics.get(name)).collect();
        table.serialize((point.samples, point.depth, point.loss, values))?;
    }
    Ok(table.into_inner().map_err(|error| error.into_error())?)
}
