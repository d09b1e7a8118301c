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
        if let Some(mut stream) = self.stream.take() {
            let wanted = CHUNK_BYTES - self.undecoded.len();
            let read = stream.by_ref().take(wanted as u64).read_to_end(&mut self.undecoded);
            let last = read.map_err(|error| ErrorKind::from(error).in_file(&self.path))? < wanted;
            let decoded = self.decode(last)?;
            self.ahead = self.unify_line_ends(decoded);
            if !last {
                self.lines += count_lines(&self.ahead);
                self.undecoded.reserve_exact(CHUNK_BYTES - self.undecoded.len());
                self.stream = Some(stream);
            }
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

    fn decode(&mut self, last: bool) -> Result<String, Error> {
        let mut bytes = std::mem::take(&mut self.undecoded);
        if self.decoder.is_none() {
            let ascii = Encoding::ascii_valid_up_to(&bytes);
            // The choice waits for the next chunk if too little of this one would bear on it.
            if ascii == bytes.len() || (!last && ascii > CHUNK_BYTES / 2) {
                self.undecoded = bytes.split_off(ascii);
                return Ok(String::from_utf8(bytes).unwrap_or_default());
            }
        }
        let decoder = self.decoder.get_or_insert_with(|| {
            let encoding = guess(&bytes, last);
            if encoding != UTF_8 {
                *self.monitor.edit().guessed_encodings.entry(encoding.name()).or_default() += 1;
            }
            encoding.new_decoder_without_bom_handling()
        });
        let mut text = String::with_capacity(bytes.len() + 16);
        let mut done = 0;
        loop {
            let (result, read) =
                decoder.decode_to_string_without_replacement(&bytes[done..], &mut text, last);
            done += read;
            match result {
                DecoderResult::InputEmpty => return Ok(text),
                DecoderResult::OutputFull => text.reserve(bytes.len() - done + 16),
                DecoderResult::Malformed(..) if self.replaces => {
                    text.push(char::REPLACEMENT_CHARACTER);
                    self.monitor.edit().replaced_characters += 1;
                }
                DecoderResult::Malformed(length, after) => {
                    let start = done.saturating_sub(usize::from(length + after));
                    let byte = bytes.get(start).copied().unwrap_or_default();
                    let kind = ErrorKind::Undecodable { byte, encoding: decoder.encoding().name() };
                    return Err(kind.at(&self.path, self.lines + count_lines(&text) + 1));
                }
            }
        }
    }

    fn unify_line_ends(&mut self, mut text: String) -> String {
        if std::mem::replace(&mut self.after_return, text.ends_with('\r')) && text.starts_with('\n')
        {
            text.remove(0);
        }
        if memchr::memchr2(b'\r', 0, text.as_bytes()).is_none() {
            return text;
        }
        if text.contains('\0') {
            text = text.replace('\0', " ");
        }
        let mut unified = String::with_capacity(text.len());
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', text.as_bytes()) {
            unified.push_str(&text[start..end]);
            start = end + 1;
            if !text[start..].starts_with('\n') {
                unified.push('\n');
            }
        }
        unified + &text[start..]
    }
}

/// A UTF-8 file with a few broken bytes is still UTF-8: in another encoding all its sound
/// characters would turn to nonsense unnoticed.
fn guess(bytes: &[u8], last: bool) -> &'static Encoding {
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    if sound >= broken {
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

pub(crate) fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}
