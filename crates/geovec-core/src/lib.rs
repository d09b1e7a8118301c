//! The types that all geovec crates share.

mod parallel;
mod terms;

pub use parallel::map_in_order;
pub use terms::{TextPiece, TextToTerms};
