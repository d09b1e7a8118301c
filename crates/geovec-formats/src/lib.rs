//! Other tools' vector files.
//!
//! ```
//! use geovec_core::{Embeddings, Vocabulary};
//! use geovec_formats::{Format, write};
//!
//! let words = Vocabulary::from_words(["sand", "clay"])?;
//! let model = Embeddings::new(words, 2, vec![0.5, -1.0, 0.1, 2.0])?;
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("soil.txt");
//! write(&model, Format::Word2vec, &path)?;
//! assert_eq!(std::fs::read_to_string(&path)?, "2 2\nsand 0.5 -1.0\nclay 0.1 2.0\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod format;
mod write;

pub use error::{Error, Result};
pub use format::Format;
pub use write::{word_list_path, write};
