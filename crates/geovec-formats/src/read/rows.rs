use std::borrow::Cow;

use geovec_core::{Embeddings, Vocabulary};

use super::{Loaded, MAX_DIM};
use crate::error::Flaw;
use crate::{Fault, Format, Place, Repair};

/// Gathers a file's rows into a model. It grows with what was read, never with what a header says.
pub(super) struct Rows {
    dim: usize,
    limit: usize,
    /// Rows of the file so far, kept or not.
    seen: usize,
    last_is_unk: bool,
    open_end: Option<Place>,
    vocabulary: Vocabulary,
    values: Vec<f32>,
    repairs: Vec<Repair>,
}

impl Rows {
    pub(super) fn new(dim: u64, limit: usize) -> Result<Self, Fault> {
        if !(1..=MAX_DIM as u64).contains(&dim) {
            return Err(Fault::Dimension(dim));
        }
        Ok(Self {
            dim: dim as usize,
            limit,
            seen: 0,
            last_is_unk: false,
            open_end: None,
            vocabulary: Vocabulary::default(),
            values: Vec::new(),
            repairs: Vec::new(),
        })
    }

    pub(super) fn dim(&self) -> usize {
        self.dim
    }

    pub(super) fn is_full(&self) -> bool {
        self.seen >= self.limit
    }

    /// The place of the next row, in a file that has no lines.
    pub(super) fn next_row(&self) -> Place {
        Place::Row(self.seen as u64 + 1)
    }

    pub(super) fn push(&mut self, word: &[u8], vector: &[f32], place: Place) -> Result<(), Flaw> {
        self.seen += 1;
        self.last_is_unk = word == b"<unk>";
        if word.is_empty() {
            self.repairs.push(Repair::NoWord { place });
            return Ok(());
        }
        let word = String::from_utf8_lossy(word);
        if let Cow::Owned(word) = &word {
            self.repairs.push(Repair::DamagedWord { place, word: word.clone() });
        }
        match self.vocabulary.push(&word, 0) {
            Ok(_) => self.values.extend_from_slice(vector),
            Err(geovec_core::Error::DuplicateWord { word }) => {
                self.repairs.push(Repair::Duplicate { place, word });
            }
            Err(error) => return Err(Fault::Model(error).at(place)),
        }
        Ok(())
    }

    pub(super) fn ends_in_a_number(&mut self, place: Place) {
        self.open_end = Some(place);
    }

    /// With no header to go by, other tables of numbers look like vectors.
    fn check_headerless(&self) -> Result<(), Fault> {
        let is_fraction = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
        if self.vocabulary.words().all(is_fraction) {
            return Err(Fault::OtherKind(
                "a table of numbers with no words: put its word at the start of each line",
            ));
        }
        let counts_from = |first: usize| {
            (first..).zip(&self.values[..self.dim]).all(|(n, &value)| value == n as f32)
        };
        let is_whole = self.values[self.dim..].iter().all(|value| value.fract() == 0.0);
        if self.dim > 2 && (counts_from(0) || counts_from(1)) && !is_whole {
            return Err(Fault::OtherKind(
                "a table whose first line numbers its columns: remove that line",
            ));
        }
        Ok(())
    }

    /// R quotes every word that it writes.
    fn unquote(&mut self) -> Result<(), Fault> {
        let bare = self.vocabulary.words().map(|word| word.strip_prefix('"')?.strip_suffix('"'));
        if let Some(words) = bare.collect::<Option<Vec<_>>>().filter(|words| words.len() > 1) {
            self.vocabulary = Vocabulary::from_words(words)?;
        }
        Ok(())
    }

    /// The model, if the rows agree with the count that a header `announced`.
    pub(super) fn finish(mut self, format: Format, announced: Option<u64>) -> Result<Loaded, Flaw> {
        let found = self.seen as u64;
        // Stanford's header leaves out the `<unk>` row that it adds.
        let agrees = |&announced: &u64| {
            announced == found || (self.last_is_unk && announced == found - 1) || self.is_full()
        };
        if let Some(announced) = announced.filter(|announced| !agrees(announced)) {
            return Err(Fault::RowCount { announced, found }.into());
        }
        if self.vocabulary.is_empty() {
            return Err(Fault::Empty.into());
        }
        if format == Format::Glove {
            self.check_headerless()?;
            self.unquote()?;
        } else if let Some(place) = self.open_end {
            self.repairs.push(Repair::OpenEnd { place });
        }
        self.values.shrink_to_fit();
        let embeddings = Embeddings::new(self.vocabulary, self.dim, self.values)?;
        Ok(Loaded { embeddings, format, repairs: self.repairs })
    }
}
