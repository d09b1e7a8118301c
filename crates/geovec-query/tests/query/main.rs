//! Checks the searcher against plain `f64` arithmetic.

mod analogy;
mod interpolation;
mod nearest;
mod reference;
mod screening;
