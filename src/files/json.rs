//! Cutting a stream into its JSON objects, so that one is held at a time. They may stand one to a
//! line, span lines, or fill one list.

use crate::error::{Error, Result};
use std::io::BufRead;

/// Well above the largest board with every number on a line of its own.
const LONGEST_OBJECT: usize = 8 << 20;

pub struct JsonObjects<R> {
    source: R,
    line: usize,
    after_return: bool,
    /// Inside a list, how many items it has had.
    items: Option<usize>,
    has_ended: bool,
}

/// How far into one object the reader is.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    /// What is not valid ends with its line, and is left for the parser to describe.
    fn ends_at(&mut self, byte: u8) -> bool {
        match byte {
            b'\n' | b'\r' => return self.in_string || self.depth == 0,
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            _ => {}
        }
        false
    }
}

impl<R: BufRead> JsonObjects<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: 1, after_return: false, items: None, has_ended: false }
    }

    fn read(&mut self) -> Result<Option<(String, Vec<u8>)>> {
        let (mut place, mut object) = (String::new(), Vec::with_capacity(1024));
        let mut nesting = Nesting::default();
        loop {
            let unreadable = |cause| Error::invalid("the file", format!("cannot be read: {cause}"));
            let buffer = self.source.fill_buf().map_err(unreadable)?;
            let (mut used, mut is_whole) = (0, buffer.is_empty());
            while used < buffer.len() && !is_whole {
                if nesting.in_string && !nesting.escaped {
                    // Most of a board is in its rows, which need no look at each byte.
                    let rest = &buffer[used..buffer.len() - 1];
                    let plain = memchr::memchr3(b'"', b'\n', b'\r', rest).unwrap_or(rest.len());
                    let plain = memchr::memchr(b'\\', &rest[..plain]).unwrap_or(plain);
                    object.extend_from_slice(&rest[..plain]);
                    used += plain;
                }
                let byte = buffer[used];
                used += 1;
                self.line += usize::from(byte == b'\r' || byte == b'\n' && !self.after_return);
                self.after_return = byte == b'\r';
                if object.is_empty() {
                    match (byte, &mut self.items) {
                        (b' ' | b'\t' | b'\r' | b'\n' | b',', _) => {}
                        (b'[', None) => self.items = Some(0),
                        (b']', Some(_)) => self.items = None,
                        (_, None) => place = format!("line {}", self.line),
                        (_, Some(items)) => {
                            *items += 1;
                            place = format!("line {}, item {items}", self.line);
                        }
                    }
                    if place.is_empty() {
                        continue;
                    }
                }
                object.push(byte);
                is_whole = nesting.ends_at(byte);
            }
            self.source.consume(used);
            if object.len() > LONGEST_OBJECT {
                let reason = "starts an object that does not end within the limit of 8 MiB";
                return Err(Error::invalid(place, reason));
            }
            match (is_whole, object.is_empty(), self.items) {
                (false, ..) => {}
                (_, false, _) => return Ok(Some((place, object))),
                (_, _, None) => return Ok(None),
                (_, _, Some(_)) => {
                    let reason = "the list has no closing ], so the file may be cut off";
                    return Err(Error::invalid(format!("line {}", self.line), reason));
                }
            }
        }
    }
}

impl<R: BufRead> Iterator for JsonObjects<R> {
    /// Where an object starts, and its text.
    type Item = Result<(String, Vec<u8>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.has_ended { None } else { self.read().transpose() };
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}
