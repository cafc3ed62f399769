//! The `task` part of an experiment.

use crate::document::parse;
use crate::error::{Result, require_within};
use crate::grid::{MAX_SIDE, Size};
use crate::tasks::edge::EdgeGenerator;
use crate::tasks::prey::PreyGenerator;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Task {
    Edge(BoardTask<EdgeGenerator>),
    Prey(BoardTask<PreyGenerator>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskKind {
    Edge,
    Prey,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct BoardTask<Generator> {
    /// The board's side.
    pub size: u64,
    pub generator: Generator,
}

impl Task {
    pub fn kind(&self) -> TaskKind {
        match self {
            Self::Edge(_) => TaskKind::Edge,
            Self::Prey(_) => TaskKind::Prey,
        }
    }

    pub fn size(&self) -> Size {
        let (Self::Edge(BoardTask { size, .. }) | Self::Prey(BoardTask { size, .. })) = self;
        Size::square(*size as usize)
    }

    /// Serde cannot say where in a tagged enum a fault lies, so the variant is first read alone.
    pub(super) fn check_fields(task: &Value) -> Result<()> {
        let Some(mut fields) = task.as_object().cloned() else { return Ok(()) };
        match parse(fields.shift_remove("kind").unwrap_or_default(), "task.kind")? {
            TaskKind::Edge => parse::<BoardTask<EdgeGenerator>>(fields.into(), "task").map(drop),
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
        }
    }
}
