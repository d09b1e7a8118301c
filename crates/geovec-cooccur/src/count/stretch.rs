use std::ops::Range;
use std::vec::IntoIter;

use geovec_core::{Corpus, Job, Pages};

use crate::{CountParams, Result};

/// An id and its position.
const BYTES_PER_ID: u64 = 8;
/// Windows are fetched this many at a time, so that their cache misses overlap.
const FETCH_AHEAD: usize = 24;

/// A run of the corpus in memory, with the positions of each word in it.
pub(super) struct Stretch {
    /// The run, with one window of the corpus on either side.
    ids: Pages<u32>,
    window: usize,
    /// Word `w` is at `positions[starts[w]..starts[w + 1]]`.
    starts: Vec<u32>,
    positions: Pages<u32>,
}

impl Stretch {
    pub(super) fn bytes(ids: usize, corpus: &Corpus, params: CountParams) -> u64 {
        let largest_chunk = corpus.chunk_capacities().max().unwrap_or(0);
        BYTES_PER_ID * (ids + largest_chunk + params.window) as u64
            + 4 * (corpus.vocabulary().len() as u64 + 2)
    }

    pub(super) fn ids_within(bytes: u64, corpus: &Corpus, params: CountParams) -> usize {
        let ids = bytes.saturating_sub(Self::bytes(0, corpus, params)) / BYTES_PER_ID;
        ids.try_into().unwrap_or(usize::MAX)
    }

    pub(super) fn load(
        corpus: &Corpus,
        chunks: Range<usize>,
        capacity: usize,
        window: usize,
        job: &Job,
    ) -> Result<Self> {
        let mut ids = Pages::zeroed(capacity + 2 * window)?;
        // Two places ahead: the sums move each count one place, and filling moves it another.
        let mut starts = vec![0u32; corpus.vocabulary().len() + 2];
        let mut end = window;
        for chunk in chunks.clone() {
            job.advance(0)?;
            let read = corpus.read_chunk(chunk)?;
            ids[end..][..read.len()].copy_from_slice(&read);
            end += read.len();
            read.iter()
                .filter(|&&id| id != Corpus::END)
                .for_each(|&id| starts[id as usize + 2] += 1);
        }
        fill_margin(
            corpus,
            (0..chunks.start).rev(),
            ids[..window].iter_mut().rev(),
            IntoIter::next_back,
        )?;
        fill_margin(
            corpus,
            chunks.end..corpus.chunks(),
            ids[end..][..window].iter_mut(),
            IntoIter::next,
        )?;

        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut positions = Pages::zeroed(total as usize)?;
        let slots = &mut *positions;
        for (position, &id) in (window as u32..).zip(&ids[window..end]) {
            if id != Corpus::END {
                let next = &mut starts[id as usize + 1];
                slots[*next as usize] = position;
                *next += 1;
            }
        }
        Ok(Self { ids, window, starts, positions })
    }

    /// Gives the ids before and after each occurrence of `word`, and returns their number.
    #[inline(always)]
    pub(super) fn for_each_window(&self, word: u32, mut each: impl FnMut(&[u32], &[u32])) -> usize {
        let (ids, window) = (&*self.ids, self.window);
        let range = self.starts[word as usize] as usize..self.starts[word as usize + 1] as usize;
        for positions in self.positions[range.clone()].chunks(FETCH_AHEAD) {
            let positions = positions.iter().map(|&position| position as usize);
            let touch = |at: usize| ids[at - window] ^ ids[at] ^ ids[at + window];
            std::hint::black_box(positions.clone().fold(0, |seen, at| seen ^ touch(at)));
            for at in positions {
                each(&ids[at - window..at], &ids[at + 1..=at + window]);
            }
        }
        range.len()
    }
}

/// Fills `margin` from `chunks`, nearest id first, and with ends of sequences when they run out.
fn fill_margin<'a>(
    corpus: &Corpus,
    mut chunks: impl Iterator<Item = usize>,
    margin: impl Iterator<Item = &'a mut u32>,
    take_nearest: impl Fn(&mut IntoIter<u32>) -> Option<u32>,
) -> Result<()> {
    let mut ids = IntoIter::default();
    for slot in margin {
        while ids.len() == 0
            && let Some(chunk) = chunks.next()
        {
            ids = corpus.read_chunk(chunk)?.into_iter();
        }
        *slot = take_nearest(&mut ids).unwrap_or(Corpus::END);
    }
    Ok(())
}
