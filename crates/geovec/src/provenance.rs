//! What a model or a matrix records of how it was made.

use geovec_core::Metadata;
use geovec_text::Pipeline;

use crate::Result;

const PIPELINE: &str = "text-pipeline";
#[cfg(feature = "train")]
const GLOVE_RUN: &str = "glove-run";

/// The text pipeline that a model or a matrix was made with, if it records one.
pub fn stored_pipeline(metadata: &Metadata) -> Result<Option<Pipeline>> {
    let bytes: Option<Vec<u8>> = metadata.get(PIPELINE)?;
    Ok(bytes.map(|bytes| Pipeline::from_bytes(&bytes)).transpose()?)
}

/// Records the text pipeline, so that typed words and later text are treated as the corpus was.
pub fn store_pipeline(metadata: &mut Metadata, pipeline: &Pipeline) -> Result<()> {
    Ok(metadata.set(PIPELINE, &pipeline.to_bytes())?)
}

/// How a model was trained by GloVe.
#[cfg(feature = "train")]
#[derive(Debug, Clone, PartialEq)]
pub struct GloveRun {
    /// The tokens counted.
    pub tokens: u64,
    /// The non-zero cells of the matrix.
    pub cells: u64,
    /// How they were counted, unless another program did it.
    pub counting: Option<geovec_cooccur::CountParams>,
    /// The trainer's parameters.
    pub params: geovec_glove::GloveParams,
    /// The loss of each epoch.
    pub losses: Vec<f64>,
}

#[cfg(feature = "train")]
impl GloveRun {
    /// The run that a model records, if any.
    pub fn stored(metadata: &Metadata) -> Result<Option<Self>> {
        let fields = metadata.get(GLOVE_RUN)?;
        Ok(fields.map(|(tokens, cells, counting, params, losses)| Self {
            tokens,
            cells,
            counting,
            params,
            losses,
        }))
    }

    pub(crate) fn store(&self, metadata: &mut Metadata) -> Result<()> {
        let Self { tokens, cells, counting, params, losses } = self;
        Ok(metadata.set(GLOVE_RUN, &(tokens, cells, counting, params, losses))?)
    }
}
