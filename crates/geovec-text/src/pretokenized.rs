//! Text that is already tokenised: only its white space is made regular.

use std::ops::Range;

use crate::tokens::Tokens;

/// The bytes that are checked and copied at once.
const BLOCK: usize = 128;

/// Appends a document. The ends of `keep` lie at the starts of tokens or at the ends of `text`.
pub(crate) fn tokenize(text: &str, keep: Range<usize>, tokens: &mut Tokens) {
    let text = text.as_bytes();
    append(&text[..keep.start], &mut tokens.bytes);
    if keep.start > 0 {
        tokens.keep.start = tokens.bytes.len();
    }
    append(&text[keep.clone()], &mut tokens.bytes);
    tokens.keep.end = tokens.bytes.len();
    append(&text[keep.end..], &mut tokens.bytes);
    append(b"\n", &mut tokens.bytes);
    if keep.end == text.len() {
        tokens.keep.end = tokens.bytes.len();
    }
}

/// The start of the first token at or after `from`, which is above zero.
pub(crate) fn token_start(text: &str, from: usize) -> Option<usize> {
    let mut pairs = text.as_bytes().get(from - 1..)?.windows(2);
    pairs
        .position(|pair| pair[0].is_ascii_whitespace() && !pair[1].is_ascii_whitespace())
        .map(|at| from + at)
}

fn append(text: &[u8], out: &mut Vec<u8>) {
    for block in text.chunks(BLOCK) {
        let doubles_separator = block[0] <= b' ' && out.last().is_none_or(|&last| last <= b' ');
        if !doubles_separator && is_regular(block) {
            out.extend_from_slice(block);
            continue;
        }
        for &byte in block {
            match out.last_mut() {
                _ if !byte.is_ascii_whitespace() => out.push(byte),
                None | Some(b'\n') => {}
                Some(last @ b' ') => *last = if byte == b'\n' { b'\n' } else { b' ' },
                Some(_) => out.push(if byte == b'\n' { b'\n' } else { b' ' }),
            }
        }
    }
}

/// Whether all white space is single spaces and line feeds. It has no branch, so it is vectorised.
fn is_regular(block: &[u8]) -> bool {
    let odd = block.iter().fold(false, |odd, &b| odd | ((b < b' ') & (b != b'\n')));
    let doubled =
        block.iter().zip(&block[1..]).fold(false, |doubled, (&a, &b)| doubled | (a.max(b) <= b' '));
    !(odd | doubled)
}
