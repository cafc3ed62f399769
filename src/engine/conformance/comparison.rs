//! The GPU against `simd`. It is asynchronous, since a browser cannot wait for a GPU.

use super::{by_sample, random_batch, wirings};
use crate::deadline::Deadline;
use crate::engine::{
    Batch, EngineKind, Job, Learning, Loss, Optimiser, Outcome, Rates, Read, State,
};
use crate::error::Result;
use crate::grid::Size;
use crate::net::{Groups, Init, Layout, Wiring, catalogue};
use serde::Serialize;

/// Of the largest value compared. On software adapters, rounding gives a few millionths.
const TOLERANCE: f32 = 1e-3;
const SAMPLES: usize = 37;
const DEPTH: usize = 3;
const STEPS: u64 = 3;
const RATES: Rates = Rates { adam: 3e-3, muon: 0.02 };

pub struct Case {
    name: String,
    wiring: Wiring,
    loss: Loss,
    optimiser: Optimiser,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Agreement {
    pub network: String,
    /// The largest difference in outputs, losses, gradients or trained weights, as a share of the
    /// largest such value. There is none if a value was not finite.
    pub difference: Option<f32>,
    pub passed: bool,
}

/// Each catalogue network, with both losses and both optimisers, and then the hard ones.
pub fn cases() -> Vec<Case> {
    let mut networks = wirings(Size { rows: 5, columns: 7 }, 2);
    // Arguments of tanh then reach the hundreds, where some devices' own gives NaN.
    let mut saturated = catalogue::neighbours(Size::square(5), Groups::EachPixel);
    saturated.blocks[0].parts[0].paths[0].bias = Some(Init::Uniform(200.0));
    let large = catalogue::neighbours(Size::square(46), Groups::InteriorAndBorder);
    networks.extend([("saturated".into(), saturated), ("large board".into(), large)]);
    let trainings = [(Loss::Mse, Optimiser::Adam), (Loss::CrossEntropy, Optimiser::Muon)];
    let both = |(name, wiring): (String, Wiring)| {
        trainings.map(|(loss, optimiser)| Case {
            name: format!("{name} ({optimiser:?})"),
            wiring: wiring.clone(),
            loss,
            optimiser,
        })
    };
    networks.into_iter().flat_map(both).collect()
}

impl Case {
    /// `pause` lets the GPU's answers in.
    pub async fn compare(&self, pause: impl AsyncFn()) -> Result<Agreement> {
        let batch = random_batch(&self.wiring, SAMPLES, DEPTH, 1);
        let expected = self.observe(EngineKind::Simd, &batch, &pause).await?;
        let found = self.observe(EngineKind::Webgpu, &batch, &pause).await?;
        let differences: Option<Vec<_>> =
            found.iter().zip(&expected).map(|(found, wanted)| difference(found, wanted)).collect();
        let difference = differences.map(|all| all.into_iter().fold(0.0, f32::max));
        let passed = difference.is_some_and(|difference| difference < TOLERANCE);
        Ok(Agreement { network: self.name.clone(), difference, passed })
    }

    /// Every layer's outputs; then, of a few steps queued together, the losses, the last gradients
    /// and the weights.
    async fn observe(
        &self,
        kind: EngineKind,
        batch: &Batch,
        pause: &impl AsyncFn(),
    ) -> Result<[Vec<f32>; 4]> {
        let Self { ref wiring, loss, optimiser, .. } = *self;
        let (weight_decay, clip) = (1e-3, Some(0.05));
        let (last_steps, head_start) = if wiring.rule.is_some() { (2, 3) } else { (1, 0) };
        let plain = Learning::plain(loss, optimiser, SAMPLES, DEPTH);
        let learning = Learning { weight_decay, clip, last_steps, head_start, ..plain };
        let state = State::fresh(Layout::of(wiring).initial_weights(1));
        let mut engine = kind.start(wiring, Some(learning), &state)?;

        engine.submit(Job::Forward { depth: DEPTH, read: Read::Layers }, batch)?;
        while engine.poll(Deadline::NEVER)?.is_none() {
            pause().await;
        }
        let outputs = by_sample(batch, engine.output());

        let (mut step, mut losses) = (0, Vec::new());
        while losses.len() < STEPS as usize {
            if step < STEPS && (step == losses.len() as u64 || engine.has_room()) {
                engine.submit(
                    Job::Train {
                        depth: DEPTH,
                        step,
                        rates: RATES,
                        head_start: head_start.min(step as usize),
                    },
                    batch,
                )?;
                step += 1;
                continue;
            }
            match engine.poll(Deadline::NEVER)? {
                Some(Outcome::Trained { loss }) => losses.push(loss),
                Some(_) => losses.resize(STEPS as usize, f32::NAN),
                None => pause().await,
            }
        }
        while !engine.fetch(Deadline::NEVER)? {
            pause().await;
        }
        Ok([outputs, losses, engine.gradients()?, engine.weights()?])
    }
}

fn difference(found: &[f32], expected: &[f32]) -> Option<f32> {
    let largest =
        expected.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    let gaps =
        found.iter().zip(expected).map(|(found, expected)| (found - expected).abs() / largest);
    gaps.into_iter().try_fold(0.0, |widest, gap| gap.is_finite().then(|| gap.max(widest)))
}
