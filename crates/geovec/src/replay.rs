use geovec_core::{Job, Stage, TextPiece};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use crate::Result;

/// The text of a pipe, kept in a spill file for the passes that follow.
pub(crate) struct Recording {
    file: File,
    pieces: u64,
    bytes: u64,
}

impl Recording {
    pub(crate) fn of(pieces: impl Iterator<Item = Result<TextPiece>>, job: &Job) -> Result<Self> {
        let failed = |cause| job.memory().spill_error(cause);
        let mut recording = Self { file: job.memory().spill_file()?, pieces: 0, bytes: 0 };
        let mut writer = BufWriter::new(&recording.file);
        for piece in pieces {
            let TextPiece { text, ends_document } = piece?;
            let header = (text.len() as u64) << 1 | u64::from(ends_document);
            writer.write_all(&header.to_le_bytes()).map_err(failed)?;
            writer.write_all(text.as_bytes()).map_err(failed)?;
            recording.pieces += 1;
            recording.bytes += text.len() as u64;
        }
        writer.flush().map_err(failed)?;
        drop(writer);
        Ok(recording)
    }

    /// One pass at a time: they share the file's position.
    pub(crate) fn replay(
        &self,
        stage: Stage,
        job: &Job,
    ) -> impl Iterator<Item = Result<TextPiece>> + Send {
        job.start(stage, self.bytes);
        let mut reader = BufReader::new(&self.file);
        let mut read = move |first: bool| -> io::Result<TextPiece> {
            if first {
                reader.rewind()?;
            }
            let mut header = [0; 8];
            reader.read_exact(&mut header)?;
            let (header, mut text) = (u64::from_le_bytes(header), String::new());
            reader.by_ref().take(header >> 1).read_to_string(&mut text)?;
            Ok(TextPiece { text, ends_document: header & 1 == 1 })
        };
        (0..self.pieces).map(move |number| {
            let piece = read(number == 0).map_err(|cause| job.memory().spill_error(cause))?;
            job.advance(piece.text.len() as u64)?;
            Ok(piece)
        })
    }
}
