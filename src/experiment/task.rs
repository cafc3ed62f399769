//! The `task` part of an experiment.

use crate::document::parse;
use crate::error::{Error, Result, require, require_within};
use crate::grid::{MAX_SIDE, Size};
use crate::random::{Purpose, Random};
use crate::tasks::data::{BoardsInfo, DataInfo};
#[cfg(feature = "training")]
use crate::tasks::data::{DataPath, Reading};
use crate::tasks::edge::EdgeGenerator;
use crate::tasks::grid::{self, Chances, Grid, GridTask};
#[cfg(feature = "training")]
use crate::tasks::images::read_images;
use crate::tasks::prey::PreyGenerator;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Task {
    Edge(BoardTask<EdgeGenerator>),
    Prey(BoardTask<PreyGenerator>),
    Images(ImageTask),
    Own(OwnTask),
    #[serde(untagged)]
    Grid(NamedTask),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TaskKind {
    Edge,
    Prey,
    Images,
    Own,
    Grid,
}

/// One of `tasks::grid`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct NamedTask {
    #[cfg_attr(test, ts(type = "GridTaskName"))]
    pub kind: String,
    pub size: u64,
    #[cfg_attr(test, ts(type = "Record<string, number>"))]
    pub generator: Chances,
}

impl NamedTask {
    pub fn new(task: &GridTask, size: u64) -> Self {
        let generator = task.chances.iter().map(|&(name, chance)| (name.into(), chance)).collect();
        Self { kind: task.name.into(), size, generator }
    }

    pub fn task(&self) -> &'static GridTask {
        grid::find(&self.kind).expect("reading an experiment checks the name")
    }

    pub fn stream(&self, seed: u64, purpose: Purpose, index: u64) -> Random {
        Random::for_board(seed, purpose, self.size, index)
    }

    pub fn draw(&self, random: &mut Random) -> Grid {
        self.task().draw(self.task().size(self.size as usize), &self.generator, random)
    }

    fn validate(&self) -> Result<()> {
        let known = Self::new(self.task(), self.size).generator;
        let names: Vec<_> = known.keys().map(String::as_str).collect();
        let reason = format_args!(
            "must have exactly these fields in the {} task: [{}]",
            self.kind,
            names.join(", ")
        );
        require(self.generator.keys().eq(known.keys()), "task.generator", reason)?;
        let check =
            |(name, &chance)| require_within(&format!("task.generator.{name}"), chance, 0.0..=1.0);
        self.generator.iter().try_for_each(check)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct OwnTask {
    /// Null until files are given.
    pub data: Option<DataInfo>,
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

impl<'de> Deserialize<'de> for Task {
    fn deserialize<D: Deserializer<'de>>(given: D) -> std::result::Result<Self, D::Error> {
        Self::read(&Value::deserialize(given)?).map_err(serde::de::Error::custom)
    }
}

impl ImageTask {
    pub fn training_images(&self) -> u64 {
        self.data.train.min(self.limit.unwrap_or(u64::MAX))
    }
}

impl Task {
    /// Fails unless `given` is the data that it names, or it names none.
    pub fn check_data(&self, given: Option<&DataInfo>) -> Result<()> {
        let Some(wanted) = self.data() else { return Ok(()) };
        let what = match given {
            Some(given) if given.is_same(wanted) => return Ok(()),
            None => "none",
            Some(given) if given.name != wanted.name => "others",
            Some(_) => {
                "others: the files have changed, or an earlier wirelab read them wrongly, as the \
                 changelog describes. Its weights still open, but it cannot go on or be tested"
            }
        };
        let DataInfo { name, sha256, .. } = wanted;
        let reason = format!(
            "this experiment needs the data of {name} (SHA-256 {sha256}), and was given {what}"
        );
        Err(Error::invalid("task.data", reason))
    }

    pub fn kind(&self) -> TaskKind {
        match self {
            Self::Edge(_) => TaskKind::Edge,
            Self::Prey(_) => TaskKind::Prey,
            Self::Images(_) => TaskKind::Images,
            Self::Own(_) => TaskKind::Own,
            Self::Grid(_) => TaskKind::Grid,
        }
    }

    /// As `task.kind` has it.
    pub fn name(&self) -> &str {
        match self {
            Self::Edge(_) => "edge",
            Self::Prey(_) => "prey",
            Self::Images(_) => "images",
            Self::Own(_) => "own",
            Self::Grid(task) => &task.kind,
        }
    }

    /// `task.size`, if its boards are generated.
    pub fn side(&self) -> Option<u64> {
        match self {
            Self::Edge(BoardTask { size, .. })
            | Self::Prey(BoardTask { size, .. })
            | Self::Grid(NamedTask { size, .. }) => Some(*size),
            Self::Images(_) | Self::Own(_) => None,
        }
    }

    /// The same task on generated boards of another size.
    pub fn resized(&self, side: u64) -> Self {
        let mut task = self.clone();
        if let Self::Edge(BoardTask { size, .. })
        | Self::Prey(BoardTask { size, .. })
        | Self::Grid(NamedTask { size, .. }) = &mut task
        {
            *size = side;
        }
        task
    }

    pub fn size(&self) -> Size {
        match (self, self.own_boards()) {
            (_, Some(&BoardsInfo { size: [rows, columns], .. })) => Size { rows, columns },
            (Self::Grid(named), _) => named.task().size(named.size as usize),
            (Self::Images(task), _) => task.data.size(),
            _ => Size::square(self.side().unwrap_or(1) as usize),
        }
    }

    /// The data set that a run needs, if its samples are not generated.
    pub fn data(&self) -> Option<&DataInfo> {
        match self {
            Self::Images(task) => Some(&task.data),
            Self::Own(task) => task.data.as_ref(),
            _ => None,
        }
    }

    pub fn own_boards(&self) -> Option<&BoardsInfo> {
        self.data()?.boards.as_ref()
    }

    /// Whether it takes any files that it is given. A task that names its files must get those.
    pub fn is_open_to_data(&self) -> bool {
        self.side().is_none() && self.data().is_none_or(DataInfo::is_mnist)
    }

    /// Reads the user's files as this task needs them. `read` gives the bytes of the path with that index.
    #[cfg(feature = "training")]
    pub fn read_data(
        &self,
        paths: &[DataPath],
        read: impl Fn(usize) -> Result<Vec<u8>>,
    ) -> Result<Reading> {
        match self {
            Self::Images(_) => read_images(paths, read),
            Self::Own(_) => crate::tasks::own::read_examples(paths, read),
            _ => Err(Error::invalid(
                "data",
                "this task generates its own boards; rule/own learns from files",
            )),
        }
    }

    /// By hand, since serde cannot say where in a tagged enum a fault lies.
    pub(super) fn read(task: &Value) -> Result<Self> {
        let Some(mut fields) = task.as_object().cloned() else {
            return Err(Error::invalid("task", "must be an object, with a kind"));
        };
        let kind: String = parse(fields.shift_remove("kind").unwrap_or_default(), "task.kind")?;
        match kind.as_str() {
            "edge" => parse(fields.into(), "task").map(Self::Edge),
            "prey" => parse(fields.into(), "task").map(Self::Prey),
            "images" => parse(fields.into(), "task").map(Self::Images),
            _ if grid::TASKS.iter().any(|task| task.name == kind) => {
                parse(task.clone(), "task").map(Self::Grid)
            }
            _ if !cfg!(feature = "training") => Err(Error::LeftOut),
            "own" => parse(fields.into(), "task").map(Self::Own),
            _ => {
                let names: String =
                    grid::TASKS.iter().map(|task| format!(", {}", task.name)).collect();
                Err(Error::invalid(
                    "task.kind",
                    format!("unknown choice {kind:?}; there are edge, prey, images, own{names}"),
                ))
            }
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
                require(
                    task.data.boards.is_none(),
                    "task.data",
                    "is of boards, and this task needs images",
                )?;
                task.data.validate()
            }
            Self::Own(OwnTask { data }) => data.iter().try_for_each(|data| {
                require(
                    data.boards.is_some(),
                    "task.data",
                    "is of images, and this task needs boards",
                )?;
                data.validate()
            }),
            Self::Grid(task) => side(task.size, 3).and_then(|()| task.validate()),
        }
    }
}
