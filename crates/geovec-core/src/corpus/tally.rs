use crate::word_table::WordTable;
use crate::{Error, Result};

/// The longest word that a key holds itself.
const INLINE_BYTES: usize = 11;
const KEY_MASK: u128 = (1 << 96) - 1;
/// In place of a length: the key holds the word's number among the long ones.
const LONG: u8 = u8::MAX;

/// Numbers and counts the distinct words of a corpus.
///
/// This is the inner loop of reading, and a large table's time goes in cache misses. So a slot holds
/// a short word itself, and finding it touches one cache line and no text.
#[derive(Debug, Default)]
pub(super) struct Tally {
    /// By linear probing: a key of 12 bytes under a number, or 0. At most half full.
    slots: Vec<u128>,
    /// For each number: a length and that many bytes, then zeros.
    keys: Vec<[u8; 12]>,
    counts: Vec<u64>,
    long_words: WordTable,
}

impl Tally {
    pub(super) fn with_capacity(words: usize) -> Self {
        Self { slots: vec![0; (2 * words).next_power_of_two().max(16)], ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn counts(&self) -> &[u64] {
        &self.counts
    }

    pub(super) fn heap_bytes(&self) -> usize {
        16 * self.slots.len() + 20 * self.keys.capacity() + self.long_words.heap_bytes()
    }

    pub(super) fn word(&self, number: u32) -> &str {
        match &self.keys[number as usize] {
            &[LONG, a, b, c, d, ..] => self.long_words.word(u32::from_le_bytes([a, b, c, d])),
            [len, bytes @ ..] => str::from_utf8(&bytes[..*len as usize]).expect("it was a str"),
        }
    }

    /// Counts `text[start..end]`, which is not empty, and returns its number.
    #[inline]
    pub(super) fn add(&mut self, text: &str, start: usize, end: usize) -> Result<u32> {
        let len = end - start;
        let key = match text.as_bytes()[start..].first_chunk() {
            _ if len > INLINE_BYTES => self.long_key(&text[start..end])?,
            Some(&bytes) => {
                (u128::from_le_bytes(bytes) & ((1 << (8 * len)) - 1)) << 8 | len as u128
            }
            None => {
                text.as_bytes()[start..end]
                    .iter()
                    .rfold(0, |key, &byte| key << 8 | u128::from(byte))
                    << 8
                    | len as u128
            }
        };
        self.add_key(key, 1)
    }

    /// Adds the counts of `other`, and returns the number here of each of its words.
    pub(super) fn absorb(&mut self, other: &Self) -> Result<Vec<u32>> {
        let mut numbers = Vec::with_capacity(other.len());
        for (keys, counts) in other.keys.chunks(32).zip(other.counts.chunks(32)) {
            // Touched together, their cache misses overlap.
            let slots = keys.iter().map(|key| self.slots[self.home(widen(key))]);
            std::hint::black_box(slots.fold(0, |seen, slot| seen ^ slot as u8));
            for (key, &count) in keys.iter().zip(counts) {
                let key = match key[0] {
                    LONG => self.long_key(other.word(numbers.len() as u32))?,
                    _ => widen(key),
                };
                numbers.push(self.add_key(key, count)?);
            }
        }
        Ok(numbers)
    }

    fn long_key(&mut self, word: &str) -> Result<u128> {
        Ok(u128::from(self.long_words.intern(word)?) << 8 | u128::from(LONG))
    }

    #[inline]
    fn home(&self, key: u128) -> usize {
        let mixed = (key as u64 ^ ((key >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The slot that holds `key`, or the free one where it belongs.
    #[inline]
    fn probe(&self, key: u128) -> usize {
        let mut at = self.home(key);
        while self.slots[at] & KEY_MASK != key && self.slots[at] != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    #[inline]
    fn add_key(&mut self, key: u128, count: u64) -> Result<u32> {
        let at = self.probe(key);
        if self.slots[at] == 0 {
            return self.insert(at, key, count);
        }
        let number = (self.slots[at] >> 96) as u32;
        self.counts[number as usize] += count;
        Ok(number)
    }

    fn insert(&mut self, at: usize, key: u128, count: u64) -> Result<u32> {
        let number = i32::try_from(self.len()).map_err(|_| Error::VocabularyTooLarge)? as u32;
        self.slots[at] = u128::from(number) << 96 | key;
        self.keys.push(bytemuck::pod_read_unaligned(&key.to_le_bytes()[..12]));
        self.counts.push(count);
        if 2 * self.len() > self.slots.len() {
            let larger = vec![0; 2 * self.slots.len()];
            for slot in
                std::mem::replace(&mut self.slots, larger).into_iter().filter(|&slot| slot != 0)
            {
                let at = self.probe(slot & KEY_MASK);
                self.slots[at] = slot;
            }
        }
        Ok(number)
    }

    /// Frees the table, once only the words and counts are wanted.
    pub(super) fn close(&mut self) {
        self.slots = Vec::new();
    }
}

#[inline]
fn widen(key: &[u8; 12]) -> u128 {
    let mut bytes = [0; 16];
    bytes[..12].copy_from_slice(key);
    u128::from_le_bytes(bytes)
}
