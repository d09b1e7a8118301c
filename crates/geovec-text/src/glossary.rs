//! Protected terms and abbreviations: spellings that may span words and punctuation.

use foldhash::HashMap;

use crate::Settings;
use crate::lists::DRILLERS;
use crate::mend::normalized;

const MAX_SPELLING_BYTES: usize = 200;

pub(crate) enum Meaning {
    /// A finished term.
    Term(String),
    /// Text to read in the spelling's place.
    Words(String),
}

struct Entry {
    spelling: String,
    any_case: bool,
    meaning: Meaning,
}

/// Entries by the letters that they start with, the longest first.
pub(crate) struct Glossary(HashMap<String, Vec<Entry>>);

pub(crate) fn check_spelling(spelling: &str) -> Result<(), &'static str> {
    if !spelling.trim().starts_with(char::is_alphanumeric) {
        Err("does not start with a letter or a digit")
    } else if spelling.len() > MAX_SPELLING_BYTES {
        Err("is longer than 200 bytes")
    } else {
        Ok(())
    }
}

/// The letters, or else the digits, that `word` starts with, in lower case.
fn head(word: &str) -> String {
    let numeric = word.starts_with(char::is_numeric);
    let same_kind = |c: &char| c.is_alphanumeric() && c.is_numeric() == numeric;
    word.chars()
        .take_while(same_kind)
        .take(MAX_SPELLING_BYTES)
        .flat_map(char::to_lowercase)
        .collect()
}

impl Glossary {
    pub(crate) fn new(settings: &Settings) -> Self {
        let tidy = |spelling: &str| {
            let spelling =
                if settings.mend_characters { normalized(spelling) } else { spelling.into() };
            spelling.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let protected = settings
            .protected
            .iter()
            .map(|term| (tidy(term), Meaning::Term(tidy(term).replace(' ', "_"))));
        let expand = |short: &str, long: &str| (tidy(short), Meaning::Words(tidy(long)));
        let drillers = DRILLERS.entries().take_while(|_| settings.drillers_abbreviations);
        let abbreviations = (settings.abbreviations.iter())
            .map(|(short, long)| expand(short, long))
            .chain(drillers.map(|(short, long)| expand(short, long)));

        let mut by_head: HashMap<String, Vec<Entry>> = HashMap::default();
        for (spelling, meaning) in protected.chain(abbreviations) {
            let any_case = !spelling.chars().any(char::is_uppercase);
            by_head.entry(head(&spelling)).or_default().push(Entry { spelling, any_case, meaning });
        }
        // The sort is stable, so the user's entries stay before the built-in ones.
        by_head
            .values_mut()
            .for_each(|entries| entries.sort_by_key(|entry| usize::MAX - entry.spelling.len()));
        Self(by_head)
    }

    /// Whether an entry may start with `word`.
    pub(crate) fn may_start_with(&self, word: &str) -> bool {
        !self.0.is_empty() && self.0.contains_key(&head(word))
    }

    /// The length and meaning of each entry that `text` starts with, the longest first.
    pub(crate) fn matches<'a>(&'a self, text: &str) -> impl Iterator<Item = (usize, &'a Meaning)> {
        let entries = if self.0.is_empty() { None } else { self.0.get(&head(text)) };
        entries
            .into_iter()
            .flatten()
            .filter_map(move |entry| Some((entry.length_in(text)?, &entry.meaning)))
    }
}

impl Entry {
    fn length_in(&self, text: &str) -> Option<usize> {
        let mut rest = text;
        for wanted in self.spelling.chars() {
            let found = rest.chars().next()?;
            if wanted == ' ' && (found.is_ascii_whitespace() || found == '-') {
                // A term may be hyphenated or wrapped, but does not span an empty line.
                let space =
                    rest[1..].bytes().take(80).take_while(u8::is_ascii_whitespace).count() + 1;
                if rest[..space].matches('\n').count() > 1 {
                    return None;
                }
                rest = &rest[space..];
            } else if found == wanted || (self.any_case && found.to_lowercase().eq([wanted])) {
                rest = &rest[found.len_utf8()..];
            } else {
                return None;
            }
        }
        let ends_in_word = self.spelling.ends_with(char::is_alphanumeric);
        if ends_in_word && self.spelling.len() > 3 && matches!(self.meaning, Meaning::Term(_)) {
            rest = rest.strip_prefix('s').unwrap_or(rest);
        }
        (!(ends_in_word && rest.starts_with(char::is_alphanumeric)))
            .then_some(text.len() - rest.len())
    }
}
