//! The trained architectures of both papers.

use super::Activation::{Linear, Relu, Sigmoid, Tanh};
use super::Source::Previous;
use super::{Border, Gain, Groups, Init, Local, Part, Path, Port, Shape, Source, Start, Wiring};
use crate::grid::Size;

pub const IMAGE: Source = Source::Port(0);

/// What a grid task shows a network, and asks of it.
#[derive(Debug, Clone, Copy)]
pub struct Planes {
    pub size: Size,
    pub inputs: usize,
    pub answers: usize,
}

impl From<Size> for Planes {
    fn from(size: Size) -> Self {
        Self { size, inputs: 1, answers: 1 }
    }
}

impl Planes {
    /// The one port. Most of its pixels are off.
    pub fn image(self) -> Port {
        Port::new("image", Shape::planes(self.inputs, self.size)).mostly(-1.0)
    }

    /// A layer has as many units as the answer, as in the paper.
    fn layer(self) -> Shape {
        Shape::planes(self.answers, self.size)
    }
}

/// A network whose only input is one board.
pub fn on_image(planes: impl Into<Planes>, start: Start) -> Wiring {
    Wiring::new([planes.into().image()], start)
}

fn plain_layer(planes: Planes) -> Part {
    Part::new(planes.layer(), Tanh, [Path::dense(Previous).biased()])
}

fn augmented_layer(planes: Planes) -> Part {
    Part::new(planes.layer(), Tanh, [Path::dense(Previous).biased(), Path::dense(IMAGE)])
}

/// Each layer sees only the layer below.
pub fn deep(planes: impl Into<Planes>, depth: usize) -> Wiring {
    let planes = planes.into();
    on_image(planes, Start::Port(0))
        .layers(depth, |_| plain_layer(planes))
        .readout(plain_layer(planes))
}

/// Every fourth layer also sees the image.
pub fn deep_with_skips(planes: impl Into<Planes>, depth: usize) -> Wiring {
    let planes = planes.into();
    let layer = |index| if index % 4 == 0 { augmented_layer(planes) } else { plain_layer(planes) };
    on_image(planes, Start::Fill(0.0)).layers(depth, layer).readout(plain_layer(planes))
}

/// Each layer sees the layer below and the image.
pub fn input_augmented(planes: impl Into<Planes>, depth: usize) -> Wiring {
    let planes = planes.into();
    let layer = |_| augmented_layer(planes);
    on_image(planes, Start::Fill(0.0)).layers(depth, layer).readout(plain_layer(planes))
}

/// Input-augmented, with the same weights in every layer.
pub fn tied(planes: impl Into<Planes>) -> Wiring {
    let planes = planes.into();
    on_image(planes, Start::Fill(0.0)).tied(augmented_layer(planes)).readout(plain_layer(planes))
}

/// Recurrent; each pixel sees its own input and the 5×5 square around it.
pub fn square(planes: impl Into<Planes>, groups: Groups) -> Wiring {
    masked(planes.into(), Local::square(2, Border::Isolate, groups))
}

/// Recurrent; each pixel sees its own input and its four neighbours.
pub fn neighbours(planes: impl Into<Planes>, groups: Groups) -> Wiring {
    masked(planes.into(), Local::neighbours(Border::Isolate, groups))
}

/// Recurrent; each pixel sees its own input, and others through `lateral`.
pub fn masked(planes: Planes, lateral: Local) -> Wiring {
    // Shared weights serve every size, so they start as they would on the paper's 15×15.
    let init =
        if lateral.groups == Groups::EachPixel { Init::FanIn } else { Init::Uniform(1.0 / 15.0) };
    let input = Local::same_pixel(lateral.groups).between(planes.inputs, planes.answers);
    let lateral = lateral.between(planes.answers, planes.answers);
    let paths = [Path::local(Previous, lateral, init).biased(), Path::local(IMAGE, input, init)];
    let pixels = Part::new(planes.layer(), Tanh, paths).with_gain(Gain::Learned(2.0));
    on_image(planes, Start::Fill(-1.0)).tied(pixels)
}

/// The board (+1 where open) and then, twice, the starts (+1 at each): once as the first state,
/// and once as a drive of 0 or 1.
pub fn range_ports(size: Size) -> Vec<Port> {
    let port = |name| Port::new(name, Shape::Grid(size));
    vec![port("open"), port("start"), port("drive").scaled(0.5, 0.5)]
}

/// Spreads a range over open pixels.
pub fn range(size: Size, groups: Groups, [lateral, open, bias]: [Init; 3], gain: Gain) -> Wiring {
    let grid = Shape::Grid(size);
    let neighbours = Local::neighbours(Border::Clip, groups).one_weight();
    let paths = [
        Path::local(Previous, neighbours, lateral).with_bias(bias),
        Path::local(Source::Port(0), Local::same_pixel(groups), open),
        Path::identity(Source::Port(2)),
    ];
    Wiring::new(range_ports(size), Start::Port(1))
        .tied(Part::new(grid, Tanh, paths).with_gain(gain))
}

/// `units` recurrent units read `ports` through what the paper treats as one matrix, and two
/// outputs, hide and run, read them.
pub fn decision(ports: Vec<Port>, units: usize) -> Wiring {
    let fan_in: usize = ports.iter().map(|port| port.shape.units()).sum();
    let init = Init::Uniform(1.0 / (fan_in as f32).sqrt());
    let mut paths = vec![Path::dense(Previous).biased()];
    paths.extend((0..ports.len()).map(|port| Path {
        init,
        bias: (port == 0).then_some(init),
        ..Path::dense(Source::Port(port))
    }));
    Wiring::new(ports, Start::Fill(0.0))
        .tied(Part::new(Shape::Flat(units), Tanh, paths))
        .readout(Part::new(Shape::Flat(2), Sigmoid, [Path::dense(Previous).biased()]))
}

/// A linear softmax classifier.
pub fn classifier(features: usize, classes: usize) -> Wiring {
    let scores = Part::new(Shape::Flat(classes), Linear, [Path::dense(Source::Port(0)).biased()]);
    Wiring::new([Port::new("features", Shape::Flat(features))], Start::Fill(0.0)).readout(scores)
}

/// An autoencoder in which `shallow` units of each later layer read the image, and the rest read
/// the layer below. With none it is the DNN; with one layer, the SNN.
pub fn shann(size: Size, width: usize, depth: usize, shallow: usize) -> Wiring {
    let units = |count, from| Part::new(Shape::Flat(count), Relu, [Path::dense(from).biased()]);
    let image = Port::new("image", Shape::Grid(size)).mostly(0.0);
    let first = Wiring::new([image], Start::Fill(0.0)).layer([units(width, IMAGE)]);
    let later = || [units(shallow, IMAGE), units(width - shallow, Previous)];
    (1..depth).fold(first, |wiring, _| wiring.layer(later())).readout(Part::new(
        Shape::Grid(size),
        Sigmoid,
        [Path::dense(Previous).biased()],
    ))
}
