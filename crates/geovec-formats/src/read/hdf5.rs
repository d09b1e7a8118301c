//! The released GeoVec model: a matrix `vectors`, and in `dct` a JSON object from word to row.

use std::collections::BTreeMap;
use std::io::Read;

use hdf5_pure::{DType, Dataset, File};

use super::{Loaded, Rows, Stream};
use crate::error::Flaw;
use crate::{Fault, Format};

/// Rows are decoded about this many numbers at a time.
const NUMBERS_AT_ONCE: u64 = 1 << 24;
/// No dataset may claim more than this many times the file's size, which is deflate's best.
const MAX_EXPANSION: u64 = 1032;

fn layout(cause: impl ToString) -> Fault {
    Fault::Layout { format: Format::Hdf5, cause: cause.to_string() }
}

pub(super) fn read(mut stream: Stream, limit: usize) -> Result<Loaded, Flaw> {
    let mut bytes = Vec::new();
    let size = stream.read_to_end(&mut bytes)? as u64;
    let file = File::from_bytes(bytes).map_err(layout)?;
    let (matrix, shape) = dataset(&file, "vectors", size)?;
    let &[count, dim] = shape.as_slice() else {
        return Err(layout(format!("`vectors` has the shape {shape:?}, not [words, dims]")).into());
    };
    if matrix.element_size().map_err(layout)? < 4 {
        return Err(layout("`vectors` is of a narrow type; save it as float32 or float64").into());
    }
    let mut rows = Rows::new(dim, limit)?;
    let mut words = words(&dataset(&file, "dct", size)?.0, count)?.into_iter();

    let (wanted, step) = (count.min(limit as u64), NUMBERS_AT_ONCE / dim);
    for first in (0..wanted).step_by(step as usize) {
        let values = matrix.read_f32_rows(first, step.min(wanted - first)).map_err(layout)?;
        for (vector, word) in values.chunks_exact(rows.dim()).zip(words.by_ref()) {
            rows.push(word.as_bytes(), vector, rows.next_row())?;
        }
    }
    rows.finish(Format::Hdf5, Some(count))
}

/// A dataset and its shape, if a file of `size` bytes could hold it.
fn dataset(file: &File, name: &str, size: u64) -> Result<(Dataset, Vec<u64>), Fault> {
    let dataset = file.dataset(name).map_err(|cause| layout(format!("`{name}`: {cause}")))?;
    let shape = dataset.shape().map_err(layout)?;
    let item_bytes = dataset.element_size().map_err(layout)?;
    let claimed = shape.iter().fold(item_bytes, |bytes, &side| bytes.saturating_mul(side));
    if claimed / MAX_EXPANSION > size {
        return Err(layout(format!("`{name}` claims {claimed} bytes, in a file of {size}")));
    }
    Ok((dataset, shape))
}

/// The word of each row. The JSON may be a string of any kind, or an array of characters or bytes.
fn words(dct: &Dataset, rows: u64) -> Result<Vec<String>, Fault> {
    let json = match dct.dtype().map_err(layout)? {
        DType::VariableLengthString => dct.read_string().map_err(layout)?.concat().into_bytes(),
        _ => dct.read_raw().map_err(layout)?.into_iter().filter(|&byte| byte != 0).collect(),
    };
    let row_of: BTreeMap<String, u64> = serde_json::from_slice(&json)
        .map_err(|cause| layout(format!("`dct` is not JSON from words to rows: {cause}")))?;
    if row_of.len() as u64 != rows {
        return Err(Fault::WordCount { list: "`dct`".into(), words: row_of.len() as u64, rows });
    }
    let mut words: Vec<_> = row_of.into_iter().collect();
    words.sort_by_key(|&(_, row)| row);
    if let Some((expected, _)) = (0..).zip(&words).find(|(expected, (_, row))| row != expected) {
        return Err(layout(format!("`dct` does not have exactly one word for row {expected}")));
    }
    Ok(words.into_iter().map(|(word, _)| word).collect())
}
