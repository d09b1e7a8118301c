use std::path::PathBuf;

use crate::Format;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with a vector file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A word would not read back from the format.
    #[error(
        "cannot write {path}: the {format} format cannot hold the word {word:?}, which {fault}; \
         the native format can"
    )]
    UnwritableWord {
        /// The file.
        path: PathBuf,
        /// Its format.
        format: Format,
        /// The word.
        word: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// The format can only be read.
    #[error("cannot write {path}: the {format} format is only read")]
    ReadOnlyFormat {
        /// The file.
        path: PathBuf,
        /// Its format.
        format: Format,
    },
    /// The file could not be read or written, or a native file is damaged.
    #[error(transparent)]
    Core(#[from] geovec_core::Error),
}
