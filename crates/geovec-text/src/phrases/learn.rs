//! Phrases from a corpus, by normalised pointwise mutual information (Bouma 2009).

use std::io;

use foldhash::HashMap;
use geovec_core::{MemoryBudget, TextPiece, map_in_order};
use rayon::prelude::*;

use super::counts::{SHARDS, Shard, hash, shard_of};
use super::{MAX_BYTES, MAX_WORDS, runs, term_starts};
use crate::tokens::Tokens;
use crate::{Error, Pipeline};

/// Smaller than for tokenising, because a chunk's runs take several times its size.
const CHUNK_BYTES: usize = 256 << 10;

/// How [`Pipeline::learn_phrases`] chooses.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PhraseOptions {
    /// The lowest NPMI, from -1 (never together) to 1 (never apart). The default is 0.4.
    pub threshold: f64,
    /// The fewest occurrences. The default is 10.
    pub min_count: u64,
    /// The most words in a phrase, from 2 to 5. The default is 3.
    pub max_words: usize,
}

impl Default for PhraseOptions {
    fn default() -> Self {
        Self { threshold: 0.4, min_count: 10, max_words: 3 }
    }
}

impl PhraseOptions {
    /// Checks the options, so that a caller can refuse them before other work.
    ///
    /// # Errors
    /// An option is outside its range, or NaN.
    pub fn check(&self) -> Result<(), Error> {
        if !(-1.0..=1.0).contains(&self.threshold) {
            Err(Error::setting("phrase threshold", self.threshold, "is not between -1 and 1"))
        } else if !(2..=MAX_WORDS).contains(&self.max_words) {
            Err(Error::setting("words in a phrase", self.max_words, "is not between 2 and 5"))
        } else if self.min_count == 0 {
            Err(Error::setting("phrase count", 0, "is not at least 1"))
        } else {
            Ok(())
        }
    }
}

/// A chunk's tokens, and the hash, start and length of its runs of terms, by shard.
struct Runs {
    bytes: Vec<u8>,
    by_shard: Vec<Vec<(u64, usize, u8)>>,
    terms: u64,
}

impl Pipeline {
    /// This pipeline with the phrases of a corpus added after its own, best first.
    ///
    /// Only words that stand side by side count, with no punctuation, number or stop word between
    /// them. A run is a phrase if its NPMI reaches the threshold at every place where it can be
    /// split in two.
    ///
    /// The corpus is read once, on the current rayon pool. Counts are exact, so the result depends
    /// neither on the threads nor on the memory. Counts spill past half of what `budget` has free; besides, this takes about 10 MB
    /// for each thread and, at the end, the runs that reach `min_count` and a 64th of all the others.
    ///
    /// # Errors
    /// Bad options, temporary files that cannot be written, or the first error of `pieces`.
    pub fn learn_phrases<E: Send + From<Error>>(
        &self,
        pieces: impl Iterator<Item = Result<TextPiece, E>> + Send,
        options: &PhraseOptions,
        budget: &MemoryBudget,
    ) -> Result<Self, E> {
        options.check()?;
        let spill_error =
            |source: io::Error| Error::Spill { folder: budget.spill_folder().into(), source };
        let mut shards: Vec<Shard> = std::iter::repeat_with(Shard::default).take(SHARDS).collect();
        // A table that passes its limit has just doubled.
        let shard_limit =
            usize::try_from(budget.available() / 2).unwrap_or(usize::MAX) / SHARDS / 2;
        let mut terms = 0;
        map_in_order(
            self.chunks(pieces, CHUNK_BYTES),
            |chunk| {
                let tokens = Tokens::new(chunk.len(), self.settings().min_sentence_length, true);
                Ok::<_, E>(find_runs(self.0.scan(chunk.documents(), tokens), options.max_words))
            },
            |runs| {
                terms += runs.terms;
                let counted =
                    shards.par_iter_mut().zip(&runs.by_shard).try_for_each(|(shard, keys)| {
                        for &(hash, start, len) in keys {
                            shard.add(&runs.bytes[start..start + usize::from(len)], hash, 1);
                        }
                        shard.spill_above(shard_limit, budget.spill_folder())
                    });
                Ok(counted.map_err(spill_error)?)
            },
        )?;
        let mut counts = HashMap::default();
        for shard in shards {
            counts.extend(shard.into_frequent(options.min_count).map_err(spill_error)?);
        }

        let mut settings = self.settings().clone();
        let learned = best_phrases(&counts, terms, options.threshold).into_iter();
        settings
            .phrases
            .extend(learned.filter(|phrase| !self.0.phrases.ranks.contains_key(phrase.as_bytes())));
        Ok(Self::from_checked(settings))
    }
}

fn find_runs(tokens: Tokens, max_words: usize) -> Runs {
    let Tokens { bytes, keep, .. } = tokens;
    let (mut by_shard, mut terms) = (vec![Vec::new(); SHARDS], 0);
    for start in term_starts(&bytes).filter(|start| keep.contains(start)) {
        terms += 1;
        for run in runs(&bytes, start).take(max_words).take_while(|run| run.len() <= MAX_BYTES) {
            let hash = hash(&bytes[run.clone()]);
            by_shard[shard_of(hash)].push((hash, start, run.len() as u8));
        }
    }
    Runs { bytes, by_shard, terms }
}

fn best_phrases(counts: &HashMap<Box<[u8]>, u64>, terms: u64, threshold: f64) -> Vec<String> {
    let score = |run: &[u8], count: u64| {
        // A run's parts are at least as frequent as it is, so they are there.
        let part = |part: &[u8]| counts.get(part).copied().unwrap_or(count);
        let splits = memchr::memchr_iter(b' ', run);
        splits
            .map(|at| npmi(count, part(&run[..at]), part(&run[at + 1..]), terms))
            .min_by(f64::total_cmp)
    };
    let mut scored: Vec<(f64, &str)> = (counts.iter())
        .filter_map(|(run, &count)| Some((score(run, count)?, str::from_utf8(run).ok()?)))
        .filter(|&(score, phrase)| score >= threshold && can_be_phrase(phrase))
        .collect();
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.into_iter().map(|(_, phrase)| phrase.to_owned()).collect()
}

/// No word twice, as such a phrase could overlap itself; no value such as pH_6.5; no negation,
/// which must stay visible.
fn can_be_phrase(phrase: &str) -> bool {
    let words: Vec<&str> = phrase.split(' ').collect();
    let is_value = |word: &str| word.contains('_') && word.ends_with(|c: char| c.is_ascii_digit());
    (words.iter().enumerate()).all(|(index, word)| {
        !words[..index].contains(word) && !is_value(word) && !["no", "not", "nor"].contains(word)
    })
}

/// From -1 to 1, since neither part is rarer than the pair or commoner than all terms.
fn npmi(together: u64, left: u64, right: u64, terms: u64) -> f64 {
    let log_p = |count: u64| (count as f64 / terms as f64).ln();
    (log_p(left) + log_p(right)) / log_p(together) - 1.0
}
