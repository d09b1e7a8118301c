//! The scan that screens a one-byte copy of the model, and scores only the rows it cannot rule out.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use fearless_simd::{dispatch, prelude::*};
use geovec_core::Pages;
use geovec_kernels::dot;
use geovec_kernels::narrow::{self, BLOCK_ROWS, Estimate, Line, Listener, NarrowProbes};
use rayon::prelude::*;

use super::pass::Pass;
use super::{Formula, Question};
use crate::direction::cosine;
use crate::{Result, Searcher};

/// A full scan for this many probes takes about twice as long as for one.
const PROBES_PER_SCAN: usize = 24;
/// The copy is made once full scans would have cost this many times one, about its own price.
const SCANS_PER_COPY: usize = 4;
/// Screening pays only if it can rule out nearly all rows.
const LEAST_ROWS_PER_ANSWER: usize = 256;
/// A narrow product takes about a third of the time of a full one.
const NARROW_PER_FULL_PRODUCT: usize = 3;
/// Three cosines that nearly cancel have more rounding error than the bounds allow for.
const LARGEST_ADD_SCALE: f32 = 100.0;
/// No question keeps more rows than this in doubt.
const MOST_DOUBTS: usize = 2048;

/// The narrow copy of a model, made when the questions asked have been worth it.
#[derive(Debug, Default)]
pub(crate) struct NarrowCopy {
    blocks: OnceLock<Pages<Line>>,
    /// Rows scanned in full that the copy would have spared.
    rows_scanned: AtomicUsize,
}

impl Searcher<'_> {
    /// Makes the one-byte copy of the model now, a quarter of its size, which speeds up every later
    /// search. Otherwise it is made after the first few questions. Answers are the same either way.
    pub fn prepare(&self) -> Result<()> {
        if self.narrow.blocks.get().is_some() {
            return Ok(());
        }
        let (model, level, dim) = (self.model, self.level, self.model.dim());
        let block_lines = narrow::block_lines(dim);
        let mut blocks = Pages::zeroed(model.len().div_ceil(BLOCK_ROWS) * block_lines)?;
        blocks.par_chunks_mut(block_lines).enumerate().try_for_each(|(index, block)| {
            let rows = index * BLOCK_ROWS..model.len().min((index + 1) * BLOCK_ROWS);
            narrow::encode_block(
                level,
                dim,
                model.rows(rows.clone())?,
                &model.norms()?[rows],
                block,
            );
            Result::<()>::Ok(())
        })?;
        // Waiting for another thread's copy inside a rayon pool could deadlock, so both are made.
        let _ = self.narrow.blocks.set(blocks);
        Ok(())
    }
}

/// The narrow copy, if it is the faster way through `pass`.
pub(super) fn copy_for<'a>(pass: &Pass<'a>) -> Result<Option<&'a [Line]>> {
    let Pass { searcher, top, tasks, .. } = pass;
    let probes = pass.probes.len() / searcher.model.dim();
    let is_linear = |formula| match formula {
        Formula::Cosine => true,
        Formula::Add { scale } => scale <= LARGEST_ADD_SCALE,
        _ => false,
    };
    let suits = tasks.iter().all(|task| is_linear(task.formula))
        && tasks.len() <= NARROW_PER_FULL_PRODUCT * probes
        && top.k < top.rows / LEAST_ROWS_PER_ANSWER;
    if !suits {
        return Ok(None);
    }
    let cost = top.rows * (1 + probes / PROBES_PER_SCAN);
    let scanned = searcher.narrow.rows_scanned.fetch_add(cost, Relaxed).saturating_add(cost);
    if scanned > SCANS_PER_COPY * searcher.model.len() {
        searcher.prepare()?;
    }
    Ok(searcher.narrow.blocks.get().map(|blocks| &blocks[..]))
}

/// The state of one narrow scan, shared by its threads.
struct Scan<'a> {
    pass: &'a Pass<'a>,
    values: &'a [f32],
    norms: &'a [f32],
    /// For each question, how far a score can be above the cosine that is screened, by rounding.
    slack: Vec<f32>,
    /// For each question, rows that will probably be ruled out later, with their bounds.
    doubts: Vec<Mutex<Vec<(f32, u32)>>>,
}

pub(super) fn scan(pass: &Pass<'_>, blocks: &[Line]) -> Result<()> {
    let Searcher { model, level, .. } = *pass.searcher;
    let mut probes = NarrowProbes::new(model.dim());
    let mut slack = Vec::new();
    for question in pass.questions {
        match question {
            Question::Near { unit, .. } => {
                probes.push(level, unit);
                slack.push(0.0);
            }
            Question::Analogy { words, .. } => {
                let Some(target) = pass.searcher.analogy_target(*words)? else {
                    return super::full::scan(pass);
                };
                probes.push(level, &target.unit);
                slack.push(3.0 * (model.dim() + 16) as f32 * f32::EPSILON / target.length as f32);
            }
        }
    }
    let doubts = pass.tasks.iter().map(|_| Mutex::default()).collect();
    let scan = Scan { pass, values: model.values()?, norms: model.norms()?, slack, doubts };

    let blocks = blocks.par_chunks(narrow::block_lines(model.dim()));
    blocks.take(pass.top.rows.div_ceil(BLOCK_ROWS)).enumerate().for_each(|(index, block)| {
        let first = index * BLOCK_ROWS;
        let rows = pass.top.allowed(first);
        if rows != 0 {
            narrow::screen(level, block, rows, &probes, &mut Block { scan: &scan, first });
        }
    });
    scan.doubts.par_iter().enumerate().for_each(|(question, doubts)| {
        scan.settle(question, &mut doubts.lock().unwrap_or_else(PoisonError::into_inner));
    });
    Ok(())
}

impl Scan<'_> {
    #[inline(always)]
    fn floor(&self, question: usize) -> f32 {
        self.pass.best.floor(question) - self.slack[question]
    }

    /// Scores the rows in doubt that may still reach the floor, likeliest first.
    fn settle(&self, question: usize, doubts: &mut Vec<(f32, u32)>) {
        self.forget_ruled_out(question, doubts);
        doubts.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for (_, row) in doubts.drain(..).take_while(|doubt| doubt.0 >= self.floor(question)) {
            self.score(question, row as usize);
        }
    }

    fn forget_ruled_out(&self, question: usize, doubts: &mut Vec<(f32, u32)>) {
        let floor = self.floor(question);
        doubts.retain(|&(at_most, _)| at_most >= floor);
    }

    /// Offers a row with the very score that a full scan gives it.
    fn score(&self, question: usize, row: usize) {
        let (task, level) = (self.pass.tasks[question], self.pass.searcher.level);
        let dim = self.pass.searcher.model.dim();
        let (vector, norm) = (&self.values[row * dim..][..dim], self.norms[row]);
        let cosine_with = |probe: u32| {
            cosine(dot(level, &self.pass.probes[probe as usize * dim..][..dim], vector), norm)
        };
        let score = if let Formula::Cosine = task.formula {
            cosine_with(task.probes[0])
        } else {
            let cosines = task.probes.map(cosine_with);
            dispatch!(level.level(), simd => score_one(simd, task.formula, cosines, norm))
        };
        self.pass.offer(question, row, score);
    }
}

#[inline(always)]
fn score_one<S: Simd>(simd: S, formula: Formula, cosines: [f32; 3], norm: f32) -> f32 {
    let splat = |value| S::f32s::splat(simd, value);
    formula.apply::<S>(cosines.map(splat), splat(norm)).as_slice()[0]
}

struct Block<'a> {
    scan: &'a Scan<'a>,
    first: usize,
}

impl Listener for Block<'_> {
    #[inline(always)]
    fn floor(&self, question: usize) -> f32 {
        self.scan.floor(question)
    }

    #[inline(never)]
    fn reached(&mut self, question: usize, row: usize, estimate: Estimate) {
        let (scan, row) = (self.scan, self.first + row);
        // A likely answer is scored at once, to raise the floor. Fetching the others can wait.
        if estimate.value >= scan.floor(question) {
            return scan.score(question, row);
        }
        let mut doubts = scan.doubts[question].lock().unwrap_or_else(PoisonError::into_inner);
        doubts.push((estimate.at_most, row as u32));
        if doubts.len() == MOST_DOUBTS {
            scan.forget_ruled_out(question, &mut doubts);
            if doubts.len() > MOST_DOUBTS / 2 {
                scan.settle(question, &mut doubts);
            }
        }
    }
}
