//! Prints the named columns of a table, one row a line. A name that ends in `#` is read as numbers.
//!
//! `cargo run --example table --features all -- logs.csv BoreID ToDepth# Description`

use std::process::ExitCode;

use geovec_read::{Error, ReadOptions, Table};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((path, wanted)) = arguments.split_first() else {
        eprintln!("usage: table FILE COLUMN...");
        return ExitCode::from(2);
    };
    if let Err(error) = print(path, wanted) {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn print(path: &str, wanted: &[String]) -> Result<(), Error> {
    let names: Vec<&str> = wanted.iter().map(|name| name.trim_end_matches('#')).collect();
    let table = Table::open(path, &ReadOptions::default(), &names)?;
    let columns = names.iter().map(|name| table.column(name)).collect::<Result<Vec<_>, _>>()?;
    for row in table {
        let row = row?;
        let mut cells = Vec::new();
        for (name, &column) in wanted.iter().zip(&columns) {
            cells.push(if name.ends_with('#') {
                row.number(column)?.map(|number| number.to_string()).unwrap_or_default()
            } else {
                row.get(column).to_owned()
            });
        }
        println!("{cells:?}");
    }
    Ok(())
}
