use geovec_core::Job;

use crate::triangle::Triangle;
use crate::{Error, Matrix, Result};

/// The most matrices, and so files, that are open at once.
const MOST_AT_ONCE: usize = 32;

/// Adds the counts of separate shards of a corpus. They must share a vocabulary, counting
/// parameters and metadata; the result is exactly the count of the whole.
///
/// `shards` is read lazily, so it may open any number of files.
pub fn merge(shards: impl IntoIterator<Item = Result<Matrix>>, job: &Job) -> Result<Matrix> {
    let mut shards = shards.into_iter();
    let Matrix { vocabulary, layout, triangle, params, mut tokens, metadata, .. } =
        shards.next().ok_or(Error::NothingToMerge)??;
    let _reservation = job.memory().reserve(2 * vocabulary.heap_bytes(), "the vocabulary")?;

    let mut parts = vec![triangle];
    for (number, shard) in (2..).zip(shards) {
        let shard = shard?;
        let checks = [
            (shard.vocabulary == vocabulary, "vocabulary"),
            (shard.params == params && shard.layout == layout, "window, weights or sides"),
            (shard.metadata == metadata, "text pipeline or other metadata"),
        ];
        if let Some(&(_, difference)) = checks.iter().find(|(same, _)| !same) {
            return Err(Error::Incompatible { number, difference });
        }
        if parts.len() == MOST_AT_ONCE {
            parts = vec![Triangle::sum(&parts, &layout, job)?];
        }
        tokens = tokens.saturating_add(shard.tokens);
        parts.push(shard.triangle);
    }
    let triangle = Triangle::sum(&parts, &layout, job)?;
    Ok(Matrix { metadata, ..Matrix::new(vocabulary, layout, triangle, params, tokens) })
}
