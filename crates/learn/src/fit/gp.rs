//! Gaussian process classifiers: zero mean, a squared exponential covariance with ARD, and a logistic likelihood.
//!
//! A prediction is the logistic function of the latent mean. Averaging over the latent variance would never move it
//! across ½, and would make a model grow with the square of the training set.

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use super::gram::Gram;
use super::laplace::{Mode, evidence};
use super::{FitError, lbfgs};
use crate::machines::Machine;
use crate::{Kernel, Machines, Standardiser, Table};

/// How much effort goes into maximising the marginal likelihood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArdSearch {
    /// A random sample of at most this many rows is used; an evaluation takes cubic time.
    pub rows: usize,
    /// The most evaluations of the likelihood and its gradient.
    pub evaluations: usize,
}

impl Default for ArdSearch {
    fn default() -> Self {
        Self { rows: 1500, evaluations: 30 }
    }
}

impl ArdSearch {
    /// Finds a [`Kernel::Ard`] for one column of labels.
    pub fn run(&self, features: &Table, labels: &[bool], seed: u64) -> Result<Kernel, FitError> {
        let rows = Standardiser::fit(features).apply_all(features);
        let sample = fastrand::Rng::with_seed(seed)
            .choose_multiple(0..rows.len(), self.rows.min(rows.len()));
        Gram::check_size(sample.len())?;
        let labels: Vec<_> = sample.iter().map(|&row| labels[row]).collect();
        let rows = Array2::from_shape_fn((sample.len(), rows.columns()), |(i, j)| {
            rows.row(sample[i])[j].into()
        });
        // Length scales start at about the distance of two rows, where the gradient has something to say.
        let mut start = Array1::from_elem(rows.ncols() + 1, -0.5 * (rows.ncols() as f64).ln());
        start[0] = 0.0;
        let found =
            lbfgs::maximise(start, self.evaluations, |theta| evidence(&rows, &labels, theta));
        let found: Vec<_> = found.iter().map(|log| log.min(20.0).exp() as f32).collect();
        Ok(Kernel::Ard { variance: found[0].powi(2), relevance: found[1..].to_vec() })
    }
}

/// Trains one Gaussian process for each column of labels, with its kernel. Decision values are latent means.
pub fn fit_gps(features: &Table, tasks: &[(&[bool], Kernel)]) -> Result<Machines, FitError> {
    let standardiser = Standardiser::fit(features);
    let rows = standardiser.apply_all(features);
    let fit = |(labels, kernel): &(&[bool], Kernel)| {
        let gram = Gram::new(&rows, kernel)?;
        let mode = Mode::find(labels, |x| {
            let mut product = vec![0.0; x.len()];
            gram.accumulate(&Vec::from_iter(x.iter().copied().enumerate()), &mut product);
            product.into()
        });
        Ok(Machine {
            kernel: kernel.clone(),
            weights: mode.weights.iter().map(|&a| a as f32).collect(),
            bias: 0.0,
        })
    };
    Ok(Machines::new(standardiser, &rows, tasks.iter().map(fit).collect::<Result<_, _>>()?))
}
