//! The rows of word2vec's binary format: a word, a space, the numbers, and perhaps a line feed.

use std::io::{self, BufRead, Read};

use super::{Rows, Stream, line};
use crate::Fault;
use crate::error::Flaw;

const MAX_WORD_BYTES: usize = 1 << 16;

/// Whether the rows that begin with `head` are binary. Text with a fault in its first row must not
/// count, or it would be read as numbers without a complaint.
pub(super) fn recognises(head: &[u8], dim: usize) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n').map(line::trimmed);
    let first_line = lines.find(|line| !line.is_empty()).unwrap_or_default();
    if line::parse(first_line, &mut vec![0.0; dim]).is_ok() {
        return false;
    }
    let Some(space) = head.iter().position(|&byte| byte == b' ') else { return false };
    let vector = &head[space + 1..head.len().min(space + 1 + size_of::<f32>() * dim)];
    let is_control = |byte: &u8| byte.is_ascii_control() && !b"\t\r\n".contains(byte);
    let is_text = |byte: &u8| byte.is_ascii_alphanumeric() || b" \t\r\n.,;+-\"'".contains(byte);
    // The top byte of a number of ordinary size is one of `<=>?@`, or is not ASCII.
    let odd_top_bytes = vector.iter().skip(3).step_by(4).filter(|byte| !is_text(byte)).count();
    vector.iter().any(is_control) || 2 * odd_top_bytes >= dim || is_broken(vector)
}

pub(super) fn read(mut stream: Stream, rows: &mut Rows) -> Result<(), Flaw> {
    let (mut start, mut vector) = (Vec::new(), vec![0.0; rows.dim()]);
    while !rows.is_full() {
        let place = rows.next_row();
        start.clear();
        stream.by_ref().take(MAX_WORD_BYTES as u64).read_until(b' ', &mut start)?;
        let line_feeds = start.iter().take_while(|&&byte| byte == b'\n').count();
        let word = match &start[line_feeds..] {
            [word @ .., b' '] => word,
            _ if start.len() == MAX_WORD_BYTES => {
                return Err(Fault::TooLong("word", MAX_WORD_BYTES).at(place));
            }
            [] => break,
            _ => return Err(Fault::CutShort.at(place)),
        };
        if is_out_of_step(word, bytemuck::cast_slice(&vector)) {
            return Err(Fault::OutOfStep.at(place));
        }
        fill(&mut stream, bytemuck::cast_slice_mut(&mut vector))
            .map_err(|fault| fault.at(place))?;
        rows.push(word, &vector, place)?;
    }
    Ok(())
}

/// Whether `word` begins with the end of a vector. That follows a word with a space in it, whose
/// rest is then at the start of `previous`.
fn is_out_of_step(word: &[u8], previous: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !b"\t\x0b\x0c".contains(byte);
    let begins_with_word = || {
        let space = previous.iter().position(|&byte| byte == b' ');
        space
            .map(|at| &previous[..at])
            .is_some_and(|rest| !rest.iter().any(is_control) && !is_broken(rest))
    };
    word.iter().any(is_control) || (is_broken(word) && begins_with_word())
}

/// Reads all of a row's bytes.
pub(super) fn fill(stream: &mut Stream, bytes: &mut [u8]) -> Result<(), Fault> {
    stream.read_exact(bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Fault::CutShort,
        _ => error.into(),
    })
}

/// Whether `bytes` are not UTF-8, other than by ending inside a character, as word2vec's own
/// cut-off words do.
fn is_broken(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some())
}
