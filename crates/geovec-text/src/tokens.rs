use std::ops::Range;

/// Stands for the space between two terms that had punctuation or a dropped word between them,
/// until phrases have been joined or counted.
pub(crate) const GAP: u8 = b'\t';

/// Tokenised text in the making. Each term is followed by a space, a [`GAP`] or a line feed.
pub(crate) struct Tokens {
    pub(crate) bytes: Vec<u8>,
    /// The terms that came from a chunk itself and not from its margins.
    pub(crate) keep: Range<usize>,
    min_sentence_length: usize,
    marks_gaps: bool,
    sentence_start: usize,
    sentence_length: usize,
}

impl Tokens {
    pub(crate) fn new(capacity: usize, min_sentence_length: usize, marks_gaps: bool) -> Self {
        Self {
            bytes: Vec::with_capacity(capacity + 16),
            keep: 0..0,
            min_sentence_length,
            marks_gaps,
            sentence_start: 0,
            sentence_length: 0,
        }
    }

    pub(crate) fn push(&mut self, term: &str) {
        self.bytes.extend_from_slice(term.as_bytes());
        self.bytes.push(b' ');
        self.sentence_length += 1;
    }

    /// Adds the first `len` bytes of `padded`, which may be none, without a branch on `len`.
    #[inline]
    pub(crate) fn push_padded(&mut self, padded: &[u8; 16], len: usize) {
        if self.marks_gaps && len == 0 {
            self.mark_gap();
        }
        let (start, kept) = (self.bytes.len(), usize::from(len > 0));
        self.bytes.extend_from_slice(padded);
        self.bytes[start + len] = b' ';
        self.bytes.truncate(start + len + kept);
        self.sentence_length += kept;
    }

    /// Notes that the next term does not directly follow the last.
    #[inline]
    pub(crate) fn mark_gap(&mut self) {
        if self.marks_gaps
            && let Some(last @ b' ') = self.bytes.last_mut()
        {
            *last = GAP;
        }
    }

    pub(crate) fn end_sentence(&mut self) {
        if self.sentence_length < self.min_sentence_length {
            self.bytes.truncate(self.sentence_start);
            self.keep =
                self.keep.start.min(self.sentence_start)..self.keep.end.min(self.sentence_start);
        } else if let Some(last) = self.bytes.last_mut() {
            *last = b'\n';
        }
        (self.sentence_start, self.sentence_length) = (self.bytes.len(), 0);
    }

    /// The kept terms.
    pub(crate) fn into_string(mut self) -> String {
        self.bytes.truncate(self.keep.end);
        self.bytes.drain(..self.keep.start);
        if self.marks_gaps {
            self.bytes.iter_mut().for_each(|b| *b = if *b == GAP { b' ' } else { *b });
        }
        String::from_utf8(self.bytes).expect("terms are whole strings between ASCII separators")
    }
}
