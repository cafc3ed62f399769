//! Every shortest way through a maze that has loops.

use super::{Chances, Grid, GridTask, Teacher, maze, place, scattered};
use crate::grid::{Size, UNREACHED};
use crate::random::Random;

pub const TASK: GridTask = GridTask {
    name: "loops",
    question: "Which are the shortest ways from S to G?",
    about: "is taught, step by step, to mark every shortest way through a maze with loops",
    // The share of boards that are mazes, the chance that such a maze loses a wall between two
    // rooms, and the share of walls on the other boards.
    chances: &[("mazes", 0.5), ("openings", 0.25), ("walls", 0.2)],
    generate,
    beyond: |_| None,
    teacher: Some(Teacher { channels: 7, step }),
    preset: r#"{
        "net.rule": {"channels": 7, "hidden": 32},
        "train": {"target": "stepwise", "first_size": null, "head_start": null, "last_steps": null, "samples": 48000}
    }"#,
    ..maze::TASK
};

fn generate(size: Size, chances: &Chances, random: &mut Random) -> Vec<char> {
    if random.chance(chances["mazes"]) {
        return maze::carve(size, chances["openings"], random);
    }
    let mut grid = Grid { size, cells: scattered(size, 1.0 - chances["walls"], "S", random) };
    let distances = grid.distances_from('S');
    let mut places: Vec<_> =
        (0..size.pixels()).filter(|&pixel| (1..UNREACHED).contains(&distances[pixel])).collect();
    // The goal is within reach, unless the start is walled in.
    if places.is_empty() {
        places.extend((0..size.pixels()).filter(|&pixel| distances[pixel] != 0));
    }
    place(&mut grid.cells, places, "G", random);
    grid.cells
}

/// The hand-derived rule. Channels 1 to 3 hold the distance from S, modulo 3, and channels 4 to 6
/// the same for pixels on a shortest path. Channel 0 is the answer.
fn step(grid: &Grid, state: &[u8]) -> Vec<u8> {
    let (distance, on_path) = (|bits: u8| bits >> 1 & 7, |bits: u8| bits >> 4 & 7);
    let one_more = |three: u8| (three << 1 | three >> 2) & 7;
    let next = |pixel: usize| {
        let around = grid.size.neighbours(pixel).fold(0, |bits, other| bits | state[other]);
        let own = distance(state[pixel]);
        let new_distance = match grid.cells[pixel] {
            '#' => 0,
            'S' => 1,
            _ if own == 0 => one_more(distance(around)),
            _ => own,
        };
        let leads_on = grid.cells[pixel] == 'G' || on_path(around) & one_more(own) != 0;
        u8::from(on_path(state[pixel]) != 0)
            | new_distance << 1
            | if leads_on { own << 4 } else { 0 }
    };
    (0..state.len()).map(next).collect()
}
