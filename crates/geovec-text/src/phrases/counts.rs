//! Exact counts of byte strings in bounded memory.

use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// Strings are dealt to shards by hash, so that threads count and spill without locks.
pub(super) const SHARDS: usize = 64;

pub(super) fn hash(key: &[u8]) -> u64 {
    FixedState::default().hash_one(key)
}

/// The table itself uses the lowest and the highest bits.
pub(super) fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

struct Entry {
    key: Range<usize>,
    count: u64,
}

/// Counts, of which those that did not fit wait in a temporary file.
#[derive(Default)]
pub(super) struct Shard {
    keys: Vec<u8>,
    table: HashTable<Entry>,
    spill: Option<File>,
}

impl Shard {
    /// Counts a key of at most 255 bytes.
    pub(super) fn add(&mut self, key: &[u8], key_hash: u64, count: u64) {
        let keys = &mut self.keys;
        if let Some(entry) = self.table.find_mut(key_hash, |entry| keys[entry.key.clone()] == *key)
        {
            entry.count += count;
            return;
        }
        let entry = Entry { key: keys.len()..keys.len() + key.len(), count };
        keys.extend_from_slice(key);
        self.table.insert_unique(key_hash, entry, |entry| hash(&keys[entry.key.clone()]));
    }

    /// Moves the counts to disk if they take more than `limit` bytes.
    pub(super) fn spill_above(&mut self, limit: usize, folder: &std::path::Path) -> io::Result<()> {
        if self.keys.capacity() + self.table.allocation_size() <= limit {
            return Ok(());
        }
        let file = match &mut self.spill {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(folder)?),
        };
        let (mut writer, keys) = (BufWriter::new(file), std::mem::take(&mut self.keys));
        for Entry { key, count } in std::mem::take(&mut self.table) {
            writer.write_all(&count.to_le_bytes())?;
            writer.write_all(&[key.len() as u8])?;
            writer.write_all(&keys[key])?;
        }
        writer.flush()
    }

    /// The keys that were counted at least `min_count` times, in no order.
    pub(super) fn into_frequent(mut self, min_count: u64) -> io::Result<Vec<(Box<[u8]>, u64)>> {
        if let Some(mut file) = self.spill.take() {
            file.rewind()?;
            let mut reader = BufReader::new(file);
            let (mut header, mut buffer) = ([0; 9], [0; 255]);
            while !reader.fill_buf()?.is_empty() {
                reader.read_exact(&mut header)?;
                let [count @ .., len] = header;
                let key = &mut buffer[..usize::from(len)];
                reader.read_exact(key)?;
                self.add(key, hash(key), u64::from_le_bytes(count));
            }
        }
        let frequent = self.table.into_iter().filter(|entry| entry.count >= min_count);
        Ok(frequent.map(|entry| (self.keys[entry.key].into(), entry.count)).collect())
    }
}
