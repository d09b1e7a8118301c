use geovec_core::{Vocabulary, WordId};

/// Rows are scanned in groups of this many, with a bit of a `u32` for each.
pub(crate) const GROUP: usize = geovec_kernels::narrow::BLOCK_ROWS;

/// A set of words that may be answers. Make it once and use it for many questions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidates {
    groups: Vec<u32>,
}

impl Candidates {
    /// The words that `keep` accepts.
    pub fn matching(vocabulary: &Vocabulary, mut keep: impl FnMut(WordId, &str) -> bool) -> Self {
        let words = (0..).map(WordId).zip(vocabulary.words());
        words.filter(|&(id, word)| keep(id, word)).map(|(id, _)| id).collect()
    }
}

impl FromIterator<WordId> for Candidates {
    fn from_iter<I: IntoIterator<Item = WordId>>(ids: I) -> Self {
        let mut groups = Vec::new();
        for id in ids {
            groups.resize(groups.len().max(id.index() / GROUP + 1), 0);
            groups[id.index() / GROUP] |= 1 << (id.index() % GROUP);
        }
        Self { groups }
    }
}

/// How many answers to give, and from which words. A number converts to it.
#[derive(Debug, Clone, Copy)]
pub struct Top<'a> {
    pub(crate) k: usize,
    /// No row from here on is a candidate.
    pub(crate) rows: usize,
    candidates: Option<&'a Candidates>,
}

impl<'a> Top<'a> {
    /// The best `k` of all words, or all of them if there are fewer.
    pub fn new(k: usize) -> Self {
        Self { k, rows: usize::MAX, candidates: None }
    }

    /// Only the first `words` of the model, which are usually the commonest.
    pub fn among_first(self, words: usize) -> Self {
        Self { rows: self.rows.min(words), ..self }
    }

    /// Only these words.
    pub fn among(self, candidates: &'a Candidates) -> Self {
        Self { candidates: Some(candidates), ..self }
    }

    /// A bit for each candidate in the group of rows that starts at `first`.
    #[inline]
    pub(crate) fn allowed(&self, first: usize) -> u32 {
        let in_range = (1u64 << self.rows.saturating_sub(first).min(GROUP)) - 1;
        let listed = |set: &Candidates| set.groups.get(first / GROUP).copied().unwrap_or(0);
        in_range as u32 & self.candidates.map_or(u32::MAX, listed)
    }
}

impl From<usize> for Top<'_> {
    fn from(k: usize) -> Self {
        Self::new(k)
    }
}

/// The places of the set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
