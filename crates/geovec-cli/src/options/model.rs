use std::path::PathBuf;

use anyhow::Result;
use geovec::Model;

use crate::session::Session;

/// A vector file in any format.
#[derive(clap::Args)]
pub(crate) struct ModelOptions {
    /// A vector file: native, word2vec, GloVe, fastText .vec, .npy or HDF5
    #[arg(value_name = "MODEL")]
    pub(crate) path: PathBuf,
    /// Read only the first N words
    #[arg(long, value_name = "N")]
    pub(crate) limit: Option<std::num::NonZeroUsize>,
}

impl ModelOptions {
    /// Opens the file, and tells what had to be repaired.
    pub(crate) fn open(&self, _session: &Session) -> Result<(Model, geovec::formats::Format)> {
        Ok((Model::open(&self.path)?, geovec::formats::Format::Native))
    }
}
