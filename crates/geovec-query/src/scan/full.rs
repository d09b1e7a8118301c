//! The scan that scores every row from the vectors as stored.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use geovec_kernels::dot_products;
use rayon::prelude::*;

use super::Formula;
use super::pass::Pass;
use crate::candidates::{GROUP, set_bits};
use crate::direction::cosine;
use crate::{Result, Searcher};

/// These rows stay in the cache while every probe goes by.
const ROWS: usize = 3 * GROUP;

/// One number for each row of a stretch.
type Line = [f32; ROWS];

pub(super) fn scan(pass: &Pass<'_>) -> Result<()> {
    let Pass { searcher, top, probes, .. } = pass;
    let new_table = || vec![[0.0; ROWS]; probes.len() / searcher.model.dim()];
    let stretches = (0..top.rows).into_par_iter().step_by(ROWS);
    stretches.with_min_len(4).try_for_each_init(new_table, |table, first| {
        let allowed: [u32; ROWS / GROUP] = std::array::from_fn(|i| top.allowed(first + i * GROUP));
        if allowed == [0; _] {
            return Ok(());
        }
        let rows = first..top.rows.min(first + ROWS);
        let norms = fill_table(searcher, probes, rows, table)?;
        dispatch!(searcher.level.level(), simd => score(simd, pass, first, allowed, table, &norms));
        Ok(())
    })
}

impl Searcher<'_> {
    /// The cosine of every row with `unit`.
    pub(crate) fn all_cosines(&self, unit: &[f32]) -> Result<Vec<f32>> {
        let mut cosines = vec![0.0; self.model.len()];
        cosines.par_chunks_mut(ROWS).enumerate().try_for_each(|(index, cosines)| {
            let mut table = [[0.0; ROWS]];
            fill_table(self, unit, index * ROWS..index * ROWS + cosines.len(), &mut table)?;
            cosines.copy_from_slice(&table[0][..cosines.len()]);
            Result::<()>::Ok(())
        })?;
        Ok(cosines)
    }
}

/// Fills a line of `table` for each probe with its cosines to `rows`, and returns their lengths.
fn fill_table(
    searcher: &Searcher<'_>,
    probes: &[f32],
    rows: Range<usize>,
    table: &mut [Line],
) -> Result<Line> {
    let Searcher { model, level, .. } = *searcher;
    let mut norms = [0.0; ROWS];
    norms[..rows.len()].copy_from_slice(&model.norms()?[rows.clone()]);
    dot_products(level, model.dim(), probes, model.rows(rows)?, table.as_flattened_mut(), ROWS);
    dispatch!(level.level(), _ => divide_by_norms(table, &norms));
    Ok(norms)
}

#[inline(always)]
fn divide_by_norms(table: &mut [Line], norms: &Line) {
    for line in table {
        for row in 0..ROWS {
            line[row] = cosine(line[row], norms[row]);
        }
    }
}

#[inline(always)]
fn score<S: Simd>(
    simd: S,
    pass: &Pass<'_>,
    first: usize,
    allowed: [u32; ROWS / GROUP],
    table: &[Line],
    norms: &Line,
) {
    let mut scores = [0.0; ROWS];
    for (question, task) in pass.tasks.iter().enumerate() {
        let [a, b, c] = task.probes;
        let lines = [&table[a as usize], &table[b as usize], &table[c as usize], norms];
        // Each arm is compiled with its formula known, which keeps the choice out of the loop.
        let highest = match task.formula {
            formula @ Formula::Add { .. } => score_line(simd, formula, lines, &mut scores),
            formula @ Formula::Multiply => score_line(simd, formula, lines, &mut scores),
            formula @ Formula::Cosine => score_line(simd, formula, lines, &mut scores),
            formula => score_line(simd, formula, lines, &mut scores),
        };
        let floor = pass.best.floor(question);
        if highest.simd_ge(floor).all_false() {
            continue;
        }
        for (group, scores) in scores.as_chunks::<GROUP>().0.iter().enumerate() {
            let mut reach = 0;
            for (i, scores) in scores.chunks_exact(S::f32s::LEN).enumerate() {
                let bits = S::f32s::from_slice(simd, scores).simd_ge(floor).to_bitmask();
                reach |= (bits as u32) << (i * S::f32s::LEN);
            }
            for row in set_bits(reach & allowed[group]) {
                pass.offer(question, first + group * GROUP + row, scores[row]);
            }
        }
    }
}

/// Fills `scores`, and returns the highest in each lane.
#[inline(always)]
fn score_line<S: Simd>(
    simd: S,
    formula: Formula,
    [a, b, c, norms]: [&Line; 4],
    scores: &mut Line,
) -> S::f32s {
    let lanes = S::f32s::LEN;
    let mut highest = S::f32s::splat(simd, f32::NEG_INFINITY);
    for step in 0..ROWS / lanes {
        let at = step * lanes..(step + 1) * lanes;
        let cosines = [
            S::f32s::from_slice(simd, &a[at.clone()]),
            S::f32s::from_slice(simd, &b[at.clone()]),
            S::f32s::from_slice(simd, &c[at.clone()]),
        ];
        let score = formula.apply::<S>(cosines, S::f32s::from_slice(simd, &norms[at.clone()]));
        score.store_slice(&mut scores[at]);
        highest = highest.max(score);
    }
    highest
}
