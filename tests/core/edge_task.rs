//! The generator, the labels and the ready-made boards.

use crate::support::{experiment, finish, fixture};
use serde_json::json;
use std::collections::HashSet;
use wirelab::grid::{Board, Pattern, read_boards};
use wirelab::random::Purpose;
use wirelab::tasks::BoardStream;
use wirelab::tasks::edge::{EdgeGenerator, EdgeSampler, LabelledBoard, PixelKind};

fn boards(
    generator: EdgeGenerator,
    side: usize,
    seed: u64,
    purpose: Purpose,
    count: u64,
) -> Vec<LabelledBoard> {
    let mut stream = BoardStream::new(EdgeSampler::new(generator, side), seed, purpose);
    (0..count).map(|index| stream.get(index).clone()).collect()
}

fn count(board: &LabelledBoard, kind: PixelKind) -> usize {
    (0..board.size().pixels()).filter(|&pixel| board.kind(pixel) == kind).count()
}

#[test]
fn generated_boards_have_the_papers_mix() {
    let boards = boards(EdgeGenerator::default(), 15, 1, Purpose::Training, 100_000);
    let percent =
        |kind| boards.iter().map(|board| count(board, kind)).sum::<usize>() as f64 / 225_000.0;
    assert!((percent(PixelKind::Path) - 15.9).abs() < 0.2, "{}", percent(PixelKind::Path));
    assert!(
        (percent(PixelKind::Distractor) - 8.25).abs() < 0.2,
        "{}",
        percent(PixelKind::Distractor)
    );
    let long = boards.iter().filter(|board| board.length() > 24).count();
    assert!((6000..8000).contains(&long), "{long}");
    for length in 1..=24 {
        assert!(boards[..1000].iter().filter(|board| board.length() == length).count() <= 40);
    }
}

#[test]
fn the_tag_network_has_the_known_errors_on_100_000_boards() {
    // Steps, then error and path error in percent, each with what sampling allows.
    let known = [
        (2, 13.08, 82.3, 0.01),
        (5, 10.09, 63.48, 0.01),
        (10, 5.43, 34.2, 0.02),
        (15, 2.28, 14.3, 0.03),
        (20, 0.64, 4.04, 0.05),
        (25, 0.127, 0.80, 0.1),
        (30, 0.022, 0.14, 0.25),
    ];
    for (steps, error, path_error, tolerance) in known {
        let result =
            finish(experiment("edge/tags", json!({ "net.depth": steps, "eval.test": 100_000 })));
        for (name, known) in [("error", error), ("path_error", path_error)] {
            let found = 100.0 * result.metrics[name];
            assert!((found / known - 1.0).abs() < tolerance, "{name} at {steps} steps: {found}");
        }
        assert_eq!(result.metrics["distractor_error"] + result.metrics["off_error"], 0.0);
        assert_eq!(result.baselines["tags"].len(), 5);
        for (name, by_tags) in &result.baselines["tags"] {
            assert_eq!(result.metrics[name], *by_tags, "{name}");
        }
        assert!((result.baselines["all_off"]["error"] - 0.159).abs() < 0.002);
        assert!((result.baselines["all_connected"]["error"] - 0.0825).abs() < 0.002);
    }
}

#[test]
fn a_block_does_not_start_with_its_easy_boards() {
    let boards = boards(EdgeGenerator::default(), 15, 1, Purpose::Training, 20_000);
    let mean_length = |part: std::ops::Range<usize>| {
        boards
            .chunks(1000)
            .flat_map(|block| &block[part.clone()])
            .map(LabelledBoard::length)
            .sum::<usize>() as f64
            / 5000.0
    };
    assert!((mean_length(0..250) - mean_length(750..1000)).abs() < 0.5);
}

#[test]
fn seeds_and_purposes_share_no_boards() {
    let mut seen = HashSet::new();
    for (seed, purpose) in [
        (0, Purpose::Training),
        (1, Purpose::Training),
        (0, Purpose::Validation),
        (0, Purpose::Test),
    ] {
        let busy = boards(EdgeGenerator::default(), 15, seed, purpose, 3000).into_iter();
        let mut busy = busy.filter(|board| count(board, PixelKind::Off) < 205);
        assert!(busy.all(|labelled| seen.insert(labelled.board.on)));
    }
}

#[test]
fn settings_that_cannot_fill_the_quotas_still_give_boards() {
    let paper = EdgeGenerator::default();
    let empty = boards(EdgeGenerator { seed_rate: 0.0, ..paper }, 15, 1, Purpose::Training, 1000);
    assert!(empty.iter().all(|board| count(board, PixelKind::Off) == 225));
    let circling = EdgeGenerator { stop: 0.01, left: 0.99, right: 0.0, ..paper };
    for (generator, side) in [(circling, 15), (paper, 3), (paper, 8)] {
        let boards = boards(generator, side, 1, Purpose::Training, 1000);
        assert!(boards.iter().any(|board| count(board, PixelKind::Path) > 0));
    }
}

#[test]
fn labels_match_the_authors() {
    let text = std::fs::read_to_string(fixture("edge-boards.jsonl")).unwrap();
    assert_eq!(read_boards(text.as_bytes()).unwrap().count(), 1000);
    for record in read_boards(text.as_bytes()).unwrap().map(Result::unwrap) {
        let expected =
            Board::from_rows(&record.field::<Vec<String>>("connected", "").unwrap()).unwrap();
        assert_eq!(LabelledBoard::new(record.board().unwrap()).connected(), expected);
    }
}

#[test]
fn ready_made_boards_are_long_at_every_size() {
    for side in [7, 8, 15, 16, 31, 63, 255] {
        for pattern in [Pattern::Spiral, Pattern::Snake] {
            let board = LabelledBoard::new(pattern.draw(side));
            assert_eq!(
                board.length(),
                count(&board, PixelKind::Path),
                "{pattern:?} {side} is one path"
            );
            assert_eq!(count(&board, PixelKind::Distractor), 0);
            assert!(board.length() > side * side / 4, "{pattern:?} {side}");
        }
        let ring = LabelledBoard::new(Pattern::Ring.draw(side));
        assert!(ring.length() > 2 * side && count(&ring, PixelKind::Distractor) > 0, "ring {side}");
    }
}
