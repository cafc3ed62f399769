//! The `check` command.

use super::console::SLICE;
use super::{Console, Failure, Outcome, data, name_of, read_at_most};
use crate::homework::{self, Check, CheckRow, Submission};
use crate::tasks::data::{DataInfo, Dataset};
use crate::{Deadline, Error};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(clap::Args)]
pub struct CheckOptions {
    /// Results, files from Hand in, work files, links, or folders of those
    #[arg(value_name = "FILE|LINK", required = true)]
    submissions: Vec<PathBuf>,
    /// The work that was set: also list each departure from it
    #[arg(long, value_name = "FILE|LINK")]
    assignment: Option<PathBuf>,
    /// Print CSV, and not JSON Lines
    #[arg(long)]
    csv: bool,
    /// The most that one submission may take
    #[arg(long, value_name = "SECONDS", default_value_t = homework::BUDGET as u32, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,
    /// The files that the runs learned from, if the assignment does not hold them
    #[arg(long, value_name = "PATH", num_args = 1..)]
    data: Vec<PathBuf>,
    /// How many are repeated at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    workers: Option<u16>,
}

fn as_link(given: &Path) -> Option<&str> {
    given.to_str().filter(|text| {
        crate::work::in_link(text).is_some()
            && (text.contains("state=") || text.len() > 255)
            && !given.exists()
    })
}

fn read(given: &Path) -> Result<Submission, Error> {
    match as_link(given) {
        Some(link) => Submission::read(link.as_bytes()),
        None => Submission::read(&read_at_most(given, Submission::MOST_BYTES)?),
    }
}

pub fn check(options: &CheckOptions) -> Outcome {
    let assignment = options.assignment.as_deref().map(read).transpose();
    let assignment = assignment.map_err(|error| error.within("--assignment"))?;
    let mut files = Vec::new();
    for given in &options.submissions {
        files.extend(if given.is_dir() { data::files_in(given)? } else { vec![given.clone()] });
    }
    if files.is_empty() {
        return Err(Error::invalid(name_of(&options.submissions[0]), "has no files").into());
    }
    let (console, mnist) = (Console::terminal(), OnceLock::new());
    console.start_bar("{wide_bar} {pos}/{len} checked, {eta} left", 0, files.len() as u64);
    let find = |task: &crate::experiment::Task, wanted: &DataInfo| -> Result<Arc<Dataset>, Error> {
        match wanted.is_mnist() {
            true => mnist.get_or_init(|| data::find(task, wanted).map(Arc::new)).clone(),
            false => Ok(Arc::new(data::read(task, &options.data)?.data)),
        }
    };
    let row = |(index, file): (usize, &PathBuf)| -> CheckRow {
        let name = as_link(file).map_or_else(|| name_of(file), |_| format!("link {}", index + 1));
        let mut check = Check::new(name, read(file), assignment.as_ref(), options.budget.into());
        if let Some((task, wanted)) =
            check.lacks().filter(|(_, wanted)| wanted.is_mnist() || !options.data.is_empty())
        {
            check.give(find(task, wanted));
        }
        loop {
            if let Some(row) = check.advance(Deadline::after(SLICE)) {
                console.bar.inc(1);
                return row.clone();
            }
        }
    };
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let (workers, next) = (
        options.workers.map_or_else(cores, usize::from),
        std::sync::Mutex::new(files.iter().enumerate()),
    );
    let take = || next.lock().ok()?.next();
    let serve = || Vec::from_iter(std::iter::from_fn(take).map(|file| (file.0, row(file))));
    let mut rows: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..workers.min(files.len())).map(|_| scope.spawn(serve)).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().expect("a check does not panic"))
            .collect()
    });
    console.bar.finish_and_clear();
    rows.sort_by_key(|(index, _)| *index);
    let mut rows: Vec<_> = rows.into_iter().map(|(_, row)| row).collect();
    homework::note_copies(&mut rows);
    let mut output = io::stdout().lock();
    match options.csv {
        true => output.write_all(&homework::csv(&rows))?,
        false => rows.iter().try_for_each(|row| writeln!(output, "{}", serde_json::json!(row)))?,
    }
    let count = |has: fn(&&CheckRow) -> bool| rows.iter().filter(has).count();
    let (departing, copies) =
        (count(|row| !row.departures.is_empty()), count(|row| !row.same_run_as.is_empty()));
    let summary = format!(
        "{} of {} repeat as stated; {departing} depart from the assignment, and {copies} share a run",
        count(|row| row.same),
        rows.len()
    );
    if rows.iter().any(|row| !row.same) {
        return Err(Failure::Failed(summary));
    }
    tell!("{summary}.");
    Ok(())
}
