//! One module for each task: it answers the items, and estimates the scores from the results.

pub(crate) mod analogy;
pub(crate) mod categorisation;
pub(crate) mod related_words;
pub(crate) mod relatedness;

pub use analogy::AnalogyResult;
pub use categorisation::{PlacedWord, TestResult};
pub use related_words::RelatedResult;
pub use relatedness::PairResult;
