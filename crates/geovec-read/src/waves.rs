//! Reads many files in parallel, yet in order and in bounded memory.

use std::iter;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::decode::CHUNK_BYTES;
use crate::file::{self, Context, Item, Items};
use crate::input::Input;

/// The text that a wave may hold for each thread.
const WAVE_BYTES: usize = 4 * CHUNK_BYTES;

/// What any file counts for, so that a wave of tiny files ends too.
const FILE_BYTES: usize = 2 << 10;

/// The items of all `inputs`. Each wave starts as many files as its budget allows: a short file is
/// read to its end at once, and the rest of a long one is streamed when its turn comes.
pub(crate) fn read_all(inputs: Arc<[Input]>, context: Arc<Context>) -> Items {
    let mut next = 0;
    let waves = iter::from_fn(move || {
        let budget = WAVE_BYTES * rayon::current_num_threads();
        let held = AtomicUsize::new(0);
        // The bridge hands the files out in order, so those started are the next ones, with no gap.
        let mut wave: Vec<(usize, Items)> = (next..inputs.len())
            .take_while(|_| held.load(Relaxed) < budget)
            .fuse()
            .par_bridge()
            .map(|index| (index, start(file::read(&inputs[index], &context), &held)))
            .collect();
        wave.sort_unstable_by_key(|(index, _)| *index);
        next += wave.len();
        (!wave.is_empty()).then(|| wave.into_iter().flat_map(|(_, items)| items))
    });
    Box::new(waves.flatten())
}

/// Reads about a chunk's worth of `items` ahead.
fn start(mut items: Items, held: &AtomicUsize) -> Items {
    let mut ahead = Vec::with_capacity(1);
    let mut weight = FILE_BYTES;
    while weight < CHUNK_BYTES {
        let Some(item) = items.next() else {
            held.fetch_add(weight, Relaxed);
            return Box::new(ahead.into_iter());
        };
        weight += match &item {
            Item::Part(document) | Item::Prose(document) | Item::Record(document, _) => {
                document.weight()
            }
            _ => FILE_BYTES,
        };
        ahead.push(item);
    }
    // An open file holds buffers besides what it has given.
    held.fetch_add(weight + WAVE_BYTES, Relaxed);
    Box::new(ahead.into_iter().chain(items))
}
