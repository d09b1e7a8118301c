use std::path::{Path, PathBuf};
use std::{fmt, io};

use serde::Serialize;

use crate::Format;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with a vector file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is damaged, or is not a vector file.
    #[error("{path}{}: {fault}", place.map(|place| format!(", {place}")).unwrap_or_default())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// Where, if one place is at fault.
        place: Option<Place>,
        /// What is wrong.
        fault: Fault,
    },
    /// The file could not be opened or decompressed.
    #[error(transparent)]
    Open(#[from] geovec_read::Error),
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
    /// The name promises compression.
    #[error(
        "cannot write {0}: output is not compressed, so leave that ending off and compress it afterwards"
    )]
    CompressedName(PathBuf),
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

/// A place in a file, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// A line of a text file.
    Line(u64),
    /// A row of a binary file.
    Row(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Row(row) => write!(f, "row {row}"),
        }
    }
}

/// Why a file cannot be read as vectors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The system or a decompressor failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There are no rows.
    #[error("it holds no vectors")]
    Empty,
    /// The file is of a known kind that is not read.
    #[error("this is {0}")]
    OtherKind(&'static str),
    /// A line has a word and no numbers.
    #[error("{0:?} is not a word followed by numbers, with spaces or tabs between them")]
    NoNumbers(String),
    /// A field is not a finite number.
    #[error("field {field} is {text:?}, not a finite number{}", number_hint(text))]
    Number {
        /// The field, counting the word as the first.
        field: usize,
        /// Its start.
        text: String,
    },
    /// A line has too few or too many numbers.
    #[error(
        "{word:?} has {found} numbers, and the file's vectors have {expected}{}",
        if *found == 2 * expected + 2 { "; Stanford's -model 0 writes so, and -model 2 is read" } else { "" }
    )]
    Width {
        /// The line's word.
        word: String,
        /// How many it has.
        found: usize,
        /// The dimension, from the header or the first line.
        expected: usize,
    },
    /// The header's count of rows is wrong.
    #[error(
        "its header announces {announced} vectors, but it holds {found}{}",
        if found < announced { "; was it cut short?" } else { "" }
    )]
    RowCount {
        /// The header's count.
        announced: u64,
        /// The rows that there are.
        found: u64,
    },
    /// A binary row does not begin where the one before it should have ended.
    #[error(
        "it does not begin with a word: the word before it may hold a space, or the header's dimension may be wrong"
    )]
    OutOfStep,
    /// The file ends inside a row.
    #[error("the file ends inside this row; was it cut short?")]
    CutShort,
    /// The dimension is zero or past the limit.
    #[error("its vectors have {0} dimensions; 1 to {max} are read", max = crate::read::MAX_DIM)]
    Dimension(u64),
    /// A line or word is past its limit, in bytes.
    #[error("this {0} is longer than the limit of {1} bytes")]
    TooLong(&'static str, usize),
    /// A matrix has no list of words.
    #[error("a NumPy matrix needs its words, one a line, in {0}")]
    NoWordList(PathBuf),
    /// A list of words does not have one for each row.
    #[error("it has {rows} rows, but {list} has {words} words")]
    WordCount {
        /// The list.
        list: String,
        /// Its length.
        words: u64,
        /// The rows of the matrix.
        rows: u64,
    },
    /// A NumPy or HDF5 file is damaged, or holds something else.
    #[error("not readable as {format} vectors: {cause}")]
    Layout {
        /// The format.
        format: Format,
        /// What is wrong.
        cause: String,
    },
    /// The rows do not make a model: a vector is not finite, say.
    #[error(transparent)]
    Model(#[from] geovec_core::Error),
}

fn number_hint(text: &str) -> &'static str {
    match text {
        _ if text.contains('\r') => "; lines must end in LF or CRLF, not in CR alone",
        _ if text.ends_with([',', ';']) => "; only spaces or tabs may part the numbers",
        _ if text.contains(',') => "; decimals take a point, not a comma",
        _ => "",
    }
}

/// A fault that does not yet know its file.
#[derive(Debug)]
pub(crate) struct Flaw(Option<Place>, Fault);

impl Flaw {
    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error::Unreadable { path: path.to_owned(), place: self.0, fault: self.1 }
    }
}

impl<F: Into<Fault>> From<F> for Flaw {
    fn from(fault: F) -> Self {
        Self(None, fault.into())
    }
}

impl Fault {
    pub(crate) fn at(self, place: Place) -> Flaw {
        Flaw(Some(place), self)
    }
}

/// The start of some bytes, for a message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 60;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN)]);
    if bytes.len() > SHOWN { format!("{text}...") } else { text.into_owned() }
}
