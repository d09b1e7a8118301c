use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use crate::limits;

/// What could not be read, where, and why.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The file: `-` for standard input, and `archive.zip/member` inside an archive.
    pub path: PathBuf,
    /// The line of the file or the row of the sheet, from 1, where one is at fault.
    pub line: Option<u64>,
    /// The cause.
    pub kind: ErrorKind,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path == Path::new("-") {
            f.write_str("standard input")?;
        } else {
            write!(f, "{}", self.path.display())?;
        }
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", self.kind)
    }
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system or a decompressor failed.
    #[error("{0}")]
    Io(io::Error),
    /// The file holds no text.
    #[error("this is a binary file, not text (UTF-16 without a byte-order mark needs --encoding)")]
    Binary,
    /// The file is of a known kind that is not read.
    #[error("this is {0}")]
    OtherKind(&'static str),
    /// The format needs a cargo feature that is off.
    #[error("this build cannot read such a file: it lacks the feature `{0}` of geovec-read")]
    FeatureOff(&'static str),
    /// The file breaks the rules of its format.
    #[error("not valid {format}: {cause}")]
    Malformed {
        /// The format's name.
        format: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// The parser of a format panicked. The file may be sound, and use a feature that it lacks.
    #[error("the {format} parser gave up ({cause})")]
    ParserFailed {
        /// The format's name.
        format: &'static str,
        /// The parser's message.
        cause: String,
    },
    /// A byte does not belong to the encoding that the rest of the file has.
    #[error(
        "byte {byte:#04X} is not valid {encoding}; name the right encoding with --encoding, or \
         give --encoding {encoding} to replace such bytes"
    )]
    Undecodable {
        /// The first such byte.
        byte: u8,
        /// The encoding's name.
        encoding: &'static str,
    },
    /// An option has a value that means nothing.
    #[error("{option} cannot be {value:?}; it takes {expected}")]
    BadOption {
        /// The option, as the command line spells it.
        option: &'static str,
        /// Its value.
        value: String,
        /// What it takes.
        expected: &'static str,
    },
    /// Nothing tells which field holds the text.
    #[error("cannot tell which field holds the text; name one of {} with --text-field", list(.found))]
    UnclearTextField {
        /// The fields that there are.
        found: Vec<String>,
    },
    /// A field or column is not there.
    #[error("no field {name:?}{}; the fields are {}", asked_by(*.option), list(.found))]
    MissingField {
        /// The name that was sought.
        name: String,
        /// The option that names it, if one does.
        option: Option<&'static str>,
        /// The fields that there are.
        found: Vec<String>,
    },
    /// Several fields or columns have the name that was sought.
    #[error("more than one field is called {0:?}; rename all but one")]
    RepeatedField(String),
    /// A row has more cells than the header, so that its values may be in the wrong columns.
    #[error(
        "{found} cells, but the header has {expected}; put quotes around text that holds \
         {delimiter:?}, or name the right --delimiter"
    )]
    TooManyCells {
        /// The cells in the row.
        found: usize,
        /// The cells in the header.
        expected: usize,
        /// The delimiter in use.
        delimiter: char,
    },
    /// A cell that must hold a number does not.
    #[error("{value:?} in column {column:?} is not a number")]
    NotANumber {
        /// The column's name, or else its number from 1.
        column: String,
        /// The cell.
        value: String,
    },
    /// A number such as `1,234` may have a decimal mark or a thousands separator.
    #[error("{value:?} in column {column:?} can be read in two ways; name the --decimal mark")]
    UnclearNumber {
        /// The column's name, or else its number from 1.
        column: String,
        /// The cell.
        value: String,
    },
    /// A workbook has several sheets with data, or lacks the one that was named.
    #[error("name one of the sheets {} with --sheet", list(.0))]
    UnclearSheet(Vec<String>),
    /// An XML file has a root element of this name, and no article in it.
    #[error("this XML (<{0}>) holds no JATS or Elsevier article")]
    NoArticle(String),
    /// A PDF has no text layer.
    #[error("this PDF has no text layer; if it is a scan, it needs OCR first")]
    NoTextLayer,
    /// An archive holds other than the one file that is needed.
    #[error("one file is needed, but this archive holds {}", list(.0))]
    NotOneFile(Vec<String>),
    /// A folder holds no file of a kind that is read.
    #[error("this folder holds no documents{}", other_kinds(.0))]
    NoDocuments(Vec<String>),
    /// Standard input or a pipe was to be read a second time.
    #[error("a pipe can be read only once; save it to a file")]
    ReadTwice,
    /// Something that must be held whole is past [`limits::RECORD_BYTES`].
    #[error("this {0} is larger than the limit of {limit} MiB", limit = limits::RECORD_BYTES >> 20)]
    TooLarge(&'static str),
    /// A compressed file is past [`limits::EXPANSION`].
    #[error(
        "it grows more than {} times when decompressed, which is the limit; if it is sound, \
         decompress it first",
        limits::EXPANSION
    )]
    TooCompressed,
    /// Nesting is past [`limits::LAYERS`] or [`limits::NESTING`].
    #[error("{what} are nested deeper than the limit of {limit}")]
    TooDeep {
        /// What is nested.
        what: &'static str,
        /// The limit.
        limit: usize,
    },
}

impl ErrorKind {
    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error { path: path.to_owned(), line: None, kind: self }
    }

    pub(crate) fn at(self, path: &Path, line: u64) -> Error {
        Error { path: path.to_owned(), line: Some(line), kind: self }
    }

    pub(crate) fn malformed(format: &'static str, cause: impl ToString) -> Self {
        Self::Malformed { format, cause: cause.to_string() }
    }
}

impl From<io::Error> for ErrorKind {
    /// Recovers a kind that had to travel through [`io::Read`].
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// Names in quotes, cut short so that a wrong file cannot flood the terminal.
fn list(names: &[String]) -> String {
    const SHOWN: usize = 30;
    let quoted = |name: &String| format!("{:?}", name.chars().take(60).collect::<String>());
    let shown = names.iter().take(SHOWN).map(quoted).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => shown,
        count => format!("{shown} and {} more", count - SHOWN),
    }
}

fn asked_by(option: Option<&str>) -> String {
    option.map(|option| format!(" ({option})")).unwrap_or_default()
}

fn other_kinds(kinds: &[String]) -> String {
    if kinds.is_empty() {
        return String::new();
    }
    format!(", only files of the kinds {}; --input-format reads them all the same", list(kinds))
}
