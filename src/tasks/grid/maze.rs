//! The one way through a maze that has no loops.

use super::{Beyond, Grid, GridTask, place};
use crate::grid::{FOUR_WAY, Size, UNREACHED};
use crate::random::Random;

pub const TASK: GridTask = GridTask {
    name: "maze",
    question: "Which is the way from S to G?",
    about: "finds the way through a maze",
    legend: &[('#', "a wall"), ('.', "open"), ('S', "the start"), ('G', "the goal")],
    unique: "SG",
    planes: &[".SG", "S", "G"],
    generate: |size, _, random| carve(size, 0.0, random),
    solve: shortest_paths,
    beyond: |grid| has_loop(grid).then_some(Beyond { has: "a loop", task: "loops" }),
    preset: r#"{"net.rule.start": 1}"#,
    ..GridTask::PLAIN
};

/// Rooms lie at even rows and columns, and a depth-first walk joins them. Each wall that is left
/// between two rooms then falls with the chance `openings`.
pub fn carve(size: Size, openings: f64, random: &mut Random) -> Vec<char> {
    let evenness =
        |pixel| <[usize; 2]>::from(size.position(pixel)).iter().filter(|&at| at % 2 == 0).count();
    let rooms: Vec<_> = (0..size.pixels()).filter(|&pixel| evenness(pixel) == 2).collect();
    let mut cells = vec!['#'; size.pixels()];
    let mut trail = vec![rooms[random.below(rooms.len())]];
    let mut unseen = Vec::with_capacity(FOUR_WAY.len());
    while let Some(&room) = trail.last() {
        cells[room] = '.';
        let beside =
            FOUR_WAY.iter().filter_map(|&(down, right)| size.shifted(room, (2 * down, 2 * right)));
        unseen.clear();
        unseen.extend(beside.filter(|&other| cells[other] == '#'));
        match unseen.get(random.below(unseen.len())) {
            Some(&next) => {
                cells[room.midpoint(next)] = '.';
                trail.push(next);
            }
            None => _ = trail.pop(),
        }
    }
    if openings > 0.0 {
        for wall in (0..size.pixels()).filter(|&pixel| evenness(pixel) == 1) {
            let joins_two =
                size.neighbours(wall).filter(|&other| evenness(other) == 2).count() == 2;
            if joins_two && random.chance(openings) {
                cells[wall] = '.';
            }
        }
    }
    place(&mut cells, rooms, "SG", random);
    cells
}

/// A pixel is on a shortest path if its distances from the two ends add up to that between them.
pub fn shortest_paths(grid: &Grid) -> Vec<char> {
    let [from_start, from_goal] = ['S', 'G'].map(|end| grid.distances_from(end));
    let through = |pixel: usize| from_start[pixel].saturating_add(from_goal[pixel]);
    let shortest = (0..grid.cells.len()).map(through).min().filter(|&length| length != UNREACHED);
    (0..grid.cells.len())
        .map(|pixel| if Some(through(pixel)) == shortest { 'o' } else { '.' })
        .collect()
}

/// Joins each open pixel to those above it and to its left. A loop joins two that are already one.
fn has_loop(Grid { size, cells }: &Grid) -> bool {
    let mut leader: Vec<_> = (0..cells.len()).collect();
    let mut join = |mut ends: [usize; 2]| {
        for end in &mut ends {
            while leader[*end] != *end {
                leader[*end] = leader[leader[*end]];
                *end = leader[*end];
            }
        }
        leader[ends[0]] = ends[1];
        ends[0] == ends[1]
    };
    let is_open = |pixel: &usize| cells[*pixel] != '#';
    (0..cells.len()).filter(is_open).any(|pixel| {
        size.neighbours(pixel).filter(is_open).any(|other| other < pixel && join([pixel, other]))
    })
}
