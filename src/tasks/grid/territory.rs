//! Which of two seeds is nearer, around the walls.

use super::{Grid, GridTask, scattered};
use crate::grid::UNREACHED;

pub const TASK: GridTask = GridTask {
    name: "territory",
    about: "gives each pixel to the nearer of two seeds",
    legend: &[('#', "a wall"), ('.', "open"), ('A', "one seed"), ('B', "the other")],
    planes: &[".AB", "A", "B"],
    answers: "ab",
    chances: &[("open", 0.75)],
    generate: |size, chances, random| scattered(size, chances["open"], "AB", random),
    solve,
    preset: r#"{
        "task.size": 8,
        "net": {"depth": 14, "rule": {"channels": 4, "hidden": 16, "memory": true}},
        "train": {"first_size": 6, "samples": 28000, "attempts": 12},
        "eval": {"points": 4, "larger": {"size": 63, "boards": 64}}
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
