//! Mended text to terms and sentences, in one pass.

mod notation;
mod sentence_end;
mod word_end;

use std::ops::Range;

use crate::glossary::Meaning;
use crate::pipeline::Rules;
use crate::tokens::Tokens;
use crate::words::{Cache, Outcome};
use word_end::WordShape;

/// Terms that are further apart, as across a table of numbers, are not in one sentence.
const MAX_TERM_DISTANCE: usize = 1024;

/// Appends a document to `tokens`, noting there which terms start inside `keep`.
pub(crate) fn scan(
    text: &str,
    keep: Range<usize>,
    rules: &Rules,
    cache: &mut Cache,
    tokens: &mut Tokens,
) {
    let mut scanner = Scanner::new(text, rules, cache, tokens);
    if keep.start > 0 {
        scanner.advance_to(keep.start);
        scanner.tokens.keep.start = scanner.tokens.bytes.len();
    }
    scanner.advance_to(keep.end);
    scanner.tokens.keep.end = scanner.tokens.bytes.len();
    scanner.advance_to(text.len());
    tokens.end_sentence();
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    line_start: usize,
    last_term_start: usize,
    /// False inside an abbreviation's expansion, which is not expanded again.
    expands: bool,
    shape: WordShape,
    rules: &'a Rules,
    cache: &'a mut Cache,
    tokens: &'a mut Tokens,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, rules: &'a Rules, cache: &'a mut Cache, tokens: &'a mut Tokens) -> Self {
        let shape = WordShape::new(&rules.settings);
        Self {
            text,
            at: 0,
            line_start: 0,
            last_term_start: 0,
            expands: true,
            shape,
            rules,
            cache,
            tokens,
        }
    }

    /// Reads everything that starts before `limit`.
    fn advance_to(&mut self, limit: usize) {
        let bytes = self.text.as_bytes();
        while self.at < limit {
            let byte = bytes[self.at];
            if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
                self.word();
                self.at += usize::from(bytes.get(self.at) == Some(&b' '));
                continue;
            }
            match byte {
                b' ' | b'\t' => {}
                b'\r' if bytes.get(self.at + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => {
                    if sentence_end::at_line_break(self.text, self.line_start..self.at, self.rules)
                    {
                        self.tokens.end_sentence();
                    }
                    self.line_start = self.at + 1;
                }
                b'.' | b'!' | b'?' if sentence_end::at_stop(self.text, self.at, self.rules) => {
                    self.tokens.end_sentence();
                }
                // Where hyphens split words, fine-grained is still two neighbours.
                b'-' if self.is_inner_hyphen() => {}
                _ => self.tokens.mark_gap(),
            }
            self.at += 1;
        }
    }

    fn is_inner_hyphen(&self) -> bool {
        let is_letter =
            |at: usize| self.text.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
        is_letter(self.at + 1) && is_letter(self.at.wrapping_sub(1))
    }

    /// Reads a word, or one character if no word starts here.
    #[inline]
    fn word(&mut self) {
        let start = self.at;
        if start - self.last_term_start > MAX_TERM_DISTANCE {
            self.tokens.end_sentence();
        }
        let (end, key) = self.shape.measure(self.text, start);
        self.at = end;
        if key != 0 {
            let (text, rules) = (self.text, self.rules);
            let outcome = self.cache.get_or_insert_with(key, || outcome(&text[start..end], rules));
            if let Some((padded, len)) = outcome.term() {
                self.tokens.push_padded(padded, len);
                self.last_term_start = if len > 0 { start } else { self.last_term_start };
                return;
            }
        }
        let written = self.tokens.bytes.len();
        self.word_in_context(start..end);
        if self.tokens.bytes.len() > written {
            self.last_term_start = start;
        } else {
            self.tokens.mark_gap();
        }
    }

    #[inline(never)]
    fn word_in_context(&mut self, word: Range<usize>) {
        let (text, rules) = (self.text, self.rules);
        for (len, meaning) in rules.glossary.matches(&text[word.start..]) {
            match meaning {
                Meaning::Term(term) => self.tokens.push(term),
                Meaning::Words(_) if !self.expands => continue,
                Meaning::Words(words) => {
                    let mut expansion = Scanner::new(words, rules, self.cache, self.tokens);
                    expansion.expands = false;
                    expansion.advance_to(words.len());
                }
            }
            self.at = word.start + len;
            return;
        }
        if word.is_empty() {
            self.at = text.ceil_char_boundary(word.start + 1);
        } else if rules.settings.keep_symbols
            && let Some(end) = notation::read(text, word.clone(), &rules.words, self.tokens)
        {
            self.at = end;
        } else if let Some(term) = rules.words.term(&text[word]) {
            self.tokens.push(&term);
        }
    }
}

#[cold]
fn outcome(word: &str, rules: &Rules) -> Outcome {
    if rules.glossary.may_start_with(word)
        || (rules.settings.keep_symbols && notation::may_start_with(word, &rules.words))
    {
        return Outcome::NEEDS_CONTEXT;
    }
    Outcome::of_term(&rules.words.term(word).unwrap_or_default()).unwrap_or(Outcome::NEEDS_CONTEXT)
}
