use super::Corpus;
use super::tally::Tally;
use crate::Result;

/// A stretch of text with its own numbering of words, so that many can be made at once.
#[derive(Debug)]
pub struct CorpusChunk {
    pub(super) words: Tally,
    pub(super) numbers: Vec<u32>,
}

impl CorpusChunk {
    /// Takes terms separated by ASCII white space. A line feed ends a sequence; without one at the
    /// end, the sequence goes on in the next chunk.
    pub fn from_tokenized(text: &str) -> Result<Self> {
        let mut chunk = Self {
            words: Tally::with_capacity((text.len() / 40).min(1 << 15)),
            numbers: Vec::with_capacity(text.len() / 5),
        };
        let mut start = 0;
        for (block, bytes) in text.as_bytes().chunks(64).enumerate() {
            let mut spaces = white_space_mask(bytes);
            while spaces != 0 {
                let end = 64 * block + spaces.trailing_zeros() as usize;
                spaces &= spaces - 1;
                chunk.push(text, start, end)?;
                if text.as_bytes()[end] == b'\n' {
                    chunk.numbers.push(Corpus::END);
                }
                start = end + 1;
            }
        }
        chunk.push(text, start, text.len())?;
        chunk.words.close();
        Ok(chunk)
    }

    #[inline]
    fn push(&mut self, text: &str, start: usize, end: usize) -> Result<()> {
        if start < end {
            self.numbers.push(self.words.add(text, start, end)?);
        }
        Ok(())
    }
}

/// A bit for each of up to 64 bytes. Walking bits spares a mispredicted branch for every word.
#[inline]
fn white_space_mask(bytes: &[u8]) -> u64 {
    let mut flags = [0u8; 64];
    for (flag, byte) in flags.iter_mut().zip(bytes) {
        *flag = u8::from(byte.is_ascii_whitespace());
    }
    // The product gathers the low bits of eight bytes into the top byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight))
}
