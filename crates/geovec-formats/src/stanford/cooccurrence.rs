use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use geovec_cooccur::{Cell, Matrix};
use geovec_core::{Job, OutputFile, Stage, Vocabulary, WordId};

use super::{Error, Result, malformed, open};

const RECORDS_AT_ONCE: usize = 1 << 14;

/// Words count from 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    word: i32,
    context: i32,
    count: f64,
}

/// Reads a `cooccurrence.bin`, shuffled or not.
pub fn read_cooccurrence(
    path: impl AsRef<Path>,
    vocabulary: impl Into<Arc<Vocabulary>>,
    job: &Job,
) -> Result<Matrix> {
    let (path, vocabulary) = (path.as_ref(), vocabulary.into());
    let words = vocabulary.len();
    let mut reader = open(path)?;
    job.start(Stage::Reading, None);

    let (mut block, mut unread, mut records) = (Vec::new(), 0..0, 0u64);
    let mut next_cell = || -> Result<Option<Cell>> {
        if unread.is_empty() {
            block.clear();
            let mut limited = reader.by_ref().take((RECORDS_AT_ONCE * size_of::<Record>()) as u64);
            unread =
                0..limited.read_to_end(&mut block).map_err(geovec_core::Error::reading(path))?;
            job.advance(block.len() as u64)?;
            if block.is_empty() {
                return if records == 0 {
                    Err(malformed(path, "it has no records"))
                } else {
                    Ok(None)
                };
            }
        }
        records += 1;
        let Some(bytes) = block[unread.clone()].get(..size_of::<Record>()) else {
            return Err(malformed(
                path,
                format!("record {records} has {} of its 16 bytes", unread.len()),
            ));
        };
        unread.start += bytes.len();
        let Record { word, context, count } = bytemuck::pod_read_unaligned(bytes);
        let id = |number: i32| match usize::try_from(number) {
            Ok(number @ 1..) if number <= words => Ok(WordId(number as u32 - 1)),
            _ => Err(malformed(
                path,
                format!(
                    "record {records} names word {number}, and the vocabulary has words 1 to {words}"
                ),
            )),
        };
        Ok(Some(Cell { word: id(word)?, context: id(context)?, count }))
    };
    let cells = std::iter::from_fn(|| next_cell().transpose());
    Matrix::from_cells(vocabulary, cells, job).map_err(|error| match error {
        Error::Matrix(
            fault @ (geovec_cooccur::Error::BadCount { .. } | geovec_cooccur::Error::Overflow),
        ) => malformed(path, fault),
        other => other,
    })
}

/// Writes a `cooccurrence.bin`, sorted as Stanford's counter sorts it, and commits it.
pub fn write_cooccurrence(matrix: &Matrix, mut output: OutputFile, job: &Job) -> Result<()> {
    job.start(Stage::Writing, matrix.cells());
    matrix.for_each_cell(job, |Cell { word, context, count }| {
        let record = Record { word: word.0 as i32 + 1, context: context.0 as i32 + 1, count };
        output.put(bytemuck::bytes_of(&record)).map_err(Error::from)
    })?;
    Ok(output.commit()?)
}
