//! A co-occurrence matrix to word vectors, by GloVe.

mod batch;
mod error;
mod grid;
mod history;
mod model;
mod params;
mod rounds;
mod step;
mod table;
mod tiles;
mod trainer;

pub use error::{Error, Result};
pub use model::{GloveModel, Side};
pub use params::{Combine, GloveParams, Schedule};
pub use trainer::{Trainer, reserve_model, train};
