//! The SHANN paper's measurement: freeze the autoencoder, train a fresh classifier on each layer,
//! and score both on the test images.

use super::classifier::{Converging, LinearClassifier};
use super::exam::Exam;
use super::feed::{SampleSource, write_images};
use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, EngineKind, Job, Read, SimdEngine, State};
use crate::error::Result;
use crate::experiment::{Classifier, ImageTask};
use crate::net::{Layout, Wiring};
use crate::random::Purpose;
use crate::tasks::data::{Dataset, Order};
use crate::tasks::{Metrics, Scores, rate};
use std::sync::Arc;

const LAYERS: Job = Job::Forward { depth: 1, read: Read::Layers };

/// The most features of training images that a sitting remembers.
const MOST_REMEMBERED: usize = 1 << 21;

pub struct ImageExam {
    setup: Setup,
    sitting: Option<Sitting>,
    classifier: Option<Vec<f32>>,
}

/// What every sitting shares.
struct Setup {
    data: Arc<Dataset>,
    settings: Classifier,
    /// The autoencoder, if `simd` must stand in for the run's engine: the exam cannot wait for a GPU.
    stand_in: Option<Wiring>,
    /// The autoencoder without its decoder.
    encoder: Wiring,
    seed: u64,
    training_images: usize,
    test_images: usize,
    order: Order,
    batch: Batch,
    labels: Vec<u8>,
}

struct Sitting {
    stand_in: Option<SimdEngine>,
    encoder: SimdEngine,
    /// One a layer, and then the converged one, if there is one.
    classifiers: Vec<LinearClassifier>,
    stage: Stage,
}

enum Stage {
    /// Keeping every layer's features of each training image, if each will be needed many times.
    Remembering(Vec<f32>),
    /// With those features, or with none.
    Training(Vec<f32>),
    /// Keeping the top layer's features and the labels of every training image.
    Collecting(Vec<f32>, Vec<u8>),
    Converging(Box<Converging>),
    Testing(Tally),
}

#[derive(Default)]
struct Tally {
    images: usize,
    squared_error: f64,
    /// By classifier.
    right: Vec<u64>,
    /// By unit of the top layer.
    ever_active: Vec<bool>,
}

impl ImageExam {
    pub fn new(source: SampleSource, task: &ImageTask, images: u64) -> Self {
        let experiment = source.experiment;
        let mut settings = experiment.eval.classifier.expect("validation requires it for images");
        if source.purpose != Purpose::Test {
            settings.converging_steps = 0;
        }
        let wiring = experiment.wiring();
        let setup = Setup {
            data: source.data(),
            settings,
            seed: experiment.seed,
            training_images: task.training_images() as usize,
            test_images: images.min(task.data.test) as usize,
            order: Order::new(task.training_images(), experiment.seed, Purpose::Classifier),
            batch: Batch::new(&wiring, settings.batch as usize, 1),
            labels: Vec::new(),
            encoder: wiring.clone().truncated(wiring.blocks.len() - 1),
            stand_in: (matches!(experiment.engine, EngineKind::Webgpu | EngineKind::Auto)
                && source.disturbance().is_none())
            .then_some(wiring),
        };
        Self { setup, sitting: None, classifier: None }
    }
}

impl Exam for ImageExam {
    fn poll(&mut self, engine: &mut dyn Engine, _: Deadline) -> Result<Option<Scores>> {
        let Some(sitting) = &mut self.sitting else {
            self.sitting = Some(self.setup.begin(engine.weights()?));
            return Ok(None);
        };
        let Some(metrics) = sitting.advance(&mut self.setup, engine)? else { return Ok(None) };
        self.classifier = sitting.classifiers.last().map(LinearClassifier::weights).transpose()?;
        self.sitting = None;
        Ok(Some((metrics, Default::default())))
    }

    fn classifier(&self) -> Option<&[f32]> {
        self.classifier.as_deref()
    }
}

impl Setup {
    fn width(&self) -> usize {
        self.encoder.output().units()
    }

    fn layers(&self) -> usize {
        self.encoder.blocks.len()
    }

    fn has_few_images(&self) -> bool {
        let (images, features) = (self.training_images as u64, self.layers() * self.width());
        2 * images <= self.settings.steps * self.settings.batch
            && images * features as u64 <= MOST_REMEMBERED as u64
    }

    fn classifier(&self, weights: Option<Vec<f32>>) -> LinearClassifier {
        let shape = [self.width(), self.data.info.classes.len()];
        LinearClassifier::new(shape, self.settings.batch as usize, self.seed, weights)
    }

    fn begin(&self, mut weights: Vec<f32>) -> Sitting {
        let whole = |wiring| SimdEngine::new(wiring, None, &State::fresh(weights.clone()));
        let stand_in = self.stand_in.as_ref().map(whole);
        weights.truncate(Layout::total_of(&self.encoder) as usize);
        Sitting {
            stand_in,
            encoder: SimdEngine::new(&self.encoder, None, &State::fresh(weights)),
            classifiers: (0..self.layers()).map(|_| self.classifier(None)).collect(),
            stage: match self.has_few_images() {
                true => Stage::Remembering(Vec::new()),
                false => Stage::Training(Vec::new()),
            },
        }
    }

    /// Runs one batch of `images` through a network, and keeps their labels.
    fn run(&mut self, engine: &mut dyn Engine, images: impl Iterator<Item = usize>) -> Result<()> {
        self.labels.clear();
        let images = images.take(self.settings.batch as usize);
        let labelled = images.inspect(|&image| self.labels.push(self.data.label(image)));
        write_images(&mut self.batch, &self.data, labelled);
        engine.run(LAYERS, &self.batch).map(drop)
    }

    /// One hidden layer in what `run` read. Any later number means the top one.
    fn layer<'a>(&self, output: &'a [f32], layer: usize) -> &'a [f32] {
        let len = self.width() * self.batch.lanes();
        &output[layer.min(self.layers() - 1) * len..][..len]
    }
}

impl Sitting {
    /// Does one batch.
    fn advance(&mut self, setup: &mut Setup, engine: &mut dyn Engine) -> Result<Option<Metrics>> {
        let Classifier { steps, batch, rate, converging_steps } = setup.settings;
        match &mut self.stage {
            Stage::Remembering(known) => {
                let features = setup.layers() * setup.width();
                setup.run(&mut self.encoder, known.len() / features..setup.training_images)?;
                for lane in 0..setup.batch.count {
                    known.extend(setup.batch.lane(self.encoder.output(), lane));
                }
                if known.len() == setup.training_images * features {
                    self.stage = Stage::Training(std::mem::take(known));
                }
            }
            Stage::Training(known) => {
                let step = self.classifiers[0].step;
                let samples = step * batch..(step + 1) * batch;
                let images: Vec<_> = samples.map(|sample| setup.order.image(sample)).collect();
                let (width, layers, lanes) = (setup.width(), setup.layers(), setup.batch.lanes());
                if known.is_empty() {
                    setup.run(&mut self.encoder, images.iter().copied())?;
                }
                let labels: Vec<_> = images.iter().map(|&image| setup.data.label(image)).collect();
                for (layer, classifier) in self.classifiers.iter_mut().enumerate() {
                    let to = classifier.features();
                    if known.is_empty() {
                        to.copy_from_slice(setup.layer(self.encoder.output(), layer));
                    } else {
                        for (lane, image) in images.iter().enumerate() {
                            let values = &known[(image * layers + layer) * width..];
                            to.chunks_exact_mut(lanes)
                                .zip(values)
                                .for_each(|(unit, &value)| unit[lane] = value);
                        }
                    }
                    classifier.train(&labels, rate)?;
                }
                if step + 1 == steps && converging_steps > 0 {
                    let features = Vec::with_capacity(setup.training_images * setup.width());
                    self.stage = Stage::Collecting(features, Vec::new());
                } else if step + 1 == steps {
                    self.stage = Stage::Testing(Tally::default());
                }
            }
            Stage::Collecting(features, labels) => {
                setup.run(&mut self.encoder, labels.len()..setup.training_images)?;
                let top = setup.layer(self.encoder.output(), usize::MAX);
                (0..setup.batch.count)
                    .for_each(|lane| features.extend(setup.batch.lane(top, lane)));
                labels.extend(&setup.labels);
                if labels.len() == setup.training_images {
                    let (features, labels) = (std::mem::take(features), std::mem::take(labels));
                    let classes = setup.data.info.classes.len();
                    let converging =
                        Converging::new(features, labels, classes, converging_steps, setup.seed);
                    self.stage = Stage::Converging(Box::new(converging));
                }
            }
            Stage::Converging(converging) => {
                if let Some(weights) = converging.step()? {
                    self.classifiers.push(setup.classifier(Some(weights)));
                    self.stage = Stage::Testing(Tally::default());
                }
            }
            Stage::Testing(tally) => {
                let images =
                    setup.data.test_index(tally.images)..setup.data.test_index(setup.test_images);
                let autoencoder = self.stand_in.as_mut().map_or(engine, |simd| simd);
                setup.run(autoencoder, images)?;
                tally.count(setup, autoencoder.output(), &mut self.classifiers)?;
                return Ok((tally.images == setup.test_images).then(|| tally.metrics(setup)));
            }
        }
        Ok(None)
    }
}

impl Tally {
    fn count(
        &mut self,
        setup: &Setup,
        output: &[f32],
        classifiers: &mut [LinearClassifier],
    ) -> Result<()> {
        let (count, lanes) = (setup.batch.count, setup.batch.lanes());
        self.images += count;
        self.right.resize(classifiers.len(), 0);
        for (layer, (classifier, right)) in classifiers.iter_mut().zip(&mut self.right).enumerate()
        {
            classifier.features().copy_from_slice(setup.layer(output, layer));
            let guesses = classifier.guesses(count)?.zip(&setup.labels);
            *right += guesses.filter(|(guess, label)| guess == *label).count() as u64;
        }
        self.ever_active.resize(setup.width(), false);
        for (active, unit) in
            self.ever_active.iter_mut().zip(setup.layer(output, usize::MAX).chunks(lanes))
        {
            *active |= unit[..count].iter().any(|&value| value > 0.0);
        }
        let images = setup.batch.input(0);
        let reconstructions = &output[output.len() - images.len()..];
        for (image, reconstruction) in images.chunks(lanes).zip(reconstructions.chunks(lanes)) {
            let errors = image[..count].iter().zip(reconstruction).map(|(a, b)| (a - b) * (a - b));
            self.squared_error += f64::from(errors.sum::<f32>());
        }
        Ok(())
    }

    fn metrics(&self, setup: &Setup) -> Metrics {
        let accuracy = |right: &u64| rate(*right, self.images as u64);
        let (by_layer, converged) = self.right.split_at(setup.layers());
        let pixels = self.images as f64 * setup.data.info.size().pixels() as f64;
        let dead = self.ever_active.iter().filter(|active| !**active).count();
        let mut metrics = Metrics::from([
            ("reconstruction_mse".into(), self.squared_error / pixels),
            ("accuracy".into(), accuracy(&by_layer[by_layer.len() - 1])),
            ("dead_units".into(), dead as f64),
        ]);
        metrics.extend(
            (1..)
                .zip(by_layer)
                .map(|(layer, right)| (format!("accuracy_layer_{layer}"), accuracy(right))),
        );
        metrics
            .extend(converged.iter().map(|right| ("converged_accuracy".into(), accuracy(right))));
        metrics
    }
}
