//! The rule network: one small network, shared by every pixel and every step.
//!
//! ```text
//! seen   = its own channels, its neighbours' channels, its own input planes
//! hidden = activation(W1 · seen + b1)       with no hidden units, `seen` itself
//! sum    = W2 · hidden + b2 + memory × (2 × own channel − 1)
//! next   = inside × logistic(2 × sum)
//! ```
//!
//! Beyond the board's edge a channel reads 0. `inside` is 0 where a small board is padded, so that
//! the padding is the same as that edge.

use super::{Activation, Block, BlockKind, Gain, Part, Port, Shape, Start, Wiring};
use crate::error::{Result, require, require_within};
use crate::grid::{FOUR_WAY, MAX_CHANNELS, Offset};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// The port that follows a rule's inputs.
pub const INSIDE: &str = "inside";

/// What a user chooses of a rule network.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct RuleShape {
    /// Numbers that each pixel holds. The first ones are its answers, so it has at least as many.
    pub channels: usize,
    pub hidden: usize,
    /// The neighbours, as `[down, right]`.
    pub offsets: Vec<(isize, isize)>,
    /// Whether it reads only the sum of its neighbours.
    pub symmetric: bool,
    /// What every channel starts at: 0 or 1.
    #[serde(deserialize_with = "on_or_off")]
    pub start: u8,
    /// Whether a channel leans toward the value that it has.
    pub memory: bool,
}

impl Default for RuleShape {
    fn default() -> Self {
        Self {
            channels: 1,
            hidden: 8,
            offsets: FOUR_WAY.into(),
            symmetric: true,
            start: 0,
            memory: false,
        }
    }
}

fn on_or_off<'de, D: Deserializer<'de>>(given: D) -> std::result::Result<u8, D::Error> {
    match Value::deserialize(given)?.to_string().trim_matches('"') {
        "0" | "off" | "false" => Ok(0),
        "1" | "on" | "true" => Ok(1),
        _ => Err(serde::de::Error::custom("must be 0 for off, or 1 for on")),
    }
}

impl RuleShape {
    pub fn validate(&self, field: &str) -> Result<()> {
        require_within(&format!("{field}.channels"), self.channels, 1..=MAX_CHANNELS)?;
        require_within(&format!("{field}.hidden"), self.hidden, 0..=512)?;
        check_offsets(&format!("{field}.offsets"), &self.offsets)
    }
}

pub(crate) fn check_offsets(field: &str, offsets: &[Offset]) -> Result<()> {
    const FURTHEST: isize = 16;
    require(offsets.len() <= 128, field, "can hold at most 128")?;
    for (index, &(down, right)) in offsets.iter().enumerate() {
        require_within(field, down, -FURTHEST..=FURTHEST)?;
        require_within(field, right, -FURTHEST..=FURTHEST)?;
        require(
            !offsets[..index].contains(&(down, right)),
            field,
            format_args!("has [{down}, {right}] twice"),
        )?;
    }
    Ok(())
}

/// A rule network on a task.
#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    pub shape: RuleShape,
    /// Of the hidden units.
    pub activation: Activation,
    /// The input planes of all its ports, and how many of its channels are answers.
    pub inputs: usize,
    pub answers: usize,
}

/// Its parameters, in the order in which they lie. `start` and `memory` are kept with the weights,
/// and never trained, so that weights alone say which of a run's attempts they came from.
#[derive(Debug, Clone, Copy)]
pub enum RuleSlot {
    Start,
    Memory,
    OutputWeight,
    OutputBias,
    HiddenWeight,
    HiddenBias,
}

impl Rule {
    pub const GAIN: f32 = 2.0;
    pub const USUAL_ACTIVATION: Activation = Activation::Relu;

    pub fn channels(&self) -> usize {
        self.shape.channels
    }

    /// How many values a pixel reads of each channel around it.
    pub fn readings(&self) -> usize {
        if self.shape.symmetric {
            self.shape.offsets.len().min(1)
        } else {
            self.shape.offsets.len()
        }
    }

    /// Where the input planes start in `seen`. Before them stand a pixel's own channels, and then
    /// all channels for each reading.
    pub fn first_input(&self) -> usize {
        self.channels() * (1 + self.readings())
    }

    pub fn seen(&self) -> usize {
        self.first_input() + self.inputs
    }

    /// Each slot's rows and columns. Without hidden units the last two are left out.
    pub fn slots(&self) -> impl Iterator<Item = (RuleSlot, usize, usize)> {
        let (channels, hidden) = (self.channels(), self.shape.hidden);
        let slots = [
            (RuleSlot::Start, 1, 1),
            (RuleSlot::Memory, 1, 1),
            (RuleSlot::OutputWeight, channels, if hidden > 0 { hidden } else { self.seen() }),
            (RuleSlot::OutputBias, channels, 1),
            (RuleSlot::HiddenWeight, hidden, self.seen()),
            (RuleSlot::HiddenBias, hidden, 1),
        ];
        slots.into_iter().filter(|&(_, rows, _)| rows > 0)
    }

    /// Where a slot lies among the weights.
    pub fn range(&self, wanted: RuleSlot) -> std::ops::Range<usize> {
        let mut lengths = self.slots().map(|(_, rows, columns)| rows * columns);
        let start = lengths.by_ref().take(wanted as usize).sum();
        start..start + lengths.next().unwrap_or(0)
    }

    /// `ports` are grids of one size.
    pub fn wiring(
        mut ports: Vec<Port>,
        shape: &RuleShape,
        activation: Activation,
        answers: usize,
    ) -> Wiring {
        let size = ports[0].shape.size();
        let inputs = ports.iter().map(|port| port.shape.channels()).sum();
        ports.push(Port::new(INSIDE, Shape::Grid(size)).mostly(1.0));
        let shape = RuleShape { channels: shape.channels.max(answers), ..shape.clone() };
        let state = Part::new(Shape::planes(shape.channels, size), Activation::Sigmoid, []);
        let mut wiring = Wiring::new(ports, Start::Fill(shape.start.into()));
        wiring.blocks.push(Block {
            name: "rule".into(),
            kind: BlockKind::Tied,
            parts: vec![state.with_gain(Gain::Fixed(Self::GAIN))],
        });
        Wiring { rule: Some(Self { shape, activation, inputs, answers }), ..wiring }
    }
}

impl Wiring {
    /// A rule as it is taught one step at a time: it starts from a last port, and all of its
    /// channels are scored.
    pub fn one_step_at_a_time(mut self) -> Self {
        self.start = Start::Port(self.ports.len());
        self.ports.push(Port::new("state", self.blocks[0].parts[0].shape));
        self.rule.iter_mut().for_each(|rule| rule.answers = rule.channels());
        self
    }
}
