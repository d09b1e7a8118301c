//! Times files and searches for `peers/vectors.py`, and prints median seconds as JSON:
//! `time_vectors files|search VECTORS FOLDER`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::Instant;

use geovec::formats::{Format, ReadOptions, read, write};
use geovec::query::{Query, Searcher};
use geovec::{Embeddings, WordId};

const BATCH: usize = 1000;

#[derive(Default)]
struct Timings(BTreeMap<String, f64>);

impl Timings {
    fn time<T>(
        &mut self,
        name: &str,
        runs: usize,
        work: impl Fn(usize) -> geovec::Result<T>,
    ) -> geovec::Result<()> {
        let run = |number| {
            let start = Instant::now();
            work(number).map(|_| start.elapsed())
        };
        let mut times = (0..runs).map(run).collect::<Result<Vec<_>, _>>()?;
        times.sort();
        self.0.insert(name.to_owned(), times[runs / 2].as_secs_f64());
        Ok(())
    }

    fn files(&mut self, model: &Embeddings, folder: &Path) -> geovec::Result<()> {
        for (name, format) in [("text", Format::Word2vec), ("binary", Format::Word2vecBinary)] {
            let path = |run| folder.join(format!("ours-{run}.{name}"));
            self.time(&format!("write {name}"), 3, |run| Ok(write(model, format, path(run))?))?;
            // The very file that gensim wrote, and is timed on.
            let theirs = folder.join(format!("theirs-0.{name}"));
            self.time(&format!("read {name}"), 3, |_| Ok(read(&theirs, &ReadOptions::default())?))?;
        }
        Ok(())
    }

    fn search(&mut self, model: &Embeddings, folder: &Path) -> geovec::Result<()> {
        let spread = |n: usize| WordId((n * model.len() / BATCH) as u32);
        let path = folder.join("ours.geovec");
        model.save(&path)?;
        let last = model.vocabulary().word(spread(BATCH - 1));
        self.time("open", 9, |_| Ok(Embeddings::open(&path)?.get(last)?.map(|vector| vector[0])))?;

        let model = Embeddings::open(&path)?;
        let queries: Vec<Query<'_>> = (0..BATCH).map(|n| spread(n).into()).collect();
        self.time("first", 9, |n| Ok(Searcher::new(&model).nearest(spread(n), 10)?))?;
        self.time("prepare", 3, |_| Ok(Searcher::new(&model).prepare()?))?;
        let searcher = Searcher::new(&model);
        searcher.prepare()?;
        self.time("single", 50, |n| Ok(searcher.nearest(spread(20 * n), 10)?))?;
        self.time("batch", 3, |_| Ok(searcher.nearest_batch(&queries, 10)?))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, work, vectors, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: time_vectors files|search VECTORS FOLDER".into());
    };
    let (model, mut timings) =
        (read(vectors, &ReadOptions::default())?.embeddings, Timings::default());
    match work.as_str() {
        "files" => timings.files(&model, Path::new(folder))?,
        _ => timings.search(&model, Path::new(folder))?,
    }
    println!("{}", serde_json::to_string(&timings.0)?);
    Ok(())
}
