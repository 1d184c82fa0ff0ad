//! Laplace's approximation for a Gaussian process with a logistic likelihood (Rasmussen and Williams, 3.4 and 5.5).
//!
//! With the covariance `K`, the latent values are `f = Ka`, `W` is the likelihood's negative Hessian in `f`, and
//! `B = I + √W K √W` has no eigenvalue below 1.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayViewMut2, Axis, Zip, s};

use crate::logistic;

const MAX_NEWTON_STEPS: usize = 50;
const MAX_CONJUGATE_STEPS: usize = 200;

/// The most probable latent values.
pub(super) struct Mode {
    /// `a`: the weights of the training rows in a prediction.
    pub weights: Array1<f64>,
    latent: Array1<f64>,
    log_posterior: f64,
}

impl Mode {
    fn at(weights: Array1<f64>, latent: Array1<f64>, labels: &[bool]) -> Self {
        let margins = latent.iter().zip(labels).map(|(&f, &label)| if label { f } else { -f });
        let log_likelihood: f64 = margins.map(|m| m.min(0.0) - (-m.abs()).exp().ln_1p()).sum();
        Self { log_posterior: log_likelihood - 0.5 * weights.dot(&latent), weights, latent }
    }

    /// Newton's method. Each step is solved roughly by conjugate gradients, so `K` is only ever multiplied with.
    pub fn find(labels: &[bool], covariance: impl Fn(&Array1<f64>) -> Array1<f64>) -> Self {
        let mut mode = Self::at(Array1::zeros(labels.len()), Array1::zeros(labels.len()), labels);
        for _ in 0..MAX_NEWTON_STEPS {
            let slope = Zip::from(labels)
                .and(&mode.latent)
                .map_collect(|&y, &f| f64::from(u8::from(y)) - logistic(f));
            let residual = slope - &mode.weights;
            if residual.iter().all(|r| r.abs() < 1e-6) {
                break;
            }
            let root = mode.root_curvature();
            let step =
                conjugate_gradients(residual / &root, |z| covariance(&(z * &root)) * &root + z)
                    * &root;
            let change = covariance(&step);
            let shortened =
                |t: f64| Self::at(&mode.weights + &step * t, &mode.latent + &change * t, labels);
            let mut tries = (0..20).map(|halvings| shortened(0.5f64.powi(halvings)));
            let Some(better) = tries.find(|next| next.log_posterior > mode.log_posterior) else {
                break;
            };
            mode = better;
        }
        mode
    }

    /// `√W`, kept above 0 so that it can divide.
    fn root_curvature(&self) -> Array1<f64> {
        self.latent.mapv(|f| (logistic(f) * logistic(-f)).max(1e-8).sqrt())
    }
}

/// Solves a positive definite system until the residual has shrunk to a thirtieth.
fn conjugate_gradients(
    mut residual: Array1<f64>,
    multiply: impl Fn(&Array1<f64>) -> Array1<f64>,
) -> Array1<f64> {
    let (mut solution, mut direction) = (Array1::zeros(residual.len()), residual.clone());
    let mut error = residual.dot(&residual);
    let goal = error / 900.0;
    for _ in 0..MAX_CONJUGATE_STEPS {
        let image = multiply(&direction);
        let length = error / direction.dot(&image);
        solution.scaled_add(length, &direction);
        residual.scaled_add(-length, &image);
        let previous = std::mem::replace(&mut error, residual.dot(&residual));
        if error <= goal {
            break;
        }
        direction = direction * (error / previous) + &residual;
    }
    solution
}

/// The log marginal likelihood and its gradient. `theta` has the logarithms of the signal's standard deviation and
/// of each feature's relevance.
pub(super) fn evidence(
    rows: &Array2<f64>,
    labels: &[bool],
    theta: &Array1<f64>,
) -> (f64, Array1<f64>) {
    let scaled = rows * &theta.slice(s![1..]).exp();
    let squares = scaled.pow2();
    let halves = squares.sum_axis(Axis(1)) / 2.0;
    let mut covariance = Array2::zeros((rows.nrows(), rows.nrows()));
    general_mat_mul(1.0, &scaled, &scaled.t(), 0.0, &mut covariance);
    for (row, own) in covariance.rows_mut().into_iter().zip(&halves) {
        // The floor keeps products clear of subnormal numbers.
        Zip::from(row)
            .and(&halves)
            .for_each(|k, other| *k = (2.0 * theta[0] + (*k - own - other).max(-80.0)).exp());
    }
    let mode = Mode::find(labels, |x| covariance.dot(x));
    let (a, root) = (&mode.weights, mode.root_curvature());

    let mut matrix = &covariance * &root;
    matrix *= &root.view().insert_axis(Axis(1));
    matrix.diag_mut().mapv_inplace(|b| b + 1.0);
    let log_determinant = invert(matrix.view_mut());

    // Moving the mode changes the determinant; `pull` carries that change back to the covariance.
    let shift = Zip::from(matrix.diag())
        .and(&mode.latent)
        .map_collect(|b, &f| (1.0 - b) * (logistic(f) - 0.5));
    let pull = &shift - matrix.dot(&(covariance.dot(&shift) * &root)) * &root;
    // The inverse of B becomes twice the derivative by the logarithm of each entry of K.
    for (i, row) in matrix.rows_mut().into_iter().enumerate() {
        let (a_i, pull_i, root_i) = (a[i], pull[i], root[i]);
        Zip::from(row).and(covariance.row(i)).and(a).and(&pull).and(&root).for_each(
            |b, k, a, pull, root| {
                *b = k * ((a_i + pull_i) * a + a_i * pull - root_i * *b * root);
            },
        );
    }
    let totals = matrix.sum_axis(Axis(1));
    let by_relevance = (matrix.dot(&scaled) * &scaled).sum_axis(Axis(0)) - totals.dot(&squares);
    (
        mode.log_posterior - 0.5 * log_determinant,
        std::iter::once(totals.sum()).chain(by_relevance).collect(),
    )
}

/// Inverts a positive definite matrix in place and returns its log determinant. Halving by Schur complements leaves
/// all the work to large matrix products.
fn invert(mut matrix: ArrayViewMut2<f64>) -> f64 {
    if matrix.nrows() == 1 {
        let only = matrix[(0, 0)];
        matrix.fill(only.recip());
        return only.ln();
    }
    let h = matrix.nrows() / 2;
    let (mut a, mut b, mut c, mut d) =
        matrix.multi_slice_mut((s![..h, ..h], s![..h, h..], s![h.., ..h], s![h.., h..]));
    let first = invert(a.view_mut());
    let solved = a.dot(&b);
    general_mat_mul(-1.0, &c, &solved, 1.0, &mut d);
    let second = invert(d.view_mut());
    general_mat_mul(-1.0, &solved, &d, 0.0, &mut b);
    general_mat_mul(-1.0, &b, &solved.t(), 1.0, &mut a);
    c.assign(&b.t());
    first + second
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        for seed in 0..5 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let rows = Array2::from_shape_simple_fn((37, 3), || 4.0 * rng.f64() - 2.0);
            let labels: Vec<_> =
                rows.rows().into_iter().map(|x| x[0] * x[1] > rng.f64() - 0.3).collect();
            let theta = Array1::from_shape_simple_fn(4, || 3.0 * rng.f64() - 1.0);
            for (k, derivative) in evidence(&rows, &labels, &theta).1.into_iter().enumerate() {
                let at = |offset| {
                    let mut moved = theta.clone();
                    moved[k] += offset;
                    evidence(&rows, &labels, &moved).0
                };
                let estimate = (at(5e-3) - at(-5e-3)) / 1e-2;
                assert!(
                    (derivative - estimate).abs() < 1e-3,
                    "{seed}, {k}: {derivative} against {estimate}"
                );
            }
        }
    }
}
