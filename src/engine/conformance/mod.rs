//! The networks and batches on which engines are compared, in the tests and on a visitor's device.

#[cfg(feature = "webgpu")]
mod comparison;

#[cfg(feature = "webgpu")]
pub use comparison::{Agreement, Case, cases};

use super::Batch;
use crate::grid::Size;
use crate::net::catalogue::{self, Planes};
use crate::net::{Activation, Gain, Groups, Init, Part, Path, Port, Shape, Source, Start};
use crate::net::{INSIDE, Rule, RuleShape, Wiring};
use crate::random::{Purpose, Random};

/// Every kind of wiring in the catalogue, by name.
pub fn wirings(size: Size, depth: usize) -> Vec<(String, Wiring)> {
    let map = |name| Port::new(name, Shape::Grid(size));
    let maps = vec![map("prey").each_step().scaled(0.3, 0.1), map("shelter")];
    let classifier =
        Part::new(Shape::Flat(4), Activation::Linear, [Path::dense(Source::Previous).biased()]);
    let encoder = catalogue::shann(size, 6, depth + 1, 2).truncated(depth).frozen();
    let mut wirings = vec![
        ("deep".into(), catalogue::deep(size, depth)),
        ("deep, with skips".into(), catalogue::deep_with_skips(size, depth + 3)),
        ("input-augmented".into(), catalogue::input_augmented(size, depth)),
        ("tied".into(), catalogue::tied(size)),
        ("decision".into(), catalogue::decision(maps, 7)),
        ("classifier".into(), encoder.readout(classifier)),
    ];
    wirings.extend([0, 2, 6].map(|shallow| {
        (format!("SHANN, {shallow} of 6 shallow"), catalogue::shann(size, 6, depth, shallow))
    }));
    for (sharing, groups) in [
        ("per pixel", Groups::EachPixel),
        ("shared", Groups::InteriorAndBorder),
        ("shared, with corners", Groups::InteriorSideAndCorner),
    ] {
        let range = catalogue::range(size, groups, [Init::Normal(0.3); 3], Gain::Learned(1.0));
        wirings.extend([
            (format!("square, {sharing}"), catalogue::square(size, groups)),
            (format!("neighbours, {sharing}"), catalogue::neighbours(size, groups)),
            (format!("range, {sharing}"), range),
        ]);
    }
    let fixed = catalogue::range(size, Groups::EachPixel, [Init::Normal(0.3); 3], Gain::Fixed(1.5));
    // Above another block, a recurrence is taken back one step at a time.
    let lower = Part::new(Shape::Grid(size), Activation::Tanh, [Path::dense(catalogue::IMAGE)]);
    let mut stacked = catalogue::on_image(size, Start::Fill(0.0)).layer([lower]);
    stacked.blocks.extend(catalogue::neighbours(size, Groups::EachPixel).blocks);
    wirings
        .extend([("range, fixed gain".into(), fixed), ("neighbours on a layer".into(), stacked)]);
    let planes = Planes { size, inputs: 3, answers: 2 };
    let rule = |shape, activation| Rule::wiring(vec![planes.image()], &shape, activation, 2);
    let far = vec![(0, 1), (-2, 1), (1, 0)];
    let wide = RuleShape {
        channels: 3,
        offsets: far,
        symmetric: false,
        start: 1,
        memory: true,
        hidden: 5,
    };
    wirings.extend([
        ("neighbours, two channels".into(), catalogue::neighbours(planes, Groups::All)),
        ("rule, symmetric".into(), rule(RuleShape::default(), Activation::Relu)),
        ("rule, with memory".into(), rule(wide.clone(), Activation::Tanh)),
        (
            "rule, no hidden units".into(),
            rule(RuleShape { hidden: 0, ..wide }, Activation::Relu).one_step_at_a_time(),
        ),
    ]);
    wirings
}

/// Inputs in ±1, and targets in 0…1 that sum to one, so that they suit every loss.
pub fn random_batch(wiring: &Wiring, count: usize, depth: usize, seed: u64) -> Batch {
    let mut random = Random::new(seed, Purpose::Test, 0);
    let mut batch = Batch::new(wiring, count, depth);
    batch.count = count;
    for lane in 0..count {
        for port in 0..wiring.ports.len() {
            batch.set_input(
                port,
                lane,
                std::iter::repeat_with(|| 2.0 * random.unit() as f32 - 1.0),
            );
        }
        if let Some(port) = wiring.ports.iter().position(|port| port.name == INSIDE) {
            let inside: Vec<_> = (0..wiring.ports[port].shape.units())
                .map(|_| f32::from(random.chance(0.9)))
                .collect();
            batch.set_input(port, lane, inside.iter().copied());
            batch
                .set_mask(lane, inside.iter().map(|inside| inside * f32::from(random.chance(0.9))));
        }
        let hot = random.below(wiring.answer_units());
        batch.set_target(lane, (0..).map(|unit| f32::from(unit == hot)));
    }
    batch
}

/// Sample by sample, without the padding.
pub fn by_sample(batch: &Batch, buffer: &[f32]) -> Vec<f32> {
    (0..batch.count).flat_map(|lane| batch.lane(buffer, lane)).collect()
}
