//! A wiring as a subclass of `nn.Module`.

use super::literal::bracketed;
use crate::engine::watch::Until;
use crate::experiment::{Experiment, Task, TaskKind};
use crate::grid::Offset;
use crate::net::{Activation, Block, BlockKind, Border, Gain, Groups, Link, Local, Part, Path};
use crate::net::{INSIDE, Port, Shape, Source, Start, Wiring};

pub fn class(name: &str, experiment: &Experiment) -> String {
    let wiring = experiment.wiring();
    let mut modules = vec!["super().__init__()".to_owned()];
    for (index, block) in wiring.blocks.iter().enumerate() {
        modules.push(format!("self.{} = {}", block.name, block_module(&wiring, index)));
    }
    if experiment.range_experiment().is_some() {
        modules.push("self.ranges = Ranges()  # its steps give `prey` and `predators`".into());
    }
    let mut arguments = vec!["self".to_owned()];
    arguments.extend(wiring.ports.iter().map(|port| port.name.to_owned()));
    let settles_from = settles(experiment).then_some(experiment.net.depth);
    if settles_from.is_some() {
        arguments.push("steps: Optional[int] = None".into());
    } else if wiring.is_recurrent() {
        arguments.push(format!("steps: int = {}", experiment.net.depth));
    }
    let body = |lines: Vec<String>| -> String {
        lines.iter().map(|line| format!("        {line}\n")).collect()
    };
    format!(
        "class {name}(nn.Module):\n{}\n    def __init__(self):\n{}\n    def forward({}):\n{}",
        docstring(experiment, &wiring),
        body(modules),
        arguments.join(", "),
        body(forward(&wiring, settles_from)),
    )
}

/// Whether it runs until it settles, as it does in `wirelab predict`.
fn settles(experiment: &Experiment) -> bool {
    matches!(experiment.stop(), Until::Settled { .. })
}

pub fn docstring(experiment: &Experiment, wiring: &Wiring) -> String {
    let (task, on) = (&experiment.task, wiring.output_activation().threshold());
    let output = match task.kind() {
        TaskKind::Edge => {
            format!("a value above {on} for each pixel that is connected to the edge")
        }
        TaskKind::Images => "the image's reconstruction".into(),
        TaskKind::Prey if experiment.net.decision.is_some() => {
            "the activities of hide and run; the larger one decides".into()
        }
        TaskKind::Prey => {
            format!("a value above {on} for each pixel that is within `steps` moves of a start")
        }
        TaskKind::Grid | TaskKind::Own => {
            format!("a value above {on} for each pixel that is marked, in each plane of the answer")
        }
    };
    let input = |port: &Port| {
        let steps = if port.per_step { "steps, " } else { "" };
        let (name, shape) = (
            port.name,
            dimensions(port.shape, experiment.fits_any_board().then_some("rows, columns")),
        );
        format!("    {name}: [batch, {steps}{shape}], {}\n", meaning(port, task))
    };
    let mut inputs: String =
        wiring.ports.iter().filter(|port| port.name != INSIDE).map(input).collect();
    if let Until::Settled { at_least } = experiment.stop() {
        inputs +=
            &format!("    steps: without it, at least {at_least}, and then until it settles\n");
    }
    format!("    \"\"\"Gives {output}.\n\n{inputs}    \"\"\"\n")
}

/// `board` stands for its rows and columns, if those can be any.
fn dimensions(shape: Shape, board: Option<&str>) -> String {
    let board = board
        .map_or_else(|| format!("{}, {}", shape.size().rows, shape.size().columns), Into::into);
    match shape {
        Shape::Grid(_) => board,
        Shape::Planes(count, _) => format!("{count}, {board}"),
        Shape::Flat(units) => units.to_string(),
    }
}

fn meaning(port: &Port, task: &Task) -> String {
    match (port.name, task) {
        ("image", Task::Grid(named)) => {
            return format!("a plane for each of [{}]: 1 where a pixel is one of its characters, and -1 elsewhere", named.task().planes.join(", "));
        }
        ("image", Task::Own(_)) => "from -1 to 1: a plane for each of task.data.boards.inputs, or for each of its kinds if it has over two",
        ("image", Task::Images(_)) => "from 0 to 1",
        ("image", _) if port.shape.channels() > 1 => "1 where a pixel is on, and then 1 on the border; -1 elsewhere",
        ("image", _) => "1 where a pixel is on and -1 where it is off",
        ("open", _) => "1 where a pixel is open and -1 on a barrier",
        ("start", _) => "1 at each animal and -1 elsewhere",
        ("drive", _) => "the same as start",
        ("shelter", _) => "1 at the shelter and -1 elsewhere",
        _ => "the range after each step, from -1 to 1",
    }
    .into()
}

pub fn activation(activation: Activation) -> &'static str {
    match activation {
        Activation::Linear => "torch.positive",
        Activation::Tanh => "torch.tanh",
        Activation::Sigmoid => "torch.sigmoid",
        Activation::Relu => "torch.relu",
    }
}

pub fn offsets(offsets: &[Offset], depth: usize) -> String {
    let row = |offsets: &[_]| offsets.iter().map(|at| format!("{at:?}")).collect::<Vec<_>>();
    let rows: Vec<_> = offsets.chunks(6).map(|offsets| row(offsets).join(", ")).collect();
    bracketed("[", &rows, "]", depth)
}

fn block_module(wiring: &Wiring, block: usize) -> String {
    match &wiring.blocks[block].parts[..] {
        [only] => part_module(wiring, block, only, 2),
        parts => {
            let parts: Vec<_> = parts.iter().map(|p| part_module(wiring, block, p, 3)).collect();
            bracketed("nn.ModuleList([", &parts, "])", 2)
        }
    }
}

fn part_module(wiring: &Wiring, block: usize, part: &Part, depth: usize) -> String {
    let mut arguments = vec![activation(part.activation).to_owned()];
    match part.gain {
        Gain::Fixed(1.0) => {}
        Gain::Fixed(gain) => arguments.push(format!("gain={gain:?}")),
        Gain::Learned(gain) => {
            arguments.push(format!("gain=nn.Parameter(torch.tensor([{gain:?}]))"))
        }
    }
    for path in &part.paths {
        let sources = wiring.source_units(block, path.from);
        let module = path_module(path, sources, part.shape, depth + 1);
        arguments.push(format!("{}={module}", wiring.source_name(path.from)));
    }
    bracketed("Part(", &arguments, ")", depth)
}

fn path_module(path: &Path, sources: usize, shape: Shape, depth: usize) -> String {
    let (open, mut arguments) = match &path.link {
        Link::Identity => ("nn.Identity(", vec![]),
        Link::Dense => {
            ("Dense(", vec![sources.to_string(), format!("({},)", dimensions(shape, None))])
        }
        Link::Local(local) => ("Local(", local_arguments(local, shape, depth + 1)),
    };
    arguments.extend(path.bias.map(|_| "bias=True".into()));
    bracketed(open, &arguments, ")", depth)
}

fn local_arguments(local: &Local, shape: Shape, depth: usize) -> Vec<String> {
    let mut arguments =
        vec![offsets(&local.offsets, depth), format!("weights={:?}", local.table(shape.size()))];
    arguments.extend((local.to_channels > 1).then(|| format!("channels={}", local.to_channels)));
    arguments.extend((local.groups != Groups::EachPixel).then(|| "shared=True".into()));
    arguments.extend((local.border == Border::Isolate).then(|| "isolate=True".into()));
    arguments
}

fn forward(wiring: &Wiring, settles_from: Option<u64>) -> Vec<String> {
    let mut lines: Vec<_> = wiring.ports.iter().filter_map(scaling).collect();
    let (first, input) = (&wiring.blocks[0], wiring.ports[0].name);
    let paths = || first.parts.iter().flat_map(|part| &part.paths);
    if paths().any(|path| path.from == Source::Previous) || first.kind == BlockKind::Tied {
        lines.push(match (wiring.start, first.parts[0].shape) {
            (Start::Port(port), _) => format!("x = {}", wiring.ports[port].name),
            (Start::Fill(value), Shape::Flat(_)) => {
                format!("x = {input}.new_full((len({input}), {}), {value:?})", first.units())
            }
            (Start::Fill(value), shape) => {
                let board = format!("{input}.shape[-2], {input}.shape[-1]");
                let all = Shape::planes(first.units() / shape.size().pixels(), shape.size());
                let dimensions =
                    dimensions(all, (!wiring.ports[0].shape.is_flat()).then_some(&board));
                format!("x = {input}.new_full((len({input}), {dimensions}), {value:?})")
            }
        });
    }
    let on = wiring.output_activation().threshold();
    for block in &wiring.blocks {
        let (call, depth) = (block_call(wiring, block), settles_from.unwrap_or(0));
        match block.kind {
            BlockKind::Tied if settles_from.is_some() => lines.extend([
                "settled = torch.zeros_like(x, dtype=torch.bool)".into(),
                format!(
                    "for step in range(max({depth}, x[0].numel()) if steps is None else steps):"
                ),
                format!("    before, x = x, torch.where(settled, x, {call})"),
                format!("    if steps is None and step + 1 >= {depth}:"),
                format!("        same = ((x > {on:?}) == (before > {on:?})).flatten(1).all(1)"),
                "        settled = same.view([-1] + [1] * (x.dim() - 1)).expand_as(x)".into(),
                "        if bool(settled.all()):".into(),
                "            break".into(),
            ]),
            BlockKind::Tied if wiring.ports.iter().any(|port| port.per_step) => {
                lines.extend(["for step in range(steps):".into(), format!("    x = {call}")])
            }
            BlockKind::Tied => {
                lines.extend(["for _ in range(steps):".into(), format!("    x = {call}")])
            }
            BlockKind::Layer | BlockKind::Readout => lines.push(format!("x = {call}")),
        }
    }
    lines.push("return x".into());
    lines
}

pub fn scaling(&Port { name, scale, offset, .. }: &Port) -> Option<String> {
    let times = if scale == 1.0 { String::new() } else { format!("{scale:?} * ") };
    let sign = if offset < 0.0 { '-' } else { '+' };
    let plus = if offset == 0.0 { String::new() } else { format!(" {sign} {:?}", offset.abs()) };
    (scale != 1.0 || offset != 0.0).then(|| format!("{name} = {times}{name}{plus}"))
}

fn block_call(wiring: &Wiring, block: &Block) -> String {
    let source = |path: &Path| match path.from {
        Source::Previous => r#""previous": x"#.to_owned(),
        Source::Port(port) => {
            let Port { name, per_step, .. } = wiring.ports[port];
            format!("{name:?}: {name}{}", if per_step { "[:, step]" } else { "" })
        }
    };
    let sources = |part: &Part| {
        format!("{{{}}}", part.paths.iter().map(source).collect::<Vec<_>>().join(", "))
    };
    let name = &block.name;
    match &block.parts[..] {
        [only] => format!("self.{name}({})", sources(only)),
        parts => {
            let call = |(index, part): (usize, &Part)| {
                let call = format!("self.{name}[{index}]({})", sources(part));
                if part.shape.is_flat() { call } else { format!("planes({call})") }
            };
            let calls: Vec<_> = parts.iter().enumerate().map(call).collect();
            format!("torch.cat([{}], 1)", calls.join(", "))
        }
    }
}
