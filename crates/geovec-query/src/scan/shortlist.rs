use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use geovec_core::WordId;

/// A row and its score. The better one sorts first: the higher score, then the earlier row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Scored {
    pub(super) score: f32,
    pub(super) id: WordId,
}

impl Eq for Scored {}

impl Ord for Scored {
    fn cmp(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.id.cmp(&other.id))
    }
}

impl PartialOrd for Scored {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The best `k` rows so far for each question, shared by all threads.
///
/// The order of rows is total, so the outcome does not depend on the order of their arrival.
pub(super) struct Shortlists {
    k: usize,
    /// The bits of each list's lowest score once it is full; apart, since scans read little else.
    floors: Vec<AtomicU32>,
    lists: Vec<Mutex<BinaryHeap<Scored>>>,
}

impl Shortlists {
    pub(super) fn new(questions: usize, k: usize) -> Self {
        let floors = (0..questions).map(|_| AtomicU32::new(f32::NEG_INFINITY.to_bits())).collect();
        Self { k, floors, lists: (0..questions).map(|_| Mutex::default()).collect() }
    }

    /// No row with a lower score can be an answer to `question`.
    #[inline(always)]
    pub(super) fn floor(&self, question: usize) -> f32 {
        f32::from_bits(self.floors[question].load(Relaxed))
    }

    pub(super) fn offer(&self, question: usize, id: WordId, score: f32) {
        // Adding zero turns -0 into 0.
        let row = Scored { score: score + 0.0, id };
        let mut list = self.lists[question].lock().unwrap_or_else(PoisonError::into_inner);
        if list.len() < self.k {
            list.push(row);
        } else if let Some(mut worst) = list.peek_mut().filter(|worst| row < **worst) {
            *worst = row;
        }
        if let Some(worst) = list.peek().filter(|_| list.len() == self.k) {
            self.floors[question].store(worst.score.to_bits(), Relaxed);
        }
    }

    /// Empties the list of `question`, best first.
    pub(super) fn take(&self, question: usize) -> Vec<Scored> {
        let mut list = self.lists[question].lock().unwrap_or_else(PoisonError::into_inner);
        let mut rows = std::mem::take(&mut *list).into_vec();
        rows.sort_unstable();
        rows
    }
}
