//! Scientific text to tokens: sentences, cleaning, lemmas, stop words and phrases.
//!
//! A [`Pipeline`] is built from a [`Preset`] or from [`Settings`], which can be read from a TOML
//! file. It turns one text into terms, or a whole corpus into sentences on all threads
//! ([`Pipeline::tokenize_stream`]). It is saved with a model ([`Pipeline::to_bytes`]), so that
//! later text and typed queries are treated as the corpus was.
//!
//! ```
//! use geovec_text::Pipeline;
//!
//! let text = "Andisols have no Bt horizons (Jenny, 1941). The strata are dated to 12 Ma.";
//! assert_eq!(Pipeline::domain().tokenize(text), "andisol no Bt horizon\nstratum dated Ma\n");
//! assert_eq!(Pipeline::paper().tokenize("Varves overlie the gneisses."), "varve overlie gneiss\n");
//! ```
//!
//! The crate embeds word lists from WordNet 3.0, whose notice is [`WORDNET_NOTICE`].

mod chunks;
mod error;
mod glossary;
mod lists;
mod mend;
mod phrases;
mod pipeline;
mod pretokenized;
#[cfg(test)]
mod properties;
mod query;
mod saved;
mod scan;
mod settings;
mod tokens;
mod words;

pub use error::Error;
pub use lists::WORDNET_NOTICE;
pub use phrases::PhraseOptions;
pub use pipeline::Pipeline;
pub use settings::{LineEnds, Preset, Settings, StopList};
