//! `docs/results.md`.

use crate::claim::{Claim, Section, VERDICTS, percent, rules, samples, three_digits};
use crate::gallery::Entry;
use crate::runs::Runs;
use serde_json::{Value, json};

/// By task.
pub const DIFFERENCES: [(&str, &[&str]); 3] = [
    (
        "Connectedness",
        &[
            "A walk that starts on a side first steps one pixel inward, and lengths above 24 have no cap. The text has neither, and gives other shares of path and distractors.",
            "Border pixels have no lateral input. Masked networks have no self weight and no output layer, and learn one gain, from 2. So 4,251 and 1,127 parameters are live, where the paper counts 6,075 and 1,350.",
            "Dense networks end with one more dense layer, which the paper's counts omit.",
            "The deep network has skips from the image, from 15 layers.",
        ],
    ),
    (
        "Predator and prey",
        &[
            "The code draws 2 to 4 rectangles with sides up to 7, where the text has 5 and 8.",
            "The code's decision network has sigmoid outputs and hand-derived ranges, where the text has a softmax and a trained 12-step network.",
            "The code counts distances of 0 and 1 as a tie. Only here does wirelab follow the text.",
        ],
    ),
    (
        "Shallow hierarchy",
        &[
            "The activation, the sigmoid decoder, the optimiser and both budgets are only in the code. It scores its classifiers on the test images, and has no validation set.",
            "Neither text nor code says how importance was measured. Ours is the mean size of a unit's gradient at the input, and the border is all but the central 14×14 pixels.",
        ],
    ),
];

fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let head =
        [headings.iter().map(|&text| text.into()).collect(), vec!["---".into(); headings.len()]];
    head.into_iter().chain(rows).map(line).collect()
}

fn word(value: impl serde::Serialize) -> String {
    json!(value).as_str().unwrap_or_default().into()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(word).collect()
}

fn row(claim: &Claim) -> Vec<String> {
    let source =
        if claim.source.is_empty() { String::new() } else { format!(" ({})", claim.source) };
    vec![
        format!("{}{source}", claim.claim),
        claim.paper.clone(),
        claim.command.as_ref().map_or(claim.ours.join("<br>"), |command| format!("`{command}`")),
        claim.paper_budget.clone(),
        claim.our_budget.clone(),
        word(claim.rule),
        format!("**{}**", claim.verdict),
    ]
}

pub fn write(sections: &[Section], learned: &Value, gallery: &[Entry], runs: &Runs) -> String {
    let claims = sections.iter().map(|Section { title, claims }| {
        let headings =
            ["claim", "paper", "ours", "paper's budget", "our budget", "rule", "verdict"];
        format!("## {title}\n\n{}", table(&headings, claims.iter().map(row)))
    });
    let differences =
        DIFFERENCES.map(|(task, points)| format!("**{task}**\n\n- {}\n", points.join("\n- ")));
    let network = |Entry { name, metric, value, samples: count, .. }: &Entry| {
        let format = if *metric == "reconstruction_mse" { three_digits } else { percent };
        vec![format!("`{name}`"), samples(*count), format!("`{metric}` {}", format(*value))]
    };
    let studies = runs.listing().into_iter().map(|study| {
        let minutes = study.minutes.map_or("not run".into(), |minutes| minutes.to_string());
        vec![format!("`{}`", study.name), study.title.into(), minutes]
    });
    format!(
        "# Results

`./build.sh results` writes this file, and the site's Results page, from the runs in `results/runs/`.

{VERDICTS} A budget is seeds × training samples in each.

{rules}
{claims}
## Learned rules

{learned}
{caveats}

## Where the papers' text and code differ

The code produced the published figures, so wirelab follows it.

{differences}
## The gallery

Each is the best seed of its cell, at `dist/gallery/NAME.safetensors`.

{gallery}
## The studies

`./build.sh results NAME…` runs `results/studies/NAME.json` on all cores, and goes on after an interruption.
On `simd` it gives the committed hashes. Recipes were chosen with other seeds and other held-out boards.
The minutes are on the clock, on one virtual core of an AMD EPYC (Zen 4 or 5). Those of `dense-5`, `dense-15`,
`dense-long` and the examples are from machines that were busy with other work, which made them up to three times as long.

{studies}",
        rules = table(&["rule", "holds if"], rules().map(|(rule, text)| vec![word(rule), text.into()])),
        claims = claims.collect::<Vec<_>>().join("\n"),
        learned = table(&Vec::from_iter(texts(&learned["headings"]).iter().map(String::as_str)), learned["rows"].as_array().into_iter().flatten().map(texts)),
        caveats = word(&learned["caveats"]),
        differences = differences.join("\n"),
        gallery = table(&["network", "training samples", "on the test set"], gallery.iter().map(network)),
        studies = table(&["study", "runs", "minutes"], studies),
    )
}
