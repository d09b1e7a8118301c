//! The files between the stages of Stanford's GloVe, so that any one stage can be replaced.
//!
//! `vocab.txt` names the words, and the other two refer to them by line. `docs/stanford.md` has
//! the layouts.

mod cooccurrence;
mod parameters;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::io::BufRead;
use std::path::{Path, PathBuf};

pub use cooccurrence::{read_cooccurrence, write_cooccurrence};
pub use parameters::{read_parameters, write_parameters};
pub use vocabulary::{read_vocabulary, write_vocabulary};

/// A result whose error is this module's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with one of Stanford's files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or the job was stopped.
    #[error(transparent)]
    Core(#[from] geovec_core::Error),
    /// A file could not be opened.
    #[error(transparent)]
    Open(#[from] geovec_read::Error),
    /// The matrix could not be read or built.
    #[error(transparent)]
    Matrix(#[from] geovec_cooccur::Error),
    /// A file does not have its layout.
    #[error("{path}: {fault}")]
    Malformed {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where.
        fault: String,
    },
    /// A word would not read back from `vocab.txt`.
    #[error("cannot write {path}: the word {word:?} is empty or holds white space")]
    UnwritableWord {
        /// The file.
        path: PathBuf,
        /// The word.
        word: String,
    },
}

fn malformed(path: &Path, fault: impl ToString) -> Error {
    Error::Malformed { path: path.to_owned(), fault: fault.to_string() }
}

fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    // Records have no header, and one may begin as a compressed file does.
    if path.extension().is_some_and(|ending| ending == "bin") {
        let file = std::fs::File::open(path).map_err(geovec_core::Error::reading(path))?;
        return Ok(Box::new(std::io::BufReader::new(file)));
    }
    Ok(geovec_read::open_bytes(path)?.reader)
}
