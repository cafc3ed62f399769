//! Breadth-first search: the ground truth for every board task.

use super::Size;

pub const UNREACHED: u16 = u16::MAX;

/// The fewest four-way moves from any open start to each pixel, through open pixels only.
pub fn distances(
    size: Size,
    is_open: impl Fn(usize) -> bool,
    starts: impl IntoIterator<Item = usize>,
) -> Vec<u16> {
    let mut distance = vec![UNREACHED; size.pixels()];
    let mut queue = Vec::with_capacity(size.pixels());
    for start in starts {
        if is_open(start) && distance[start] == UNREACHED {
            distance[start] = 0;
            queue.push(start);
        }
    }
    let mut head = 0;
    while let Some(&pixel) = queue.get(head) {
        head += 1;
        for neighbour in size.neighbours(pixel) {
            if is_open(neighbour) && distance[neighbour] == UNREACHED {
                distance[neighbour] = distance[pixel] + 1;
                queue.push(neighbour);
            }
        }
    }
    distance
}
