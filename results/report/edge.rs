//! Larsen and Druckmann on connectedness.

use crate::claim::{Budget, Claim, Rule, Said, all, percent, points};
use crate::link::Link;
use crate::runs::{Cell, Runs, Sample};
use serde::Serialize;
use serde_json::json;
use wirelab::Deadline;
use wirelab::experiment::NetKind::{self, Deep, InputAugmented, Neighbours, Square, Tags, Tied};
use wirelab::study::{Hybrid, TagErrors, TagExam};

const PAPER: Budget = Budget(250_000_000, 50);
const DENSE: [NetKind; 3] = [Deep, InputAugmented, Tied];
const DENSE_DEPTHS: [u64; 5] = [2, 5, 10, 15, 25];
const LONGEST: usize = 30;
/// How far an error can be above that of tags, and still match it.
const MATCH: f64 = 1e-4;

fn said(source: &'static str, claim: impl Into<String>, paper: &str) -> Said {
    Said { source, claim: claim.into(), paper: paper.into(), budget: Some(PAPER) }
}

fn name(kind: NetKind) -> &'static str {
    match kind {
        Deep => "deep",
        InputAugmented => "input-augmented",
        Tied => "tied",
        Square => "square",
        Neighbours => "neighbours",
        _ => "tags",
    }
}

/// All of these studies have the same held-out boards.
pub fn tag_errors(runs: &Runs) -> TagErrors {
    let mut exam = TagExam::new(&runs.0["tags"].experiment, LONGEST).expect("it is an edge study");
    exam.advance(Deadline::NEVER).expect("it has no deadline")
}

#[derive(Serialize)]
pub struct NamedHybrid {
    depths: &'static [u64],
    #[serde(flatten)]
    hybrid: Hybrid,
}

/// Tags beside input-augmented networks, in the paper's three ways.
pub fn hybrids(runs: &Runs, tags: &TagErrors) -> Vec<NamedHybrid> {
    let plan = |depths: &'static [u64]| {
        let best = |&depth| runs.dense(InputAugmented, depth).best().cloned();
        let offered: Vec<_> = depths.iter().map(best).collect::<Option<_>>()?;
        let hybrid = Hybrid::plan(&runs.0["tags"].experiment, tags, &offered, usize::MAX);
        Some(NamedHybrid { depths, hybrid: hybrid.expect("they share their boards") })
    };
    [&[2][..], &[10], &[2, 10]].into_iter().filter_map(plan).collect()
}

/// `place` follows our value, and says where Compare shows it if its name there is another.
fn close(said: Said, paper: f64, cell: &Cell, ours: Option<f64>, place: &str) -> Claim {
    let judge = |ours: f64| (percent(ours) + place, (100.0 * ours / paper - 1.0).abs() <= 0.02);
    let said = Said { paper: format!("{paper}%"), budget: Some(Budget(0, 0)), ..said };
    said.judged(Rule::Close, &[cell], all([ours.map(judge)]))
}

fn beats(label: String, winner: Option<Sample>, loser: Option<Sample>) -> Option<(String, bool)> {
    let (winner, loser) = (winner?, loser?);
    let text =
        format!("{label}: {} against {}", winner.mean_text(percent), loser.mean_text(percent));
    Some(winner.below(&loser, text, points))
}

fn tags_error(cell: &Cell) -> Option<Sample> {
    cell.baseline("tags", "error").map(Sample::from)
}

fn label(cell: &Cell) -> String {
    format!("{} {}", name(cell.experiment.net.kind), cell.experiment.net.depth)
}

fn matches_tags(said: Said, cells: &[Cell]) -> Claim {
    let judge = |cell: &Cell| {
        let (ours, tags) = (cell.metric("error")?, cell.baseline("tags", "error")?);
        let mut text = format!("{}: {}; tags {}", label(cell), ours.best_text(), percent(tags));
        let (gap, holds) = (ours.best - tags, ours.best <= tags + MATCH);
        // A near miss and a near match look alike without the margin.
        if (0.0..10.0 * MATCH).contains(&gap) && percent(ours.best) != percent(tags) {
            text += &format!("; {} behind, where the rule allows {}", points(gap), 100.0 * MATCH);
        }
        Some((text, holds))
    };
    said.judged(Rule::Matches, &Vec::from_iter(cells), all(cells.iter().map(judge)))
}

fn masked<'a>(runs: &'a Runs, study: &str, depths: [u64; 2]) -> Vec<Cell<'a>> {
    let both = |kind| depths.map(|depth| runs.network(study, kind, depth));
    [Neighbours, Square].into_iter().flat_map(both).collect()
}

/// The one that is best on the validation boards, or if none has run the first.
fn best_of<'a>(cells: impl IntoIterator<Item = Cell<'a>>) -> Cell<'a> {
    let error = |cell: &Cell| cell.best().map_or(1.0, |trial| trial.finding.validation["error"]);
    cells.into_iter().min_by(|a, b| error(a).total_cmp(&error(b))).expect("there are cells")
}

pub fn claims(runs: &Runs, hybrids: &[NamedHybrid]) -> Vec<Claim> {
    let groups = [task(runs), dense(runs), tied(runs), local(runs), hybrid(runs, hybrids)];
    groups.into_iter().flatten().chain([other_boards(runs)]).collect()
}

fn task(runs: &Runs) -> Vec<Claim> {
    let [two, five] = [2, 5].map(|depth| runs.network("tags", Tags, depth));
    let best = |cell: &Cell, metric| Some(cell.metric(metric)?.best);
    let [path, distractor] = ["all_off", "all_connected"].map(|name| two.baseline(name, "error"));
    let off = path.zip(distractor).map(|(path, distractor)| 1.0 - path - distractor);
    vec![
        close(
            said("Text", "Share of pixels that are path", ""),
            15.9,
            &two,
            path,
            ", the error of “All off”",
        ),
        close(
            said("Text", "Share of pixels that are distractors", ""),
            8.3,
            &two,
            distractor,
            ", the error of “All on”",
        ),
        close(
            said("Text", "Share of pixels that are off", ""),
            75.8,
            &two,
            off,
            ", what “All off” and “All on” leave",
        ),
        close(said("Fig. 2", "Tags' error after 2 steps", ""), 13.1, &two, best(&two, "error"), ""),
        close(
            said("Fig. 4", "Tags' path error after 5 steps", ""),
            63.52,
            &five,
            best(&five, "path_error"),
            "",
        ),
    ]
}

fn dense(runs: &Runs) -> Vec<Claim> {
    let figure = |claim: &str, cell: &Cell, metric, bound| {
        said("Fig. 2", claim, "").no_worse(cell, metric, bound)
    };
    let (deep, augmented) = (runs.dense(Deep, 25), runs.dense(InputAugmented, 15));
    let full = runs.network("full-deep", Deep, 2);
    let others = DENSE_DEPTHS.iter().flat_map(|&depth| DENSE.map(|kind| runs.dense(kind, depth)));
    let others: Vec<_> = others.filter(|cell| cell.experiment != augmented.experiment).collect();
    let rival = best_of(others.clone());
    let cells: Vec<_> = [&augmented].into_iter().chain(&others).collect();
    let leads = beats(
        format!("{}, and {}", label(&augmented), label(&rival)),
        augmented.metric("error"),
        rival.metric("error"),
    );
    let leads = leads.filter(|_| others.iter().all(Cell::has_run));
    vec![
        figure("Deep, 2 layers: error", &runs.dense(Deep, 2), "error", 3.54),
        figure("Deep, 2 layers, with the paper's recipe and boards: error", &full, "error", 3.54),
        figure(
            "Input-augmented, 2 layers, trained for longer: error, against the deep network's",
            &runs.network("dense-long", InputAugmented, 2),
            "error",
            3.54,
        ),
        figure("Deep, 25 layers: path error", &deep, "path_error", 1.63),
        figure("Deep, 25 layers: distractor error", &deep, "distractor_error", 7.14),
        figure("Deep, 25 layers: error on on pixels", &deep, "on_error", 3.52),
        figure("Input-augmented, 15 layers: error", &augmented, "error", 0.72),
        figure(
            "Input-augmented, 15 layers, trained for longer: error",
            &runs.network("dense-15-long", InputAugmented, 15),
            "error",
            0.72,
        ),
        figure("Input-augmented, 15 layers: path error", &augmented, "path_error", 2.1),
        figure(
            "Input-augmented, 15 layers: distractor error",
            &augmented,
            "distractor_error",
            4.63,
        ),
        figure("Input-augmented, 15 layers: error on on pixels", &augmented, "on_error", 2.97),
        said("Fig. 2", "Input-augmented at 15 layers is the best dense network", "best").judged(
            Rule::Beats,
            &cells,
            all([leads]),
        ),
    ]
}

fn tied(runs: &Runs) -> Vec<Claim> {
    let pairs =
        DENSE_DEPTHS.map(|depth| [Tied, InputAugmented].map(|kind| runs.dense(kind, depth)));
    let (all_tied, both) =
        (pairs.each_ref().map(|[tied, _]| tied), Vec::from_iter(pairs.iter().flatten()));
    let distractors = |cell: &Cell| {
        let ours = cell.metric("distractor_error")?;
        Some((format!("{}: {}", label(cell), ours.best_text()), ours.best <= 0.25))
    };
    let is_worse = |[tied, augmented]: &[Cell; 2]| {
        beats(label(augmented), augmented.metric("error"), tied.metric("error"))
    };
    let [before, after] = [10, 15].map(|depth| runs.dense(Tied, depth));
    let crossing = [
        beats("tied 10, and tags".into(), before.metric("error"), tags_error(&before)),
        beats("tags, and tied 15".into(), tags_error(&after), after.metric("error")),
    ];
    vec![
        said("Fig. 3", "Tied: distractor error at any depth", "17–25%").judged(
            Rule::NoWorse,
            &all_tied,
            all(all_tied.map(distractors)),
        ),
        said("Fig. 3", "Input-augmented beats tied at every depth", "beats it").judged(
            Rule::Beats,
            &both,
            all(pairs.iter().map(is_worse)),
        ),
        said("Fig. 3", "Tags pass the tied network at 15 steps", "at 15").judged(
            Rule::Beats,
            &[&after, &before],
            all(crossing),
        ),
    ]
}

fn local(runs: &Runs) -> Vec<Claim> {
    let middling = masked(runs, "masked-paper", [10, 15]);
    let compromises = |cell: &Cell| {
        let (path, distractor) = (cell.metric("path_error")?, cell.metric("distractor_error")?);
        let tags = cell.baseline("tags", "path_error")?;
        let text = format!(
            "{}: path {}, distractor {}; tags' path {}",
            label(cell),
            percent(path.best),
            percent(distractor.best),
            percent(tags)
        );
        Some((text, path.best < tags && distractor.best > 0.01))
    };
    let low = [2, 3, 5]
        .map(|depth| [Square, Neighbours].map(|kind| runs.network("masked-paper", kind, depth)));
    let is_better = |[square, near]: &[Cell; 2]| {
        beats(label(square), square.metric("error"), near.metric("error"))
    };
    let like_tags = |claim, cells: &[Cell]| matches_tags(said("Fig. 3", claim, "as good"), cells);
    vec![
        said("Fig. 3", "Masked networks settle for a compromise at 10 and 15 steps", "they do")
            .judged(
                Rule::Compromise,
                &Vec::from_iter(&middling),
                all(middling.iter().map(compromises)),
            ),
        like_tags(
            "Masked networks are as good as tags at 25 and 30 steps: the paper's recipe",
            &masked(runs, "masked-paper", [25, 30]),
        ),
        like_tags(
            "A masked network is as good as tags at 30 steps: the paper's recipe and boards",
            &[runs.network("full-neighbours", Neighbours, 30)],
        ),
        like_tags(
            "Masked networks are as good as tags at 25 and 30 steps: shared weights, from final answers alone",
            &masked(runs, "masked-final", [25, 30]),
        ),
        like_tags(
            "Masked networks are as good as tags at 25 and 30 steps: untied from a shared network",
            &masked(runs, "masked-untied", [25, 30]),
        ),
        like_tags(
            "A masked network is as good as tags at 30 steps: per pixel from noise, with a growing depth",
            &[runs.network("masked-grown", Neighbours, 30)],
        ),
        like_tags(
            "A masked network is as good as tags at 30 steps: shared weights and the quick recipe",
            &[runs.network("discover", Neighbours, 30)],
        ),
        said("Fig. 3", "The square mask beats neighbours at low depth", "beats it").judged(
            Rule::Beats,
            &Vec::from_iter(low.iter().flatten()),
            all(low.iter().map(is_better)),
        ),
    ]
}

fn hybrid(runs: &Runs, hybrids: &[NamedHybrid]) -> Vec<Claim> {
    let cell = runs.dense(InputAugmented, 2);
    let steps = hybrids.iter().find(|named| named.depths == [2]).map(|named| &named.hybrid.steps);
    let early = steps.map(|steps| steps[4].metrics["path_error"]);
    // The paper tries only these.
    let switch = steps.and_then(|steps| {
        [5, 10, 15, 20, 25, 30].into_iter().find(|at| steps[at - 1].answerer.is_none())
    });
    // Until the study has run, Compare's hybrid has the gallery's networks, of which one is wanted.
    let at_deadline = |deadline: usize, claim: Claim| {
        let view = json!({
            "deadline": deadline,
            "hybrid.Deep, 2 layers": false,
            "hybrid.Deep, 10 layers": false,
            "hybrid.Input-augmented, 10 layers": false,
        });
        Claim { link: Link { view: Some(view), ..Link::study(&[&cell]) }, ..claim }
    };
    vec![
        at_deadline(
            5,
            said("Fig. 4", "A hybrid of tags and two layers: path error after 5 steps", "7.28%").judged(
                Rule::NoWorse,
                &[&cell],
                all([early.map(|error| (percent(error), error <= 0.0728))]),
            ),
        ),
        at_deadline(
            switch.unwrap_or(20),
            said(
                "Fig. 4",
                "A hybrid of tags and two layers: the step, to the next five, at which tags take over",
                "20",
            )
            .judged(
                Rule::Same,
                &[&cell],
                all([switch.map(|at| (at.to_string(), at == 20))]),
            ),
        ),
    ]
}

fn other_boards(runs: &Runs) -> Claim {
    let study = &runs.0["other-boards"].experiment;
    let planned = study.cells().expect("it is valid");
    let cell = |planned: &wirelab::experiment::Cell| {
        runs.cell("other-boards", |run| *run == planned.experiment)
    };
    let cells: Vec<_> = planned.iter().map(cell).collect();
    let judge = |(pair, planned): (&[Cell], &[wirelab::experiment::Cell])| {
        let (dense, local) = (&pair[0], &pair[1]);
        let boards = planned[0].values["name"].as_str().unwrap_or_default().to_lowercase();
        [
            beats(format!("{boards}, deep 2 and tags 2"), dense.metric("error"), tags_error(dense)),
            beats(
                format!("{boards}, neighbours 30 and deep 2"),
                local.metric("error"),
                dense.metric("error"),
            ),
        ]
    };
    let claim = "On other boards too, a dense network wins early and a loop in the end";
    let finding = all(cells.chunks(2).zip(planned.chunks(2)).flat_map(judge));
    Said { budget: None, ..said("Text", claim, "the same picture") }.judged(
        Rule::Beats,
        &Vec::from_iter(&cells),
        finding,
    )
}
