//! The commands that count: `vocab`, `cooccur` and `merge`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use geovec::cooccur::{self, Matrix};
use geovec::core::{NativeFile, OutputFile};
use geovec::formats::stanford;
use geovec::{Job, Vocabulary};

use crate::options::{CorpusOptions, CountingOptions, VocabularyOptions};
use crate::outputs::{check_native_output, check_output, check_outside_corpus, first_repeated};
use crate::print;
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Vocab {
    /// The vocab.txt to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    corpus: CorpusOptions,
    #[command(flatten)]
    vocabulary: VocabularyOptions,
}

impl Vocab {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        check_output(&self.output, self.corpus.inputs())?;
        check_outside_corpus(&self.output, &self.corpus.paths)?;
        let vocabulary = match &self.corpus.paths[..] {
            [path] if NativeFile::recognises(path) => {
                anyhow::ensure!(
                    !self.vocabulary.is_given() && !self.corpus.chooses_text(),
                    "{} has its words already: options that choose words do not apply",
                    path.display()
                );
                Vocabulary::read(&NativeFile::open(path)?)?.into()
            }
            _ => {
                let mut recipe = self.corpus.recipe()?;
                self.vocabulary.apply(&mut recipe);
                let job = session.job(Some(&self.output))?;
                let read = |reader: &_| geovec::read_corpus(reader, &recipe, &job);
                self.corpus.read(session, read)?.0.vocabulary().clone()
            }
        };
        stanford::write_vocabulary(&vocabulary, OutputFile::create(&self.output)?)?;
        session.wrote(&self.output, format_args!("{} words", print::count(vocabulary.len())));
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum MatrixFormat {
    /// geovec's own file
    Native,
    /// Stanford's cooccurrence.bin
    Stanford,
}

pub(crate) fn write_matrix(
    matrix: &Matrix,
    format: MatrixFormat,
    path: &Path,
    session: &Session,
    job: &Job,
) -> Result<()> {
    match format {
        MatrixFormat::Native => matrix.save(path)?,
        MatrixFormat::Stanford => {
            stanford::write_cooccurrence(matrix, OutputFile::create(path)?, job)?
        }
    }
    let (words, cells) = (print::count(matrix.vocabulary().len()), print::count(matrix.cells()));
    session.wrote(path, format_args!("{words} words, {cells} cells"));
    Ok(())
}

#[derive(clap::Args)]
pub(crate) struct Cooccur {
    /// The matrix to write
    #[arg(short, long, value_name = "MATRIX")]
    output: PathBuf,
    /// Its format; Stanford's holds no words, and so needs --vocab
    #[arg(long, value_name = "FORMAT", default_value = "native", requires_if("stanford", "vocab"))]
    to: MatrixFormat,
    #[command(flatten)]
    corpus: CorpusOptions,
    #[command(flatten)]
    counting: CountingOptions,
}

impl Cooccur {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        check_native_output(&self.output, self.corpus.inputs().chain(&self.counting.vocab))?;
        let recipe = self.counting.recipe(&self.corpus)?;
        let job = session.job(Some(&self.output))?;
        let matrix = self.corpus.read(session, |reader| geovec::count(reader, &recipe, &job))?;
        // One shard among many may have no pairs.
        let has_use = matrix.cells() > 0 || self.counting.vocab.is_some();
        anyhow::ensure!(
            has_use,
            "there is nothing to count: no two words of the vocabulary occur near each other"
        );
        write_matrix(&matrix, self.to, &self.output, session, &job)
    }
}

#[derive(clap::Args)]
pub(crate) struct Merge {
    /// The matrices to add
    #[arg(value_name = "MATRIX", required = true)]
    shards: Vec<PathBuf>,
    /// The matrix to write
    #[arg(short, long, value_name = "MATRIX")]
    output: PathBuf,
}

impl Merge {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        check_native_output(&self.output, &self.shards)?;
        if let Some(shard) = first_repeated(&self.shards) {
            anyhow::bail!("{} is named twice, and would be counted twice", shard.display());
        }
        let job = session.job(Some(&self.output))?;
        let _program = geovec::reserve_program(&job)?;
        let merged = cooccur::merge(self.shards.iter().map(Matrix::open), &job).map_err(|error| match error {
            cooccur::Error::Incompatible { number, difference } => anyhow!(
                "{} differs from {} in its {difference}; count every shard with the same --vocab and options",
                self.shards[number - 1].display(),
                self.shards[0].display()
            ),
            other => other.into(),
        })?;
        write_matrix(&merged, MatrixFormat::Native, &self.output, session, &job)
    }
}
