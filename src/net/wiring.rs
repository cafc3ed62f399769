//! Which units feed which, and which weights are shared.

use super::{Groups, Local, Rule};
use crate::grid::Size;
use serde::{Deserialize, Serialize};

/// A chain of blocks, each of which reads the one before it and any of the ports.
#[derive(Debug, Clone, PartialEq)]
pub struct Wiring {
    pub ports: Vec<Port>,
    pub start: Start,
    pub blocks: Vec<Block>,
    /// For a rule network, what its one block computes in place of paths.
    pub rule: Option<Rule>,
}

/// An input. The network sees `scale × value + offset`.
#[derive(Debug, Clone, PartialEq)]
pub struct Port {
    pub name: &'static str,
    pub shape: Shape,
    /// Whether it has a new value at each step of the tied block.
    pub per_step: bool,
    pub scale: f32,
    pub offset: f32,
    /// The value, before scaling, that most units have. It only affects speed.
    pub background: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Grid(Size),
    /// Several grids, one after another.
    Planes(usize, Size),
    Flat(usize),
}

/// What the first block reads as [`Source::Previous`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Start {
    /// One value, in as many units as the first block has.
    Fill(f32),
    Port(usize),
}

/// A layer: its parts, concatenated.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub name: String,
    pub kind: BlockKind,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum BlockKind {
    Layer,
    /// Repeated with the same weights, to a depth chosen at run time.
    Tied,
    /// The output layer. The papers leave it out of their neuron counts.
    Readout,
}

/// Units that compute `activation(gain × the sum of their paths)`.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub shape: Shape,
    pub paths: Vec<Path>,
    pub activation: Activation,
    pub gain: Gain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    Linear,
    Tanh,
    Sigmoid,
    Relu,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gain {
    Fixed(f32),
    /// One trained number, with its starting value.
    Learned(f32),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Path {
    pub from: Source,
    pub link: Link,
    pub init: Init,
    /// One bias a unit, or one a group of pixels on a local link.
    pub bias: Option<Init>,
    pub frozen: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Previous,
    Port(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Link {
    Dense,
    /// Each unit adds its counterpart, with no weight.
    Identity,
    Local(Local),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Init {
    /// Uniform in ±1/√(the source's units), as PyTorch's linear layer.
    FanIn,
    /// Uniform in ± this.
    Uniform(f32),
    /// Normal, with this standard deviation.
    Normal(f32),
    Constant(f32),
    /// For weights shared by kind of pixel: interior, side and corner.
    ByKind([f32; 3]),
}

impl Activation {
    /// The value that stands for off, where 1 stands for on.
    pub fn off(self) -> f32 {
        if matches!(self, Self::Tanh | Self::Linear) { -1.0 } else { 0.0 }
    }

    /// A unit above this is on.
    pub fn threshold(self) -> f32 {
        self.off().midpoint(1.0)
    }
}

impl Shape {
    pub fn planes(count: usize, size: Size) -> Self {
        if count == 1 { Self::Grid(size) } else { Self::Planes(count, size) }
    }

    pub fn channels(self) -> usize {
        if let Self::Planes(count, _) = self { count } else { 1 }
    }

    pub fn is_flat(self) -> bool {
        matches!(self, Self::Flat(_))
    }

    pub fn units(self) -> usize {
        self.channels() * self.size().pixels()
    }

    /// The units as a board; a flat shape is one row.
    pub fn size(self) -> Size {
        match self {
            Self::Grid(size) | Self::Planes(_, size) => size,
            Self::Flat(units) => Size { rows: 1, columns: units },
        }
    }
}

impl Port {
    pub fn new(name: &'static str, shape: Shape) -> Self {
        Self { name, shape, per_step: false, scale: 1.0, offset: 0.0, background: None }
    }

    pub fn scaled(self, scale: f32, offset: f32) -> Self {
        Self { scale, offset, ..self }
    }

    pub fn mostly(self, background: f32) -> Self {
        Self { background: Some(background), ..self }
    }

    /// What the network sees of `value`.
    pub fn seen(&self, value: f32) -> f32 {
        self.scale * value + self.offset
    }

    pub fn each_step(self) -> Self {
        Self { per_step: true, ..self }
    }

    /// How many values one sample gives this port.
    pub fn values(&self, depth: usize) -> usize {
        self.shape.units() * if self.per_step { depth } else { 1 }
    }
}

impl Path {
    pub fn new(from: Source, link: Link, init: Init) -> Self {
        Self { from, link, init, bias: None, frozen: false }
    }

    pub fn dense(from: Source) -> Self {
        Self::new(from, Link::Dense, Init::FanIn)
    }

    pub fn local(from: Source, local: Local, init: Init) -> Self {
        Self::new(from, Link::Local(local), init)
    }

    pub fn identity(from: Source) -> Self {
        Self::new(from, Link::Identity, Init::Constant(1.0))
    }

    /// Adds a bias that starts as the weights do.
    pub fn biased(self) -> Self {
        let init = self.init;
        self.with_bias(init)
    }

    pub fn with_bias(self, init: Init) -> Self {
        Self { bias: Some(init), ..self }
    }

    /// Which entry of the bias a unit uses.
    pub fn bias_index(&self, size: Size, unit: usize) -> usize {
        match &self.link {
            Link::Local(local) => local.row_of(size, unit),
            Link::Dense | Link::Identity => unit,
        }
    }
}

impl Part {
    pub fn new(shape: Shape, activation: Activation, paths: impl Into<Vec<Path>>) -> Self {
        Self { shape, paths: paths.into(), activation, gain: Gain::Fixed(1.0) }
    }

    pub fn with_gain(self, gain: Gain) -> Self {
        Self { gain, ..self }
    }
}

impl Block {
    pub fn units(&self) -> usize {
        self.parts.iter().map(|part| part.shape.units()).sum()
    }

    pub fn repeats(&self, depth: usize) -> usize {
        if self.kind == BlockKind::Tied { depth } else { 1 }
    }
}

impl Wiring {
    pub fn new(ports: impl Into<Vec<Port>>, start: Start) -> Self {
        Self { ports: ports.into(), start, blocks: Vec::new(), rule: None }
    }

    /// Adds a layer of the parts that have any units.
    pub fn layer(self, parts: impl Into<Vec<Part>>) -> Self {
        self.block(BlockKind::Layer, parts.into())
    }

    /// Adds `depth` layers; `part` is given each one's index.
    pub fn layers(self, depth: usize, part: impl Fn(usize) -> Part) -> Self {
        (0..depth).fold(self, |wiring, index| wiring.layer([part(index)]))
    }

    pub fn tied(self, part: Part) -> Self {
        self.block(BlockKind::Tied, vec![part])
    }

    pub fn readout(self, part: Part) -> Self {
        self.block(BlockKind::Readout, vec![part])
    }

    pub(super) fn block(mut self, kind: BlockKind, mut parts: Vec<Part>) -> Self {
        let name = match kind {
            BlockKind::Layer => format!("layer{}", self.blocks.len()),
            BlockKind::Tied => "tied".into(),
            BlockKind::Readout => "output".into(),
        };
        parts.retain(|part| part.shape.units() > 0);
        self.blocks.push(Block { name, kind, parts });
        self
    }

    /// Keeps training away from the weights and biases so far.
    pub fn frozen(mut self) -> Self {
        let parts = self.blocks.iter_mut().flat_map(|block| &mut block.parts);
        parts.flat_map(|part| &mut part.paths).for_each(|path| path.frozen = true);
        self
    }

    /// Keeps the first `blocks` blocks, so that another readout can be put on them.
    pub fn truncated(mut self, blocks: usize) -> Self {
        self.blocks.truncate(blocks);
        self
    }

    /// How many units a path from `source` reads in block number `block`.
    pub fn source_units(&self, block: usize, source: Source) -> usize {
        match (source, block, self.start) {
            (Source::Port(port), ..) | (Source::Previous, 0, Start::Port(port)) => {
                self.ports[port].shape.units()
            }
            (Source::Previous, ..) => self.blocks[block.saturating_sub(1)].units(),
        }
    }

    /// What a path really reads: "previous" in a first, untied block may be a port.
    pub fn true_source(&self, block: usize, source: Source) -> Source {
        match (source, block, self.start) {
            (Source::Previous, 0, Start::Port(port)) if self.blocks[0].kind != BlockKind::Tied => {
                Source::Port(port)
            }
            _ => source,
        }
    }

    pub fn source_name(&self, source: Source) -> &'static str {
        match source {
            Source::Previous => "previous",
            Source::Port(port) => self.ports[port].name,
        }
    }

    /// Whether a source has the same value at every step of the tied block.
    pub fn is_steady(&self, source: Source) -> bool {
        matches!(source, Source::Port(port) if !self.ports[port].per_step)
    }

    pub fn output(&self) -> &Block {
        self.blocks.last().expect("a wiring has at least one block")
    }

    /// How many of the output's units are its answer.
    pub fn answer_units(&self) -> usize {
        let pixels = self.output().parts[0].shape.size().pixels();
        self.rule.as_ref().map_or(self.output().units(), |rule| rule.answers * pixels)
    }

    /// It says which of the output's values are on.
    pub fn output_activation(&self) -> Activation {
        self.output().parts[0].activation
    }

    /// Each port's share of a sample's input planes.
    pub fn share_out<'a>(&self, mut planes: &'a [f32]) -> impl Iterator<Item = (usize, &'a [f32])> {
        let fed = self.ports.iter().enumerate().filter(|(_, port)| port.name != super::INSIDE);
        fed.map(move |(index, port)| {
            (index, planes.split_off(..port.shape.units()).unwrap_or_default())
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.blocks.iter().flat_map(|block| &block.parts).flat_map(|part| &part.paths)
    }

    /// Whether it is one tied part in which each pixel reads only pixels nearby. Such a network can
    /// run on one board for as long as that takes to settle.
    pub fn can_settle(&self) -> bool {
        let [Block { kind: BlockKind::Tied, parts, .. }] = &self.blocks[..] else { return false };
        let is_near = |path: &Path| match path.link {
            Link::Local(_) => path.from == Source::Previous || self.is_steady(path.from),
            Link::Identity => self.is_steady(path.from),
            Link::Dense => false,
        };
        matches!(&parts[..], [part] if !part.shape.is_flat() && part.paths.iter().all(is_near))
    }

    /// Whether the same weights serve boards of every size.
    pub fn fits_any_board(&self) -> bool {
        self.paths().all(|path| match &path.link {
            Link::Local(local) => local.groups != Groups::EachPixel,
            Link::Identity => true,
            Link::Dense => false,
        })
    }

    pub fn is_recurrent(&self) -> bool {
        self.blocks.iter().any(|block| block.kind == BlockKind::Tied)
    }

    /// The block's index and the step within it, for each layer that a sample passes through.
    pub fn unrolled(&self, depth: usize) -> impl Iterator<Item = (usize, usize)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(move |(index, block)| (0..block.repeats(depth)).map(move |t| (index, t)))
    }
}
