//! Prints the documents in files and folders, or with `--count` only their number and size.
//!
//! `cargo run --example documents --features all -- [--text-field F] [--skip-bad] [--count] PATH...`

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use geovec_read::{ReadOptions, Reader};

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let (mut options, mut paths, mut count) = (ReadOptions::default(), Vec::new(), false);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--text-field" => options.text_fields.extend(arguments.next()),
            "--skip-bad" => options.skip_bad = true,
            "--count" => count = true,
            _ => paths.push(argument),
        }
    }
    let reader = Reader::open(paths, options)?;
    let mut out = io::stdout().lock();
    if count {
        let sizes = reader.pieces().map(|piece| piece.map(|piece| piece.text.len()));
        let bytes = sizes.sum::<Result<usize, _>>()?;
        writeln!(out, "{} documents, {bytes} bytes", reader.monitor().report().documents)?;
    } else {
        for document in reader.documents() {
            let document = document?;
            writeln!(out, "== {} {:?}\n{}", document.id, document.fields, document.text)?;
        }
    }
    for note in reader.monitor().report().notes() {
        eprintln!("{note}");
    }
    Ok(())
}
