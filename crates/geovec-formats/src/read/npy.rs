//! A NumPy matrix, and the list of its words.

use std::io::Read;
use std::path::Path;

use super::binary::fill;
use super::{Loaded, Rows, Stream, without_byte_order_mark};
use crate::error::{Flaw, excerpt};
use crate::{Fault, Format, Result, word_list_path};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_HEADER_BYTES: usize = 1 << 16;

/// The words of a matrix, one a line.
pub(super) struct WordList {
    name: String,
    text: Vec<u8>,
}

impl WordList {
    pub(super) fn of(matrix: &Path, given: Option<&Path>) -> Result<Self> {
        let usual = word_list_path(matrix);
        if given.is_none() && !usual.exists() {
            return Err(Flaw::from(Fault::NoWordList(usual)).in_file(matrix));
        }
        let path = given.unwrap_or(&usual);
        let mut text = Vec::new();
        without_byte_order_mark(geovec_read::open_bytes(path)?.reader)
            .and_then(|mut stream| stream.read_to_end(&mut text))
            .map_err(geovec_core::Error::reading(path))?;
        let end = text.iter().rposition(|byte| !b"\r\n".contains(byte));
        text.truncate(end.map_or(0, |last| last + 1));
        Ok(Self { name: path.display().to_string(), text })
    }

    fn words(&self) -> impl Iterator<Item = &[u8]> {
        let lines = self.text.split_inclusive(|&byte| byte == b'\n');
        let lines = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line))
    }
}

/// Turns the bytes of a row into its numbers.
type Decode = fn(&[u8], &mut [f32]);

struct Header {
    shape: [u64; 2],
    by_column: bool,
    number_bytes: usize,
    decode: Decode,
}

pub(super) fn read(mut stream: Stream, list: &WordList, limit: usize) -> Result<Loaded, Flaw> {
    let Header { shape: [count, dim], by_column, number_bytes, decode } = header(&mut stream)?;
    let words = list.words().count() as u64;
    if words != count {
        return Err(Fault::WordCount { list: list.name.clone(), words, rows: count }.into());
    }
    let has_count = |line: &[u8]| {
        let digits = line.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        digits > 0 && matches!(line[..line.len() - digits], [.., b' ' | b'\t'])
    };
    if words > 1 && list.words().all(has_count) {
        return Err(layout(format!(
            "every line of {} ends in a count; give the words alone",
            list.name
        ))
        .into());
    }
    let mut rows = Rows::new(dim, limit)?;
    let mut columns = Vec::new();
    if by_column {
        let size = count.saturating_mul(dim * number_bytes as u64);
        if (stream.by_ref().take(size).read_to_end(&mut columns)? as u64) < size {
            return Err(layout("it was cut short").into());
        }
    }

    let (mut bytes, mut vector) = (vec![0; rows.dim() * number_bytes], vec![0.0; rows.dim()]);
    for (row, word) in list.words().take(limit).enumerate() {
        let place = rows.next_row();
        if by_column {
            let columns = columns.chunks(count as usize * number_bytes);
            for (number, column) in bytes.chunks_mut(number_bytes).zip(columns) {
                number.copy_from_slice(&column[row * number_bytes..][..number_bytes]);
            }
        } else {
            fill(&mut stream, &mut bytes).map_err(|fault| fault.at(place))?;
        }
        decode(&bytes, &mut vector);
        rows.push(word, &vector, place)?;
    }
    rows.finish(Format::Npy, None)
}

fn layout(cause: impl Into<String>) -> Fault {
    Fault::Layout { format: Format::Npy, cause: cause.into() }
}

fn header(stream: &mut Stream) -> Result<Header, Fault> {
    let damaged = || layout("its header is damaged");
    let (mut start, mut length) = ([0; 8], [0; 4]);
    fill(stream, &mut start).map_err(|_| damaged())?;
    let length_bytes = if start[MAGIC.len()] == 1 { 2 } else { 4 };
    fill(stream, &mut length[..length_bytes]).map_err(|_| damaged())?;
    let length = Some(u32::from_le_bytes(length) as usize).filter(|&n| n <= MAX_HEADER_BYTES);
    let mut text = vec![0; length.ok_or_else(damaged)?];
    fill(stream, &mut text).map_err(|_| damaged())?;

    // The header is a Python dictionary with three keys.
    let text = String::from_utf8_lossy(&text).replace('"', "'").replace(' ', "");
    let value = |key: &str, end: char| {
        let (_, rest) = text.split_once(key).ok_or_else(damaged)?;
        rest.split(end).next().ok_or_else(damaged)
    };
    let shape = value("'shape':(", ')')?;
    let sizes = shape.split_terminator(',').map(|size| size.trim_end_matches('L').parse().ok());
    let sizes = sizes.collect::<Option<Vec<u64>>>().and_then(|sizes| sizes.try_into().ok());
    let not_a_matrix =
        || layout(format!("its shape is ({}), not (words, dimensions)", excerpt(shape.as_bytes())));
    let (number_bytes, decode): (usize, Decode) = match value("'descr':", ',')?
        .trim_matches(['\'', '}', '\n'])
    {
        "<f4" => (4, |bytes, vector| convert(bytes, vector, f32::from_le_bytes)),
        ">f4" => (4, |bytes, vector| convert(bytes, vector, f32::from_be_bytes)),
        "<f8" => (8, |bytes, vector| convert(bytes, vector, |x| f64::from_le_bytes(x) as f32)),
        ">f8" => (8, |bytes, vector| convert(bytes, vector, |x| f64::from_be_bytes(x) as f32)),
        other => {
            let other = excerpt(other.as_bytes());
            return Err(layout(format!("its type is {other:?}; save it as float32 or float64")));
        }
    };
    let by_column = value("'fortran_order':", ',')?.starts_with("True");
    Ok(Header { shape: sizes.ok_or_else(not_a_matrix)?, by_column, number_bytes, decode })
}

fn convert<const N: usize>(bytes: &[u8], vector: &mut [f32], number: impl Fn([u8; N]) -> f32) {
    vector.iter_mut().zip(bytes.as_chunks().0).for_each(|(value, &bytes)| *value = number(bytes));
}
