use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::{Pod, pod_read_unaligned};
use memmap2::Mmap;
use serde::de::DeserializeOwned;

use super::{BLOCK_BYTES, HEADER_BYTES, MAGIC, SECTION_ALIGNMENT, TRAILER_BYTES, VERSION};
use super::{Entry, FileKind, Section, directory_checksum};
use crate::{Error, Result, metadata};

/// An open file and its mapping, shared by its sections.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) path: PathBuf,
    pub(super) file: File,
    pub(super) map: Mmap,
}

impl Source {
    pub(super) fn damaged(&self, fault: impl Into<String>) -> Error {
        Error::Damaged { path: self.path.clone(), fault: fault.into() }
    }
}

/// An open native file. Opening reads only the directory; sections are checked as they are used.
#[derive(Debug)]
pub struct NativeFile {
    source: Arc<Source>,
    kind: FileKind,
    entries: Vec<Entry>,
}

impl NativeFile {
    /// Whether `path` is a regular file that begins as a native one. A pipe is left unread.
    pub fn recognises(path: impl AsRef<Path>) -> bool {
        let mut start = [0; MAGIC.len()];
        path.as_ref().is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && &start == MAGIC
    }

    /// Opens a native file of any kind.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_file(File::open(path).map_err(Error::reading(path))?, path)
    }

    /// Takes a file that is already open; `path` names it in errors.
    pub fn from_file(file: File, path: &Path) -> Result<Self> {
        let map = map(&file).map_err(Error::reading(path))?;
        if !map.starts_with(MAGIC) {
            return Err(Error::NotNative { path: path.to_owned() });
        }
        let source = Source { path: path.to_owned(), file, map };
        let (kind, entries) = read_directory(&source)?;
        Ok(Self { source: Arc::new(source), kind, entries })
    }

    /// What the file holds.
    pub fn kind(&self) -> FileKind {
        self.kind
    }

    /// Fails unless the file is of the `expected` kind.
    pub fn expect_kind(&self, expected: FileKind) -> Result<()> {
        if self.kind == expected {
            return Ok(());
        }
        Err(Error::WrongKind { path: self.source.path.clone(), found: self.kind, expected })
    }

    /// The error for contents that make no sense.
    pub fn damaged(&self, fault: impl Into<String>) -> Error {
        self.source.damaged(fault)
    }

    /// The section named `tag`, unread.
    pub fn section(&self, tag: &str) -> Result<Section> {
        match self.entries.iter().find(|entry| entry.tag == tag) {
            Some(entry) => Ok(Section::new(Arc::clone(&self.source), entry.clone())),
            None => Err(self.damaged(format!("it has no section `{tag}`"))),
        }
    }

    /// A checked copy of the section named `tag`.
    pub fn array<T: Pod>(&self, tag: &str) -> Result<Vec<T>> {
        let section = self.section(tag)?;
        let mut items = vec![T::zeroed(); section.len() / size_of::<T>()];
        section.read_all_into(&mut items)?;
        Ok(items)
    }

    /// The value serialised in the section named `tag`.
    pub fn value<T: DeserializeOwned>(&self, tag: &str) -> Result<T> {
        metadata::decode(&self.array::<u8>(tag)?)
            .map_err(|cause| self.damaged(format!("section `{tag}`: {cause}")))
    }

    /// Checks every section against its checksums.
    pub fn verify(&self) -> Result<()> {
        self.entries.iter().try_for_each(|entry| self.section(&entry.tag)?.verify())
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // SAFETY: the mapping is sound while nobody changes the file in place. geovec never does: it
    // writes a new file and renames it, which leaves this one as it is.
    unsafe { Mmap::map(file) }
}

fn read_directory(source: &Source) -> Result<(FileKind, Vec<Entry>)> {
    let cut_short = || source.damaged("its directory is missing or changed; was it cut short?");
    if source.map.len() < HEADER_BYTES + TRAILER_BYTES {
        return Err(cut_short());
    }
    let (body, trailer) = source.map.split_at(source.map.len() - TRAILER_BYTES);
    let header = &body[..HEADER_BYTES];
    let [version, kind]: [u32; 2] = pod_read_unaligned(&header[MAGIC.len()..]);
    if version > VERSION {
        let path = source.path.clone();
        return Err(Error::NewerVersion { path, found: version, supported: VERSION });
    }

    let [start, expected]: [u64; 2] = pod_read_unaligned(trailer);
    let directory = usize::try_from(start).ok().and_then(|start| body.get(start..));
    let directory = directory
        .filter(|directory| directory_checksum(header, directory) == expected)
        .ok_or_else(cut_short)?;
    let entries: Vec<Entry> = metadata::decode(directory)
        .map_err(|cause| source.damaged(format!("its directory: {cause}")))?;
    for entry in &entries {
        let in_place = entry.offset.is_multiple_of(SECTION_ALIGNMENT)
            && entry.offset.checked_add(entry.len).is_some_and(|end| end <= start)
            && entry.checksums.len() as u64 == entry.len.div_ceil(BLOCK_BYTES as u64);
        if !in_place {
            return Err(source.damaged(format!("section `{}` is out of place", entry.tag)));
        }
    }
    let kind = FileKind::from_code(kind)
        .ok_or_else(|| source.damaged(format!("kind {kind} is unknown to this geovec")))?;
    Ok((kind, entries))
}
