//! A batch is a few cells that share an anchor. Packed in `u32`s, it is the anchor and the number
//! of cells, then their log counts, then their partners two by two. Words are rows of their blocks.

/// The most cells in a batch.
pub(crate) const BATCH_CELLS: usize = 8;
const LONGEST_BATCH: usize = 1 + BATCH_CELLS + BATCH_CELLS / 2;

pub(crate) fn push_batch(list: &mut Vec<u32>, anchor: u16, cells: &[(u16, f32)]) {
    let pack = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
    list.push(pack(anchor, cells.len() as u16));
    list.extend(cells.iter().map(|cell| cell.1.to_bits()));
    list.extend(cells.chunks(2).map(|pair| pack(pair[0].0, pair[pair.len() - 1].0)));
}

/// An unpacked batch. Past `len`, its arrays hold whatever followed in the list.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Batch {
    pub(crate) log_counts: [f32; BATCH_CELLS],
    pub(crate) partners: [u16; BATCH_CELLS],
    pub(crate) anchor: u16,
    pub(crate) len: usize,
}

impl Batch {
    /// Takes the first batch off `list`; an empty list gives one of no cells.
    #[inline(always)]
    pub(crate) fn take(list: &mut &[u32]) -> Self {
        let mut padded;
        let numbers = match list.first_chunk::<LONGEST_BATCH>() {
            Some(numbers) => numbers,
            None => {
                padded = [0; LONGEST_BATCH];
                padded[..list.len()].copy_from_slice(list);
                &padded
            }
        };
        let len = BATCH_CELLS.min(numbers[0] as usize >> 16);
        *list = list.get(1 + len + len.div_ceil(2)..).unwrap_or_default();
        Self {
            log_counts: bytemuck::pod_read_unaligned(bytemuck::cast_slice(
                &numbers[1..][..BATCH_CELLS],
            )),
            partners: bytemuck::pod_read_unaligned(bytemuck::cast_slice(
                &numbers[1 + len..][..BATCH_CELLS / 2],
            )),
            anchor: numbers[0] as u16,
            len,
        }
    }
}
