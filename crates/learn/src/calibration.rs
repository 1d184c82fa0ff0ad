//! Platt scaling: from an estimated chance to one that holds as often as it says.

use serde::{Deserialize, Serialize};

use super::logistic;

/// Estimates are kept this far from 0 and 1, where odds have no logarithm.
const MARGIN: f64 = 0.02;

/// A straight line through the logarithms of odds. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Above 1 where estimates are too timid.
    pub slope: f64,
    /// Above 0 where they are too low.
    pub intercept: f64,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { slope: 1.0, intercept: 0.0 }
    }
}

fn logit(estimate: f64) -> f64 {
    let chance = estimate.clamp(MARGIN, 1.0 - MARGIN);
    (chance / (1.0 - chance)).ln()
}

impl Calibration {
    /// The likeliest line for some estimates and whether each came true, by Newton's method. A
    /// weak pull towards the default keeps it finite when the estimates are never wrong.
    pub fn fit(outcomes: &[(f64, bool)]) -> Self {
        let mut line = Self::default();
        for _ in 0..50 {
            let (mut by_slope, mut by_intercept) = (1.0 - line.slope, -line.intercept);
            let [mut xx, mut x1, mut ones] = [1.0, 0.0, 1.0];
            for &(estimate, came_true) in outcomes {
                let (x, chance) = (logit(estimate), line.apply(estimate));
                let (error, variance) = (f64::from(came_true) - chance, chance * (1.0 - chance));
                (by_slope, by_intercept) = (by_slope + error * x, by_intercept + error);
                (xx, x1, ones) = (xx + variance * x * x, x1 + variance * x, ones + variance);
            }
            let step = |rise: f64| (rise / (xx * ones - x1 * x1)).clamp(-0.25, 0.25);
            line.slope += step(ones * by_slope - x1 * by_intercept);
            line.intercept += step(xx * by_intercept - x1 * by_slope);
        }
        line
    }

    /// The chance that goes with an estimate.
    pub fn apply(&self, estimate: f64) -> f64 {
        logistic(self.slope * logit(estimate) + self.intercept)
    }

    /// Whether a decoded line gives numbers.
    pub fn is_sane(&self) -> bool {
        self.slope.abs() < 100.0 && self.intercept.abs() < 100.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_behind_some_outcomes_is_found() {
        let mut rng = fastrand::Rng::with_seed(4);
        for (slope, intercept) in [(1.8, -0.7), (0.3, 1.0)] {
            let truth = Calibration { slope, intercept };
            let outcome = |estimate| (estimate, rng.f64() < truth.apply(estimate));
            let outcomes = Vec::from_iter((0..10_000).map(|k| f64::from(k) / 1e4).map(outcome));
            let found = Calibration::fit(&outcomes);
            assert!((found.slope - slope).abs() < 0.1 && (found.intercept - intercept).abs() < 0.1);
        }
        assert!(Calibration::fit(&[(0.9, true), (0.1, false)].repeat(500)).is_sane());
    }
}
