//! Making models from data. Results depend on the seed, never on the number of threads, unless a
//! bound on time cuts the work short.

mod folds;
mod gp;
mod gram;
mod grid;
mod laplace;
mod lbfgs;
mod learner;
mod metrics;
mod ranking;
#[cfg(test)]
mod reference;
mod runs;
mod sheet;
mod smo;
mod svm;
#[cfg(test)]
mod tests;
mod trees;

pub use folds::Folds;
pub use gp::{ArdSearch, fit_gps};
pub use grid::{Grid, GridPoint, GridSearch, Trial, Trials};
pub use learner::{Learner, gp_selector, svm_selector};
pub use metrics::{Confusion, Measure, ThresholdCurve};
pub use ranking::Ranking;
pub use runs::{Runs, Tally};
pub use sheet::{Sheet, SheetError};
pub use svm::{SvmSetting, fit_svms};
pub use trees::ForestSetting;

/// Why no model could be made.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FitError {
    /// The tables are empty, do not match, or hold numbers without meaning.
    #[error("cannot learn from this data: {0}")]
    Data(&'static str),
    /// The kernel matrix would be too large.
    #[error("kernel methods take at most {max} problems, not {0}; trees take any number", max = gram::MAX_ROWS)]
    TooManyRows(usize),
}
