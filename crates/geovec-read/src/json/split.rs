//! Finds where the records of a JSON text begin and end, without parsing them.

use std::ops::Range;

use serde::de::IgnoredAny;

use crate::decode::{Text, count_lines, is_padding};
use crate::plain::whole_lines;
use crate::{Error, ErrorKind, limits};

/// Some whole records.
pub(super) struct Block {
    text: String,
    /// The line on which each record starts, and its place in the text.
    records: Vec<(u64, Range<usize>)>,
}

impl Block {
    pub(super) fn records(&self) -> impl Iterator<Item = (u64, &str)> {
        self.records.iter().map(|(line, place)| (*line, &self.text[place.clone()]))
    }
}

/// Gives blocks that each hold a record or more, and ends after an error.
pub(super) struct Splitter {
    text: Text,
    /// Text that has been read but is in no block yet, and the line on which it starts.
    rest: String,
    line: u64,
    /// None if each line is a record, so that a broken one does not spoil the next.
    scanner: Option<Scanner>,
}

impl Splitter {
    pub(super) fn new(text: Text) -> Self {
        let head = text.head().trim_start();
        let (first, others) = head.split_once('\n').unwrap_or((head, ""));
        let opens_record = |line: &str| line.starts_with('{') && !line.trim_end().ends_with(',');
        let has_word_lists = first.starts_with("[\"") && others.trim_start().starts_with('[');
        let by_lines = (has_word_lists || !head.starts_with('['))
            && match serde_json::from_str::<IgnoredAny>(first) {
                Ok(_) => true,
                // A line longer than the head, or a broken line before sound ones.
                Err(error) if others.is_empty() => error.is_eof(),
                Err(_) => first.trim_end() != "{" && others.lines().take(2).any(opens_record),
            };
        Self { text, rest: String::new(), line: 1, scanner: (!by_lines).then(Scanner::default) }
    }

    fn next_lines(&mut self) -> Result<Option<Block>, Error> {
        while let Some(text) = whole_lines(&mut self.text, &mut self.rest, self.line)? {
            let (mut records, mut start) = (Vec::new(), 0);
            for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
                // Files that were joined end to end keep their byte-order marks.
                let record = text[start..end].trim_start_matches(is_padding);
                if !record.is_empty() {
                    records.push((self.line, end - record.len()..end));
                }
                self.line += u64::from(end < text.len());
                start = end + 1;
            }
            if !records.is_empty() {
                return Ok(Some(Block { text, records }));
            }
        }
        Ok(None)
    }

    fn next_values(&mut self, scanner: &mut Scanner) -> Result<Option<Block>, Error> {
        while !self.text.is_finished() {
            self.rest.push_str(&self.text.next_chunk()?);
            if self.text.is_finished() {
                self.rest.push('\n');
            }
            let places = scanner.scan(self.rest.as_bytes());
            let rest = if scanner.start == Some(0) {
                None
            } else {
                let done = scanner.start.unwrap_or(self.rest.len());
                (scanner.start, scanner.at) = (scanner.start.map(|_| 0), scanner.at - done);
                Some(self.rest.split_off(done))
            };
            if let Some(rest) = rest {
                let block = self.cut_block(rest, places);
                if !block.records.is_empty() {
                    return Ok(Some(block));
                }
            } else if self.rest.len() > limits::RECORD_BYTES {
                return Err(ErrorKind::TooLarge("record").at(&self.text.path, self.line));
            }
        }
        if scanner.start.is_some() || scanner.in_array {
            let cause = match serde_json::from_str::<IgnoredAny>(&self.rest) {
                Err(error) if !error.is_eof() => return Err(self.fault(&error)),
                _ => "the file ends before its last bracket; it may have been cut short",
            };
            return Err(ErrorKind::malformed("JSON", cause).at(&self.text.path, self.line));
        }
        Ok(None)
    }

    fn fault(&self, error: &serde_json::Error) -> Error {
        super::value::syntax_error(error, &self.text.path, self.line)
    }

    fn cut_block(&mut self, rest: String, places: Vec<Range<usize>>) -> Block {
        let text = std::mem::replace(&mut self.rest, rest);
        let mut counted = 0;
        let numbered = |place: Range<usize>| {
            self.line += count_lines(&text[counted..place.start]);
            counted = place.start;
            (self.line, place)
        };
        let records = places.into_iter().map(numbered).collect();
        self.line += count_lines(&text[counted..]);
        Block { text, records }
    }
}

impl Iterator for Splitter {
    type Item = Result<Block, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let block = match self.scanner.take() {
            None => self.next_lines(),
            Some(mut scanner) => {
                let block = self.next_values(&mut scanner);
                self.scanner = Some(scanner);
                block
            }
        };
        if block.is_err() {
            self.text.abandon();
            (self.rest, self.scanner) = (String::new(), None);
        }
        block.transpose()
    }
}

/// Follows brackets and strings to find the values at the top, or in an array at the top.
#[derive(Default)]
struct Scanner {
    at: usize,
    /// Where the open record starts.
    start: Option<usize>,
    depth: usize,
    in_string: bool,
    in_array: bool,
}

impl Scanner {
    /// The places of the records that end in the part of `text` not yet scanned.
    fn scan(&mut self, text: &[u8]) -> Vec<Range<usize>> {
        let mut places = Vec::new();
        while self.at < text.len() {
            if self.in_string {
                let Some(skip) = memchr::memchr2(b'"', b'\\', &text[self.at..]) else {
                    self.at = text.len();
                    break;
                };
                self.in_string = text[self.at + skip] == b'\\';
                self.at += skip + 1 + usize::from(self.in_string);
                continue;
            }
            let byte = text[self.at];
            let between =
                self.depth == 0 && (byte.is_ascii_whitespace() || b",]\x1a".contains(&byte));
            if between {
                places.extend(self.start.take().map(|start| start..self.at));
                self.in_array &= byte != b']';
            } else if byte == b'[' && self.start.is_none() && !self.in_array {
                self.in_array = true;
            } else {
                let start = *self.start.get_or_insert(self.at);
                match byte {
                    b'"' => self.in_string = true,
                    b'{' | b'[' => self.depth += 1,
                    b'}' | b']' if self.depth > 1 => self.depth -= 1,
                    b'}' | b']' => {
                        places.push(start..self.at + 1);
                        (self.depth, self.start) = (0, None);
                    }
                    _ => {}
                }
            }
            self.at += 1;
        }
        places
    }
}
