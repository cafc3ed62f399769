//! The command line.

use super::{self as cli, Console, Failure};
use clap::builder::PossibleValuesParser;
use clap::{Parser, Subcommand};
use std::ffi::OsString;
use std::path::PathBuf;

/// Shows how a neural network's wiring decides what it can compute.
///
/// Results go to standard output as JSON, progress and errors to standard error. A FILE of - is
/// standard input. Bad input exits with 2.
#[derive(Parser)]
#[command(name = "wirelab", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the presets, or print one as a complete experiment
    Presets {
        name: Option<String>,
        /// Spell its network out, as a document in net.wiring that you can change
        #[arg(long, requires = "name")]
        wiring: bool,
    },
    /// Print labelled boards as JSON Lines
    Generate {
        #[arg(value_parser = task_names())]
        task: String,
        /// How many boards
        #[arg(long, value_name = "N")]
        count: u64,
        /// The same seed gives the same boards: those that a run with that seed trains on
        #[arg(long, value_name = "S", default_value_t = 1)]
        seed: u64,
        /// The board's side [default: that of the task's presets]
        #[arg(long, value_name = "N")]
        size: Option<u64>,
        /// Change the generator, as in task.generator.seed_rate=0.1
        #[arg(long, value_name = "FIELD=VALUE")]
        set: Vec<String>,
    },
    /// Answer each board with its task's hand-derived network, or by an exact algorithm
    Solve {
        /// Boards as JSON Lines or .npy, or one as a PNG, CSV or text grid; labels are ignored
        file: PathBuf,
        /// Take exactly this many steps [default: until it settles]
        #[arg(long, value_name = "T")]
        steps: Option<u64>,
        /// The task of boards that do not name one
        #[arg(long, value_parser = task_names())]
        task: Option<String>,
    },
    /// Train and test an experiment or a study, or resume a checkpoint
    Run(cli::RunOptions),
    /// Put a study's result together from those of its shards
    Merge {
        /// The folders that the shards wrote
        #[arg(value_name = "DIR", required = true)]
        shards: Vec<PathBuf>,
        /// Write result.json, the CSV tables and each cell's best network here
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Answer each board with a trained network
    Predict {
        /// A checkpoint
        model: PathBuf,
        /// Boards as JSON Lines or .npy, or one as a PNG, CSV or text grid; labels are ignored
        file: PathBuf,
        /// Take exactly this many steps [default: until it settles, or a dense network's depth]
        #[arg(long, value_name = "T")]
        steps: Option<u64>,
        /// The task that the boards are for, which must be the network's
        #[arg(long, value_parser = task_names())]
        task: Option<String>,
        /// For boards in a .npy or .npz file: write the answers here, as an array
        #[arg(long, value_name = "FILE.npy")]
        out: Option<PathBuf>,
    },
    /// Read a trained network's rule: its table, a few sentences, and how often the table agrees with it
    Explain {
        /// A checkpoint of a rule network or a masked one
        model: PathBuf,
        /// Also say whether this other checkpoint has the same rule
        #[arg(long, value_name = "MODEL")]
        against: Option<PathBuf>,
        /// For your own task: the files that it learned from
        #[arg(long, value_name = "PATH", num_args = 1..)]
        data: Vec<PathBuf>,
    },
    /// Repeat results, links and handed-in homework, and say of each whether it is true
    Check(cli::CheckOptions),
    /// Print a network as a PyTorch file that loads and saves its checkpoints
    Export {
        /// A checkpoint, an experiment file or a preset's name
        #[arg(value_name = "PRESET|FILE")]
        source: PathBuf,
        /// Change a field, as in net.depth=5
        #[arg(long, value_name = "FIELD=VALUE")]
        set: Vec<String>,
    },
}

fn task_names() -> PossibleValuesParser {
    PossibleValuesParser::new(crate::tasks::generated())
}

/// Gives the exit code. The first argument is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Arguments::parse_from(arguments).command {
        Command::Presets { name, wiring } => cli::presets(name.as_deref(), wiring),
        Command::Generate { task, count, seed, size, set } => {
            cli::generate(&task, count, seed, size, &set)
        }
        Command::Solve { file, steps, task } => cli::solve(&file, steps, task.as_deref()),
        Command::Run(options) => cli::run(&options, &Console::terminal()),
        Command::Merge { shards, out } => cli::merge(&shards, out.as_deref(), &Console::terminal()),
        Command::Predict { model, file, steps, task, out } => {
            cli::predict(&model, &file, steps, task.as_deref(), out.as_deref())
        }
        Command::Explain { model, against, data } => {
            cli::explain(&model, against.as_deref(), &data)
        }
        Command::Check(options) => cli::check(&options),
        Command::Export { source, set } => cli::export(&source, &set),
    };
    let (code, message) = match outcome {
        // A reader such as `head` has seen enough.
        Ok(()) | Err(Failure::OutputClosed) => return 0,
        Err(Failure::BadInput(message)) => (2, message),
        Err(Failure::Failed(message)) => (1, message),
        Err(Failure::Interrupted(message)) => (130, message),
    };
    tell!("wirelab: {message}");
    code
}
