//! Scores a vector file, and prints the report as JSON with the seconds that it took.
//!
//! `cargo run --release -p geovec-eval --features read --example score -- MODEL [SUITE]`

use std::time::Instant;

use geovec_eval::{Protocol, Searcher, Suite, evaluate};
use geovec_formats::ReadOptions;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1);
    let model = paths.next().ok_or("usage: score MODEL [SUITE]")?;
    let model = geovec_formats::read(model, &ReadOptions::default())?.embeddings;

    let start = Instant::now();
    let suite = paths.next().map_or_else(|| Ok(Suite::geoscience()), Suite::open)?;
    let report = evaluate(&Searcher::new(&model), &suite, &Protocol::default())?;
    let seconds = start.elapsed().as_secs_f64();
    println!("{}", serde_json::json!({ "seconds": seconds, "report": report }));
    Ok(())
}
