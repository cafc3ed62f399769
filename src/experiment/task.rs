//! The `task` part of an experiment.

use crate::document::parse;
use crate::error::{Result, require, require_within};
use crate::grid::{MAX_SIDE, Size};
use crate::tasks::edge::EdgeGenerator;
use crate::tasks::images::DataInfo;
use crate::tasks::prey::PreyGenerator;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Task {
    Edge(BoardTask<EdgeGenerator>),
    Prey(BoardTask<PreyGenerator>),
    Images(ImageTask),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskKind {
    Edge,
    Prey,
    Images,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct BoardTask<Generator> {
    /// The board's side.
    pub size: u64,
    pub generator: Generator,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ImageTask {
    pub data: DataInfo,
    /// Train on only the first so many images.
    pub limit: Option<u64>,
}

impl ImageTask {
    pub fn training_images(&self) -> u64 {
        self.data.train.min(self.limit.unwrap_or(u64::MAX))
    }
}

impl Task {
    pub fn kind(&self) -> TaskKind {
        match self {
            Self::Edge(_) => TaskKind::Edge,
            Self::Prey(_) => TaskKind::Prey,
            Self::Images(_) => TaskKind::Images,
        }
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Edge(BoardTask { size, .. }) | Self::Prey(BoardTask { size, .. }) => {
                Size::square(*size as usize)
            }
            Self::Images(task) => task.data.size(),
        }
    }

    /// The data set that a run needs, if its samples are not generated.
    pub fn data(&self) -> Option<&DataInfo> {
        if let Self::Images(task) = self { Some(&task.data) } else { None }
    }

    /// Serde cannot say where in a tagged enum a fault lies, so the variant is first read alone.
    pub(super) fn check_fields(task: &Value) -> Result<()> {
        let Some(mut fields) = task.as_object().cloned() else { return Ok(()) };
        match parse(fields.shift_remove("kind").unwrap_or_default(), "task.kind")? {
            TaskKind::Edge => parse::<BoardTask<EdgeGenerator>>(fields.into(), "task").map(drop),
            TaskKind::Images => parse::<ImageTask>(fields.into(), "task").map(drop),
            TaskKind::Prey => parse::<BoardTask<PreyGenerator>>(fields.into(), "task").map(drop),
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let side = |size, least| require_within("task.size", size, least as u64..=MAX_SIDE as u64);
        match self {
            Self::Edge(task) => side(task.size, 3).and(task.generator.validate()),
            Self::Prey(task) => {
                side(task.size, PreyGenerator::SMALLEST_SIDE)?;
                task.generator.validate(self.size())
            }
            Self::Images(task) => {
                require(
                    task.limit != Some(0),
                    "task.limit",
                    "must be at least 1, or null for all",
                )?;
                task.data.validate()
            }
        }
    }
}
