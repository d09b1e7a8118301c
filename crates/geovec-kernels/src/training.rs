//! Building blocks for a trainer's inner loop.
//!
//! They are generic over the instruction set and always inlined: a trainer dispatches once for a
//! long stretch of work, and calls them inside. Each takes one vector and a few partners at once,
//! which shares its loads and stores among them and hides the latency of the sums.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, i32x4};

/// A cache line of a vector. Vectors are padded with zeros to whole lines.
pub type Line = [f32; 16];

/// The dot products of `anchor` with up to four partners; the other lanes are 0.
///
/// # Panics
/// If a partner is shorter than `anchor`.
#[inline(always)]
pub fn dots<S: Simd, const K: usize>(simd: S, anchor: &[Line], partners: [&[Line]; K]) -> f32x4<S> {
    const { assert!(K <= 4) };
    let partners = partners.map(
        #[inline(always)]
        |partner| &partner[..anchor.len()],
    );
    let mut sums = [f32x16::splat(simd, 0.0); K];
    for (at, line) in anchor.iter().enumerate() {
        let line = f32x16::load_array_ref(simd, line);
        for k in 0..K {
            sums[k] = f32x16::load_array_ref(simd, &partners[k][at]).mul_add(line, sums[k]);
        }
    }
    let mut folded = [f32x4::splat(simd, 0.0); 4];
    for k in 0..K {
        folded[k] = fold(sums[k]);
    }
    let [a, b, c, d] = transpose(folded);
    (a + b) + (c + d)
}

/// Adds `to_anchor[k]` times each partner to `anchor`, and `to_partners[k]` times `anchor` to each
/// partner, all from their old values. Returns the new squared length of `anchor`.
///
/// The vectors at `upcoming` are prefetched meanwhile.
///
/// # Panics
/// If a partner is shorter than `anchor`.
#[inline(always)]
pub fn exchange<S: Simd, const K: usize, const AHEAD: usize>(
    simd: S,
    anchor: &mut [Line],
    partners: [&mut [Line]; K],
    to_anchor: f32x4<S>,
    to_partners: f32x4<S>,
    upcoming: [*const Line; AHEAD],
) -> f32 {
    let partners = partners.map(
        #[inline(always)]
        |partner| &mut partner[..anchor.len()],
    );
    let mut squares = f32x16::splat(simd, 0.0);
    for (at, line) in anchor.iter_mut().enumerate() {
        let old = f32x16::load_array_ref(simd, line);
        let mut new = old;
        for k in 0..K {
            let partner = f32x16::load_array_ref(simd, &partners[k][at]);
            new = partner.mul_add(to_anchor[k], new);
            old.mul_add(to_partners[k], partner).store_array(&mut partners[k][at]);
        }
        new.store_array(line);
        squares = new.mul_add(new, squares);
        for vector in upcoming {
            prefetch(vector.wrapping_add(at));
        }
    }
    fold(squares).reduce_sum()
}

/// Turns four rows into four columns.
#[inline(always)]
pub fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) =
        (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}

/// e to the `x`, for `x` up to 0, within 2e-6 relative; it stays at e^-60 below -60.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x4<S>) -> f32x4<S> {
    let x = x.max(-60.0);
    let twos = (x * std::f32::consts::LOG2_E).round_ties_even();
    let rest = twos.mul_add(-std::f32::consts::LN_2, x);
    let mut series = rest.mul_add(1.0 / 720.0, 1.0 / 120.0);
    for coefficient in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    let exponent: i32x4<S> = twos.to_int();
    series * ((exponent + 127) << 23).bitcast::<f32x4<S>>()
}

#[inline(always)]
fn fold<S: Simd>(lanes: f32x16<S>) -> f32x4<S> {
    let (low, high) = lanes.split();
    let (low, high) = (low + high).split();
    low + high
}

/// Asks the processor to bring the cache line at `address` closer. Any address will do.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch neither faults nor changes memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
