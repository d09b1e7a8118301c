use std::path::Path;

use geovec_core::{Embeddings, TextToTerms};
use geovec_query::Searcher;
use geovec_text::Pipeline;

use crate::{Result, stored_pipeline};

/// Word vectors with the text pipeline that they were made with, if they record one.
#[derive(Debug, Clone)]
pub struct Model {
    embeddings: Embeddings,
    pipeline: Option<Pipeline>,
}

impl Model {
    /// Opens a vector file in any format that [`formats`](crate::formats) reads. To learn of
    /// rows that had to be repaired, call [`formats::read`](crate::formats::read()) and [`new`](Self::new).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(geovec_formats::read(path, &Default::default())?.embeddings)
    }

    /// Takes vectors that are at hand.
    pub fn new(embeddings: Embeddings) -> Result<Self> {
        Ok(Self { pipeline: stored_pipeline(embeddings.metadata())?, embeddings })
    }

    /// The vectors.
    pub fn embeddings(&self) -> &Embeddings {
        &self.embeddings
    }

    /// The text pipeline.
    pub fn pipeline(&self) -> Option<&Pipeline> {
        self.pipeline.as_ref()
    }

    /// Answers queries, putting typed words through the pipeline.
    pub fn searcher(&self) -> Searcher<'_> {
        let pipeline = self.pipeline().map(|pipeline| pipeline as &dyn TextToTerms);
        Searcher::new(&self.embeddings).with_pipeline(pipeline)
    }
}
