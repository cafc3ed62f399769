//! Training range and decision networks, and putting them to work.

use crate::cli::{stdout, values};
use crate::support::{brief, experiment, finish, try_experiment};
use serde_json::json;
use wirelab::Deadline;
use wirelab::inspect::{ChaseScene, Network};
use wirelab::random::Purpose;
use wirelab::tasks::BoardStream;
use wirelab::tasks::prey::{PreyGenerator, PreySampler};
use wirelab::train::{Checkpoint, Run};

#[test]
fn range_networks_reach_their_target_at_7_10_and_12_steps() {
    let reaches = |seed: &u64| {
        let edits = json!({ "seed": seed, "eval.points": 1, "eval.test": 4000 });
        let metrics = finish(experiment("prey/range", edits)).metrics;
        assert_eq!(metrics["error"], metrics["error_at_10"]);
        [7, 10, 12].iter().all(|depth| metrics[&format!("error_at_{depth}")] <= 5e-5)
    };
    assert!((1..=10).filter(reaches).count() >= 9);
}

#[test]
fn the_local_decision_network_reaches_96_percent() {
    let result = finish(experiment("prey/decision-local", json!({ "eval.points": 1 })));
    assert!(result.metrics["accuracy"] >= 0.96, "{:?}", result.metrics);
    assert!((0.96..0.98).contains(&result.baselines["circuit"]["accuracy"]));
}

#[test]
#[ignore = "it takes minutes"]
fn the_papers_form_passes_the_papers_accuracy() {
    let result = finish(experiment("prey/decision", json!({ "eval.points": 1 })));
    assert!(result.metrics["accuracy"] > 0.902, "{:?}", result.metrics);
}

#[test]
fn a_runs_scores_are_those_of_its_network_on_one_board_at_a_time() {
    let ranges = json!({ "train.samples": 3000, "net.decision.ranges.train.samples": 300 });
    for (preset, edits) in [
        ("prey/range", json!({ "train.samples": 640, "recipe": "paper" })),
        ("prey/decision", json!({ "train.samples": 3000, "train.batch": 20 })),
        ("prey/decision-local", json!({ "train.samples": 200 })),
        ("prey/decision-trained-ranges", ranges),
    ] {
        let mut run = Run::new(brief(preset, edits)).unwrap();
        let result = run.finish().unwrap();
        let network = Network::new(result.experiment, Some(run.weights().unwrap())).unwrap();
        let decides = preset != "prey/range";
        let sampler = if decides { PreySampler::balanced } else { PreySampler::any };
        let mut boards = BoardStream::new(sampler(PreyGenerator::default(), 20), 0, Purpose::Test);
        let (mut right, mut wrong_pixels) = (0, 0);
        for index in 0..100 {
            let (chase, race) = boards.get(index);
            let mut scene = ChaseScene::shown(&network, chase.clone()).unwrap();
            right += u32::from(scene.decision() == race.decision());
            let [_, range] = scene.ranges(10);
            let truth = chase.distances_from(&chase.predators).into_iter().map(|moves| moves <= 10);
            wrong_pixels += truth.zip(range.on).filter(|(truth, call)| truth != call).count();
        }
        match decides {
            true => assert_eq!(result.metrics["accuracy"], f64::from(right) / 100.0, "{preset}"),
            false => assert_eq!(result.metrics["error"], wrong_pixels as f64 / 40_000.0),
        }
    }
}

#[test]
fn a_decision_run_on_trained_ranges_resumes_from_either_stage_to_the_same_bits() {
    let edits = json!({ "task.size": 6, "train.samples": 300, "train.batch": 24, "net.decision.ranges.train.samples": 200 });
    let experiment = brief("prey/decision-trained-ranges", edits);
    let whole = finish(experiment.clone());
    assert!(whole.notes[0].starts_with("The range network was trained first"));

    let mut run = Run::new(experiment.clone()).unwrap();
    for slices in [300, 300, 100, 100, 400, 400, 400] {
        (0..slices).for_each(|_| _ = run.advance(Deadline::after(Default::default())).unwrap());
        let bytes = run.checkpoint().unwrap().to_bytes();
        run = Run::resume(Checkpoint::from_bytes(&bytes).unwrap()).unwrap();
    }
    let resumed = run.finish().unwrap();
    assert_eq!((&resumed.weights_sha256, resumed.metrics), (&whole.weights_sha256, whole.metrics));

    let mut by_hand = experiment;
    by_hand.net.decision.as_mut().unwrap().ranges = None;
    let own = Run::new(by_hand).map(|mut run| (run.finish().unwrap(), run.weights().unwrap()));
    let own = own.unwrap().1;
    assert_ne!(
        own,
        run.weights().unwrap()[..own.len()],
        "the trained ranges must be what it reads"
    );
}

#[test]
fn predict_decides_from_a_range_or_a_decision_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let boards = stdout(folder, "generate prey --count 100 --size 12", "");
    for (preset, at_least) in [("prey/range", 100), ("prey/decision-local", 95)] {
        stdout(
            folder,
            &format!("run {preset} --set eval.points=1 --set eval.test=1 --out . --replace"),
            "",
        );
        let answers =
            values(&stdout(folder, "predict model.safetensors -", &boards.replace("run", "hide")));
        let pairs = answers.iter().zip(values(&boards));
        assert!(
            pairs.filter(|(a, b)| a["decision"] == b["decision"]).count() >= at_least,
            "{preset}"
        );
        assert_eq!(answers[0]["prey_range"].is_array(), preset == "prey/range");
    }
}

#[test]
fn a_bad_prey_experiment_names_its_field() {
    for (preset, field, value, cause) in [
        ("prey/range", "task.size", json!(3), "from 4 to 255"),
        ("prey/range", "task.generator.min_side", json!(8), "from 1 to 7"),
        ("prey/range", "task.generator.predators", json!(201), "from 0 to 200"),
        ("prey/range", "task.generator.seed_rate", json!(0.1), "unknown field"),
        ("prey/range", "task.kind", json!("chess"), "unknown choice"),
        ("prey/range", "net.kind", json!("deep"), "another task"),
        ("prey/range", "eval.depths", json!([7, 0]), "from 1 to 10000"),
        ("prey/decision", "eval.depths", json!([7]), "only a range network"),
        ("prey/decision", "net.decision.units", json!(0), "from 1 to 4096"),
        ("prey/decision", "net.decision.reads", json!("all"), "shelter"),
        ("prey/decision", "train.batch", json!(65_536), "the limit is 8 GiB"),
    ] {
        let mut edits = json!({ field: value });
        if field == "train.batch" {
            edits["task.size"] = 40.into();
        }
        let message = try_experiment(preset, edits).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{field}: ")) && message.contains(cause), "{message}");
    }
}
