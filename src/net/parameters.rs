//! Where a wiring's weights lie in one flat vector, and how they start.

use super::{Gain, Init, Link, Part, Path, Rule, RuleSlot, Wiring};
use crate::grid::Size;
use crate::random::{Purpose, Random};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A dense link's weights, `[to, from]`.
    Matrix,
    /// A local link's weights, `[groups, taps]`.
    Taps,
    Bias,
    Gain,
    /// A rule's bias, which needs no table of wires.
    Vector,
    /// A choice that is kept with the weights, and is not one.
    Setting,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    pub role: Role,
    pub rows: usize,
    pub columns: usize,
    pub offset: usize,
    pub frozen: bool,
    init: Init,
    fan_in: usize,
    /// For local links, which entries are wired to anything.
    live: Option<Vec<bool>>,
}

/// Indices into [`Layout::parameters`].
#[derive(Debug, Clone, Copy)]
pub struct PathSlots {
    pub weight: Option<usize>,
    pub bias: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct PartSlots {
    pub paths: Vec<PathSlots>,
    pub gain: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub parameters: Vec<Parameter>,
    /// By block, then by part.
    pub slots: Vec<Vec<PartSlots>>,
    /// The length of the flat vector.
    pub total: usize,
}

impl Parameter {
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.rows * self.columns
    }

    pub fn shape(&self) -> Vec<usize> {
        match self.role {
            Role::Matrix | Role::Taps => vec![self.rows, self.columns],
            Role::Bias | Role::Gain | Role::Vector | Role::Setting => vec![self.rows],
        }
    }

    pub fn live_count(&self) -> usize {
        match &self.live {
            Some(live) => live.iter().filter(|&&live| live).count(),
            None if self.role == Role::Setting => 0,
            None => self.range().len(),
        }
    }

    fn draw(&self, index: usize, random: &mut Random) -> f32 {
        if self.live.as_ref().is_some_and(|live| !live[index]) {
            return 0.0;
        }
        let mut uniform = |bound: f64| ((2.0 * random.unit() - 1.0) * bound) as f32;
        match self.init {
            Init::FanIn => uniform(1.0 / (self.fan_in as f64).sqrt()),
            Init::Uniform(bound) => uniform(bound.into()),
            Init::Normal(deviation) => random.normal() as f32 * deviation,
            Init::Constant(value) => value,
            Init::ByKind(values) => values[index / self.columns % 3],
        }
    }
}

/// The rows and columns of a path's weights. Its bias has one entry a row.
fn table_shape(part: &Part, path: &Path, source_units: usize) -> (usize, usize) {
    match &path.link {
        Link::Dense => (part.shape.units(), source_units),
        Link::Identity => (part.shape.units(), 0),
        Link::Local(local) => local.table(part.shape.size()),
    }
}

impl Layout {
    pub fn of(wiring: &Wiring) -> Self {
        let mut layout = Self::default();
        for (index, block) in wiring.blocks.iter().enumerate() {
            let slots = block.parts.iter().enumerate().map(|(number, part)| {
                let prefix = match block.parts.len() {
                    1 => block.name.clone(),
                    _ => format!("{}.{number}", block.name),
                };
                layout.add_part(wiring, index, part, &prefix)
            });
            let slots = slots.collect();
            layout.slots.push(slots);
        }
        wiring.rule.iter().for_each(|rule| layout.add_rule(rule));
        layout
    }

    /// The weights with which this masked network computes what its `shared` form does.
    pub fn untie(&self, shared: &Self, weights: &[f32], size: Size) -> Vec<f32> {
        let mut untied = Vec::with_capacity(self.total);
        for (own, shared) in self.parameters.iter().zip(&shared.parameters) {
            let source_row = |row| match shared.rows == own.rows {
                true => row,
                false => {
                    let kinds = shared.rows / (own.rows / size.pixels());
                    row / size.pixels() * kinds
                        + size.borders_touched(row % size.pixels()).min(kinds - 1)
                }
            };
            untied.extend((0..own.range().len()).map(|index| {
                let source = source_row(index / own.columns) * own.columns + index % own.columns;
                let is_dead = own.live.as_ref().is_some_and(|live| !live[index]);
                if is_dead { 0.0 } else { weights[shared.offset + source] }
            }));
        }
        untied
    }

    /// [`Layout::total`], safe to ask of a wiring too large to lay out.
    pub fn total_of(wiring: &Wiring) -> u64 {
        let slots = wiring.rule.iter().flat_map(Rule::slots);
        let mut total = slots.map(|(_, rows, columns)| (rows * columns) as u64).sum();
        for (index, block) in wiring.blocks.iter().enumerate() {
            for part in &block.parts {
                total += u64::from(matches!(part.gain, Gain::Learned(_)));
                for path in &part.paths {
                    let sources = wiring.source_units(index, path.from);
                    let (rows, columns) = table_shape(part, path, sources);
                    total += rows as u64 * (columns as u64 + u64::from(path.bias.is_some()));
                }
            }
        }
        total
    }

    fn add_part(&mut self, wiring: &Wiring, block: usize, part: &Part, prefix: &str) -> PartSlots {
        let single = |name: String, role, init| Parameter {
            name,
            role,
            rows: 1,
            columns: 1,
            offset: 0,
            frozen: part.paths.iter().all(|path| path.frozen),
            init,
            fan_in: 1,
            live: None,
        };
        let paths = part.paths.iter().map(|path| {
            let fan_in = wiring.source_units(block, path.from);
            let (rows, columns) = table_shape(part, path, fan_in);
            let table = |suffix: &str, role, init| {
                let name = format!("{prefix}.{}.{suffix}", wiring.source_name(path.from));
                Parameter { rows, fan_in, frozen: path.frozen, ..single(name, role, init) }
            };
            let weight = match &path.link {
                Link::Dense => {
                    Some(Parameter { columns, ..table("weight", Role::Matrix, path.init) })
                }
                Link::Identity => None,
                Link::Local(local) => {
                    let live = Some(local.live_weights(part.shape.size()));
                    Some(Parameter { columns, live, ..table("weight", Role::Taps, path.init) })
                }
            };
            PathSlots {
                weight: weight.map(|weight| self.add(weight)),
                bias: path.bias.map(|init| self.add(table("bias", Role::Bias, init))),
            }
        });
        let paths = paths.collect();
        let gain = match part.gain {
            Gain::Fixed(_) => None,
            Gain::Learned(start) => {
                Some(self.add(single(format!("{prefix}.gain"), Role::Gain, Init::Constant(start))))
            }
        };
        PartSlots { paths, gain }
    }

    fn add_rule(&mut self, rule: &Rule) {
        for (slot, rows, columns) in rule.slots() {
            let (name, role, init) = match slot {
                RuleSlot::Start => {
                    ("start", Role::Setting, Init::Constant(rule.shape.start.into()))
                }
                RuleSlot::Memory => {
                    ("memory", Role::Setting, Init::Constant(rule.shape.memory.into()))
                }
                RuleSlot::OutputWeight => ("output.weight", Role::Matrix, Init::FanIn),
                RuleSlot::OutputBias => ("output.bias", Role::Vector, Init::Constant(0.0)),
                RuleSlot::HiddenWeight => ("hidden.weight", Role::Matrix, Init::FanIn),
                RuleSlot::HiddenBias => ("hidden.bias", Role::Vector, Init::Constant(0.0)),
            };
            let (name, frozen) = (format!("rule.{name}"), role == Role::Setting);
            self.add(Parameter {
                name,
                role,
                rows,
                columns,
                offset: 0,
                frozen,
                init,
                fan_in: columns,
                live: None,
            });
        }
    }

    fn add(&mut self, parameter: Parameter) -> usize {
        let parameter = Parameter { offset: self.total, ..parameter };
        self.total = parameter.range().end;
        self.parameters.push(parameter);
        self.parameters.len() - 1
    }

    /// Starting weights. Each parameter has its own stream, so a deeper network starts with the
    /// same lower layers.
    pub fn initial_weights(&self, seed: u64) -> Vec<f32> {
        let mut weights = Vec::with_capacity(self.total);
        for (number, parameter) in (0..).zip(&self.parameters) {
            let mut random = Random::new(seed, Purpose::Weights, number);
            let entries = 0..parameter.range().len();
            weights.extend(entries.map(|index| parameter.draw(index, &mut random)));
        }
        weights
    }

    /// One parameter's entries in `weights`.
    pub fn values<'a>(&self, slot: usize, weights: &'a [f32]) -> &'a [f32] {
        &weights[self.parameters[slot].range()]
    }

    /// The gain of a part, fixed or learned.
    pub fn gain(&self, part: &Part, slots: &PartSlots, weights: &[f32]) -> f32 {
        let (Gain::Fixed(start) | Gain::Learned(start)) = part.gain;
        slots.gain.map_or(start, |slot| self.values(slot, weights)[0])
    }
}
