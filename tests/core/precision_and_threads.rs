//! What makes dense networks fast must change their results only as far as it says.

use crate::support::{assert_close, brief, experiment, finish, largest, random_batch, timeless};
use serde_json::json;
use wirelab::engine::{Engine, EngineKind, Job, Precision, Read, State, on_threads};
use wirelab::experiment::Recipe;
use wirelab::net::Layout;
use wirelab::train::Timetable;

#[test]
fn any_number_of_threads_gives_the_same_result() {
    let cases = [
        (
            "edge/input-augmented",
            json!({ "net.depth": 3, "train.samples": 1500, "train.batch": 300 }),
        ),
        ("edge/tied", json!({ "recipe": "paper", "net.depth": 3, "train.samples": 900 })),
        ("shann/shann", json!({ "train.samples": 1000, "train.batch": 128 })),
        (
            "rule/maze",
            json!({ "train.samples": 2000, "train.batch": 256, "train.attempts": 2, "eval.larger": null }),
        ),
    ];
    for (preset, edits) in cases {
        let on = |threads| {
            timeless(json!(on_threads(threads, || finish(brief(preset, edits.clone()))).unwrap()))
        };
        let alone = on(1);
        assert_eq!((on(2), on(5)), (alone.clone(), alone), "{preset}");
    }
}

#[test]
fn in_integers_gradients_are_near_the_oracles_and_answers_are_those_of_floats() {
    for preset in ["edge/deep", "edge/input-augmented", "edge/tied"] {
        let run = experiment(preset, json!({ "task.size": 7, "net.depth": 4, "train.batch": 40 }));
        assert_eq!(run.train.precision, Some(Precision::Int16));
        let (wiring, forward) = (run.wiring(), Job::Forward { depth: 4, read: Read::Output });
        let (state, batch) =
            (State::fresh(Layout::of(&wiring).initial_weights(1)), random_batch(&wiring, 40, 4, 0));
        let start = |kind: EngineKind, learning| kind.start(&wiring, learning, &state).unwrap();
        let answer = |mut engine: Box<dyn Engine>| {
            engine.run(forward, &batch).map(|_| engine.output().to_vec()).unwrap()
        };
        assert_eq!(
            answer(start(EngineKind::Simd, run.learning())),
            answer(start(EngineKind::Simd, None))
        );
        let [found, exact] = [EngineKind::Simd, EngineKind::Candle].map(|kind| {
            let mut engine = start(kind, run.learning());
            engine.run(Timetable::of(&run).job(0), &batch).unwrap();
            engine.gradients().unwrap()
        });
        for parameter in Layout::of(&wiring).parameters {
            let (found, exact) = (&found[parameter.range()], &exact[parameter.range()]);
            assert_close(found, exact, 3e-3 * largest(exact), &parameter.name);
        }
    }
}

#[test]
fn an_experiment_in_floats_keeps_its_recipe_and_its_study_stays_in_floats() {
    let sweep = json!({ "net.kind": ["deep", "tied"], "with": { "recipe": "quick" } });
    for precision in [None, Some(Precision::Int16)] {
        let study =
            experiment("edge/deep", json!({ "train.precision": precision, "study.sweep": sweep }));
        assert_eq!(Recipe::of(&study), Some(Recipe::Quick));
        let cells = study.cells().unwrap();
        assert_eq!(
            Vec::from_iter(cells.iter().map(|cell| cell.experiment.train.precision)),
            [precision; 2]
        );
    }
    assert_eq!(experiment("edge/deep", json!({ "recipe": "paper" })).train.precision, None);
}
