//! Judges the papers' claims by the committed runs, and writes what the page and the docs show.

mod claim;
mod edge;
mod gallery;
mod importance;
mod link;
mod markdown;
mod prey;
mod rules;
mod runs;
mod shann;
mod shipped;
#[cfg(test)]
mod tests;

use runs::{Runs, path};
use serde_json::json;

/// Each generated file, with its text.
fn report(runs: &Runs) -> [(&'static str, String); 3] {
    let tags = edge::tag_errors(runs);
    let hybrids = edge::hybrids(runs, &tags);
    let sections = [edge::claims(runs, &hybrids), prey::claims(runs), shann::claims(runs)];
    let titles = ["Connectedness", "Predator and prey", "Shallow hierarchy"];
    let sections: Vec<claim::Section> = titles
        .into_iter()
        .zip(sections)
        .map(|(title, claims)| claim::Section { title, claims })
        .collect();
    let gallery = gallery::entries(runs);
    let learned = rules::comparison();
    let page = json!({
        "sections": sections,
        "learned": learned,
        "rules": claim::rules(),
        "verdicts": claim::VERDICTS,
        "differences": markdown::DIFFERENCES,
        "studies": runs.listing(),
        "tags": tags,
        "hybrids": hybrids,
    });
    [
        ("results/report.json", format!("{page}\n")),
        ("results/gallery.json", format!("{:#}\n", json!(gallery))),
        ("docs/results.md", markdown::write(&sections, &learned, &gallery, runs)),
    ]
}

fn main() -> std::io::Result<()> {
    let runs = Runs::read();
    gallery::collect(&runs)?;
    importance::measure(&runs)?;
    shipped::write()?;
    report(&runs).iter().try_for_each(|(name, text)| std::fs::write(path(name), text))
}
