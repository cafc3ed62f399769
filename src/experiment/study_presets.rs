//! The studies among the presets, each as changes to a single run's.

use super::Experiment;
use serde_json::{Value, json};

fn study(changes: Value) -> Experiment {
    // Choosing among trials takes more validation boards than drawing one curve does.
    let eval = [("eval.validation".to_owned(), json!(2000)), ("eval.points".to_owned(), json!(10))];
    let for_boards = changes["preset"] != "shann/shann";
    Experiment::resolve(&changes, if for_boards { &eval } else { &[] })
        .expect("a test resolves every preset")
}

pub fn seeds() -> Experiment {
    study(json!({ "preset": "edge/discover", "study": { "seeds": 5 } }))
}

pub fn trade_off() -> Experiment {
    study(json!({
        "preset": "edge/input-augmented",
        "train.samples": 200_000,
        "eval.test": 10_000,
        "study": {
            "seeds": 2,
            "sweep": [
                { "net.kind": "deep", "net.depth": [2, 5] },
                { "net.kind": "input-augmented", "net.depth": [2, 5] },
                {
                    "net.kind": "neighbours",
                    "net.depth": [2, 5, 10, 20, 30],
                    "with": { "recipe": "final", "train.samples": 64_000 },
                },
            ],
        },
    }))
}

pub fn search() -> Experiment {
    study(json!({
        "preset": "edge/deep",
        "recipe": "paper",
        "train.samples": 100_000,
        "study": { "seeds": 4, "search": { "trials": 24 } },
    }))
}

pub fn paper() -> Experiment {
    study(json!({
        "preset": "edge/deep",
        "recipe": "paper",
        "study": {
            "seeds": 50,
            "search": {},
            "sweep": {
                "net.kind": ["deep", "input-augmented", "tied"],
                "net.depth": [2, 3, 5, 10, 15, 20, 25, 30],
                "with": {},
            },
        },
    }))
}

pub fn ranges() -> Experiment {
    study(
        json!({ "preset": "prey/range", "study": { "seeds": 3, "sweep": { "net.depth": [7, 10, 12] } } }),
    )
}

pub fn shallow_units() -> Experiment {
    study(json!({
        "preset": "shann/shann",
        "study": { "seeds": 5, "sweep": { "net.shann.d_in": [0, 4, 8, 12, 16, 20, 24, 28, 32] } },
    }))
}
