use std::ops::Range;

use geovec_core::{Job, Pages, WordId};

use crate::{Cell, Error, Matrix, Result};

/// A context and a count.
const BYTES_PER_CELL: u64 = 12;
/// More cells than this are not gathered at once, whatever the budget.
const LONGEST_PASS: u64 = 1 << 26;

impl Matrix {
    /// Gives every cell by rising word, then rising context.
    ///
    /// The stored triangle is unfolded in as many passes as the budget calls for;
    /// [`visit_band`](Self::visit_band) is faster where the order does not matter.
    pub fn for_each_cell<E: From<Error>>(
        &self,
        job: &Job,
        mut each: impl FnMut(Cell) -> Result<(), E>,
    ) -> Result<(), E> {
        let lengths = &self.totals()?.row_lengths;
        let longest_row = lengths.iter().copied().max().unwrap_or(0);
        let affordable = (job.memory().available() / 2 / BYTES_PER_CELL).min(LONGEST_PASS);
        let capacity = affordable.min(self.cells()).max(longest_row);
        let reservation = job.memory().reserve(capacity * BYTES_PER_CELL, "sorting cells");
        let _reservation = reservation.map_err(Error::from)?;

        let mut start = 0;
        while start < lengths.len() {
            let mut cells = 0;
            let fitting = lengths[start..].iter().take_while(|&&length| {
                cells += length;
                cells <= capacity
            });
            let rows = start..start + fitting.count();
            let (contexts, counts) = self.gather_rows(rows.clone(), lengths, job)?;
            let mut cells = contexts.iter().zip(counts.iter());
            for row in rows.clone() {
                for (&context, &count) in cells.by_ref().take(lengths[row] as usize) {
                    each(Cell { word: WordId(row as u32), context: WordId(context), count })?;
                }
                job.advance(lengths[row]).map_err(Error::from)?;
            }
            start = rows.end;
        }
        Ok(())
    }

    /// A row's own entries come first and those filed under rarer words follow, so both arrive by
    /// rising context.
    fn gather_rows(
        &self,
        rows: Range<usize>,
        lengths: &[u64],
        job: &Job,
    ) -> Result<(Pages<u32>, Pages<f64>)> {
        let mut total = 0;
        let starts = lengths[rows.clone()].iter().map(|&length| {
            total += length as usize;
            total - length as usize
        });
        let mut next: Vec<usize> = starts.collect();
        let (mut contexts, mut counts) = (Pages::zeroed(total)?, Pages::zeroed(total)?);
        let (context_slots, count_slots) = (&mut *contexts, &mut *counts);
        for band in self.layout.band_of(rows.start as u32)..self.layout.bands() {
            job.advance(0)?;
            self.visit_band(band, |entry| {
                entry.cells().for_each(|cell| {
                    if let Some(next) = next.get_mut(cell.word.index().wrapping_sub(rows.start)) {
                        (context_slots[*next], count_slots[*next]) = (cell.context.0, cell.count);
                        *next += 1;
                    }
                });
            })?;
        }
        Ok((contexts, counts))
    }
}
