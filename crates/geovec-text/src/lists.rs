//! The frozen word lists. They are searched where they lie in the program, so start-up builds nothing.

use std::cmp::Ordering;

/// The notice that must accompany every copy of the WordNet 3.0 word lists in this crate.
pub const WORDNET_NOTICE: &str = include_str!("../data/LICENSE-WORDNET");

/// Lines in byte order, each a word and perhaps a space and a value.
pub(crate) struct SortedList(&'static str);

pub(crate) static NOUNS: SortedList = SortedList(include_str!("../data/wordnet_nouns.txt"));
/// Verbs that are not also nouns.
pub(crate) static VERBS: SortedList = SortedList(include_str!("../data/wordnet_verbs.txt"));
/// Adjectives and adverbs that are neither nouns nor verbs.
pub(crate) static MODIFIERS: SortedList = SortedList(include_str!("../data/wordnet_modifiers.txt"));
pub(crate) static IRREGULAR: SortedList = SortedList(include_str!("../data/wordnet_irregular.txt"));
/// Model-labelled corrections to WordNet. A word with no value stays as it is.
pub(crate) static CORRECTIONS: SortedList =
    SortedList(include_str!("../data/lemma_corrections.txt"));
pub(crate) static STOP_WORDS: SortedList = SortedList(include_str!("../data/nltk_stop_words.txt"));
/// Model-labelled words whose full stop marks an abbreviation.
pub(crate) static NO_BREAK_AFTER: SortedList =
    SortedList(include_str!("../data/no_break_after.txt"));
/// Model-labelled abbreviations of borehole logs.
pub(crate) static DRILLERS: SortedList = SortedList(include_str!("../data/drillers.txt"));

impl SortedList {
    /// The value of `word`, which is empty if its line has none.
    pub(crate) fn get(&self, word: &str) -> Option<&'static str> {
        let bytes = self.0.as_bytes();
        let (mut low, mut high) = (0, bytes.len());
        while low < high {
            let middle = low + (high - low) / 2;
            let start =
                bytes[low..middle].iter().rposition(|&b| b == b'\n').map_or(low, |at| low + at + 1);
            let end =
                bytes[middle..high].iter().position(|&b| b == b'\n').map_or(high, |at| middle + at);
            let key = bytes[start..end].iter().take_while(|&&b| b != b' ');
            match key.cmp(word.as_bytes()) {
                Ordering::Less => low = end + 1,
                Ordering::Greater => high = start,
                Ordering::Equal => return Some(self.0[start + word.len()..end].trim_start()),
            }
        }
        None
    }

    pub(crate) fn contains(&self, word: &str) -> bool {
        self.get(word).is_some()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.lines().map(|line| line.split_once(' ').unwrap_or((line, "")))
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
