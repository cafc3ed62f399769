//! Drawing and labelling one random board. A masked network trains on a board in about the time
//! that it takes to make, so this is written for speed: tables, and few unpredictable branches.

use super::{EdgeGenerator, LabelledBoard};
use crate::grid::{Board, Size, UNREACHED};
use crate::random::{Odds, Random};

#[derive(Debug, Clone)]
pub struct Drawing {
    pub size: Size,
    seed: Odds,
    /// A walk stops below the first, else turns left below the second, else right below the third.
    moves: [Odds; 3],
    cut: Odds,
    cut_on_border: Odds,
    /// Each border pixel in order, with the inner pixel beside it, if there is one.
    border: Vec<(u16, Option<u16>)>,
    /// For each pixel, where a walk from it starts: itself, or the inner pixel beside it.
    starts: Vec<u16>,
    inner: Vec<bool>,
    /// The search's unvisited on pixels, with a row of margin above and below, and its queue.
    waiting: Vec<bool>,
    queue: Vec<u32>,
}

impl Drawing {
    pub fn new(generator: &EdgeGenerator, size: Size) -> Self {
        let EdgeGenerator { seed_rate, stop, left, right, cut, cut_on_border, .. } = *generator;
        let inward = |pixel| size.neighbours(pixel).find(|&next| !size.on_border(next));
        let border: Vec<_> =
            size.border().map(|pixel| (pixel as u16, inward(pixel).map(|at| at as u16))).collect();
        let mut starts: Vec<_> = (0..size.pixels() as u16).collect();
        for &(pixel, inward) in &border {
            starts[usize::from(pixel)] = inward.unwrap_or(pixel);
        }
        Self {
            size,
            seed: Odds::of(seed_rate),
            moves: [stop, stop + left, stop + left + right].map(Odds::of),
            cut: Odds::of(cut),
            cut_on_border: Odds::of(cut_on_border),
            border,
            starts,
            inner: (0..size.pixels()).map(|pixel| !size.on_border(pixel)).collect(),
            waiting: vec![false; size.pixels() + 2 * size.columns],
            queue: vec![0; size.pixels() + 1],
        }
    }

    pub fn draw(&mut self, stream: &mut Random) -> LabelledBoard {
        // A copy stays in registers.
        let mut random = stream.clone();
        let mut board = Board::empty(self.size);
        for pixel in 0..board.on.len() {
            if random.roll() < self.seed {
                self.walk(&mut board.on, pixel, &mut random);
            }
        }
        let on_the_border = random.roll() < self.cut_on_border;
        let count = self.list_border(&board.on);
        for &entry in &self.queue[..count] {
            let (pixel, inward) = self.border[entry as usize];
            if let Some(victim) = if on_the_border { Some(pixel) } else { inward } {
                board.on[usize::from(victim)] &= random.roll() >= self.cut;
            }
        }
        *stream = random;
        LabelledBoard { distance: self.distances(&board.on), board }
    }

    #[inline(always)]
    fn walk(&self, on: &mut [bool], seed: usize, random: &mut Random) {
        let columns = self.size.columns as isize;
        let steps = [-columns, 1, columns, -1];
        let (mut pixel, mut heading) = (usize::from(self.starts[seed]), random.below(4));
        (on[seed], on[pixel]) = (true, true);
        let [stop, left, right] = self.moves;
        while self.inner[pixel] {
            let choice = random.roll();
            if choice < stop {
                break;
            }
            // Left is three turns to the right.
            heading += 2 * usize::from(choice < left) + usize::from(choice < right);
            pixel = pixel.wrapping_add_signed(steps[heading % 4]);
            on[pixel] = true;
        }
    }

    /// Puts the entries of `border` that are on at the front of the queue, and counts them.
    fn list_border(&mut self, on: &[bool]) -> usize {
        let mut count = 0;
        for (entry, &(pixel, _)) in (0..).zip(&self.border) {
            self.queue[count] = entry;
            count += usize::from(on[usize::from(pixel)]);
        }
        count
    }

    /// [`crate::grid::distances`] from the border. The whole border starts the search, so a step
    /// that wraps around a side finds nothing new, and needs no test.
    fn distances(&mut self, on: &[bool]) -> Vec<u16> {
        let (columns, mut end) = (self.size.columns as u32, self.list_border(on));
        let (waiting, queue) = (&mut self.waiting[..], &mut self.queue[..]);
        waiting[columns as usize..][..on.len()].copy_from_slice(on);
        // An entry is a pixel's distance, above its place in `waiting`.
        const PLACE: u32 = 0xffff;
        for entry in &mut queue[..end] {
            *entry = u32::from(self.border[*entry as usize].0) + columns;
            waiting[*entry as usize] = false;
        }
        let mut distance = vec![UNREACHED; on.len()];
        let mut head = 0;
        while head < end {
            let entry = queue[head];
            distance[((entry & PLACE) - columns) as usize] = (entry >> 16) as u16;
            head += 1;
            let further = entry + PLACE + 1;
            for next in [further - columns, further + 1, further + columns, further - 1] {
                queue[end] = next;
                end += usize::from(std::mem::take(&mut waiting[(next & PLACE) as usize]));
            }
        }
        distance
    }
}
