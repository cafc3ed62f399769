//! Reading boards from files: JSON, arrays, PNG, and grids as CSV or text.

mod cells;
mod grid;
mod json;
mod picture;
mod rows;

use super::{Record, Size};
use crate::error::{Error, Result, require};
use crate::files::{self, Array, Format, JsonObjects, MAX_BYTES, NamedFile, counted, some_of};
pub use cells::{Alphabet, Numbers};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Cursor, Read};

const FILE: &str = "the file";
const WHAT_IS_READ: &str = "boards are read from JSON, .npy, PNG, CSV and plain text";
/// Well above the largest board with every number written in full.
const MOST_TEXT: u64 = 4 << 20;

type Records<'a> = Box<dyn Iterator<Item = Result<Record>> + Send + 'a>;

/// A file's boards. Objects in JSON are read as they are asked for, so there can be any number.
pub struct Boards<'a> {
    records: Records<'a>,
    /// What was passed over, and how colours were taken.
    notes: Vec<String>,
    count: usize,
    /// The smallest and the largest.
    sizes: Option<[Size; 2]>,
}

/// The file's kind is told from what it holds. A picture or a grid is one board.
pub fn read_boards<'a>(source: impl Read + Send + 'a) -> Result<Boards<'a>> {
    read_boards_of(source, &Alphabet::default())
}

/// The same, where a plain grid can have the characters of a task's `alphabet`.
pub fn read_boards_of<'a>(
    mut source: impl Read + Send + 'a,
    alphabet: &Alphabet,
) -> Result<Boards<'a>> {
    let signature = read_up_to(&mut source, Format::SIGNATURE as u64)?;
    let format = Format::of(&signature);
    let source = Cursor::new(signature).chain(source);
    let mut notes = Vec::new();
    let records = match format {
        Format::Text => from_text(alphabet, source, &mut notes)?,
        Format::Other(what) => return Err(unreadable(what)),
        _ => from_binary(alphabet, read_up_to(source, MAX_BYTES + 1)?, &mut notes)?,
    };
    Ok(Boards { records, notes, count: 0, sizes: None })
}

fn unreadable(what: &str) -> Error {
    Error::invalid(FILE, format!("is {what}; {WHAT_IS_READ}"))
}

fn cannot_read(cause: std::io::Error) -> Error {
    Error::invalid(FILE, format!("cannot be read: {cause}"))
}

fn read_up_to(source: impl Read, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(most).read_to_end(&mut bytes).map_err(cannot_read)?;
    Ok(bytes)
}

fn from_text<'a>(
    alphabet: &Alphabet,
    source: impl Read + Send + 'a,
    notes: &mut Vec<String>,
) -> Result<Records<'a>> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut source = BufReader::with_capacity(1 << 16, decoded);
    let mut start = Vec::new();
    let has_objects = loop {
        let buffer = source.fill_buf().map_err(cannot_read)?;
        let first = buffer.iter().find(|&&byte| !byte.is_ascii_whitespace() && byte != b'[');
        if first.is_some() || buffer.is_empty() || start.len() as u64 > MOST_TEXT {
            break first == Some(&b'{');
        }
        let length = buffer.len();
        start.extend(buffer);
        source.consume(length);
    };
    let source = Cursor::new(start).chain(source);
    if has_objects {
        let alphabet = alphabet.clone();
        let record = move |object: Result<_>| json::record(&alphabet, object?);
        return Ok(Box::new(JsonObjects::new(source).map(record)));
    }
    let bytes = read_up_to(source, MOST_TEXT + 1)?;
    let reason = "is larger than a grid's limit of 4 MiB; JSON Lines and .npy hold many boards";
    require(bytes.len() as u64 <= MOST_TEXT, FILE, reason)?;
    let text = files::text(FILE, &bytes)?;
    if let Some(object) = files::lines(&text).position(|line| line.trim_start().starts_with('{')) {
        let reason =
            format!("is not JSON, as line {} is; remove what stands above that", object + 1);
        return Err(Error::invalid("line 1", reason));
    }
    if text.trim().is_empty() {
        return Err(unreadable("empty"));
    }
    if files::lines(&text).any(|line| line.replace(' ', "").starts_with("x=")) && text.contains('!')
    {
        return Err(unreadable("a pattern for Life, in RLE"));
    }
    let records = match json::lists(alphabet, &text) {
        Some(records) => records,
        None => vec![grid::read(alphabet, &text, notes)],
    };
    Ok(Box::new(records.into_iter()))
}

fn from_binary(
    alphabet: &Alphabet,
    bytes: Vec<u8>,
    notes: &mut Vec<String>,
) -> Result<Records<'static>> {
    let mut files = NamedFile { name: FILE.into(), bytes }.unpacked()?;
    let names: Vec<_> =
        files.iter().map(|file| file.name.trim_start_matches("the file/")).collect();
    let reason = format!(
        "holds {} ({}); save the boards alone",
        counted(names.len(), "file"),
        some_of(&names)
    );
    let bytes = files.pop().filter(|_| files.is_empty()).ok_or(Error::invalid(FILE, reason))?.bytes;
    match Format::of(&bytes) {
        Format::Png if !alphabet.has_on_and_off() => {
            Err(Error::invalid(FILE, format!("is a picture, and {}", alphabet.advice())))
        }
        Format::Png => Ok(Box::new(std::iter::once(picture::read(&bytes, notes)))),
        Format::Npy => from_array(alphabet, Array::from_npy(FILE, bytes)?),
        Format::Text => from_text(alphabet, Cursor::new(bytes), notes),
        Format::Other(what) => Err(unreadable(what)),
        Format::Idx => Err(unreadable("not text, and may be IDX images")),
        Format::Gzip | Format::Zip => Err(unreadable("an archive inside an archive")),
    }
}

fn from_array(alphabet: &Alphabet, array: Array) -> Result<Records<'static>> {
    let (count, size) = match array.shape[..] {
        [rows, columns] => (1, Size { rows, columns }),
        [count, rows, columns] | [count, 1, rows, columns] | [count, rows, columns, 1] => {
            (count, Size { rows, columns })
        }
        _ => {
            let reason = "a board is [rows, columns], and many are [count, rows, columns]";
            return Err(Error::invalid(FILE, format!("has the shape {:?}; {reason}", array.shape)));
        }
    };
    super::Board::check_size(FILE, size)?;
    let alphabet = alphabet.clone();
    Ok(Box::new((0..count).map(move |board| {
        let cell = |index| {
            let known = alphabet
                .of_number(array.number(index))
                .or_else(|| alphabet.of_word(&array.text(index)));
            known.ok_or_else(|| alphabet.unknown(FILE, &array.place(index), &array.text(index)))
        };
        let cells: Result<Vec<_>> =
            (board * size.pixels()..).take(size.pixels()).map(cell).collect();
        alphabet.to_record(format!("board {}", board + 1), size, &cells?)
    })))
}

impl Boards<'_> {
    /// What was understood of the boards so far, in one line.
    pub fn summary(&self) -> String {
        let sizes = match self.sizes {
            Some([smallest, largest]) if smallest != largest => {
                format!(" of {smallest} to {largest}")
            }
            Some([size, _]) => format!(" of {size}"),
            None => String::new(),
        };
        let notes: String = self.notes.iter().map(|note| format!("; {note}")).collect();
        format!("Read {}{sizes}{notes}.", counted(self.count, "board"))
    }
}

impl Iterator for Boards<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.records.next()?;
        self.count += 1;
        if let Some(size) = next.as_ref().ok().and_then(Record::size) {
            let [smallest, largest] = self.sizes.unwrap_or([size; 2]);
            let pixels = |size: &Size| size.pixels();
            self.sizes = Some([
                std::cmp::min_by_key(smallest, size, pixels),
                std::cmp::max_by_key(largest, size, pixels),
            ]);
        }
        Some(next)
    }
}
