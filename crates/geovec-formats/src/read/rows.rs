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
        self.values.shrink_to_fit();
        let embeddings = Embeddings::new(self.vocabulary, self.dim, self.values)?;
        Ok(Loaded { embeddings, format, repairs: self.repairs })
    }
}
