//! Trained networks under other conditions, and the boards that break them.

use crate::support::{brief, connected_by, mnist, start};
use serde_json::{Value, json};
use wirelab::grid::Board;
use wirelab::inspect::Network;
use wirelab::random::{Purpose, Random};
use wirelab::study::{Counterexample, Hunt, StressTest};
use wirelab::tasks::Metrics;
use wirelab::tasks::edge::LabelledBoard;
use wirelab::{Deadline, Result};

/// With its test metrics.
fn trained(preset: &str, edits: Value) -> (Network, Metrics) {
    let experiment = brief(preset, edits);
    let mut run = start(experiment.clone());
    let metrics = run.finish().unwrap().metrics;
    (Network::new(experiment, Some(run.weights().unwrap())).unwrap(), metrics)
}

fn stressed(network: &Network, stress: Value) -> Result<Metrics> {
    let data = network.experiment.task.data().map(|_| mnist());
    let mut test = StressTest::new(network, &serde_json::from_value(stress).unwrap(), data)?;
    Ok(test.advance(Deadline::NEVER)?.unwrap().0)
}

fn hunt(network: Network) -> Counterexample {
    Hunt::new(network, 1).unwrap().advance(Deadline::NEVER).unwrap().unwrap()
}

#[test]
fn no_stress_gives_the_runs_own_score_and_noise_and_silence_harm_it() {
    let networks = [
        ("edge/discover", 32_000, "error", 1.0),
        ("edge/deep", 30_000, "error", 1.0),
        ("prey/range", 8000, "error", 1.0),
        ("prey/decision-local", 8000, "accuracy", -1.0),
        ("shann/snn", 30_000, "reconstruction_mse", 1.0),
    ];
    for (preset, samples, metric, sign) in networks {
        let (network, metrics) =
            trained(preset, json!({ "train.samples": samples, "eval.depths": null }));
        assert_eq!(stressed(&network, json!({})).unwrap(), metrics, "{preset}");
        for stress in [json!({ "eval.noise": 5 }), json!({ "eval.lesion": 1 })] {
            let harm =
                sign * (stressed(&network, stress.clone()).unwrap()[metric] - metrics[metric]);
            assert!(harm > 0.01, "{preset} {stress}: {harm}");
        }
    }
}

#[test]
fn a_shared_network_needs_more_steps_on_larger_boards() {
    let (network, _) = trained("edge/discover", json!({}));
    let error = |set: Value| stressed(&network, set).unwrap()["error"];
    let crowded =
        |depth| json!({ "task.size": 41, "task.generator.seed_rate": 0.1, "net.depth": depth });
    assert!(error(crowded(10)) > 0.01);
    assert_eq!(error(crowded(400)), 0.0);
}

#[test]
fn a_stress_that_the_weights_cannot_take_is_refused() {
    let (dense, _) = trained("edge/deep", json!({ "train.samples": 0 }));
    let faults = [
        (json!({ "task.size": 20 }), "fit only 15×15"),
        (json!({ "net.depth": 3 }), "not recurrent"),
        (json!({ "net.kind": "tied" }), "can change only"),
        (json!({ "eval.lesion": 2 }), "eval.lesion: must be from 0 to 1"),
    ];
    for (stress, expected) in faults {
        let message = stressed(&dense, stress).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_noise_has_unit_deviation() {
    let mut random = Random::new(1, Purpose::Disturbance, 0);
    let draws: Vec<_> = (0..100_000).map(|_| f64::from(random.bell())).collect();
    let moment = |power| draws.iter().map(|draw| draw.powi(power)).sum::<f64>() / 1e5;
    assert!(moment(1).abs() < 0.01 && (moment(2) - 1.0).abs() < 0.02);
}

#[test]
fn tags_are_broken_by_a_path_one_pixel_longer_than_their_steps() {
    let tags =
        |depth| Network::new(brief("edge/tags", json!({ "net.depth": depth })), None).unwrap();
    for depth in [5, 60] {
        let board = Board::from_rows(&hunt(tags(depth)).rows.unwrap()).unwrap();
        assert_eq!(board.on.iter().filter(|&&on| on).count(), depth + 1);
        assert_eq!(LabelledBoard::new(board).length(), depth + 1);
    }
    assert_eq!(hunt(tags(225)), Counterexample { rows: None, chase: None, draws: 4096 });
}

#[test]
fn a_dense_networks_counterexample_is_wrong_and_has_no_pixel_to_spare() {
    let edits = || json!({ "train.samples": 60_000 });
    let (network, _) = trained("edge/deep", edits());
    let board = Board::from_rows(&hunt(trained("edge/deep", edits()).0).rows.unwrap()).unwrap();
    let is_right = |board: &Board| {
        connected_by(&network, board, None) == LabelledBoard::new(board.clone()).connected()
    };
    assert!(!is_right(&board));
    for gone in (0..225).filter(|&pixel| board.on[pixel]) {
        assert!(is_right(&Board::from_fn(board.size, |pixel| board.on[pixel] && pixel != gone)));
    }
}

#[test]
fn a_decision_network_with_too_few_steps_is_broken_by_a_chase() {
    let (network, _) =
        trained("prey/decision-local", json!({ "train.samples": 8000, "net.depth": 4 }));
    let found = hunt(network);
    assert_eq!(found.chase.unwrap().rows, found.rows.unwrap());
}
