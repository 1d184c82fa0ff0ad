//! What `--learner` can name.

use eprover_ml::learn::fit::{ArdSearch, ForestSetting, GridSearch, Learner, Measure};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Method {
    /// Invent strategies, and plan slices of time for them
    Portfolio,
    /// Pick one of the paper's five heuristics, by support vector machines
    Svm,
    /// The same, by Gaussian processes
    Gp,
    /// The same, by extremely randomised trees
    Trees,
    /// The same, by the ten nearest problems
    Nearest,
}

impl Method {
    /// The learner, if the method makes a single pick.
    pub fn picker(self) -> Option<Learner> {
        match self {
            Self::Portfolio => None,
            Self::Svm => Some(Learner::Svm(GridSearch::default(), Measure::Matthews)),
            Self::Gp => Some(Learner::Gp(ArdSearch::default(), Measure::Matthews)),
            Self::Trees => Some(Learner::Trees(ForestSetting::default())),
            Self::Nearest => Some(Learner::Nearest(10)),
        }
    }
}
