use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};

use super::{BLOCK_ROWS, Line, segment_pairs};
use crate::SimdLevel;

/// Rows are stored as unsigned bytes, by adding this.
const ROW_OFFSET: i32 = 128;
const MAX_ROW_CODE: f32 = 127.0;
/// Two products with unsigned bytes must not saturate 16 bits: 2 * 255 * 64 < 2^15.
const MAX_PROBE_CODE: f32 = 64.0;
/// No segment of codes is longer than this before rounding, which adds at most sqrt(128) / 2. So
/// by Cauchy and Schwarz a segment's dot product fits in 16 bits: 181 * 181 < 2^15.
const MAX_SEGMENT_LENGTH: f32 = 175.0;
/// Shorter rows lose bits in `f32` arithmetic, and are always scored exactly.
const SHORTEST_ROW: f32 = 1e-30;
const LANES: usize = 16;

/// A unit vector is its codes times `scale`, give or take a vector no longer than `error`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Factors {
    pub(super) scale: f32,
    pub(super) error: f32,
}

/// Unit vectors to screen rows against.
#[derive(Debug, Clone)]
pub struct NarrowProbes {
    pub(super) dim: usize,
    /// For each probe and pair of dimensions, its two codes twice over, ready to broadcast.
    pub(super) pairs: Vec<u32>,
    /// For each probe and segment, what the rows' offset adds to the sum, negated.
    pub(super) starts: Vec<i16>,
    pub(super) factors: Vec<Factors>,
}

impl NarrowProbes {
    /// None yet.
    pub fn new(dim: usize) -> Self {
        Self { dim, pairs: Vec::new(), starts: Vec::new(), factors: Vec::new() }
    }

    /// Adds a vector whose length is at most 1.
    ///
    /// # Panics
    /// If it has another dimension.
    pub fn push(&mut self, level: SimdLevel, unit: &[f32]) {
        let mut coder = Coder::new(self.dim);
        let mut factors =
            dispatch!(level.level(), simd => coder.encode(simd, unit, 1.0, MAX_PROBE_CODE));
        // This covers the rounding of the errors themselves and of an `f32` dot product.
        factors.error += (self.dim + 16) as f32 * f32::EPSILON;
        self.factors.push(factors);
        let codes = &coder.codes[..self.dim.next_multiple_of(2)];
        let pair = |&[a, b]: &[i32; 2]| u32::from_le_bytes([a as u8, b as u8, a as u8, b as u8]);
        self.pairs.extend(codes.as_chunks().0.iter().map(pair));
        let start = |codes: &[i32]| (-ROW_OFFSET * codes.iter().sum::<i32>()) as i16;
        self.starts.extend(codes.chunks(2 * segment_pairs(self.dim)).map(start));
    }
}

/// Encodes up to [`BLOCK_ROWS`] rows of `dim` numbers, each divided by its length in `norms`.
///
/// # Panics
/// If `block` is not [`block_lines`](super::block_lines) long.
pub fn encode_block(level: SimdLevel, dim: usize, rows: &[f32], norms: &[f32], block: &mut [Line]) {
    assert_eq!(block.len(), super::block_lines(dim), "the block has the size for its dimension");
    let (lines, tail) = block.split_at_mut(dim.div_ceil(2));
    let (scales, errors) = tail.as_flattened_mut().as_chunks_mut().0.split_at_mut(BLOCK_ROWS);
    let mut coder = Coder::new(dim);
    let mut bytes = vec![0u8; coder.codes.len()];
    for (row, (vector, &norm)) in rows.chunks(dim).zip(norms).take(BLOCK_ROWS).enumerate() {
        let factors = dispatch!(level.level(), simd => {
            let factors = coder.encode(simd, vector, norm.max(SHORTEST_ROW).recip(), MAX_ROW_CODE);
            for (byte, code) in bytes.iter_mut().zip(&coder.codes) {
                *byte = (code + ROW_OFFSET) as u8;
            }
            factors
        });
        for (line, pair) in lines.iter_mut().zip(bytes.as_chunks::<2>().0) {
            line.as_chunks_mut().0[row] = *pair;
        }
        let is_too_short = norm > 0.0 && norm < SHORTEST_ROW;
        scales[row] = factors.scale.to_ne_bytes();
        errors[row] = if is_too_short { f32::INFINITY } else { factors.error }.to_ne_bytes();
    }
}

/// Room to encode one vector, padded with zeros to whole registers.
struct Coder {
    dim: usize,
    unit: Vec<f32>,
    codes: Vec<i32>,
}

impl Coder {
    fn new(dim: usize) -> Self {
        let padded = dim.next_multiple_of(LANES);
        Self { dim, unit: vec![0.0; padded], codes: vec![0; padded] }
    }

    /// Fills `codes` for `vector` times `to_unit`, as finely as the limits allow.
    #[inline(always)]
    fn encode<S: Simd>(&mut self, simd: S, vector: &[f32], to_unit: f32, max_code: f32) -> Factors {
        assert_eq!(vector.len(), self.dim, "the vector has the dimension given");
        for (unit, value) in self.unit.iter_mut().zip(vector) {
            *unit = value * to_unit;
        }
        let zero = f32x16::splat(simd, 0.0);
        let (mut largest, mut longest_squared) = (zero, 0.0f32);
        for segment in self.unit[..self.dim].chunks(2 * segment_pairs(self.dim)) {
            let (registers, rest) = segment.as_chunks::<LANES>();
            let mut squares = zero;
            for values in registers {
                let values = f32x16::from_slice(simd, values);
                squares = values.mul_add(values, squares);
            }
            let rest: f32 = rest.iter().map(|value| value * value).sum();
            longest_squared = longest_squared.max(squares.reduce_sum() + rest);
        }
        let registers = self.unit.as_chunks::<LANES>().0;
        for values in registers {
            largest = largest.max(f32x16::from_slice(simd, values).abs());
        }
        let scale = (largest.reduce_max() / max_code)
            .max(longest_squared.sqrt() / MAX_SEGMENT_LENGTH)
            .max(f32::EPSILON);

        let (to_code, mut squares) = (scale.recip(), zero);
        for (values, codes) in registers.iter().zip(self.codes.as_chunks_mut::<LANES>().0) {
            let values = f32x16::from_slice(simd, values);
            let rounded = (values * to_code).round_ties_even();
            rounded.to_int::<i32x16<S>>().store_slice(codes);
            let error = values - rounded * scale;
            squares = error.mul_add(error, squares);
        }
        Factors { scale, error: squares.reduce_sum().sqrt() }
    }
}
