//! Reading a network's rule, recording its units, and silencing them.

use crate::cli::{stdout, values, wirelab};
use crate::support::{any_board, brief, experiment, seeded, start};
use proptest::prelude::*;
use serde_json::{Value, json};
use wirelab::engine::watch::{Until, Watch};
use wirelab::engine::{Batch, Engine, Job, Read, SimdEngine, State};
use wirelab::files::Array;
use wirelab::grid::{Board, UNREACHED, distances};
use wirelab::inspect::{ActivityScene, Explanation, Network, Verdict, differences, table_in_words};
use wirelab::net::Layout;
use wirelab::tasks::edge::input_planes;

fn trained(preset: &str, edits: Value) -> Network {
    let mut experiment = brief(preset, edits);
    experiment.eval.larger = None;
    let mut run = start(experiment.clone());
    run.finish().unwrap();
    Network::new(experiment, Some(run.weights().unwrap())).unwrap()
}

fn tags() -> Network {
    Network::new(experiment("edge/tags", json!({})), None).unwrap()
}

fn scene(network: &Network, preparation: Value) -> ActivityScene {
    ActivityScene::new(network, &serde_json::from_value(preparation).unwrap()).unwrap()
}

fn marks(network: &Network, preparation: Value) -> String {
    scene(network, preparation).frame(usize::MAX).0.marks.iter().map(u8::to_string).collect()
}

#[test]
fn the_table_agrees_with_the_network_and_its_sentences_give_the_known_rule() {
    for (preset, sentence) in [
        ("rule/maze", "An open pixel stays on while at least two neighbours are on"),
        ("rule/trace", "An open pixel turns on when at least one neighbour is on"),
        ("edge/discover", "A filled pixel turns on when at least one neighbour is on"),
        ("rule/parity", "A mark is on when the pixel to the left is off"),
    ] {
        let read = trained(preset, json!({})).explain(None).unwrap();
        assert!(read.agreement >= 0.99 && read.boards == 1000, "{preset}: {}", read.note);
        assert!(read.sentences.iter().any(|it| it.starts_with(sentence)), "{:?}", read.sentences);
    }
}

#[test]
fn a_changed_row_changes_the_sentences_and_the_board() {
    let network = tags();
    let own = network.explain(None).unwrap();
    let read = own.table.clone();
    let mut table = read.clone();
    let is_changed = |row: &&mut wirelab::inspect::TableRow| {
        row.pixel == "a filled pixel" && row.own == [false] && row.neighbours == [1]
    };
    table.iter_mut().find(is_changed).unwrap().next = vec![false];
    let sentences = table_in_words(&network.experiment, &table).unwrap().join(" ");
    assert!(sentences.contains("turns on when at least two neighbours are on"), "{sentences}");
    let changed = Explanation { table: table.clone(), ..own.clone() };
    let diagonal = Explanation { offsets: vec![(-1, -1), (-1, 1), (1, -1), (1, 1)], ..own.clone() };
    assert_eq!(
        [&own, &changed, &diagonal].map(|other| differences(&own, other)),
        [Some(0), Some(1), None]
    );
    let run = |table| {
        marks(
            &network,
            json!({ "board": { "rows": ["....", "###.", "...."] }, "table": table, "runs_table": true }),
        )
    };
    assert_eq!([run(&read), run(&table)], ["000011100000", "000010000000"]);
    // No empty pixel is ever on, so training cannot have shown what one would then do.
    let is_impossible =
        |row: &&wirelab::inspect::TableRow| row.pixel == "an empty pixel" && row.own == [true];
    assert_eq!(
        read.iter().filter(is_impossible).map(|row| row.seen).collect::<Vec<_>>(),
        [false; 5]
    );
}

#[test]
fn no_rule_is_claimed_of_an_untrained_network_or_a_dense_one() {
    for preset in ["rule/maze", "rule/trace", "edge/discover"] {
        let read =
            Network::new(experiment(preset, json!({})), None).unwrap().explain(None).unwrap();
        assert_eq!(
            (read.verdict, read.sentences.len(), read.table.len()),
            (Verdict::NotLearned, 0, 0)
        );
    }
    let dense = Network::new(experiment("edge/deep", json!({})), None).unwrap();
    assert!(dense.explain(None).unwrap_err().to_string().contains("has no local rule"));
}

#[test]
fn a_network_that_is_more_than_its_table_gets_no_story() {
    // A count of 24 neighbours says too little, and their patterns are too many to list.
    let read = trained("edge/discover-square", json!({})).explain(None).unwrap();
    assert_eq!(read.verdict, Verdict::NotSimple, "{}", read.note);
    assert!(read.sentences.is_empty() && read.agreement < 0.99);
}

#[test]
fn the_command_explains_a_checkpoint_and_compares_two() {
    let folder = tempfile::tempdir().unwrap();
    for seed in [1, 2] {
        stdout(
            folder.path(),
            &format!("run edge/discover --set seed={seed} --set eval.test=9 --out {seed}"),
            "",
        );
    }
    let printed =
        stdout(folder.path(), "explain 1/model.safetensors --against 2/model.safetensors", "");
    let read = &values(&printed)[0];
    assert_eq!((&read["agreement"], &read["same_rule"]), (&json!(1.0), &json!(true)));
    assert!(read["table"][0]["next"].is_array() && read["sentences"][0].is_string());
    assert_eq!(wirelab(folder.path(), "explain 1/result.json", "").status.code(), Some(2));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_latency_of_tags_is_breadth_first_distance_around_any_lesion(board in any_board(20), every in 3..40usize) {
        let silenced: Vec<_> = (0..board.size.pixels()).step_by(every).skip(1).collect();
        let is_open = |pixel| board.on[pixel] && !silenced.contains(&pixel);
        let moves = distances(board.size, is_open, board.size.border());
        let expected: Vec<_> = moves.iter().map(|&it| if it == UNREACHED { 0 } else { u32::from(it) + 1 }).collect();
        let preparation = json!({ "board": { "rows": board.to_rows() }, "silenced": silenced });
        prop_assert_eq!(scene(&tags(), preparation).population().unwrap().latencies, expected);
    }
}

#[test]
fn the_components_are_those_of_a_wave_along_a_line() {
    // Of n units that switch on one after another, component k has a variance in proportion to
    // 1 / sin²(kπ / 2(n + 1)).
    let network = Network::new(
        experiment("edge/tags", json!({ "net.depth": 9, "eval.settle": false })),
        None,
    )
    .unwrap();
    let rows = ["..........", "#########.", ".........."];
    let population = scene(&network, json!({ "board": { "rows": rows } })).population().unwrap();
    let variance = |k: usize| (k as f64 * std::f64::consts::PI / 20.0).sin().powi(-2);
    let shares: Vec<_> = population.components.iter().map(|component| component.share).collect();
    assert_eq!(shares.len(), 3);
    for (index, share) in shares.iter().enumerate() {
        let expected = variance(index + 1) / (1..10).map(variance).sum::<f64>();
        assert!((share - expected).abs() < 1e-3, "{shares:?}");
    }
    let onsets = population.raster.iter().map(|row| row.iter().position(|&level| level > 127));
    assert!(onsets.eq((1..10).map(Some)));
}

#[test]
fn noisy_activity_is_the_same_in_any_order_and_in_both_files() {
    let noisy =
        || scene(&tags(), json!({ "board": { "rows": ["....", "###.", "...."] }, "noise": 1.0 }));
    let (shape, activity) = noisy().activity().unwrap();
    let mut sought = noisy();
    let backwards: Vec<_> = (0..shape[0]).rev().map(|step| sought.frame(step).0.marks).collect();
    let rounded = activity.iter().map(|&value| u8::from(value > 0.0));
    assert!(rounded.eq(backwards.into_iter().rev().flatten()));
    assert_ne!(
        activity,
        scene(&tags(), json!({ "board": { "rows": ["....", "###.", "...."] } }))
            .activity()
            .unwrap()
            .1
    );

    assert_eq!(Array::from_npy("activity", sought.npy().unwrap()).unwrap().shape, shape);
    let csv = String::from_utf8(sought.csv().unwrap()).unwrap();
    let line: Vec<_> = csv.lines().nth(7).unwrap().split(',').collect();
    assert_eq!(line[..3], ["0", "1", "2"]);
    assert!(
        line[4..]
            .iter()
            .map(|it| it.parse::<f32>().unwrap())
            .eq(activity[6..].iter().step_by(12).copied())
    );
}

#[test]
fn a_silenced_start_spreads_nothing() {
    let ranges = Network::new(experiment("prey/tags", json!({})), None).unwrap();
    let board = json!({ "rows": ["...", "...", "..."], "prey": [0, 0], "shelter": [0, 1], "predators": [[2, 2]] });
    let run = |silenced: &[usize]| marks(&ranges, json!({ "board": board, "silenced": silenced }));
    assert_eq!([run(&[]), run(&[8])], ["111111111", "000000000"]);
}

#[test]
fn a_tied_layer_among_others_is_watched_to_the_engines_answer() {
    let layer = |kind| json!({ "kind": kind, "parts": [{ "paths": [{ "offsets": [[0, 0], [0, 1]], "bias": true }] }] });
    let blocks = ["layer", "tied", "layer", "readout"].map(layer);
    let edits = json!({ "net.kind": "custom", "net.wiring": { "start": "image", "blocks": blocks }, "net.depth": 3, "train.optimiser": "adam" });
    let wired = experiment("edge/deep", edits);
    let board = Board::from_rows(&["##..", ".#.#", "...#"]).unwrap();
    let (wiring, weights) =
        (wired.wiring_at(board.size), Layout::of(&wired.wiring()).initial_weights(1));
    let (mut engine, mut batch) =
        (SimdEngine::new(&wiring, None, &State::fresh(weights.clone())), Batch::new(&wiring, 1, 3));
    batch.set_input(0, 0, input_planes(&board));
    batch.count = 1;
    engine.run(Job::Forward { depth: 3, read: Read::Output }, &batch).unwrap();
    let mut watch =
        Watch::of_planes(&wiring, &weights, &input_planes(&board), Until::Step(3)).unwrap();
    assert_eq!(watch.finish(), batch.lane(engine.output(), 0).collect::<Vec<_>>());
}
