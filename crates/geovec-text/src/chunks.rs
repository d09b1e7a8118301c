//! A stream of pieces to chunks that threads can tokenise apart.
//!
//! A chunk that starts or ends inside a document carries a margin of that document on that side.
//! The margins are tokenised too, and their terms thrown away. No rule looks as far as a margin
//! is long, so the seams do not show. Where chunks end depends on the text alone, not on its pieces.

use std::ops::Range;

use geovec_core::TextPiece;

/// How a stream is cut.
#[derive(Clone, Copy)]
pub(crate) struct Cutting {
    /// The bytes of a chunk, without margins.
    pub(crate) size: usize,
    pub(crate) margin: usize,
    /// The first place at or after an offset where the text may be cut, if it has one yet.
    pub(crate) boundary: fn(&str, usize) -> Option<usize>,
}

/// Consecutive documents, of which the first and last may be parts.
#[derive(Default)]
pub(crate) struct Chunk {
    text: String,
    document_ends: Vec<usize>,
    keep: Range<usize>,
}

impl Chunk {
    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    /// Each document, with the range of it that is not margin.
    pub(crate) fn documents(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        let starts = std::iter::once(&0).chain(&self.document_ends);
        starts.zip(&self.document_ends).map(|(&start, &end)| {
            (
                &self.text[start..end],
                self.keep.start.saturating_sub(start)..self.keep.end.min(end) - start,
            )
        })
    }

    fn open_document_start(&self) -> usize {
        self.document_ends.last().copied().unwrap_or(0)
    }

    fn end_document(&mut self) {
        if self.text.len() > self.open_document_start() {
            self.document_ends.push(self.text.len());
        }
        self.keep.end = self.text.len();
    }
}

pub(crate) struct Chunks<I> {
    pieces: std::iter::Fuse<I>,
    cutting: Cutting,
    /// The piece being taken, and how much of it has been.
    piece: Option<(TextPiece, usize)>,
    open: Chunk,
    /// The length at which a cut is next tried.
    try_at: usize,
}

impl<I: Iterator> Chunks<I> {
    pub(crate) fn new(pieces: I, cutting: Cutting) -> Self {
        Self { pieces: pieces.fuse(), cutting, piece: None, open: Chunk::default(), try_at: 0 }
    }

    /// Cuts a chunk off inside the open document, if enough of it has come.
    fn cut(&mut self) -> Option<Chunk> {
        let Cutting { size, margin, boundary } = self.cutting;
        let text = &self.open.text;
        let keep_end = boundary(text, self.open.keep.start + size)?;
        let end = boundary(text, keep_end + margin)?;
        let document_start = self.open.open_document_start();
        let next_start = match keep_end.checked_sub(margin) {
            Some(start) if start > document_start => boundary(text, start)?,
            _ => document_start,
        };
        let mut next = Chunk { keep: keep_end - next_start..0, ..Chunk::default() };
        next.text.reserve(size + 3 * margin);
        next.text.push_str(&text[next_start..]);

        let mut chunk = std::mem::replace(&mut self.open, next);
        chunk.text.truncate(end);
        chunk.end_document();
        chunk.keep.end = keep_end;
        self.try_at = 0;
        Some(chunk)
    }

    fn take_open(&mut self) -> Chunk {
        self.try_at = 0;
        std::mem::take(&mut self.open)
    }
}

impl<I: Iterator<Item = Result<TextPiece, E>>, E> Iterator for Chunks<I> {
    type Item = Result<Chunk, E>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let full = self.open.keep.start + self.cutting.size;
            self.try_at = self.try_at.max(full + self.cutting.margin * 5 / 4);
            if self.open.len() >= self.try_at {
                if let Some(chunk) = self.cut() {
                    return Some(Ok(chunk));
                }
                // A token is longer than the margin. Doubling keeps the searches linear.
                self.try_at *= 2;
            }
            match &mut self.piece {
                Some((piece, taken)) if *taken < piece.text.len() => {
                    let wanted = self.try_at.saturating_sub(self.open.len());
                    let end = piece.text.ceil_char_boundary(*taken + wanted);
                    self.open.text.push_str(&piece.text[*taken..end]);
                    *taken = end;
                }
                Some((piece, _)) if piece.ends_document => {
                    if let Some(chunk) = self.cut() {
                        return Some(Ok(chunk));
                    }
                    self.piece = None;
                    self.open.end_document();
                    if self.open.len() >= full {
                        return Some(Ok(self.take_open()));
                    }
                }
                _ => match self.pieces.next() {
                    Some(Ok(piece)) => self.piece = Some((piece, 0)),
                    Some(Err(error)) => return Some(Err(error)),
                    None if self.open.len() > self.open.open_document_start() => {
                        self.piece = Some((TextPiece::document(""), 0));
                    }
                    None => return (self.open.len() > 0).then(|| Ok(self.take_open())),
                },
            }
        }
    }
}
