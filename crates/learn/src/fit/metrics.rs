//! Measures of a binary classifier.

use serde::{Deserialize, Serialize};

/// A measure of a classifier; more is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The share of right answers.
    Accuracy,
    /// The harmonic mean of precision and recall.
    F1,
    /// Matthews' correlation coefficient.
    Matthews,
}

impl Measure {
    /// In the order of the paper's tables.
    pub const ALL: [Self; 3] = [Self::Accuracy, Self::F1, Self::Matthews];
}

/// Counts of answers, indexed by the truth and then by the prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confusion([[u32; 2]; 2]);

/// Counts pairs of truth and prediction.
impl FromIterator<(bool, bool)> for Confusion {
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(answers: I) -> Self {
        let mut counts = [[0; 2]; 2];
        for (truth, predicted) in answers {
            counts[usize::from(truth)][usize::from(predicted)] += 1;
        }
        Self(counts)
    }
}

impl Confusion {
    /// The answers of saying yes to the values above a threshold.
    pub fn above(threshold: f64, labels: &[bool], values: &[f64]) -> Self {
        labels.iter().zip(values).map(|(&label, &value)| (label, value > threshold)).collect()
    }

    /// The value of a measure; 0 where its denominator vanishes.
    pub fn score(&self, measure: Measure) -> f64 {
        let [[tn, fp], [fn_, tp]] = self.0.map(|row| row.map(f64::from));
        match measure {
            Measure::Accuracy => ratio(tp + tn, tp + tn + fp + fn_),
            Measure::F1 => ratio(2.0 * tp, 2.0 * tp + fp + fn_),
            Measure::Matthews => {
                ratio(tp * tn - fp * fn_, ((tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_)).sqrt())
            }
        }
    }

    /// The false and the true positive rate: a point of the ROC curve.
    pub fn positive_rates(&self) -> [f64; 2] {
        self.0.map(|[no, yes]| ratio(yes.into(), f64::from(no) + f64::from(yes)))
    }
}

/// A probabilistic classifier's answers at each threshold from 0 to 1, in steps of 0.01.
#[derive(Clone, Debug, PartialEq)]
pub struct ThresholdCurve(pub Vec<(f64, Confusion)>);

impl ThresholdCurve {
    /// Takes the truth and the predicted probability for each row.
    pub fn new(labels: &[bool], probabilities: &[f64]) -> Self {
        let thresholds = (0..=100).map(|percent| f64::from(percent) / 100.0);
        Self(thresholds.map(|t| (t, Confusion::above(t, labels, probabilities))).collect())
    }

    /// The best threshold by a measure; of equals, the nearest to ½.
    pub fn best(&self, measure: Measure) -> f64 {
        let merit = |(threshold, confusion): &(f64, Confusion)| {
            (confusion.score(measure), -(threshold - 0.5).abs())
        };
        self.0
            .iter()
            .reduce(|best, next| if merit(next) > merit(best) { next } else { best })
            .map_or(0.5, |best| best.0)
    }
}

fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator == 0.0 { 0.0 } else { numerator / denominator }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_threshold_separates_and_stays_near_a_half() {
        let curve = ThresholdCurve::new(&[false, false, true, true], &[0.05, 0.1, 0.305, 0.9]);
        assert_eq!(curve.best(Measure::Matthews), 0.3);
    }

    #[test]
    fn measures_match_a_worked_example() {
        let answers =
            [((true, true), 6), ((true, false), 2), ((false, true), 1), ((false, false), 3)];
        let confusion: Confusion =
            answers.into_iter().flat_map(|(answer, count)| vec![answer; count]).collect();
        assert_eq!(
            Measure::ALL.map(|measure| confusion.score(measure)),
            [0.75, 0.8, 16.0 / 1120f64.sqrt()]
        );
        assert_eq!(confusion.positive_rates(), [0.25, 0.75]);
        let never: Confusion = [(false, false)].into_iter().collect();
        assert_eq!(Measure::ALL.map(|measure| never.score(measure)), [1.0, 0.0, 0.0]);
    }
}
