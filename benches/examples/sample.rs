//! Writes a random sample of a matrix as Stanford's records: `sample MATRIX CELLS OUT`.

use std::error::Error;

use geovec::Job;
use geovec::cooccur::{self, Matrix};
use geovec::core::OutputFile;
use geovec::formats::stanford;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, matrix, cells, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: sample MATRIX CELLS OUT".into());
    };
    let matrix = Matrix::open(matrix)?;
    let share = cells.parse::<f64>()? / matrix.cells() as f64;
    let (mut random, mut sample) = (fastrand::Rng::with_seed(1), Vec::new());
    for band in 0..matrix.band_sizes().len() {
        matrix.visit_band(band, |entry| {
            sample.extend(entry.cells().filter(|_| random.f64() < share))
        })?;
    }
    let job = Job::default();
    let cells = sample.into_iter().map(Ok::<_, cooccur::Error>);
    let sample = Matrix::from_cells(matrix.vocabulary().clone(), cells, &job)?;
    Ok(stanford::write_cooccurrence(&sample, OutputFile::create(output)?, &job)?)
}
