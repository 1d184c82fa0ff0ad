//! The search for an SVM's kernel scale and cost, by stratified cross-validation.
//!
//! One kernel matrix serves every classifier, fold and cost. Each fold climbs through the costs, starting each from
//! the solution of the last, and one set of fits gives all three measures.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::gram::Gram;
use super::smo::Dual;
use super::{Confusion, FitError, Folds, Measure, SvmSetting};
use crate::{Kernel, Standardiser, Table};

/// A pair of hyperparameters, as exponents of 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GridPoint {
    /// Of the cost `C`.
    pub cost: i32,
    /// Of the kernel's `gamma` or `scale`.
    pub scale: i32,
}

impl GridPoint {
    /// The setting at this point, for a kernel like `family`.
    pub fn setting(self, family: &Kernel) -> SvmSetting {
        let mut kernel = family.clone();
        match &mut kernel {
            Kernel::Polynomial { scale, .. }
            | Kernel::Sigmoid { scale, .. }
            | Kernel::Rbf { gamma: scale } => {
                *scale = 2f32.powi(self.scale);
            }
            Kernel::Linear | Kernel::Ard { .. } => {}
        }
        SvmSetting { kernel, cost: 2f64.powi(self.cost) }
    }
}

/// The points to try.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    /// The exponents of the kernel's scale.
    pub scales: RangeInclusive<i32>,
    /// The exponents of the cost.
    pub costs: RangeInclusive<i32>,
    /// The spacing of the first pass. The search then halves it down to 1, each time trying the points next to the
    /// best so far. So 1 tries the whole grid.
    pub stride: u8,
}

impl Grid {
    /// The paper's 21 by 21 points.
    pub const FULL: Self = Self { scales: -15..=5, costs: -5..=15, stride: 1 };
    /// Coarse to fine over the paper's range.
    pub const COARSE_TO_FINE: Self = Self { stride: 5, ..Self::FULL };
}

/// The cross-validated result of one classifier at one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    /// The index of its labels.
    pub classifier: usize,
    /// Where it was tried.
    pub point: GridPoint,
    /// The answers on all held-out rows.
    pub confusion: Confusion,
    /// The folds that ran out of steps.
    pub capped: usize,
}

/// All results of a search so far; enough to resume it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trials(pub Vec<Trial>);

impl Trials {
    /// A classifier's best point; of equals, the one with the lowest cost and then the smoothest kernel.
    pub fn best(&self, classifier: usize, measure: Measure) -> Option<GridPoint> {
        best(self.0.iter().filter(|trial| trial.classifier == classifier), measure)
    }
}

fn best<'a>(trials: impl Iterator<Item = &'a Trial>, measure: Measure) -> Option<GridPoint> {
    let score = |trial: &Trial| trial.confusion.score(measure);
    trials
        .min_by(|a, b| score(b).total_cmp(&score(a)).then(a.point.cmp(&b.point)))
        .map(|trial| trial.point)
}

/// How to search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridSearch {
    /// The kind of kernel; the search replaces its scale.
    pub kernel: Kernel,
    /// The points to try.
    pub grid: Grid,
    /// The number of folds.
    pub folds: usize,
    /// A fit stops after this many steps for each row. Only large costs get there.
    pub steps_per_row: usize,
}

impl Default for GridSearch {
    fn default() -> Self {
        Self {
            kernel: Kernel::Rbf { gamma: 1.0 },
            grid: Grid::COARSE_TO_FINE,
            folds: 10,
            steps_per_row: 10,
        }
    }
}

impl GridSearch {
    /// Searches for each column of `labels`, refining around the best points by `measures`. Adds to `trials` what
    /// they lack, and shows them to `checkpoint` after each kernel; a resumed search ends as an unbroken one does.
    pub fn run<E: From<FitError>>(
        &self,
        features: &Table,
        labels: &[Vec<bool>],
        measures: &[Measure],
        seed: u64,
        trials: &mut Trials,
        mut checkpoint: impl FnMut(&Trials) -> Result<(), E>,
    ) -> Result<(), E> {
        let rows = Standardiser::fit(features).apply_all(features);
        let folds: Vec<_> =
            labels.iter().map(|labels| Folds::stratified(labels, self.folds, seed)).collect();
        let mut stride = i32::from(self.grid.stride.max(1));
        let first_pass = self.first_pass(stride as usize);
        let mut wanted: BTreeSet<_> =
            (0..labels.len()).flat_map(|c| first_pass.iter().map(move |&p| (c, p))).collect();
        loop {
            let done: BTreeSet<_> =
                trials.0.iter().map(|trial| (trial.classifier, trial.point)).collect();
            let mut by_scale = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
            for &(classifier, point) in wanted.difference(&done) {
                by_scale.entry(point.scale).or_default().entry(classifier).or_default().push(point);
            }
            for (scale, paths) in by_scale {
                let gram =
                    Gram::new(&rows, &GridPoint { scale, cost: 0 }.setting(&self.kernel).kernel)?;
                let climb = |(&c, path): (&usize, &Vec<_>)| {
                    self.climb(&gram, c, &labels[c], &folds[c], path)
                };
                trials.0.par_extend(paths.par_iter().flat_map_iter(climb));
                checkpoint(trials)?;
            }
            if stride == 1 {
                return Ok(());
            }
            stride /= 2;
            // Trials of later passes, which a resumed search already has, must not steer this one.
            let seen: Vec<_> =
                trials.0.iter().filter(|t| wanted.contains(&(t.classifier, t.point))).collect();
            for (classifier, &measure) in
                (0..labels.len()).flat_map(|c| measures.iter().map(move |m| (c, m)))
            {
                let centre = best(
                    seen.iter().copied().filter(|trial| trial.classifier == classifier),
                    measure,
                );
                wanted.extend(
                    centre
                        .into_iter()
                        .flat_map(|c| self.around(c, stride))
                        .map(|p| (classifier, p)),
                );
            }
        }
    }

    fn scales(&self) -> RangeInclusive<i32> {
        if matches!(self.kernel, Kernel::Linear | Kernel::Ard { .. }) {
            0..=0
        } else {
            self.grid.scales.clone()
        }
    }

    fn first_pass(&self, stride: usize) -> Vec<GridPoint> {
        let costs = |scale| {
            self.grid.costs.clone().step_by(stride).map(move |cost| GridPoint { cost, scale })
        };
        self.scales().step_by(stride).flat_map(costs).collect()
    }

    fn around(&self, centre: GridPoint, stride: i32) -> impl Iterator<Item = GridPoint> {
        let step = move |k: i32| GridPoint {
            cost: centre.cost + (k / 3 - 1) * stride,
            scale: centre.scale + (k % 3 - 1) * stride,
        };
        (0..9).map(step).filter(|point| {
            self.scales().contains(&point.scale) && self.grid.costs.contains(&point.cost)
        })
    }

    /// Cross-validates one classifier at points of one scale and rising cost.
    fn climb(
        &self,
        gram: &Gram,
        classifier: usize,
        labels: &[bool],
        folds: &Folds,
        path: &[GridPoint],
    ) -> Vec<Trial> {
        let run_fold = |fold| {
            let (train, test) = folds.split(fold);
            let mut dual = Dual::new(gram, labels, &train);
            let fit = |point: &GridPoint| {
                let converged = dual.solve(2f64.powi(point.cost), self.steps_per_row * train.len());
                let answers = test
                    .iter()
                    .zip(dual.decision_values(&test))
                    .map(|(&row, f)| (labels[row], f > 0.0));
                (answers.collect::<Vec<_>>(), converged)
            };
            path.iter().map(fit).collect::<Vec<_>>()
        };
        let fits: Vec<_> = (0..folds.count()).into_par_iter().map(run_fold).collect();
        let trial = |(k, &point): (usize, _)| Trial {
            classifier,
            point,
            confusion: fits.iter().flat_map(|fold| fold[k].0.iter().copied()).collect(),
            capped: fits.iter().filter(|fold| !fold[k].1).count(),
        };
        path.iter().enumerate().map(trial).collect()
    }
}
