use bytemuck::Pod;
use serde::Serialize;

use super::{BLOCK_BYTES, Entry, FileKind, MAGIC, SECTION_ALIGNMENT, VERSION};
use super::{checksum, directory_checksum};
use crate::{Error, OutputFile, Result, metadata};

/// Writes a native file, section by section.
#[derive(Debug)]
pub struct NativeWriter {
    output: OutputFile,
    header: Vec<u8>,
    position: u64,
    entries: Vec<Entry>,
    /// The end of the open section, while it is less than a block.
    partial_block: Vec<u8>,
}

impl NativeWriter {
    /// Starts a file of `kind`.
    pub fn new(mut output: OutputFile, kind: FileKind) -> Result<Self> {
        let header = [&MAGIC[..], &VERSION.to_le_bytes(), &(kind as u32).to_le_bytes()].concat();
        output.put(&header)?;
        let position = header.len() as u64;
        Ok(Self { output, header, position, entries: Vec::new(), partial_block: Vec::new() })
    }

    /// Writes a section that holds one serialised value.
    pub fn value(&mut self, tag: &str, value: &impl Serialize) -> Result<()> {
        self.array(tag, &encode(tag, value)?)
    }

    /// Starts a section with `items`; [`extend`](Self::extend) can add more.
    pub fn array<T: Pod>(&mut self, tag: &str, items: &[T]) -> Result<()> {
        self.close_section();
        let offset = self.position.next_multiple_of(SECTION_ALIGNMENT);
        self.output.put(&[0; SECTION_ALIGNMENT as usize][..(offset - self.position) as usize])?;
        self.position = offset;
        self.entries.push(Entry { tag: tag.to_owned(), offset, len: 0, checksums: Vec::new() });
        self.extend(items)
    }

    /// Adds `items` to the latest section.
    ///
    /// # Panics
    /// If no section has been started.
    pub fn extend<T: Pod>(&mut self, items: &[T]) -> Result<()> {
        let entry = self.entries.last_mut().expect("a section is started before it is extended");
        let mut bytes: &[u8] = bytemuck::cast_slice(items);
        self.output.put(bytes)?;
        self.position += bytes.len() as u64;
        entry.len += bytes.len() as u64;

        while !bytes.is_empty() {
            let room = BLOCK_BYTES - self.partial_block.len();
            let (head, rest) = bytes.split_at(room.min(bytes.len()));
            bytes = rest;
            self.partial_block.extend_from_slice(head);
            if self.partial_block.len() == BLOCK_BYTES {
                entry.checksums.push(checksum(&self.partial_block));
                self.partial_block.clear();
            }
        }
        Ok(())
    }

    fn close_section(&mut self) {
        if let Some(entry) = self.entries.last_mut().filter(|_| !self.partial_block.is_empty()) {
            entry.checksums.push(checksum(&self.partial_block));
            self.partial_block.clear();
        }
    }

    /// Writes the directory, and gives the file its name.
    pub fn commit(mut self) -> Result<()> {
        self.close_section();
        let directory = encode("directory", &self.entries)?;
        self.output.put(&directory)?;
        self.output.put(&self.position.to_le_bytes())?;
        self.output.put(&directory_checksum(&self.header, &directory).to_le_bytes())?;
        self.output.commit()
    }
}

fn encode(tag: &str, value: &impl Serialize) -> Result<Vec<u8>> {
    metadata::encode(value).map_err(|cause| Error::Metadata { key: tag.to_owned(), cause })
}
