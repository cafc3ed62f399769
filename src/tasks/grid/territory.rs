//! Which of two seeds is nearer, around the walls.

use super::{Grid, GridTask, scattered};
use crate::grid::UNREACHED;

pub const TASK: GridTask = GridTask {
    name: "territory",
    question: "Which seed is nearer to each pixel, around the walls?",
    about: "gives each pixel to the nearer of two seeds",
    legend: &[('#', "a wall"), ('.', "open"), ('A', "one seed"), ('B', "the other")],
    planes: &[".AB", "A", "B"],
    answers: "ab",
    chances: &[("open", 0.75)],
    generate: |size, chances, random| scattered(size, chances["open"], "AB", random),
    solve,
    // A tie of one A against three B is rare on small boards. Only many large ones show whether an
    // attempt has learned it.
    preset: r#"{
        "net": {"depth": 20, "rule": {"channels": 2, "hidden": 16, "memory": true}},
        "train": {"samples": 64000, "last_steps": 10, "attempts": 4},
        "eval": {"points": 4, "larger": {"size": 63, "boards": 200}}
    }"#,
    ..GridTask::PLAIN
};

/// A tie goes to A.
fn solve(grid: &Grid) -> Vec<char> {
    let nearer = |distances| match distances {
        (UNREACHED, UNREACHED) => '.',
        (a, b) if a <= b => 'a',
        _ => 'b',
    };
    grid.distances_from('A').into_iter().zip(grid.distances_from('B')).map(nearer).collect()
}
