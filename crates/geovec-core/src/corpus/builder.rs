use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::tally::Tally;
use super::{Corpus, CorpusChunk, DROPPED};
use crate::{Error, Extent, MemoryBudget, Reservation, Result, SpoolWriter, Vocabulary};

/// Which words of a corpus to keep.
#[derive(Debug, Clone)]
pub enum VocabularyChoice {
    /// The commonest words; equal counts are ordered by their bytes.
    Frequent {
        /// The fewest occurrences that a word must have.
        min_count: u64,
        /// The most words to keep.
        max_words: Option<usize>,
    },
    /// These words with these ids, as when shards of one corpus are counted apart.
    Given(Arc<Vocabulary>),
}

impl VocabularyChoice {
    /// Every word that occurs at least `min_count` times.
    pub fn min_count(min_count: u64) -> Self {
        Self::Frequent { min_count, max_words: None }
    }

    /// Fails if a limit is zero.
    pub fn check(&self) -> Result<()> {
        if let Self::Frequent { min_count, max_words } = *self {
            Error::check_parameter(min_count > 0, "the minimum count", "at least 1", min_count)?;
            Error::check_parameter(max_words != Some(0), "the vocabulary's size", "at least 1", 0)?;
        }
        Ok(())
    }
}

impl Default for VocabularyChoice {
    fn default() -> Self {
        Self::min_count(5)
    }
}

/// Joins [`CorpusChunk`]s into a [`Corpus`].
#[derive(Debug)]
pub struct CorpusBuilder {
    budget: MemoryBudget,
    reservation: Option<Reservation>,
    words: Tally,
    spool: SpoolWriter,
    chunks: Vec<Extent>,
    sequences: u64,
    in_sequence: bool,
}

impl CorpusBuilder {
    /// An empty corpus. Its distinct words must fit in the budget; its ids need not.
    pub fn new(budget: &MemoryBudget) -> Self {
        Self {
            budget: budget.clone(),
            reservation: None,
            words: Tally::with_capacity(0),
            spool: SpoolWriter::new(budget),
            chunks: Vec::new(),
            sequences: 0,
            in_sequence: false,
        }
    }

    /// Appends the next chunk.
    pub fn push(&mut self, chunk: CorpusChunk) -> Result<()> {
        let CorpusChunk { words, mut numbers } = chunk;
        let renumbered = self.words.absorb(&words)?;
        for number in &mut numbers {
            let is_word = *number != Corpus::END;
            self.sequences += u64::from(is_word && !self.in_sequence);
            self.in_sequence = is_word;
            *number = renumbered.get(*number as usize).copied().unwrap_or(Corpus::END);
        }
        self.chunks.push(self.spool.put(&numbers)?);

        // Half as much again, for a table that is growing or is being made a vocabulary.
        let bytes = 3 * self.words.heap_bytes() as u64 / 2;
        self.reservation = None;
        self.reservation = Some(self.budget.reserve(bytes, "").or_else(|_| {
            // The table is still growing, so a budget for just this much would fail a moment later.
            let what = format_args!("room for the distinct words ({} so far)", self.words.len());
            self.budget.reserve(4 * bytes, what)
        })?);
        Ok(())
    }

    /// Chooses the vocabulary, and ends the last sequence.
    pub fn finish(mut self, choice: &VocabularyChoice) -> Result<Corpus> {
        choice.check()?;
        self.words.close();
        if self.words.len() == 0 {
            return Err(Error::EmptyCorpus);
        }
        let vocabulary = match choice {
            &VocabularyChoice::Frequent { min_count, max_words } => {
                Arc::new(self.frequent_words(min_count, max_words.unwrap_or(usize::MAX))?)
            }
            VocabularyChoice::Given(vocabulary) => Arc::clone(vocabulary),
        };
        let mut final_ids = vec![DROPPED; self.words.len()];
        let mut counts = vec![0; vocabulary.len()];
        for (number, &count) in self.words.counts().iter().enumerate() {
            if let Some(id) = vocabulary.id(self.words.word(number as u32)) {
                (final_ids[number], counts[id.index()]) = (id.0, count);
            }
        }
        if counts.iter().all(|&count| count == 0) {
            return Err(Error::NoKnownWord);
        }
        if self.in_sequence {
            self.chunks.push(self.spool.put(&[Corpus::END])?);
        }

        self.reservation = None;
        let bytes = vocabulary.heap_bytes() + (4 * final_ids.len() + 8 * counts.len()) as u64;
        Ok(Corpus {
            _reservation: self.budget.reserve(bytes, "the vocabulary")?,
            vocabulary,
            spool: self.spool.finish()?,
            chunks: self.chunks,
            final_ids,
            counts,
            tokens_read: self.words.counts().iter().sum(),
            sequences: self.sequences,
        })
    }

    fn frequent_words(&self, min_count: u64, max_words: usize) -> Result<Vocabulary> {
        let rank = |&number: &u32| {
            (Reverse(self.words.counts()[number as usize]), self.words.word(number))
        };
        let numbers = 0..self.words.len() as u32;
        let mut kept: Vec<u32> = numbers
            .clone()
            .filter(|&number| self.words.counts()[number as usize] >= min_count)
            .collect();
        if kept.is_empty() {
            let (Reverse(count), word) =
                numbers.map(|n| rank(&n)).min().ok_or(Error::EmptyCorpus)?;
            return Err(Error::NoFrequentWord { min_count, word: word.to_owned(), count });
        }
        kept.par_sort_unstable_by_key(rank);
        let mut vocabulary = Vocabulary::default();
        for (Reverse(count), word) in kept.iter().take(max_words).map(rank) {
            vocabulary.push(word, count)?;
        }
        Ok(vocabulary)
    }
}
