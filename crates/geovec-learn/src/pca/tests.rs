use approx::assert_abs_diff_eq;
use ndarray::array;

use super::*;

/// Noise whose columns shrink from left to right, about a mean far from zero.
fn noise(rows: usize, columns: usize, seed: u64) -> Array2<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    Array2::from_shape_fn((rows, columns), |(_, column)| 3.0 + rng.f32() / (1 + column) as f32)
}

#[test]
fn wide_and_tall_data_match_scikit_learn() {
    let wide = array![
        [1.0, -2.0, 0.5, 7.0, 3.0],
        [0.0, 4.0, 1.5, -1.0, 2.0],
        [9.0, 1.0, 0.0, 2.0, 2.5],
        [1.5, -1.0, 0.25, 6.0, -3.0]
    ];
    let check = |data: ArrayView2<'_, f32>, ratios: [f64; 2], variance: f64, first: [f32; 2]| {
        let fitted = pca(data, 2).unwrap();
        assert_abs_diff_eq!(fitted.variance_ratios().to_vec()[..], ratios[..], epsilon = 1e-7);
        assert_abs_diff_eq!(fitted.variances()[0], variance, epsilon = 1e-6);
        let projected = fitted.project(data).unwrap();
        assert_abs_diff_eq!(projected.row(0).to_vec()[..], first[..], epsilon = 1e-5);
    };
    check(wide.view(), [0.4925173, 0.36960324], 22.6019265, [3.95003, 0.31891]);
    check(wide.t(), [0.57043177, 0.32167505], 22.2040566, [1.86227, 6.04168]);
}

#[test]
fn components_are_orthonormal_and_carry_their_variance_at_every_shape() {
    let shapes = [(2, 1, 1), (3, 300, 2), (10, 300, 3), (10, 5, 3), (7, 7, 6), (2500, 12, 12)];
    for (seed, (rows, columns, count)) in (0..).zip(shapes) {
        for scale in [1e-20, 1.0, 1e20] {
            let data = noise(rows, columns, seed) * scale;
            let fitted = pca(data.view(), count).unwrap();
            let products = fitted.components().dot(&fitted.components().t());
            assert!((products - Array2::<f64>::eye(count)).iter().all(|x| x.abs() < 1e-9));
            let spread =
                fitted.project(data.view()).unwrap().mapv(f64::from).var_axis(Axis(0), 1.0);
            assert!((spread / fitted.variances()).iter().all(|x| (x - 1.0).abs() < 1e-5));
            if count == columns.min(rows - 1) {
                assert_abs_diff_eq!(fitted.variance_ratios().sum(), 1.0, epsilon = 1e-9);
            }
        }
    }
}

#[test]
fn the_iterative_solver_agrees_with_the_dense_one() {
    for (rows, columns) in [(300, 80), (80, 300)] {
        let data = noise(rows, columns, 1);
        let (mean, total) = mean_and_squares(data.view());
        let exact = dense::axes(data.view(), &mean, 4).unwrap();
        let found = iterative::axes(data.view(), &mean, total, 4).unwrap();
        assert!((found.squares / exact.squares).iter().all(|x| (x - 1.0).abs() < 1e-8));
        let cosines = found.directions.dot(&exact.directions.t());
        assert!(cosines.diag().iter().all(|x| (x.abs() - 1.0).abs() < 1e-8));
    }
}

#[test]
fn threads_do_not_change_the_result() {
    let data = noise(9000, 6, 2);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| pca(data.view(), 2).unwrap())
    });
    assert_eq!(one, three);
}

#[test]
fn a_direction_without_variance_is_zero() {
    let line = pca(array![[1.0, 2.0, 3.0], [3.0, 2.0, 3.0]].view(), 2).unwrap();
    assert_eq!(line.components(), array![[1.0, 0.0, 0.0], [0.0, 0.0, 0.0]]);
    let point = pca(Array2::ones((4, 3)).view(), 2).unwrap();
    assert_eq!(point.variance_ratios(), array![0.0, 0.0]);
}

#[test]
fn bad_input_is_an_error() {
    let mut data = noise(3, 4, 0);
    assert!(matches!(pca(data.view(), 0), Err(Error::Core(_))));
    assert!(matches!(pca(data.view(), 4), Err(Error::TooSmall { .. })));
    let fitted = pca(data.view(), 1).unwrap();
    assert!(matches!(fitted.project(data.t()), Err(Error::Mismatch { .. })));
    data[[2, 1]] = f32::NAN;
    assert!(matches!(pca(data.view(), 1), Err(Error::NotFinite { row: 2, column: 1, .. })));
}
