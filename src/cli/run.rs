//! The `run` command.

use super::console::{Console, SAVE_EVERY, SLICE};
use super::folder::{Contents, Folder, MODEL, RESULT};
use super::source::{Start, read_source};
use super::{Failure, Outcome, data, memory, parse_edits, study};
use crate::engine::on_threads;
use crate::experiment::Edits;
use crate::study::{Job, Shard};
use crate::tasks::data::{Dataset, Reading};
use crate::train::{Checkpoint, Run, RunResult, Status};
use crate::{Deadline, Error, export};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

#[derive(Default, clap::Args)]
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
    /// Write over whatever result is in the --out folder. A single run also starts afresh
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

impl RunOptions {
    pub fn in_folder(out: PathBuf, workers: Option<u16>) -> Self {
        Self { out: Some(out), workers, ..Self::default() }
    }
}

pub fn run(options: &RunOptions, console: &Console) -> Outcome {
    let edits = parse_edits(&options.set)?;
    let (start, data) =
        with_data(read_source(&options.source, edits.clone())?, &options.data, console)?;
    perform(start, data, &edits, options, console)
}

/// `edits` are those that the start was made with.
pub fn perform(
    start: Start,
    data: Option<Arc<Dataset>>,
    edits: &Edits,
    options: &RunOptions,
    console: &Console,
) -> Outcome {
    if start.experiment().study.is_none() {
        memory::check(start.experiment().memory(), "lower train.batch, net.depth or task.size")?;
    }
    let checkpoint = match start {
        Start::Fresh(experiment) if experiment.study.is_some() => {
            study::warn_of_replaced(&experiment, edits, console)?;
            return study::run(*experiment, data, options, console);
        }
        _ if options.shard.is_some() || options.estimate => {
            let reason = "are for a study, and this is a single run; add --set study.seeds=N";
            return Err(Error::invalid("--shard and --estimate", reason).into());
        }
        Start::Fresh(experiment) => Checkpoint::untrained(*experiment)?,
        Start::Saved(checkpoint) => *checkpoint,
    };
    on_threads(options.workers.unwrap_or(1).into(), || run_one(checkpoint, data, options, console))?
}

fn run_one(
    mut checkpoint: Checkpoint,
    data: Option<Arc<Dataset>>,
    options: &RunOptions,
    console: &Console,
) -> Outcome {
    let out = options.out.as_deref().map(|out| Folder::open(out, Contents::Run)).transpose()?;
    if let Some(out) = &out {
        console.catch_signals()?;
        if !options.replace {
            checkpoint = go_on_in(out, checkpoint, options.stop_after, console)?;
        }
    }
    let mut run = Run::on_data(checkpoint, data)?;
    if let Some(samples) = options.stop_after {
        run.stop_after(samples);
    }
    let result = train(&mut run, out.as_ref(), &options.data, console);
    console.bar.finish_and_clear();
    let result = result?;
    // Neither a full disk nor a closed output may cost the other its copy of the result.
    let saved = out
        .map_or(Ok(()), |out| save(&mut run, &out).and_then(|()| out.write_json(RESULT, &result)));
    let printed = console.print(&result);
    saved.and(printed)?;
    match result.status {
        Status::Diverged if console.is_terminal() => {
            Err(Failure::Failed(format!("diverged: {}", result.notes[0])))
        }
        _ => Ok(()),
    }
}

/// What the folder holds, if that is the same run and has come further. Any other run is refused.
fn go_on_in(
    out: &Folder,
    start: Checkpoint,
    stop_after: Option<u64>,
    console: &Console,
) -> Result<Checkpoint, Error> {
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
    console.tell(format_args!(
        "Going on from the {} samples that {} holds.",
        held.samples(),
        out.path.display()
    ));
    let mut held = held;
    held.experiment.title = start.experiment.title;
    Ok(held)
}

/// Reads the files, or finds the data that the start names.
pub fn with_data(
    mut start: Start,
    files: &[PathBuf],
    console: &Console,
) -> Result<(Start, Option<Arc<Dataset>>), Error> {
    let task = &start.experiment().task;
    let data = match (task.data(), files) {
        (None, []) => None,
        (Some(wanted), []) => Some(data::find(task, wanted)?),
        (_, files) => {
            let Reading { data, summary } = data::read(task, files)?;
            console.tell(summary);
            Some(data)
        }
    };
    if let (Start::Fresh(experiment), Some(data)) = (&mut start, &data) {
        **experiment = experiment.clone().given(&data.info)?;
    }
    Ok((start, data.map(Arc::new)))
}

fn train(
    run: &mut Run,
    out: Option<&Folder>,
    data: &[PathBuf],
    console: &Console,
) -> Outcome<RunResult> {
    let template = "{wide_bar} {human_pos}/{human_len} samples, {eta} left  {msg}";
    console.start_bar(template, run.progress().samples, run.progress().total);
    let bar = &console.bar;
    let mut saved = Instant::now();
    loop {
        if let Some(result) = run.result()? {
            return Ok(result);
        }
        let progress = run.advance(Deadline::after(SLICE))?;
        bar.set_length(progress.total);
        bar.set_position(progress.samples);
        let latest = |name| run.curve().last()?.metrics.get_key_value(name);
        if let Some((name, rate)) = latest("error").or(latest("accuracy")) {
            bar.set_message(format!("{name} {:.3}%", 100.0 * rate));
        }
        let interrupted = console.is_interrupted();
        if let Some(out) = out.filter(|_| interrupted || saved.elapsed() >= SAVE_EVERY) {
            match save(run, out) {
                // The disk may have room again by the next save.
                Err(Failure::Failed(cause)) if !interrupted => {
                    console.tell(format_args!("warning: {cause}; the run goes on"))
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
