//! The commands, and the input and output that they share.

/// Writes a line to standard error. That may be closed or full, which is no reason to stop.
macro_rules! tell {
    ($($line:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($line)*);
    }};
}

mod answer;
mod arguments;
mod check;
mod console;
pub mod data;
mod explain;
mod folder;
mod generate;
mod memory;
mod merge;
mod pool;
mod run;
mod source;
mod study;

use answer::{predict, solve};
pub use arguments::main;
use check::{CheckOptions, check};
pub use console::Console;
use explain::explain;
use generate::generate;
use merge::merge;
use run::run;
pub use run::{RunOptions, perform, with_data};
pub use source::{Start, read_source};

use crate::Error;
use crate::experiment::{Edits, presets};
use serde_json::Value;
use std::io::{self, Read, Write};
use std::path::Path;

/// Above any checkpoint that fits the memory limit.
const MAX_FILE_BYTES: u64 = 4 << 30;

pub enum Failure {
    BadInput(String),
    Failed(String),
    Interrupted(String),
    OutputClosed,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid { .. } => Self::BadInput(error.to_string()),
            Error::Engine(_) | Error::Gpu(_) | Error::LeftOut => Self::Failed(error.to_string()),
        }
    }
}

/// For writes to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::OutputClosed,
            _ => Self::Failed(format!("cannot write the output: {error}")),
        }
    }
}

fn presets(name: Option<&str>, spells_out: bool) -> Outcome {
    match name {
        Some(name) if spells_out => print_json(&presets::find(name)?.spelled_out()?),
        Some(name) => print_json(&presets::find(name)?),
        None => print_json(&presets::list()),
    }
}

fn export(source: &Path, settings: &[String]) -> Outcome {
    let start = source::read_source(source, parse_edits(settings)?)?;
    Ok(io::stdout().write_all(crate::export::pytorch(start.experiment())?.as_bytes())?)
}

fn write_json(to: impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut to = io::BufWriter::new(to);
    serde_json::to_writer_pretty(&mut to, value)?;
    writeln!(to).and_then(|()| to.flush())
}

fn print_json(value: &impl serde::Serialize) -> Outcome {
    Ok(write_json(io::stdout().lock(), value)?)
}

fn name_of(file: &Path) -> String {
    if file == Path::new("-") { "standard input".to_owned() } else { file.display().to_string() }
}

fn unreadable(file: &Path, cause: impl std::fmt::Display) -> Error {
    Error::invalid(name_of(file), format!("cannot be read: {cause}"))
}

fn open_file(file: &Path) -> Result<Box<dyn Read + Send>, Error> {
    if file == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(std::fs::File::open(file).map_err(|cause| unreadable(file, cause))?))
}

fn read_bytes(file: &Path) -> Result<Vec<u8>, Error> {
    read_at_most(file, MAX_FILE_BYTES)
}

fn read_at_most(file: &Path, most: u64) -> Result<Vec<u8>, Error> {
    let (mut bytes, length) = (Vec::new(), file.metadata().map_or(0, |about| about.len()));
    if length <= most {
        let read = open_file(file)?.take(most + 1).read_to_end(&mut bytes);
        read.map_err(|cause| unreadable(file, cause))?;
    }
    if length.max(bytes.len() as u64) > most {
        let reason =
            format!("is larger than the limit of {} GiB", most as f64 / f64::from(1 << 30));
        return Err(Error::invalid(name_of(file), reason));
    }
    Ok(bytes)
}

fn as_text(bytes: Vec<u8>, file: &Path) -> Result<String, Error> {
    crate::files::text(&name_of(file), &bytes).map(Into::into)
}

/// A value that is not JSON is text, so that `engine=candle` needs no quotes.
fn parse_edits(settings: &[String]) -> Result<Edits, Error> {
    let parse = |setting: &String| {
        let reason = format!("{setting:?} has no '='; write FIELD=VALUE, as in seed=3");
        let (field, value) = setting.split_once('=').ok_or(Error::invalid("--set", reason))?;
        let value = value.trim();
        let number =
            || value.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
        let value =
            serde_json::from_str(value).ok().or_else(number).unwrap_or_else(|| value.into());
        Ok((field.trim().to_owned(), value))
    };
    settings.iter().map(parse).collect()
}
