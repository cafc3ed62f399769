//! Text as rows of cells, whatever parts the cells and ends the lines.

use crate::error::{Result, require};
use csv::{ReaderBuilder, StringRecord};

/// Above the largest image with every number written in full. A row takes far more once parsed.
const LONGEST_LINE: usize = 4 << 20;
/// Commas come last, since beside another separator they are decimal marks.
const MARKS: [u8; 4] = *b"\t;|,";
/// Enough lines for the rows to outnumber any titles.
const SAMPLE: usize = 101;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Separator {
    /// Cells can be empty, or quoted.
    Mark(u8),
    Spaces,
    /// Each line is one cell.
    None,
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    text: &'a str,
    pub separator: Separator,
}

#[derive(Debug, Clone)]
pub struct Row {
    /// From 1, as an editor counts.
    pub line: usize,
    cells: StringRecord,
}

/// Each line, whether it ends as on Unix, on Windows or on the old Mac.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_terminator('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

impl<'a> Table<'a> {
    /// The separator is the one that most lines have. The last line settles a tie with the titles.
    pub fn new(name: &str, text: &'a str) -> Result<Self> {
        let are_short = lines(text).all(|line| line.len() <= LONGEST_LINE);
        require(are_short, name, "has a line longer than the limit of 4 MiB")?;
        let sample: Vec<_> =
            lines(text).filter(|line| !line.trim_matches(' ').is_empty()).take(SAMPLE).collect();
        let mostly = |has: &dyn Fn(&str) -> bool| {
            let tie_break = usize::from(sample.last().is_some_and(|line| has(line)));
            2 * sample.iter().filter(|line| has(line)).count() + tie_break > sample.len()
        };
        let mark = MARKS.into_iter().find(|&mark| mostly(&|line| line.contains(char::from(mark))));
        let separator = match mark {
            Some(mark) => Separator::Mark(mark),
            None if mostly(&|line| line.split_whitespace().nth(1).is_some()) => Separator::Spaces,
            None => Separator::None,
        };
        Ok(Self { text, separator })
    }

    /// Every line but those with nothing on them.
    pub fn rows(self) -> Box<dyn Iterator<Item = Row> + 'a> {
        let numbered = (1..).zip(lines(self.text)).filter(|(_, line)| !line.trim().is_empty());
        let unquoted = |word: &'a str| word.trim().trim_matches('"');
        match self.separator {
            Separator::Mark(mark) => Box::new(self.marked_rows(mark)),
            Separator::Spaces => Box::new(
                numbered
                    .map(move |(line, text)| Row::new(line, text.split_whitespace().map(unquoted))),
            ),
            Separator::None => {
                Box::new(numbered.map(move |(line, text)| Row::new(line, [unquoted(text)])))
            }
        }
    }

    fn marked_rows(self, mark: u8) -> impl Iterator<Item = Row> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(mark).has_headers(false).flexible(true);
        let (mut line, mut counted) = (1, 0);
        // Flexible rows of valid text cannot fail.
        builder.from_reader(self.text.as_bytes()).into_records().flatten().map(move |cells| {
            // The library's own count of lines misses blank ones, and those that end in a return.
            let after = cells.position().map_or(0, |position| position.byte() as usize);
            let start = self.text.len() - self.text[after..].trim_start_matches(['\r', '\n']).len();
            line += lines(&self.text[counted..start]).count();
            counted = start;
            Row { line, cells }
        })
    }
}

impl Row {
    pub fn new(line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { line, cells: cells.into_iter().collect() }
    }

    pub fn place(&self) -> String {
        format!("line {}", self.line)
    }

    /// Empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", tidy)
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.cells.iter().map(tidy)
    }

    /// The cells that are not empty.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// How many empty cells come first.
    pub fn indent(&self) -> usize {
        self.cells().take_while(|cell| cell.is_empty()).count()
    }

    /// Without the empty cells that a spreadsheet leaves at the end.
    pub fn width(&self) -> usize {
        self.cells.len() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }
}

/// A quote after a space is no quote to CSV, but it is to whoever typed it.
fn tidy(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'0'..=b'9' | b'"'] | [b'0'..=b'9', .., b'0'..=b'9'] => cell,
        _ => cell.trim().trim_matches('"'),
    }
}

/// A finite number, with a point or a comma as its decimal mark.
pub fn number(word: &str) -> Option<f64> {
    let parsed = word.parse().or_else(|_| word.replace(',', ".").replace('−', "-").parse());
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// Whether there are at least `fewest`, each one more than the last, as rows and columns are numbered.
pub fn counts_up<'a>(words: impl IntoIterator<Item = &'a str>, fewest: usize) -> bool {
    let (mut count, mut last) = (0, None);
    let follows = |word| {
        count += 1;
        number(word).is_some_and(|now| last.replace(now).is_none_or(|last: f64| now == last + 1.0))
    };
    words.into_iter().all(follows) && count >= fewest
}
