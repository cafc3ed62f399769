//! The `solve` and `predict` commands. Boards stream through them, so there can be any number.

use super::{Outcome, name_of, open_file, read_bytes};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use wirelab::Error;
use wirelab::experiment::presets;
use wirelab::grid::{Record, read_boards};
use wirelab::inspect::{Answerer, Network};
use wirelab::tasks::prey::Chase;
use wirelab::train::Checkpoint;

const FLUSH_EVERY: Duration = Duration::from_millis(100);

pub fn solve(file: &Path, steps: Option<u64>) -> Outcome {
    let by_hand = |name| Answerer::new(Network::new(presets::find(name)?, None)?, steps);
    let (mut edge, mut prey) = (by_hand("edge/tags")?, by_hand("prey/tags")?);
    answer_all(file, 1, |records| {
        if records.iter().any(Chase::is_in) { prey.answer(records) } else { edge.answer(records) }
    })
}

pub fn predict(model: &Path, file: &Path, steps: Option<u64>) -> Outcome {
    let checkpoint = Checkpoint::from_bytes(&read_bytes(model)?)
        .map_err(|error| error.within(name_of(model)))?;
    if checkpoint.experiment.task.data().is_some() {
        let reason =
            "is an autoencoder for images, and predict answers boards; `wirelab run` scores it";
        return Err(Error::invalid(name_of(model), reason).into());
    }
    let network = Network::new(checkpoint.experiment.clone(), Some(checkpoint.weights()))?;
    let mut answerer = Answerer::new(network, steps)?;
    answer_all(file, answerer.batch(), |records| answerer.answer(records))
}

/// Another thread reads, so that a batch is whatever has arrived, and no answer waits for more.
fn answer_all(
    file: &Path,
    batch: usize,
    mut answer: impl FnMut(&mut Vec<Record>) -> Result<(), Error>,
) -> Outcome {
    let in_file = |error: Error| error.within(name_of(file));
    let mut boards = read_boards(open_file(file)?).map_err(in_file)?;
    let (sender, arrived) = mpsc::sync_channel(256);
    let reader = std::thread::spawn(move || {
        _ = boards.by_ref().try_for_each(|record| sender.send(record).map_err(drop));
        boards.summary()
    });
    let (mut output, progress) =
        (BufWriter::with_capacity(1 << 16, io::stdout().lock()), progress());
    let (mut unsettled, mut flushed) = (0, Instant::now());
    loop {
        let waiting = arrived.try_recv();
        if waiting.is_err() || progress.position() == 1 || flushed.elapsed() > FLUSH_EVERY {
            output.flush()?;
            flushed = Instant::now();
        }
        let Ok(first) = waiting.or_else(|_| arrived.recv()) else { break };
        let mut records = Vec::with_capacity(batch);
        let mut ready = [first].into_iter().chain(arrived.try_iter()).take(batch);
        let read = ready.try_for_each(|record| record.map(|record| records.push(record)));
        let answered = answer(&mut records);
        records.iter().try_for_each(|record| writeln!(output, "{record}"))?;
        unsettled += records.iter().filter(|record| record.fields.contains_key("settled")).count();
        progress.inc(records.len() as u64);
        answered.and(read).map_err(in_file)?;
    }
    progress.finish_and_clear();
    tell!("{}", reader.join().expect("reading does not panic"));
    if unsettled > 0 {
        tell!(
            "warning: the network did not settle on {unsettled} of them, which have \"settled\": false"
        );
    }
    Ok(())
}

fn progress() -> ProgressBar {
    // On a terminal the boards are their own progress, and a count would be drawn through them.
    let bar =
        if io::stdout().is_terminal() { ProgressBar::hidden() } else { ProgressBar::no_length() };
    let style = ProgressStyle::with_template("{human_pos} boards").expect("the template is fixed");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
