use std::array;

use fearless_simd::{dispatch, f32x16, i16x32, i32x16, prelude::*, u8x64, u16x32, u32x16};

use super::{BLOCK_ROWS, Line, NarrowProbes, segment_pairs};
use crate::SimdLevel;
use crate::training::prefetch;

/// With more probes at once, AVX2 runs out of registers.
const TILE_PROBES: usize = 4;
/// How far ahead a scan asks for memory.
const FETCH_LINES: usize = 48;

/// What is known of the dot product of a probe and a row, both at unit length.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// Its likeliest value.
    pub value: f32,
    /// A bound on it, and on what [`dot`](crate::dot) would make of it.
    pub at_most: f32,
}

/// Receives the rows that [`screen`] cannot rule out.
pub trait Listener {
    /// The lowest dot product that is still of interest for `probe`.
    fn floor(&self, probe: usize) -> f32;

    /// The `row` of the block may reach the floor of `probe`.
    fn reached(&mut self, probe: usize, row: usize, estimate: Estimate);
}

/// Tests each probe against the rows of `block` that have a bit in `rows`.
///
/// # Panics
/// If the block was encoded for another dimension.
pub fn screen(
    level: SimdLevel,
    block: &[Line],
    rows: u32,
    probes: &NarrowProbes,
    listener: &mut impl Listener,
) {
    assert_eq!(block.len(), super::block_lines(probes.dim), "the block has the probes' dimension");
    dispatch!(level.level(), simd => screen_all(simd, block, rows, probes, listener));
}

#[inline(always)]
fn screen_all<S: Simd>(
    simd: S,
    block: &[Line],
    rows: u32,
    probes: &NarrowProbes,
    listener: &mut impl Listener,
) {
    let (lines, tail) = block.split_at(probes.dim.div_ceil(2));
    let factors: [f32x16<S>; 4] = array::from_fn(|i| u8x64::from_slice(simd, &tail[i]).bitcast());
    let count = probes.factors.len();
    let lone = count % TILE_PROBES;
    for probe in 0..lone {
        let [sums] = products::<S, 1>(simd, lines, probes, probe);
        report(sums, &factors, rows, probes, probe, listener);
    }
    for first in (lone..count).step_by(TILE_PROBES) {
        let sums = products::<S, TILE_PROBES>(simd, lines, probes, first);
        for (probe, sums) in (first..).zip(sums) {
            report(sums, &factors, rows, probes, probe, listener);
        }
    }
}

/// The dot products of the codes of `P` probes from `first` with those of each row.
#[inline(always)]
fn products<S: Simd, const P: usize>(
    simd: S,
    lines: &[Line],
    probes: &NarrowProbes,
    first: usize,
) -> [[i32x16<S>; 2]; P] {
    let length = segment_pairs(probes.dim);
    let segments = lines.len().div_ceil(length);
    let mut totals = [[i32x16::splat(simd, 0); 2]; P];
    for (segment, part) in lines.chunks(length).enumerate() {
        let mut pairs: [&[u32]; P] = [&[]; P];
        let mut sums = [i16x32::splat(simd, 0); P];
        for p in 0..P {
            pairs[p] = &probes.pairs[(first + p) * lines.len() + segment * length..][..part.len()];
            sums[p] = i16x32::splat(simd, probes.starts[(first + p) * segments + segment]);
        }
        // The sums may wrap on the way, since each ends within 16 bits.
        for step in 0..part.len() {
            if P == 1 {
                prefetch(part.as_ptr().wrapping_add(step + FETCH_LINES));
            }
            let codes = u8x64::from_slice(simd, &part[step]);
            for p in 0..P {
                sums[p] +=
                    multiply_pairs(simd, codes, u32x16::splat(simd, pairs[p][step]).bitcast());
            }
        }
        for p in 0..P {
            let (low, high) = sums[p].widen();
            totals[p] = [totals[p][0] + low, totals[p][1] + high];
        }
    }
    totals
}

#[inline(always)]
fn report<S: Simd>(
    sums: [i32x16<S>; 2],
    row_factors: &[f32x16<S>; 4],
    rows: u32,
    probes: &NarrowProbes,
    probe: usize,
    listener: &mut impl Listener,
) {
    let (factors, floor) = (probes.factors[probe], listener.floor(probe));
    for (half, sums) in sums.into_iter().enumerate() {
        let (scales, errors) = (row_factors[half], row_factors[2 + half]);
        let values = sums.to_float::<f32x16<S>>() * scales * factors.scale;
        // With rounding errors r and p, the product of unit vectors is off by at most r + p + r p.
        let bounds = errors.mul_add(1.0 + factors.error, values + factors.error);
        let reach = bounds.simd_ge(floor);
        if reach.any_true() {
            let first = half * BLOCK_ROWS / 2;
            let mut bits = reach.to_bitmask() as u32 & (rows >> first);
            while bits != 0 {
                let lane = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let estimate = Estimate { value: values[lane], at_most: bounds[lane] };
                listener.reached(probe, first + lane, estimate);
            }
        }
    }
}

/// Multiplies unsigned bytes by signed ones, and adds each neighbouring pair of products.
#[inline(always)]
fn multiply_pairs<S: Simd>(simd: S, unsigned: u8x64<S>, signed: u8x64<S>) -> i16x32<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(products) = x86::multiply_pairs(simd, unsigned, signed) {
        return products;
    }
    let (unsigned, signed): (u16x32<S>, i16x32<S>) = (unsigned.bitcast(), signed.bitcast());
    let even: i16x32<S> = (unsigned & u16x32::splat(simd, 0xFF)).bitcast();
    let odd: i16x32<S> = (unsigned >> 8).bitcast();
    even * ((signed << 8) >> 8) + odd * (signed >> 8)
}

/// x86 does that in one instruction, for which fearless_simd has no portable name.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256i, __m512i, _mm256_maddubs_epi16, _mm512_maddubs_epi16};

    use fearless_simd::{i16x16, i16x32, kernel, prelude::*, u8x64};

    kernel!(
        #[inline(always)]
        fn with_avx512(token: Avx512, unsigned: __m512i, signed: __m512i) -> __m512i {
            _mm512_maddubs_epi16(unsigned, signed)
        }
    );
    kernel!(
        #[inline(always)]
        fn with_avx2(token: Avx2, unsigned: __m256i, signed: __m256i) -> __m256i {
            _mm256_maddubs_epi16(unsigned, signed)
        }
    );

    #[inline(always)]
    pub(super) fn multiply_pairs<S: Simd>(simd: S, a: u8x64<S>, b: u8x64<S>) -> Option<i16x32<S>> {
        if let Some(avx512) = simd.level().as_avx512() {
            return Some(with_avx512(avx512, a.into(), b.into()).simd_into(simd));
        }
        let avx2 = simd.level().as_avx2()?;
        let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
        let low: i16x16<S> = with_avx2(avx2, a_low.into(), b_low.into()).simd_into(simd);
        let high: i16x16<S> = with_avx2(avx2, a_high.into(), b_high.into()).simd_into(simd);
        Some(low.combine(high))
    }
}
