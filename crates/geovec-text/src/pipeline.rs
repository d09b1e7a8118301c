use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use geovec_core::{TextPiece, TextToTerms, map_in_order};

use crate::chunks::{Chunk, Chunks, Cutting};
use crate::glossary::Glossary;
use crate::phrases::Phrases;
use crate::tokens::Tokens;
use crate::words::{Cache, WordRules};
use crate::{Error, Preset, Settings, mend, pretokenized, scan};

const CHUNK_BYTES: usize = 1 << 20;
/// Further than any rule looks: ten terms, each at most a kilobyte after the last.
const MARGIN_BYTES: usize = 12 << 10;

/// Turns text into terms. Clones share their tables.
///
/// *Tokenised text*, which several methods give, is terms separated by single spaces, with a line
/// feed after each sentence and no empty line.
#[derive(Clone)]
pub struct Pipeline(pub(crate) Arc<Rules>);

/// Settings and the tables built from them.
pub(crate) struct Rules {
    pub(crate) settings: Settings,
    pub(crate) words: WordRules,
    pub(crate) glossary: Glossary,
    pub(crate) phrases: Phrases,
    /// As many as threads have worked at once.
    idle_caches: Mutex<Vec<Cache>>,
}

impl Pipeline {
    /// The default: see [`Preset::Domain`].
    pub fn domain() -> Self {
        Preset::Domain.into()
    }

    /// The published cleaning: see [`Preset::Paper`].
    pub fn paper() -> Self {
        Preset::Paper.into()
    }

    /// For text that is already tokenised: see [`Preset::None`].
    pub fn none() -> Self {
        Preset::None.into()
    }

    /// A pipeline with the user's own settings.
    ///
    /// # Errors
    /// A setting has a value that cannot work.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self::from_checked(settings))
    }

    pub(crate) fn from_checked(settings: Settings) -> Self {
        Self(Arc::new(Rules {
            words: WordRules::new(&settings),
            glossary: Glossary::new(&settings),
            phrases: Phrases::new(&settings.phrases),
            idle_caches: Mutex::default(),
            settings,
        }))
    }

    /// This pipeline, also expanding drillers' abbreviations. [`Pipeline::none`] stays as it is.
    #[must_use]
    pub fn for_borehole_logs(&self) -> Self {
        let mut settings = self.settings().clone();
        settings.drillers_abbreviations = settings.base != Preset::None;
        Self::from_checked(settings)
    }

    /// The name of the preset that it is based on. `Display` adds what was changed.
    pub fn name(&self) -> &'static str {
        self.settings().base.name()
    }

    /// Its settings, learned phrases included.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// One document of a corpus as tokenised text. Short sentences are dropped, if the settings say so.
    pub fn tokenize(&self, text: &str) -> String {
        self.tokenize_text(text, self.settings().min_sentence_length)
    }

    /// Tokenises a corpus on the current rayon pool, in memory that does not grow with it.
    ///
    /// `map` runs on the pool's threads, on the tokenised text of about 1 MB of input at a time,
    /// and `sink` gets its results in order. A chunk ends after a term's space or line feed; if after
    /// a space, the sentence continues in the next. The chunks do not depend on how the documents
    /// were cut into pieces, or on the number of threads.
    ///
    /// # Errors
    /// The first error of `pieces`, `map` or `sink`.
    pub fn tokenize_stream<T: Send, E: Send>(
        &self,
        pieces: impl Iterator<Item = Result<TextPiece, E>> + Send,
        map: impl Fn(String) -> Result<T, E> + Sync,
        sink: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        map_in_order(
            self.chunks(pieces, CHUNK_BYTES),
            |chunk| map(self.tokenize_chunk(chunk)),
            sink,
        )
    }

    pub(crate) fn chunks<I: Iterator>(&self, pieces: I, size: usize) -> Chunks<I> {
        let boundary = match self.settings().base {
            Preset::None => pretokenized::token_start,
            _ => |text: &str, from| {
                (from < text.len())
                    .then(|| text.ceil_char_boundary(from))
                    .filter(|&at| at < text.len())
            },
        };
        Chunks::new(pieces, Cutting { size, margin: MARGIN_BYTES, boundary })
    }

    pub(crate) fn tokenize_chunk(&self, chunk: Chunk) -> String {
        let rules = &self.0;
        let tokens =
            Tokens::new(chunk.len(), rules.settings.min_sentence_length, !rules.phrases.is_empty());
        let tokens = rules.scan(chunk.documents(), tokens);
        drop(chunk);
        rules.phrases.join(tokens)
    }

    pub(crate) fn tokenize_text(&self, text: &str, min_sentence_length: usize) -> String {
        let tokens = Tokens::new(text.len(), min_sentence_length, !self.0.phrases.is_empty());
        self.0.phrases.join(self.0.scan([(text, 0..text.len())], tokens))
    }
}

impl Rules {
    /// Runs every stage before phrases on documents, each with the range of it that is not margin.
    pub(crate) fn scan<'a>(
        &self,
        documents: impl IntoIterator<Item = (&'a str, Range<usize>)>,
        mut tokens: Tokens,
    ) -> Tokens {
        if self.settings.base == Preset::None {
            documents
                .into_iter()
                .for_each(|(text, keep)| pretokenized::tokenize(text, keep, &mut tokens));
            return tokens;
        }
        let idle_caches = || self.idle_caches.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = idle_caches().pop();
        let mut cache = idle.unwrap_or_else(Cache::new);
        for (text, keep) in documents {
            let (text, keep) = mend::mend(text, keep, &self.settings);
            scan::scan(&text, keep, self, &mut cache, &mut tokens);
        }
        idle_caches().push(cache);
        tokens
    }
}

impl TextToTerms for Pipeline {
    fn for_each_term(&self, text: &str, each: &mut dyn FnMut(&str)) {
        self.tokenize_text(text, 1).split_ascii_whitespace().for_each(each);
    }

    fn candidates(&self, typed: &str) -> Vec<String> {
        Pipeline::candidates(self, typed)
    }
}

impl From<Preset> for Pipeline {
    fn from(preset: Preset) -> Self {
        Self::from_checked(Settings::new(preset))
    }
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::domain()
    }
}

impl PartialEq for Pipeline {
    fn eq(&self, other: &Self) -> bool {
        self.settings() == other.settings()
    }
}

impl Eq for Pipeline {}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pipeline").field(self.settings()).finish()
    }
}

/// For example `domain`, or `paper, with its own stop_words, 212 phrases`.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        let changed = self.settings().changed();
        if !changed.is_empty() {
            write!(f, ", with its own {}", changed.join(", "))?;
        }
        match self.settings().phrases.len() {
            0 => Ok(()),
            1 => f.write_str(", 1 phrase"),
            count => write!(f, ", {count} phrases"),
        }
    }
}
