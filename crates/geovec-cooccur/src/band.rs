//! The bytes of a band: for each row its number of entries, then for each entry the gap from the
//! key before it and its units, all as LEB128 numbers.

use serde::{Deserialize, Serialize};

use crate::accumulator::RowAccumulator;
use crate::layout::Layout;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct BandInfo {
    pub(crate) bytes: u64,
    pub(crate) entries: u64,
    /// The cells of X that the entries stand for.
    pub(crate) cells: u64,
    pub(crate) checksum: u64,
}

#[derive(Debug, Default)]
pub(crate) struct BandEncoder {
    bytes: Vec<u8>,
    entries: u64,
    diagonal: u64,
    overflowed: bool,
}

impl BandEncoder {
    /// Appends the accumulator's entries as the next row, and empties it.
    pub(crate) fn push_row(&mut self, row: u32, accumulator: &mut RowAccumulator) {
        self.entries += accumulator.len() as u64;
        push_number(&mut self.bytes, accumulator.len() as u64);
        let (mut next_key, mut largest) = (0, 0);
        accumulator.drain(|key, units| {
            push_number(&mut self.bytes, u64::from(key - next_key));
            push_number(&mut self.bytes, units);
            (next_key, largest) = (key + 1, largest.max(units));
        });
        self.diagonal += u64::from(next_key == row + 1);
        self.overflowed |= largest == u64::MAX;
    }

    pub(crate) fn finish(self, layout: &Layout) -> Result<(BandInfo, Vec<u8>)> {
        if self.overflowed {
            return Err(Error::Overflow);
        }
        let info = BandInfo {
            bytes: self.bytes.len() as u64,
            entries: self.entries,
            cells: if layout.sided { self.entries } else { 2 * self.entries - self.diagonal },
            checksum: geovec_core::checksum(&self.bytes),
        };
        Ok((info, self.bytes))
    }
}

#[inline(always)]
fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Reads a band's rows in order.
#[derive(Debug)]
pub(crate) struct BandDecoder<'a> {
    bytes: &'a [u8],
    band: usize,
    next_row: u32,
    key_shift: u32,
}

impl<'a> BandDecoder<'a> {
    pub(crate) fn new(bytes: &'a [u8], layout: &Layout, band: usize) -> Self {
        Self { bytes, band, next_row: layout.rows(band).start, key_shift: layout.key_shift() }
    }

    /// Gives the key and units of each entry of the next row.
    #[inline]
    pub(crate) fn read_row(&mut self, mut each: impl FnMut(u32, u64)) -> Result<()> {
        let last_key = u64::from(self.next_row) << self.key_shift;
        self.next_row += 1;
        let bytes = &mut self.bytes;
        let mut read = || {
            let mut next_key = 0u64;
            for _ in 0..take_number(bytes)? {
                let key =
                    next_key.checked_add(take_number(bytes)?).filter(|&key| key <= last_key)?;
                each(key as u32, take_number(bytes).filter(|&units| units > 0)?);
                next_key = key + 1;
            }
            Some(())
        };
        read().ok_or(Error::Malformed { band: self.band })
    }
}

#[inline(always)]
fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let &byte = bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
