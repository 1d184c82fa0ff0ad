//! Kernel machines over one set of vectors: what is left of SVMs and Gaussian processes after training.

use serde::{Deserialize, Serialize};

use super::kernel::Points;
use super::{InvalidModel, Kernel, Standardiser, all_finite, require};

/// The function `bias + Σ weights[i] kernel(x, point[i])`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Machine {
    pub kernel: Kernel,
    pub weights: Vec<f32>,
    pub bias: f32,
}

/// Several kernel machines that share their standardisation and their support vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machines {
    standardiser: Standardiser,
    points: Points,
    machines: Vec<Machine>,
}

impl Machines {
    /// Takes machines with a weight for each of the standardised `rows`, and keeps the rows that some machine uses.
    #[cfg(feature = "fit")]
    pub(super) fn new(
        standardiser: Standardiser,
        rows: &super::Table<f32>,
        mut machines: Vec<Machine>,
    ) -> Self {
        let used: Vec<_> =
            (0..rows.len()).filter(|&row| machines.iter().any(|m| m.weights[row] != 0.0)).collect();
        for machine in &mut machines {
            machine.weights = used.iter().map(|&row| machine.weights[row]).collect();
        }
        Self { standardiser, points: Points::new(&rows.select_rows(&used)), machines }
    }

    /// Each machine's decision value for a row of raw features.
    pub fn decision_values(&self, row: &[f64]) -> Vec<f64> {
        let x = self.standardiser.apply(row);
        let mut similarities = vec![0.0; self.points.padded_len()];
        let decide = |machine: &Machine| {
            self.points.similarities(&machine.kernel, &x, &mut similarities);
            let terms = machine
                .weights
                .iter()
                .zip(&similarities)
                .map(|(&w, &k)| f64::from(w) * f64::from(k));
            terms.sum::<f64>() + f64::from(machine.bias)
        };
        self.machines.iter().map(decide).collect()
    }

    /// Each machine's kernel.
    pub fn kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.machines.iter().map(|machine| &machine.kernel)
    }

    pub(super) fn validate(&self, features: usize, machines: usize) -> Result<(), InvalidModel> {
        self.standardiser.validate(features)?;
        let points = self.machines.first().map_or(0, |machine| machine.weights.len());
        self.points.validate(features, points)?;
        require(
            self.machines.len() == machines,
            "it has classifiers for another number of solvers",
        )?;
        self.machines.iter().try_for_each(|machine| {
            require(machine.weights.len() == points, "it has not one weight for each vector")?;
            require(
                all_finite(&machine.weights) && machine.bias.is_finite(),
                "a weight is not finite",
            )?;
            machine.kernel.validate(features)
        })
    }
}
