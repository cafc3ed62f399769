//! Whether the count of marks so far along a row is odd.

use super::{Grid, GridTask, scattered};

pub const TASK: GridTask = GridTask {
    name: "parity",
    question: "Where is the count of marks so far odd?",
    about: "says where the count of marks along a row is odd",
    legend: &[('#', "a mark"), ('.', "blank")],
    planes: &["#"],
    is_one_row: true,
    chances: &[("marks", 0.5)],
    generate: |size, chances, random| scattered(size, 1.0 - chances["marks"], "", random),
    solve,
    preset: r#"{
        "task.size": 16,
        "net": {"depth": 24, "rule": {"hidden": 16, "symmetric": false}},
        "train": {"first_size": 4, "head_start": 24},
        "eval.larger.size": 255
    }"#,
    ..GridTask::PLAIN
};

/// Each row is counted by itself.
fn solve(grid: &Grid) -> Vec<char> {
    let count = |is_odd: &mut bool, &cell: &char| {
        *is_odd ^= cell == '#';
        Some(if *is_odd { 'o' } else { '.' })
    };
    grid.cells.chunks(grid.size.columns).flat_map(|row| row.iter().scan(false, count)).collect()
}
