//! Runs the tiles of an epoch on any number of threads with one result.
//!
//! In a round, every block of words meets one block of contexts. A tile waits only for the two
//! tiles of the round before that held its blocks, so each block sees the same tiles in the same
//! order however the threads fall, and no thread idles at the end of a round.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// One meeting of a block of words with a block of contexts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tile {
    pub(crate) round: usize,
    pub(crate) words: usize,
    pub(crate) contexts: usize,
}

/// The rounds of one epoch: in each, block `b` of words meets block `b + offset` of contexts.
#[derive(Debug)]
pub(crate) struct Rounds {
    offsets: Vec<usize>,
}

impl Rounds {
    pub(crate) fn shuffled(blocks: usize, random: &mut fastrand::Rng) -> Self {
        let mut offsets: Vec<usize> = (0..blocks).collect();
        random.shuffle(&mut offsets);
        Self { offsets }
    }

    /// Runs the rounds from `first`, and returns the number of the first one not run.
    ///
    /// `train` returns whether to go on. Once it says no, the rounds that have begun are finished
    /// and no other begins.
    pub(crate) fn run(&self, first: usize, train: impl Fn(Tile) -> bool + Sync) -> usize {
        let blocks = self.offsets.len();
        let run = Run {
            offsets: &self.offsets,
            train,
            finished_inputs: (0..blocks * blocks).map(|_| AtomicU8::new(0)).collect(),
            gate: Mutex::new(Gate { begun: first + 1, closed: false }),
        };
        rayon::scope_fifo(|scope| (0..blocks).for_each(|words| run.spawn(scope, first, words)));
        run.gate().begun
    }
}

struct Gate {
    begun: usize,
    closed: bool,
}

struct Run<'a, F> {
    offsets: &'a [usize],
    train: F,
    finished_inputs: Vec<AtomicU8>,
    gate: Mutex<Gate>,
}

impl<F: Fn(Tile) -> bool + Sync> Run<'_, F> {
    fn gate(&self) -> MutexGuard<'_, Gate> {
        self.gate.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn may_begin(&self, round: usize) -> bool {
        let mut gate = self.gate();
        if !gate.closed {
            gate.begun = gate.begun.max(round + 1);
        }
        round < gate.begun
    }

    fn spawn<'s>(&'s self, scope: &rayon::ScopeFifo<'s>, round: usize, words: usize) {
        scope.spawn_fifo(move |scope| {
            if !self.may_begin(round) {
                return;
            }
            let blocks = self.offsets.len();
            let contexts = (words + self.offsets[round]) % blocks;
            if !(self.train)(Tile { round, words, contexts }) {
                self.gate().closed = true;
            }
            let Some(offset) = self.offsets.get(round + 1) else { return };
            for heir in [words, (contexts + blocks - offset) % blocks] {
                let inputs = &self.finished_inputs[(round + 1) * blocks + heir];
                if inputs.fetch_add(1, Ordering::AcqRel) == 1 {
                    self.spawn(scope, round + 1, heir);
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_logged(rounds: &Rounds, first: usize, stop_in: usize) -> (usize, Vec<Tile>) {
        let log = Mutex::new(Vec::new());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        let train = |tile: Tile| {
            log.lock().unwrap().push(tile);
            std::thread::yield_now();
            tile.round != stop_in
        };
        (pool.install(|| rounds.run(first, train)), log.into_inner().unwrap())
    }

    #[test]
    fn a_stopped_and_continued_epoch_meets_every_tile_once_and_each_block_in_order() {
        let rounds = Rounds::shuffled(16, &mut fastrand::Rng::with_seed(1));
        let (end, mut log) = run_logged(&rounds, 0, 2);
        assert!((3..16).contains(&end));
        assert_eq!(log.len(), 16 * end);
        log.extend(run_logged(&rounds, end, usize::MAX).1);

        let met: std::collections::BTreeSet<_> =
            log.iter().map(|tile| (tile.words, tile.contexts)).collect();
        assert_eq!((met.len(), log.len()), (256, 256));
        for block in 0..16 {
            assert!(log.iter().filter(|tile| tile.words == block).map(|tile| tile.round).eq(0..16));
            assert!(
                log.iter().filter(|tile| tile.contexts == block).map(|tile| tile.round).eq(0..16)
            );
        }
    }
}
