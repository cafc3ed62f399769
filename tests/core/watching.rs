//! Scrubbing through one board, and looking at one unit.

use crate::support::{by_sample, experiment, random_batch, seeded};
use proptest::prelude::*;
use serde_json::json;
use std::time::Duration;
use wirelab::Deadline;
use wirelab::engine::watch::{Until, Watch};
use wirelab::engine::{Engine, Job, Read, SimdEngine, State};
use wirelab::grid::{Board, Pattern, Size};
use wirelab::inspect::{EdgeScene, Network};
use wirelab::net::{Gain, Groups, Init, Layout, catalogue};

fn scene(preset: &str, edits: serde_json::Value, board: Board) -> EdgeScene {
    EdgeScene::new(Network::new(experiment(preset, edits), None).unwrap(), board).unwrap()
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn any_order_of_seeks_gives_the_engines_values(
        rows in 1..12usize, columns in 1..40usize, seed in 0..1000u64,
        steps in proptest::collection::vec(1..=700usize, 8),
    ) {
        let (size, depth) = (Size { rows, columns }, 700);
        let wirings = [
            catalogue::square(size, Groups::EachPixel),
            catalogue::neighbours(size, Groups::InteriorAndBorder),
            catalogue::range(size, Groups::InteriorSideAndCorner, [Init::Normal(1.0); 3], Gain::Learned(2.0)),
            catalogue::tied(size),
        ];
        for wiring in wirings {
            let weights = Layout::of(&wiring).initial_weights(seed);
            let batch = random_batch(&wiring, 1, 1, seed);
            let mut engine = SimdEngine::new(&wiring, None, &State::fresh(weights.clone()));
            let inputs: Vec<_> = (0..wiring.ports.len()).map(|port| by_sample(&batch, batch.input(port))).collect();
            let mut watch = Watch::new(&wiring, &weights, &inputs, Until::Step(depth))?;
            for &depth in &steps {
                engine.run(Job::Forward { depth, read: Read::Output }, &batch)?;
                prop_assert!(watch.seek(depth, Deadline::NEVER));
                prop_assert_eq!(watch.output().unwrap(), by_sample(&batch, engine.output()));
            }
        }
    }
}

#[test]
fn a_long_seek_stops_at_its_deadline_and_carries_on() {
    let mut scene = scene("edge/tags", json!({}), Pattern::Spiral.draw(63));
    let frames =
        std::iter::repeat_with(|| scene.frame(usize::MAX, Deadline::after(Duration::ZERO)));
    let (calls, last) = frames.enumerate().find(|(_, frame)| frame.arrived).unwrap();
    assert!(calls > 10);
    // One step a pixel, and one more that changes nothing.
    assert_eq!((last.wrong, last.last_step), ([0; 3], Some(last.pixels[1] as usize + 1)));
    assert_eq!(scene.frame(100, Deadline::NEVER).wrong, [0, last.pixels[1] - 100, 0]);
}

#[test]
fn a_feedforward_network_answers_only_at_its_readout() {
    let mut scene = scene("edge/deep", json!({}), Pattern::Ring.draw(15));
    let answers = [0, 1, 2, 3, 4]
        .map(|step| scene.frame(step, Deadline::NEVER))
        .map(|frame| (frame.step, frame.is_answer));
    assert_eq!(answers, [(0, false), (1, false), (2, false), (3, true), (3, true)]);
}

#[test]
fn a_units_weights_and_activity_explain_each_other() {
    let board = Pattern::Ring.draw(15);
    let mut scene = scene("edge/deep", json!({}), board);
    let below = scene.frame(1, Deadline::NEVER).values;
    let here = scene.frame(2, Deadline::NEVER).values;
    let unit = scene.unit(40).unwrap();
    let sum: f32 =
        unit.incoming[0].weights.iter().zip(below).map(|(weight, x)| weight.unwrap() * x).sum();
    assert!(((sum + unit.bias).tanh() - here[40]).abs() < 1e-5);
    assert_eq!((unit.activity.len(), unit.activity[2]), (4, here[40]));
}

#[test]
fn a_border_unit_has_no_lateral_weights() {
    let mut scene = scene("edge/tags", json!({}), Pattern::Ring.draw(15));
    let w = Some(0.25);
    assert_eq!(
        scene.unit(16).unwrap().incoming[0].weights,
        [None, w, None, w, None, w, None, w, None]
    );
    assert_eq!(scene.unit(3).unwrap().incoming[0].weights, [None; 9]);
    assert!(scene.unit(225).is_err());
}
