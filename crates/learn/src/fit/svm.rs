//! Training support vector machines with given hyperparameters.

use rayon::prelude::*;

use super::FitError;
use super::gram::Gram;
use super::smo::Dual;
use crate::machines::Machine;
use crate::{Kernel, Machines, Standardiser, Table};

/// A fit stops after this many steps for each row, and keeps what it has.
const STEPS_PER_ROW: usize = 1000;

/// The hyperparameters of one SVM.
#[derive(Clone, Debug, PartialEq)]
pub struct SvmSetting {
    /// Applies to standardised features.
    pub kernel: Kernel,
    /// The price `C` of a margin error on a negative row; the cost factor raises it for positive rows.
    pub cost: f64,
}

/// Trains one SVM for each column of labels, with its setting.
pub fn fit_svms(features: &Table, tasks: &[(&[bool], SvmSetting)]) -> Result<Machines, FitError> {
    let standardiser = Standardiser::fit(features);
    let rows = standardiser.apply_all(features);
    let all: Vec<_> = (0..rows.len()).collect();
    let mut machines = vec![None; tasks.len()];
    while let Some(first) = machines.iter().position(Option::is_none) {
        let kernel = &tasks[first].1.kernel;

        let gram = Gram::new(&rows, kernel)?;
        let sharing = machines
            .par_iter_mut()
            .zip(tasks)
            .filter(|(_, (_, setting))| setting.kernel == *kernel);
        sharing.for_each(|(machine, (labels, setting))| {
            let mut dual = Dual::new(&gram, labels, &all);
            dual.solve(setting.cost, STEPS_PER_ROW * rows.len());
            let weights = dual.weights().iter().map(|&weight| weight as f32).collect();
            *machine = Some(Machine { kernel: kernel.clone(), weights, bias: dual.bias() as f32 });
        });
    }
    Ok(Machines::new(standardiser, &rows, machines.into_iter().flatten().collect()))
}
