//! A network as a Python file. Its modules are named as a checkpoint's tensors are.

mod literal;
mod network;
mod rule;

use crate::error::{Result, require};
use crate::experiment::Experiment;
use crate::net::{Link, Wiring};
use crate::train::{FORMAT, FORMAT_KEY};

pub fn pytorch(experiment: &Experiment) -> Result<String> {
    let reason = "makes many networks; export the checkpoint of one";
    require(experiment.study.is_none(), "study", reason)?;
    let upstream = experiment.range_experiment();
    let wirings: Vec<_> = upstream.iter().chain([experiment]).map(Experiment::wiring).collect();
    let wiring = &wirings[wirings.len() - 1];
    let uses = |wanted: fn(&Link) -> bool| {
        wirings.iter().flat_map(Wiring::paths).any(|path| wanted(&path.link))
    };
    let files = include_str!("files.py").replace("$FORMAT_KEY", FORMAT_KEY);
    let sections = [
        Some(include_str!("head.py").into()),
        Some(match &wiring.rule {
            Some(rule) => rule::classes(experiment, wiring, rule),
            None => network::class("Network", experiment),
        }),
        upstream.as_ref().map(|ranges| network::class("Ranges", ranges)),
        wiring.rule.is_none().then(|| include_str!("part.py").into()),
        uses(|link| *link == Link::Dense).then(|| include_str!("dense.py").into()),
        uses(|link| matches!(link, Link::Local(_))).then(|| include_str!("local.py").into()),
        Some(include_str!("planes.py").into()),
        Some(files.replace("$FORMAT", FORMAT)),
        // A user's text stands only here, in string literals.
        Some(format!("EXPERIMENT = {}\n", literal::of(&experiment.to_value(), 0))),
    ];
    Ok(sections.into_iter().flatten().collect::<Vec<String>>().join("\n\n"))
}
