//! The chase generator, and the hand-derived solution against search.

use crate::cli::{stdout, values, wirelab};
use crate::support::{any_board, experiment, finish, fixture, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::path::Path;
use wirelab::inspect::{ChaseScene, Network};
use wirelab::random::Purpose;
use wirelab::tasks::BoardStream;
use wirelab::tasks::prey::{Chase, Decision, PreyGenerator, PreySampler, Race};

fn draw(sampler: PreySampler, count: u64) -> Vec<(Chase, Race)> {
    let mut stream = BoardStream::new(sampler, 1, Purpose::Training);
    (0..count).map(|index| stream.get(index).clone()).collect()
}

#[test]
fn the_generators_statistics_are_those_of_the_authors_code() {
    let share = |boards: &[(Chase, Race)], of: fn(&(Chase, Race)) -> f64| {
        boards.iter().map(of).sum::<f64>() / boards.len() as f64
    };
    let barrier = |(chase, _): &(Chase, Race)| {
        chase.barriers.on.iter().filter(|&&barrier| barrier).count() as f64 / 400.0
    };
    let runs = |(_, race): &(Chase, Race)| f64::from(race.decision() == Decision::Run);
    let dropped = |(_, race): &(Chase, Race)| f64::from(race.prey.or(race.predators).is_none());
    let late = |(_, race): &(Chase, Race)| {
        f64::from([race.prey, race.predators].into_iter().flatten().all(|moves| moves > 15))
    };
    let drawn = draw(PreySampler::any(PreyGenerator::default(), 20), 40_000);
    let kept = draw(PreySampler::balanced(PreyGenerator::default(), 20), 40_000);
    let figures = [
        ("barrier", share(&drawn, barrier), 0.23),
        ("run as drawn", share(&drawn, runs), 0.22),
        ("dropped", share(&drawn, dropped), 0.05),
        ("run after the cap", share(&kept, runs), 0.45),
        ("nobody within 15 steps", share(&kept, late), 0.074),
    ];
    println!("{figures:?}");
    assert!(figures.iter().all(|(_, found, known)| (found - known).abs() < 0.01), "{figures:?}");
    assert_eq!(share(&kept, dropped), 0.0);
}

#[test]
fn extreme_generator_settings_still_give_valid_chases() {
    let base = PreyGenerator::default();
    for (generator, side) in [
        (PreyGenerator { growth: 1.0, predators: 8, ..base }, 4),
        (PreyGenerator { growth: 1.0, predators: 0, min_side: 7, ..base }, 9),
        (PreyGenerator { min_rectangles: 0, max_rectangles: 0, answer_cap: 0.5, ..base }, 5),
    ] {
        for (mut chase, _) in draw(PreySampler::balanced(generator, side), 1000) {
            let pieces = [chase.prey, chase.shelter].into_iter().chain(chase.predators.clone());
            assert!(pieces.into_iter().all(|pixel| !chase.barriers.on[pixel]));
            chase.predators.sort_unstable();
            chase.predators.dedup();
            assert_eq!(chase.predators.len() as u64, generator.predators);
        }
    }
}

fn solved(boards: &str, flags: &str) -> Vec<Value> {
    values(&stdout(Path::new("."), &format!("solve - {flags}"), boards))
}

#[test]
fn solve_decides_the_reference_and_generated_boards_whatever_their_labels_say() {
    let reference = std::fs::read_to_string(fixture("prey-boards.jsonl")).unwrap();
    let generated = stdout(Path::new("."), "generate prey --count 200 --seed 2 --size 31", "");
    for labelled in [reference, generated] {
        assert_eq!(solved(&labelled.replace("\"run\"", "\"hide\""), ""), values(&labelled));
    }
}

#[test]
fn the_circuit_decides_the_edge_cases() {
    let corridor = |row: &str, prey: u8, predators: &[u8], shelter: u8, flags: &str| {
        let predators: Vec<_> = predators.iter().map(|column| [0, *column]).collect();
        let board = json!({ "rows": [row], "prey": [0, prey], "predators": predators, "shelter": [0, shelter] });
        solved(&board.to_string(), flags)[0]["decision"].clone()
    };
    assert_eq!(corridor(".....", 0, &[4], 2, ""), "hide", "a tie");
    assert_eq!(corridor("......", 0, &[5], 2, ""), "run", "one move ahead");
    assert_eq!(corridor("......", 0, &[5], 2, "--steps 1"), "hide", "out of time");
    assert_eq!(corridor(".#...", 0, &[], 2, ""), "hide", "walled off");
    assert_eq!(corridor("....#.", 0, &[5], 3, ""), "run", "the predator is walled off");
    assert_eq!(corridor("...", 0, &[], 2, ""), "run", "no predators");
    assert_eq!(corridor("..", 0, &[1], 0, "--steps 0"), "run", "already there");
    assert_eq!(corridor(".", 0, &[0], 0, ""), "hide", "all on one pixel");
}

#[test]
fn a_bad_chase_is_refused_with_its_line_and_cause() {
    let good =
        json!({ "rows": ["..#", "..."], "prey": [0, 0], "predators": [[1, 2]], "shelter": [1, 0] });
    for (field, value, cause) in [
        ("prey", json!([0, 2]), "prey: the prey at [0, 2] is on a barrier"),
        ("predators", json!([[1, 1], [0, 2]]), "the predator at [0, 2] is on a barrier"),
        ("shelter", json!([0, 2]), "the shelter at [0, 2] is on a barrier"),
        ("shelter", json!(null), "the board has no shelter"),
        ("shelter", json!([2, 0]), "off the 2×3 board"),
        ("prey", json!([-1, 0]), "prey: must be one [row, column]"),
        ("predators", json!([1, 2]), "predators: must be a list of [row, column]"),
    ] {
        let mut bad = good.clone();
        bad[field] = value;
        let output = wirelab(Path::new("."), "solve -", &format!("{good}\n{bad}"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains("line 2") && message.contains(cause), "{message}");
        assert_eq!(output.status.code(), Some(2));
    }
}

#[test]
fn the_circuits_preset_is_always_right_and_is_not_with_few_steps() {
    let accuracy = |edits| finish(experiment("prey/tags", edits)).metrics["accuracy"];
    assert_eq!(accuracy(json!({ "eval.test": 2001 })), 1.0);
    assert!((0.7..0.9).contains(&accuracy(json!({ "eval.test": 2001, "net.depth": 7 }))));
}

/// Small and crowded, so that ties, walls and coinciding pieces are all common.
fn any_chase() -> impl Strategy<Value = Chase> {
    let picks = proptest::collection::vec(any::<prop::sample::Index>(), 2..6);
    (any_board(8), picks).prop_map(|(mut barriers, picks)| {
        barriers.on.iter_mut().for_each(|barrier| *barrier = !*barrier);
        let pixels: Vec<_> = picks.iter().map(|pick| pick.index(barriers.on.len())).collect();
        pixels.iter().for_each(|&pixel| barriers.on[pixel] = false);
        Chase { barriers, prey: pixels[0], shelter: pixels[1], predators: pixels[2..].to_vec() }
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn ranges_circuit_and_territory_agree_with_search_at_every_shelter(chase in any_chase()) {
        let network = Network::new(experiment("prey/tags", json!({})), None)?;
        let mut scene = ChaseScene::new(&network, chase.clone(), None)?;
        for step in 0..=scene.last_step() {
            prop_assert!(scene.frame(step).wrong.is_empty());
        }
        let territory = scene.overview().territory;
        for shelter in (0..territory.len()).filter(|&pixel| !chase.barriers.on[pixel]) {
            let moved = Chase { shelter, ..chase.clone() };
            let answer = moved.race().decision();
            prop_assert_eq!(territory[shelter].unwrap_or(Decision::Hide), answer);
            prop_assert_eq!(ChaseScene::new(&network, moved, None)?.decision(), answer);
        }
    }
}

#[test]
fn a_result_says_when_its_boards_could_not_be_balanced() {
    let notes = |predators: u64| {
        let edits = serde_json::json!({ "task.generator.predators": predators, "eval": { "validation": 1, "test": 1000 } });
        crate::support::finish(crate::support::experiment("prey/tags", edits)).notes.concat()
    };
    assert!(notes(100).contains("answer_cap"));
    assert_eq!(notes(3), "");
}
