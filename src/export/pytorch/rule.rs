//! A rule network as subclasses of `nn.Module`.

use super::literal::bracketed;
use super::network::{activation, docstring, offsets, scaling};
use crate::engine::watch::{Until, rule as settling};
use crate::experiment::Experiment;
use crate::net::{INSIDE, Rule, Wiring};

pub fn classes(experiment: &Experiment, wiring: &Wiring, rule: &Rule) -> String {
    let (shape, ports) = (&rule.shape, || wiring.ports.iter().filter(|port| port.name != INSIDE));
    let arguments = [
        format!("channels={}", shape.channels),
        format!("hidden={}", shape.hidden),
        format!("inputs={}", rule.inputs),
        format!("offsets={}", offsets(&shape.offsets, 3)),
        format!("symmetric={}", if shape.symmetric { "True" } else { "False" }),
        format!("activation={}", activation(rule.activation)),
    ];
    let (spare, each) = (settling::budget(0), settling::budget(1) - settling::budget(0));
    let blanks = [
        ("$DOCSTRING", docstring(experiment, wiring)),
        ("$RULE", bracketed("Rule(", &arguments, ")", 2)),
        ("$PORTS", ports().map(|port| port.name).collect::<Vec<_>>().join(", ")),
        (
            "$PLANES",
            ports().map(|port| format!("planes({})", port.name)).collect::<Vec<_>>().join(", "),
        ),
        ("$SCALING", ports().filter_map(scaling).map(|line| format!("        {line}\n")).collect()),
        (
            "$STEPS",
            if let Until::Step(steps) = experiment.stop() {
                steps.to_string()
            } else {
                "None".into()
            },
        ),
        ("$ANSWERS", rule.answers.to_string()),
        ("$BUDGET", format!("{each} * inputs[0, 0].numel() + {spare}")),
        ("$TOLERANCE", format!("{:e}", settling::TOLERANCE)),
        ("$START", format!("{:?}", f32::from(shape.start))),
        ("$MEMORY", format!("{:?}", f32::from(shape.memory))),
    ];
    let text = [include_str!("rule_network.py"), include_str!("rule.py")].join("\n\n");
    blanks.iter().fold(text, |text, (blank, filling)| text.replace(blank, filling))
}
