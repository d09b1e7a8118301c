//! Files to tokens, word ids and counts.

use geovec_cooccur::Matrix;
use geovec_core::{
    Corpus, CorpusBuilder, CorpusChunk, Job, Progress, Reservation, Stage, TextPiece,
};
use geovec_read::Reader;
use geovec_text::Pipeline;

use crate::replay::Recording;
use crate::{Recipe, Result, store_pipeline};

/// Code, stacks, decompression, and what the allocator keeps after it is freed.
const PROGRAM_BYTES: u64 = 24 << 20;
/// The text and ids in flight, and the pipeline's cache.
const THREAD_BYTES: u64 = 24 << 20;

/// Claims the part of the budget that a process needs however small its data. This crate's
/// pipelines do so themselves; hold it around direct calls to the other crates.
pub fn reserve_program(job: &Job) -> Result<Reservation> {
    let threads = rayon::current_num_threads();
    let what = format_args!("the program itself, with --threads {threads},");
    Ok(job.memory().reserve(PROGRAM_BYTES + threads as u64 * THREAD_BYTES, what)?)
}

/// Runs the recipe's text pipeline on a corpus, after learning phrases if it asks for them, and
/// returns the pipeline with those.
///
/// `map` and `sink` are as in [`Pipeline::tokenize_stream`].
pub fn tokenize<T: Send>(
    reader: &Reader,
    recipe: &Recipe,
    job: &Job,
    map: impl Fn(String) -> Result<T> + Sync,
    sink: impl FnMut(T) -> Result<()> + Send,
) -> Result<Pipeline> {
    recipe.check()?;
    let _program = reserve_program(job)?;
    let Some(options) = &recipe.phrases else {
        recipe.pipeline.tokenize_stream(pieces(reader, Stage::Reading, job), map, sink)?;
        return Ok(recipe.pipeline.clone());
    };

    let recording =
        (!reader.can_reread()).then(|| Recording::of(pieces(reader, Stage::Reading, job), job));
    let recording = recording.transpose()?;
    let pass = |stage| -> Box<dyn Iterator<Item = Result<TextPiece>> + Send> {
        match &recording {
            Some(recording) => Box::new(recording.replay(stage, job)),
            None => Box::new(pieces(reader, stage, job)),
        }
    };
    let pipeline = recipe.pipeline.learn_phrases(pass(Stage::Phrases), options, job.memory())?;
    pipeline.tokenize_stream(pass(Stage::Reading), map, sink)?;
    Ok(pipeline)
}

fn pieces(
    reader: &Reader,
    stage: Stage,
    job: &Job,
) -> impl Iterator<Item = Result<TextPiece>> + Send {
    let (monitor, mut reported) = (reader.monitor(), 0);
    job.start(stage, monitor.total_bytes());
    reader.pieces().map(move |piece| {
        let read = monitor.bytes_read();
        if read > reported {
            job.advance(read - std::mem::replace(&mut reported, read))?;
        }
        Ok(piece?)
    })
}

/// Reads a corpus as word ids. The pipeline returned has any phrases that were learned.
pub fn read_corpus(reader: &Reader, recipe: &Recipe, job: &Job) -> Result<(Corpus, Pipeline)> {
    let mut builder = CorpusBuilder::new(job.memory());
    let encode = |text: String| Ok(CorpusChunk::from_tokenized(&text)?);
    let pipeline = tokenize(reader, recipe, job, encode, |chunk| Ok(builder.push(chunk)?))?;
    let corpus = builder.finish(&recipe.vocabulary)?;
    job.report(Progress::Read {
        tokens: corpus.tokens_read(),
        tokens_kept: corpus.tokens(),
        words: corpus.vocabulary().len(),
        words_seen: corpus.counts().iter().filter(|&&count| count > 0).count(),
    });
    Ok((corpus, pipeline))
}

/// Reads a corpus and counts its co-occurrences. The matrix records the text pipeline.
pub fn count(reader: &Reader, recipe: &Recipe, job: &Job) -> Result<Matrix> {
    let (corpus, pipeline) = read_corpus(reader, recipe, job)?;
    count_corpus(&corpus, &pipeline, recipe, job)
}

pub(crate) fn count_corpus(
    corpus: &Corpus,
    pipeline: &Pipeline,
    recipe: &Recipe,
    job: &Job,
) -> Result<Matrix> {
    let _program = reserve_program(job)?;
    let mut matrix = geovec_cooccur::count(corpus, recipe.counting, job)?;
    store_pipeline(matrix.metadata_mut(), pipeline)?;
    Ok(matrix)
}
