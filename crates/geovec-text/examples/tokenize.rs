//! Tokenises a JSON Lines file whose records have a `text` field, or measures how fast that goes.
//!
//! `cargo run --release -p geovec-text --example tokenize -- PIPELINE FILE [print|time|phrases]`
//!
//! PIPELINE is `domain`, `paper`, `none` or a settings file. The file is read before the clock starts.

use std::error::Error;
use std::io::Write;
use std::time::Instant;

use geovec_core::TextPiece;
use geovec_text::{PhraseOptions, Pipeline, Preset, Settings};

type Failure = Box<dyn Error + Send + Sync>;

#[derive(serde::Deserialize)]
struct Record {
    text: String,
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, path, action @ ..] = arguments.as_slice() else {
        return Err("usage: tokenize PIPELINE FILE [print|time|phrases]".into());
    };
    let pipeline = match name.parse::<Preset>() {
        Ok(preset) => preset.into(),
        Err(_) => Pipeline::new(Settings::from_file(name)?)?,
    };
    let records = serde_json::Deserializer::from_slice(&std::fs::read(path)?)
        .into_iter()
        .collect::<Result<Vec<Record>, _>>()?;
    let megabytes = records.iter().map(|record| record.text.len()).sum::<usize>() as f64 / 1e6;
    let pieces =
        records.into_iter().map(|record| Ok::<_, Failure>(TextPiece::document(record.text)));

    let start = Instant::now();
    match action.first().map(String::as_str) {
        Some("time") => pipeline.tokenize_stream(pieces, |_| Ok(()), Ok)?,
        Some("phrases") => {
            let learned =
                pipeline.learn_phrases(pieces, &PhraseOptions::default(), &Default::default())?;
            writeln!(std::io::stdout(), "{}", learned.settings().phrases.join("\n"))?;
        }
        _ => pipeline.tokenize_stream(pieces, Ok, |chunk| {
            Ok(std::io::stdout().write_all(chunk.as_bytes())?)
        })?,
    }
    let rate = megabytes / start.elapsed().as_secs_f64();
    eprintln!("{megabytes:.1} MB at {rate:.1} MB/s on {} threads", rayon::current_num_threads());
    Ok(())
}
