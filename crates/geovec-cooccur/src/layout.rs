use std::ops::Range;

use geovec_core::Vocabulary;
use serde::{Deserialize, Serialize};

/// A band ends once it may hold this many entries, or takes this many tokens to count.
pub(crate) const BAND_ENTRIES: u64 = 1 << 19;
const BAND_TOKENS: u64 = 1 << 18;
/// A given vocabulary may understate its counts.
const BAND_ROWS: u32 = 1 << 10;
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
            entries += most_entries(end, if count == 0 { u64::MAX } else { count }, window, sided);
            tokens = tokens.saturating_add(count);
            let is_full = entries >= BAND_ENTRIES || tokens >= BAND_TOKENS || end % BAND_ROWS == 0;
            if is_full || end as usize == vocabulary.len() {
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

    /// The most entries that a band gets from a corpus with these counts.
    pub(crate) fn largest_band(&self, counts: &[u64], window: usize) -> u64 {
        let of_row = |row: u32| most_entries(row + 1, counts[row as usize], window, self.sided);
        (0..self.bands()).map(|band| self.rows(band).map(of_row).sum()).max().unwrap_or(0)
    }

    /// What the pool's threads need to make bands of up to so many entries: an accumulator each,
    /// and the bands in flight.
    pub(crate) fn scratch_bytes(&self, entries: u64) -> u64 {
        let entries = entries.min(self.keys() as u64 * self.words() as u64);
        let in_flight = (4 * rayon::current_num_threads()).min(self.bands()) as u64;
        13 * (self.keys() * rayon::current_num_threads()) as u64 + in_flight * entries * ENTRY_BYTES
    }
}

/// Of the row of the `rank`th word, from 1.
fn most_entries(rank: u32, count: u64, window: usize, sided: bool) -> u64 {
    count.saturating_mul(2 * window as u64).min(u64::from(rank) << u8::from(sided))
}
