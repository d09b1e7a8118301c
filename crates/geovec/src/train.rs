//! Text or a matrix to a model.

use geovec_cooccur::Matrix;
use geovec_core::{Embeddings, Job, Metadata, Progress};
use geovec_glove::{GloveModel, Trainer};
use geovec_read::Reader;

use crate::corpus::{count_corpus, read_corpus, reserve_program};
use crate::{Checkpoints, GloveRun, Recipe, Result};

/// Trains word vectors on a corpus. They record the recipe.
pub fn train(reader: &Reader, recipe: &Recipe, job: &Job) -> Result<Embeddings> {
    fit(Input::Text(reader), recipe, None, job)?.into_embeddings()
}

/// What to train on.
#[derive(Debug)]
pub enum Input<'a> {
    /// A corpus.
    Text(&'a Reader),
    /// Counts made earlier; only the recipe's training parameters apply.
    Matrix(Box<Matrix>),
}

/// A finished run, with both halves of the model.
#[derive(Debug)]
pub struct Fitted {
    model: GloveModel,
    metadata: Metadata,
}

impl Fitted {
    /// The word and context vectors and their biases.
    pub fn model(&self) -> &GloveModel {
        &self.model
    }

    /// One vector for each word, with a record of how they were made.
    pub fn into_embeddings(self) -> Result<Embeddings> {
        let mut embeddings = self.model.into_embeddings()?;
        *embeddings.metadata_mut() = self.metadata;
        Ok(embeddings)
    }
}

/// [`train`] with more control: from text or a matrix, and with checkpoints.
pub fn fit(
    input: Input<'_>,
    recipe: &Recipe,
    checkpoints: Option<&Checkpoints>,
    job: &Job,
) -> Result<Fitted> {
    recipe.check()?;
    let params = recipe.glove;
    let saved = checkpoints.map(Checkpoints::existing).transpose()?.flatten();
    saved.iter().try_for_each(|saved| saved.check_params(&params))?;

    let matrix = match input {
        Input::Matrix(matrix) => *matrix,
        Input::Text(reader) => {
            let (corpus, pipeline) = read_corpus(reader, recipe, job)?;
            let program = reserve_program(job)?;
            geovec_glove::check_memory(corpus.vocabulary().len(), params.dim, job.memory())?;
            drop(program);
            count_corpus(&corpus, &pipeline, recipe, job)?
        }
    };
    let _program = reserve_program(job)?;
    let _vocabulary = job.memory().reserve(matrix.vocabulary().heap_bytes(), "the vocabulary")?;
    let mut trainer = Trainer::new(&matrix, params, job)?;
    let mut metadata = matrix.metadata().clone();
    let (tokens, cells, counting) = (matrix.tokens(), matrix.cells(), matrix.params());
    drop(matrix);

    checkpoints.filter(|checkpoints| checkpoints.restart).map_or(Ok(()), Checkpoints::remove)?;
    if let Some(saved) = saved {
        trainer = trainer.resume(&saved)?;
        job.report(Progress::Resumed { epochs: saved.losses().len() as u32 });
    }
    match checkpoints {
        Some(checkpoints) => checkpoints.run(&mut trainer, params.epochs, job)?,
        None => trainer.run_to_end()?,
    }
    let losses = trainer.losses().to_vec();
    GloveRun { tokens, cells, counting, params, losses }.store(&mut metadata)?;
    Ok(Fitted { model: trainer.into_model(), metadata })
}
