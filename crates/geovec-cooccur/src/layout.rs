use std::ops::Range;

use geovec_core::Vocabulary;
use serde::{Deserialize, Serialize};

/// A band ends once it may hold this many entries, or takes this many tokens to count.
pub(crate) const BAND_ENTRIES: u64 = 1 << 19;
const BAND_TOKENS: u64 = 1 << 18;
/// A generous size for one encoded entry.
const ENTRY_BYTES: u64 = 6;

/// How a matrix is stored.
///
/// Each pair of words is filed under the one with the higher id, the rarer one: a triangle, which
/// halves a symmetric matrix. In a row, an entry's key is the other word's id. A sided matrix
/// doubles that, and adds 1 where the row's word is the cell's context. Rows are grouped in bands,
/// the unit of parallel work and of storage.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    band_ends: Vec<u32>,
    pub(crate) sided: bool,
    pub(crate) units_per_count: u64,
}

impl Layout {
    /// Depends on nothing but its arguments, so shards over one vocabulary have the same bands.
    pub(crate) fn new(vocabulary: &Vocabulary, window: usize, sided: bool, units: u64) -> Self {
        let mut band_ends = Vec::new();
        let (mut entries, mut tokens) = (0, 0u64);
        for (end, &count) in (1..).zip(vocabulary.counts()) {
            let pairs = if count == 0 { u64::MAX } else { count.saturating_mul(2 * window as u64) };
            entries += pairs.min(u64::from(end) << u8::from(sided));
            tokens = tokens.saturating_add(count);
            if entries >= BAND_ENTRIES || tokens >= BAND_TOKENS || end as usize == vocabulary.len()
            {
                band_ends.push(end);
                (entries, tokens) = (0, 0);
            }
        }
        Self { band_ends, sided, units_per_count: units }
    }

    pub(crate) fn is_valid_for(&self, words: usize) -> bool {
        self.band_ends.is_sorted() && self.words() == words && self.units_per_count > 0
    }

    pub(crate) fn bands(&self) -> usize {
        self.band_ends.len()
    }

    fn words(&self) -> usize {
        self.band_ends.last().map_or(0, |&end| end as usize)
    }

    pub(crate) fn rows(&self, band: usize) -> Range<u32> {
        band.checked_sub(1).map_or(0, |previous| self.band_ends[previous])..self.band_ends[band]
    }

    pub(crate) fn band_of(&self, row: u32) -> usize {
        self.band_ends.partition_point(|&end| end <= row)
    }

    /// How far a word's id is shifted in a key.
    pub(crate) fn key_shift(&self) -> u32 {
        u32::from(self.sided)
    }

    pub(crate) fn keys(&self) -> usize {
        self.words() << self.key_shift()
    }

    /// What the pool's threads need to make bands: an accumulator each, and the bands in flight.
    pub(crate) fn scratch_bytes(&self) -> u64 {
        let keys = self.keys() as u64;
        let band = (keys * self.words() as u64).min(BAND_ENTRIES + keys) * ENTRY_BYTES;
        rayon::current_num_threads() as u64 * (13 * keys + 4 * band)
    }
}
