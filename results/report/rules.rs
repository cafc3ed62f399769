//! The learned maze rule beside the published networks.

use crate::claim::samples;
use serde_json::{Value, json};
use wirelab::experiment::{Experiment, presets};
use wirelab::files::{Array, Values};
use wirelab::inspect::{Answerer, Network};
use wirelab::train::Run;

/// Ours is the run of `rule/maze`.
pub fn comparison() -> Value {
    let mut run = presets::find("rule/maze").and_then(Run::new).expect("it is a preset");
    let result = run.finish().expect("a preset runs");
    let weights = run.weights().expect("it ran on the CPU");
    let experiment = Experiment::of_boards("maze", 2026.into(), Some(201.into()), Vec::new())
        .expect("it is valid");
    let network = Network::new(result.experiment, Some(weights)).expect("they are its own");
    let [inputs, targets] = experiment.generated_arrays(100, &|_, _| Ok(())).expect("they are few");
    let inputs =
        Array::from_npy("mazes", inputs.to_npy().expect("it is in memory")).expect("it is whole");
    let answered = Answerer::new(network, None)
        .and_then(|mut it| it.answer_array("mazes".into(), inputs, &|_, _| Ok(())));
    let (Values::Bytes(answers), Values::Bytes(targets)) =
        (answered.expect("they are mazes").0.values, targets.values)
    else {
        panic!("a maze's answer is 0 or 1")
    };
    let solved = answers
        .chunks(201 * 201)
        .zip(targets.chunks(201 * 201))
        .filter(|(ours, true_one)| ours == true_one)
        .count();
    json!({
        "headings": ["Network", "Weights", "Training", "Mazes of 201×201 solved"],
        "rows": [
            ["wirelab's rule/maze", result.parameters.to_string(), format!("{} mazes of up to 9×9, in seconds on one core", samples(result.samples)), format!("{solved} of 100")],
            ["Reasoning with Neural Cellular Automata (Etcheverry et al., 2026)", "about 10,000", "about 3 minutes on a TPU", "100%; 97 and 98% in a replication"],
            ["Deep Thinking (Bansal et al., 2022)", "783,504", "50 epochs on a GPU", "74%, as quoted by Etcheverry et al."],
        ],
        "caveats": "Only the first row is our own measurement. Apart from the 783,504, the published figures are second-hand, from a public replication (JorisViaudQuantAI/NCAs) and from notes on the paper. The comparison is loose: both train on other encodings of the mazes, and our network treats the four directions alike by design, where Etcheverry's learns that from turned and mirrored boards. That such networks learn to fill dead ends was shown by Knutson et al. (2024).",
    })
}
