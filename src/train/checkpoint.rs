//! A run as a safetensors file: weights, optimiser state, experiment and progress.

use super::{Attempt, CurvePoint, Timetable};
use crate::engine::State;
use crate::error::{Error, Result, require};
use crate::experiment::Experiment;
use crate::net::Layout;
use crate::tasks::{Baselines, Metrics};
use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

pub(crate) const FORMAT_KEY: &str = "wirelab_format";
pub(crate) const FORMAT: &str = "1";

/// Of the tensors and the rest of the metadata. Files from 0.1.0 and from PyTorch have none.
const CHECKSUM_KEY: &str = "crc32";

/// The weights have their plain names; the rest of the state has these before them.
const LAST_GOOD: &str = "last_good.";
const BEST: &str = "best.";
const UPSTREAM: &str = "ranges.";
const MOMENTS: [&str; 2] = ["optimiser.first.", "optimiser.second."];

#[derive(Debug, Clone, PartialEq)]
pub struct Checkpoint {
    pub experiment: Experiment,
    pub state: State,
    pub(super) history: History,
    /// While it makes attempts, the best weights so far.
    pub(super) best: Option<Vec<f32>>,
    pub(super) upstream: Option<Box<Checkpoint>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct History {
    pub step: u64,
    pub seconds: f64,
    pub diverged: bool,
    /// The step of the curve's last point, and the losses summed since.
    pub measured_step: Option<u64>,
    pub loss_sum: f64,
    pub curve: Vec<CurvePoint>,
    pub baselines: Baselines,
    /// Whether the GPU took any of its steps.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub on_gpu: bool,
    /// Why it last did without the GPU.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine_note: Option<String>,
    /// Whether the weights came with no progress, as they do from PyTorch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
    /// The attempts that have ended. The rest of the history is of the last one begun.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    /// The validation scores of the best weights so far, and the attempt that they are from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<(Metrics, usize)>,
    /// Whether it has made its last attempt, and holds the best weights.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_chosen: bool,
}

impl History {
    fn imported(experiment: &Experiment) -> Self {
        let (step, has_chosen) =
            (Timetable::of(experiment).steps, experiment.train.attempts.is_some());
        Self { step, measured_step: Some(step), imported: true, has_chosen, ..Self::default() }
    }

    /// That of the attempt under way, or of the last.
    pub fn timetable(&self, experiment: &Experiment) -> Timetable {
        let before = self.attempts.len().saturating_sub(usize::from(self.has_chosen));
        Timetable::of(experiment)
            .after(self.attempts[..before].iter().map(|attempt| attempt.samples).sum())
    }
}

impl Checkpoint {
    pub fn untrained(experiment: Experiment) -> Result<Self> {
        experiment.validate()?;
        let state = State::fresh(Layout::of(&experiment.wiring()).initial_weights(experiment.seed));
        let upstream =
            experiment.range_experiment().map(|first| Self::untrained(first).map(Box::new));
        Ok(Self {
            experiment,
            state,
            history: History::default(),
            best: None,
            upstream: upstream.transpose()?,
        })
    }

    /// This network's, and then the upstream one's.
    pub fn weights(&self) -> Vec<f32> {
        self.stages().flat_map(|(_, stage)| stage.state.weights.iter().copied()).collect()
    }

    /// The same by name, as its file has them.
    #[cfg(feature = "training")]
    pub fn named_weights(&self) -> Vec<(String, crate::files::Tensor)> {
        let mut named = Vec::new();
        for (stage, Self { experiment, state, .. }) in self.stages() {
            for parameter in Layout::of(&experiment.wiring()).parameters {
                let values = crate::files::Values::Floats(state.weights[parameter.range()].into());
                let tensor = crate::files::Tensor { shape: parameter.shape(), values };
                named.push((format!("{stage}{}", parameter.name), tensor));
            }
        }
        named
    }

    pub fn curve(&self) -> &[CurvePoint] {
        &self.history.curve
    }

    /// The same network with these weights, as `weights` gives them, and nothing to go on from.
    pub fn with_imported_weights(self, weights: &[f32]) -> Result<Self> {
        require(weights.len() == self.weights().len(), "weights", "are another network's")?;
        let (own, rest) = weights.split_at(self.state.weights.len());
        let upstream = self.upstream.map(|first| first.with_imported_weights(rest).map(Box::new));
        Ok(Self {
            state: State::fresh(own.into()),
            history: History::imported(&self.experiment),
            best: None,
            upstream: upstream.transpose()?,
            experiment: self.experiment,
        })
    }

    /// Whether its weights were trained elsewhere. They are then only tested.
    pub fn is_imported(&self) -> bool {
        self.history.imported
    }

    /// Whether a run that stops after `samples` passes through this state.
    pub fn is_before(&self, samples: u64) -> bool {
        let steps_tried = self.history.step + u64::from(self.history.diverged);
        let timetable = self.history.timetable(&self.experiment);
        timetable.samples_before(0) <= samples && steps_tried <= timetable.step_at(samples)
    }

    /// Whether its curve ends with every metric that a study could rank it by. An earlier wirelab
    /// measured fewer.
    pub fn has_all_metrics(&self) -> bool {
        let has_ended = self.history.step == Timetable::of(&self.experiment).steps;
        let has_all = |point: &CurvePoint| {
            self.experiment.metrics().iter().all(|metric| point.metrics.contains_key(metric.name))
        };
        !has_ended || self.history.curve.last().is_none_or(has_all)
    }

    /// How many samples it has trained on.
    pub fn samples(&self) -> u64 {
        self.history.timetable(&self.experiment).samples_before(self.history.step)
    }

    /// Each run in the file, with what stands before its names.
    fn stages(&self) -> impl Iterator<Item = (&str, &Self)> {
        [("", self)].into_iter().chain(self.upstream.as_deref().map(|first| (UPSTREAM, first)))
    }

    /// Whether `bytes` start as a safetensors file does: a 64-bit length, then a JSON object.
    pub fn looks_like_one(bytes: &[u8]) -> bool {
        bytes.get(5..9) == Some(b"\0\0\0{")
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut tensors = Vec::new();
        let mut metadata = HashMap::from([
            (FORMAT_KEY.to_owned(), FORMAT.to_owned()),
            ("experiment".to_owned(), self.experiment.to_value().to_string()),
        ]);
        for (stage, Self { experiment, state, history, best, .. }) in self.stages() {
            let progress = serde_json::to_string(history).expect("history is plain data");
            metadata.insert(format!("{stage}progress"), progress);
            let layout = Layout::of(&experiment.wiring());
            let vectors = [("", &state.weights)]
                .into_iter()
                .chain(state.last_good.iter().map(|vector| (LAST_GOOD, vector)))
                .chain(best.iter().map(|vector| (BEST, vector)))
                .chain(MOMENTS.into_iter().zip(state.moments.iter().flatten()));
            for (prefix, vector) in vectors {
                tensors.extend(layout.parameters.iter().map(|parameter| {
                    let bytes = bytemuck::cast_slice(&vector[parameter.range()]);
                    let view = TensorView::new(Dtype::F32, parameter.shape(), bytes);
                    (
                        format!("{stage}{prefix}{}", parameter.name),
                        view.expect("the layout gives both"),
                    )
                }));
            }
        }
        metadata.insert(CHECKSUM_KEY.into(), checksum(&tensors, &metadata));
        safetensors::serialize(tensors, Some(metadata)).expect("the limits keep the header small")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = |cause| {
            Error::invalid(
                "checkpoint",
                format!("is damaged, cut off or not a safetensors file ({cause})"),
            )
        };
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let metadata = header.metadata().clone().unwrap_or_default();
        let checkpoint = Self::read_stage(&file, &metadata, "", read_experiment(&metadata)?)?;
        let stored = metadata.get(CHECKSUM_KEY);
        let is_whole = stored.is_none_or(|stored| *stored == checksum(&file.tensors(), &metadata));
        let reason = format_args!(
            "is damaged: it does not match its checksum. If you changed it yourself, remove {CHECKSUM_KEY:?} from its metadata"
        );
        require(is_whole, "checkpoint", reason).map(|()| checkpoint)
    }

    fn read_stage(
        file: &SafeTensors,
        metadata: &Metadata,
        stage: &str,
        experiment: Experiment,
    ) -> Result<Self> {
        let history = match metadata.get(&format!("{stage}progress")) {
            Some(text) => read_history(text, &experiment)?,
            None => History::imported(&experiment),
        };
        let layout = Layout::of(&experiment.wiring());
        let has =
            |prefix| file.iter().any(|(name, _)| name.starts_with(&format!("{stage}{prefix}")));
        let read = |prefix| read_vector(file, &layout, &format!("{stage}{prefix}"));
        // Without its moments, an unfinished run would resume into a different result.
        let resumable = !history.diverged
            && !history.has_chosen
            && (1..Timetable::of(&experiment).steps).contains(&history.step);
        let state = State {
            weights: read("")?,
            last_good: has(LAST_GOOD).then(|| read(LAST_GOOD)).transpose()?,
            moments: match resumable || has(MOMENTS[0]) {
                true => Some([read(MOMENTS[0])?, read(MOMENTS[1])?]),
                false => None,
            },
        };
        let best =
            (history.best.is_some() && !history.has_chosen).then(|| read(BEST)).transpose()?;
        let finite =
            state.last_good.iter().chain(&best).chain([&state.weights]).all(|all| all_finite(all));
        require(finite, "checkpoint", "has weights that are NaN or infinite")?;
        if let Some([means, squares]) = state.moments.as_ref().filter(|_| resumable) {
            let sound = all_finite(means) && squares.iter().all(|&square| square >= 0.0);
            require(sound, "checkpoint", "has an optimiser's state that no run can reach")?;
        }
        let read_upstream = |first| Self::read_stage(file, metadata, UPSTREAM, first).map(Box::new);
        let upstream = experiment.range_experiment().map(read_upstream).transpose()?;
        Ok(Self { experiment, state, history, best, upstream })
    }
}

fn all_finite(values: &[f32]) -> bool {
    values.iter().all(|value| value.is_finite())
}

type Metadata = HashMap<String, String>;

/// It does not depend on the order in which a library writes the file.
fn checksum(tensors: &[(String, TensorView)], metadata: &Metadata) -> String {
    let is_ours = |key: &str| key == "experiment" || key.ends_with("progress");
    let texts =
        metadata.iter().filter(|(key, _)| is_ours(key)).map(|(key, text)| (key, text.as_bytes()));
    let parts: BTreeMap<_, _> =
        tensors.iter().map(|(name, tensor)| (name, tensor.data())).chain(texts).collect();
    let mut sum = crc32fast::Hasher::new();
    parts.values().for_each(|bytes| sum.update(bytes));
    format!("{:08x}", sum.finalize())
}

fn entry<'a>(metadata: &'a Metadata, key: &str) -> Result<&'a String> {
    let reason = format!(
        "was not saved by wirelab, or by the save() of a network that it exported: its metadata \
         has no {key:?}"
    );
    metadata.get(key).ok_or(Error::invalid("checkpoint", reason))
}

fn read_experiment(metadata: &Metadata) -> Result<Experiment> {
    let format = entry(metadata, FORMAT_KEY)?;
    let newer = format.parse::<u64>().ok() > FORMAT.parse().ok();
    let advice = if newer { "; open it with a newer wirelab" } else { "" };
    let reason =
        format_args!("has format {format:?}, and this wirelab reads format {FORMAT}{advice}");
    require(format == FORMAT, "checkpoint", reason)?;
    Experiment::parse_json(entry(metadata, "experiment")?)
        .and_then(|document| Experiment::resolve(&document, &[]))
        .map_err(|error| error.within("checkpoint"))
}

fn read_history(text: &str, experiment: &Experiment) -> Result<History> {
    let history: History = serde_json::from_str(text)
        .map_err(|cause| Error::invalid("checkpoint", format!("has damaged progress ({cause})")))?;
    let timetable = Timetable::of(experiment);
    // No run passes a point of its curve without measuring it.
    let furthest = timetable.next_point(history.measured_step).unwrap_or(timetable.steps);
    let possible = (history.measured_step.unwrap_or(0)..=furthest).contains(&history.step)
        && history.attempts.len() as u64 <= experiment.train.attempts.unwrap_or(0)
        && history.attempts.iter().all(|attempt| attempt.samples <= experiment.train.samples);
    require(possible, "checkpoint", "has progress that does not fit its experiment")?;
    Ok(history)
}

fn read_vector(file: &SafeTensors, layout: &Layout, prefix: &str) -> Result<Vec<f32>> {
    let mut vector = Vec::new();
    for parameter in &layout.parameters {
        let name = format!("{prefix}{}", parameter.name);
        let missing = |_| Error::invalid("checkpoint", format!("has no tensor {name}"));
        let tensor = file.tensor(&name).map_err(missing)?;
        let (dtype, shape, wanted) = (tensor.dtype(), tensor.shape(), parameter.shape());
        let reason =
            format_args!("has {name} as {dtype} {shape:?}; its network needs F32 {wanted:?}");
        require(dtype == Dtype::F32 && shape == wanted, "checkpoint", reason)?;
        vector.extend(tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
    }
    Ok(vector)
}
