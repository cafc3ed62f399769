//! Named experiments.

use super::recipes::PLAIN;
use super::{BoardTask, Evaluation, Experiment, NUMERICS, Net, NetKind, Reads, Recipe, Task};
use super::{Classifier, ImageTask, ShannNet, TrainedRanges, VERSION};
use super::{recipes, study_presets};
use crate::engine::EngineKind;
use crate::error::{Error, Result};
use crate::tasks::data::DataInfo;
use serde::Serialize;

struct Preset {
    name: &'static str,
    about: &'static str,
    build: fn() -> Experiment,
}

#[derive(Serialize)]
pub struct Listed {
    pub name: String,
    pub about: String,
}

const PRESETS: &[Preset] = &[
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
    Preset {
        name: "prey/tags",
        about: "The hand-derived ranges and two-neuron circuit at 80 steps; nothing is trained",
        build: || prey(Net::new(NetKind::Circuit, 80)),
    },
    Preset {
        name: "prey/range",
        about: "A range network with shared weights, trained up to 10 steps and tested at 7, 10 and 12",
        build: || range(10),
    },
    Preset {
        name: "prey/decision",
        about: "The paper's 25-unit decision network, which reads whole maps",
        build: || decision(Reads::Maps, None),
    },
    Preset {
        name: "prey/decision-local",
        about: "The same network reading only the two ranges at the shelter",
        build: || decision(Reads::Shelter, None),
    },
    Preset {
        name: "prey/decision-trained-ranges",
        about: "The paper's decision network, fed by a range network that is first trained to 12 steps",
        build: || decision(Reads::Maps, Some(range(12))),
    },
    Preset {
        name: "shann/snn",
        about: "One hidden layer of 32 on MNIST, with the paper's whole protocol",
        build: || shann(1, 32, 0),
    },
    Preset { name: "shann/dnn", about: "Four hidden layers in a chain", build: || shann(4, 32, 0) },
    Preset {
        name: "shann/shann",
        about: "Four hidden layers, with 16 units of each later one reading the image",
        build: || shann(4, 32, 16),
    },
    Preset {
        name: "shann/dnn-wide",
        about: "The DNN, widened to as many weights as shann/shann has",
        build: || shann(4, shann(4, 32, 16).matched_width().unwrap_or(32), 0),
    },
];

const STUDIES: &[Preset] = &[
    Preset {
        name: "study/seeds",
        about: "edge/discover with five seeds",
        build: study_presets::seeds,
    },
    Preset {
        name: "study/trade-off",
        about: "Feedforward against recurrent wirings, at several depths",
        build: study_presets::trade_off,
    },
    Preset {
        name: "study/search",
        about: "The paper's successive halving, cut down, for two dense layers",
        build: study_presets::search,
    },
    Preset {
        name: "study/paper",
        about: "The paper's whole protocol for its dense networks: work for a cluster",
        build: study_presets::paper,
    },
    Preset {
        name: "study/ranges",
        about: "Range networks trained at 7, 10 and 12 steps",
        build: study_presets::ranges,
    },
    Preset {
        name: "study/shallow-units",
        about: "SHANN at every fourth d_in, with the paper's five seeds",
        build: study_presets::shallow_units,
    },
];

pub fn list() -> Vec<Listed> {
    let listed = |preset: &Preset| Listed { name: preset.name.into(), about: preset.about.into() };
    let rule = |(task, about): (Task, _)| Listed {
        name: format!("rule/{}", task.name()),
        about: format!("A rule network that {about}"),
    };
    PRESETS.iter().chain(STUDIES).map(listed).chain(recipes::rule::tasks().map(rule)).collect()
}

pub fn find(name: &str) -> Result<Experiment> {
    let wanted = name.trim().to_ascii_lowercase();
    let among = |presets: &[Preset]| {
        presets.iter().find(|preset| preset.name == wanted).map(|preset| (preset.build)())
    };
    let rule = || {
        recipes::rule::tasks().find(|(task, _)| Some(task.name()) == wanted.strip_prefix("rule/"))
    };
    let is_known = |(task, _): &(Task, _)| cfg!(feature = "training") || task.side().is_some();
    let found = among(PRESETS).or_else(|| Some(recipes::rule::preset(rule().filter(is_known)?.0)));
    if !cfg!(feature = "training") {
        return found.ok_or(Error::LeftOut);
    }
    found.or_else(|| among(STUDIES)).ok_or_else(|| {
        if name.starts_with("tags/") {
            return Error::invalid(
                "preset",
                "those of the Tags lab are only for <wire-lab>, since nothing is trained",
            );
        }
        let names: Vec<_> = list().into_iter().map(|preset| preset.name).collect();
        Error::invalid("preset", format!("none is named {name:?}; there are {}", names.join(", ")))
    })
}

fn following(recipe: Recipe, task: Task, net: Net) -> Experiment {
    let mut experiment = Experiment {
        version: VERSION,
        numerics: NUMERICS,
        title: None,
        seed: 1,
        engine: EngineKind::Simd,
        task,
        net,
        train: PLAIN,
        eval: Evaluation {
            seed: 0,
            points: 40,
            validation: 384,
            test: 20_000,
            depths: None,
            classifier: None,
            settle: None,
            larger: None,
            noise: None,
            lesion: None,
        },
        study: None,
    };
    recipe.apply(&mut experiment);
    experiment
}

fn edge(kind: NetKind, depth: u64, recipe: Recipe) -> Experiment {
    let task = Task::Edge(BoardTask { size: 15, generator: Default::default() });
    following(recipe, task, Net::new(kind, depth))
}

fn prey(net: Net) -> Experiment {
    let task = Task::Prey(BoardTask { size: 20, generator: Default::default() });
    let mut experiment = following(Recipe::Quick, task, net);
    experiment.eval.points = 30;
    experiment
}

fn range(depth: u64) -> Experiment {
    let mut experiment = prey(Net::new(NetKind::Range, depth));
    experiment.eval.depths = Some(vec![7, 10, 12]);
    experiment
}

fn decision(reads: Reads, ranges: Option<Experiment>) -> Experiment {
    let mut net = Net::new(NetKind::Decision, 15);
    let decision = net.decision.get_or_insert_default();
    decision.reads = reads;
    decision.ranges = ranges.map(|Experiment { seed, net, train, .. }| {
        let Net { depth, shared, input_offset, .. } = net;
        TrainedRanges { seed, depth, shared, input_offset, train }
    });
    prey(net)
}

fn shann(depth: u64, width: u64, d_in: u64) -> Experiment {
    let task = Task::Images(ImageTask { data: DataInfo::mnist(), limit: None });
    let net = Net { shann: Some(ShannNet { width, d_in }), ..Net::new(NetKind::Shann, depth) };
    let mut experiment = following(Recipe::Paper, task, net);
    let eval = &mut experiment.eval;
    (eval.points, eval.validation, eval.test) = (25, 10_000, 10_000);
    eval.classifier =
        Some(Classifier { steps: 1000, batch: 64, rate: 1e-3, converging_steps: 4000 });
    experiment
}

fn cut_short(mut experiment: Experiment) -> Experiment {
    experiment.train.samples = 500_000;
    experiment
}
