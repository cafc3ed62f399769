//! The perceptron and the pyramid, against breadth-first search.

use crate::support::{any_board, seeded};
use proptest::prelude::*;
use std::sync::LazyLock;
use wirelab::grid::{Board, Pattern, Size};
use wirelab::tags::{Perceptron, Pyramid, hidden_units, magnitude};
use wirelab::tasks::edge::LabelledBoard;

/// From 1×1.
static PERCEPTRONS: LazyLock<Vec<Perceptron>> =
    LazyLock::new(|| (1..=7).map(|side| Perceptron::build(side).unwrap()).collect());

fn by_search(board: &Board) -> Vec<bool> {
    LabelledBoard::new(board.clone()).connected().on
}

fn by_perceptron(board: &Board) -> Vec<bool> {
    let answer = PERCEPTRONS[board.size.rows - 1].answer(board).unwrap();
    answer.firing.iter().map(|&units| units > 0).collect()
}

fn by_pyramid(board: &Board) -> Vec<bool> {
    Pyramid::on(board).levels[0].tagged_at.iter().map(Option::is_some).collect()
}

#[test]
fn both_equal_search_on_every_4_by_4_board() {
    for bits in 0..1 << 16 {
        let board = Board::from_fn(Size::square(4), |pixel| bits >> pixel & 1 == 1);
        let expected = by_search(&board);
        assert_eq!(by_perceptron(&board), expected, "{bits:016b}");
        assert_eq!(by_pyramid(&board), expected, "{bits:016b}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_perceptron_equals_search(side in 1..=7usize, on in prop::collection::vec(prop::bool::weighted(0.55), 49)) {
        let board = Board::from_fn(Size::square(side), |pixel| on[pixel]);
        prop_assert_eq!(by_perceptron(&board), by_search(&board));
    }

    #[test]
    fn the_pyramid_equals_search_and_is_never_slower_than_tags(board in any_board(60)) {
        prop_assert_eq!(by_pyramid(&board), by_search(&board));
        let pyramid = Pyramid::on(&board);
        prop_assert!(pyramid.steps <= pyramid.plain_steps);
        prop_assert_eq!(pyramid.levels.last().unwrap().tagged_at.len(), 1);
    }
}

#[test]
fn the_count_is_that_of_the_units_built() {
    for (side, perceptron) in (1..).zip(PERCEPTRONS.iter()) {
        let built = perceptron.answer(&Board::empty(Size::square(side))).unwrap().units;
        assert_eq!(hidden_units(side), built as u128, "{side}");
    }
    // Eight border pixels, and four ways out from the middle.
    assert_eq!(hidden_units(3), 12);
}

#[test]
fn a_perceptron_too_large_is_refused_with_its_size() {
    let refusal = |side| Perceptron::build(side).err().unwrap().to_string();
    assert!(refusal(8).contains(&format!("has {} hidden units", hidden_units(8))));
    assert!(
        refusal(15).contains(&format!("about 10^{:.0} hidden", magnitude(15))),
        "{}",
        refusal(15)
    );
    assert!((magnitude(12) - (hidden_units(12) as f64).log10()).abs() < 0.05);
}

#[test]
fn the_pyramid_crosses_open_regions_in_few_steps_but_not_a_spiral() {
    let open = Pyramid::on(&Pattern::Block.draw(81));
    assert_eq!((open.plain_steps, open.steps), (158, 9));
    let spiral = Pyramid::on(&Pattern::Spiral.draw(81));
    assert!(spiral.steps > 1000, "{}", spiral.steps);
}
