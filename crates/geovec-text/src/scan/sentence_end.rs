//! Where a sentence ends.

use std::ops::Range;

use crate::LineEnds;
use crate::lists::STOP_WORDS;
use crate::pipeline::Rules;

/// The lengths of the lines that wrapping usually makes.
const WRAPPED_LINE: Range<usize> = 40..120;
/// A line that is longer ends its sentence, however the next starts.
const LONG_LINE: usize = 200;
/// How far white space and words are followed.
const REACH: usize = 100;

/// Whether the `.`, `!` or `?` at `at` ends a sentence.
pub(super) fn at_stop(text: &str, at: usize, rules: &Rules) -> bool {
    let after = skip(&text[at + 1..], |b| b"\"')]_*".contains(&b));
    if !after.bytes().next().is_none_or(|b| b.is_ascii_whitespace()) {
        return false;
    }
    let next = skip(after, |b| b.is_ascii_whitespace() || b"\"'([_*".contains(&b));
    let before_capital = !next.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit());
    let word = last_word(&text[..at]);
    if text.as_bytes()[at] != b'.' || word.is_empty() {
        return before_capital || text[..at].ends_with([')', ' ']);
    }
    // J. W. Powell and e.g. have initials; "5 m." does not.
    let is_initial = word.chars().count() == 1
        && (word.starts_with(char::is_uppercase) || text[..at - word.len()].ends_with('.'));
    if is_initial || rules.words.is_abbreviation(word) {
        return starts_sentence(next);
    }
    before_capital || word.len() > 3
}

/// Whether `text` starts with a capitalised function word, as sentences do and names do not.
pub(super) fn starts_sentence(text: &str) -> bool {
    let (word, rest) = text.split_at(text.len() - skip(text, |b| b.is_ascii_alphabetic()).len());
    let is_article =
        || rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase));
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && if word.len() == 1 {
            word == "A" && is_article()
        } else {
            STOP_WORDS.contains(&word.to_ascii_lowercase())
        }
}

/// Whether the line break after `line` ends a sentence.
pub(super) fn at_line_break(text: &str, line: Range<usize>, rules: &Rules) -> bool {
    let next = skip(&text[line.end + 1..], |b| b == b' ' || b == b'\t');
    if next.starts_with(['\n', '\r', '\x0C']) {
        return true;
    }
    match rules.settings.line_ends {
        LineEnds::Sentence => true,
        LineEnds::Space => false,
        LineEnds::Guess => {
            let line = text[line].trim_end_matches('\r');
            let starts_item = || next.starts_with(|c: char| c.is_uppercase() || "*-#•".contains(c));
            let unwrapped = line.len() > LONG_LINE || (starts_item() && !is_wrapped(line, next));
            unwrapped && !is_unfinished(line.trim_end(), rules)
        }
    }
}

/// Whether `line` looks as if it ended only because the first word of `next` did not fit.
fn is_wrapped(line: &str, next: &str) -> bool {
    let next = &next.as_bytes()[..next.len().min(LONG_LINE)];
    let length_to = |end| memchr::memchr(end, next).unwrap_or(next.len());
    // Columns set in proportional type vary by a fifth.
    let had_room = line.len() + length_to(b' ') < length_to(b'\n') * 4 / 5;
    WRAPPED_LINE.contains(&line.len()) && !had_room && !line.ends_with([')', ':'])
}

fn is_unfinished(line: &str, rules: &Rules) -> bool {
    line.ends_with([',', '-'])
        || STOP_WORDS.contains(last_word(line))
        || line.strip_suffix('.').is_some_and(|line| rules.words.is_abbreviation(last_word(line)))
}

/// `text` without the ASCII bytes at its start that are `skipped`.
fn skip(text: &str, skipped: impl Fn(u8) -> bool) -> &str {
    &text[text.bytes().take(REACH).take_while(|&b| skipped(b)).count()..]
}

/// The letters that `text` ends with.
pub(super) fn last_word(text: &str) -> &str {
    let letters = text.char_indices().rev().take(REACH).take_while(|(_, c)| c.is_alphabetic());
    &text[letters.last().map_or(text.len(), |(start, _)| start)..]
}
