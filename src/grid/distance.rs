//! Breadth-first search: the ground truth for every board task.

use super::{FOUR_WAY, Size};

pub const UNREACHED: u16 = u16::MAX;

/// The fewest four-way moves from any open start to each pixel, through open pixels only.
pub fn distances(
    size: Size,
    is_open: impl Fn(usize) -> bool,
    starts: impl IntoIterator<Item = usize>,
) -> Vec<u16> {
    // A frame of closed pixels keeps the search on the board with no division.
    let width = size.columns + 1;
    let framed = |pixel: usize| pixel + size.position(pixel).0 + width;
    let mut waiting = vec![false; (size.rows + 2) * width];
    for (row, line) in waiting.chunks_exact_mut(width).skip(1).take(size.rows).enumerate() {
        (0..size.columns).for_each(|column| line[column] = is_open(size.pixel(row, column)));
    }
    let mut distance = vec![UNREACHED; size.pixels()];
    // Each entry is a pixel's index in the frame, its own index, and its distance.
    let mut queue = vec![(0, 0, 0); size.pixels() + 1];
    let mut end = 0;
    for start in starts {
        queue[end] = (framed(start) as u32, start as u16, 0u16);
        end += usize::from(std::mem::take(&mut waiting[framed(start)]));
    }
    let steps = FOUR_WAY
        .map(|(down, right)| [width, size.columns].map(|line| down * line as isize + right));
    let mut head = 0;
    while head < end {
        let (at, pixel, moves) = queue[head];
        distance[usize::from(pixel)] = moves;
        head += 1;
        for [in_frame, on_board] in steps {
            let next = at.wrapping_add_signed(in_frame as i32);
            // Always written and only sometimes kept, since a branch here is unpredictable.
            queue[end] = (next, pixel.wrapping_add_signed(on_board as i16), moves + 1);
            end += usize::from(std::mem::take(&mut waiting[next as usize]));
        }
    }
    distance
}
