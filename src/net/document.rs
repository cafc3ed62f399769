//! A wiring as users write it. It has no board size, and no names but those that the task gives.

use super::rule::check_offsets;
use super::{Activation, BlockKind, Border, Gain, Groups, Init, Link, Local, Part};
use super::{INSIDE, Path, Port, Rule, RuleShape, Shape, Source, Start, Wiring};
use crate::document::parse;
use crate::error::{Error, Result, require, require_within};
use crate::grid::{MAX_CHANNELS, Offset, Size};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

const FIELD: &str = "net.wiring";
const PREVIOUS: &str = "previous";
const MAX_BLOCKS: usize = 10_001;
const MAX_PARTS: usize = 16;
const MAX_UNITS: usize = 1 << 16;
/// Far above any useful weight, scale or gain, and far below where sums of them overflow.
const LARGEST: f32 = 1e6;

/// Leaves a field that was not given out of the JSON.
macro_rules! optional_fields {
    ($(#[$about:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$about])*
        #[derive(Default, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name {
            $($(#[$doc])* #[serde(skip_serializing_if = "Option::is_none")] $field: Option<$kind>,)*
        }
    };
}

optional_fields! {
    struct Document {
        inputs: BTreeMap<String, Input>,
        /// A number, or an input's name.
        start: Value,
        blocks: Vec<BlockText>,
        rule: RuleShape,
        /// Of a rule's hidden units.
        activation: Activation,
    }
}

optional_fields! {
    struct Input {
        /// How many of its planes are read, from the first.
        planes: usize,
        scale: f32,
        offset: f32,
    }
}

optional_fields! {
    struct BlockText {
        kind: BlockKind,
        parts: Vec<PartText>,
    }
}

optional_fields! {
    struct PartText {
        /// So many units in no order, or else so many grids of the board's size.
        units: usize,
        channels: usize,
        activation: Activation,
        gain: f32,
        learns_gain: bool,
        paths: Vec<PathText>,
    }
}

optional_fields! {
    struct PathText {
        from: String,
        link: LinkKind,
        offsets: Vec<Offset>,
        border: Border,
        shared_by: Groups,
        symmetric: bool,
        init: Init,
        /// `true`, or how it starts.
        bias: Value,
        frozen: bool,
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum LinkKind {
    Dense,
    Identity,
    Local,
}

/// The wiring that a document gives on a task that has these `ports` and wants this `answer`.
pub fn read(document: &Value, mut ports: Vec<Port>, answer: Shape) -> Result<Wiring> {
    let Document { inputs, start, blocks, rule, activation } = parse(document.clone(), FIELD)?;
    for (name, input) in inputs.unwrap_or_default() {
        let field = format!("{FIELD}.inputs.{name}");
        let index = find_port(&ports, &name, &field)?;
        input.apply(&mut ports[index], &field)?;
    }
    let size = ports[0].shape.size();
    if let Some(rule) = rule {
        let field = format!("{FIELD}.rule");
        require(
            blocks.is_none() && start.is_none(),
            &field,
            "is a whole network; leave out blocks and start",
        )?;
        let are_steady_grids = ports.iter().all(|port| !port.shape.is_flat() && !port.per_step);
        require(
            are_steady_grids && !answer.is_flat(),
            &field,
            "needs a task whose inputs and answers are boards",
        )?;
        rule.validate(&field)?;
        return Ok(Rule::wiring(
            ports,
            &rule,
            activation.unwrap_or(Rule::USUAL_ACTIVATION),
            answer.channels(),
        ));
    }
    require(
        activation.is_none(),
        &format!("{FIELD}.activation"),
        "is for a rule; give each part its own",
    )?;
    let field = format!("{FIELD}.start");
    let start = match start.unwrap_or(0.into()) {
        Value::String(name) => Start::Port(find_port(&ports, &name, &field)?),
        value => Start::Fill(bounded(parse(value, &field)?, &field)?),
    };
    let is_steady = !matches!(start, Start::Port(port) if ports[port].per_step);
    require(is_steady, &field, "cannot be an input that changes at each step")?;

    let blocks = blocks.unwrap_or_default();
    let reason = format_args!("must list from 1 to {MAX_BLOCKS} blocks");
    require((1..=MAX_BLOCKS).contains(&blocks.len()), &format!("{FIELD}.blocks"), reason)?;
    let (mut wiring, last) = (Wiring::new(ports, start), blocks.len() - 1);
    for (index, block) in blocks.into_iter().enumerate() {
        let field = format!("{FIELD}.blocks.[{index}]");
        let kind = block.kind.unwrap_or(BlockKind::Layer);
        let may_be = match kind {
            BlockKind::Layer => true,
            BlockKind::Tied => !wiring.is_recurrent(),
            BlockKind::Readout => index == last,
        };
        require(
            may_be,
            &format!("{field}.kind"),
            "only one block can be tied, and only the last a readout",
        )?;
        let texts = block.parts.unwrap_or_default();
        let reason = format_args!("must list from 1 to {MAX_PARTS} parts");
        require((1..=MAX_PARTS).contains(&texts.len()), &format!("{field}.parts"), reason)?;
        let part_field = |number| format!("{field}.parts.[{number}]");
        let usual = if answer.is_flat() && index < last { None } else { Some(answer) };
        let shapes = texts
            .iter()
            .enumerate()
            .map(|(number, part)| part.shape(size, usual, &part_field(number)));
        let shapes: Vec<_> = shapes.collect::<Result<_>>()?;
        let own = joined(&shapes).ok_or(Error::invalid(
            format!("{field}.parts"),
            "must all be grids, or all have units",
        ))?;
        let previous = match (wiring.blocks.last(), start) {
            (Some(block), _) => {
                joined(&block.parts.iter().map(|part| part.shape).collect::<Vec<_>>())
                    .unwrap_or(own)
            }
            (None, Start::Port(port)) => wiring.ports[port].shape,
            (None, Start::Fill(_)) => own,
        };
        let reason = format_args!(
            "is tied, so it must have the shape of what comes before it: {}",
            in_words(previous)
        );
        require(kind != BlockKind::Tied || own == previous, &field, reason)?;
        let reason = format_args!(
            "is the last, so it must be one part with the answer's shape: {}",
            in_words(answer)
        );
        require(index < last || shapes == [answer], &field, reason)?;
        let reading = Reading { ports: &wiring.ports, previous, kind };
        let parts = texts
            .into_iter()
            .zip(shapes)
            .enumerate()
            .map(|(number, (part, shape))| part.read(shape, &reading, &part_field(number)));
        let parts: Vec<_> = parts.collect::<Result<_>>()?;
        wiring = wiring.block(kind, parts);
    }
    let mut paths =
        wiring.blocks.iter().flat_map(|block| &block.parts).flat_map(|part| &part.paths);
    let name = wiring.ports[0].name;
    let reason = format_args!(
        r#"never reads an input; give it "start": "{name}", or a path "from": "{name}""#
    );
    require(
        matches!(start, Start::Port(_)) || paths.any(|path| path.from != Source::Previous),
        FIELD,
        reason,
    )?;
    Ok(wiring)
}

/// What the paths of one block can read.
struct Reading<'a> {
    ports: &'a [Port],
    previous: Shape,
    kind: BlockKind,
}

fn find_port(ports: &[Port], name: &str, field: &str) -> Result<usize> {
    let names: Vec<_> = ports.iter().map(|port| port.name).collect();
    let unknown = || {
        Error::invalid(
            field,
            format!("names {name:?}, and this task's inputs are {}", names.join(", ")),
        )
    };
    names.iter().position(|known| *known == name).ok_or_else(unknown)
}

fn bounded(value: f32, field: &str) -> Result<f32> {
    require_within(field, value, -LARGEST..=LARGEST).map(|()| value)
}

/// The shape of parts side by side.
fn joined(shapes: &[Shape]) -> Option<Shape> {
    match shapes.iter().filter(|shape| shape.is_flat()).count() {
        0 => {
            Some(Shape::planes(shapes.iter().map(|shape| shape.channels()).sum(), shapes[0].size()))
        }
        flat => (flat == shapes.len())
            .then(|| Shape::Flat(shapes.iter().map(|shape| shape.units()).sum())),
    }
}

fn in_words(shape: Shape) -> String {
    match shape {
        Shape::Flat(units) => format!("\"units\": {units}"),
        _ => format!("\"channels\": {}", shape.channels()),
    }
}

impl Input {
    fn apply(self, port: &mut Port, field: &str) -> Result<()> {
        if let Some(planes) = self.planes {
            require_within(&format!("{field}.planes"), planes, 1..=port.shape.channels())?;
            if !port.shape.is_flat() {
                port.shape = Shape::planes(planes, port.shape.size());
            }
        }
        port.scale = bounded(self.scale.unwrap_or(port.scale), &format!("{field}.scale"))?;
        port.offset = bounded(self.offset.unwrap_or(port.offset), &format!("{field}.offset"))?;
        Ok(())
    }
}

impl PartText {
    fn shape(&self, size: Size, usual: Option<Shape>, field: &str) -> Result<Shape> {
        match (self.units, self.channels) {
            (Some(units), None) => require_within(&format!("{field}.units"), units, 1..=MAX_UNITS)
                .map(|()| Shape::Flat(units)),
            (None, Some(channels)) => {
                require_within(&format!("{field}.channels"), channels, 1..=MAX_CHANNELS)
                    .map(|()| Shape::planes(channels, size))
            }
            (units, _) => usual
                .filter(|_| units.is_none())
                .ok_or(Error::invalid(field, "needs either units or channels")),
        }
    }

    fn read(self, shape: Shape, reading: &Reading, field: &str) -> Result<Part> {
        let mut paths = Vec::<Path>::new();
        for (index, text) in self.paths.unwrap_or_default().into_iter().enumerate() {
            let field = format!("{field}.paths.[{index}]");
            let path = text.read(shape, reading, &field)?;
            require(
                paths.iter().all(|other| other.from != path.from),
                &format!("{field}.from"),
                "is read by an earlier path of this part",
            )?;
            paths.push(path);
        }
        require(!paths.is_empty(), &format!("{field}.paths"), "must list at least one")?;
        let gain = bounded(self.gain.unwrap_or(1.0), &format!("{field}.gain"))?;
        let gain =
            if self.learns_gain == Some(true) { Gain::Learned(gain) } else { Gain::Fixed(gain) };
        Ok(Part::new(shape, self.activation.unwrap_or(Activation::Tanh), paths).with_gain(gain))
    }
}

impl PathText {
    fn read(self, to: Shape, reading: &Reading, field: &str) -> Result<Path> {
        let at = |name: &str| format!("{field}.{name}");
        let (from, source) = match self.from.as_deref().unwrap_or(PREVIOUS) {
            PREVIOUS => (Source::Previous, reading.previous),
            name => {
                let index = find_port(reading.ports, name, &at("from"))?;
                let reason = "changes at each step, so only a tied block can read it";
                require(
                    !reading.ports[index].per_step || reading.kind == BlockKind::Tied,
                    &at("from"),
                    reason,
                )?;
                (Source::Port(index), reading.ports[index].shape)
            }
        };
        let is_local = self.offsets.is_some()
            || self.border.is_some()
            || self.shared_by.is_some()
            || self.symmetric.is_some();
        let kind = self.link.unwrap_or(if is_local { LinkKind::Local } else { LinkKind::Dense });
        require(
            kind == LinkKind::Local || !is_local,
            &at("link"),
            "must be local to take offsets, border, shared_by or symmetric",
        )?;
        let (link, usual) = match kind {
            LinkKind::Dense => (Link::Dense, Init::FanIn),
            LinkKind::Identity => {
                require(
                    source == to,
                    &at("link"),
                    "is identity, so it must join two of one shape",
                )?;
                require(
                    self.bias.is_none() && self.init.is_none(),
                    &at("link"),
                    "is identity, which has no bias or init",
                )?;
                (Link::Identity, Init::Constant(1.0))
            }
            LinkKind::Local => {
                require(
                    !source.is_flat() && !to.is_flat(),
                    &at("link"),
                    "is local, so it must join two grids",
                )?;
                let offsets = self.offsets.unwrap_or(vec![(0, 0)]);
                require(!offsets.is_empty(), &at("offsets"), "must list at least one")?;
                check_offsets(&at("offsets"), &offsets)?;
                let bound = 1.0 / ((offsets.len() * source.channels()) as f32).sqrt();
                let local = Local::new(
                    offsets,
                    self.border.unwrap_or(Border::Clip),
                    self.shared_by.unwrap_or(Groups::All),
                );
                let local = Local {
                    share_taps: self.symmetric == Some(true),
                    ..local.between(source.channels(), to.channels())
                };
                (Link::Local(local), Init::Uniform(bound))
            }
        };
        let init = self.init.unwrap_or(usual);
        let bias = match self.bias.unwrap_or(false.into()) {
            Value::Bool(has_one) => has_one.then_some(init),
            start => Some(parse(start, &at("bias"))?),
        };
        check_init(init, &link, &at("init"))?;
        bias.map_or(Ok(()), |bias| check_init(bias, &link, &at("bias")))?;
        Ok(Path { from, link, init, bias, frozen: self.frozen == Some(true) })
    }
}

fn check_init(init: Init, link: &Link, field: &str) -> Result<()> {
    match init {
        Init::FanIn => Ok(()),
        Init::Uniform(value) | Init::Normal(value) | Init::Constant(value) => {
            bounded(value, field).map(drop)
        }
        Init::ByKind(values) => {
            let has_kinds =
                matches!(link, Link::Local(local) if local.groups == Groups::InteriorSideAndCorner);
            require(
                has_kinds,
                field,
                "is by-kind, which needs weights shared by interior-side-and-corner",
            )?;
            values.into_iter().try_for_each(|value| bounded(value, field).map(drop))
        }
    }
}

/// The document that [`read`] turns back into this wiring, given the task's `ports`.
pub fn write(wiring: &Wiring, ports: &[Port]) -> Value {
    fn unless<T: PartialEq>(value: T, usual: T) -> Option<T> {
        (value != usual).then_some(value)
    }
    let changed =
        wiring.ports.iter().zip(ports).filter(|(own, given)| own != given && own.name != INSIDE);
    let input = |(own, given): (&Port, &Port)| {
        let planes = unless(own.shape.channels(), given.shape.channels());
        (
            own.name.to_owned(),
            Input {
                planes,
                scale: unless(own.scale, given.scale),
                offset: unless(own.offset, given.offset),
            },
        )
    };
    let inputs =
        Some(changed.map(input).collect()).filter(|inputs: &BTreeMap<_, _>| !inputs.is_empty());
    let path = |path: &Path| {
        let (link, local) = match &path.link {
            Link::Dense => (LinkKind::Dense, None),
            Link::Identity => (LinkKind::Identity, None),
            Link::Local(local) => (LinkKind::Local, Some(local)),
        };
        PathText {
            from: Some(wiring.source_name(path.from).into()),
            link: Some(link),
            offsets: local.map(|local| local.offsets.clone()),
            border: local.map(|local| local.border),
            shared_by: local.map(|local| local.groups),
            symmetric: local.and_then(|local| unless(local.share_taps, false)),
            init: (link != LinkKind::Identity).then_some(path.init),
            bias: path
                .bias
                .map(|bias| if bias == path.init { true.into() } else { shortest(&bias) }),
            frozen: unless(path.frozen, false),
        }
    };
    let part = |part: &Part| {
        let (Gain::Fixed(gain) | Gain::Learned(gain)) = part.gain;
        PartText {
            units: part.shape.is_flat().then_some(part.shape.units()),
            channels: (!part.shape.is_flat()).then_some(part.shape.channels()),
            activation: Some(part.activation),
            gain: unless(gain, 1.0),
            learns_gain: unless(matches!(part.gain, Gain::Learned(_)), false),
            paths: Some(part.paths.iter().map(path).collect()),
        }
    };
    let blocks = wiring.blocks.iter().map(|block| BlockText {
        kind: Some(block.kind),
        parts: Some(block.parts.iter().map(part).collect()),
    });
    let start = match wiring.start {
        Start::Fill(value) => shortest(&value),
        Start::Port(port) => wiring.ports[port].name.into(),
    };
    shortest(&match &wiring.rule {
        Some(rule) => Document {
            inputs,
            rule: Some(rule.shape.clone()),
            activation: Some(rule.activation),
            ..Document::default()
        },
        None => Document {
            inputs,
            start: Some(start),
            blocks: Some(blocks.collect()),
            ..Document::default()
        },
    })
}

/// Through text, so that 0.1 in 32 bits is not written with the digits that it has in 64.
fn shortest(value: &impl Serialize) -> Value {
    let text = serde_json::to_string(value).expect("a wiring is plain data");
    serde_json::from_str(&text).expect("it was just written")
}
