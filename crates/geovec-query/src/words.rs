use geovec_core::{Vocabulary, WordId};
use rayon::prelude::*;

use crate::{Error, Result, Searcher};

const SUGGESTIONS: usize = 5;
/// Longer text is not a misspelt word, and edit distance takes quadratic time.
const LONGEST_MISSPELLING: usize = 100;

/// A word of a question. A `&str`, a `&String` and a [`WordId`] all convert to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Word<'a> {
    /// As a user typed it; see [`Searcher::resolve`].
    Typed(&'a str),
    /// Already found in the model.
    Id(WordId),
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Word<'a> {
    fn from(word: &'a T) -> Self {
        Self::Typed(word.as_ref())
    }
}

impl From<WordId> for Word<'_> {
    fn from(id: WordId) -> Self {
        Self::Id(id)
    }
}

impl Searcher<'_> {
    /// The model's word for a typed one: the same spelling, or else the one term that the text
    /// pipeline makes of it. The error for an unknown word suggests spellings.
    pub fn resolve<'w>(&self, word: impl Into<Word<'w>>) -> Result<WordId> {
        let vocabulary = self.model.vocabulary();
        let typed = match word.into() {
            Word::Id(id) => return Ok(vocabulary.check(id).map(|()| id)?),
            Word::Typed(typed) => typed,
        };
        if let Some(id) = self.find(typed) {
            return Ok(id);
        }
        let (word, terms) = (typed.to_owned(), self.terms(typed));
        Err(match terms.as_slice() {
            [] => Error::DroppedWord { word },
            [term] => Error::UnknownWord { word, suggestions: suggestions(vocabulary, term) },
            _ => Error::SeveralWords { word, terms },
        })
    }

    /// Like [`resolve`](Self::resolve), without the cost of finding suggestions.
    pub fn find(&self, typed: &str) -> Option<WordId> {
        let vocabulary = self.model.vocabulary();
        vocabulary.id(typed).or_else(|| match self.terms(typed).as_slice() {
            [term] => vocabulary.id(term),
            _ => None,
        })
    }

    fn terms(&self, typed: &str) -> Vec<String> {
        self.pipeline.map_or_else(|| vec![typed.to_owned()], |pipeline| pipeline.terms(typed))
    }
}

/// The words within a few edits of `typed`, case aside: fewest edits first, then commonest.
fn suggestions(vocabulary: &Vocabulary, typed: &str) -> Vec<String> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let most_edits = match length {
        0..=4 => 1,
        5..=9 => 2,
        10..=LONGEST_MISSPELLING => 3,
        _ => return Vec::new(),
    };
    let typed_letters = letter_set(&typed);
    let edits_to = |id: WordId| {
        let word = vocabulary.word(id);
        // An edit adds at most one letter and removes at most one, which rules out most words.
        let may_be_close = word.chars().count().abs_diff(length) <= most_edits
            && (letter_set(word) ^ typed_letters).count_ones() as usize <= 2 * most_edits;
        let edits = may_be_close.then(|| strsim::osa_distance(&word.to_lowercase(), &typed))?;
        (edits <= most_edits).then_some((edits, id))
    };
    let ids = (0..vocabulary.len() as u32).into_par_iter().map(WordId);
    let mut close: Vec<_> = ids.filter_map(edits_to).collect();
    close.sort_unstable();
    close.iter().take(SUGGESTIONS).map(|&(_, id)| vocabulary.word(id).to_owned()).collect()
}

/// A bit for each ASCII letter that occurs, in either case.
fn letter_set(word: &str) -> u32 {
    word.bytes().filter(u8::is_ascii_alphabetic).fold(0, |set, letter| set | 1 << (letter % 32))
}

/// Whether two words differ at most in case.
pub(crate) fn same_but_for_case(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.chars().flat_map(char::to_uppercase).eq(b.chars().flat_map(char::to_uppercase))
}
