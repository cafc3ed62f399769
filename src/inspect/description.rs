//! What the page says about an experiment before it runs.

use super::Legend;
use crate::experiment::{Experiment, NetKind, Recipe, TaskKind};
use crate::net::{RuleShape, Summary};
use crate::tasks::data::DataInfo;
use serde::{Serialize, Serializer};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Description {
    #[serde(serialize_with = "by_way_of_json")]
    #[cfg_attr(test, ts(as = "Experiment"))]
    pub experiment: Experiment,
    pub wiring: Summary,
    pub recipe: Option<Recipe>,
    pub recurrent: bool,
    pub masked: bool,
    pub by_hand: bool,
    pub fits_any_board: bool,
    /// Whether each pixel takes one small step over and over, so that there is a rule to read.
    pub can_settle: bool,
    /// What its curve measures, the main one first.
    pub metrics: Vec<&'static str>,
    /// What the paper's formula counts. It leaves out the readout, and counts weights that the
    /// masks remove.
    pub paper_parameters: Option<u64>,
    /// For an autoencoder: the width of the DNN that has as many weights.
    pub matched_width: Option<u64>,
    /// Whether the task's images are the ones that come with wirelab.
    pub on_mnist: bool,
    pub lab: LabKind,
    /// For a rule: its shape as it runs, with `net.radius` and the answer's channels taken in.
    pub rule: Option<RuleShape>,
    /// For a rule: how its boards are drawn, if they can be.
    pub legend: Option<Legend>,
    /// An upper estimate, in bytes.
    pub memory: u64,
}

/// This spares the first picture's module a second copy of the code that writes an experiment.
fn by_way_of_json<S: Serializer>(experiment: &Experiment, to: S) -> Result<S::Ok, S::Error> {
    experiment.to_value().serialize(to)
}

impl Description {
    pub fn of(experiment: Experiment) -> Self {
        let (net, pixels) = (&experiment.net, experiment.size().pixels() as u64);
        let has_paper_mask =
            !net.shared && net.radius.is_none_or(|it| it == net.kind.usual_radius());
        let paper_parameters = match net.kind {
            NetKind::Deep => Some(net.depth * (pixels + 1) * pixels),
            NetKind::InputAugmented => Some(net.depth * (2 * pixels + 1) * pixels),
            NetKind::Tied => Some((2 * pixels + 1) * pixels),
            NetKind::Square if has_paper_mask => Some(27 * pixels),
            NetKind::Neighbours if has_paper_mask => Some(6 * pixels),
            _ => None,
        };
        Self {
            wiring: experiment.summary(),
            recipe: Recipe::of(&experiment),
            recurrent: experiment.wiring().is_recurrent(),
            masked: net.kind.is_masked(),
            by_hand: net.kind.is_hand_derived(),
            fits_any_board: experiment.fits_any_board(),
            can_settle: experiment.wiring().can_settle(),
            metrics: experiment.metrics().iter().map(|metric| metric.name).collect(),
            paper_parameters,
            matched_width: experiment.matched_width(),
            on_mnist: experiment.task.data().is_some_and(DataInfo::is_mnist),
            rule: experiment.wiring().rule.map(|rule| rule.shape),
            lab: LabKind::of(&experiment),
            legend: Legend::of(&experiment.task),
            memory: experiment.memory(),
            experiment,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum LabKind {
    Learn,
    Connectedness,
    Prey,
    Shann,
    /// For any network that has no lab of its own.
    Wiring,
    Compare,
}

impl LabKind {
    fn of(Experiment { task, net, study, .. }: &Experiment) -> Self {
        match (task.kind(), net.kind) {
            _ if study.is_some() => Self::Compare,
            (TaskKind::Edge | TaskKind::Grid | TaskKind::Own, NetKind::Rule) => Self::Learn,
            (_, NetKind::Rule | NetKind::Custom) | (TaskKind::Grid | TaskKind::Own, _) => {
                Self::Wiring
            }
            _ if net.activation.is_some() => Self::Wiring,
            (TaskKind::Edge, _) => Self::Connectedness,
            (TaskKind::Prey, _) => Self::Prey,
            (TaskKind::Images, _) => Self::Shann,
        }
    }
}
