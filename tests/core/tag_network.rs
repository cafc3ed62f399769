//! The hand-derived network against breadth-first search, and its three inequalities.

use crate::support::{any_board, connected_by, experiment, seeded};
use proptest::prelude::*;
use serde_json::json;
use wirelab::grid::{Board, Pattern, Size};
use wirelab::inspect::{EdgeScene, Network};
use wirelab::tags::TagReading;
use wirelab::tasks::edge::LabelledBoard;

fn tags(weights: serde_json::Value) -> Network {
    Network::new(experiment("edge/tags", json!({ "net.tags": weights })), None).unwrap()
}

fn reading(weights: serde_json::Value) -> TagReading {
    EdgeScene::new(tags(weights), Board::empty(Size::square(5))).unwrap().reading().unwrap()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn settled_it_equals_breadth_first_search(board in any_board(40)) {
        prop_assert_eq!(connected_by(&tags(json!({})), &board, None), LabelledBoard::new(board).connected());
    }

    #[test]
    fn each_step_tags_one_pixel_further(board in any_board(20), steps in 0..25usize) {
        let found = connected_by(&tags(json!({})), &board, Some(steps as u64)).on;
        prop_assert_eq!(found, LabelledBoard::new(board).tagged_within(steps).collect::<Vec<_>>());
    }

    #[test]
    fn any_weights_that_meet_the_inequalities_work(
        board in any_board(15), w in 0.1..0.4f64, alpha in 0.7..1.5f64, share in 0.1..0.9f64,
    ) {
        let weights = json!({ "w": w, "alpha": alpha, "b": (2.0 + 2.0 * share) * w - alpha, "beta": 1000 });
        let inequalities = reading(weights.clone()).inequalities;
        prop_assume!(inequalities.iter().all(|one| one.holds == 1.0 && one.value.abs() > 0.01));
        prop_assert_eq!(connected_by(&tags(weights), &board, None), LabelledBoard::new(board).connected());
    }
}

#[test]
fn it_follows_the_longest_spiral_to_its_end() {
    let board = Pattern::Spiral.draw(255);
    assert_eq!(connected_by(&tags(json!({})), &board, None), board);
}

#[test]
fn breaking_each_inequality_breaks_the_answer_in_its_own_way() {
    let board = Board::from_rows(&[".......", "####...", ".#.#...", ".###.#.", "......."]).unwrap();
    let cases = [
        (json!({ "b": -0.6 }), 0, [".......", "#......", ".......", ".......", "......."]),
        (
            json!({ "alpha": 2, "b": -0.5 }),
            1,
            [".......", "####...", ".#.#...", ".###.#.", "......."],
        ),
        (
            json!({ "alpha": 0.7, "b": -0.1 }),
            2,
            [".......", "####...", ".###...", ".###...", "......."],
        ),
    ];
    for (weights, broken, expected) in cases {
        let holds = reading(weights.clone()).inequalities.map(|inequality| inequality.holds);
        assert_eq!(holds, std::array::from_fn(|index| f64::from(index != broken)));
        assert_eq!(connected_by(&tags(weights), &board, None).to_rows(), expected);
    }
}

#[test]
fn the_reading_gives_back_the_papers_weights() {
    let TagReading { mean, inequalities } = reading(json!({}));
    let found = [mean.w, mean.alpha, mean.b, mean.beta]
        .into_iter()
        .chain(inequalities.map(|one| one.value));
    for (found, expected) in found.zip([0.25, 1.0, -0.15, 20.0, 0.35, -0.15, -0.15]) {
        assert!((found - expected).abs() < 1e-6, "{found} for {expected}");
    }
    assert_eq!(
        reading(json!({ "w": -0.25, "alpha": -1, "b": 0.15, "beta": -20 })),
        reading(json!({}))
    );
}
