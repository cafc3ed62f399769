//! The autoencoders on MNIST: their wiring, their measurement, and what the lab shows of them.

use crate::support::{
    assert_close, brief, experiment, finish, largest, mnist, start, try_experiment,
};
use serde_json::json;
use wirelab::engine::{Batch, Engine, EngineKind, Job, Read, SimdEngine, State};
use wirelab::grid::Size;
use wirelab::inspect::{Importance, Network, Silence, UnitKind};
use wirelab::net::{Activation, Layout, Part, Path, Shape, Source};
use wirelab::random::Purpose;
use wirelab::tasks::data::Order;
use wirelab::tasks::images::{brightness, centred};
use wirelab::train::{Checkpoint, Run, Status};
use wirelab::{Deadline, net::catalogue};

fn test_images(count: usize) -> Vec<u8> {
    (0..count).flat_map(|number| mnist().pixels(mnist().test_index(number))).collect()
}

#[test]
fn d_in_0_is_a_plain_chain_and_d_in_d_ignores_the_layers_below() {
    let size = Size::square(28);
    let layer = |from| Part::new(Shape::Flat(32), Activation::Relu, [Path::dense(from).biased()]);
    let dnn = experiment("shann/shann", json!({ "net.shann.d_in": 0 })).wiring();
    let chain = [catalogue::IMAGE, Source::Previous, Source::Previous, Source::Previous];
    assert!(dnn.blocks.iter().zip(chain).all(|(block, from)| block.parts == [layer(from)]));
    assert_eq!(dnn, catalogue::shann(size, 32, 4, 0));

    let flat = brief("shann/shann", json!({ "net.shann.d_in": 32, "train.samples": 12_800 }));
    let untouched = Layout::of(&flat.wiring());
    let mut run = start(flat);
    assert!(run.finish().unwrap().metrics["reconstruction_mse"] < 0.06);
    let first_layer = untouched.parameters[0].range();
    assert_eq!(
        run.weights().unwrap()[first_layer.clone()],
        untouched.initial_weights(1)[first_layer]
    );
}

#[test]
fn layers_have_the_papers_depth_and_hierarchy_and_the_wide_dnn_matches_shann() {
    let levels = |preset, edits| {
        let blocks = experiment(preset, edits).summary().blocks;
        blocks[..4].iter().map(|block| (block.depth, block.hierarchy)).collect::<Vec<_>>()
    };
    assert_eq!(levels("shann/dnn", json!({})), [(1, 1), (2, 2), (3, 3), (4, 4)]);
    assert_eq!(levels("shann/shann", json!({})), [(1, 1), (1, 2), (1, 3), (1, 4)]);
    assert_eq!(levels("shann/shann", json!({ "net.shann.d_in": 32 })), [(1, 1); 4]);
    let [shann, wide] = ["shann/shann", "shann/dnn-wide"]
        .map(|name| experiment(name, json!({})).summary().parameters);
    assert_eq!(shann, 785 * 32 + 3 * (785 + 33) * 16 + 33 * 784);
    assert!(shann.abs_diff(wide) < shann / 100);
}

#[test]
fn after_1000_steps_shann_has_learned_fastest_and_the_dnn_slowest() {
    let [shann, snn, dnn] = ["shann/shann", "shann/snn", "shann/dnn"].map(|preset| {
        let error = |seed| finish(brief(preset, json!({ "seed": seed, "train.samples": 64_000 }))).metrics["reconstruction_mse"];
        (1..=3).map(error).sum::<f64>() / 3.0
    });
    assert!(shann < snn && snn < dnn && dnn < 0.045, "{shann} {snn} {dnn}");
}

#[test]
#[ignore = "twelve whole runs; see docs/shallow-hierarchy.md"]
fn the_whole_protocol_agrees_with_the_authors_models() {
    for (preset, d_in, known) in [
        ("shann/snn", 0, [0.0144, 0.851]),
        ("shann/dnn", 0, [0.0175, 0.861]),
        ("shann/shann", 12, [0.0109, 0.850]),
        ("shann/shann", 16, [0.0119, 0.849]),
    ] {
        let run = |seed| {
            finish(experiment(
                preset,
                json!({ "seed": seed, "net.shann.d_in": d_in, "eval.points": 1 }),
            ))
        };
        let results = [1, 2, 3].map(run);
        let mean =
            |metric: &str| results.iter().map(|result| result.metrics[metric]).sum::<f64>() / 3.0;
        let found = [mean("reconstruction_mse"), mean("accuracy")];
        assert!(
            (found[0] - known[0]).abs() <= 0.002 && (found[1] - known[1]).abs() <= 0.015,
            "{preset}, {d_in}: {found:?}"
        );
    }
}

#[test]
fn a_runs_scores_are_those_of_its_network_and_classifier_on_the_test_images() {
    let edits = json!({ "train.samples": 32_000, "task.limit": 5000, "eval.points": 2, "eval.test": 500, "eval.validation": 500, "eval.classifier.converging_steps": 500 });
    let mut run = start(experiment("shann/shann", edits));
    let result = run.finish().unwrap();
    assert_eq!(run.curve().iter().map(|point| point.samples).collect::<Vec<_>>(), [16_000, 32_000]);
    assert_eq!(run.curve()[1].metrics["accuracy"], result.metrics["accuracy_layer_4"]);
    assert!(result.metrics["converged_accuracy"] > result.metrics["accuracy"]);
    assert!(result.metrics["accuracy"] > 0.6, "{:?}", result.metrics);

    let network = Network::new(result.experiment.clone(), Some(run.weights().unwrap())).unwrap();
    let outcome = |silence| {
        network
            .reconstruct(&test_images(500), run.classifier().map(<[f32]>::to_vec), silence)
            .unwrap()
    };
    let mean_error = |silence| f64::from(outcome(silence).errors.iter().sum::<f32>()) / 500.0;
    let labels = (0..500).map(|number| mnist().label(mnist().test_index(number)));
    let right = labels.zip(outcome(None).guesses).filter(|(label, guess)| label == guess).count();
    assert_eq!(right as f64 / 500.0, result.metrics["converged_accuracy"]);
    assert!((mean_error(None) - result.metrics["reconstruction_mse"]).abs() < 1e-6);

    for units in [UnitKind::Shallow, UnitKind::Hierarchical] {
        let silence = Some(Silence { layer: 4, units });
        assert!(mean_error(silence) > 1.2 * mean_error(None));
    }
    assert_eq!(outcome(Some(Silence { layer: 1, units: UnitKind::Hierarchical })), outcome(None));
}

#[test]
fn dead_units_are_those_that_no_test_image_moves() {
    let mut checkpoint =
        Checkpoint::untrained(brief("shann/snn", json!({ "train.samples": 0 }))).unwrap();
    let biases = Layout::of(&checkpoint.experiment.wiring()).parameters[1].range();
    checkpoint.state.weights[biases.clone()].fill(100.0);
    checkpoint.state.weights[biases][3..8].fill(-100.0);
    let result = Run::on_data(checkpoint, Some(mnist())).unwrap().finish().unwrap();
    assert_eq!(result.metrics["dead_units"], 5.0);
}

#[test]
fn a_run_resumes_to_the_same_bits_and_scores_and_candle_agrees() {
    let experiment = brief("shann/shann", json!({ "train.samples": 2000, "task.limit": 700 }));
    let whole = finish(experiment.clone());
    let mut run = start(experiment.clone());
    for _ in 0..6 {
        (0..37).for_each(|_| _ = run.advance(Deadline::after(Default::default())).unwrap());
        let saved = Checkpoint::from_bytes(&run.checkpoint().unwrap().to_bytes()).unwrap();
        assert!(
            Run::resume(saved.clone())
                .is_err_and(|error| error.to_string().contains("needs the data of MNIST"))
        );
        run = Run::on_data(saved, Some(mnist())).unwrap();
    }
    let resumed = run.finish().unwrap();
    assert_eq!((resumed.weights_sha256, &resumed.metrics), (whole.weights_sha256, &whole.metrics));

    let candle =
        finish(wirelab::experiment::Experiment { engine: EngineKind::Candle, ..experiment });
    assert!(
        (candle.metrics["reconstruction_mse"] - whole.metrics["reconstruction_mse"]).abs() < 1e-3
    );
}

#[test]
fn a_run_whose_outputs_overflow_is_diverged_and_its_checkpoint_opens() {
    for samples in [64, 256] {
        let mut run =
            start(brief("shann/shann", json!({ "train.rate": 1e10, "train.samples": samples })));
        let result = run.finish().unwrap();
        assert_eq!(result.status, Status::Diverged);
        assert!(result.metrics["reconstruction_mse"] < 0.3);
        let saved = run.checkpoint().unwrap();
        assert_eq!(Checkpoint::from_bytes(&saved.to_bytes()).unwrap(), saved);
    }
}

#[test]
fn each_epoch_has_every_image_once_in_a_new_order() {
    let mut order = Order::new(50, 1, Purpose::Training);
    let [mut first, mut second] =
        [0..50, 50..100].map(|epoch| epoch.map(|sample| order.image(sample)).collect::<Vec<_>>());
    assert!(first != second && order.image(7) == first[7]);
    first.sort_unstable();
    second.sort_unstable();
    assert!(first == second && first.into_iter().eq(0..50));
}

#[test]
fn importances_agree_with_finite_differences() {
    let edits = json!({ "net.shann": { "width": 6, "d_in": 2 }, "net.depth": 3, "seed": 5 });
    let experiment = experiment("shann/shann", edits);
    let (images, step) = (test_images(3), 1.0 / 256.0);
    let mut importance = Importance::new(Network::new(experiment.clone(), None).unwrap());
    importance.add(&images[..784]).unwrap();
    importance.add(&images[784..]).unwrap();

    let wiring = experiment.wiring();
    let mut engine =
        SimdEngine::new(&wiring, None, &State::fresh(Layout::of(&wiring).initial_weights(5)));
    // By layer, method and kind of unit.
    let mut expected = vec![vec![0.0; 784]; 8];
    for image in images.chunks(784) {
        let mut batch = Batch::new(&wiring, 2 * 784, 1);
        batch.count = 2 * 784;
        for lane in 0..batch.count {
            let nudge = |pixel| if pixel == lane / 2 { [step, -step][lane % 2] } else { 0.0 };
            batch.set_input(0, lane, (0..784).map(|pixel| brightness(image[pixel]) + nudge(pixel)));
        }
        engine.run(Job::Forward { depth: 1, read: Read::Layers }, &batch).unwrap();
        for (unit, values) in engine.output().chunks(batch.lanes()).skip(6).take(12).enumerate() {
            let (kind, units) = if unit % 6 < 2 { (0, 2.0) } else { (1, 4.0) };
            for (pixel, pair) in values.chunks(2).take(784).enumerate() {
                let slope = ((pair[0] - pair[1]) / (2.0 * step)).abs() / (3.0 * units);
                expected[unit / 6 * 4 + kind][pixel] += slope;
                expected[unit / 6 * 4 + 2 + kind][pixel] += slope * brightness(image[pixel]);
            }
        }
    }
    let layers = importance.maps.layers.iter();
    let found = layers.flat_map(|layer| layer.gradient.iter().chain(&layer.gradient_times_input));
    for (index, (found, expected)) in found.zip(&expected).enumerate() {
        assert!(largest(expected) > 1e-4);
        assert_close(found, expected, 0.01 * largest(expected), &format!("map {index}"));
    }
}

#[test]
fn a_moved_and_enlarged_digit_is_centred_back_to_nearly_itself() {
    let (size, pad) = (Size::square(28), Size::square(90));
    for digit in test_images(20).chunks(784) {
        let drawn = |pixel| match pad.position(pixel) {
            (row @ 3..59, column @ 30..86) => digit[size.pixel((row - 3) / 2, (column - 30) / 2)],
            _ => 0,
        };
        let found = centred(&(0..pad.pixels()).map(drawn).collect::<Vec<_>>(), pad, size);
        let moved: u32 = found.iter().zip(digit).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(moved < digit.iter().copied().map(u32::from).sum::<u32>() / 2);
    }
    assert_eq!(centred(&[0; 9], Size::square(3), size), [0; 784]);
}

#[test]
fn a_bad_autoencoder_names_its_field() {
    for (field, value, cause) in [
        ("net.shann.d_in", json!(33), "from 0 to 32"),
        ("net.shann.width", json!(5000), "from 1 to 4096"),
        ("net.depth", json!(101), "from 1 to 100"),
        ("task.limit", json!(0), "at least 1"),
        ("task.data.rows", json!(0), "from 1 to 255"),
        ("eval.classifier", json!(null), "must be given for images"),
        ("eval.classifier.steps", json!(0), "from 1"),
    ] {
        let message =
            try_experiment("shann/shann", json!({ field: value })).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{field}: ")) && message.contains(cause), "{message}");
    }
}
