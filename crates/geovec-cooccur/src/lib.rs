//! Word ids to a sparse co-occurrence matrix, and questions put to it.
//!
//! [`count`] makes a [`Matrix`] from a corpus, [`merge`] adds those of several shards, and
//! [`Matrix::from_cells`] takes counts made elsewhere. Sums are exact, so neither threads nor the
//! memory budget change a result.
//!
//! ```
//! use geovec_cooccur::{CountParams, count};
//! use geovec_core::{Corpus, Job, VocabularyChoice};
//!
//! let job = Job::default();
//! let text = "gelisol over permafrost\ngelisol permafrost";
//! let corpus = Corpus::from_tokenized(text, &VocabularyChoice::min_count(1), &job)?;
//! let matrix = count(&corpus, CountParams::default(), &job)?;
//!
//! let id = |word| matrix.vocabulary().id(word).unwrap();
//! let pair = matrix.association(id("gelisol"), id("permafrost"))?;
//! assert_eq!((pair.count, pair.probability), (1.5, Some(0.6)));
//! # Ok::<(), geovec_cooccur::Error>(())
//! ```

mod accumulator;
mod band;
mod count;
mod error;
mod from_cells;
mod layout;
mod matrix;
mod merge;
mod params;
mod questions;
mod rows;
mod triangle;

pub use count::count;
pub use error::{Error, Result};
pub use matrix::{Cell, Entry, Matrix, Orientation};
pub use merge::merge;
pub use params::{CountParams, Sides, Weighting};
pub use questions::{Association, Ranking};
