use approx::{assert_abs_diff_eq, assert_relative_eq};

use super::*;
use crate::batch::push_batch;

/// One side's rows in f64, updated by the formulae as `docs/methods.md` gives them.
#[derive(Clone, Default)]
struct Row {
    vector: Vec<f64>,
    bias: f64,
    bias_sum: f64,
    vector_sum: f64,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn reference_update(
    params: &GloveParams,
    anchor: &mut Row,
    partners: &mut [Row],
    cells: &[(u16, f32)],
) -> f64 {
    let rate = f64::from(params.rate);
    let growth = f64::from(params.damping) * rate * rate / params.dim as f64;
    let weight = |log_count: f32| {
        (f64::from(log_count).exp() / f64::from(params.x_max)).powf(params.alpha.into()).min(1.0)
    };
    let squared = |row: &Row| dot(&row.vector, &row.vector);
    let old = anchor.clone();
    let reach: f64 =
        cells.iter().map(|&(row, x)| weight(x) * squared(&partners[row as usize])).sum();
    let anchor_rate = (rate / (1.0 + old.vector_sum).sqrt()).min(1.0 / reach);
    let total_weight: f64 = cells.iter().map(|cell| weight(cell.1)).sum();
    let mut loss = 0.0;
    for &(row, log_count) in cells {
        let partner = &mut partners[row as usize];
        let error =
            dot(&old.vector, &partner.vector) + old.bias + partner.bias - f64::from(log_count);
        let gradient = weight(log_count) * error;
        let partner_rate = (rate / (1.0 + partner.vector_sum).sqrt())
            .min(1.0 / (weight(log_count) * squared(&old)));
        loss += gradient * error;
        anchor.vector_sum += growth * gradient.powi(2) * squared(partner);
        partner.vector_sum += growth * gradient.powi(2) * squared(&old);
        for at in 0..params.dim {
            anchor.vector[at] -= (anchor_rate * gradient).clamp(-1.0, 1.0) * partner.vector[at];
            partner.vector[at] -= (partner_rate * gradient).clamp(-1.0, 1.0) * old.vector[at];
        }
        anchor.bias -= gradient / (1.0 + old.bias_sum).sqrt().max(total_weight);
        partner.bias -= gradient / (1.0 + partner.bias_sum).sqrt();
        anchor.bias_sum += gradient.powi(2);
        partner.bias_sum += gradient.powi(2);
    }
    loss
}

/// Runs the kernel on copies of the rows, of which the first is the anchor.
fn kernel_update(
    params: &GloveParams,
    simd: SimdLevel,
    rows: &[Row],
    batches: &[u32],
) -> (Vec<Row>, f64) {
    let stride = row_lines(params.dim);
    let mut lines = vec![[0.0; 16]; rows.len() * stride];
    let mut states = Vec::new();
    for (row, lines) in rows.iter().zip(lines.chunks_mut(stride)) {
        lines
            .as_flattened_mut()
            .iter_mut()
            .zip(&row.vector)
            .for_each(|(to, &from)| *to = from as f32);
        let numbers = [row.bias, row.bias_sum, row.vector_sum, dot(&row.vector, &row.vector)];
        states.push(bytemuck::cast(numbers.map(|number| number as f32)));
    }
    let (anchor_lines, partner_lines) = lines.split_at_mut(stride);
    let (anchor_states, partner_states) = states.split_at_mut(1);
    let mut loss = 0.0;
    Step::new(params, params.rate, simd).run(
        batches,
        &mut Block { lines: anchor_lines, states: anchor_states },
        &mut Block { lines: partner_lines, states: partner_states },
        &mut loss,
    );

    let rows = lines.chunks(stride).zip(states).map(|(lines, state)| {
        let (vector, padding) = lines.as_flattened().split_at(params.dim);
        let vector: Vec<f64> = vector.iter().map(|&x| x.into()).collect();
        assert!(padding.iter().all(|&x| x == 0.0));
        assert_abs_diff_eq!(f64::from(state.squared_length), dot(&vector, &vector), epsilon = 1e-3);
        let RowState { bias, bias_sum, vector_sum, .. } = state;
        Row { vector, bias: bias.into(), bias_sum: bias_sum.into(), vector_sum: vector_sum.into() }
    });
    (rows.collect(), loss)
}

fn numbers(rows: &[Row]) -> Vec<f64> {
    rows.iter()
        .flat_map(|row| [&row.vector[..], &[row.bias, row.bias_sum, row.vector_sum]].concat())
        .collect()
}

#[test]
fn one_cell_moves_as_in_stanfords_trainer() {
    // x = x_max / 16 gives f = 1/8. The product is 0.2 and ln x is 2, so r = -1.6 and f r = -0.2.
    let params = GloveParams { dim: 2, x_max: 16.0 * 2f32.exp(), ..GloveParams::paper() };
    let row = |vector: [f64; 2], bias| Row { vector: vector.to_vec(), bias, ..Row::default() };
    let mut batches = Vec::new();
    push_batch(&mut batches, 0, &[(0, 2.0)]);
    let start = [row([0.2, -0.4], 0.3), row([3.0, 1.0], -0.1)];
    let (rows, loss) = kernel_update(&params, SimdLevel::best(), &start, &batches);

    // Vectors gain 0.05 * 0.2 of each other; biases gain 0.2, with no rate.
    let word = [0.23, -0.39, 0.5, 0.04, (0.03f64.powi(2) + 0.01f64.powi(2)) / 2.0];
    let context = [3.002, 0.996, 0.1, 0.04, (0.002f64.powi(2) + 0.004f64.powi(2)) / 2.0];
    assert_abs_diff_eq!(&numbers(&rows)[..], &[word, context].concat()[..], epsilon = 1e-6);
    assert_abs_diff_eq!(loss, 0.32, epsilon = 1e-6);
}

#[test]
fn batches_of_every_size_follow_the_formulae_at_every_level() {
    for (seed, (dim, rate)) in
        [(1, 0.05), (16, 5.0), (50, 0.15), (300, 0.05)].into_iter().enumerate()
    {
        let params = GloveParams { dim, rate, ..GloveParams::default() };
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut row = || Row {
            vector: (0..dim).map(|_| (random.f64() - 0.5) * 4.0 / (dim as f64).sqrt()).collect(),
            bias: random.f64(),
            bias_sum: random.f64(),
            vector_sum: random.f64(),
        };
        let start: Vec<Row> = (0..13).map(|_| row()).collect();

        let (mut expected, mut expected_loss, mut batches) = (start.clone(), 0.0, Vec::new());
        for len in 1..=BATCH_CELLS {
            let partners = random.choose_multiple(0..12, len);
            let cells: Vec<_> =
                partners.into_iter().map(|row| (row, 6.0 * random.f32() - 2.0)).collect();
            push_batch(&mut batches, 0, &cells);
            let (anchor, partners) = expected.split_first_mut().unwrap();
            expected_loss += reference_update(&params, anchor, partners, &cells);
        }
        for simd in SimdLevel::available() {
            let (found, loss) = kernel_update(&params, simd, &start, &batches);
            let (found, expected) = (numbers(&found), numbers(&expected));
            assert_relative_eq!(&found[..], &expected[..], epsilon = 1e-4, max_relative = 1e-5);
            assert_abs_diff_eq!(loss, expected_loss, epsilon = 5e-4);
        }
    }
}
