//! Linear classifiers on a frozen layer: the paper's brief one, and one trained to convergence.

use crate::engine::{
    Batch, Engine, Job, Learning, Loss, Optimiser, Rates, Read, SimdEngine, State,
};
use crate::error::Result;
use crate::net::{Layout, catalogue};
use crate::random::Purpose;
use crate::tasks::data::Order;

pub struct LinearClassifier {
    engine: SimdEngine,
    batch: Batch,
    pub step: u64,
}

impl LinearClassifier {
    /// Without `weights`, it starts afresh from `seed`.
    pub fn new(
        [width, classes]: [usize; 2],
        batch: usize,
        seed: u64,
        weights: Option<Vec<f32>>,
    ) -> Self {
        let wiring = catalogue::classifier(width, classes);
        let state =
            State::fresh(weights.unwrap_or_else(|| Layout::of(&wiring).initial_weights(seed)));
        let (loss, optimiser) = (Loss::CrossEntropy, Optimiser::Adam);
        let learning = Learning::plain(loss, optimiser, batch, 1);
        let engine = SimdEngine::new(&wiring, Some(learning), &state);
        Self { engine, batch: Batch::new(&wiring, batch, 1), step: 0 }
    }

    /// Where the next batch's features go, as `[unit][lane]`.
    pub fn features(&mut self) -> &mut [f32] {
        self.batch.input_mut(0)
    }

    /// If a step diverges, the engine keeps its last good weights, and the score shows it.
    pub fn train(&mut self, labels: &[u8], rate: f64) -> Result<()> {
        self.batch.count = labels.len();
        for (lane, &label) in labels.iter().enumerate() {
            self.batch.set_target(lane, (0..).map(|class| f32::from(class == usize::from(label))));
        }
        let rates = Rates { adam: rate as f32, muon: 0.0 };
        self.engine
            .run(Job::Train { depth: 1, step: self.step, rates, head_start: 0 }, &self.batch)?;
        self.step += 1;
        Ok(())
    }

    /// The class with the highest score, for each of the first `count` lanes.
    pub fn guesses(&mut self, count: usize) -> Result<impl Iterator<Item = u8>> {
        self.batch.count = count;
        self.engine.run(Job::Forward { depth: 1, read: Read::Output }, &self.batch)?;
        let (batch, scores) = (&self.batch, self.engine.output());
        Ok((0..count).map(move |lane| {
            let best = batch.lane(scores, lane).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            best.map_or(0, |(class, _)| class as u8)
        }))
    }

    pub fn weights(&self) -> Result<Vec<f32>> {
        self.engine.weights()
    }
}

/// Trains on features that are kept and standardised. That is the same linear model, on which
/// Adam converges in a few thousand steps.
pub struct Converging {
    classifier: LinearClassifier,
    /// Image by image.
    features: Vec<f32>,
    labels: Vec<u8>,
    /// Each unit's mean, and one over its deviation.
    standard: Vec<(f32, f32)>,
    order: Order,
    steps: u64,
}

impl Converging {
    pub const BATCH: usize = 256;
    const RATE: f64 = 0.1;

    pub fn new(features: Vec<f32>, labels: Vec<u8>, classes: usize, steps: u64, seed: u64) -> Self {
        let (count, width) = (labels.len(), features.len() / labels.len());
        let mut sums = vec![(0.0, 0.0); width];
        for image in features.chunks_exact(width) {
            for (sum, &value) in sums.iter_mut().zip(image) {
                *sum = (sum.0 + f64::from(value), sum.1 + f64::from(value) * f64::from(value));
            }
        }
        let standard = sums.into_iter().map(|(sum, squares)| {
            let mean = sum / count as f64;
            let variance = squares / count as f64 - mean * mean;
            (mean as f32, if variance > 1e-8 { (1.0 / variance.sqrt()) as f32 } else { 0.0 })
        });
        Self {
            classifier: LinearClassifier::new([width, classes], Self::BATCH, seed, None),
            order: Order::new(count as u64, seed, Purpose::Classifier),
            standard: standard.collect(),
            features,
            labels,
            steps,
        }
    }

    /// Takes one step. After the last it gives weights for the features as they were.
    pub fn step(&mut self) -> Result<Option<Vec<f32>>> {
        let (width, step) = (self.standard.len(), self.classifier.step);
        let mut labels = [0; Self::BATCH];
        for (lane, label) in labels.iter_mut().enumerate() {
            let image = self.order.image(step * Self::BATCH as u64 + lane as u64);
            *label = self.labels[image];
            let values = self.features[image * width..].iter().zip(&self.standard);
            for (unit, (value, (mean, scale))) in
                self.classifier.features().chunks_exact_mut(Self::BATCH).zip(values)
            {
                unit[lane] = (value - mean) * scale;
            }
        }
        self.classifier.train(&labels, Self::RATE * (1.0 - step as f64 / self.steps as f64))?;
        if self.classifier.step < self.steps {
            return Ok(None);
        }
        let mut weights = self.classifier.weights()?;
        let classes = weights.len() / (width + 1);
        let (matrix, biases) = weights.split_at_mut(classes * width);
        for (row, bias) in matrix.chunks_exact_mut(width).zip(biases) {
            for (weight, (mean, scale)) in row.iter_mut().zip(&self.standard) {
                *weight *= scale;
                *bias -= *weight * mean;
            }
        }
        Ok(Some(weights))
    }
}
