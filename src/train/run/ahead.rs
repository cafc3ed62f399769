//! Making a run's later attempts side by side with it, to the result that it would reach alone.
//!
//! An attempt depends only on its number and on the samples that were used before it. So another
//! worker can make it early, and the run takes it over when its turn comes.

use super::Run;
use super::attempts::wiring_and_seed;
use crate::engine::{EngineKind, State};
use crate::error::{Result, require};
use crate::experiment::Experiment;
use crate::net::Layout;
use crate::tasks::Metrics;
use crate::tasks::data::Dataset;
use crate::train::checkpoint::History;
use crate::train::{Attempt, Checkpoint};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One attempt, scored, as it stands before the run chooses what to do next.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MadeAttempt {
    pub(super) history: History,
    pub(super) metrics: Metrics,
    pub(super) best: Option<Vec<f32>>,
    pub(super) weights: Vec<f32>,
}

pub(super) enum Ahead {
    /// Those that it has been offered.
    Taking(Vec<MadeAttempt>),
    /// It makes only one attempt, for another run.
    Making(Option<Box<MadeAttempt>>),
}

impl Run {
    /// Makes only the attempt with this index, as it would be if none before it diverged.
    pub fn attempt(
        experiment: Experiment,
        index: usize,
        data: Option<Arc<Dataset>>,
    ) -> Result<Self> {
        let is_exact = experiment.engine == EngineKind::Simd && experiment.net.pretrain.is_none();
        let is_possible = is_exact && Some(index as u64) < experiment.train.attempts;
        require(is_possible, "train.attempts", "this one cannot be made ahead")?;
        let (wiring, seed) = wiring_and_seed(&experiment, index);
        let (samples, metrics) = (experiment.train.samples, Metrics::new());
        let earlier = Attempt { seed, start: None, memory: None, samples, metrics, kept: false };
        let mut start = Checkpoint::untrained(experiment)?;
        start.history.attempts = vec![earlier; index];
        start.state = State::fresh(Layout::of(&wiring).initial_weights(seed));
        Ok(Self { ahead: Ahead::Making(None), ..Self::on_data(start, data)? })
    }

    /// For a run that was started by `attempt`, once it is done.
    pub fn made_attempt(&self) -> Option<&MadeAttempt> {
        if let Ahead::Making(made) = &self.ahead { made.as_deref() } else { None }
    }

    pub fn offer(&mut self, made: MadeAttempt) {
        if let Ahead::Taking(offered) = &mut self.ahead {
            offered.push(made);
        }
    }

    /// The offer that is just the attempt under way.
    pub(super) fn take_offer(&mut self) -> Option<MadeAttempt> {
        let is_free = self.is_choosing() && self.most_samples == u64::MAX;
        let Ahead::Taking(offered) = &mut self.ahead else { return None };
        let before = |history: &History| {
            (history.attempts.len(), history.timetable(&self.experiment).samples_before(0))
        };
        let index = offered.iter().position(|made| before(&made.history) == before(&self.history));
        Some(offered.swap_remove(index.filter(|_| is_free)?))
    }
}
