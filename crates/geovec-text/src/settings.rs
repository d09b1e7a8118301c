use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// The longest sentence that `min_sentence_length` may ask for: it must fit a chunk's margin.
const MAX_MIN_SENTENCE_LENGTH: usize = 10;

/// A ready-made pipeline.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// Keeps what scientists read first: symbols, formulae, hyphenated terms and negation.
    #[default]
    Domain,
    /// The cleaning of Padarian and Fuentes (2019): lower-case words of three letters or more.
    Paper,
    /// Text that is already tokenised: split at ASCII white space, one sequence a line.
    None,
}

impl Preset {
    /// `domain`, `paper` or `none`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Domain => "domain",
            Self::Paper => "paper",
            Self::None => "none",
        }
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [Self::Domain, Self::Paper, Self::None]
            .into_iter()
            .find(|preset| preset.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::setting("base", name, "is not domain, paper or none"))
    }
}

/// What a single line break means. An empty line always ends a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineEnds {
    /// A space in hard-wrapped prose; the end of a heading, a list item or a very long line.
    Guess,
    /// Always the end of a sentence.
    Sentence,
    /// Always a space.
    Space,
}

/// A built-in list of stop words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StopList {
    /// NLTK's list without negation (no, not, nor), position (above, below, over, under) and the
    /// grades of field descriptions (very, few).
    Domain,
    /// NLTK's 198 English words.
    Nltk,
    /// No built-in list.
    None,
}

/// Every stage of a pipeline. The fields are also the keys of a settings file.
///
/// ```
/// use geovec_text::{Pipeline, Preset, Settings};
///
/// let mut settings = Settings::new(Preset::Domain);
/// settings.protected.insert("in situ".into());
/// settings.abbreviations.insert("SEI".into(), "solid electrolyte interphase".into());
/// let tokens = Pipeline::new(settings)?.tokenize("The SEI grows in situ.");
/// assert_eq!(tokens, "solid electrolyte interphase grow in_situ\n");
/// # Ok::<(), geovec_text::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The preset that these settings start from. [`Preset::None`] takes only `phrases`.
    pub base: Preset,
    /// Flatten formulae and accents written in TeX, and remove the rest of it.
    pub remove_tex: bool,
    /// Normalise Unicode: ligatures, subscripts, soft hyphens, dashes and combining accents.
    pub mend_characters: bool,
    /// Join words that a hyphen breaks at the end of a line.
    pub mend_broken_words: bool,
    /// Remove web addresses, DOIs and e-mail addresses.
    pub remove_links: bool,
    /// Remove citations and references to figures: `(Jenny, 1941)`, `[12]`, `(Fig. 3)`.
    pub remove_citations: bool,
    /// What a single line break means.
    pub line_ends: LineEnds,
    /// Keep formulae, isotopes, horizons, Munsell colours, pH classes and units, in their case.
    /// Without it, digits separate words.
    pub keep_symbols: bool,
    /// Keep words with a hyphen or an apostrophe whole.
    pub keep_hyphens: bool,
    /// Put nouns in the singular.
    pub lemmatize: bool,
    /// The built-in stop words.
    pub stop_list: StopList,
    /// Drop words with fewer letters. Symbols and protected terms stay.
    pub min_word_length: usize,
    /// Drop a corpus's sentences with fewer terms; at most 10.
    pub min_sentence_length: usize,
    /// Expand drillers' abbreviations (`w/`, `gry`, `sst`) from the built-in, model-labelled list.
    pub drillers_abbreviations: bool,
    /// Further stop words, in any case. A singular covers its plural.
    pub stop_words: BTreeSet<String>,
    /// Terms that are kept as written here, with `_` for a space. One in lower case matches any case.
    pub protected: BTreeSet<String>,
    /// Words and their lemmas, before the built-in rules.
    pub lemmas: BTreeMap<String, String>,
    /// Abbreviations and the words that replace them. One in lower case matches any case.
    pub abbreviations: BTreeMap<String, String>,
    /// Further words after which a full stop does not end the sentence.
    pub no_break_after: BTreeSet<String>,
    /// Runs of terms, separated by spaces, to join with `_`. Where two overlap, the longer wins,
    /// and then the earlier in this list.
    pub phrases: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Preset::default())
    }
}

impl Settings {
    /// The settings of a preset.
    pub fn new(base: Preset) -> Self {
        let (domain, cleans) = (base == Preset::Domain, base != Preset::None);
        let (line_ends, stop_list, min_word_length, min_sentence_length) = match base {
            Preset::Domain => (LineEnds::Guess, StopList::Domain, 2, 1),
            Preset::Paper => (LineEnds::Guess, StopList::Nltk, 3, 3),
            Preset::None => (LineEnds::Sentence, StopList::None, 1, 1),
        };
        Self {
            base,
            remove_tex: cleans,
            mend_characters: cleans,
            mend_broken_words: cleans,
            remove_links: cleans,
            remove_citations: cleans,
            line_ends,
            keep_symbols: domain,
            keep_hyphens: domain,
            lemmatize: cleans,
            stop_list,
            min_word_length,
            min_sentence_length,
            drillers_abbreviations: false,
            stop_words: BTreeSet::new(),
            protected: BTreeSet::new(),
            lemmas: BTreeMap::new(),
            abbreviations: BTreeMap::new(),
            no_break_after: BTreeSet::new(),
            phrases: Vec::new(),
        }
    }

    /// Reads settings in TOML. Keys that are left out take their values from `base`.
    ///
    /// # Errors
    /// Bad syntax, an unknown key or a value of the wrong type, with its line; a value that cannot work.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        let located = |error: toml::de::Error| {
            let before =
                &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            Error::Syntax { line, cause: error.message().to_owned() }
        };
        // The first reading checks the keys and knows their lines; the second says which were given.
        let base = toml::from_str::<Self>(text).map_err(located)?.base;
        let mut merged = Self::new(base).to_map();
        merged.extend(toml::from_str::<serde_json::Map<_, _>>(text).map_err(located)?);
        let settings: Self = serde_json::from_value(merged.into())
            .map_err(|error| Error::Syntax { line: 1, cause: error.to_string() })?;
        settings.check()?;
        Ok(settings)
    }

    /// Reads a TOML file in UTF-8, as [`Settings::from_toml`] does.
    ///
    /// # Errors
    /// The file cannot be read or is at fault; the error names it.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = std::fs::read_to_string(path)
            .map_err(|source| Error::Read { path: path.into(), source })?;
        Self::from_toml(&text)
            .map_err(|error| Error::File { path: path.into(), error: error.into() })
    }

    fn to_map(&self) -> serde_json::Map<String, serde_json::Value> {
        match serde_json::to_value(self) {
            Ok(serde_json::Value::Object(map)) => map,
            _ => unreachable!("settings are a struct of strings, numbers and flags"),
        }
    }

    /// The names of the settings that differ from their preset's, other than `phrases`.
    pub(crate) fn changed(&self) -> Vec<String> {
        let preset = Self::new(self.base).to_map();
        let differs =
            |(key, value): &(String, _)| key != "phrases" && preset.get(key) != Some(value);
        self.to_map().into_iter().filter(differs).map(|(key, _)| key).collect()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.base == Preset::None
            && let Some(key) = self.changed().first()
        {
            return Err(Error::setting(
                "base",
                key,
                "cannot be set on \"none\", which changes no token",
            ));
        }
        if self.min_sentence_length > MAX_MIN_SENTENCE_LENGTH {
            return Err(Error::setting(
                "min_sentence_length",
                self.min_sentence_length,
                "is above 10",
            ));
        }
        check_each("stop_words", &self.stop_words, one_word)?;
        check_each("no_break_after", &self.no_break_after, one_word)?;
        check_each("lemmas", self.lemmas.iter().flat_map(|(word, lemma)| [word, lemma]), one_word)?;
        check_each("protected", &self.protected, crate::glossary::check_spelling)?;
        check_each("abbreviations", self.abbreviations.keys(), crate::glossary::check_spelling)?;
        check_each("phrases", &self.phrases, crate::phrases::check_phrase)
    }
}

fn check_each<'a>(
    setting: &'static str,
    values: impl IntoIterator<Item = &'a String>,
    check: fn(&str) -> Result<(), &'static str>,
) -> Result<(), Error> {
    values
        .into_iter()
        .try_for_each(|value| check(value).map_err(|cause| Error::setting(setting, value, cause)))
}

fn one_word(word: &str) -> Result<(), &'static str> {
    match word.split_whitespace().count() {
        1 => Ok(()),
        0 => Err("is empty"),
        _ => Err("is not one word; `protected` and `abbreviations` take several"),
    }
}
