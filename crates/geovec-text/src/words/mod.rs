//! One word to its term, whatever stands around it.

mod cache;
mod lemma;
pub(crate) mod symbols;

pub(crate) use cache::{Cache, Outcome};
use foldhash::{HashMap, HashSet};

use crate::lists::{NO_BREAK_AFTER, STOP_WORDS, is_english};
use crate::{Settings, StopList};
use symbols::{is_symbol, split_number};

/// NLTK's stop words that [`StopList::Domain`] keeps.
const MEANINGFUL: [&str; 9] =
    ["no", "not", "nor", "above", "below", "over", "under", "very", "few"];

/// A longer run of letters is not a word but, say, an embedded image.
pub(crate) const MAX_WORD_BYTES: usize = 1000;

/// The settings that concern single words, with the user's lists in lower case.
pub(crate) struct WordRules {
    keep_symbols: bool,
    lemmatize: bool,
    stop_list: StopList,
    min_length: usize,
    stop_words: HashSet<String>,
    lemmas: HashMap<String, String>,
    no_break_after: HashSet<String>,
}

impl WordRules {
    pub(crate) fn new(settings: &Settings) -> Self {
        let fold = |word: &String| crate::mend::normalized(word.trim()).to_lowercase();
        Self {
            keep_symbols: settings.keep_symbols,
            lemmatize: settings.lemmatize,
            stop_list: settings.stop_list,
            min_length: settings.min_word_length,
            stop_words: settings.stop_words.iter().map(fold).collect(),
            lemmas: settings
                .lemmas
                .iter()
                .map(|(word, lemma)| (fold(word), lemma.trim().into()))
                .collect(),
            no_break_after: (settings.no_break_after.iter())
                .map(|word| fold(word).trim_end_matches('.').into())
                .collect(),
        }
    }

    /// The term for `word`, or `None` if it is dropped.
    pub(crate) fn term(&self, word: &str) -> Option<String> {
        if word.len() > MAX_WORD_BYTES {
            return None;
        }
        let word = word.strip_suffix("'s").or_else(|| word.strip_suffix("'S")).unwrap_or(word);
        if self.keep_symbols && is_symbol(word) && !self.is_ambiguous(word) {
            return self.symbol(word);
        }
        // A unit may follow its number without a space: 30mm, 65Ma.
        let (number, unit) = split_number(word);
        if !number.is_empty() {
            let ordinal = ["st", "nd", "rd", "th"].contains(&unit);
            return if ordinal { None } else { self.term(unit) };
        }
        let mut lower = word.to_lowercase();
        if lower.ends_with("n't") || (lower == "cannot" && self.stop_list == StopList::Domain) {
            lower = "not".into();
        }
        // So may a footnote's number follow its word.
        let letters = lower.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        if letters > 3 && letters < lower.len() && is_english(&lower[..letters]) {
            lower.truncate(letters);
        }
        if self.is_stop_word(&lower) || self.is_short(&lower) {
            return None;
        }
        let term = match self.lemmas.get(&lower) {
            Some(lemma) => lemma.clone(),
            None if word.contains('-') => self.compound(word),
            None => self.singular(word, lower),
        };
        (!self.stop_words.contains(&term)).then_some(term)
    }

    /// A symbol as it stands, unless the user lists it as a stop word.
    pub(crate) fn symbol(&self, word: &str) -> Option<String> {
        (self.stop_words.is_empty() || !self.stop_words.contains(&word.to_lowercase()))
            .then(|| word.into())
    }

    /// Whether only its neighbours tell if `word` is a symbol: As, In, By, A, K.
    pub(crate) fn is_ambiguous(&self, word: &str) -> bool {
        word.len() <= 2
            && (word.len() == 1
                || (word != "Ma" && STOP_WORDS.contains(&word.to_ascii_lowercase())))
            && is_symbol(word)
    }

    /// Whether a full stop after `word` marks an abbreviation.
    pub(crate) fn is_abbreviation(&self, word: &str) -> bool {
        let lower = word.to_lowercase();
        self.no_break_after.contains(&lower)
            || (NO_BREAK_AFTER.contains(&lower) && !symbols::is_element(word))
    }

    fn is_stop_word(&self, lower: &str) -> bool {
        let built_in = match self.stop_list {
            StopList::Domain => STOP_WORDS.contains(lower) && !MEANINGFUL.contains(&lower),
            StopList::Nltk => STOP_WORDS.contains(lower),
            StopList::None => false,
        };
        built_in || self.stop_words.contains(lower)
    }

    fn is_short(&self, lower: &str) -> bool {
        // One character can be a word in other scripts, or a Greek symbol.
        let exempt = self.keep_symbols && lower.chars().any(|c| c >= '\u{370}');
        !lower.chars().any(char::is_alphabetic)
            || (lower.chars().count() < self.min_length && !exempt)
    }

    fn singular(&self, word: &str, lower: String) -> String {
        if !self.lemmatize {
            return lower;
        }
        let plural_acronym = word.strip_suffix('s').is_some_and(|stem| {
            stem.len() >= self.min_length.max(2) && stem.bytes().all(|b| b.is_ascii_uppercase())
        });
        if plural_acronym {
            return lower[..lower.len() - 1].into();
        }
        // GLDAS is an acronym, while SOILS and ANDISOLS are only in capitals.
        let may_be_acronym = word.len() <= 6 && word.bytes().all(|b| b.is_ascii_uppercase());
        lemma::singular(&lower)
            .filter(|lemma| !may_be_acronym || lemma.len() < 4 || is_english(lemma))
            .unwrap_or(lower)
    }

    /// Symbols keep their case and the last part becomes singular: Fe-oxide, U-Pb, coal-bed.
    fn compound(&self, word: &str) -> String {
        if self.keep_symbols && symbols::is_formula(word) {
            return word.into();
        }
        let parts: Vec<&str> = word.split('-').collect();
        // As-rich is arsenic, but In-situ and Co-located only start their sentences.
        let all_symbols = parts.iter().all(|part| is_symbol(part));
        let names_element =
            ["rich", "poor", "bearing", "doped", "free"].contains(&parts[parts.len() - 1]);
        let spell = |(index, part): (usize, &&str)| {
            let prefix = ["As", "In", "Be", "By", "At", "Co", "Re", "Bi"].contains(part);
            let lower = part.to_lowercase();
            if self.keep_symbols && is_symbol(part) && (!prefix || all_symbols || names_element) {
                (*part).to_owned()
            } else if index + 1 < parts.len() {
                lower
            } else {
                self.lemmas.get(&lower).cloned().unwrap_or_else(|| self.singular(part, lower))
            }
        };
        parts.iter().enumerate().map(spell).collect::<Vec<_>>().join("-")
    }
}
