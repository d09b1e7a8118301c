use std::sync::Arc;

use geovec_core::{Job, Vocabulary};
use rayon::prelude::*;

use crate::band::BandDecoder;
use crate::layout::Layout;
use crate::params::FINEST_UNITS;
use crate::triangle::{Triangle, TriangleWriter};
use crate::{Cell, Error, Matrix, Result};

/// The window is unknown, and only sizes the bands.
const TYPICAL_WINDOW: usize = 15;
/// More cells than this are not sorted at once, whatever the budget.
const LONGEST_RUN: u64 = 1 << 25;

/// A row and a key in the high and low halves, and units.
type Record = (u64, u64);

impl Matrix {
    /// Takes cells in any order; those of one pair add up.
    ///
    /// Counts must be from 0.0001 to 1e12. They are rounded to about 1e-7, on a grid that holds
    /// sums of 1/d exactly for d up to 16.
    pub fn from_cells<E: From<Error>>(
        vocabulary: impl Into<Arc<Vocabulary>>,
        cells: impl IntoIterator<Item = Result<Cell, E>>,
        job: &Job,
    ) -> Result<Self, E> {
        let vocabulary = vocabulary.into();
        let layout = Layout::new(&vocabulary, TYPICAL_WINDOW, true, FINEST_UNITS);
        let mut writer = TriangleWriter::new(&layout, Matrix::USUAL_BAND_SIZE, job)?;

        // Half, because a growing Vec may briefly exist twice.
        let run_len =
            (job.memory().available() / 2 / size_of::<Record>() as u64).clamp(1, LONGEST_RUN);
        let reservation =
            job.memory().reserve(run_len * size_of::<Record>() as u64, "sorting cells");
        let reservation = reservation.map_err(Error::from)?;
        let mut run = Vec::new();
        for (number, cell) in (1..).zip(cells) {
            if run.len() as u64 == run_len {
                push_run(&mut writer, &layout, &mut run, job)?;
            }
            run.push(to_record(cell?, number, vocabulary.len())?);
        }
        push_run(&mut writer, &layout, &mut run, job)?;
        drop((run, reservation));

        let triangle = writer.finish()?;
        let (layout, triangle) = halve_if_symmetric(layout, triangle, job)?;
        let tokens = vocabulary.counts().iter().fold(0u64, |sum, &count| sum.saturating_add(count));
        Ok(Self::new(vocabulary, layout, triangle, None, tokens))
    }
}

fn to_record(Cell { word, context, count }: Cell, record: u64, words: usize) -> Result<Record> {
    let (rarer, commoner) = (word.max(context), word.min(context));
    if rarer.index() >= words {
        return Err(Error::CellOutsideVocabulary { record, id: rarer.0, words });
    }
    if !(1e-4..=1e12).contains(&count) {
        return Err(Error::BadCount { record, count });
    }
    let key = u64::from(commoner.0) << 1 | u64::from(word < context);
    Ok((u64::from(rarer.0) << 32 | key, (count * FINEST_UNITS as f64 + 0.5) as u64))
}

fn push_run(
    writer: &mut TriangleWriter<'_>,
    layout: &Layout,
    run: &mut Vec<Record>,
    job: &Job,
) -> Result<()> {
    let row_of = |record: &Record| (record.0 >> 32) as u32;
    run.par_sort_unstable_by_key(|record| record.0);
    writer.push(|band, accumulator, encoder| {
        let rows = layout.rows(band);
        let mut rest = &run[run.partition_point(|record| row_of(record) < rows.start)..];
        for row in rows {
            let records;
            (records, rest) = rest.split_at(rest.iter().take_while(|r| row_of(r) == row).count());
            accumulator.add(records.iter().map(|&(place, units)| (place as u32 as usize, units)));
            encoder.push_row(row, accumulator);
        }
        Ok(job.advance(0)?)
    })?;
    run.clear();
    Ok(())
}

/// A symmetric matrix is stored as if it had been counted here, and so trains to the same bytes.
fn halve_if_symmetric(sided: Layout, triangle: Triangle, job: &Job) -> Result<(Layout, Triangle)> {
    let band_is_symmetric = |band| {
        let (mut symmetric, mut awaited) = (true, None);
        triangle.visit(&sided, band, |row, key, units| match awaited.take() {
            Some(mirror) => symmetric &= mirror == (row, key, units),
            None if key % 2 == 1 => symmetric = false,
            None => awaited = (key / 2 != row).then_some((row, key + 1, units)),
        })?;
        Ok::<_, Error>(symmetric && awaited.is_none())
    };
    let bands = (0..sided.bands()).into_par_iter();
    if !bands.map(band_is_symmetric).try_reduce(|| true, |a, b| Ok(a && b))? {
        return Ok((sided, triangle));
    }

    let mut halved = sided.clone();
    halved.sided = false;
    let mut writer = TriangleWriter::new(&halved, Matrix::USUAL_BAND_SIZE, job)?;
    writer.push(|band, accumulator, encoder| {
        let mut buffer = Vec::new();
        let mut decoder = BandDecoder::new(triangle.band(band, &mut buffer)?, &sided, band);
        for row in sided.rows(band) {
            decoder.read_row(|key, units| {
                accumulator.add((key % 2 == 0).then_some((key as usize / 2, units)));
            })?;
            encoder.push_row(row, accumulator);
        }
        Ok(job.advance(0)?)
    })?;
    let triangle = writer.finish()?;
    Ok((halved, triangle))
}
