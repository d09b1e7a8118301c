//! Where a word ends.

use unicode_normalization::char::is_combining_mark;

use crate::Settings;
use crate::words::symbols::{has_isotope, is_formula, split_number};

const ONES: u128 = u128::MAX / 255;
const HIGH_BITS: u128 = 0x80 * ONES;
const MAX_FORMULA_BYTES: usize = 60;

/// What a word may hold besides letters.
#[derive(Clone, Copy)]
pub(super) struct WordShape {
    digits: bool,
    hyphens: bool,
}

impl WordShape {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { digits: settings.keep_symbols, hyphens: settings.keep_hyphens }
    }

    /// The end of the word at `start`, and its bytes as a cache key, or zero if it has none or over 16.
    #[inline]
    pub(super) fn measure(self, text: &str, start: usize) -> (usize, u128) {
        let rest = &text.as_bytes()[start..];
        let block = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        // Sixteen bytes are classified at once, because a loop's end is mispredicted for every word.
        let bits = u128::from_le_bytes(block);
        let ascii = bits & !HIGH_BITS;
        let within = |bytes: u128, first: u8, last: u8| {
            (bytes + u128::from(0x80 - first) * ONES) & !(bytes + u128::from(0x7F - last) * ONES)
        };
        let (letters, digits) =
            (within(ascii | (0x20 * ONES), b'a', b'z'), within(ascii, b'0', b'9'));
        let inside = match (self.digits, block[0].is_ascii_digit()) {
            (true, _) => letters | digits,
            (false, true) => digits,
            (false, false) => letters,
        };
        let mut len = ((!inside | bits) & HIGH_BITS).trailing_zeros() as usize / 8;

        let may_continue =
            |next: &u8| !next.is_ascii() || matches!(next, b'-' | b'\'' | b'.' | b'(' | b'+');
        if block.get(len).is_none_or(may_continue) {
            len = self.length(&text[start..], len);
        }
        (
            start + len,
            if (1..=16).contains(&len) { bits & (u128::MAX >> (128 - 8 * len)) } else { 0 },
        )
    }

    /// The length of the word that `text` starts with, which is at least `len`.
    #[inline(never)]
    fn length(self, text: &str, mut len: usize) -> usize {
        if !self.digits && text.starts_with(|c: char| c.is_ascii_digit()) {
            return text.bytes().take_while(u8::is_ascii_digit).count();
        }
        let is_inside = |c: char| {
            c.is_alphabetic()
                || (self.digits && c.is_ascii_digit())
                || (!c.is_ascii() && is_combining_mark(c))
        };
        loop {
            len += text[len..].find(|c| !is_inside(c)).unwrap_or(text.len() - len);
            let (word, rest) = text.split_at(len);
            let Some(after) = rest.get(1..).filter(|_| len > 0) else { return len };
            let before_letter = after.starts_with(char::is_alphabetic);
            let after_digit = word.ends_with(|c: char| c.is_ascii_digit());
            len += match rest.as_bytes()[0] {
                b'.' if after_digit && after.starts_with(|c: char| c.is_ascii_digit()) => 1,
                b'\'' if self.hyphens && before_letter && !after_digit => 1,
                b'-' if self.hyphens
                    && before_letter
                    && word.rfind(char::is_alphabetic).is_some() =>
                {
                    1
                }
                b'-' if self.digits => return len + isotope_mass(word, after),
                b'(' | b'+'
                    if self.digits && word.starts_with(|c: char| c.is_ascii_uppercase()) =>
                {
                    return formula_length(text, len);
                }
                _ => return len,
            };
        }
    }
}

/// The length of the hyphen and the mass in C-14. In "C-14 to 30 cm" they are a horizon's depth.
fn isotope_mass(element: &str, after: &str) -> usize {
    let (mass, rest) = split_number(after);
    let is_depth = [" to ", "-", " cm", " inches"].iter().any(|next| rest.starts_with(next));
    let is_mass = !mass.is_empty()
        && !is_depth
        && !rest.starts_with(char::is_alphabetic)
        && has_isotope(element, mass);
    if is_mass { 1 + mass.len() } else { 0 }
}

/// The length of Ca(OH)2 or Fe3+ at the start of `text`, or else `len`.
fn formula_length(text: &str, len: usize) -> usize {
    let bytes = text.as_bytes();
    let run = bytes
        .iter()
        .take(MAX_FORMULA_BYTES)
        .take_while(|b| b.is_ascii_alphanumeric() || b"()".contains(b))
        .count();
    let ends_word = |end: usize| !text[end..].starts_with(char::is_alphanumeric);
    let Some(end) = (len..=run).rev().find(|&end| ends_word(end) && is_formula(&text[..end]))
    else {
        return len;
    };
    let charge = bytes[end..].iter().take(3).take_while(|&&b| b == b'+').count();
    if ends_word(end + charge) { end + charge } else { end }
}
