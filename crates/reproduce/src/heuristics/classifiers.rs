//! Training and testing the paper's classifiers on one set of features.

use anyhow::Result;
use eprover_ml_learn::fit::{
    Confusion, Measure, Runs, Tally, ThresholdCurve, gp_selector, svm_selector,
};
use eprover_ml_learn::{Decline, Margins, Selector};
use rayon::prelude::*;

use super::data::Data;
use super::search::Hyperparameters;

/// In the order of the paper's columns.
pub(super) const RULES: [Decline; 3] = [Decline::Never, Decline::IfLargest, Decline::IfPositive];

/// How six classifiers did on some problems.
pub(super) struct Outcome {
    /// For each class.
    pub confusions: Vec<Confusion>,
    /// As a selector, under each of [`RULES`].
    pub tallies: [Tally; 3],
}

impl Outcome {
    pub fn of(selector: &Selector, runs: &Runs) -> Self {
        Self::new(&margins(selector, runs), runs)
    }

    fn new(margins: &[Margins], runs: &Runs) -> Self {
        let confusion = |(class, labels): (usize, &Vec<bool>)| {
            labels
                .iter()
                .zip(margins)
                .map(|(&label, margins)| (label, margins.by_class().nth(class) > Some(0.0)))
                .collect()
        };
        Self {
            confusions: runs.labels().iter().enumerate().map(confusion).collect(),
            tallies: RULES.map(|rule| runs.tally_margins(margins, rule)),
        }
    }
}

fn margins(selector: &Selector, runs: &Runs) -> Vec<Margins> {
    (0..runs.features().len())
        .into_par_iter()
        .map(|row| selector.margins(runs.features().row(row)))
        .collect()
}

/// Outcomes on the test set, unless a field says otherwise.
pub(super) struct Results {
    /// With the hyperparameters that are best by each of [`Measure::ALL`].
    pub svm: Vec<Outcome>,
    /// With the thresholds that are best by each of [`Measure::ALL`].
    pub gp: Vec<Outcome>,
    /// With thresholds of ½.
    pub gp_half: Outcome,
    /// With thresholds of ½, on the combined set.
    pub gp_half_combined: Outcome,
    /// For each class, on the validation set.
    pub curves: Vec<ThresholdCurve>,
}

impl Results {
    pub fn measure(data: &Data, found: &Hyperparameters) -> Result<Self> {
        let (known, test) = (data.known(), data.test());
        let svm = |measure: usize| {
            let settings = found
                .svm
                .iter()
                .map(|best| best[measure].setting(&found.svm_search.kernel))
                .collect();
            Ok(Outcome::of(&svm_selector(&known, settings)?, &test))
        };

        let (gp, curves) =
            gp_selector(&data.train(), &data.validation(), found.gp.clone(), Measure::Matthews)?;
        // Thresholds only shift the margins, so one fit and one scoring serve them all.
        let combined = data.combined();
        let on_combined = margins(&gp, &combined);
        let on_test = &on_combined[on_combined.len() - test.features().len()..];
        let shifted = |margins: &[Margins], runs, threshold: &dyn Fn(&ThresholdCurve) -> f64| {
            let shifts: Vec<_> = curves
                .iter()
                .map(|curve| curve.best(Measure::Matthews) - threshold(curve))
                .collect();
            let shift = |old: &Margins| {
                Margins::from_classes(old.by_class().zip(&shifts).map(|(m, shift)| m + shift))
            };
            Outcome::new(&Vec::from_iter(margins.iter().map(shift)), runs)
        };
        Ok(Self {
            svm: (0..Measure::ALL.len()).map(svm).collect::<Result<_>>()?,
            gp: Measure::ALL
                .iter()
                .map(|&measure| shifted(on_test, &test, &|curve| curve.best(measure)))
                .collect(),
            gp_half: shifted(on_test, &test, &|_| 0.5),
            gp_half_combined: shifted(&on_combined, &combined, &|_| 0.5),
            curves,
        })
    }
}
