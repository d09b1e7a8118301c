//! The matrix arranged for training.
//!
//! Most cells join a rare word to a frequent one. So cells are grouped by their rarer word, the
//! anchor, which passes through the cache once, while the frequent partners stay there. The update
//! treats both sides alike, so one list serves for a cell and for its mirror image.

use bytemuck::{Pod, Zeroable};
use geovec_cooccur::{Entry, Matrix, Orientation};
use geovec_core::{Extent, Job, Spool, SpoolWriter, Stage, map_in_order};

use crate::Result;
use crate::grid::Grid;

/// The most cells in a [`Batch`].
pub(crate) const BATCH_CELLS: usize = 4;
const ORIENTATIONS: usize = 3;
/// Lists are stored in pieces of at most this many batches.
const LONGEST_PIECE: usize = 1 << 13;

/// A few cells that share an anchor. Words are rows within their blocks.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Batch {
    pub(crate) log_counts: [f32; BATCH_CELLS],
    pub(crate) partners: [u16; BATCH_CELLS],
    pub(crate) anchor: u16,
    pub(crate) len: u16,
}

/// A list of batches for each block of anchors, block of partners and orientation.
#[derive(Debug)]
pub(crate) struct Tiles {
    grid: Grid,
    spool: Spool,
    lists: Vec<Vec<Extent>>,
}

impl Tiles {
    /// The memory that [`build`](Self::build) needs besides its buffers, and that training needs
    /// to read pieces back.
    pub(crate) fn scratch_bytes(matrix: &Matrix) -> u64 {
        let largest_band = matrix.band_sizes().max().unwrap_or(0);
        let bands_in_flight = (4 * rayon::current_num_threads()).min(matrix.band_sizes().len());
        bands_in_flight as u64 * largest_band * size_of::<Batch>() as u64
    }

    /// `buffer_bytes` sets how lists are cut into pieces, but not what they hold.
    pub(crate) fn build(matrix: &Matrix, grid: Grid, buffer_bytes: u64, job: &Job) -> Result<Self> {
        job.start(Stage::Tiling, matrix.band_sizes().sum::<u64>());
        let list_count = ORIENTATIONS * grid.blocks().pow(2);
        let filled_lists = grid.blocks().pow(2) * if matrix.is_symmetric() { 1 } else { 2 };
        let piece_len = buffer_bytes / (filled_lists * size_of::<Batch>()) as u64;
        let piece_len = piece_len.clamp(1, LONGEST_PIECE as u64) as usize;

        let mut spool = SpoolWriter::greedy(job.memory());
        let mut lists = vec![Vec::new(); list_count];
        let mut pending: Vec<Vec<Batch>> = vec![Vec::new(); list_count];
        map_in_order(
            matrix.band_sizes().enumerate().map(Ok),
            |(band, entries)| -> Result<_> {
                let batches = batch_band(matrix, band, grid)?;
                job.advance(entries)?;
                Ok(batches)
            },
            |batches| {
                for ((batches, pending), list) in batches.iter().zip(&mut pending).zip(&mut lists) {
                    if pending.len() + batches.len() > piece_len && !pending.is_empty() {
                        list.push(spool.put(pending)?);
                        pending.clear();
                    }
                    if batches.len() >= piece_len {
                        list.push(spool.put(batches)?);
                    } else if !batches.is_empty() {
                        pending.reserve_exact(piece_len - pending.len());
                        pending.extend_from_slice(batches);
                    }
                }
                Ok(())
            },
        )?;
        for (pending, list) in pending.into_iter().zip(&mut lists) {
            if !pending.is_empty() {
                list.push(spool.put(&pending)?);
            }
        }
        Ok(Self { grid, spool: spool.finish()?, lists })
    }

    /// Gives, piece by piece, the batches whose anchors play the `role` of word or of context.
    pub(crate) fn visit(
        &self,
        anchor_block: usize,
        partner_block: usize,
        role: Orientation,
        mut each: impl FnMut(&[Batch]),
    ) -> Result<()> {
        let mut buffer = Vec::new();
        for orientation in [Orientation::Both, role] {
            for &piece in &self.lists[list_of(self.grid, anchor_block, partner_block, orientation)]
            {
                each(self.spool.get(piece, &mut buffer)?);
            }
        }
        Ok(())
    }

    pub(crate) fn spilled_bytes(&self) -> u64 {
        self.spool.spilled_bytes()
    }
}

#[inline]
fn list_of(
    grid: Grid,
    anchor_block: usize,
    partner_block: usize,
    orientation: Orientation,
) -> usize {
    (anchor_block * ORIENTATIONS + orientation as usize) * grid.blocks() + partner_block
}

/// The batches that one band adds to each list.
fn batch_band(matrix: &Matrix, band: usize, grid: Grid) -> Result<Vec<Vec<Batch>>> {
    let mut lists = vec![Vec::new(); ORIENTATIONS * grid.blocks().pow(2)];
    let mut row: Vec<Entry> = Vec::new();
    matrix.visit_band(band, |entry| {
        if row.first().is_some_and(|first| first.rarer != entry.rarer) {
            batch_row(&mut row, grid, &mut lists);
        }
        row.push(entry);
    })?;
    batch_row(&mut row, grid, &mut lists);
    Ok(lists)
}

/// Moves the entries of one anchor to their lists.
fn batch_row(row: &mut Vec<Entry>, grid: Grid, lists: &mut [Vec<Batch>]) {
    let Some(first) = row.first() else { return };
    let (anchor_block, anchor) = grid.place(first.rarer);
    // In order, a batch would hold four alike partners, whose steps would add up and overshoot.
    if std::env::var_os("NOSHUF").is_none() {
        fastrand::Rng::with_seed(u64::from(first.rarer.0)).shuffle(row);
    }
    for entry in row.drain(..) {
        let (partner_block, partner) = grid.place(entry.commoner);
        let list = &mut lists[list_of(grid, anchor_block, partner_block, entry.orientation)];
        let has_room =
            |batch: &Batch| batch.anchor as usize == anchor && (batch.len as usize) < BATCH_CELLS;
        if !list.last().is_some_and(has_room) {
            list.push(Batch { anchor: anchor as u16, ..Batch::zeroed() });
        }
        if let Some(batch) = list.last_mut() {
            batch.log_counts[batch.len as usize] = (entry.count as f32).ln();
            batch.partners[batch.len as usize] = partner as u16;
            batch.len += 1;
        }
    }
}
