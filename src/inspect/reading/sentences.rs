//! A table in plain words. Only the cases that came up count, and nothing is said that they do
//! not bear out.

use super::kinds::Kinds;
use super::table::{Case, Table};
use crate::grid::Offset;

const NUMBERS: [&str; 9] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"];

/// Something that is true or false of a case.
struct Test {
    words: String,
    holds: Box<dyn Fn(&Case) -> bool>,
}

/// When a channel is on at the next step.
#[derive(PartialEq)]
enum When {
    Unseen,
    Always,
    Never,
    If(String),
    Otherwise,
}

pub fn sentences(table: &Table, kinds: &Kinds) -> Vec<String> {
    let mut sentences = Vec::new();
    for channel in 0..table.channels {
        let tests = tests(table, channel);
        let mut groups: Vec<(Vec<&str>, [When; 2])> = Vec::new();
        for (kind, name) in kinds.names().enumerate() {
            let does = [0, 1].map(|own| when(table, &tests, kind as u8, channel, own));
            match groups.iter_mut().find(|(_, others)| *others == does) {
                Some((names, _)) => names.push(name),
                None => groups.push((vec![name], does)),
            }
        }
        let opening = if table.channels > 1 {
            format!("in channel {}, ", channel + 1)
        } else {
            String::new()
        };
        for (names, does) in groups {
            let Some(predicate) = predicate(&does, names.len() > 1) else { continue };
            let mut sentence = format!("{opening}{} {predicate}.", listed(&names));
            sentence[..1].make_ascii_uppercase();
            sentences.push(sentence);
        }
    }
    sentences
}

fn listed(names: &[&str]) -> String {
    match names {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}

fn predicate([if_off, if_on]: &[When; 2], is_plural: bool) -> Option<String> {
    let [stays, turns, is] =
        if is_plural { ["stay", "turn", "are"] } else { ["stays", "turns", "is"] };
    let clauses = match (if_off, if_on) {
        (When::Never, When::Never) => return Some(format!("{turns} off, and {stays} off")),
        (When::Always, When::Always) => return Some(format!("{turns} on, and {stays} on")),
        (When::Never, When::Unseen) => return Some(format!("{stays} off")),
        (When::If(test), _) if if_off == if_on => return Some(format!("{is} on when {test}")),
        _ => [(if_on, stays, "while"), (if_off, turns, "when")],
    };
    let clause = |(when, verb, link): (&When, &str, &str)| match when {
        When::Unseen => None,
        When::Always => Some(format!("{verb} on")),
        When::Never => Some(format!("never {verb} on")),
        When::If(test) => Some(format!("{verb} on {link} {test}")),
        When::Otherwise => Some(format!("{verb} on in some cases, which the table lists")),
    };
    let mut said: Vec<_> = clauses.into_iter().filter_map(clause).collect();
    // What brings a pixel on comes before what keeps it so.
    if *if_off != When::Never {
        said.reverse();
    }
    (!said.is_empty()).then(|| said.join(", and "))
}

/// The simplest account of one kind's channel, from the state `own`: one test, or else two.
fn when(table: &Table, tests: &[Test], kind: u8, channel: usize, own: u8) -> When {
    let is_asked = |case: &Case| case.kind == kind && case.own >> channel & 1 == own;
    let entries = table.entries.iter().filter(|(case, entry)| entry.is_seen && is_asked(case));
    let (cases, outcomes): (Vec<_>, Vec<_>) =
        entries.map(|(case, entry)| (case, entry.next >> channel & 1 == 1)).unzip();
    match (outcomes.contains(&true), outcomes.contains(&false)) {
        (false, false) => return When::Unseen,
        (true, false) => return When::Always,
        (false, true) => return When::Never,
        (true, true) => {}
    }
    let fits = |holds: &dyn Fn(&Case) -> bool| {
        cases.iter().zip(&outcomes).all(|(case, &on)| holds(case) == on)
    };
    let single = tests.iter().find(|test| fits(&test.holds)).map(|test| test.words.clone());
    let pair = |(a, b): (&Test, &Test)| match () {
        () if fits(&|case| (a.holds)(case) && (b.holds)(case)) => {
            Some(format!("{} and {}", a.words, b.words))
        }
        () if fits(&|case| (a.holds)(case) || (b.holds)(case)) => {
            Some(format!("{} or {}", a.words, b.words))
        }
        () => None,
    };
    let mut pairs =
        tests.iter().enumerate().flat_map(|(at, a)| tests[at + 1..].iter().map(move |b| (a, b)));
    single.or_else(|| pairs.find_map(pair)).map_or(When::Otherwise, When::If)
}

/// All that a sentence about `subject`, a channel, can ask of a case.
fn tests(table: &Table, subject: usize) -> Vec<Test> {
    let mut tests = Vec::new();
    let mut add =
        |words: String, holds: Box<dyn Fn(&Case) -> bool>| tests.push(Test { words, holds });
    for channel in (0..table.channels).map(|later| (subject + later) % table.channels) {
        let within =
            if table.channels > 1 { format!(" in channel {}", channel + 1) } else { String::new() };
        let so_many = |count: u8| {
            let number =
                NUMBERS.get(usize::from(count)).map_or(count.to_string(), |&word| word.into());
            format!(
                "{number} {} on{within}",
                if count > 1 { "neighbours are" } else { "neighbour is" }
            )
        };
        let counts = 1..=if table.counts { table.offsets.len() as u8 } else { 0 };
        for count in counts.clone() {
            add(
                format!("at least {}", so_many(count)),
                Box::new(move |case| case.readings[channel] >= count),
            );
            let bound = if count > 1 { "at most " } else { "" };
            add(
                format!("{bound}{}", so_many(count - 1)),
                Box::new(move |case| case.readings[channel] < count),
            );
        }
        for count in counts {
            add(
                format!("exactly {}", so_many(count)),
                Box::new(move |case| case.readings[channel] == count),
            );
        }
        for (state, word) in [(1, "on"), (0, "off")] {
            for (tap, &offset) in table.offsets.iter().enumerate().filter(|_| !table.counts) {
                let reading = tap * table.channels + channel;
                add(
                    format!("the pixel {} is {word}{within}", place(offset)),
                    Box::new(move |case| case.readings[reading] == state),
                );
            }
            if channel != subject {
                add(
                    format!("its own channel {} is {word}", channel + 1),
                    Box::new(move |case| case.own >> channel & 1 == state),
                );
            }
        }
    }
    tests
}

fn place((down, right): Offset) -> String {
    let far = |by: isize| if by.abs() > 1 { format!("{} ", by.abs()) } else { String::new() };
    let vertical = format!("{}{}", far(down), if down < 0 { "above" } else { "below" });
    let horizontal = format!("{}to the {}", far(right), if right < 0 { "left" } else { "right" });
    match (down, right) {
        (_, 0) => vertical,
        (0, _) => horizontal,
        _ => format!("{vertical} and {horizontal}"),
    }
}
