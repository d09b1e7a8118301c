//! The solver for data that is large both ways: linfa-reduction's LOBPCG.

use linfa::DatasetBase;
use linfa::traits::Fit;
use ndarray::{Array1, ArrayView2, Axis};

use super::{Axes, centred};

/// Up to this size of Gram matrix the dense solver takes seconds at most.
const LARGEST_DENSE_SIDE: usize = 1000;
/// LOBPCG is unreliable unless the problem is this many times the size of its answer.
const SIDE_PER_COMPONENT: usize = 5;
/// The most that an axis may miss being an eigenvector by, as a share of its eigenvalue.
const TOLERANCE: f64 = 1e-6;

pub(super) fn suits(data: ArrayView2<'_, f32>, count: usize) -> bool {
    let side = data.nrows().min(data.ncols());
    side > LARGEST_DENSE_SIDE && side >= SIDE_PER_COMPONENT * count
}

/// None unless the answer checks out: linfa does not say when it has failed to converge.
pub(super) fn axes(
    data: ArrayView2<'_, f32>,
    mean: &Array1<f64>,
    total_squares: f64,
    count: usize,
) -> Option<Axes> {
    // linfa's tolerance is absolute, so the data is brought to one size.
    let scaled = centred(data, mean) / total_squares.sqrt();
    let fitted = linfa_reduction::Pca::params(count).fit(&DatasetBase::from(scaled.view())).ok()?;
    let directions = fitted.components().clone();
    let squares = fitted.singular_values().mapv(|value| value * value);

    let images = directions.dot(&scaled.t()).dot(&scaled);
    let misses = images - &directions * &squares.view().insert_axis(Axis(1));
    let mut checks = misses.outer_iter().zip(&squares);
    let converged = checks.all(|(miss, square)| miss.dot(&miss).sqrt() <= TOLERANCE * square);
    (converged && squares.len() == count)
        .then(|| Axes { directions, squares: squares * total_squares })
}
