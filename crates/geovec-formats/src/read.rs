//! Tells a file's format from its first bytes, and hands it to that format's reader.

mod binary;
#[cfg(feature = "hdf5")]
mod hdf5;
mod line;
mod npy;
mod rows;
mod text;

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use geovec_core::{Embeddings, NativeFile};

use crate::error::Flaw;
use crate::{Fault, Format, Repair, Result};
use rows::Rows;

/// The most dimensions that a file may claim.
pub(crate) const MAX_DIM: usize = 1 << 20;
/// How much of a file's start is looked at.
const HEAD_BYTES: usize = 1 << 16;
const HDF5_MAGIC: &[u8] = b"\x89HDF\r\n\x1a\n";

type Stream = Box<dyn BufRead + Send>;

/// How to read a vector file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Read only this many rows from the start; the rest of the file is not checked.
    pub limit: Option<usize>,
    /// The words of a NumPy matrix, if they are not at [`word_list_path`](crate::word_list_path).
    pub word_list: Option<PathBuf>,
}

/// A vector file, read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The vectors. Those of a native file are mapped, not copied.
    pub embeddings: Embeddings,
    /// The format that the file has.
    pub format: Format,
    /// The rows that were changed or left out, in order. Show them to the user.
    pub repairs: Vec<Repair>,
}

/// Reads vectors in any [`Format`], compressed or not, from a file or from standard input (`-`).
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let path = path.as_ref();
    let limit = options.limit.unwrap_or(usize::MAX);
    geovec_core::Error::check_parameter(limit > 0, "the limit on rows", "at least 1", limit)?;
    if NativeFile::recognises(path) {
        return read_native(&NativeFile::open(path)?, limit);
    }

    let unreadable = |error: io::Error| Flaw::from(error).in_file(path);
    let mut stream = geovec_read::open_bytes(path)?.reader;
    let head = stream.fill_buf().map_err(unreadable)?;
    let loaded = if head.starts_with(geovec_core::MAGIC) {
        // Only a file on disk can be mapped.
        let mut file = tempfile::tempfile().map_err(unreadable)?;
        io::copy(&mut stream, &mut file).map_err(unreadable)?;
        return read_native(&NativeFile::from_file(file, path)?, limit);
    } else if head.starts_with(npy::MAGIC) {
        let list = npy::WordList::of(path, options.word_list.as_deref())?;
        npy::read(stream, &list, limit)
    } else if head.starts_with(HDF5_MAGIC) {
        #[cfg(feature = "hdf5")]
        let loaded = hdf5::read(stream, limit);
        #[cfg(not(feature = "hdf5"))]
        let loaded = Err(Fault::OtherKind(
            "an HDF5 file, and this build lacks the feature `hdf5` of geovec-formats",
        )
        .into());
        loaded
    } else if let Some(kind) = other_kind(head) {
        Err(Fault::OtherKind(kind).into())
    } else {
        read_word_rows(stream, limit)
    };
    loaded.map_err(|flaw| flaw.in_file(path))
}

fn read_native(file: &NativeFile, limit: usize) -> Result<Loaded> {
    let embeddings = Embeddings::read(file)?.truncated(limit)?;
    Ok(Loaded { embeddings, format: Format::Native, repairs: Vec::new() })
}

/// The formats in which each row is a word and then its numbers.
fn read_word_rows(stream: Stream, limit: usize) -> Result<Loaded, Flaw> {
    let mut stream = without_byte_order_mark(stream)?;
    let (first_line, line_number) = text::first_line(&mut stream)?;
    let Some([announced, dim]) = line::header(&first_line) else {
        let dim = line::dimension(&first_line);
        let dim = dim.map_err(|fault| fault.at(crate::Place::Line(line_number)))?;
        let mut rows = Rows::new(dim as u64, limit)?;
        text::read(Box::new(io::Cursor::new(first_line).chain(stream)), line_number, &mut rows)?;
        return rows.finish(Format::Glove, None);
    };

    let mut rows = Rows::new(dim, limit)?;
    let mut head = Vec::new();
    stream.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    let is_binary = binary::recognises(&head, rows.dim());
    let stream = Box::new(io::Cursor::new(head).chain(stream));
    if is_binary {
        binary::read(stream, &mut rows)?;
        rows.finish(Format::Word2vecBinary, Some(announced))
    } else {
        text::read(stream, line_number + 1, &mut rows)?;
        rows.finish(Format::Word2vec, Some(announced))
    }
}

/// Text that begins with a byte-order mark, as UTF-8 without one; anything else as it is.
fn without_byte_order_mark(mut stream: Stream) -> io::Result<Stream> {
    if !matches!(stream.fill_buf()?, [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        return Ok(stream);
    }
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
    Ok(Box::new(BufReader::new(decoded)))
}

/// Files that get mistaken for vector files.
pub(crate) fn other_kind(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [0xBA, 0x16, 0x4F, 0x2F, ..] => {
            "a fastText model (.bin or .ftz), not a file of vectors; use its .vec file"
        }
        [0x80, 2..=5, ..] => {
            "a Python pickle, such as gensim's own model; export it with save_word2vec_format"
        }
        [b'F', b'i', b'F', b'u', 0..=9, 0, ..] => {
            "a finalfusion file; convert it to the word2vec format"
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => "a PDF document, not a file of vectors",
        _ if head.starts_with(b"version https://git-lfs") => {
            "a Git LFS pointer, not the file itself: run `git lfs pull`"
        }
        _ if head.get(..14).is_some_and(|start| start.eq_ignore_ascii_case(b"<!doctype html")) => {
            "a web page, not a file of vectors; did the download fail?"
        }
        _ if head.get(257..262) == Some(b"ustar") && head[..257].contains(&0) => {
            "a tar archive; unpack it first"
        }
        _ if head.split(|&byte| byte == b'\n').next()?.contains(&0)
            && !matches!(head, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) =>
        {
            "a binary file of no known format (Stanford's vectors.bin is read only with its vocab.txt)"
        }
        _ => return None,
    })
}
