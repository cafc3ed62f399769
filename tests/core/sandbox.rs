//! Generalised tags, against oracles that spread nothing: all-pairs shortest paths, a walk
//! and ray casting.

use crate::support::seeded;
use proptest::prelude::*;
use serde_json::{Value, json};
use wirelab::tags::sandbox::{Outcome, Sandbox, presets};

const FAR: u32 = 1 << 20;

struct Case {
    sandbox: Sandbox,
    symbols: Vec<char>,
    columns: usize,
    outcome: Outcome,
}

impl Case {
    fn new(document: Value) -> Self {
        let sandbox = Sandbox::resolve(document).unwrap();
        let symbols = sandbox.rows.concat().chars().collect();
        let outcome = Outcome::of(&sandbox).unwrap();
        Self { columns: sandbox.rows[0].len(), sandbox, symbols, outcome }
    }

    fn preset(name: &str) -> Self {
        Self::new(json!({ "preset": format!("tags/{name}") }))
    }

    fn pixel(&self, [row, column]: [usize; 2]) -> usize {
        row * self.columns + column
    }

    fn pixels(&self, keep: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.symbols.len()).filter(|&pixel| keep(pixel)).collect()
    }

    fn lit(&self, value: u8) -> Vec<usize> {
        let lit = self.outcome.frame(usize::MAX).lit;
        self.pixels(|pixel| lit[pixel] == value)
    }

    fn on(&self, pixel: usize) -> bool {
        self.symbols[pixel] != '.'
    }

    fn on_border(&self, pixel: usize) -> bool {
        let (row, column) = (pixel / self.columns, pixel % self.columns);
        [row, column].contains(&0)
            || row + 1 == self.sandbox.rows.len()
            || column + 1 == self.columns
    }

    fn touch(&self, a: usize, b: usize) -> bool {
        let Sandbox { wrap, diagonals, rows, links, .. } = &self.sandbox;
        let gap = |x: usize, y: usize, length: usize| {
            if *wrap { x.abs_diff(y).min(length - x.abs_diff(y)) } else { x.abs_diff(y) }
        };
        let down = gap(a / self.columns, b / self.columns, rows.len());
        let right = gap(a % self.columns, b % self.columns, self.columns);
        let mut linked = links.iter().map(|ends| ends.map(|end| self.pixel(end)));
        (if *diagonals { down.max(right) } else { down + right }) == 1
            || linked.any(|ends| ends == [a, b] || ends == [b, a])
    }

    /// Floyd and Warshall's, between the pixels that `open` keeps.
    fn all_pairs(&self, open: impl Fn(usize) -> bool) -> Vec<Vec<u32>> {
        let (count, open) = (self.symbols.len(), self.pixels(open));
        let mut moves = vec![vec![FAR; count]; count];
        for (&a, &b) in open.iter().flat_map(|a| open.iter().map(move |b| (a, b))) {
            moves[a][b] = if a == b {
                0
            } else if self.touch(a, b) {
                1
            } else {
                FAR
            };
        }
        for &via in &open {
            let onward = moves[via].clone();
            for row in &mut moves {
                let first = row[via];
                row.iter_mut()
                    .zip(&onward)
                    .for_each(|(best, rest)| *best = (*best).min(first + rest));
            }
        }
        moves
    }

    /// The fewest moves through on pixels from any of `seeds`.
    fn moves_from(&self, seeds: &[usize]) -> Vec<u32> {
        let moves = self.all_pairs(|pixel| self.on(pixel));
        moves.iter().map(|row| seeds.iter().map(|&seed| row[seed]).min().unwrap_or(FAR)).collect()
    }

    fn coloured(&self, symbol: char) -> Vec<usize> {
        self.pixels(|pixel| self.symbols[pixel] == symbol)
    }

    fn seed(&self, tag: usize) -> usize {
        self.pixel(self.sandbox.tags[tag].painted[0])
    }
}

#[test]
fn each_preset_has_a_test_here() {
    let names: Vec<_> = presets().into_iter().map(|preset| preset.name).collect();
    let tested = ["edge", "points", "inside", "curves", "maze", "territory", "fire"];
    assert_eq!(names, tested.map(|name| format!("tags/{name}")));
}

#[test]
fn edge_lights_the_pixels_with_a_path_to_the_border() {
    let case = Case::preset("edge");
    let moves = case.moves_from(&case.pixels(|pixel| case.on_border(pixel)));
    assert_eq!(case.lit(1), case.pixels(|pixel| moves[pixel] < FAR));
    assert!(case.lit(1).len() > 50 && case.lit(0).iter().any(|&pixel| case.on(pixel)));
}

#[test]
fn points_says_yes_until_their_path_is_cut() {
    let case = Case::preset("points");
    let [green, magenta] = ['g', 'm'].map(|symbol| case.moves_from(&case.coloured(symbol)));
    let length = green[case.coloured('m')[0]];
    assert!(length < FAR);
    assert_eq!(case.lit(1), case.pixels(|pixel| green[pixel] < FAR));

    let cut = case.pixels(|pixel| green[pixel] == 5 && magenta[pixel] == length - 5)[0];
    let mut rows = case.sandbox.rows.clone();
    rows[cut / case.columns].replace_range(cut % case.columns..=cut % case.columns, ".");
    assert!(Case::new(json!({ "preset": "tags/points", "rows": rows })).lit(1).is_empty());
}

#[test]
fn inside_lights_the_pixels_from_which_a_ray_crosses_the_curve_an_odd_number_of_times() {
    let case = Case::preset("inside");
    // The ray runs left, half a pixel below the row, and meets the curve's vertical pieces.
    let crosses =
        |pixel: usize| case.on(pixel) && case.symbols.get(pixel + case.columns) == Some(&'#');
    let crossings =
        |pixel: usize| (pixel - pixel % case.columns..pixel).filter(|&at| crosses(at)).count();
    assert_eq!(case.lit(1), case.pixels(|pixel| !case.on(pixel) && crossings(pixel) % 2 == 1));
    assert!(case.lit(1).len() > 100);
}

#[test]
fn curves_lights_what_a_walk_along_the_marked_curve_visits() {
    let case = Case::preset("curves");
    let mut walked = vec![case.seed(0)];
    loop {
        let here = walked[walked.len() - 1];
        match case.pixels(|next| case.on(next) && case.touch(here, next) && !walked.contains(&next))
            [..]
        {
            [] => break,
            [next] => walked.push(next),
            _ => panic!("the curve branches at {here}"),
        }
    }
    assert_eq!(walked.last(), Some(&case.pixel([18, 24])));
    walked.sort_unstable();
    assert_eq!(case.lit(1), walked);
}

#[test]
fn maze_lights_exactly_the_shortest_ways() {
    let case = Case::preset("maze");
    let [there, back] = [0, 1].map(|tag| case.moves_from(&[case.seed(tag)]));
    let shortest = there[case.seed(1)];
    assert!(shortest < FAR);
    assert_eq!(case.lit(1), case.pixels(|pixel| there[pixel] + back[pixel] == shortest));
}

#[test]
fn territory_goes_to_the_nearer_side_and_ties_to_magenta() {
    let case = Case::preset("territory");
    let [green, magenta] = ['g', 'm'].map(|symbol| case.moves_from(&case.coloured(symbol)));
    assert!(!case.pixels(|pixel| case.on(pixel) && green[pixel] == magenta[pixel]).is_empty());
    assert_eq!(case.lit(1), case.pixels(|pixel| case.on(pixel) && magenta[pixel] <= green[pixel]));
    assert_eq!(case.lit(2), case.pixels(|pixel| green[pixel] < magenta[pixel]));
}

#[test]
fn fire_leaves_the_pixels_that_are_nearer_the_runner() {
    let case = Case::preset("fire");
    // A runner who is ahead of the fire at a pixel was ahead of it all the way there.
    let (fire, runner) =
        (&case.all_pairs(|_| true)[case.seed(0)], case.moves_from(&[case.seed(1)]));
    assert_eq!(case.lit(1), case.pixels(|pixel| runner[pixel] < fire[pixel]));
    assert!(case.lit(1).len() > 20);
    let burnt = &case.outcome.overview.arrivals[0];
    assert!(burnt.iter().zip(fire).all(|(arrival, &moves)| *arrival == Some(moves)));
}

#[test]
fn a_bad_sandbox_names_its_field() {
    let tag = |changes: Value| {
        let mut tag = json!({ "colour": "blue", "seeds": "border", "through": "on" });
        tag.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        tag
    };
    for (field, value, message) in [
        ("preset", json!("tags/none"), "preset: none is named"),
        ("version", json!(2), "version: is 2"),
        ("rows", json!(["#x"]), "rows: row 1 has 'x'"),
        ("rule", json!("fight"), "rule: unknown choice"),
        ("links", json!([[[0, 0], [25, 0]]]), "links: [25, 0] is off the 25×25 board"),
        ("tags", json!([]), "tags: there must be at least one"),
        ("tags", json!([tag(json!({})), tag(json!({}))]), "tags[1].colour: an earlier tag"),
        ("tags", json!([tag(json!({ "blocked_by": "blue" }))]), "tags[0].blocked_by: must be"),
        ("tags", json!([tag(json!({ "painted": [[0, 99]] }))]), "tags[0].painted: [0, 99] is off"),
    ] {
        let mut document = json!({ "preset": "tags/edge" });
        document[field] = value;
        let found = Sandbox::resolve(document).unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn arrivals_are_shortest_paths_under_any_adjacency(
        rows in (1..7usize).prop_flat_map(|columns| {
            let row = proptest::string::string_regex(&format!("[#.]{{{columns}}}")).unwrap();
            proptest::collection::vec(row, 1..7)
        }),
        picks in any::<[[[u8; 2]; 2]; 2]>(),
        (diagonals, wrap, claims) in any::<(bool, bool, bool)>(),
    ) {
        let on_board = |[row, column]: [u8; 2]| [row as usize % rows.len(), column as usize % rows[0].len()];
        let [seeds, link] = picks.map(|pair| pair.map(on_board));
        let tag = |colour, seed| json!({ "colour": colour, "seeds": "painted", "painted": [seed], "through": "on" });
        let case = Case::new(json!({
            "preset": "tags/edge", "rows": rows, "diagonals": diagonals, "wrap": wrap, "links": [link],
            "tags": [tag("blue", seeds[0]), tag("green", seeds[1])],
            "rule": if claims { "first-claim" } else { "independent" },
        }));
        let [first, second] = [0, 1].map(|tag| case.moves_from(&[case.seed(tag)]));
        for (pixel, (first, second)) in first.into_iter().zip(second).enumerate() {
            let expected = [(first, first <= second), (second, second < first)]
                .map(|(moves, wins)| (moves < FAR && (wins || !claims)).then_some(moves));
            prop_assert_eq!([0, 1].map(|tag| case.outcome.overview.arrivals[tag][pixel]), expected);
        }
    }
}
