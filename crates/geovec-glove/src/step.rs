//! The inner loop: Stanford's AdaGrad update, a batch at a time. `docs/methods.md` has the formulae.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4};
use geovec_kernels::SimdLevel;
use geovec_kernels::training::{Line, dots, exchange, exp, transpose};

use crate::GloveParams;
use crate::table::{Block, RowState, row_lines};
use crate::tiles::{BATCH_CELLS, Batch};

/// The largest share of its error that a vector's step may correct. Both vectors of a cell move,
/// and a total past 2 would make the error grow.
const LARGEST_CORRECTION: f32 = 1.0;
/// The largest multiple of one vector that a step adds to another. It matters while vectors are
/// short, when the bound above allows anything.
const LARGEST_STEP: f32 = 1.0;

/// The constants of the update during one round.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    simd: SimdLevel,
    row_lines: usize,
    alpha: f32,
    log_x_max: f32,
    rate: f32,
    /// Turns a squared gradient into the growth of a vector's sum.
    growth: f32,
}

impl Step {
    pub(crate) fn new(params: &GloveParams, rate: f32, simd: SimdLevel) -> Self {
        Self {
            simd,
            row_lines: row_lines(params.dim),
            alpha: params.alpha,
            log_x_max: params.x_max.ln(),
            rate,
            growth: (params.damping * rate * rate / params.dim as f32).min(1e12),
        }
    }

    /// Trains on `batches` in order, and adds f r^2 of each cell to `loss`.
    pub(crate) fn run(
        &self,
        batches: &[Batch],
        anchors: &mut Block<'_>,
        partners: &mut Block<'_>,
        loss: &mut f64,
    ) {
        *loss = dispatch!(self.simd.level(), simd => self.run_with(simd, batches, anchors, partners, *loss));
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        self,
        simd: S,
        batches: &[Batch],
        anchors: &mut Block<'_>,
        partners: &mut Block<'_>,
        mut loss: f64,
    ) -> f64 {
        for (at, batch) in batches.iter().enumerate() {
            let next = batches.get(at + 1).unwrap_or(batch);
            loss += f64::from(match batch.len {
                4 => self.update::<S, 4>(simd, batch, next, anchors, partners),
                3 => self.update::<S, 3>(simd, batch, next, anchors, partners),
                2 => self.update::<S, 2>(simd, batch, next, anchors, partners),
                _ => self.update::<S, 1>(simd, batch, next, anchors, partners),
            });
        }
        loss
    }

    /// Trains on a batch of `K` cells, a lane for each.
    #[inline(always)]
    fn update<S: Simd, const K: usize>(
        self,
        simd: S,
        batch: &Batch,
        next: &Batch,
        anchors: &mut Block<'_>,
        partners: &mut Block<'_>,
    ) -> f32 {
        let lines = self.row_lines;
        let span = |row: u16| row as usize * lines..row as usize * lines + lines;
        let address =
            |block: &Block<'_>, row: u16| block.lines.as_ptr().wrapping_add(span(row).start);
        let [a, b, c, d] = next.partners;
        let upcoming: [*const Line; 5] = [
            address(partners, a),
            address(partners, b),
            address(partners, c),
            address(partners, d),
            address(anchors, next.anchor),
        ];

        let anchor_state = &mut anchors.states[batch.anchor as usize];
        let RowState { mut bias, bias_sum, vector_sum, squared_length } = *anchor_state;
        let mut states = [f32x4::splat(simd, 0.0); BATCH_CELLS];
        let mut in_use = [0.0; BATCH_CELLS];
        for k in 0..K {
            states[k] = f32x4::load_array(
                simd,
                bytemuck::cast(partners.states[batch.partners[k] as usize]),
            );
            in_use[k] = 1.0;
        }
        let [biases, bias_sums, vector_sums, squared_lengths] = transpose(states);
        let log_counts = f32x4::load_array(simd, batch.log_counts);
        let weights = exp(((log_counts - self.log_x_max) * self.alpha).min(0.0))
            * f32x4::load_array(simd, in_use);

        // Each rate is the inverse of the larger of AdaGrad's divisor and the bound's.
        let per_rate = 1.0 / self.rate;
        let anchor_rate = 1.0
            / ((1.0 + vector_sum).sqrt() * per_rate)
                .max((weights * squared_lengths).reduce_sum() / LARGEST_CORRECTION);
        let partner_rates = 1.0
            / ((vector_sums + 1.0).sqrt() * per_rate)
                .max(weights * (squared_length / LARGEST_CORRECTION));
        let bias_rates = weights / (1.0 + bias_sum).sqrt();
        let partner_bias_rates = 1.0 / (bias_sums + 1.0).sqrt();

        let anchor = &mut anchors.lines[span(batch.anchor)];
        let spans: [_; K] = std::array::from_fn(
            #[inline(always)]
            |k| span(batch.partners[k]),
        );
        let vectors = partners.lines.get_disjoint_mut(spans).expect("an anchor has a partner once");
        let products = dots(
            simd,
            anchor,
            vectors.each_ref().map(
                #[inline(always)]
                |vector| &**vector,
            ),
        );

        // The anchor's bias moves after every cell: its steps are too large to take four at once.
        let mut errors = (products + (biases - log_counts)).to_array();
        for k in 0..K {
            errors[k] += bias;
            bias -= bias_rates[k] * errors[k];
        }
        let errors = f32x4::load_array(simd, errors);
        let gradients = weights * errors;
        let to_anchor = (gradients * -anchor_rate).max(-LARGEST_STEP).min(LARGEST_STEP);
        let to_partners = (gradients * -partner_rates).max(-LARGEST_STEP).min(LARGEST_STEP);
        let new_length = exchange(simd, anchor, vectors, to_anchor, to_partners, upcoming);

        let squares = gradients * gradients;
        let states = transpose([
            biases - gradients * partner_bias_rates,
            bias_sums + squares,
            squares.mul_add(self.growth * squared_length, vector_sums),
            // |c + t w|^2 follows from the product, with no pass over c.
            to_partners
                .mul_add(to_partners.mul_add(squared_length, products + products), squared_lengths)
                .max(0.0),
        ]);
        for k in 0..K {
            partners.states[batch.partners[k] as usize] = bytemuck::cast(states[k].to_array());
        }
        *anchor_state = RowState {
            bias,
            bias_sum: bias_sum + squares.reduce_sum(),
            vector_sum: vector_sum + self.growth * (squares * squared_lengths).reduce_sum(),
            squared_length: new_length,
        };
        (gradients * errors).reduce_sum()
    }
}
