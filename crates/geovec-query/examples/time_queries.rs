//! Times searches in a native model, and analogies from a file in Google's format.
//!
//!     time_queries MODEL [QUESTIONS]

use std::error::Error;
use std::time::Instant;

use geovec_core::{Embeddings, WordId};
use geovec_query::{AnalogyMethod, Query, Result, Searcher};

const BATCH: usize = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: time_queries MODEL [QUESTIONS]")?;
    let model = Embeddings::open(&path)?;
    let spread = |n: usize| WordId((n * model.len() / BATCH) as u32);
    let queries: Vec<Query<'_>> = (0..BATCH).map(|n| spread(n).into()).collect();
    let fresh = || Searcher::new(&model);

    time("open and one vector", 9, |n| Ok(Embeddings::open(&path)?.vector(spread(n))?.len()))?;
    time("open and one top-10", 5, |n| {
        Searcher::new(&Embeddings::open(&path)?).nearest(spread(n), 10)
    })?;
    time("first top-10", 9, |n| fresh().nearest(spread(n), 10))?;
    time("narrow copy", 3, |_| fresh().prepare())?;
    time("batch, with the copy made", 3, |_| fresh().nearest_batch(&queries, 10))?;
    let searcher = fresh();
    searcher.prepare()?;
    time("later top-10", 50, |n| searcher.nearest(spread(20 * n), 10))?;
    time("later batch", 3, |_| searcher.nearest_batch(&queries, 10))?;

    let Some(file) = arguments.next() else { return Ok(()) };
    let ids = |line: &str| {
        let ids = line.split(' ').map(|word| searcher.find(&word.to_lowercase()));
        ids.collect::<Option<Vec<_>>>()?.first_chunk::<3>().copied()
    };
    let questions: Vec<_> = std::fs::read_to_string(file)?.lines().filter_map(ids).collect();
    for method in [AnalogyMethod::CosAdd, AnalogyMethod::CosMul, AnalogyMethod::PairDirection] {
        let name = format!("{} analogies by {method:?}", questions.len());
        time(&name, 3, |_| fresh().analogy_batch(&questions, method, 10))?;
    }
    Ok(())
}

/// Prints the median time of `runs` calls.
fn time<T>(name: &str, runs: usize, work: impl Fn(usize) -> Result<T>) -> Result<()> {
    let run = |n| {
        let start = Instant::now();
        work(n).map(|_| start.elapsed())
    };
    let mut times = (0..runs).map(run).collect::<Result<Vec<_>>>()?;
    times.sort();
    println!("{name}: {:.2?}", times[runs / 2]);
    Ok(())
}
