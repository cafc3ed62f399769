//! Named experiments.

use super::recipes::PLAIN;
use super::{Evaluation, Experiment, NUMERICS, Net, NetKind, Recipe, Task, TaskKind, VERSION};
use crate::engine::EngineKind;
use crate::error::{Error, Result};
use crate::tags::TagWeights;
use crate::tasks::edge::EdgeGenerator;
use serde::Serialize;

#[derive(Serialize)]
pub struct Preset {
    pub name: &'static str,
    pub about: &'static str,
    #[serde(skip)]
    build: fn() -> Experiment,
}

pub const PRESETS: &[Preset] = &[
    Preset {
        name: "edge/tags",
        about: "The hand-derived tag network at 30 steps; nothing is trained",
        build: || edge(NetKind::Tags, 30, Recipe::Paper),
    },
    Preset {
        name: "edge/discover",
        about: "Four neighbours, shared weights and a growing depth: finds tag propagation from noise",
        build: || edge(NetKind::Neighbours, 30, Recipe::Quick),
    },
    Preset {
        name: "edge/discover-square",
        about: "The same with a 5×5 mask",
        build: || edge(NetKind::Square, 30, Recipe::Quick),
    },
    Preset {
        name: "edge/deep",
        about: "Two dense layers, trained briefly with Muon",
        build: || edge(NetKind::Deep, 2, Recipe::Quick),
    },
    Preset {
        name: "edge/input-augmented",
        about: "Five dense layers that each see the image, trained briefly with Muon",
        build: || edge(NetKind::InputAugmented, 5, Recipe::Quick),
    },
    Preset {
        name: "edge/tied",
        about: "One dense layer repeated five times, trained briefly with Muon",
        build: || edge(NetKind::Tied, 5, Recipe::Quick),
    },
    Preset {
        name: "edge/square",
        about: "The paper's per-pixel 5×5 network and settings, cut to 500,000 boards",
        build: || cut_short(edge(NetKind::Square, 30, Recipe::Paper)),
    },
    Preset {
        name: "edge/neighbours",
        about: "The paper's per-pixel four-neighbour network and settings, cut to 500,000 boards",
        build: || cut_short(edge(NetKind::Neighbours, 30, Recipe::Paper)),
    },
];

pub fn find(name: &str) -> Result<Experiment> {
    let preset = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()));
    preset.map(|preset| (preset.build)()).ok_or_else(|| {
        let names: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
        Error::invalid("preset", format!("none is named {name:?}; there are {}", names.join(", ")))
    })
}

fn edge(kind: NetKind, depth: u64, recipe: Recipe) -> Experiment {
    let tags = (kind == NetKind::Tags).then(TagWeights::default);
    let mut experiment = Experiment {
        version: VERSION,
        numerics: NUMERICS,
        seed: 1,
        engine: EngineKind::Simd,
        task: Task { kind: TaskKind::Edge, size: 15, generator: EdgeGenerator::default() },
        net: Net { kind, depth, shared: false, input_offset: 0.0, skips: None, tags },
        train: PLAIN,
        eval: Evaluation { seed: 0, points: 50, validation: 1000, test: 20_000 },
    };
    recipe.apply(&mut experiment);
    experiment
}

fn cut_short(mut experiment: Experiment) -> Experiment {
    experiment.train.samples = 500_000;
    experiment
}
