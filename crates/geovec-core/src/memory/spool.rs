use std::fs::File;
use std::io::{BufWriter, IntoInnerError, Write};
use std::sync::Arc;

use bytemuck::Pod;

use super::budget::Pool;
use super::{MemoryBudget, Pages, Reservation};
use crate::Result;
use crate::read_at::read_at;

const FIRST_SLAB: usize = 1 << 16;
const LARGEST_SLAB: usize = 1 << 25;
const ALIGNMENT: usize = 8;

/// Where a [`SpoolWriter`] put some items.
#[derive(Debug, Clone, Copy)]
pub struct Extent {
    /// `None` is the spill file.
    slab: Option<u32>,
    offset: u64,
    bytes: usize,
}

impl Extent {
    /// The size of the items in bytes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

#[derive(Debug)]
struct Slab {
    bytes: Pages<u8>,
    _reservation: Reservation,
}

/// Collects arrays in memory while the budget allows, and in one spill file after that.
#[derive(Debug)]
pub struct SpoolWriter {
    budget: MemoryBudget,
    pool: Arc<Pool>,
    slabs: Vec<Slab>,
    last_slab_used: usize,
    file: Option<BufWriter<File>>,
    file_len: u64,
}

impl SpoolWriter {
    /// A spool that keeps to the small share of the budget that all such spools have together.
    pub fn new(budget: &MemoryBudget) -> Self {
        Self {
            budget: budget.clone(),
            pool: Arc::clone(&budget.cache),
            slabs: Vec::new(),
            last_slab_used: 0,
            file: None,
            file_len: 0,
        }
    }

    /// A spool that takes whatever is not reserved: for data that is read many times, made after
    /// all else has its memory.
    pub fn greedy(budget: &MemoryBudget) -> Self {
        Self { pool: Arc::clone(&budget.working), ..Self::new(budget) }
    }

    /// Stores a copy of `items`, which must not need more than 8-byte alignment.
    pub fn put<T: Pod>(&mut self, items: &[T]) -> Result<Extent> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if self.make_room(bytes.len())? {
            let slab = self.slabs.len() - 1;
            let offset = self.last_slab_used;
            self.slabs[slab].bytes[offset..][..bytes.len()].copy_from_slice(bytes);
            self.last_slab_used += bytes.len().next_multiple_of(ALIGNMENT);
            return Ok(Extent {
                slab: Some(slab as u32),
                offset: offset as u64,
                bytes: bytes.len(),
            });
        }

        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(BufWriter::with_capacity(1 << 18, self.budget.spill_file()?)),
        };
        file.write_all(bytes).map_err(|cause| self.budget.spill_error(cause))?;
        let extent = Extent { slab: None, offset: self.file_len, bytes: bytes.len() };
        self.file_len += bytes.len() as u64;
        Ok(extent)
    }

    /// Whether the last slab, after adding one if need be, has `bytes` free.
    fn make_room(&mut self, bytes: usize) -> Result<bool> {
        let last = self.slabs.last().map_or(0, |slab| slab.bytes.len());
        if last > 0 && self.last_slab_used + bytes <= last {
            return Ok(true);
        }
        let size = (2 * last).clamp(FIRST_SLAB, LARGEST_SLAB).max(bytes);
        let Ok(reservation) = self.pool.take(size as u64) else { return Ok(false) };
        self.slabs.push(Slab { bytes: Pages::zeroed(size)?, _reservation: reservation });
        self.last_slab_used = 0;
        Ok(true)
    }

    /// Ends writing.
    pub fn finish(self) -> Result<Spool> {
        let file = self.file.map(|file| file.into_inner().map_err(IntoInnerError::into_error));
        let file = file.transpose().map_err(|cause| self.budget.spill_error(cause))?;
        Ok(Spool { budget: self.budget, slabs: self.slabs, file, file_len: self.file_len })
    }
}

/// Arrays held in memory or on disk, which many threads can read at once.
#[derive(Debug)]
pub struct Spool {
    budget: MemoryBudget,
    slabs: Vec<Slab>,
    file: Option<File>,
    file_len: u64,
}

impl Spool {
    /// The items at `extent`: in place if they are in memory, otherwise read into `buffer`.
    ///
    /// # Panics
    /// If `extent` was not given by this spool's writer for items of this type.
    pub fn get<'a, T: Pod>(&'a self, extent: Extent, buffer: &'a mut Vec<T>) -> Result<&'a [T]> {
        if let Some(slab) = extent.slab {
            let bytes = &self.slabs[slab as usize].bytes[extent.offset as usize..][..extent.bytes];
            return Ok(bytemuck::cast_slice(bytes));
        }
        let len = extent.bytes / size_of::<T>();
        if buffer.len() < len {
            buffer.resize(len, T::zeroed());
        }
        let file = self.file.as_ref().expect("an extent on disk comes from a spool with a file");
        read_at(file, bytemuck::cast_slice_mut(&mut buffer[..len]), extent.offset)
            .map_err(|cause| self.budget.spill_error(cause))?;
        Ok(&buffer[..len])
    }

    /// How much went to disk.
    pub fn spilled_bytes(&self) -> u64 {
        self.file_len
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_back_from_memory_and_from_disk_and_no_file_shows() {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = SpoolWriter::new(&MemoryBudget::new(1 << 20).spilling_to(folder.path()));
        let arrays: Vec<Vec<u32>> = (0..300).map(|n| (n..n * 8).collect()).collect();
        let extents: Vec<_> = arrays.iter().map(|array| writer.put(array).unwrap()).collect();
        let spool = writer.finish().unwrap();

        let total: usize = extents.iter().map(Extent::bytes).sum();
        assert!((1..total as u64).contains(&spool.spilled_bytes()));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        let mut buffer = Vec::<u32>::new();
        for (extent, array) in extents.into_iter().zip(&arrays).rev() {
            assert_eq!(spool.get(extent, &mut buffer).unwrap(), array);
        }
    }
}
