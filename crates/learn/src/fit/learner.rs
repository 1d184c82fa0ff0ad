//! The ways to turn runs into a selector.

use rayon::prelude::*;

use super::{
    ArdSearch, FitError, Folds, ForestSetting, GridSearch, Measure, Runs, SvmSetting,
    ThresholdCurve, Trials, fit_gps, fit_svms,
};
use crate::{Kernel, Margins, Nearest, Selector, Standardiser, Table, logistic};

/// A learning method with its settings.
#[derive(Clone, Debug, PartialEq)]
pub enum Learner {
    /// The paper's SVMs: each class against the rest, with the hyperparameters that are best by the measure.
    Svm(GridSearch, Measure),
    /// The paper's Gaussian processes, trained on two thirds of the rows. The rest set thresholds, by the measure.
    Gp(ArdSearch, Measure),
    /// Extremely randomised trees on labels that use the times.
    Trees(ForestSetting),
    /// This many nearest neighbours, on labels that use the times.
    Nearest(usize),
}

impl Learner {
    /// Trains a selector, with any search for hyperparameters that the method needs.
    pub fn fit(&self, runs: &Runs, seed: u64) -> Result<Selector, FitError> {
        match self {
            Self::Svm(search, measure) => {
                let (labels, mut trials) = (runs.labels(), Trials::default());
                search.run(runs.features(), &labels, &[*measure], seed, &mut trials, |_| {
                    Ok::<_, FitError>(())
                })?;
                let setting = |class| Some(trials.best(class, *measure)?.setting(&search.kernel));
                let settings: Option<_> = (0..labels.len()).map(setting).collect();
                svm_selector(runs, settings.ok_or(FitError::Data("the grid is empty"))?)
            }
            Self::Gp(search, measure) => {
                let (train, validation) = Folds::stratified(&runs.classes(), 3, seed).split(1);
                let (train, validation) = (runs.select_rows(&train), runs.select_rows(&validation));
                let kernel = |labels: Vec<bool>| search.run(train.features(), &labels, seed);
                let kernels =
                    train.labels().into_par_iter().map(kernel).collect::<Result<_, _>>()?;
                Ok(gp_selector(&train, &validation, kernels, *measure)?.0)
            }
            Self::Trees(setting) => {
                let merits = runs.merits();
                Ok(Selector::Trees { forest: setting.fit(runs.features(), &merits, seed), merits })
            }
            Self::Nearest(k) => {
                let standardiser = Standardiser::fit(runs.features());
                let nearest = Nearest::new(&standardiser.apply_all(runs.features()), *k);
                Ok(Selector::Nearest { standardiser, nearest, merits: runs.merits() })
            }
        }
    }

    /// Each problem's margins from a selector that was trained, with all its searches, on the other folds.
    /// [`Runs::tally_margins`] turns them into problems solved and time spent.
    pub fn cross_validate(
        &self,
        runs: &Runs,
        folds: usize,
        seed: u64,
    ) -> Result<Vec<Margins>, FitError> {
        if runs.features().len() < 2 {
            return Err(FitError::Data("cross-validation needs two problems"));
        }
        let folds = Folds::stratified(&runs.classes(), folds, seed);
        let mut margins = vec![None; runs.features().len()];
        for (train, test) in (0..folds.count()).map(|fold| folds.split(fold)) {
            let selector = self.fit(&runs.select_rows(&train), seed)?;
            test.into_iter()
                .for_each(|row| margins[row] = Some(selector.margins(runs.features().row(row))));
        }
        Ok(margins.into_iter().flatten().collect())
    }
}

/// Trains the paper's SVMs with a given setting for each class.
pub fn svm_selector(runs: &Runs, settings: Vec<SvmSetting>) -> Result<Selector, FitError> {
    let labels = runs.labels();
    let tasks: Vec<_> = labels.iter().map(Vec::as_slice).zip(settings).collect();
    fit_svms(runs.features(), &tasks).map(Selector::Svm)
}

/// Trains the paper's Gaussian processes with a given kernel for each class. Each threshold is the best on the
/// class's curve over the validation set; the curves are returned too.
pub fn gp_selector(
    train: &Runs,
    validation: &Runs,
    kernels: Vec<Kernel>,
    measure: Measure,
) -> Result<(Selector, Vec<ThresholdCurve>), FitError> {
    let labels = train.labels();
    let tasks: Vec<_> = labels.iter().map(Vec::as_slice).zip(kernels).collect();
    let machines = fit_gps(train.features(), &tasks)?;
    let latent = validation.features().rows().map(|row| machines.decision_values(row));
    let probabilities = Table::from_rows(tasks.len(), latent).map(logistic);
    let curve = |(class, labels): (_, &Vec<_>)| {
        ThresholdCurve::new(labels, &Vec::from_iter(probabilities.column(class)))
    };
    let curves: Vec<_> = validation.labels().iter().enumerate().map(curve).collect();
    let thresholds = curves.iter().map(|curve| curve.best(measure) as f32).collect();
    Ok((Selector::Gp { machines, thresholds }, curves))
}
