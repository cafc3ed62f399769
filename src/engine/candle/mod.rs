//! The `candle` engine: reads a wiring directly and takes gradients by autograd.
//!
//! It shares no arithmetic with the plan or its kernels, which makes it their oracle.

mod attribution;
mod loss;
mod network;
mod optimiser;
mod rule;

pub use attribution::input_gradients;

use super::job::CLIP_EPSILON;
use super::{Batch, Engine, Job, Learning, Outcome, Rates, Read, State};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::net::{Layout, Wiring};
use candle_core::{Device, Tensor, Var};
use network::Network;

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Engine(error.to_string())
    }
}

/// Each list of tensors has one a parameter.
pub struct CandleEngine {
    network: Network,
    learning: Option<Learning>,
    weights: Vec<Tensor>,
    last_good: Vec<Tensor>,
    moments: [Vec<Tensor>; 2],
    gradients: Vec<Tensor>,
    submitted: Option<Submitted>,
    output: Vec<f32>,
}

/// Tensors are `[sample, unit]`.
struct Submitted {
    job: Job,
    lanes: usize,
    inputs: Vec<Tensor>,
    target: Tensor,
    mask: Option<Tensor>,
}

impl CandleEngine {
    pub fn new(wiring: &Wiring, learning: Option<Learning>, state: &State) -> Result<Self> {
        let network = Network::new(wiring)?;
        let layout = &network.layout;
        let weights = split(layout, &state.weights)?;
        let zeros = || weights.iter().map(Tensor::zeros_like).collect::<candle_core::Result<_>>();
        let moments = match &state.moments {
            Some([first, second]) => [split(layout, first)?, split(layout, second)?],
            None => [zeros()?, zeros()?],
        };
        let last_good = split(layout, state.last_good.as_ref().unwrap_or(&state.weights))?;
        let (gradients, output) = (Vec::new(), Vec::new());
        Ok(Self {
            network,
            learning,
            weights,
            last_good,
            moments,
            gradients,
            submitted: None,
            output,
        })
    }

    fn read(&mut self, submitted: &Submitted, depth: usize, read: Read) -> Result<Outcome> {
        let answer = self.network.forward(&self.weights, &submitted.inputs, depth, read)?.output;
        let padding = submitted.lanes - answer.dim(0)?;
        self.output = answer.pad_with_zeros(0, 0, padding)?.t()?.flatten_all()?.to_vec1()?;
        Ok(Outcome::Read)
    }

    fn train(
        &mut self,
        submitted: &Submitted,
        depth: usize,
        step: u64,
        (rates, head_start): (Rates, usize),
    ) -> Result<Outcome> {
        let learning = self.learning.expect("a training job needs `Learning`");
        let parameters = &self.network.layout.parameters;
        let tracked = parameters.iter().zip(&self.weights).map(|(parameter, weight)| {
            Ok(if parameter.frozen {
                weight.clone()
            } else {
                Var::from_tensor(weight)?.into_inner()
            })
        });
        let tracked = tracked.collect::<Result<Vec<_>>>()?;
        let Submitted { inputs, target, mask, .. } = submitted;
        let wiring = &self.network.wiring;
        let passes = match &wiring.rule {
            Some(_) => rule::steps(wiring, &tracked, inputs, head_start, depth)?,
            None => vec![self.network.forward(&tracked, inputs, depth, Read::Output)?],
        };
        let scored = passes.iter().rev().take(learning.last_steps).map(|pass| {
            let pass = pass.first_units(wiring.answer_units())?;
            loss::evaluate(learning.loss, wiring.output_activation(), &pass, target, mask.as_ref())
        });
        let loss =
            Tensor::stack(&scored.collect::<candle_core::Result<Vec<_>>>()?, 0)?.mean_all()?;
        let store = loss.backward()?;
        let gradient = |weight: &Tensor| {
            store.get(weight).map_or_else(|| weight.zeros_like(), |g| Ok(g.detach()))
        };
        self.gradients = tracked.iter().map(gradient).collect::<candle_core::Result<_>>()?;

        let (loss, squares) = (loss.to_scalar::<f32>()?, sum_squares(&self.gradients)?);
        if !loss.is_finite() || !squares.is_finite() {
            return Ok(self.diverge());
        }
        self.last_good = self.weights.clone();
        if let Some(clip) = learning.clip {
            let at_most = if learning.normalises { f32::INFINITY } else { 1.0 };
            let factor = f64::from((clip / (squares.sqrt() + CLIP_EPSILON)).min(at_most));
            for gradient in &mut self.gradients {
                *gradient = (&*gradient * factor)?;
            }
        }
        let [first, second] = &mut self.moments;
        for (index, parameter) in parameters.iter().enumerate().filter(|(_, p)| !p.frozen) {
            let state = [&mut self.weights[index], &mut first[index], &mut second[index]];
            optimiser::step(learning, parameter, state, &self.gradients[index], step, rates)?;
        }
        let finite = join(&self.weights)?.iter().all(|weight| weight.is_finite());
        Ok(if finite { Outcome::Trained { loss } } else { self.diverge() })
    }

    fn diverge(&mut self) -> Outcome {
        self.weights = self.last_good.clone();
        Outcome::Diverged
    }
}

impl Engine for CandleEngine {
    fn submit(&mut self, job: Job, batch: &Batch) -> Result<()> {
        let lanes = batch.lanes();
        let by_sample = |values: &[f32]| {
            let by_unit = Tensor::from_slice(values, (values.len() / lanes, lanes), &Device::Cpu)?;
            by_unit.narrow(1, 0, batch.count)?.t()?.contiguous()
        };
        let ports = self.network.wiring.ports.iter().enumerate();
        let inputs = ports
            .map(|(index, port)| {
                by_sample(batch.input(index))?.affine(port.scale.into(), port.offset.into())
            })
            .collect::<candle_core::Result<_>>()?;
        let mask = batch.mask().map(by_sample).transpose()?;
        self.submitted =
            Some(Submitted { job, lanes, inputs, target: by_sample(batch.target())?, mask });
        Ok(())
    }

    /// Autograd cannot stop midway, so one call does the whole job.
    fn poll(&mut self, _: Deadline) -> Result<Option<Outcome>> {
        let submitted = self.submitted.take().expect("a job is submitted before it is polled");
        Ok(Some(match submitted.job {
            Job::Forward { depth, read } => self.read(&submitted, depth, read)?,
            Job::Train { depth, step, rates, head_start } => {
                self.train(&submitted, depth, step, (rates, head_start))?
            }
        }))
    }

    fn output(&self) -> &[f32] {
        &self.output
    }

    fn gradients(&self) -> Result<Vec<f32>> {
        join(&self.gradients)
    }

    fn weights(&self) -> Result<Vec<f32>> {
        join(&self.weights)
    }

    fn state(&self) -> Result<State> {
        let mut state = State::fresh(self.weights()?);
        if self.learning.is_some() {
            state.last_good = Some(join(&self.last_good)?);
            state.moments = Some([join(&self.moments[0])?, join(&self.moments[1])?]);
        }
        Ok(state)
    }
}

fn split(layout: &Layout, flat: &[f32]) -> Result<Vec<Tensor>> {
    let tensors = layout.parameters.iter().map(|parameter| {
        Ok(Tensor::from_slice(&flat[parameter.range()], parameter.shape(), &Device::Cpu)?)
    });
    tensors.collect()
}

fn join(tensors: &[Tensor]) -> Result<Vec<f32>> {
    let mut flat = Vec::with_capacity(tensors.iter().map(Tensor::elem_count).sum());
    for tensor in tensors {
        flat.extend(tensor.flatten_all()?.to_vec1::<f32>()?);
    }
    Ok(flat)
}

fn sum_squares(tensors: &[Tensor]) -> Result<f32> {
    tensors.iter().map(|tensor| Ok(tensor.sqr()?.sum_all()?.to_scalar::<f32>()?)).sum()
}
