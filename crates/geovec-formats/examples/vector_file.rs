//! Prints a vector file, or times reading it and writing it again.
//!
//!     vector_file FILE
//!     vector_file FILE OUTPUT_FOLDER

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use geovec_formats::{Format, ReadOptions, read, write};

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match arguments.as_slice() {
        [file] => print(file),
        [file, folder] => time(file, folder),
        _ => Err("usage: vector_file FILE [OUTPUT_FOLDER]".into()),
    };
    outcome.map_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn print(file: &Path) -> Result<(), Box<dyn Error>> {
    let loaded = read(file, &ReadOptions::default())?;
    loaded.repairs.iter().for_each(|repair| eprintln!("{repair}"));
    let model = loaded.embeddings;
    for (word, vector) in model.vocabulary().words().zip(model.values()?.chunks(model.dim())) {
        println!("{word:?} {vector:?}");
    }
    Ok(())
}

fn time(file: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    let options = ReadOptions::default();
    let model = read(file, &options)?.embeddings;
    let word = model.vocabulary().words().last().unwrap_or_default();
    println!("given: read {:.4} s", median_seconds(|| Ok(read(file, &options).map(drop)?))?);
    for format in Format::WRITABLE {
        let path = folder.join(format!("vectors.{format}"));
        let writing = median_seconds(|| Ok(write(&model, format, &path)?))?;
        let reading =
            median_seconds(|| Ok(read(&path, &options)?.embeddings.get(word).map(drop)?))?;
        println!("{format}: write {writing:.4} s, read {reading:.4} s");
    }
    Ok(())
}

fn median_seconds(work: impl Fn() -> Result<(), Box<dyn Error>>) -> Result<f64, Box<dyn Error>> {
    let mut seconds = [0.0; 3];
    for seconds in &mut seconds {
        let start = Instant::now();
        work()?;
        *seconds = start.elapsed().as_secs_f64();
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[1])
}
