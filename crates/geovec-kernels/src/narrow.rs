//! Unit vectors at one byte a number, for finding the few rows that are worth an exact score.
//!
//! A scan of them moves a quarter of the bytes of an `f32` scan, and multiplies four times as many
//! numbers in an instruction. Each vector keeps the length of its rounding error, so every
//! estimated dot product comes with a bound that it cannot break.

mod encode;
mod screen;

pub use encode::{NarrowProbes, encode_block};
pub use screen::{Estimate, Listener, screen};

/// The rows in a block.
pub const BLOCK_ROWS: usize = 32;

/// Products are summed in 16 bits over a segment of at most this many pairs of dimensions.
const SEGMENT_PAIRS: usize = 64;

/// One pair of dimensions for each row of a block, or the same number of bytes of other data.
pub type Line = [u8; 2 * BLOCK_ROWS];

/// After its codes, a block has an `f32` scale for each row, and then an `f32` error.
const FACTOR_LINES: usize = 2 * size_of::<f32>() * BLOCK_ROWS / size_of::<Line>();

/// The size of a block of rows of `dim` numbers.
pub fn block_lines(dim: usize) -> usize {
    dim.div_ceil(2) + FACTOR_LINES
}

/// The pairs in each segment: as few segments as possible, all about as long.
fn segment_pairs(dim: usize) -> usize {
    let pairs = dim.div_ceil(2);
    pairs.div_ceil(pairs.div_ceil(SEGMENT_PAIRS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SimdLevel;

    struct Record(f32, Vec<(usize, usize, Estimate)>);

    impl Listener for Record {
        fn floor(&self, _: usize) -> f32 {
            self.0
        }

        fn reached(&mut self, probe: usize, row: usize, estimate: Estimate) {
            self.1.push((probe, row, estimate));
        }
    }

    fn dot(a: &[f32], b: &[f32]) -> f64 {
        a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
    }

    /// Random rows, and those that strain the sums: constant, one-hot, paired and zero.
    fn rows(rng: &mut fastrand::Rng, count: usize, dim: usize) -> Vec<f32> {
        let value = |at: usize| match (at / dim, at % dim) {
            (0, _) | (2, 0) | (3, 0 | 1) => 3.0,
            (1, _) | (4, 0 | 1) => -0.01,
            (2..=5, _) => 0.0,
            _ => rng.f32() - 0.5,
        };
        (0..count * dim).map(value).collect()
    }

    #[test]
    fn every_estimate_is_close_and_within_its_bound_at_every_level() {
        let mut rng = fastrand::Rng::with_seed(2);
        for level in SimdLevel::available() {
            for (dim, count) in [(1, 7), (2, 8), (17, 9), (128, 10), (300, 11), (1001, 12)] {
                let rows = rows(&mut rng, 29, dim);
                let norms: Vec<_> =
                    rows.chunks(dim).map(|row| dot(row, row).sqrt() as f32).collect();
                let units: Vec<Vec<f32>> = (rows.chunks(dim).zip(&norms))
                    .map(|(row, norm)| row.iter().map(|x| x / norm.max(1e-9)).collect())
                    .collect();
                let mut block = vec![[0; _]; block_lines(dim)];
                encode_block(level, dim, &rows, &norms, &mut block);
                let mut probes = NarrowProbes::new(dim);
                units[..count].iter().for_each(|unit| probes.push(level, unit));

                let mut all = Record(f32::NEG_INFINITY, Vec::new());
                screen(level, &block, (1 << 29) - 1, &probes, &mut all);
                assert_eq!(all.1.len(), 29 * count);
                for &(probe, row, Estimate { value, at_most }) in &all.1 {
                    let error = (dot(&units[probe], &units[row]) - f64::from(value)).abs();
                    assert!(error <= f64::from(at_most - value) && at_most - value < 0.15);
                }
                let mut some = Record(0.2, Vec::new());
                screen(level, &block, 0xFFF0, &probes, &mut some);
                all.1.retain(|(_, row, estimate)| (4..16).contains(row) && estimate.at_most >= 0.2);
                assert_eq!(some.1, all.1);
            }
        }
    }
}
