//! The rows of CSV and TSV.

use std::cmp::Reverse;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use csv_nose::{Quote, Sniffer};

use super::row::Cells;
use super::{Source, header, number};
use crate::decode::{Text, count_lines};
use crate::fields::same_name;
use crate::{Error, ErrorKind, ReadOptions, limits};

/// The delimiters that are found without being named.
const DELIMITERS: [u8; 4] = *b"|\t;,";

pub(super) fn open(text: Text, options: &ReadOptions, expected: &[&str]) -> Source {
    let path = text.path.clone();
    // Excel's way to name the delimiter.
    let declared = match text.head().lines().next().map(|line| line.trim_matches('"').as_bytes()) {
        Some(&[b's', b'e', b'p', b'=', delimiter]) => Some(delimiter),
        _ => None,
    };
    let named = options.delimiter.map(|delimiter| delimiter as u8).or(declared);
    let is_tsv = path.file_name().is_some_and(|name| name.to_string_lossy().contains(".tsv"));
    let usual = if is_tsv { b'\t' } else { b',' };
    let delimiter = named
        .or_else(|| beside_names(text.head(), expected, usual))
        .or_else(|| {
            let sniffed = sniff(text.head());
            let is_comma = sniffed.is_none_or(|delimiter| delimiter == b',');
            is_comma.then(|| beside_decimal_commas(text.head())).flatten().or(sniffed)
        })
        .unwrap_or(usual);
    let rows = Rows::new(text, delimiter).skip(usize::from(declared.is_some()));
    Source { path, rows: Box::new(rows), delimiter: Some(delimiter) }
}

/// The delimiter that stands between the `expected` names of the header, if one does. This is surer
/// than statistics where cells hold long prose.
fn beside_names(head: &str, expected: &[&str], usual: u8) -> Option<u8> {
    let is_expected =
        |cell: &&str| expected.iter().any(|name| same_name(cell.trim().trim_matches('"'), name));
    let most_names_soonest = |delimiter: &u8| {
        let names = |line: &str| line.split(char::from(*delimiter)).filter(is_expected).count();
        head.lines().map(names).zip((0..header::CANDIDATES).map(Reverse)).max()
    };
    // A lone name shows under any delimiter, and then the last here wins.
    let best = DELIMITERS.into_iter().chain([usual]).max_by_key(most_names_soonest)?;
    (most_names_soonest(&best)?.0 > 0).then_some(best)
}

/// The delimiter that parts most lines so that any comma is inside a number. Decimal commas come as
/// regularly as delimiters do, so statistics cannot tell them apart.
fn beside_decimal_commas(head: &str) -> Option<u8> {
    let lines = || head.lines().filter(|line| !line.trim().is_empty());
    let is_whole = |cell: &str| !cell.contains(',') || number::parse(cell.trim(), ',').is_some();
    DELIMITERS.into_iter().filter(|&delimiter| delimiter != b',').find(|&delimiter| {
        let delimiter = char::from(delimiter);
        let fits = |line: &&str| line.contains(delimiter) && line.split(delimiter).all(is_whole);
        2 * lines().filter(fits).count() > lines().count()
    })
}

/// The dialect that fits best by statistics.
fn sniff(head: &str) -> Option<u8> {
    let sample = head.rsplit_once('\n').map_or(head, |(whole_lines, _)| whole_lines);
    let found = Sniffer::new().quote(Quote::Some(b'"')).sniff_bytes(sample.as_bytes()).ok()?;
    Some(found.dialect.delimiter).filter(|delimiter| DELIMITERS.contains(delimiter))
}

/// Gives the rows that are not empty, and ends after an error.
struct Rows {
    text: Text,
    delimiter: u8,
    parser: csv_core::Reader,
    /// Text that has been read, and how much of it is parsed.
    buffer: String,
    at: usize,
    line: u64,
    row: Cells,
    unquoted: Vec<u8>,
}

impl Rows {
    fn new(text: Text, delimiter: u8) -> Self {
        let parser =
            ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
        let (buffer, row, unquoted) = (String::new(), Cells::default(), vec![0; 1024]);
        Self { text, delimiter, parser, buffer, at: 0, line: 1, row, unquoted }
    }

    /// Adds text to the buffer, and a line end after the last; false if there is no more.
    fn refill(&mut self) -> Result<bool, Error> {
        if self.text.is_finished() {
            return Ok(false);
        }
        if self.row.weight() + self.buffer.len() - self.at > limits::RECORD_BYTES {
            let what = "row (is a quote left open?)";
            return Err(ErrorKind::TooLarge(what).at(&self.text.path, self.row.line));
        }
        self.buffer.drain(..std::mem::take(&mut self.at));
        self.buffer.push_str(&self.text.next_chunk()?);
        if self.text.is_finished() {
            self.buffer.push('\n');
        }
        Ok(true)
    }

    /// Passes over empty lines before a row and spaces before a cell, which would hide its quotes.
    /// False at the end of the text.
    fn find_cell(&mut self) -> Result<bool, Error> {
        loop {
            match self.buffer.as_bytes().get(self.at).copied() {
                Some(byte @ (b' ' | b'\t')) if byte != self.delimiter => self.at += 1,
                Some(b'\n') if self.row.len() == 0 => {
                    (self.at, self.line) = (self.at + 1, self.line + 1);
                    self.row.clear(self.line);
                }
                Some(_) => return Ok(true),
                None if self.refill()? => {}
                None => return Ok(false),
            }
        }
    }

    /// Adds a cell to the row, and tells whether it is the last.
    fn read_cell(&mut self) -> Result<bool, Error> {
        let (mut read, mut written) = (0, 0);
        let is_last = loop {
            if self.at + read == self.buffer.len() && !self.refill()? {
                return Err(self.open_quote());
            }
            let input = &self.buffer.as_bytes()[self.at + read..];
            let (result, taken, given) =
                self.parser.read_field(input, &mut self.unquoted[written..]);
            (read, written) = (read + taken, written + given);
            match result {
                ReadFieldResult::Field { record_end } => break record_end,
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * self.unquoted.len(), 0),
                ReadFieldResult::InputEmpty | ReadFieldResult::End => {}
            }
        };
        let written_as = self.buffer[self.at..self.at + read - 1].trim_end();
        self.at += read;
        if !written_as.starts_with('"') {
            self.row.push(written_as);
            return Ok(is_last);
        }
        // The parser forgives a stray quote, and would join rows or cells without a word.
        let unquoted = str::from_utf8(&self.unquoted[..written]).unwrap_or_default();
        let quotes = |text: &str| memchr::memchr_iter(b'"', text.as_bytes()).count();
        if written_as.ends_with('"') && quotes(written_as) == 2 * quotes(unquoted) + 2 {
            self.row.push(unquoted);
            self.line += count_lines(unquoted);
        } else if unquoted.contains(['\n', char::from(self.delimiter)]) {
            return Err(self.open_quote());
        } else {
            self.row.push(written_as);
        }
        Ok(is_last)
    }

    fn open_quote(&self) -> Error {
        let cause = "a quote opens a cell and is not closed at its end; write a quote inside a cell \
                     as two, and put the whole cell in quotes";
        ErrorKind::malformed("CSV", cause).at(&self.text.path, self.line)
    }

    fn read_row(&mut self) -> Result<Option<Cells>, Error> {
        self.row.clear(self.line);
        while self.find_cell()? {
            if self.read_cell()? {
                self.line += 1;
                if !self.row.is_blank() {
                    return Ok(Some(self.row.clone()));
                }
                self.row.clear(self.line);
            }
        }
        Ok(None)
    }
}

impl Iterator for Rows {
    type Item = Result<Cells, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.read_row();
        if row.is_err() {
            self.text.abandon();
            self.at = self.buffer.len();
        }
        row.transpose()
    }
}
