use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use geovec_core::{Embeddings, OutputFile, Vocabulary};

use super::{Result, malformed, open};

/// Reads a `vectors.bin` as word plus context vectors, which is what Stanford's text output holds.
pub fn read_parameters(
    path: impl AsRef<Path>,
    vocabulary: impl Into<Arc<Vocabulary>>,
) -> Result<Embeddings> {
    let (path, vocabulary) = (path.as_ref(), vocabulary.into());
    let mut reader = open(path)?;
    // The dimension shows only in the size, which a compressed file tells at its end.
    let (mut values, mut block, mut bytes) = (Vec::new(), Vec::new(), 0);
    while reader
        .by_ref()
        .take(1 << 20)
        .read_to_end(&mut block)
        .map_err(geovec_core::Error::reading(path))?
        > 0
    {
        values.extend(block.as_chunks().0.iter().map(|&value| f64::from_le_bytes(value) as f32));
        bytes += block.len();
        block.clear();
    }

    let words = vocabulary.len();
    let row = bytes.checked_div(16 * words).unwrap_or(0);
    if row < 2 || bytes != 16 * words * row {
        let fault = format!(
            "its {bytes} bytes are not two vectors and two biases for each of {words} words; is the vocabulary the right one?"
        );
        return Err(malformed(path, fault));
    }
    let dim = row - 1;
    for word in 0..words {
        for at in 0..dim {
            values[word * dim + at] = values[word * row + at] + values[(words + word) * row + at];
        }
    }
    values.truncate(words * dim);
    values.shrink_to_fit();
    Embeddings::new(vocabulary, dim, values).map_err(|fault| malformed(path, fault))
}

/// Writes a `vectors.bin`, and commits it. `rows` is the vector and bias of every word, and then
/// of every context.
pub fn write_parameters<'a>(
    rows: impl IntoIterator<Item = (&'a [f32], f32)>,
    mut output: OutputFile,
) -> Result<()> {
    let mut wide = Vec::new();
    for (vector, bias) in rows {
        wide.clear();
        wide.extend(vector.iter().chain([&bias]).map(|&value| f64::from(value)));
        output.put(bytemuck::cast_slice(&wide))?;
    }
    Ok(output.commit()?)
}
