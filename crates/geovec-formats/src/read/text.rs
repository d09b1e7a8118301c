//! Text rows, parsed in parallel in chunks of whole lines.

use std::io::{BufRead, Read};
use std::ops::Range;

use geovec_core::map_in_order;

use super::{Rows, Stream, line};
use crate::error::Flaw;
use crate::{Fault, Place};

const CHUNK_BYTES: usize = 1 << 19;
const MAX_LINE_BYTES: usize = 1 << 26;

/// The rows of one chunk, up to its first fault.
struct Parsed {
    text: Vec<u8>,
    /// Each row's line within the chunk, from 0, and its word's place in `text`.
    words: Vec<(u64, Range<usize>)>,
    values: Vec<f32>,
    /// The lines before the end or the fault.
    lines: u64,
    fault: Option<Fault>,
}

/// The first line that is not blank, and its number.
pub(super) fn first_line(stream: &mut Stream) -> Result<(Vec<u8>, u64), Flaw> {
    let (mut text, mut number) = (Vec::new(), 0);
    while line::trimmed(&text).is_empty() {
        text.clear();
        number += 1;
        finish_line(stream, &mut text).map_err(|fault| fault.at(Place::Line(number)))?;
        if text.is_empty() {
            return Err(Fault::Empty.into());
        }
    }
    Ok((text, number))
}

/// Reads the rest of `stream`, whose next line has the number `next_line`.
pub(super) fn read(mut stream: Stream, mut next_line: u64, rows: &mut Rows) -> Result<(), Flaw> {
    let dim = rows.dim();
    let chunks = std::iter::from_fn(|| next_chunk(&mut stream).map_err(Some).transpose());
    // An error of `None` stops the reading at the limit on rows.
    let outcome = map_in_order(
        chunks,
        |text| Ok(parse_chunk(text, dim)),
        |parsed| {
            for ((line, word), vector) in parsed.words.into_iter().zip(parsed.values.chunks(dim)) {
                rows.push(&parsed.text[word], vector, Place::Line(next_line + line))?;
                if rows.is_full() {
                    return Err(None);
                }
            }
            next_line += parsed.lines;
            if parsed.fault.is_none() && !parsed.text.last().is_some_and(u8::is_ascii_whitespace) {
                rows.ends_in_a_number(Place::Line(next_line - 1));
            }
            parsed.fault.map_or(Ok(()), |fault| Err(Some(fault.at(Place::Line(next_line)))))
        },
    );
    outcome.err().flatten().map_or(Ok(()), Err)
}

fn next_chunk(stream: &mut Stream) -> Result<Option<Vec<u8>>, Flaw> {
    let mut text = Vec::with_capacity(CHUNK_BYTES + CHUNK_BYTES / 16);
    stream.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut text)?;
    finish_line(stream, &mut text)?;
    Ok(Some(text).filter(|text| !text.is_empty()))
}

fn finish_line(stream: &mut Stream, text: &mut Vec<u8>) -> Result<(), Fault> {
    match stream.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', text)? {
        MAX_LINE_BYTES => Err(Fault::TooLong("line", MAX_LINE_BYTES)),
        _ => Ok(()),
    }
}

fn parse_chunk(text: Vec<u8>, dim: usize) -> Parsed {
    let (mut words, mut values) = (Vec::new(), Vec::with_capacity(text.len() / 8));
    let (mut start, mut lines, mut fault) = (0, 0, None);
    while start < text.len() {
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |at| start + at + 1);
        let line = line::trimmed(&text[start..end]);
        if !line.is_empty() {
            values.resize(values.len() + dim, 0.0);
            match line::parse(line, &mut values[words.len() * dim..]) {
                Ok(word) => words.push((lines, start + word.start..start + word.end)),
                Err(found) => {
                    fault = Some(found);
                    break;
                }
            }
        }
        (start, lines) = (end, lines + 1);
    }
    Parsed { text, words, values, lines, fault }
}
