//! The one place where bytes become text.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::bytes::{Bytes, Stream};
use crate::{Error, ErrorKind, Monitor, ReadOptions};

/// The size of a chunk, before decoding.
pub(crate) const CHUNK_BYTES: usize = 1 << 20;

/// What is read past a chunk for a guess, in case its first accent is at its end.
const GUESS_BYTES: usize = 4 << 10;

/// A file's text in chunks, with every line ending in `\n` and a space for any NUL.
pub(crate) struct Text {
    pub(crate) path: Arc<Path>,
    /// The next chunk, which is empty only at the end.
    ahead: String,
    undecoded: Vec<u8>,
    stream: Option<Stream>,
    /// None while all has been ASCII, which reads the same in every encoding that is guessed.
    decoder: Option<Decoder>,
    replaces: bool,
    lines: u64,
    after_return: bool,
    monitor: Monitor,
}

impl Text {
    pub(crate) fn new(
        bytes: Bytes,
        options: &ReadOptions,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let named = options.named_encoding();
        let known = Encoding::for_bom(&bytes.head).map(|(encoding, _)| encoding).or(named);
        if known.is_none_or(Encoding::is_ascii_compatible) && is_binary(&bytes.head) {
            return Err(ErrorKind::Binary.in_file(&bytes.path));
        }
        let mut text = Self {
            path: bytes.path,
            ahead: String::new(),
            undecoded: bytes.head,
            stream: Some(bytes.rest),
            decoder: known.map(Encoding::new_decoder_with_bom_removal),
            replaces: named.is_some(),
            lines: 0,
            after_return: false,
            monitor: monitor.clone(),
        };
        text.next_chunk()?;
        if known.is_some() && is_binary(text.head().as_bytes()) {
            return Err(ErrorKind::Binary.in_file(&text.path));
        }
        Ok(text)
    }

    /// The start of the next chunk: enough to tell the format by.
    pub(crate) fn head(&self) -> &str {
        &self.ahead[..self.ahead.floor_char_boundary(64 << 10)]
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.ahead.is_empty()
    }

    /// Finishes the text without reading the rest.
    pub(crate) fn abandon(&mut self) {
        (self.ahead, self.stream) = (String::new(), None);
    }

    /// The next chunk, or an empty one at the end. After an error the text is finished.
    pub(crate) fn next_chunk(&mut self) -> Result<String, Error> {
        let chunk = std::mem::take(&mut self.ahead);
        if self.stream.is_some() {
            let decoded = self.decode().inspect_err(|_| self.stream = None)?;
            self.ahead = self.unify_line_ends(decoded);
            self.lines += count_lines(&self.ahead);
        }
        Ok(chunk)
    }

    /// All the text, for a format that cannot be streamed.
    #[cfg(feature = "markup")]
    pub(crate) fn into_string(mut self) -> Result<String, Error> {
        let mut all = self.next_chunk()?;
        while !self.is_finished() {
            all.push_str(&self.next_chunk()?);
            if all.len() > crate::limits::RECORD_BYTES {
                return Err(ErrorKind::TooLarge("file").in_file(&self.path));
            }
        }
        Ok(all)
    }

    /// Reads until `size` bytes are undecoded or the stream ends.
    fn fill(&mut self, size: usize) -> Result<(), Error> {
        let Some(stream) = &mut self.stream else { return Ok(()) };
        let wanted = size - self.undecoded.len();
        let read = stream.take(wanted as u64).read_to_end(&mut self.undecoded);
        if read.map_err(|error| ErrorKind::from(error).in_file(&self.path))? < wanted {
            self.stream = None;
        }
        Ok(())
    }

    fn decode(&mut self) -> Result<String, Error> {
        self.fill(CHUNK_BYTES)?;
        if self.decoder.is_none() && !self.undecoded.is_ascii() {
            self.fill(CHUNK_BYTES + GUESS_BYTES)?;
            let encoding = guess(&self.undecoded, self.stream.is_none());
            if encoding != UTF_8 {
                *self.monitor.edit().guessed_encodings.entry(encoding.name()).or_default() += 1;
            }
            self.decoder = Some(encoding.new_decoder_without_bom_handling());
        }
        let last = self.stream.is_none();
        let next = Vec::with_capacity(if last { 0 } else { CHUNK_BYTES });
        let bytes = std::mem::replace(&mut self.undecoded, next);
        let Some(decoder) = &mut self.decoder else {
            return Ok(String::from_utf8(bytes).unwrap_or_default());
        };
        let mut text = String::new();
        if self.replaces {
            text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            if let (_, _, true) = decoder.decode_to_string(&bytes, &mut text, last) {
                let replaced = text.matches(char::REPLACEMENT_CHARACTER).count();
                self.monitor.edit().replaced_characters += replaced as u64;
            }
        } else {
            let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
            text.reserve(room.unwrap_or_default());
            if let (DecoderResult::Malformed(length, after), read) =
                decoder.decode_to_string_without_replacement(&bytes, &mut text, last)
            {
                let byte = bytes.get(read.saturating_sub(usize::from(length + after)));
                let (byte, encoding) = (*byte.unwrap_or(&0), decoder.encoding().name());
                let line = self.lines + count_lines(&self.unify_line_ends(text)) + 1;
                return Err(ErrorKind::Undecodable { byte, encoding }.at(&self.path, line));
            }
        }
        text.shrink_to_fit();
        Ok(text)
    }

    fn unify_line_ends(&mut self, mut text: String) -> String {
        if std::mem::replace(&mut self.after_return, text.ends_with('\r')) && text.starts_with('\n')
        {
            text.remove(0);
        }
        if memchr::memchr2(b'\r', 0, text.as_bytes()).is_none() {
            return text;
        }
        text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', " ")
    }
}

/// Text that starts as UTF-8 stays so: a broken byte further on is an error, and no reason to turn
/// every sound character to nonsense.
fn guess(bytes: &[u8], last: bool) -> &'static Encoding {
    if Encoding::utf8_valid_up_to(bytes) > Encoding::ascii_valid_up_to(bytes) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, last);
    // The hint of a Western domain: one `µ` or `£` is too little to leave Windows-1252 for.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}

/// Text has few control characters, and a NUL only as a stray from a database.
fn is_binary(head: &[u8]) -> bool {
    let head = &head[..head.len().min(8 << 10)];
    let is_control = |&byte: &u8| u16::from((byte <= 8) | (byte.wrapping_sub(14) < 12));
    let controls = usize::from(head.iter().map(is_control).sum::<u16>());
    controls > 1 + head.len() / 32 || memchr::memchr_iter(0, head).count() > 1 + head.len() / 500
}

/// White space, or a byte-order or end-of-file mark that joined files leave inside the text.
pub(crate) fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
}

pub(crate) fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}
