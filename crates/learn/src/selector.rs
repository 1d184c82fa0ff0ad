//! Choosing a solver, or none, from a row of features.

use serde::{Deserialize, Serialize};

use super::{
    Forest, InvalidModel, Machines, Nearest, Neighbour, Standardiser, Table, all_finite, logistic,
    require,
};

/// A trained model of which solver suits a problem.
///
/// Every learner scores one class more than there are solvers. Class 0, the paper's H0, stands for "no solver
/// succeeds"; class `k + 1` is solver `k`. Model files store a variant by its position, so new ones go last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Selector {
    /// One support vector machine for each class; its decision value is the margin.
    Svm(Machines),
    /// The margin is the mean merit of the class on the forest's neighbours.
    Trees {
        /// Finds the neighbours.
        forest: Forest,
        /// For each training row and class, from -½ to ½.
        merits: Table<f32>,
    },
    /// One Gaussian process for each class; the margin is its probability less its threshold.
    Gp {
        /// Give the latent means.
        machines: Machines,
        /// For each class.
        thresholds: Vec<f32>,
    },
    /// The margin is the mean merit of the class on the nearest training rows.
    Nearest {
        /// Puts the features on one scale.
        standardiser: Standardiser,
        /// Finds the neighbours.
        nearest: Nearest,
        /// For each training row and class, from -½ to ½.
        merits: Table<f32>,
    },
}

impl Selector {
    /// Checks a decoded model. After that, scoring cannot panic, and takes time about linear in the model's size.
    pub fn validate(&self, features: usize, solvers: usize) -> Result<(), InvalidModel> {
        require(features > 0 && solvers > 0, "it has no features or no solvers")?;
        let classes = solvers.saturating_add(1);
        match self {
            Self::Svm(machines) => machines.validate(features, classes),
            Self::Trees { forest, merits } => {
                validate_merits(merits, classes)?;
                forest.validate(features, merits.len())
            }
            Self::Gp { machines, thresholds } => {
                require(
                    thresholds.len() == classes && all_finite(thresholds),
                    "its thresholds are unusable",
                )?;
                machines.validate(features, classes)
            }
            Self::Nearest { standardiser, nearest, merits } => {
                validate_merits(merits, classes)?;
                standardiser.validate(features)?;
                nearest.validate(features, merits.len())
            }
        }
    }

    /// Scores a row of raw features. Every margin is finite, whatever the row holds.
    pub fn margins(&self, row: &[f64]) -> Margins {
        Margins::from_classes(match self {
            Self::Svm(machines) => machines.decision_values(row),
            Self::Trees { forest, merits } => forest.predict(row, merits),
            Self::Gp { machines, thresholds } => {
                let latent = machines.decision_values(row).into_iter();
                latent
                    .zip(thresholds)
                    .map(|(f, &threshold)| logistic(f) - f64::from(threshold))
                    .collect()
            }
            Self::Nearest { standardiser, nearest, merits } => {
                Neighbour::mean(&nearest.neighbours(&standardiser.apply(row)), merits)
            }
        })
    }
}

fn validate_merits(merits: &Table<f32>, classes: usize) -> Result<(), InvalidModel> {
    require(merits.columns() == classes, "it has results for another number of solvers")?;
    require(
        !merits.is_empty() && all_finite(merits.cells()),
        "its results are missing or not finite",
    )
}

/// When a selector may decline a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decline {
    /// Some solver is always chosen.
    Never,
    /// When H0 has the largest margin.
    IfLargest,
    /// When H0 has the largest margin, and it is positive.
    IfPositive,
}

/// How strongly a selector favours each choice; a positive margin means yes.
#[derive(Clone, Debug, PartialEq)]
pub struct Margins {
    /// For H0: no solver will succeed.
    pub decline: f64,
    /// For each solver.
    pub solvers: Vec<f64>,
}

impl Margins {
    /// Takes one margin for each class, H0 first.
    pub fn from_classes(margins: impl IntoIterator<Item = f64>) -> Self {
        let mut margins =
            margins.into_iter().map(|margin| if margin.is_finite() { margin } else { f64::MIN });
        Self { decline: margins.next().unwrap_or(f64::MIN), solvers: margins.collect() }
    }

    /// One margin for each class, H0 first.
    pub fn by_class(&self) -> impl Iterator<Item = f64> {
        std::iter::once(self.decline).chain(self.solvers.iter().copied())
    }

    /// The solver with the largest margin, the first of equals; `None` declines.
    pub fn choose(&self, rule: Decline) -> Option<usize> {
        let (best, &margin) = self.solvers.iter().enumerate().min_by(|a, b| b.1.total_cmp(a.1))?;
        let declines = match rule {
            Decline::Never => false,
            Decline::IfLargest => self.decline > margin,
            Decline::IfPositive => self.decline > margin.max(0.0),
        };
        (!declines).then_some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_rules_differ_only_in_when_they_decline() {
        let choices = |classes: [f64; 4]| {
            [Decline::Never, Decline::IfLargest, Decline::IfPositive]
                .map(|r| Margins::from_classes(classes).choose(r))
        };
        assert_eq!(choices([0.5, -1.0, 0.7, 0.7]), [Some(1); 3]);
        assert_eq!(choices([-0.1, -1.0, -0.7, -0.2]), [Some(2), None, Some(2)]);
        assert_eq!(choices([0.9, 0.8, f64::NAN, 0.2]), [Some(0), None, None]);
    }
}
