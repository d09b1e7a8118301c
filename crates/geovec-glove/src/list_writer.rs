use geovec_core::{Extent, Job, Pages, Spool, SpoolWriter};

use crate::Result;

/// Enough for efficient reads from a solid-state disk.
const LONGEST_PIECE: u64 = 1 << 14;

#[derive(Clone, Default)]
struct List {
    pieces: Vec<Extent>,
    /// Where its buffer starts, once it has one.
    buffer: Option<usize>,
    buffered: usize,
}

/// Writes thousands of lists that grow a little at a time, in pieces worth reading back. What one
/// call appends is never cut.
pub(crate) struct ListWriter {
    spool: SpoolWriter,
    lists: Vec<List>,
    /// One block of pages, because the allocator would keep thousands of freed buffers resident.
    buffers: Pages<u32>,
    buffers_used: usize,
    piece_len: usize,
}

impl ListWriter {
    /// At most `filled` of the lists get anything; their buffers share `buffer_bytes`.
    pub(crate) fn new(lists: usize, filled: usize, buffer_bytes: u64, job: &Job) -> Result<Self> {
        let piece_len =
            (buffer_bytes / (filled * size_of::<u32>()) as u64).min(LONGEST_PIECE) as usize;
        Ok(Self {
            spool: SpoolWriter::greedy(job.memory()),
            lists: vec![List::default(); lists],
            buffers: Pages::zeroed(filled * piece_len)?,
            buffers_used: 0,
            piece_len,
        })
    }

    pub(crate) fn append(&mut self, list: usize, numbers: &[u32]) -> Result<()> {
        if self.lists[list].buffered + numbers.len() > self.piece_len {
            self.flush(list)?;
        }
        let list = &mut self.lists[list];
        if numbers.len() > self.piece_len {
            list.pieces.push(self.spool.put(numbers)?);
        } else if !numbers.is_empty() {
            let start = *list.buffer.get_or_insert_with(|| {
                self.buffers_used += self.piece_len;
                self.buffers_used - self.piece_len
            });
            self.buffers[start + list.buffered..][..numbers.len()].copy_from_slice(numbers);
            list.buffered += numbers.len();
        }
        Ok(())
    }

    fn flush(&mut self, list: usize) -> Result<()> {
        let list = &mut self.lists[list];
        if let (Some(start), len @ 1..) = (list.buffer, std::mem::take(&mut list.buffered)) {
            list.pieces.push(self.spool.put(&self.buffers[start..][..len])?);
        }
        Ok(())
    }

    /// The spool, and the pieces of each list in it.
    pub(crate) fn finish(mut self) -> Result<(Spool, Vec<Vec<Extent>>)> {
        (0..self.lists.len()).try_for_each(|list| self.flush(list))?;
        Ok((self.spool.finish()?, self.lists.into_iter().map(|list| list.pieces).collect()))
    }
}
