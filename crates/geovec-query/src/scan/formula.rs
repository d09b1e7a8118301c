use fearless_simd::prelude::*;

/// gensim's guard against dividing by zero.
const MULTIPLY_EPSILON: f32 = 1e-6;
/// Below this squared relative distance, cosines are too coarse to give the direction of y - B.
const CLOSE_TO_B: f32 = 1e-2;
/// In place of the score of such a row, which must be worked out from the vectors.
pub(super) const UNSETTLED: f32 = f32::INFINITY;

/// A row's score, from its cosines with the probes A, B and C.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Formula {
    /// The cosine with A.
    Cosine,
    /// 3CosAdd; `scale` is 1 / |B - A + C|.
    Add { scale: f32 },
    /// 3CosMul.
    Multiply,
    /// cos(C - A, y - B). The shares are |A| and |C| over |C - A|; `step_with_b` is cos(C - A, B).
    PairDirection { share_a: f32, share_c: f32, length_b: f32, step_with_b: f32 },
}

impl Formula {
    /// The scores of a register of rows, whose lengths are `norms`.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, [a, b, c]: [S::f32s; 3], norms: S::f32s) -> S::f32s {
        let simd = a.token();
        match self {
            Self::Cosine => a,
            Self::Add { scale } => (b - a + c) * scale,
            Self::Multiply => (b + 1.0) * (c + 1.0) / ((a + 1.0) * 2.0 + 4.0 * MULTIPLY_EPSILON),
            Self::PairDirection { share_a, share_c, length_b, step_with_b } => {
                // Lengths are taken relative to the longer of y and B, so no square overflows.
                let scale = norms.max(length_b.max(f32::MIN_POSITIVE)).recip();
                let (length_y, length_b) = (norms * scale, scale * length_b);
                let along = length_y * (c * share_c - a * share_a) - length_b * step_with_b;
                let gap = length_y - length_b;
                let squared = gap * gap - length_y * length_b * (b - 1.0) * 2.0;
                let score = (along / squared.sqrt()).max(-1.0).min(1.0);
                squared.simd_gt(CLOSE_TO_B).select(score, S::f32s::splat(simd, UNSETTLED))
            }
        }
    }
}
