use std::path::PathBuf;

use anyhow::{Result, bail};
use geovec::cooccur::Matrix;
use geovec::core::{FileKind, NativeFile};
use geovec::formats::{self, Format, stanford};
use geovec::{Embeddings, Job};

use super::counts::{MatrixFormat, write_matrix};
use crate::options::{ModelOptions, one_of, read_vocabulary};
use crate::outputs::{check_native_output, check_output};
use crate::print;
use crate::session::Session;

/// The formats that cannot be recognised, since they have no header.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Headerless {
    /// Stanford's cooccurrence.bin
    StanfordCooccurrence,
    /// Stanford's vectors.bin, taken as word plus context vectors
    StanfordVectors,
}

#[derive(Clone, Copy)]
enum Target {
    Vectors(Format),
    StanfordCooccurrence,
}

#[derive(clap::Args)]
#[command(mut_arg("path", |path| path.value_name("FILE").help("A vector file in any format, or a matrix")))]
pub(crate) struct Convert {
    #[command(flatten)]
    input: ModelOptions,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Its format; `stanford` is cooccurrence.bin, for a matrix
    #[arg(long, value_name = "FORMAT", value_parser = one_of(
        Format::WRITABLE.map(|format| (format.name(), Target::Vectors(format))).into_iter().chain([("stanford", Target::StanfordCooccurrence)])
    ))]
    to: Target,
    /// The input's format, if it is one of Stanford's binary files
    #[arg(long, value_name = "FORMAT", requires = "vocab", conflicts_with = "limit")]
    from: Option<Headerless>,
    /// The vocab.txt that goes with it
    #[arg(long, value_name = "FILE", requires = "from")]
    vocab: Option<PathBuf>,
}

impl Convert {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        let path = &self.input.path;
        let word_list = self.input.word_list();
        let inputs = [path].into_iter().chain(&self.vocab).chain(&word_list);
        match self.to {
            Target::Vectors(Format::Native) => check_native_output(&self.output, inputs.clone())?,
            _ => check_output(&self.output, inputs.clone())?,
        }
        if let Target::Vectors(Format::Npy) = self.to {
            check_output(&formats::word_list_path(&self.output), inputs)?;
        }
        let job = session.job(Some(&self.output))?;
        let is_matrix =
            NativeFile::recognises(path) && NativeFile::open(path)?.kind() == FileKind::Matrix;
        match self.from.zip(self.vocab.as_deref().map(read_vocabulary).transpose()?) {
            Some((Headerless::StanfordCooccurrence, words)) => {
                self.matrix(session, &job, || Ok(stanford::read_cooccurrence(path, words, &job)?))
            }
            Some((Headerless::StanfordVectors, words)) => {
                self.vectors(session, || Ok(stanford::read_parameters(path, words)?))
            }
            None if is_matrix => self.matrix(session, &job, || Ok(Matrix::open(path)?)),
            None => self.vectors(session, || Ok(self.input.open(session)?.0.embeddings().clone())),
        }
    }

    fn matrix(
        &self,
        session: &Session,
        job: &Job,
        read: impl FnOnce() -> Result<Matrix>,
    ) -> Result<()> {
        let path = self.input.path.display();
        let format = match self.to {
            _ if self.input.limit.is_some() => {
                bail!("{path} is a matrix, and --limit is for vectors")
            }
            Target::Vectors(Format::Native) => MatrixFormat::Native,
            Target::StanfordCooccurrence => MatrixFormat::Stanford,
            Target::Vectors(format) => {
                bail!("{path} is a matrix, and {format} holds vectors: train on it first")
            }
        };
        let _program = geovec::reserve_program(job)?;
        write_matrix(&read()?, format, &self.output, session, job)
    }

    fn vectors(&self, session: &Session, read: impl FnOnce() -> Result<Embeddings>) -> Result<()> {
        let Target::Vectors(format) = self.to else {
            bail!(
                "--to stanford is for a matrix; for vectors, --to glove writes Stanford's text format"
            );
        };
        let vectors = read()?;
        formats::write(&vectors, format, &self.output)?;
        session.wrote_vectors(&self.output, &vectors);
        if format == Format::Npy {
            session.wrote(
                &formats::word_list_path(&self.output),
                format_args!("the {} words", print::count(vectors.len())),
            );
        }
        Ok(())
    }
}
