use geovec_cooccur::CountParams;
use geovec_core::VocabularyChoice;
use geovec_glove::GloveParams;
use geovec_text::{PhraseOptions, Pipeline};

use crate::Result;

/// Every choice on the way from raw text to vectors.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    /// Text to terms.
    pub pipeline: Pipeline,
    /// Learns phrases in a first pass over the corpus, and adds them to the pipeline.
    pub phrases: Option<PhraseOptions>,
    /// Which terms to keep.
    pub vocabulary: VocabularyChoice,
    /// How to count them.
    pub counting: CountParams,
    /// How to train.
    pub glove: GloveParams,
}

impl Recipe {
    /// The recipe of Padarian and Fuentes (2019).
    pub fn paper() -> Self {
        Self { pipeline: Pipeline::paper(), glove: GloveParams::paper(), ..Self::default() }
    }

    /// Fails if any parameter is out of range.
    pub fn check(&self) -> Result<()> {
        self.phrases.iter().try_for_each(PhraseOptions::check)?;
        self.vocabulary.check()?;
        self.counting.check()?;
        Ok(self.glove.check()?)
    }
}
