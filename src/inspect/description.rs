//! What the page says about an experiment before it runs.

use crate::experiment::{Experiment, NetKind, Recipe, TaskKind};
use crate::net::Summary;
use crate::tasks::images::DataInfo;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Description {
    pub experiment: Experiment,
    pub wiring: Summary,
    pub recipe: Option<Recipe>,
    pub recurrent: bool,
    pub masked: bool,
    pub fits_any_board: bool,
    /// What the paper's formula counts. It leaves out the readout, and counts weights that the
    /// masks remove.
    pub paper_parameters: Option<u64>,
    /// For an autoencoder: the width of the DNN that has as many weights.
    pub matched_width: Option<u64>,
    /// Whether the task's images are the ones that come with wirelab.
    pub on_mnist: bool,
    /// Whether a lab can show it. `Wirelab.run` runs the others too.
    pub has_lab: bool,
    /// An upper estimate, in bytes.
    pub memory: u64,
}

impl Description {
    pub fn of(experiment: Experiment) -> Self {
        let (net, pixels) = (&experiment.net, experiment.size().pixels() as u64);
        let paper_parameters = match net.kind {
            NetKind::Deep => Some(net.depth * (pixels + 1) * pixels),
            NetKind::InputAugmented => Some(net.depth * (2 * pixels + 1) * pixels),
            NetKind::Tied => Some((2 * pixels + 1) * pixels),
            NetKind::Square if !net.shared => Some(27 * pixels),
            NetKind::Neighbours if !net.shared => Some(6 * pixels),
            _ => None,
        };
        Self {
            wiring: experiment.summary(),
            recipe: Recipe::of(&experiment),
            recurrent: experiment.wiring().is_recurrent(),
            masked: net.kind.is_masked(),
            fits_any_board: experiment.fits_any_board(),
            paper_parameters,
            matched_width: experiment.matched_width(),
            on_mnist: experiment.task.data().is_some_and(DataInfo::is_mnist),
            has_lab: has_lab(&experiment),
            memory: experiment.memory(),
            experiment,
        }
    }
}

fn has_lab(experiment: &Experiment) -> bool {
    let is_the_papers = |Experiment { task, net, .. }: &Experiment| {
        !matches!(task.kind(), TaskKind::Grid | TaskKind::Own)
            && !matches!(net.kind, NetKind::Rule | NetKind::Custom)
            && net.activation.is_none()
    };
    let cells = if cfg!(feature = "training") && experiment.study.is_some() {
        experiment.cells()
    } else {
        Ok(Vec::new())
    };
    is_the_papers(experiment)
        && cells.is_ok_and(|cells| cells.iter().all(|cell| is_the_papers(&cell.experiment)))
}
