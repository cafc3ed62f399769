//! The `run` command.

use super::folder::{Contents, Folder, MODEL, RESULT};
use super::interrupt::{self, SAVE_EVERY, SLICE};
use super::source::{Start, read_source};
use super::{Failure, Outcome, data, memory, parse_edits, print_json, study};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;
use wirelab::engine::on_threads;
use wirelab::study::{Job, Shard};
use wirelab::tasks::images::{Dataset, Reading};
use wirelab::train::{Checkpoint, Run, RunResult, Status};
use wirelab::{Deadline, Error, export};

#[derive(clap::Args)]
pub struct RunOptions {
    /// A preset's name, an experiment file or a checkpoint
    #[arg(value_name = "PRESET|FILE")]
    source: PathBuf,
    /// Change a field, as in seed=3, train.samples=64000, recipe=paper or study.seeds=5
    #[arg(long, value_name = "FIELD=VALUE")]
    set: Vec<String>,
    /// Boards with their answers for rule/own, or images in place of MNIST: files, or a folder
    #[arg(long, value_name = "PATH", num_args = 1..)]
    data: Vec<PathBuf>,
    /// Write result.json, CSV tables and the weights here. Work is also saved every minute and on
    /// Ctrl-C, and the same command goes on from what it finds here
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Start a single run afresh, and write over whatever run is in the --out folder
    #[arg(long, requires = "out")]
    pub(super) replace: bool,
    /// Stop a single run after this many samples; the checkpoint resumes into the whole run
    #[arg(long, value_name = "SAMPLES")]
    pub(super) stop_after: Option<u64>,
    /// Run only part K, from 1, of a study's N parts
    #[arg(long, value_name = "K/N")]
    pub(super) shard: Option<Shard>,
    /// Threads for a single run's dense layers [default: 1], or how many of a study's runs go at
    /// once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub(super) workers: Option<u16>,
    /// Print the time, memory and disk that a study needs, and run nothing
    #[arg(long)]
    pub(super) estimate: bool,
}

pub fn run(options: &RunOptions) -> Outcome {
    let (start, data) = open(&options.source, &options.set, &options.data)?;
    if start.experiment().study.is_none() {
        memory::check(start.experiment().memory(), "lower train.batch, net.depth or task.size")?;
    }
    let checkpoint = match start {
        Start::Fresh(experiment) if experiment.study.is_some() => {
            study::warn_of_replaced(&experiment, &parse_edits(&options.set)?)?;
            return study::run(*experiment, data, options);
        }
        _ if options.shard.is_some() || options.estimate => {
            let reason = "are for a study, and this is a single run; add --set study.seeds=N";
            return Err(Error::invalid("--shard and --estimate", reason).into());
        }
        Start::Fresh(experiment) => Checkpoint::untrained(*experiment)?,
        Start::Saved(checkpoint) => *checkpoint,
    };
    on_threads(options.workers.unwrap_or(1).into(), || run_one(checkpoint, data, options))?
}

fn run_one(
    mut checkpoint: Checkpoint,
    data: Option<Arc<Dataset>>,
    options: &RunOptions,
) -> Outcome {
    let out = options.out.as_deref().map(|out| Folder::open(out, Contents::Run)).transpose()?;
    if let Some(out) = &out {
        interrupt::catch()?;
        if !options.replace {
            checkpoint = go_on_in(out, checkpoint, options.stop_after)?;
        }
    }
    let mut run = Run::on_data(checkpoint, data)?;
    if let Some(samples) = options.stop_after {
        run.stop_after(samples);
    }
    let result = train(&mut run, out.as_ref(), &options.data)?;
    // Neither a full disk nor a closed output may cost the other its copy of the result.
    let saved = out
        .map_or(Ok(()), |out| save(&mut run, &out).and_then(|()| out.write_json(RESULT, &result)));
    let printed = print_json(&result);
    saved.and(printed)?;
    match result.status {
        Status::Diverged => Err(Failure::Failed(format!("diverged: {}", result.notes[0]))),
        Status::Finished | Status::Unfinished => Ok(()),
    }
}

/// What the folder holds, if that is the same run and has come further. Any other run is refused.
fn go_on_in(out: &Folder, start: Checkpoint, stop_after: Option<u64>) -> Result<Checkpoint, Error> {
    let refuse = |what: &str| {
        let advice = "choose another folder, or add --replace to write over it";
        Err(Error::invalid("--out", format!("{} holds {what}; {advice}", out.path.display())))
    };
    let held = match out.read(MODEL).map(|bytes| Checkpoint::from_bytes(&bytes)) {
        Some(Ok(held)) => held,
        Some(Err(error)) => return refuse(&format!("a run that does not open ({error})")),
        None if out.read(RESULT).is_some() => return refuse("the result of another run"),
        None => return Ok(start),
    };
    let is_imported = held.is_imported() || start.is_imported();
    if Job::key_of_checkpoint(&held) != Job::key_of_checkpoint(&start) {
        return refuse("another run");
    }
    if is_imported || held.samples() <= start.samples() && start.samples() > 0 {
        return Ok(start);
    }
    if stop_after.is_some_and(|samples| !held.is_before(samples)) {
        return refuse(&format!("this run at {} samples, past --stop-after", held.samples()));
    }
    tell!("Going on from the {} samples that {} holds.", held.samples(), out.path.display());
    let mut held = held;
    held.experiment.title = start.experiment.title;
    Ok(held)
}

fn open(
    source: &Path,
    settings: &[String],
    files: &[PathBuf],
) -> Result<(Start, Option<Arc<Dataset>>), Error> {
    let mut start = read_source(source, parse_edits(settings)?)?;
    let task = &start.experiment().task;
    let data = match (task.data(), files) {
        (None, []) => None,
        (Some(wanted), []) => Some(data::find(task, wanted)?),
        (_, files) => {
            let Reading { data, summary } = data::read(task, files)?;
            tell!("{summary}");
            Some(data)
        }
    };
    if let (Start::Fresh(experiment), Some(data)) = (&mut start, &data) {
        **experiment = experiment.clone().given(&data.info)?;
    }
    Ok((start, data.map(Arc::new)))
}

fn train(run: &mut Run, out: Option<&Folder>, data: &[PathBuf]) -> Outcome<RunResult> {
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
        let interrupted = interrupt::happened();
        if let Some(out) = out.filter(|_| interrupted || saved.elapsed() >= SAVE_EVERY) {
            match save(run, out) {
                // The disk may have room again by the next save.
                Err(Failure::Failed(cause)) if !interrupted => {
                    tell!("warning: {cause}; the run goes on")
                }
                outcome => outcome?,
            }
            saved = Instant::now();
            if interrupted {
                let (model, out) = (out.path.join(MODEL), out.path.display());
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

fn save(run: &mut Run, out: &Folder) -> Outcome {
    out.write(MODEL, &run.checkpoint()?.to_bytes())?;
    // One that is left from before would describe other weights.
    out.remove(RESULT);
    out.write("curves.csv", &export::curves_csv(run.curve(), run.experiment().title.as_deref()))
}
