//! Scores word vectors by analogy, relatedness and categorisation, as in Padarian and Fuentes
//! (2019), with coverage and confidence intervals.
//!
//! Your own words and matrix against the built-in geoscience suite, which is model-labelled and
//! has one rater:
//!
//! ```
//! use geovec_eval::{Protocol, Suite, evaluate_matrix};
//!
//! let words = ["claystone", "clay", "sandstone", "sand"];
//! let vectors = ndarray::array![[1.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0], [0.0, 1.0, 0.0]];
//! let report = evaluate_matrix(words, vectors.view(), &Suite::geoscience(), &Protocol::default())?;
//! println!("overall {:?}, coverage {:?}", report.overall.value, report.overall.coverage);
//! # assert!(report.overall.value.is_some_and(|score| score > 0.0 && score < 0.1));
//! # Ok::<(), geovec_eval::Error>(())
//! ```
//!
//! A [`Suite`] holds the items and a [`Protocol`] the choices. [`evaluate`] gives a [`Report`] of
//! [`Score`]s and each item's result; [`compare`] sets models side by side. Both results are
//! serialisable and turn into a [`Table`]. Threads come from the caller's rayon pool, and never
//! change a result.
//!
//! The feature `read` adds `Suite::open`, for suites in files.

mod comparison;
mod error;
mod estimate;
mod evaluation;
mod lexicon;
mod protocol;
mod report;
mod score;
mod statistics;
mod suite;
mod table;
mod tasks;

pub use comparison::{Comparison, Difference, Standings, compare};
pub use error::{Error, Result};
pub use evaluation::{evaluate, evaluate_matrix};
pub use geovec_query::{AnalogyMethod, Searcher};
pub use protocol::Protocol;
pub use report::{AnalogyScores, Items, Part, RelatednessScores, Report};
pub use score::{Metric, Score, Scores, Task};
pub use suite::{Analogy, CategoryTest, Half, Member, Pair, Suite};
pub use table::{Cell, Table};
pub use tasks::{AnalogyResult, PairResult, PlacedWord, RelatedResult, TestResult};
