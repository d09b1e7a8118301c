use std::path::PathBuf;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong in training.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter, a file, the memory budget, or cancellation.
    #[error(transparent)]
    Core(#[from] geovec_core::Error),
    /// The matrix could not be read.
    #[error(transparent)]
    Matrix(geovec_cooccur::Error),
    /// The matrix has no cells.
    #[error("there is nothing to train on: no two words of the vocabulary occur near each other")]
    EmptyMatrix,
    /// The loss leapt or stopped being a number.
    #[error(
        "training diverged in epoch {epoch}: the loss went from {best:.4} to {loss:.4}; lower the learning rate"
    )]
    Diverged {
        /// The epoch, from 1.
        epoch: u32,
        /// The lowest loss before it.
        best: f64,
        /// Its loss.
        loss: f64,
    },
    /// A checkpoint belongs to another run.
    #[error("the checkpoint {path} was made with {difference}")]
    OtherRun {
        /// The checkpoint.
        path: PathBuf,
        /// What differs.
        difference: String,
    },
}

impl From<geovec_cooccur::Error> for Error {
    fn from(error: geovec_cooccur::Error) -> Self {
        match error {
            geovec_cooccur::Error::Core(error) => Self::Core(error),
            other => Self::Matrix(other),
        }
    }
}
