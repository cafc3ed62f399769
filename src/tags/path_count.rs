//! How many hidden units the perceptron has, counted without listing its paths.
//!
//! A line sweeps the interior pixel by pixel. Partial paths that cross it in the same way are
//! counted together, as in Knuth's count of paths on a grid.

use std::collections::HashMap;

/// Each further side takes about four times as long, and this one under a second.
pub const LARGEST_COUNTED: usize = 12;

/// What crosses the line at one place, in two bits: nothing, the left or right end of a piece that
/// crosses it twice, or a piece whose other end is an end of the whole path.
const NONE: u64 = 0;
const OPENS: u64 = 1;
const CLOSES: u64 = 2;
const LOOSE: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Line(u64);

impl Line {
    fn at(self, place: usize) -> u64 {
        self.0 >> (2 * place) & 3
    }

    fn with(self, place: usize, crossing: u64) -> Self {
        Self(self.0 & !(3 << (2 * place)) | crossing << (2 * place))
    }

    /// The other end of the piece that opens or closes at `place`. Pieces nest as brackets do.
    fn partner(self, mut place: usize) -> usize {
        let own = self.at(place);
        let mut unmatched = 1;
        while unmatched > 0 {
            place = if own == OPENS { place + 1 } else { place - 1 };
            unmatched += i32::from(self.at(place) == own) - i32::from(self.at(place) == 3 - own);
        }
        place
    }

    fn loose_ends(self) -> u32 {
        (self.0 & self.0 >> 1 & 0x5555_5555_5555_5555).count_ones()
    }
}

/// Partial paths, and the sum over them of the ways out to the border from the ends that they have.
#[derive(Clone, Copy, Default)]
struct Count {
    paths: u128,
    exits: u128,
}

impl Count {
    fn ending(self, exits: u128) -> Self {
        Self { exits: self.exits + self.paths * exits, ..self }
    }
}

/// A path inside the border gives one unit for each way out from either of its ends.
pub fn hidden_units(side: usize) -> u128 {
    assert!(side <= LARGEST_COUNTED);
    let inner = side.saturating_sub(2);
    let mut units = (side * side - inner * inner) as u128;
    let mut lines = HashMap::from([(Line(0), Count { paths: 1, exits: 0 })]);
    for (row, column) in (0..inner * inner).map(|pixel| (pixel / inner, pixel % inner)) {
        let (down, right) = (row + 1 < inner, column + 1 < inner);
        let exits = [row == 0, column == 0, !down, !right].into_iter().map(u128::from).sum();
        units += exits;
        let mut next = HashMap::<Line, Count>::with_capacity(lines.len());
        for (line, count) in lines {
            let line = if column == 0 { Line(line.0 << 2) } else { line };
            let mut keep = |line: Line, below: u64, beside: u64, count: Count| {
                if (down || below == NONE) && (right || beside == NONE) {
                    let sum =
                        next.entry(line.with(column, below).with(column + 1, beside)).or_default();
                    *sum = Count { paths: sum.paths + count.paths, exits: sum.exits + count.exits };
                }
            };
            units += cross_pixel(line, column, count, exits, &mut keep);
        }
        lines = next;
    }
    units
}

/// Gives `keep` each way to go on through one pixel, and returns the units of a path that it ends.
fn cross_pixel(
    line: Line,
    column: usize,
    count: Count,
    exits: u128,
    keep: &mut impl FnMut(Line, u64, u64, Count),
) -> u128 {
    let (left, above) = (line.at(column), line.at(column + 1));
    let is_all = line.with(column, NONE).with(column + 1, NONE).0 == 0;
    let (may_end, ended) = (line.loose_ends() < 2, count.ending(exits));
    match (left, above) {
        (NONE, NONE) => {
            keep(line, NONE, NONE, count);
            keep(line, OPENS, CLOSES, count);
            if may_end {
                keep(line, LOOSE, NONE, ended);
                keep(line, NONE, LOOSE, ended);
            }
        }
        (NONE, one) | (one, NONE) => {
            keep(line, one, NONE, count);
            keep(line, NONE, one, count);
            if one == LOOSE {
                return if is_all { ended.exits } else { 0 };
            } else if may_end {
                let partner = line.partner(column + usize::from(left == NONE));
                keep(line.with(partner, LOOSE), NONE, NONE, ended);
            }
        }
        (LOOSE, LOOSE) => return if is_all { count.exits } else { 0 },
        // It would close a loop.
        (OPENS, CLOSES) => {}
        (CLOSES, OPENS) => keep(line, NONE, NONE, count),
        (LOOSE | OPENS, OPENS) | (LOOSE, _) => {
            keep(line.with(line.partner(column + 1), left), NONE, NONE, count)
        }
        _ => keep(line.with(line.partner(column), above), NONE, NONE, count),
    }
    0
}

/// An estimate of log₁₀ of the units of a side above 10. That grows as the area does, so a
/// parabola is drawn through three exact counts.
pub fn magnitude(side: usize) -> f64 {
    let [a, b, c] = [8, 9, 10].map(|known| libm::log10(hidden_units(known) as f64));
    let beyond = side as f64 - 10.0;
    c + beyond * (c - b) + beyond * (beyond + 1.0) / 2.0 * (c - 2.0 * b + a)
}
