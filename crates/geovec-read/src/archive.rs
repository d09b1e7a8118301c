//! Lists a zip archive, and opens its members so that each can be read on its own thread.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::result::{ZipError, ZipResult};
use zip::{CompressionMethod, ZipArchive};

use crate::bytes::{Bytes, Stream, Tally};
use crate::input::{Input, Source, is_hidden, other_kind};
use crate::{Error, ErrorKind, Monitor, ReadOptions};

/// An archive's files, in the order that they would have in a folder.
pub(crate) struct Archive {
    path: Arc<Path>,
    #[cfg(feature = "xlsx")]
    store: Store,
    members: Vec<(String, Member)>,
}

/// Where an archive lies: on disk, or in memory if it came from a stream.
#[derive(Clone)]
enum Store {
    Disk(Arc<Path>),
    Memory(Arc<[u8]>),
}

pub(crate) trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

impl Store {
    fn open(&self) -> io::Result<Box<dyn Seekable>> {
        Ok(match self {
            Self::Disk(path) => Box::new(File::open(path)?),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }
}

/// One file in an archive.
#[derive(Clone)]
pub(crate) struct Member {
    store: Store,
    tally: Arc<Tally>,
    layers: usize,
    start: u64,
    packed_size: u64,
    method: CompressionMethod,
    encrypted: bool,
    crc: u32,
}

impl Archive {
    pub(crate) fn open(bytes: Bytes) -> Result<Self, Error> {
        let (path, tally, layers) = (bytes.path.clone(), bytes.tally.clone(), bytes.layers + 1);
        let store = if bytes.layers == 0 && tally.size.is_some() {
            Store::Disk(path.clone())
        } else {
            Store::Memory(bytes.into_vec()?.into())
        };
        let list = || -> ZipResult<_> {
            let mut zip = ZipArchive::new(BufReader::with_capacity(512, store.open()?))?;
            if zip.has_duplicate_names() {
                let cause = "several files in it have one name, and all but one would be lost";
                return Err(ZipError::InvalidArchive(cause.into()));
            }
            let mut members = Vec::new();
            for index in 0..zip.len() {
                let file = zip.by_index_raw(index)?;
                let member = Member {
                    store: store.clone(),
                    tally: tally.clone(),
                    layers,
                    start: file.data_start().unwrap_or_default(),
                    packed_size: file.compressed_size(),
                    method: file.compression(),
                    encrypted: file.encrypted(),
                    crc: file.crc32(),
                };
                if !file.is_dir() {
                    members.push((file.name()?.trim_start_matches('/').to_owned(), member));
                }
            }
            Ok(members)
        };
        let mut members = list().map_err(|e| ErrorKind::malformed("zip", e).in_file(&path))?;
        members.sort_by(|a, b| Path::new(&a.0).cmp(Path::new(&b.0)));
        Ok(Self {
            path,
            #[cfg(feature = "xlsx")]
            store,
            members,
        })
    }

    fn holds(&self, name: &str) -> bool {
        self.members.iter().any(|member| member.0 == name)
    }

    pub(crate) fn is_workbook(&self) -> bool {
        self.holds("xl/workbook.xml")
    }

    /// The archive's own bytes, once its members have proved sound and within the limits, for a
    /// library that unpacks them itself.
    #[cfg(feature = "xlsx")]
    pub(crate) fn into_checked_bytes(self) -> Result<Box<dyn Seekable>, ErrorKind> {
        for (_, member) in &self.members {
            io::copy(&mut member.open(&self.path)?.rest, &mut io::sink())?;
        }
        Ok(self.store.open()?)
    }

    /// Refuses the formats that are archives only on the inside.
    fn check_kind(&self) -> Result<(), Error> {
        let kind = if self.is_workbook() {
            "an Excel workbook"
        } else if self.holds("[Content_Types].xml") {
            "an Office file that is not read; save it as text, HTML, PDF, CSV or xlsx"
        } else if self.holds("mimetype") && self.holds("content.xml") {
            "an OpenDocument file; save it as text, HTML, PDF, CSV or xlsx"
        } else {
            return Ok(());
        };
        Err(ErrorKind::OtherKind(kind).in_file(&self.path))
    }

    pub(crate) fn into_inputs(self, options: &ReadOptions) -> Result<Vec<Input>, Error> {
        self.check_kind()?;
        let input = |(name, member): (String, Member)| {
            let path = self.path.join(&name);
            let kind = hides(&name).then(|| "hidden".to_owned());
            let source = match kind.or_else(|| other_kind(&path, options)) {
                Some(kind) => Source::Other(kind.into()),
                None => Source::Member(Box::new(member)),
            };
            Input { path: path.into(), source, named: false }
        };
        Ok(self.members.into_iter().map(input).collect())
    }

    pub(crate) fn only_file(mut self) -> Result<Bytes, Error> {
        self.check_kind()?;
        self.members.retain(|(name, _)| !hides(name));
        match <[_; 1]>::try_from(self.members) {
            Ok([(name, member)]) => {
                let (path, source) = (self.path.join(name), Source::Member(Box::new(member)));
                Bytes::open(&Input { path: path.into(), source, named: true }, &Monitor::default())
            }
            Err(members) => {
                let names = members.into_iter().map(|(name, _)| name).collect();
                Err(ErrorKind::NotOneFile(names).in_file(&self.path))
            }
        }
    }
}

fn hides(name: &str) -> bool {
    name.split('/').any(|part| !matches!(part, "." | "..") && is_hidden(part.as_ref()))
}

impl Member {
    /// The `zip` crate's own readers borrow the archive, so they could not outlive this call.
    pub(crate) fn open(&self, path: &Arc<Path>) -> Result<Bytes, ErrorKind> {
        if self.encrypted {
            return Err(ErrorKind::OtherKind("encrypted; unpack the archive first"));
        }
        let mut store = self.store.open()?;
        store.seek(SeekFrom::Start(self.start))?;
        let mut stream: Stream = Box::new(store.take(self.packed_size));
        if matches!(self.store, Store::Disk(_)) {
            stream = self.tally.count_read(stream);
        }
        if self.method == CompressionMethod::DEFLATE {
            stream = Box::new(DeflateDecoder::new(stream));
        } else if self.method != CompressionMethod::STORE {
            return Err(ErrorKind::OtherKind("packed by a rare method; unpack the archive first"));
        }
        let stream = Box::new(Checked { stream: CrcReader::new(stream), crc: self.crc });
        Bytes::new(path, self.tally.count_expanded(stream), self.layers, self.tally.clone())
    }
}

/// A stream that fails at its end if its checksum is wrong.
struct Checked {
    stream: CrcReader<Stream>,
    crc: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        if count == 0 && !buffer.is_empty() && self.stream.crc().sum() != self.crc {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "wrong checksum"));
        }
        Ok(count)
    }
}
