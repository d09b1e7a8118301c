use std::path::{Path, PathBuf};

use geovec_core::{FileKind, NativeFile, NativeWriter, OutputFile, WordId};
use serde::{Deserialize, Serialize};

use crate::history::History;
use crate::table::RowState;
use crate::{Error, GloveParams, Result, Trainer};

const SIDES: [&str; 2] = ["word-rows", "context-rows"];
const STATE_VALUES: usize = size_of::<RowState>() / size_of::<f32>();
const READ_BYTES: usize = 1 << 20;

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    params: GloveParams,
    /// Of the matrix.
    fingerprint: u64,
    blocks: usize,
    history: History,
}

/// A saved, unfinished run.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    file: NativeFile,
    header: Header,
}

impl Checkpoint {
    /// Opens a checkpoint without reading its vectors.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let file = NativeFile::open(&path)?;
        file.expect_kind(FileKind::Checkpoint)?;
        Ok(Self { path: path.as_ref().to_owned(), header: file.value("glove-run")?, file })
    }

    /// The parameters of the run.
    pub fn params(&self) -> GloveParams {
        self.header.params
    }

    /// The loss of each finished epoch.
    pub fn losses(&self) -> &[f64] {
        &self.header.history.losses
    }

    /// Fails unless the run had these parameters, naming the first that differs.
    pub fn check_params(&self, params: &GloveParams) -> Result<()> {
        let pairs = self.header.params.describe().into_iter().zip(params.describe());
        match pairs.into_iter().find(|(saved, given)| saved != given) {
            Some(((name, saved), (_, given))) => {
                Err(self.other_run(format!("{name} {saved}, not {given}")))
            }
            None => Ok(()),
        }
    }

    fn other_run(&self, difference: impl Into<String>) -> Error {
        Error::OtherRun { path: self.path.clone(), difference: difference.into() }
    }
}

impl Trainer {
    /// Saves all that the run needs to go on. If that fails, an earlier file stays whole.
    pub fn save_checkpoint(&self, path: impl AsRef<Path>) -> Result<()> {
        let header = Header {
            params: self.model.params,
            fingerprint: self.fingerprint,
            blocks: self.grid.blocks(),
            history: self.history.clone(),
        };
        let mut writer = NativeWriter::new(OutputFile::create(path)?, FileKind::Checkpoint)?;
        writer.value("glove-run", &header)?;
        self.model.vocabulary.write(&mut writer)?;
        for (tag, table) in SIDES.iter().zip(&self.model.tables) {
            writer.array::<f32>(tag, &[])?;
            for word in (0..self.grid.words() as u32).map(WordId) {
                writer.extend(&[table.state(word)])?;
                writer.extend(table.vector(word))?;
            }
        }
        Ok(writer.commit()?)
    }

    /// Goes on from `checkpoint`, to the same bytes as a run that was never stopped. It must come
    /// from the same matrix and parameters.
    pub fn resume(mut self, checkpoint: &Checkpoint) -> Result<Self> {
        let Header { fingerprint, blocks, ref history, .. } = checkpoint.header;
        checkpoint.check_params(&self.model.params)?;
        if fingerprint != self.fingerprint {
            return Err(checkpoint.other_run("another corpus, text pipeline, vocabulary or window"));
        }
        if blocks != self.grid.blocks() || history.rounds.len() >= blocks {
            return Err(checkpoint.file.damaged("its rounds do not match its words").into());
        }

        let mut row = vec![0f32; STATE_VALUES + self.model.params.dim];
        let row_bytes = size_of_val(&row[..]);
        let (words, rows_at_once) = (self.grid.words(), READ_BYTES.div_ceil(row_bytes));
        let mut buffer = Vec::new();
        for (tag, table) in SIDES.iter().zip(&mut self.model.tables) {
            let section = checkpoint.file.section(tag)?;
            for first in (0..words).step_by(rows_at_once) {
                let end = words.min(first + rows_at_once);
                let bytes = section.read(first * row_bytes..end * row_bytes, &mut buffer)?;
                for (word, bytes) in (first as u32..).zip(bytes.chunks(row_bytes)) {
                    bytemuck::cast_slice_mut(&mut row).copy_from_slice(bytes);
                    let (state, vector) = row.split_at(STATE_VALUES);
                    table.set(WordId(word), vector, bytemuck::cast_slice(state)[0]);
                }
            }
        }
        self.history = history.clone();
        Ok(self)
    }
}
