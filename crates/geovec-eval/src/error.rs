use std::path::PathBuf;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a suite cannot be read or a model cannot be scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A line of a suite's file is not an item.
    #[error("{path}, line {line}: expected {expected}, not {found:?}")]
    BadLine {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: u64,
        /// What an item of this file holds.
        expected: String,
        /// What the line holds.
        found: String,
    },
    /// A file or a folder has no items.
    #[error("{path} holds no analogies, word pairs or categories")]
    NoItems {
        /// The file or folder.
        path: PathBuf,
    },
    /// A folder has two files of rated pairs, whose scales may differ.
    #[error("{first} and {second} both hold rated pairs, which cannot be pooled; name one file")]
    TwoScales {
        /// One file.
        first: PathBuf,
        /// The other.
        second: PathBuf,
    },
    /// A folder cannot be listed.
    #[error("cannot read {path}: {source}")]
    Folder {
        /// The folder.
        path: PathBuf,
        /// The cause.
        source: std::io::Error,
    },
    /// A pair lacks a finite mark from each rater.
    #[error("the pair {words:?} has the marks {marks:?}; it needs {raters} finite ones")]
    BadMarks {
        /// The pair.
        words: [String; 2],
        /// Its marks.
        marks: Vec<f64>,
        /// The number of raters.
        raters: usize,
    },
    /// No model could be scored on a categorisation test.
    #[error("the test {test:?} needs at least two categories, and more words than categories")]
    BadTest {
        /// Its name.
        test: String,
    },
    /// A file cannot be read.
    #[cfg(feature = "read")]
    #[error(transparent)]
    Read(#[from] geovec_read::Error),
    /// A search failed.
    #[error(transparent)]
    Query(#[from] geovec_query::Error),
    /// PCA or k-means failed.
    #[error(transparent)]
    Learn(#[from] geovec_learn::Error),
    /// A parameter is out of range, or the words and vectors are not a sound model.
    #[error(transparent)]
    Core(#[from] geovec_core::Error),
}
