//! The forward pass in tensors. A local link is a masked matrix, as in the authors' code.

use crate::engine::Read;
use crate::net::{Activation, BlockKind, Gain, Layout, Link, PathSlots, Source, Start, Wiring};
use candle_core::{DType, Device, Result, Tensor};

pub struct Network {
    pub wiring: Wiring,
    pub layout: Layout,
    /// For a local link's weights, and for a bias: which entry each place of the expanded tensor
    /// takes. One past the last entry stands for zero.
    expansions: Vec<Option<Tensor>>,
}

pub struct Pass {
    pub output: Tensor,
    /// What the last layer's activation was applied to.
    pub preactivation: Tensor,
}

impl Pass {
    pub fn first_units(&self, count: usize) -> Result<Self> {
        Ok(Self {
            output: self.output.narrow(1, 0, count)?,
            preactivation: self.preactivation.narrow(1, 0, count)?,
        })
    }
}

pub fn activate(activation: Activation, sum: &Tensor) -> Result<Tensor> {
    match activation {
        Activation::Linear => Ok(sum.clone()),
        Activation::Tanh => sum.tanh(),
        Activation::Sigmoid => candle_nn::ops::sigmoid(sum),
        // Candle's own ReLU has slope 1 at zero, where PyTorch's has 0.
        Activation::Relu => sum * sum.detach().gt(0.0)?.to_dtype(DType::F32)?,
    }
}

/// One call's inputs, with the weights expanded.
struct Call<'a> {
    network: &'a Network,
    weights: Vec<Tensor>,
    inputs: &'a [Tensor],
}

impl Network {
    pub fn new(wiring: &Wiring) -> Result<Self> {
        let layout = Layout::of(wiring);
        let mut expansions = vec![None; layout.parameters.len()];
        let parts = wiring.blocks.iter().flat_map(|block| &block.parts);
        for (part, slots) in parts.zip(layout.slots.iter().flatten()) {
            let (size, units) = (part.shape.size(), part.shape.units());
            for (path, slots) in part.paths.iter().zip(&slots.paths) {
                let (Link::Local(local), Some(weight)) = (&path.link, slots.weight) else {
                    continue;
                };
                let sources = local.from_channels * size.pixels();
                let mut places =
                    vec![layout.parameters[weight].range().len() as u32; units * sources];
                for wire in local.connections(size) {
                    places[wire.to * sources + wire.from] = wire.weight as u32;
                }
                expansions[weight] =
                    Some(Tensor::from_vec(places, (units, sources), &Device::Cpu)?);
                if let Some(bias) = slots.bias {
                    let places = (0..units).map(|unit| path.bias_index(size, unit) as u32);
                    expansions[bias] = Some(Tensor::from_iter(places, &Device::Cpu)?);
                }
            }
        }
        Ok(Self { wiring: wiring.clone(), layout, expansions })
    }

    pub fn forward(
        &self,
        weights: &[Tensor],
        inputs: &[Tensor],
        depth: usize,
        read: Read,
    ) -> Result<Pass> {
        if self.wiring.rule.is_some() {
            return super::rule::read(&self.wiring, weights, inputs, depth, read);
        }
        let expanded = weights.iter().zip(&self.expansions).map(|(weight, places)| match places {
            None => Ok(weight.clone()),
            Some(places) => {
                let entries = weight.flatten_all()?.pad_with_zeros(0, 0, 1)?;
                entries.gather(&places.flatten_all()?, 0)?.reshape(places.shape())
            }
        });
        let call = Call { network: self, weights: expanded.collect::<Result<_>>()?, inputs };
        let start = match self.wiring.start {
            Start::Port(port) => call.port(port, 0)?,
            Start::Fill(value) => {
                let shape = (inputs[0].dim(0)?, self.wiring.blocks[0].units());
                Tensor::full(value, shape, &Device::Cpu)?.contiguous()?
            }
        };

        let blocks = &self.wiring.blocks;
        let mut pass = Pass { output: start.clone(), preactivation: start };
        let mut kept = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            let steady = call.steady_sums(index)?;
            for step in 0..block.repeats(depth) {
                pass = call.layer(index, step, &pass.output, &steady)?;
                if read == Read::Layers {
                    kept.push(pass.output.clone());
                } else if read == Read::OutputEachStep && block.kind == BlockKind::Tied {
                    kept.push((index + 1..blocks.len()).try_fold(
                        pass.output.clone(),
                        |state, later| {
                            call.layer(later, 0, &state, &call.steady_sums(later)?)
                                .map(|pass| pass.output)
                        },
                    )?);
                }
            }
        }
        if !kept.is_empty() {
            pass.output = Tensor::cat(&kept, 1)?;
        }
        Ok(pass)
    }
}

impl Call<'_> {
    /// For each part, the biases and the paths that no step changes.
    fn steady_sums(&self, block: usize) -> Result<Vec<Tensor>> {
        let Network { wiring, layout, .. } = self.network;
        let parts = wiring.blocks[block].parts.iter().zip(&layout.slots[block]);
        let sums = parts.map(|(part, slots)| {
            let mut sum = Tensor::zeros((1, part.shape.units()), DType::F32, &Device::Cpu)?;
            for bias in slots.paths.iter().filter_map(|slots| slots.bias) {
                sum = sum.broadcast_add(&self.weights[bias])?;
            }
            for (path, slots) in part.paths.iter().zip(&slots.paths) {
                if let (Source::Port(port), true) = (path.from, wiring.is_steady(path.from)) {
                    sum = self.link(*slots, &self.inputs[port])?.broadcast_add(&sum)?;
                }
            }
            Ok(sum)
        });
        sums.collect()
    }

    fn layer(
        &self,
        block: usize,
        step: usize,
        previous: &Tensor,
        steady: &[Tensor],
    ) -> Result<Pass> {
        let Network { wiring, layout, .. } = self.network;
        let (mut outputs, mut preactivations) = (Vec::new(), Vec::new());
        for ((part, slots), steady) in
            wiring.blocks[block].parts.iter().zip(&layout.slots[block]).zip(steady)
        {
            let mut sum = steady.clone();
            for (path, slots) in part.paths.iter().zip(&slots.paths) {
                let source = match path.from {
                    from if wiring.is_steady(from) => continue,
                    Source::Previous => previous.clone(),
                    Source::Port(port) => self.port(port, step)?,
                };
                sum = self.link(*slots, &source)?.broadcast_add(&sum)?;
            }
            let scaled = match (slots.gain, part.gain) {
                (Some(gain), _) => sum.broadcast_mul(&self.weights[gain])?,
                (None, Gain::Fixed(1.0)) => sum,
                (None, Gain::Fixed(gain) | Gain::Learned(gain)) => (sum * f64::from(gain))?,
            };
            outputs.push(activate(part.activation, &scaled)?);
            preactivations.push(scaled);
        }
        Ok(Pass {
            output: Tensor::cat(&outputs, 1)?,
            preactivation: Tensor::cat(&preactivations, 1)?,
        })
    }

    fn link(&self, slots: PathSlots, source: &Tensor) -> Result<Tensor> {
        slots.weight.map_or(Ok(source.clone()), |weight| source.matmul(&self.weights[weight].t()?))
    }

    fn port(&self, index: usize, step: usize) -> Result<Tensor> {
        let port = &self.network.wiring.ports[index];
        let (units, step) = (port.shape.units(), if port.per_step { step } else { 0 });
        self.inputs[index].narrow(1, step * units, units)?.contiguous()
    }
}
