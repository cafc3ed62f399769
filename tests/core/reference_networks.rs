//! Both engines against what the authors' PyTorch classes computed.

use crate::support::{assert_close, by_sample, engines, fixture, largest};
use safetensors::SafeTensors;
use std::collections::HashMap;
use wirelab::engine::{
    Batch, EngineKind, Job, Learning, Loss, Optimiser, Outcome, Rates, Read, State,
};
use wirelab::grid::Size;
use wirelab::net::{Gain, Groups, Init, Layout, Link, Parameter, Port, Role, Shape, Summary};
use wirelab::net::{Wiring, catalogue};

const SIZE: Size = Size::square(6);
const SAMPLES: usize = 5;

struct Recorded {
    tensors: HashMap<String, Vec<f32>>,
    metadata: HashMap<String, String>,
}

impl Recorded {
    fn read(name: &str) -> Self {
        let bytes = std::fs::read(fixture(&format!("networks/{name}.safetensors"))).unwrap();
        let floats =
            |data: &[u8]| data.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect();
        let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors().into_iter();
        Self {
            tensors: tensors.map(|(name, view)| (name, floats(view.data()))).collect(),
            metadata: SafeTensors::read_metadata(&bytes).unwrap().1.metadata().clone().unwrap(),
        }
    }

    fn get(&self, name: &str) -> &[f32] {
        self.tensors.get(name).unwrap_or_else(|| panic!("no tensor {name}"))
    }

    fn number(&self, name: &str) -> f32 {
        self.metadata[name].parse().unwrap()
    }

    fn batch(&self, wiring: &Wiring, ports: &[&str]) -> Batch {
        let mut batch = Batch::new(wiring, SAMPLES, self.number("depth") as usize);
        batch.count = SAMPLES;
        let sample = |name: &str, lane| {
            let all = self.get(name);
            all.chunks(all.len() / SAMPLES).nth(lane).unwrap().to_vec()
        };
        for lane in 0..SAMPLES {
            for (port, name) in ports.iter().enumerate() {
                batch.set_input(port, lane, sample(&format!("input.{name}"), lane));
            }
            batch.set_target(lane, sample("target", lane));
        }
        batch
    }

    /// `convert` gives one of our parameters from a lookup of recorded tensors by name.
    fn check(
        &self,
        wiring: &Wiring,
        batch: &Batch,
        convert: impl Fn(&Parameter, &Lookup) -> Vec<f32>,
    ) {
        let layout = Layout::of(wiring);
        let flat = |kind: &'static str| -> Vec<f32> {
            let lookup = |name: &str| self.get(&format!("{kind}.{name}")).to_vec();
            layout.parameters.iter().flat_map(|parameter| convert(parameter, &lookup)).collect()
        };
        let [weights, gradients, after] = ["param", "grad", "adam3"].map(flat);
        let (depth, weight_decay) = (self.number("depth") as usize, self.number("weight_decay"));
        let loss =
            if self.metadata["loss"].contains("squared") { Loss::Mse } else { Loss::CrossEntropy };
        let learning =
            Learning { weight_decay, ..Learning::plain(loss, Optimiser::Adam, SAMPLES, depth) };
        let rates = Rates { adam: self.number("learning_rate"), muon: 0.0 };

        for kind in engines() {
            let mut engine =
                kind.start(wiring, Some(learning), &State::fresh(weights.clone())).unwrap();
            engine.run(Job::Forward { depth, read: Read::Output }, batch).unwrap();
            assert_close(
                &by_sample(batch, engine.output()),
                self.get("output"),
                1e-5,
                &format!("{kind:?} output"),
            );

            let outcome =
                engine.run(Job::Train { depth, step: 0, rates, head_start: 0 }, batch).unwrap();
            let Outcome::Trained { loss } = outcome else { panic!("{kind:?}: {outcome:?}") };
            assert_close(&[loss], self.get("loss"), 1e-5, &format!("{kind:?} loss"));
            let found = engine.gradients().unwrap();
            for parameter in &layout.parameters {
                let expected = &gradients[parameter.range()];
                let what = format!("{kind:?} gradient of {}", parameter.name);
                assert_close(&found[parameter.range()], expected, 1e-4 * largest(expected), &what);
            }

            for step in 1..3 {
                engine.run(Job::Train { depth, step, rates, head_start: 0 }, batch).unwrap();
            }
            // Where the gradient is tiny, Adam's normalisation magnifies rounding.
            let driven = |all: &[f32]| -> Vec<f32> {
                let strong = |&i: &usize| (gradients[i] + weight_decay * weights[i]).abs() > 1e-5;
                (0..all.len()).filter(strong).map(|i| all[i]).collect()
            };
            assert!(!driven(&after).is_empty());
            assert_close(
                &driven(&engine.weights().unwrap()),
                &driven(&after),
                1e-5,
                &format!("{kind:?} Adam"),
            );
        }
    }
}

type Lookup<'a> = dyn Fn(&str) -> Vec<f32> + 'a;

fn check_dense(name: &str, wiring: Wiring) {
    let recorded = Recorded::read(name);
    recorded.check(&wiring, &recorded.batch(&wiring, &["image"]), |parameter, lookup| {
        let only_one_matrix = name == "deep" || parameter.name.starts_with("output");
        lookup(&parameter.name.replace(if only_one_matrix { ".previous" } else { "?" }, ""))
    });
}

fn check_masked(name: &str, wiring: Wiring) {
    let recorded = Recorded::read(name);
    recorded.check(&wiring, &recorded.batch(&wiring, &["image"]), |parameter, lookup| {
        let full = lookup(&parameter.name.replace("tied.gain", "gain"));
        let path = &wiring.blocks[0].parts[0].paths[usize::from(parameter.name.contains("image"))];
        let (Role::Taps, Link::Local(local)) = (parameter.role, &path.link) else { return full };
        let mut taps = vec![0.0; parameter.range().len()];
        local
            .connections(SIZE)
            .for_each(|wire| taps[wire.weight] = full[wire.to * SIZE.pixels() + wire.from]);
        taps
    });
}

#[test]
fn deep() {
    check_dense("deep", catalogue::deep(SIZE, 3));
}

#[test]
fn deep_with_skips() {
    check_dense("deep-skip", catalogue::deep_with_skips(SIZE, 6));
}

#[test]
fn input_augmented() {
    check_dense("input-augmented", catalogue::input_augmented(SIZE, 3));
}

#[test]
fn tied() {
    check_dense("tied", catalogue::tied(SIZE));
}

#[test]
fn square() {
    check_masked("square", catalogue::square(SIZE, Groups::EachPixel));
}

#[test]
fn neighbours() {
    check_masked("neighbours", catalogue::neighbours(SIZE, Groups::EachPixel));
}

#[test]
fn the_masks_leave_the_papers_live_parameters() {
    let live = |wiring: Wiring| Summary::of(&wiring).parameters;
    assert_eq!(live(catalogue::square(Size::square(15), Groups::EachPixel)), 4251);
    assert_eq!(live(catalogue::neighbours(Size::square(15), Groups::EachPixel)), 1127);
    assert_eq!(live(catalogue::neighbours(Size::square(15), Groups::InteriorAndBorder)), 9);
}

#[test]
fn range() {
    let recorded = Recorded::read("range");
    let wiring =
        catalogue::range(SIZE, Groups::EachPixel, [Init::Normal(1.0); 3], Gain::Learned(2.0));
    recorded.check(
        &wiring,
        &recorded.batch(&wiring, &["board", "start", "start"]),
        |parameter, lookup| {
            lookup(match parameter.name.as_str() {
                "tied.previous.weight" => "lateral",
                "tied.previous.bias" => "bias",
                "tied.open.weight" => "board",
                _ => "gain",
            })
        },
    );
}

#[test]
fn decision_fed_by_a_frozen_range_network() {
    let recorded = Recorded::read("decision");
    let map = |name| Port::new(name, Shape::Grid(SIZE));
    let names = ["prey", "predators", "shelter"];
    let wiring = catalogue::decision(
        vec![map(names[0]).each_step(), map(names[1]).each_step(), map(names[2])],
        25,
    );
    let mut batch = recorded.batch(&wiring, &names);

    let by_hand = [Init::ByKind([0.25, 0.34, 0.5]), Init::Constant(1.0), Init::Constant(-0.15)];
    let range = catalogue::range(SIZE, Groups::InteriorSideAndCorner, by_hand, Gain::Fixed(20.0));
    let state = State::fresh(Layout::of(&range).initial_weights(0));
    let mut ranges = EngineKind::Simd.start(&range, None, &state).unwrap();
    for (port, animal) in names[..2].iter().enumerate() {
        let starts = recorded.batch(&range, &["board", animal, animal]);
        ranges.run(Job::Forward { depth: 5, read: Read::Layers }, &starts).unwrap();
        batch.input_mut(port).copy_from_slice(ranges.output());
    }

    recorded.check(&wiring, &batch, |parameter, lookup| {
        let [block, source, kind] = parameter.name.split('.').collect::<Vec<_>>()[..] else {
            panic!()
        };
        match (block, names.iter().position(|&name| name == source), kind) {
            ("output", ..) => lookup(&format!("readout.{kind}")),
            (_, None, _) => lookup(&format!("previous.{kind}")),
            (_, _, "bias") => lookup("ranges.bias"),
            (_, Some(port), _) => lookup("ranges.weight")
                .chunks(SIZE.pixels())
                .skip(port)
                .step_by(3)
                .flatten()
                .copied()
                .collect(),
        }
    });
}

#[test]
fn shann() {
    let recorded = Recorded::read("shann");
    let wiring = catalogue::shann(Size::square(28), 8, 4, 3);
    recorded.check(&wiring, &recorded.batch(&wiring, &["image"]), |parameter, lookup| {
        let [block, .., source, kind] = parameter.name.split('.').collect::<Vec<_>>()[..] else {
            panic!()
        };
        lookup(&match block.strip_prefix("layer") {
            Some(index) => format!("layer{}.{source}.{kind}", index.parse::<usize>().unwrap() + 1),
            None => format!("decoder.{kind}"),
        })
    });
}
