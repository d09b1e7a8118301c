use std::fmt;

use serde::Serialize;

use crate::Place;

/// Something wrong with one row, and what reading did about it. It prints as a note for the user.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Repair {
    /// The word came earlier too, and keeps its first vector.
    Duplicate {
        /// The row left out.
        place: Place,
        /// The word.
        word: String,
    },
    /// The word is not UTF-8, and has U+FFFD in place of the broken bytes.
    DamagedWord {
        /// Its row.
        place: Place,
        /// The word as kept.
        word: String,
    },
    /// The row has a vector and no word, and is left out.
    NoWord {
        /// The row.
        place: Place,
    },
    /// A file with a header has no line feed after its last number, as if it had been cut there.
    OpenEnd {
        /// The row, which is kept.
        place: Place,
    },
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Duplicate { place, word } => {
                write!(f, "{place}: {word:?} is repeated; its first vector is kept")
            }
            Self::DamagedWord { place, word } => {
                write!(f, "{place}: the word is not valid UTF-8, and is read as {word:?}")
            }
            Self::OpenEnd { place } => write!(
                f,
                "{place}: the file ends without a line feed, so its last number may be cut short"
            ),
            Self::NoWord { place } => write!(f, "{place}: a vector with no word is left out"),
        }
    }
}
