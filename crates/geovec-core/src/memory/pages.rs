use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::ByteCount;
use crate::{Error, Result};

/// A large zeroed array taken straight from the system.
///
/// Unlike a `Vec` it is aligned to a page, sits on huge pages where the system has them, fails
/// with an error rather than an abort, and returns its memory when dropped.
#[derive(Debug)]
pub struct Pages<T> {
    map: MmapMut,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    /// `len` zeros. Memory is taken as they are first touched.
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let map = MmapMut::map_anon(bytes)
            .map_err(|cause| Error::Allocation { bytes: ByteCount(bytes as u64), cause })?;
        // Only a hint: ordinary pages are slower, not wrong.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, item: PhantomData })
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}
