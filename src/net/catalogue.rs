//! The trained architectures of both papers.

use super::Activation::{Linear, Relu, Sigmoid, Tanh};
use super::Source::Previous;
use super::{Border, Gain, Groups, Init, Local, Part, Path, Port, Shape, Source, Start, Wiring};
use crate::grid::Size;

pub const IMAGE: Source = Source::Port(0);

/// A network whose only input is one board, of pixels that are mostly off.
pub fn on_image(size: Size, start: Start) -> Wiring {
    Wiring::new([Port::new("image", Shape::Grid(size)).mostly(-1.0)], start)
}

fn plain_layer(size: Size) -> Part {
    Part::new(Shape::Grid(size), Tanh, [Path::dense(Previous).biased()])
}

fn augmented_layer(size: Size) -> Part {
    Part::new(Shape::Grid(size), Tanh, [Path::dense(Previous).biased(), Path::dense(IMAGE)])
}

/// Each layer sees only the layer below.
pub fn deep(size: Size, depth: usize) -> Wiring {
    on_image(size, Start::Port(0)).layers(depth, |_| plain_layer(size)).readout(plain_layer(size))
}

/// Every fourth layer also sees the image.
pub fn deep_with_skips(size: Size, depth: usize) -> Wiring {
    let layer = |index| if index % 4 == 0 { augmented_layer(size) } else { plain_layer(size) };
    on_image(size, Start::Fill(0.0)).layers(depth, layer).readout(plain_layer(size))
}

/// Each layer sees the layer below and the image.
pub fn input_augmented(size: Size, depth: usize) -> Wiring {
    let layer = |_| augmented_layer(size);
    on_image(size, Start::Fill(0.0)).layers(depth, layer).readout(plain_layer(size))
}

/// Input-augmented, with the same weights in every layer.
pub fn tied(size: Size) -> Wiring {
    on_image(size, Start::Fill(0.0)).tied(augmented_layer(size)).readout(plain_layer(size))
}

/// Recurrent; each pixel sees its own input and the 5×5 square around it.
pub fn square(size: Size, groups: Groups) -> Wiring {
    masked(size, Local::square(2, Border::Isolate, groups))
}

/// Recurrent; each pixel sees its own input and its four neighbours.
pub fn neighbours(size: Size, groups: Groups) -> Wiring {
    masked(size, Local::neighbours(Border::Isolate, groups))
}

fn masked(size: Size, lateral: Local) -> Wiring {
    // Shared weights serve every size, so they start as they would on the paper's 15×15.
    let init =
        if lateral.groups == Groups::EachPixel { Init::FanIn } else { Init::Uniform(1.0 / 15.0) };
    let input = Path::local(IMAGE, Local::same_pixel(lateral.groups), init);
    let paths = [Path::local(Previous, lateral, init).biased(), input];
    let pixels = Part::new(Shape::Grid(size), Tanh, paths).with_gain(Gain::Learned(2.0));
    on_image(size, Start::Fill(-1.0)).tied(pixels)
}

/// Spreads a range over open pixels. Its ports are the board (+1 where open) and then, twice,
/// the starts (+1 at each): once as the first state, and once as a drive of 0 or 1.
pub fn range(size: Size, groups: Groups, [lateral, open, bias]: [Init; 3], gain: Gain) -> Wiring {
    let grid = Shape::Grid(size);
    let ports = [
        Port::new("open", grid),
        Port::new("start", grid),
        Port::new("drive", grid).scaled(0.5, 0.5),
    ];
    let neighbours = Local::neighbours(Border::Clip, groups).one_weight();
    let paths = [
        Path::local(Previous, neighbours, lateral).with_bias(bias),
        Path::local(Source::Port(0), Local::same_pixel(groups), open),
        Path::identity(Source::Port(2)),
    ];
    Wiring::new(ports, Start::Port(1)).tied(Part::new(grid, Tanh, paths).with_gain(gain))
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
