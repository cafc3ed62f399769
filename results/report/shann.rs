//! López, Massmann and Triesch. Their text has no numbers, so every claim is a comparison.

use crate::claim::{Budget, CONTROL, Claim, Rule, Said, all, percent, points, three_digits};
use crate::importance;
use crate::link::Link;
use crate::runs::{Cell, Runs, Sample};
use wirelab::study::Trial;

fn said(source: &'static str, claim: &str) -> Said {
    Said {
        source,
        claim: claim.into(),
        paper: "claimed".into(),
        budget: Some(Budget(1_600_000, 5)),
    }
}

pub fn network(runs: &Runs, depth: u64, width: u64, d_in: u64) -> Cell<'_> {
    runs.cell("shann", |run| {
        run.net.depth == depth
            && run.net.shann.is_some_and(|net| (net.width, net.d_in) == (width, d_in))
    })
}

#[derive(Clone, Copy)]
enum Score {
    Error(fn(&Trial) -> f64),
    Accuracy(&'static str),
}

/// Whether the first is better than the second.
fn beats(names: &str, [winner, loser]: [&Cell; 2], score: Score) -> Option<(String, bool)> {
    let sample = |cell: &Cell| match score {
        Score::Error(error) => cell.sample(error),
        Score::Accuracy(metric) => cell.metric(metric),
    };
    let (winner, loser) = (sample(winner)?, sample(loser)?);
    let text = |format| {
        format!("{names}: {} against {}", winner.mean_text(format), loser.mean_text(format))
    };
    Some(match score {
        Score::Error(_) => winner.below(&loser, text(three_digits), three_digits),
        Score::Accuracy(_) => loser.below(&winner, text(percent), points),
    })
}

pub fn claims(runs: &Runs) -> Vec<Claim> {
    let with_shallow = |d_in| network(runs, 4, 32, d_in);
    let (snn, dnn, shann) = (network(runs, 1, 32, 0), with_shallow(0), with_shallow(16));
    let wide = network(runs, 4, 52, 0);
    let sweep = [0, 4, 8, 12, 16, 20, 24, 28, 32].map(with_shallow);
    let (sweep, three) = (sweep.each_ref(), [&shann, &snn, &dnn]);
    // Of all pages, only the lab shows layers, importance and the converged classifier.
    let judged = |said: Said, cells: &[&Cell], lines: Vec<_>| Claim {
        link: Link::family(&shann, cells),
        ..said.judged(Rule::Beats, cells, all(lines))
    };
    let claim = |text, cells: &[&Cell], lines| judged(said("Fig. 2", text), cells, lines);
    let against_both = |score| {
        vec![
            beats("SHANN and SNN", [&shann, &snn], score),
            beats("SHANN and DNN", [&shann, &dnn], score),
        ]
    };
    let error = Score::Error(|trial| trial.finding.result.metrics["reconstruction_mse"]);
    let early = Score::Error(|trial| trial.finding.curve[0].metrics["reconstruction_mse"]);
    let (accuracy, converged) =
        (Score::Accuracy("accuracy"), Score::Accuracy("converged_accuracy"));

    let mean_accuracy =
        |d_in: &u64| with_shallow(*d_in).metric("accuracy").map_or(0.0, |sample| sample.mean());
    let by_accuracy = |a: &u64, b: &u64| mean_accuracy(a).total_cmp(&mean_accuracy(b));
    let rival = [0, 4, 8, 20, 24, 28, 32].into_iter().max_by(by_accuracy).unwrap_or(0);
    let against = |d_in, other| {
        beats(
            &format!("{d_in} units and {other}"),
            [&with_shallow(d_in), &with_shallow(other)],
            accuracy,
        )
    };
    let keeps_up = beats("SNN is not ahead of SHANN", [&snn, &shann], early)
        .map(|(text, holds)| (text, !holds));
    let lower = ["accuracy_layer_1", "accuracy_layer_2", "accuracy_layer_3"].into_iter().zip(1..);
    let lower = lower.flat_map(|(metric, layer)| {
        let by_snn = snn.metric("accuracy").zip(shann.metric(metric)).map(|(snn, own)| {
            let text = format!(
                "SNN and SHANN's layer {layer}: {} against {}",
                percent(snn.mean()),
                percent(own.mean())
            );
            own.below(&snn, text, points)
        });
        [
            beats(
                &format!("DNN and SHANN, layer {layer}"),
                [&dnn, &shann],
                Score::Accuracy(metric),
            ),
            by_snn,
        ]
    });
    let control = |text, cells: &[&Cell], lines| {
        judged(Said { paper: "not tested".into(), ..said(CONTROL, text) }, cells, lines)
    };
    let against_wide = |text, score| {
        control(text, &[&shann, &wide], vec![beats("SHANN and wide DNN", [&shann, &wide], score)])
    };
    vec![
        claim("SHANN-16 reconstructs better than the SNN and the DNN", &three, against_both(error)),
        claim(
            "SHANN-16 classifies better than the SNN and the DNN",
            &three,
            against_both(accuracy),
        ),
        claim(
            "SHANN classifies best with 12 and 16 shallow units",
            &sweep,
            vec![against(12, rival), against(16, rival)],
        ),
        claim(
            "SHANN classifies better with 4 to 20 shallow units than with none, which is the DNN",
            &sweep[..6],
            [4, 8, 12, 16, 20].map(|d_in| against(d_in, 0)).into(),
        ),
        claim(
            "SHANN learns as fast as the SNN, and the DNN slower: error at 1,000 steps",
            &three,
            vec![
                keeps_up,
                beats("SHANN and DNN", [&shann, &dnn], early),
                beats("SNN and DNN", [&snn, &dnn], early),
            ],
        ),
        claim(
            "SHANN's lower layers classify worse than the DNN's, and than the SNN",
            &three,
            lower.collect(),
        ),
        judged(
            said(
                "Fig. 3",
                "SHANN's shallow units weigh the border, and its hierarchical units the centre",
            ),
            &[&shann],
            border_shares(),
        ),
        control(
            "SHANN-16 classifies better than the SNN and the DNN with a converged classifier",
            &three,
            against_both(converged),
        ),
        against_wide("SHANN-16 reconstructs better than a DNN with as many weights", error),
        against_wide("SHANN-16 classifies better than a DNN with as many weights", accuracy),
    ]
}

fn border_shares() -> Vec<Option<(String, bool)>> {
    let Some(measured) = importance::read() else { return vec![None] };
    let judge = |(layer, shares): (u64, [Vec<f64>; 2])| {
        let [shallow, hierarchical] = shares.map(|values| Sample { best: values[0], values });
        let text = format!(
            "layer {layer}, the border's share: {} against {}",
            shallow.mean_text(percent),
            hierarchical.mean_text(percent)
        );
        Some(hierarchical.below(&shallow, text, points))
    };
    (2..).zip(measured.border_shares).map(judge).collect()
}
