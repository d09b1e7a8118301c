//! Checks the searcher against plain `f64` arithmetic.

mod analogy;
mod nearest;
mod reference;
