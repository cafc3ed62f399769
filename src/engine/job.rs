//! What an engine is asked to do, and what it holds between jobs.

use serde::{Deserialize, Serialize};

/// `depth` is how often the tied block repeats, if there is one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Job {
    Forward {
        depth: usize,
        read: Read,
    },
    /// One optimiser step. `step` counts those before it.
    Train {
        depth: usize,
        step: u64,
        rates: Rates,
        /// The steps that a rule takes before those, with no gradient.
        head_start: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Read {
    Output,
    /// Every layer or step in turn, the readout last.
    Layers,
    /// The output, had the tied block stopped at each of its steps.
    OutputEachStep,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rates {
    pub adam: f32,
    pub muon: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Read,
    Trained {
        loss: f32,
    },
    /// The loss, a gradient or a new weight was not finite. The weights are now the last ones
    /// whose loss and gradients were.
    Diverged,
}

/// How an engine trains, fixed for its life.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Learning {
    pub loss: Loss,
    pub optimiser: Optimiser,
    pub precision: Precision,
    /// Added to the gradient as `decay × weight`, as in PyTorch's Adam.
    pub weight_decay: f32,
    /// The longest that the whole gradient may be.
    pub clip: Option<f32>,
    /// Whether a shorter gradient is stretched to that length too.
    pub normalises: bool,
    /// How slowly Adam forgets the gradient's squares.
    pub beta2: f64,
    /// A rule's loss is the mean over so many of its last steps.
    pub last_steps: usize,
    /// The standard deviation of the noise on what units pass on, and its seed. Only `simd` adds it.
    pub noise: f32,
    pub seed: u64,
    /// The largest batch, depth and head start to come, so that buffers are allocated once.
    pub batch: usize,
    pub depth: usize,
    pub head_start: usize,
}

impl Learning {
    /// With no decay, no clipping and the loss at the last step.
    pub fn plain(loss: Loss, optimiser: Optimiser, batch: usize, depth: usize) -> Self {
        let (weight_decay, clip, normalises, beta2) = (0.0, None, false, 0.999);
        Self {
            loss,
            optimiser,
            precision: Precision::F32,
            weight_decay,
            clip,
            normalises,
            beta2,
            last_steps: 1,
            noise: 0.0,
            seed: 0,
            batch,
            depth,
            head_start: 0,
        }
    }

    pub(super) fn betas(&self) -> [f64; 2] {
        [0.9, self.beta2]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// Mean squared error.
    Mse,
    /// Binary on tanh outputs (targets ±1) and sigmoid outputs (targets 0 or 1); softmax on any
    /// other (one-hot targets).
    CrossEntropy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Optimiser {
    Adam,
    /// Muon on dense matrices, Adam on everything else.
    Muon,
}

/// Of the dense products in a training step on `simd`. All else is in 32-bit floats.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Precision {
    F32,
    Int16,
}

pub(super) mod adam {
    pub const EPSILON: f32 = 1e-8;
    /// The moments of a weight that gets no gradient decay toward the denormals.
    pub const SMALLEST_MOMENT: f32 = 1e-30;

    /// What each moment is divided by after `step` earlier steps.
    pub fn corrections(betas: [f64; 2], step: u64) -> [f64; 2] {
        betas.map(|beta| 1.0 - libm::pow(beta, step as f64 + 1.0))
    }
}

pub(super) mod muon {
    pub const MOMENTUM: f32 = 0.95;
    pub const ITERATIONS: usize = 5;
    /// Of the Newton–Schulz quintic.
    pub const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
    pub const EPSILON: f32 = 1e-7;

    /// Gives a tall matrix's rows the step that a wide one's get.
    pub fn shape_scale(rows: usize, columns: usize) -> f32 {
        (rows as f32 / columns as f32).max(1.0).sqrt()
    }
}

/// Added to the gradient's norm before clipping, as in PyTorch.
pub(super) const CLIP_EPSILON: f32 = 1e-6;

/// All that training carries from one step to the next. Each vector follows the `Layout`.
#[derive(Debug, Clone, PartialEq)]
pub struct State {
    pub weights: Vec<f32>,
    /// The weights before the last step, to fall back on.
    pub last_good: Option<Vec<f32>>,
    /// Adam's two moments. Muon keeps its momentum in the first.
    pub moments: Option<[Vec<f32>; 2]>,
}

impl State {
    pub fn fresh(weights: Vec<f32>) -> Self {
        Self { weights, last_good: None, moments: None }
    }
}
