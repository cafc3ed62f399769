//! All that can be reached from a start.

use super::{Grid, GridTask, scattered};
use crate::grid::UNREACHED;

pub const TASK: GridTask = GridTask {
    name: "trace",
    question: "What can be reached from S?",
    about: "marks all that a start can reach",
    legend: &[('#', "a wall"), ('.', "open"), ('S', "a start")],
    planes: &[".S", "S"],
    chances: &[("open", 0.6)],
    generate: |size, chances, random| scattered(size, chances["open"], "S", random),
    solve,
    preset: r#"{"net.depth": 30}"#,
    ..GridTask::PLAIN
};

fn solve(grid: &Grid) -> Vec<char> {
    let mark = |distance| if distance == UNREACHED { '.' } else { 'o' };
    grid.distances_from('S').into_iter().map(mark).collect()
}
