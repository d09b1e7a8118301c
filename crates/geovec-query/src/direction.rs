//! Vectors of unit length. Sums are in `f64`, where no `f32` overflows or vanishes.

use geovec_core::length;

/// What is left of a sum, as a share of its terms, when they cancel but for rounding.
const ROUNDING: f64 = 1e-6;

/// A vector as its direction and length.
#[derive(Debug, Clone)]
pub(crate) struct Direction {
    pub(crate) unit: Vec<f32>,
    pub(crate) length: f64,
}

impl Direction {
    /// That of `vector`, unless it is zero.
    pub(crate) fn of(vector: &[f32]) -> Option<Self> {
        Self::of_sum(&[(vector, 1.0)])
    }

    /// That of a weighted sum of vectors, unless they cancel.
    pub(crate) fn of_sum(terms: &[(&[f32], f64)]) -> Option<Self> {
        let mut sum = vec![0.0; terms.first()?.0.len()];
        let mut size = 0.0;
        for &(vector, weight) in terms {
            sum.iter_mut().zip(vector).for_each(|(sum, &x)| *sum += weight * f64::from(x));
            size += weight.abs() * length(vector);
        }
        let length = length(&sum);
        let scale = length.recip();
        let unit = || sum.iter().map(|x| (x * scale) as f32).collect();
        (length > ROUNDING * size).then(|| Self { unit: unit(), length })
    }

    /// That of a weighted sum of vectors, each first scaled to unit length.
    pub(crate) fn of_unit_sum(terms: &[(&[f32], f64)]) -> Option<Self> {
        let scaled = terms.iter().filter_map(|&(vector, weight)| {
            let length = length(vector);
            (length > 0.0).then_some((vector, weight / length))
        });
        Self::of_sum(&scaled.collect::<Vec<_>>())
    }
}

/// `vector` at unit length; zero stays zero.
pub(crate) fn unit_or_zero(vector: &[f32]) -> Vec<f32> {
    Direction::of(vector).map_or_else(|| vector.to_vec(), |direction| direction.unit)
}

/// The cosine, from a unit vector's dot product with a vector of length `norm`; 0 for a zero vector.
#[inline(always)]
pub(crate) fn cosine(dot: f32, norm: f32) -> f32 {
    // Adding zero turns -0 into 0, so that equal scores have equal bits.
    (dot / if norm > 0.0 { norm } else { 1.0 }).clamp(-1.0, 1.0) + 0.0
}
