//! Candle as a peer in the benchmark: the step as a user of candle would write it, without the
//! guards and the generality of wirelab's `candle` engine. Tensors are `[unit, sample]`.

use candle_core::{Device, Result, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use serde::Deserialize;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::*;

type Rows = Vec<Vec<f32>>;

/// As `problem.js` makes it.
#[derive(Deserialize)]
struct Problem {
    rate: f64,
    input: Rows,
    target: Rows,
    local: Option<Local>,
    rule: Option<Rule>,
    layers: Vec<Vec<Part>>,
}

#[derive(Deserialize)]
struct Rule {
    side: usize,
    steps: usize,
    channels: usize,
    offsets: Vec<[isize; 2]>,
    symmetric: bool,
    start: f32,
    weights: Vec<Rows>,
}

#[derive(Deserialize)]
struct Local {
    steps: usize,
    shifts: Vec<isize>,
    taps: Rows,
    taps_mask: Rows,
    matrix: Rows,
    matrix_mask: Rows,
    bias: Vec<f32>,
    own: Vec<f32>,
    gain: f32,
}

#[derive(Deserialize)]
struct Part {
    activation: String,
    bias: Vec<f32>,
    paths: Vec<Path>,
}

#[derive(Deserialize)]
struct Path {
    from_image: bool,
    weight: Rows,
}

type Forward = Box<dyn Fn(&Tensor) -> Result<Tensor>>;

fn tensor(rows: Rows) -> Result<Tensor> {
    Tensor::new(rows, &Device::Cpu)
}

#[derive(Default)]
struct Weights(Vec<Var>);

impl Weights {
    fn matrix(&mut self, rows: Rows) -> Result<Tensor> {
        let variable = Var::from_tensor(&tensor(rows)?)?;
        self.0.push(variable.clone());
        Ok(variable.into_inner())
    }

    fn column(&mut self, values: &[f32]) -> Result<Tensor> {
        self.matrix(values.iter().map(|&value| vec![value]).collect())
    }

    fn part(&mut self, part: Part) -> Result<impl Fn(&Tensor, &Tensor) -> Result<Tensor> + use<>> {
        let bias = self.column(&part.bias)?;
        let paths =
            part.paths.into_iter().map(|path| Ok((path.from_image, self.matrix(path.weight)?)));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        Ok(move |image: &Tensor, below: &Tensor| {
            let sum = paths.iter().try_fold(bias.clone(), |sum, (from_image, weight)| {
                weight.matmul(if *from_image { image } else { below })?.broadcast_add(&sum)
            })?;
            match part.activation.as_str() {
                "relu" => sum.relu(),
                "sigmoid" => candle_nn::ops::sigmoid(&sum),
                _ => sum.tanh(),
            }
        })
    }

    fn dense(&mut self, layers: Vec<Vec<Part>>) -> Result<Forward> {
        let layer = |parts: Vec<Part>| parts.into_iter().map(|part| self.part(part)).collect();
        let layers: Vec<Vec<_>> = layers.into_iter().map(layer).collect::<Result<_>>()?;
        Ok(Box::new(move |image| {
            layers.iter().try_fold(image.clone(), |below, parts| {
                let outputs = parts.iter().map(|part| part(image, &below));
                Tensor::cat(&outputs.collect::<Result<Vec<_>>>()?, 0)
            })
        }))
    }

    /// Its tensors are `[channel, row × column × sample]`.
    fn rule(&mut self, rule: Rule) -> Result<Forward> {
        let own = rule.weights.into_iter().map(|rows| self.matrix(rows));
        let own = own.collect::<Result<Vec<_>>>()?;
        let (side, channels) = (rule.side, rule.channels);
        Ok(Box::new(move |image| {
            let (samples, cells) = (image.dim(1)?, side * side * image.dim(1)?);
            let inputs = image.reshape(((), cells))?;
            let spread = |bias: &Tensor| bias.broadcast_as((bias.dim(0)?, cells))?.contiguous();
            let biases = [spread(&own[1])?, spread(&own[3])?];
            let mut state =
                Tensor::full(rule.start, (channels, cells), &Device::Cpu)?.contiguous()?;
            for _ in 0..rule.steps {
                let board = state.reshape((channels, side, side * samples))?;
                let padded = board.pad_with_zeros(1, 1, 1)?.pad_with_zeros(2, samples, samples)?;
                let read = |&[down, right]: &[isize; 2]| {
                    let rows = padded.narrow(1, (1 + down) as usize, side)?;
                    rows.narrow(2, (1 + right) as usize * samples, side * samples)?
                        .reshape((channels, cells))
                };
                let mut around = rule.offsets.iter().map(read).collect::<Result<Vec<_>>>()?;
                if rule.symmetric {
                    around = vec![
                        around[1..].iter().try_fold(around[0].clone(), |sum, next| sum + next)?,
                    ];
                }
                let seen = Tensor::cat(&[vec![state], around, vec![inputs.clone()]].concat(), 0)?;
                let hidden = (own[0].matmul(&seen)? + &biases[0])?.relu()?;
                state = candle_nn::ops::sigmoid(&((own[2].matmul(&hidden)? + &biases[1])? * 2.0)?)?;
            }
            state.get(0)?.reshape((side * side, samples))
        }))
    }

    fn recurrent(&mut self, local: Local, by_shifts: bool) -> Result<Forward> {
        let (lateral, mask) = match by_shifts {
            true => (self.matrix(local.taps)?, tensor(local.taps_mask)?),
            false => (self.matrix(local.matrix)?, tensor(local.matrix_mask)?),
        };
        let (bias, own) = (self.column(&local.bias)?, self.column(&local.own)?);
        let gain = self.column(&[local.gain])?;
        let margin = local.shifts.iter().max().map_or(0, |shift| shift.unsigned_abs());
        Ok(Box::new(move |image| {
            // Broadcasting is slow in candle, so it is done once and not at every step.
            let spread = |column: &Tensor| column.broadcast_as(image.shape())?.contiguous();
            let (wired, gain) = ((&lateral * &mask)?, spread(&gain)?);
            let steady = image.broadcast_mul(&own)?.broadcast_add(&bias)?;
            let taps = (0..if by_shifts { local.shifts.len() } else { 0 })
                .map(|tap| spread(&wired.get(tap)?.unsqueeze(1)?))
                .collect::<Result<Vec<_>>>()?;
            (0..local.steps).try_fold(image.ones_like()?.neg()?, |state, _| {
                let sum = if by_shifts {
                    let padded = state.pad_with_zeros(0, margin, margin)?;
                    taps.iter().zip(&local.shifts).try_fold(
                        steady.clone(),
                        |sum, (tap, &shift)| {
                            sum + tap
                                * padded.narrow(
                                    0,
                                    margin.wrapping_add_signed(shift),
                                    state.dim(0)?,
                                )?
                        },
                    )?
                } else {
                    (wired.matmul(&state)? + &steady)?
                };
                (sum * &gain)?.tanh()
            })
        }))
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Trainer {
    forward: Forward,
    image: Tensor,
    target: Tensor,
    adam: AdamW,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Trainer {
    pub fn of(problem: &str, by_shifts: bool) -> Self {
        let problem: Problem = serde_json::from_str(problem).expect("the benchmark wrote it");
        let build = || -> Result<Self> {
            let mut weights = Weights::default();
            let forward = match (problem.local, problem.rule) {
                (Some(local), _) => weights.recurrent(local, by_shifts)?,
                (_, Some(rule)) => weights.rule(rule)?,
                _ => weights.dense(problem.layers)?,
            };
            let settings =
                ParamsAdamW { lr: problem.rate, weight_decay: 0.0, ..Default::default() };
            let samples = |rows| tensor(rows)?.t()?.contiguous();
            let (image, target) = (samples(problem.input)?, samples(problem.target)?);
            Ok(Self { forward, image, target, adam: AdamW::new(weights.0, settings)? })
        };
        build().expect("the problem's shapes agree")
    }

    /// Gives the step's loss.
    pub fn step(&mut self) -> f32 {
        let mut step = || {
            let loss = candle_nn::loss::mse(&(self.forward)(&self.image)?, &self.target)?;
            self.adam.backward_step(&loss)?;
            loss.to_scalar()
        };
        step().expect("the problem's shapes agree")
    }
}
