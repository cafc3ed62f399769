//! Where a run's samples come from.

use crate::experiment::Experiment;
use crate::random::Purpose;
use crate::tasks::data::Dataset;
use crate::train::exam::{Exam, exam};
use crate::train::feed::SampleSource;
use crate::train::pipeline::Pipeline;
use std::sync::Arc;

pub struct FeedsAndExams {
    pub training: Option<Pipeline>,
    /// Of the training boards, if they grow.
    pub side: Option<u64>,
    pub validation: Box<dyn Exam>,
    pub test: Box<dyn Exam>,
    /// On `eval.larger`.
    pub larger_validation: Option<Box<dyn Exam>>,
    pub larger_test: Option<Box<dyn Exam>>,
}

impl FeedsAndExams {
    pub fn new(
        experiment: &Experiment,
        side: Option<u64>,
        upstream: Option<&[f32]>,
        data: Option<&Arc<Dataset>>,
    ) -> Self {
        let source = |purpose, side| SampleSource { experiment, purpose, side, upstream, data };
        let usual = |purpose| exam(source(purpose, None), experiment.held_out(purpose));
        let larger = |purpose| {
            experiment
                .larger_boards()
                .map(|larger| exam(source(purpose, Some(larger.size)), larger.boards))
        };
        let training = experiment.learning().map(|learning| {
            let feed = source(Purpose::Training, side).feed();
            Pipeline::new(feed, &experiment.training_wiring(side), learning.batch, learning.depth)
        });
        Self {
            training,
            side,
            validation: usual(Purpose::Validation),
            test: usual(Purpose::Test),
            larger_validation: larger(Purpose::Validation),
            larger_test: larger(Purpose::Test),
        }
    }
}
