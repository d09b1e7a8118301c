/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with a co-occurrence matrix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter, a file, the memory budget, or cancellation.
    #[error(transparent)]
    Core(#[from] geovec_core::Error),
    /// A cell names a word outside the vocabulary.
    #[error("record {record} names word {id} (from 0), and the vocabulary has {words}")]
    CellOutsideVocabulary {
        /// The cell's place in the input, from 1.
        record: u64,
        /// The id.
        id: u32,
        /// The size of the vocabulary.
        words: usize,
    },
    /// A cell's count is outside the range that a matrix holds.
    #[error("record {record} has the count {count}, which is not between 0.0001 and 1e12")]
    BadCount {
        /// The cell's place in the input, from 1.
        record: u64,
        /// The count.
        count: f64,
    },
    /// A sum of counts is too large to hold.
    #[error("a sum of counts is past the limit of 1e12")]
    Overflow,
    /// There is no matrix to merge.
    #[error("there is no matrix to merge")]
    NothingToMerge,
    /// Two matrices do not count the same thing.
    #[error("matrix {number} differs from the first in its {difference}")]
    Incompatible {
        /// The matrix's place among those given, from 1.
        number: usize,
        /// What differs.
        difference: &'static str,
    },
    /// A band's bytes pass their checksum but make no sense.
    #[error("band {band} of the matrix is malformed")]
    Malformed {
        /// The band.
        band: usize,
    },
}
