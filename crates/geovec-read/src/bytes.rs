//! Opens a file and undoes its compression.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::input::{Input, Source};
use crate::{Error, ErrorKind, Monitor, limits};

/// How much of a file's start is held, to tell what it is.
const HEAD_BYTES: usize = 64 << 10;

pub(crate) type Stream = Box<dyn Read + Send>;

/// The decompressed content of one file.
#[non_exhaustive]
pub struct OpenedBytes {
    /// The content. Its first `fill_buf` gives 64 KiB, or all of a shorter file.
    pub reader: Box<dyn BufRead + Send>,
    /// Whether the file was compressed or archived. If not, it may as well be mapped.
    pub compressed: bool,
}

/// Opens a file, or standard input for `-`, undoing the compression that its content shows.
///
/// # Errors
/// If it cannot be opened, or is a zip archive of other than one file.
pub fn open_bytes(path: impl AsRef<Path>) -> Result<OpenedBytes, Error> {
    let bytes = Bytes::open(&Input::named(path.as_ref())?, &Monitor::default())?.only_file()?;
    let compressed = bytes.layers > 0;
    let rest = BufReader::with_capacity(4 * HEAD_BYTES, bytes.rest);
    Ok(OpenedBytes { reader: Box::new(Cursor::new(bytes.head).chain(rest)), compressed })
}

/// An open file, decompressed, whose start can be looked at.
pub(crate) struct Bytes {
    pub(crate) path: Arc<Path>,
    pub(crate) head: Vec<u8>,
    pub(crate) rest: Stream,
    /// The layers of compression and archives that were around it.
    pub(crate) layers: usize,
    pub(crate) tally: Arc<Tally>,
}

impl Bytes {
    pub(crate) fn open(input: &Input, monitor: &Monitor) -> Result<Self, Error> {
        let open = || {
            let on_disk = |stream: Stream| {
                let tally = Tally::new(monitor, input.size());
                Self::new(&input.path, tally.count_read(stream), 0, tally)
            };
            let mut bytes = match &input.source {
                Source::Stdin => on_disk(Box::new(io::stdin()))?,
                #[cfg(feature = "zip")]
                Source::Member(member) => member.open(&input.path)?,
                Source::Unlisted(error) => return Err(io::Error::other(error.clone()).into()),
                _ => on_disk(Box::new(File::open(&input.path)?))?,
            };
            while let Some(decompress) = decompressor(&bytes.head) {
                let (layers, tally) = (bytes.layers + 1, bytes.tally.clone());
                let stream = tally.count_expanded(decompress(bytes.into_stream())?);
                bytes = Self::new(&input.path, stream, layers, tally)?;
            }
            Ok(bytes)
        };
        open().map_err(|kind: ErrorKind| kind.in_file(&input.path))
    }

    pub(crate) fn new(
        path: &Arc<Path>,
        mut rest: Stream,
        layers: usize,
        tally: Arc<Tally>,
    ) -> Result<Self, ErrorKind> {
        if layers > limits::LAYERS {
            return Err(ErrorKind::TooDeep { what: "compressed files", limit: limits::LAYERS });
        }
        let likely = tally.size.filter(|_| layers == 0).unwrap_or(8 << 10);
        let mut head = Vec::with_capacity(likely.min(HEAD_BYTES as u64) as usize + 1);
        if rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)? < HEAD_BYTES {
            rest = Box::new(io::empty());
        }
        Ok(Self { path: path.clone(), head, rest, layers, tally })
    }

    pub(crate) fn is_zip(&self) -> bool {
        self.head.starts_with(b"PK\x03\x04") || self.head.starts_with(b"PK\x05\x06")
    }

    /// These bytes, or those of the one file in them if they are an archive.
    pub(crate) fn only_file(self) -> Result<Self, Error> {
        if !self.is_zip() {
            return Ok(self);
        }
        #[cfg(feature = "zip")]
        return crate::archive::Archive::open(self)?.only_file()?.only_file();
        #[cfg(not(feature = "zip"))]
        Err(ErrorKind::FeatureOff("zip").in_file(&self.path))
    }

    fn into_stream(self) -> Stream {
        Box::new(Cursor::new(self.head).chain(self.rest))
    }

    /// All the bytes, for a format that cannot be streamed.
    #[cfg(any(feature = "pdf", feature = "zip"))]
    pub(crate) fn into_vec(self) -> Result<Vec<u8>, Error> {
        let mut all = self.head;
        let read = self.rest.take(limits::RECORD_BYTES as u64).read_to_end(&mut all);
        read.map_err(|error| ErrorKind::from(error).in_file(&self.path))?;
        if all.len() > limits::RECORD_BYTES {
            return Err(ErrorKind::TooLarge("file").in_file(&self.path));
        }
        Ok(all)
    }
}

type Decompressor = fn(Stream) -> Result<Stream, ErrorKind>;

fn decompressor(head: &[u8]) -> Option<Decompressor> {
    Some(match head {
        [0x1F, 0x8B, 8, ..] => |stream| Ok(Box::new(flate2::read::MultiGzDecoder::new(stream))),
        // A frame, or the skippable frame with which parallel compressors begin.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => |stream| {
            let mut decoder = zstd::Decoder::new(stream)?;
            decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 })?; // `zstd --long`
            Ok(Box::new(decoder))
        },
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, 0x45, ..] => |_stream| {
            #[cfg(feature = "bzip2")]
            return Ok(Box::new(bzip2::read::MultiBzDecoder::new(_stream)));
            #[cfg(not(feature = "bzip2"))]
            Err(ErrorKind::FeatureOff("bzip2"))
        },
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => |_stream| {
            #[cfg(feature = "xz")]
            return Ok(Box::new(lzma_rust2::XzReader::new_mem_limit(
                BufReader::new(_stream),
                true,
                2 << 20, // KiB: the same window as for zstd
            )));
            #[cfg(not(feature = "xz"))]
            Err(ErrorKind::FeatureOff("xz"))
        },
        _ => return None,
    })
}

/// Counts what one file on disk has given, before and after decompression.
pub(crate) struct Tally {
    monitor: Monitor,
    pub(crate) size: Option<u64>,
    read: AtomicU64,
    expanded: AtomicU64,
}

impl Tally {
    fn new(monitor: &Monitor, size: Option<u64>) -> Arc<Self> {
        Arc::new(Self { monitor: monitor.clone(), size, read: 0.into(), expanded: 0.into() })
    }

    /// Moves the progress on as `stream` is read, never past the size that was announced.
    pub(crate) fn count_read(self: &Arc<Self>, stream: Stream) -> Stream {
        let tally = self.clone();
        Box::new(Watched(stream, move |outcome: io::Result<usize>| {
            let count = *outcome.as_ref().unwrap_or(&0) as u64;
            let before = tally.read.fetch_add(count, Relaxed);
            let left = tally.size.map_or(count, |size| size.saturating_sub(before));
            tally.monitor.advance(count.min(left));
            outcome
        }))
    }

    /// Fails once the decompressor `stream` has given too much, and explains its own failures.
    pub(crate) fn count_expanded(self: &Arc<Self>, stream: Stream) -> Stream {
        let tally = self.clone();
        Box::new(Watched(stream, move |outcome: io::Result<usize>| {
            let count = outcome.map_err(explain_damage)?;
            let expanded = tally.expanded.fetch_add(count as u64, Relaxed) + count as u64;
            let packed = tally.size.unwrap_or_else(|| tally.read.load(Relaxed));
            if expanded > limits::RECORD_BYTES as u64 && expanded / limits::EXPANSION > packed {
                return Err(io::Error::other(ErrorKind::TooCompressed));
            }
            Ok(count)
        }))
    }
}

impl Drop for Tally {
    /// Whatever was not read is done with too.
    fn drop(&mut self) {
        self.monitor.advance(self.size.unwrap_or(0).saturating_sub(*self.read.get_mut()));
    }
}

fn explain_damage(error: io::Error) -> io::Error {
    let explained = error.get_ref().is_some_and(|inner| inner.is::<ErrorKind>());
    if explained || error.raw_os_error().is_some() {
        return error;
    }
    let cause = format!("it is damaged or cut short ({error})");
    io::Error::other(ErrorKind::malformed("compressed data", cause))
}

/// A stream whose every outcome passes through a function.
struct Watched<F>(Stream, F);

impl<F: FnMut(io::Result<usize>) -> io::Result<usize>> Read for Watched<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.1)(self.0.read(buffer))
    }
}
