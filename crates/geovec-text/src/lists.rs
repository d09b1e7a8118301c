//! The frozen word lists.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// The notice that must accompany every copy of the WordNet 3.0 word lists in this crate.
pub const WORDNET_NOTICE: &str = include_str!("../data/LICENSE-WORDNET");

/// Lines that each hold a word and perhaps a space and a value.
pub(crate) struct WordList {
    text: &'static str,
    /// Where each word starts and ends. It is built on first use, so most queries build little.
    index: OnceLock<HashTable<(u32, u32)>>,
}

pub(crate) static NOUNS: WordList = WordList::new(include_str!("../data/wordnet_nouns.txt"));
/// Verbs that are not also nouns.
pub(crate) static VERBS: WordList = WordList::new(include_str!("../data/wordnet_verbs.txt"));
/// Adjectives and adverbs that are neither nouns nor verbs.
pub(crate) static MODIFIERS: WordList =
    WordList::new(include_str!("../data/wordnet_modifiers.txt"));
pub(crate) static IRREGULAR: WordList =
    WordList::new(include_str!("../data/wordnet_irregular.txt"));
/// Model-labelled corrections to WordNet. A word with no value stays as it is.
pub(crate) static CORRECTIONS: WordList =
    WordList::new(include_str!("../data/lemma_corrections.txt"));
pub(crate) static STOP_WORDS: WordList = WordList::new(include_str!("../data/nltk_stop_words.txt"));
/// Model-labelled words whose full stop marks an abbreviation.
pub(crate) static NO_BREAK_AFTER: WordList =
    WordList::new(include_str!("../data/no_break_after.txt"));
/// Model-labelled abbreviations of borehole logs.
pub(crate) static DRILLERS: WordList = WordList::new(include_str!("../data/drillers.txt"));

impl WordList {
    const fn new(text: &'static str) -> Self {
        Self { text, index: OnceLock::new() }
    }

    /// The value of `word`, which is empty if its line has none.
    pub(crate) fn get(&self, word: &str) -> Option<&'static str> {
        let word_at =
            |&(start, end): &(u32, u32)| &self.text.as_bytes()[start as usize..end as usize];
        let hash = |word: &[u8]| FixedState::default().hash_one(word);
        let index = self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let mut index = HashTable::with_capacity(memchr::memchr_iter(b'\n', bytes).count());
            let mut start = 0;
            for line_end in memchr::memchr_iter(b'\n', bytes) {
                let end = memchr::memchr(b' ', &bytes[start..line_end])
                    .map_or(line_end, |len| start + len);
                let place = (start as u32, end as u32);
                index.insert_unique(hash(word_at(&place)), place, |place| hash(word_at(place)));
                start = line_end + 1;
            }
            index
        });
        let &(_, end) =
            index.find(hash(word.as_bytes()), |place| word_at(place) == word.as_bytes())?;
        Some(
            self.text[end as usize..]
                .strip_prefix(' ')
                .and_then(|rest| rest.lines().next())
                .unwrap_or(""),
        )
    }

    pub(crate) fn contains(&self, word: &str) -> bool {
        self.get(word).is_some()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.text.lines().map(|line| line.split_once(' ').unwrap_or((line, "")))
    }
}

/// Whether WordNet has this lower-case word as it stands.
pub(crate) fn in_wordnet(word: &str) -> bool {
    NOUNS.contains(word) || MODIFIERS.contains(word) || VERBS.contains(word)
}

/// Whether this lower-case word is English, perhaps inflected.
pub(crate) fn is_english(word: &str) -> bool {
    const ENDINGS: [(&str, &str); 12] = [
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ied", "y"),
        ("ing", ""),
        ("ing", "e"),
        ("er", ""),
        ("er", "e"),
        ("est", ""),
        ("ly", ""),
    ];
    let inflects = |(ending, base): &(&str, &str)| {
        word.strip_suffix(ending)
            .is_some_and(|stem| stem.len() > 2 && in_wordnet(&[stem, base].concat()))
    };
    in_wordnet(word)
        || STOP_WORDS.contains(word)
        || IRREGULAR.contains(word)
        || ENDINGS.iter().any(inflects)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saved models name these lists. One that changes needs a new edition in `saved.rs`.
    #[test]
    fn lists_are_frozen_and_every_entry_is_found() {
        let lists = [
            &NOUNS,
            &VERBS,
            &MODIFIERS,
            &IRREGULAR,
            &CORRECTIONS,
            &STOP_WORDS,
            &NO_BREAK_AFTER,
            &DRILLERS,
        ];
        let fingerprints = lists.map(|list| {
            assert!(list.entries().all(|(word, value)| list.get(word) == Some(value)));
            assert!(!list.contains("") && !list.contains("zzzz") && !list.contains("granit"));
            let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
            (list.entries().count(), list.text.bytes().fold(2_166_136_261, fnv))
        });
        assert_eq!(
            fingerprints,
            [
                (55165, 0xDA89AC69),
                (4406, 0xD65FDF6C),
                (17906, 0x86378B6E),
                (1945, 0x5DE3299C),
                (279, 0x1A1581A2),
                (198, 0xADFAD2EB),
                (100, 0x43B41827),
                (214, 0xBD832674)
            ]
        );
    }
}
