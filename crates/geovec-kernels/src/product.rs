use std::array;

use fearless_simd::{dispatch, prelude::*};

use crate::SimdLevel;
use crate::training::prefetch;

/// A tile of 4 by 3 sums and its operands fill the sixteen registers of AVX2.
const TILE_LEFT: usize = 4;
const TILE_RIGHT: usize = 3;
const FLOATS_PER_CACHE_LINE: usize = 16;

/// The dot product of two vectors, with the same bits as [`dot_products`] gives.
///
/// # Panics
/// If their lengths differ.
pub fn dot(level: SimdLevel, a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len(), "the vectors have one length");
    dispatch!(level.level(), simd => tile::<_, 1, 1, false>(simd, [a], [b])[0][0])
}

/// The matrix product of `left` and the transpose of `right`, both rows of `dim` numbers.
///
/// The product of left row `i` and right row `j` goes to `out[i * stride + j]`. Its bits depend on
/// those two rows and the level alone. It runs on one thread, and is fastest when `right` is about
/// a hundred rows, which then stay in the cache.
///
/// # Panics
/// If `dim` is 0, or `out` is too short.
pub fn dot_products(
    level: SimdLevel,
    dim: usize,
    left: &[f32],
    right: &[f32],
    out: &mut [f32],
    stride: usize,
) {
    dispatch!(level.level(), simd => all_bands(simd, dim, left, right, out, stride));
}

#[inline(always)]
fn all_bands<S: Simd>(
    simd: S,
    dim: usize,
    left: &[f32],
    right: &[f32],
    out: &mut [f32],
    stride: usize,
) {
    for (index, left) in left.chunks(TILE_LEFT * dim).enumerate() {
        let out = &mut out[index * TILE_LEFT * stride..];
        // The first band, or a lone one, is the one that waits for memory.
        match left.len() / dim {
            1 => band::<S, 1, true>(simd, dim, left, right, out, stride),
            2 => band::<S, 2, true>(simd, dim, left, right, out, stride),
            3 => band::<S, 3, true>(simd, dim, left, right, out, stride),
            _ if index == 0 => band::<S, TILE_LEFT, true>(simd, dim, left, right, out, stride),
            _ => band::<S, TILE_LEFT, false>(simd, dim, left, right, out, stride),
        }
    }
}

/// `L` left rows against every right row.
#[inline(always)]
fn band<S: Simd, const L: usize, const FETCH: bool>(
    simd: S,
    dim: usize,
    left: &[f32],
    right: &[f32],
    out: &mut [f32],
    stride: usize,
) {
    let left: [&[f32]; L] = array::from_fn(|i| &left[i * dim..][..dim]);
    let rows = right.len() / dim;
    for first in (0..rows).step_by(TILE_RIGHT) {
        // Past the end, the last row is repeated.
        let at: [usize; TILE_RIGHT] = array::from_fn(|j| (first + j).min(rows - 1));
        let right = array::from_fn(|j| &right[at[j] * dim..][..dim]);
        let sums = tile::<S, L, TILE_RIGHT, FETCH>(simd, left, right);
        for (i, sums) in sums.iter().enumerate() {
            for (row, sum) in at.iter().zip(sums) {
                out[i * stride + row] = *sum;
            }
        }
    }
}

#[inline(always)]
fn tile<'a, S: Simd, const L: usize, const R: usize, const FETCH: bool>(
    simd: S,
    mut left: [&'a [f32]; L],
    mut right: [&'a [f32]; R],
) -> [[f32; R]; L] {
    let (dim, lanes) = (left[0].len(), S::f32s::LEN);
    let mut totals = [[0.0; R]; L];
    if dim < lanes {
        for i in 0..L {
            for j in 0..R {
                totals[i][j] = left[i].iter().zip(right[j]).map(|(a, b)| a * b).sum();
            }
        }
        return totals;
    }
    // One length for all lets the compiler drop the bounds checks.
    for row in left.iter_mut().chain(&mut right) {
        *row = &row[..dim];
    }

    let zero = S::f32s::splat(simd, 0.0);
    let mut sums = [[zero; R]; L];
    let mut columns = [zero; R];
    let next_tile = right[0].as_ptr().wrapping_add(R * dim);
    for step in 0..dim / lanes {
        let at = step * lanes;
        if FETCH {
            for line in 0..(R * lanes).div_ceil(FLOATS_PER_CACHE_LINE) {
                prefetch(next_tile.wrapping_add(R * at + line * FLOATS_PER_CACHE_LINE));
            }
        }
        for j in 0..R {
            columns[j] = S::f32s::from_slice(simd, &right[j][at..at + lanes]);
        }
        accumulate(simd, &mut sums, &left, at, &columns);
    }
    if dim % lanes != 0 {
        // The last register overlaps the one before it; lanes already summed are zeroed.
        let fresh = S::mask32s::from_bitmask(simd, u64::MAX << (lanes - dim % lanes));
        for j in 0..R {
            columns[j] = fresh.select(S::f32s::from_slice(simd, &right[j][dim - lanes..]), zero);
        }
        accumulate(simd, &mut sums, &left, dim - lanes, &columns);
    }
    for i in 0..L {
        for j in 0..R {
            totals[i][j] = sums[i][j].reduce_sum();
        }
    }
    totals
}

#[inline(always)]
fn accumulate<S: Simd, const L: usize, const R: usize>(
    simd: S,
    sums: &mut [[S::f32s; R]; L],
    left: &[&[f32]; L],
    at: usize,
    columns: &[S::f32s; R],
) {
    for i in 0..L {
        let row = S::f32s::from_slice(simd, &left[i][at..at + S::f32s::LEN]);
        for j in 0..R {
            sums[i][j] = row.mul_add(columns[j], sums[i][j]);
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn every_level_and_shape_matches_scalar_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(1);
        for level in SimdLevel::available() {
            for dim in (1..=35).chain([300]) {
                let (m, n) = (rng.usize(1..=11), rng.usize(0..=8));
                let [left, right] =
                    [m, n].map(|rows| (0..rows * dim).map(|_| rng.f32() - 0.3).collect::<Vec<_>>());
                let stride = n + 2;
                let mut out = vec![9.0; m * stride];
                dot_products(level, dim, &left, &right, &mut out, stride);
                for (a, out) in left.chunks(dim).zip(out.chunks(stride)) {
                    for (b, &found) in right.chunks(dim).zip(out) {
                        let sum: f64 = a.iter().zip(b).map(|(&a, &b)| a as f64 * b as f64).sum();
                        assert_abs_diff_eq!(found, sum as f32, epsilon = 1e-5);
                        assert_eq!(found, dot(level, a, b));
                    }
                    assert_eq!(out[n..], [9.0; 2]);
                }
            }
        }
    }
}
