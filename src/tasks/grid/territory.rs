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
    // A tie of one A against three B is rare on small boards, and takes many samples to learn.
    preset: r#"{
        "task.size": 8,
        "net": {"depth": 16, "rule": {"channels": 2, "hidden": 16, "memory": true}},
        "train": {"samples": 96000, "rate": 0.016, "last_steps": 6, "head_start": 20, "attempts": 3},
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
