use geovec_core::WordId;

/// Rows within a block are 16-bit.
const MOST_BLOCK_ROWS: usize = 1 << 16;

/// Deals the words into blocks. A block of words and a block of contexts make a tile, and tiles
/// that share no block can be trained at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Grid {
    words: usize,
    /// There are 2 to this power blocks.
    shift: u32,
}

impl Grid {
    /// More blocks let more threads work, but each block adds a pass of the vectors through the
    /// cache, so their number grows slowly.
    pub(crate) fn new(words: usize) -> Self {
        let blocks = match words {
            0..256 => 1,
            256..4096 => 4,
            4096..200_000 => 16,
            200_000..500_000 => 32,
            _ => words.div_ceil(MOST_BLOCK_ROWS).next_power_of_two().max(64),
        };
        Self { words, shift: blocks.ilog2() }
    }

    pub(crate) fn words(self) -> usize {
        self.words
    }

    pub(crate) fn blocks(self) -> usize {
        1 << self.shift
    }

    pub(crate) fn block_rows(self) -> usize {
        self.words.div_ceil(self.blocks())
    }

    /// A word's block and its row there. Ids follow frequency, so dealing them back and forth
    /// makes the tiles equally full.
    #[inline]
    pub(crate) fn place(self, word: WordId) -> (usize, usize) {
        let row = word.index() >> self.shift;
        let dealt = if row.is_multiple_of(2) { word.index() } else { !word.index() };
        (dealt & (self.blocks() - 1), row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn enough_tiles_can_run_at_once() {
        assert_eq!([68_108, 701_415].map(|words| Grid::new(words).blocks()), [16, 64]);
        assert!(Grid::new(20_000_000).block_rows() <= MOST_BLOCK_ROWS);
    }
}
