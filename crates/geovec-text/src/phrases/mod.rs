//! Runs of terms that act as one: sandy_loam, banded_iron_formation.

mod counts;
mod learn;

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
pub use learn::PhraseOptions;

use crate::tokens::Tokens;

const MAX_WORDS: usize = 5;
const MAX_BYTES: usize = 250;

pub(crate) fn check_phrase(phrase: &str) -> Result<(), &'static str> {
    if !(2..=MAX_WORDS).contains(&phrase.split_ascii_whitespace().count()) {
        Err("is not two to five terms separated by spaces")
    } else if phrase.len() > MAX_BYTES {
        Err("is longer than 250 bytes")
    } else {
        Ok(())
    }
}

/// The phrases to join. Their words are kept apart by spaces, so a `_` inside a term is never a seam.
pub(crate) struct Phrases {
    ranks: HashMap<Box<[u8]>, usize>,
    /// The phrases' first word, first two words and so on, short of the whole.
    beginnings: HashSet<Box<[u8]>>,
}

impl Phrases {
    pub(crate) fn new(phrases: &[String]) -> Self {
        let (mut ranks, mut beginnings) = (HashMap::default(), HashSet::default());
        for (rank, phrase) in phrases.iter().enumerate() {
            let phrase = phrase.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into_bytes();
            beginnings.extend(memchr::memchr_iter(b' ', &phrase).map(|end| phrase[..end].into()));
            ranks.entry(phrase.into()).or_insert(rank);
        }
        Self { ranks, beginnings }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ranks.is_empty()
    }

    /// The kept terms, with phrases joined. A phrase belongs to the chunk that has its first word.
    pub(crate) fn join(&self, mut tokens: Tokens) -> String {
        if self.is_empty() {
            return tokens.into_string();
        }
        let mut found = Vec::new();
        for start in term_starts(&tokens.bytes) {
            for (words, run) in runs(&tokens.bytes, start).enumerate() {
                let terms = &tokens.bytes[run.clone()];
                if words > 0
                    && let Some(&rank) = self.ranks.get(terms)
                {
                    found.push((Reverse(words), rank, run.start, run.end));
                }
                if !self.beginnings.contains(terms) {
                    break;
                }
            }
        }
        // The best phrases choose first, so the result does not depend on where reading began.
        found.sort_unstable();
        let mut taken = vec![false; tokens.bytes.len()];
        for (_, _, start, end) in found {
            if !taken[start..end].contains(&true) {
                taken[start..end].fill(true);
                tokens.bytes[start..end].iter_mut().filter(|b| **b == b' ').for_each(|b| *b = b'_');
                for mark in [&mut tokens.keep.start, &mut tokens.keep.end] {
                    if start < *mark && *mark < end {
                        *mark = end + 1;
                    }
                }
            }
        }
        tokens.into_string()
    }
}

/// The offset of the separator after each term.
fn term_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.iter().enumerate().filter(|(_, b)| b.is_ascii_whitespace()).map(|(at, _)| at)
}

fn term_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(term_ends(bytes).map(|end| end + 1))
}

/// The term at `start`, then it and the next, and so on while they were neighbours in the text.
fn runs(bytes: &[u8], start: usize) -> impl Iterator<Item = Range<usize>> {
    let mut adjoins = true;
    term_ends(&bytes[start..]).map_while(move |len| {
        std::mem::replace(&mut adjoins, bytes[start + len] == b' ').then_some(start..start + len)
    })
}
