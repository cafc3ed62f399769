//! Which pixels are neighbours, beyond the plain four-way grid.

use super::{EIGHT_WAY, FOUR_WAY, Size};

#[derive(Debug, Clone)]
pub struct Adjacency {
    pub size: Size,
    pub diagonals: bool,
    /// Whether each edge of the board touches the opposite one.
    pub wraps: bool,
    /// Each link in both directions, sorted.
    links: Vec<[usize; 2]>,
}

impl Adjacency {
    pub fn four_way(size: Size) -> Self {
        Self { size, diagonals: false, wraps: false, links: Vec::new() }
    }

    /// Also joins these pairs of pixels, however far apart.
    pub fn with_links(self, pairs: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut links: Vec<_> = pairs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        links.sort_unstable();
        Self { links, ..self }
    }

    pub fn neighbours(&self, pixel: usize) -> impl Iterator<Item = usize> {
        let size = self.size;
        let (row, column) = size.position(pixel);
        let around =
            |at: usize, by: isize, length: usize| (at + length).wrapping_add_signed(by) % length;
        let offsets = if self.diagonals { &EIGHT_WAY[..] } else { &FOUR_WAY };
        let near = offsets.iter().filter_map(move |&(down, right)| match self.wraps {
            true => {
                Some(size.pixel(around(row, down, size.rows), around(column, right, size.columns)))
            }
            false => size.shifted(pixel, (down, right)),
        });
        let links = &self.links[self.links.partition_point(|&[from, _]| from < pixel)..];
        near.chain(links.iter().map_while(move |&[from, to]| (from == pixel).then_some(to)))
    }
}
