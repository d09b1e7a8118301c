//! Counting, a row at a time: each word's occurrences are looked up, and their windows summed in
//! a dense array. No pair is ever hashed or sorted.

mod stretch;

use std::ops::Range;

use geovec_core::{Corpus, Job, Stage};
use rayon::prelude::*;

use crate::accumulator::{RowAccumulator, SPARE_KEYS};
use crate::layout::Layout;
use crate::triangle::TriangleWriter;
use crate::{CountParams, Matrix, Result, Sides};
use stretch::Stretch;

/// Stretches are indexed in parallel, but every row must visit all of them.
const MOST_STRETCHES: usize = 8;
/// Positions in a stretch are 32-bit.
const LONGEST_STRETCH: usize = 1 << 31;

/// Counts how often the words of `corpus` occur near each other. No window crosses the end of a
/// sequence.
///
/// The result does not depend on the number of threads or on the memory budget.
pub fn count(corpus: &Corpus, params: CountParams, job: &Job) -> Result<Matrix> {
    count_in_stretches(corpus, params, job, LONGEST_STRETCH)
}

fn count_in_stretches(
    corpus: &Corpus,
    params: CountParams,
    job: &Job,
    longest: usize,
) -> Result<Matrix> {
    params.check()?;
    let (vocabulary, weights) = (corpus.vocabulary(), params.weights());
    let layout = Layout::new(vocabulary, params.window, params.sides == Sides::Left, weights[0]);
    job.start(Stage::Counting, corpus.tokens());
    let mut writer =
        TriangleWriter::new(&layout, layout.largest_band(corpus.counts(), params.window), job)?;

    let at_once = rayon::current_num_threads().min(MOST_STRETCHES);
    let affordable = Stretch::ids_within(job.memory().available() / at_once as u64, corpus, params);
    let plan = plan_stretches(corpus, at_once, affordable.min(longest));
    for group in plan.chunks(at_once) {
        let bytes = group.iter().map(|(_, ids)| Stretch::bytes(*ids, corpus, params)).sum();
        let _reservation = job.memory().reserve(bytes, "counting")?;
        let stretches: Vec<Stretch> = (group.par_iter())
            .map(|(chunks, ids)| Stretch::load(corpus, chunks.clone(), *ids, params.window, job))
            .collect::<Result<_>>()?;

        writer.push(|band, accumulator, encoder| {
            let mut tokens = 0;
            for word in layout.rows(band) {
                for stretch in &stretches {
                    tokens += stretch.for_each_window(word, |before, after| {
                        if layout.sided {
                            add_neighbours::<1>(
                                accumulator,
                                before.iter().rev(),
                                &weights,
                                word,
                                1,
                            );
                            add_neighbours::<1>(accumulator, after.iter(), &weights, word + 1, 0);
                        } else {
                            add_neighbours::<0>(
                                accumulator,
                                before.iter().rev(),
                                &weights,
                                word + 1,
                                0,
                            );
                            add_neighbours::<0>(accumulator, after.iter(), &weights, word + 1, 0);
                        }
                    });
                }
                encoder.push_row(word, accumulator);
            }
            Ok(job.advance(tokens as u64)?)
        })?;
    }
    let triangle = writer.finish()?;
    Ok(Matrix::new(vocabulary.clone(), layout, triangle, Some(params), corpus.tokens()))
}

/// Adds the neighbours with ids below `limit`, nearest first, up to the end of the sequence.
#[inline(always)]
fn add_neighbours<'a, const KEY_SHIFT: u32>(
    accumulator: &mut RowAccumulator,
    neighbours: impl Iterator<Item = &'a u32>,
    weights: &[u64],
    limit: u32,
    side: usize,
) {
    let spare = accumulator.spare_key();
    let in_sequence = neighbours.zip(weights).take_while(|&(&id, _)| id != Corpus::END);
    accumulator.add(in_sequence.map(|(&id, &units)| {
        // Half of the neighbours belong to other rows, at random, so a branch would be slow.
        let (key, wasted) = ((id as usize) << KEY_SHIFT | side, spare + id as usize % SPARE_KEYS);
        (std::hint::select_unpredictable(id < limit, key, wasted), units)
    }));
}

/// Cuts the corpus into even runs of chunks, each with its most ids: `at_once` of them or a
/// multiple, and none past `longest` unless a single chunk is.
fn plan_stretches(corpus: &Corpus, at_once: usize, longest: usize) -> Vec<(Range<usize>, usize)> {
    let total: usize = corpus.chunk_capacities().sum();
    let even = total.div_ceil(total.div_ceil(longest.max(1)).max(1).next_multiple_of(at_once));
    let mut plan: Vec<(Range<usize>, usize)> = Vec::new();
    for (chunk, capacity) in corpus.chunk_capacities().enumerate() {
        match plan.last_mut() {
            Some((chunks, ids)) if *ids <= even && *ids + capacity <= longest => {
                chunks.end += 1;
                *ids += capacity;
            }
            _ => plan.push((chunk..chunk + 1, capacity)),
        }
    }
    plan
}

#[cfg(test)]
mod tests {
    use geovec_core::{CorpusBuilder, CorpusChunk, VocabularyChoice};

    use super::*;

    #[test]
    fn hundreds_of_partial_counts_add_up_to_the_whole() {
        let job = Job::default();
        let mut random = fastrand::Rng::with_seed(3);
        let mut builder = CorpusBuilder::new(job.memory());
        // Chunks shorter than the window, so that a window spans several.
        for _ in 0..3000 {
            let words = ["a ", "b ", "c ", "d ", "e ", "f ", "g ", "h ", "i ", "j\n"];
            let text: String = (0..random.usize(..4)).map(|_| words[random.usize(..10)]).collect();
            builder.push(CorpusChunk::from_tokenized(&text).unwrap()).unwrap();
        }
        let corpus = builder.finish(&VocabularyChoice::default()).unwrap();
        assert!(plan_stretches(&corpus, MOST_STRETCHES, 2).len() > 200 * MOST_STRETCHES);
        for sides in [Sides::Both, Sides::Left] {
            let params = CountParams { sides, ..CountParams::default() };
            let pieces = count_in_stretches(&corpus, params, &job, 2).unwrap();
            assert_eq!(pieces.fingerprint(), count(&corpus, params, &job).unwrap().fingerprint());
        }
    }
}
