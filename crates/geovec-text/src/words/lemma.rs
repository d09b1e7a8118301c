//! Nouns to their singular, from the word alone.

use crate::lists::{CORRECTIONS, IRREGULAR, MODIFIERS, NOUNS, VERBS, in_wordnet};

/// Plural endings and their singulars. Plain `s` is first, so doses gives dose and not dos.
const ENDINGS: [(&str, &str); 8] = [
    ("s", ""),
    ("ies", "y"),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("oes", "o"),
];

/// For words that WordNet lacks: the first ending that matches decides.
const GUESSES: [(&str, &str); 9] = [
    ("yses", "ysis"),
    ("facies", "facies"),
    ("species", "species"),
    ("ies", "y"),
    ("sses", "ss"),
    ("xes", "x"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("s", ""),
];

/// The singular of a lower-case word, or `None` if it stays as it is.
pub(crate) fn singular(word: &str) -> Option<String> {
    if let Some(lemma) = CORRECTIONS.get(word).or_else(|| IRREGULAR.get(word)) {
        return (!lemma.is_empty()).then(|| lemma.to_owned());
    }
    let replace =
        |&(ending, base): &(&str, &str)| Some([word.strip_suffix(ending)?, base].concat());
    if !word.ends_with('s') {
        let known = |lemma: &String| NOUNS.contains(lemma) && !NOUNS.contains(word);
        return [("men", "man"), ("ae", "a")].iter().filter_map(replace).find(known);
    }
    if word.len() < 4 || ["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) {
        return None;
    }
    // Physics and tectonics are not plurals; fabrics and erratics are. Nor are adverbs: northwards.
    if (word.ends_with("ics") && NOUNS.contains(word)) || MODIFIERS.contains(word) {
        return None;
    }
    let known = |lemma: &String| NOUNS.contains(lemma) || VERBS.contains(lemma);
    if let Some(lemma) = ENDINGS.iter().filter_map(replace).find(known) {
        return Some(lemma);
    }
    // Volcanics and clastics would merge with their adjectives; few words in -os are plurals,
    // and no genus in -ceras, -thys or -monas.
    let guessable = word.len() > 4
        && word.bytes().all(|b| b.is_ascii_lowercase())
        && word.contains(['a', 'e', 'i', 'o', 'u', 'y'])
        && !["ics", "os", "ceras", "thys", "monas"].iter().any(|ending| word.ends_with(ending))
        && !in_wordnet(word);
    GUESSES.iter().find_map(replace).filter(|_| guessable)
}
