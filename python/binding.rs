//! `wirelab._core`. Documents cross as JSON, and arrays as `.npy` on the way in.

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde_json::{Value, json};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use wirelab::cli::{self, Console, Failure, Outcome, RunOptions, Start};
use wirelab::experiment::{Edits, Experiment};
use wirelab::files::{Array, Tensor, Values};
use wirelab::inspect::{Answerer, Network};
use wirelab::study::{Job, StudyResult};
use wirelab::tasks::data::Dataset;
use wirelab::train::Checkpoint;
use wirelab::{Error, work};

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

fn raised(failure: impl Into<Failure>) -> PyErr {
    match failure.into() {
        Failure::BadInput(message) => PyValueError::new_err(message),
        Failure::Failed(message) | Failure::Interrupted(message) => {
            PyRuntimeError::new_err(message)
        }
        Failure::OutputClosed => PyRuntimeError::new_err("the output is closed"),
    }
}

fn parsed(text: &str) -> Result<Value, Error> {
    Experiment::parse_json(text)
}

fn edits(set: &str) -> Result<Edits, Error> {
    Ok(parsed(set)?.as_object().cloned().into_iter().flatten().collect())
}

/// Does `work` on another thread, without the interpreter's lock. This one hears Ctrl-C, and calls
/// `show(done, total, message, lines)`.
fn watched<T: Send>(
    show: &Bound<PyAny>,
    work: impl FnOnce(&Console) -> Outcome<T> + Send,
) -> PyResult<T> {
    let (py, console) = (show.py(), &Console::of_program());
    let (sender, mut receiver) = mpsc::channel();
    let bar = &console.bar;
    let look = || show.call1((bar.position(), bar.length(), bar.message(), console.take_lines()));
    std::thread::scope(|scope| {
        scope.spawn(move || sender.send(work(console)).is_ok());
        let mut stop = None;
        loop {
            let waiting = &mut receiver;
            match py.detach(move || waiting.recv_timeout(BETWEEN_LOOKS)) {
                Err(RecvTimeoutError::Timeout) if stop.is_some() => {}
                Err(RecvTimeoutError::Timeout) => {
                    stop = py.check_signals().and_then(|()| look()).err();
                    stop.iter().for_each(|_| console.interrupt());
                }
                Ok(outcome) => {
                    return stop.map_or_else(|| look().and(outcome.map_err(raised)), Err);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("wirelab panicked"));
                }
            }
        }
    })
}

fn counting(console: &Console) -> impl Fn(usize, usize) -> Result<(), Error> {
    |done, total| {
        console.bar.update(|bar| {
            bar.set_len(total as u64);
            bar.set_pos(done as u64);
        });
        if console.is_interrupted() {
            Err(Error::Engine("it was interrupted".into()))
        } else {
            Ok(())
        }
    }
}

/// Its bytes, NumPy's name for their type, and its shape.
type Lent<'py> = (Bound<'py, PyByteArray>, &'static str, Vec<usize>);

fn lent(py: Python, Tensor { shape, values }: Tensor) -> Lent {
    let (bytes, kind): (&[u8], _) = match &values {
        Values::Bytes(values) => (values, "uint8"),
        Values::Floats(values) => (bytemuck::cast_slice(values), "float32"),
        Values::Doubles(values) => (bytemuck::cast_slice(values), "float64"),
    };
    (PyByteArray::new(py, bytes), kind, shape)
}

#[pyclass(frozen)]
struct Data(Arc<Dataset>);

fn shared(data: Option<&Data>) -> Option<Arc<Dataset>> {
    data.map(|data| Arc::clone(&data.0))
}

/// An experiment that has been read, with its data.
#[pyclass]
struct Request {
    start: Option<Start>,
    data: Option<Arc<Dataset>>,
    edits: Edits,
    #[pyo3(get)]
    key: String,
}

#[pymethods]
impl Request {
    /// The source is a preset's name or a file, or else a document.
    #[new]
    fn new(
        path: Option<PathBuf>,
        document: &str,
        set: &str,
        files: Vec<PathBuf>,
        show: &Bound<PyAny>,
    ) -> PyResult<Self> {
        watched(show, |console| {
            let edits = edits(set)?;
            let start = match path {
                Some(path) => cli::read_source(&path, edits.clone())?,
                None => Start::Fresh(Box::new(Experiment::resolve(&parsed(document)?, &edits)?)),
            };
            let (start, data) = cli::with_data(start, &files, console)?;
            Ok(Self { key: Job::key_of(start.experiment()), start: Some(start), data, edits })
        })
    }

    #[getter]
    fn data(&self) -> Option<Data> {
        self.data.clone().map(Data)
    }

    /// Leaves in `out` what `wirelab run --out` does.
    fn perform(&mut self, out: PathBuf, workers: Option<u16>, show: &Bound<PyAny>) -> PyResult<()> {
        let start =
            self.start.take().ok_or_else(|| PyRuntimeError::new_err("it has been performed"))?;
        let options = RunOptions::in_folder(out, workers);
        watched(show, |console| {
            cli::perform(start, self.data.clone(), &self.edits, &options, console)
        })
    }
}

#[pyclass(frozen)]
struct Saved(Checkpoint);

impl Saved {
    fn network(&self) -> Result<Network, Error> {
        Network::of(&self.0)
    }

    fn asked(&self, npy: &[u8], steps: &str) -> Result<(Answerer, Array), Error> {
        let steps = serde_json::from_str(steps).map_err(|_| {
            Error::invalid("steps", format!("must be a whole number from 0, not {steps}"))
        })?;
        Ok((Answerer::new(self.network()?, steps)?, Array::from_npy("inputs", npy.into())?))
    }
}

#[pymethods]
impl Saved {
    #[new]
    fn new(bytes: &[u8], name: &str) -> PyResult<Self> {
        Checkpoint::from_bytes(bytes).map(Self).map_err(|error| raised(error.within(name)))
    }

    fn experiment(&self) -> String {
        json!(self.0.experiment).to_string()
    }

    fn curve(&self) -> String {
        json!(self.0.curve()).to_string()
    }

    fn weights<'py>(&self, py: Python<'py>) -> Vec<(String, Lent<'py>)> {
        self.0.named_weights().into_iter().map(|(name, tensor)| (name, lent(py, tensor))).collect()
    }

    /// Also gives how many of the boards it did not settle on.
    fn predict<'py>(
        &self,
        npy: &[u8],
        steps: &str,
        show: &Bound<'py, PyAny>,
    ) -> PyResult<(Lent<'py>, usize)> {
        let (answers, unsettled) = watched(show, |console| {
            let (mut answerer, array) = self.asked(npy, steps)?;
            Ok(answerer.answer_array("inputs".into(), array, &counting(console))?)
        })?;
        Ok((lent(show.py(), answers), unsettled))
    }

    fn activity<'py>(
        &self,
        npy: &[u8],
        steps: &str,
        show: &Bound<'py, PyAny>,
    ) -> PyResult<Lent<'py>> {
        let activity = watched(show, |console| {
            let (mut answerer, array) = self.asked(npy, steps)?;
            Ok(answerer.activity_on_array("inputs".into(), array, &counting(console))?)
        });
        activity.map(|activity| lent(show.py(), activity))
    }

    fn read_data(&self, py: Python, files: Vec<PathBuf>) -> PyResult<Data> {
        let reading =
            py.detach(|| cli::data::read(&self.0.experiment.task, &files)).map_err(raised)?;
        Ok(Data(Arc::new(reading.data)))
    }

    fn explain(&self, py: Python, data: Option<&Data>) -> PyResult<String> {
        let explanation = py.detach(|| self.network()?.explain(shared(data).as_ref()));
        explanation.map(|explanation| json!(explanation).to_string()).map_err(raised)
    }

    fn work(&self, data: Option<&Data>) -> String {
        work::showing(&self.0.experiment, shared(data).as_deref(), None).to_string()
    }
}

#[pyfunction]
fn trial_records(result: &str) -> PyResult<String> {
    Ok(json!(StudyResult::read(result).map_err(raised)?.trial_records()).to_string())
}

#[pyfunction]
fn study_work(result: &str, data: Option<&Data>) -> PyResult<String> {
    let result = StudyResult::read(result).map_err(raised)?;
    Ok(work::showing(&result.experiment, shared(data).as_deref(), Some(json!(result))).to_string())
}

/// `numbers` is the count, the seed and the size, as a list.
#[pyfunction]
fn generate<'py>(
    task: &str,
    numbers: &str,
    set: &str,
    show: &Bound<'py, PyAny>,
) -> PyResult<[Lent<'py>; 2]> {
    let arrays = watched(show, |console| {
        let numbers = parsed(numbers)?;
        let count = numbers[0].as_i64().ok_or(Error::invalid("count", "must be a whole number"))?;
        let size = Some(numbers[2].clone()).filter(|size| !size.is_null());
        let experiment = Experiment::of_boards(task, numbers[1].clone(), size, edits(set)?)?;
        Ok(experiment.generated_arrays(count, &counting(console))?)
    });
    Ok(arrays?.map(|array| lent(show.py(), array)))
}

#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::main(arguments))
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{Data, Request, Saved, command, generate, study_work, trial_records};
}
