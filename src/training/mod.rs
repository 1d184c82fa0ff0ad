//! Runs in, models and measurements out.
//!
//! Training has two halves that meet only in the run store: gathering, which spends the budget on
//! prover runs and can be interrupted at any point, and fitting, which needs no prover.

pub mod distill;
pub mod evaluate;
mod evidence;
mod guidance;
pub mod invent;
mod lab;
pub mod pick;
pub mod portfolio;
mod scorers;
pub mod sheet;
mod space;
mod teaching;
pub mod validate;

pub use evidence::{Evidence, Observation, Sample};
pub use lab::Lab;
pub use scorers::Scorers;
pub use space::{Space, higher_order_probe, probe};
pub use teaching::Teaching;

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::batch;
use crate::control::{SEARCH_VERSION, Strategy};
use crate::learn::fit::FitError;

/// Fewer problems than this teach nothing that carries over.
const MIN_PROBLEMS: usize = 20;

/// Why no model could be trained.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The runs could not be made or read.
    #[error(transparent)]
    Batch(#[from] batch::Error),
    /// A model could not be put beside the database.
    #[error("cannot write beside the database: {0}")]
    Scratch(std::io::Error),
    /// The learner refused the data.
    #[error(transparent)]
    Fit(#[from] FitError),
    /// The patterns have nothing to count on.
    #[error("{0} problems lack their structure; name the problems, with --distill")]
    NoStructure(usize),
    /// A table and a model do not have the same columns.
    #[error("`{0}` is not in both the table and the model")]
    Unmatched(String),
    /// A table cannot stand in for the runs of a plan.
    #[error("a table needs a learner or a model that makes a single pick, not a portfolio")]
    NoPick,
    /// Every problem ends before the checkpoint.
    #[error("all {0} problems are solved within 100 given clauses, so there is nothing to choose")]
    AllTrivial(usize),
    /// There is too little to learn from.
    #[error(
        "training needs {MIN_PROBLEMS} problems that outlast 100 given clauses, and has measured {0}; \
         give it more problems or a larger budget"
    )]
    TooFew(usize),
    /// There is no success to learn from.
    #[error("no strategy solved any of the {0} problems; add easier ones, or raise the limit")]
    AllUnsolved(usize),
}

/// The databases that a training with this run database may write: itself, the lessons for clause
/// selection, and the structures for DISTILL.
pub fn list_databases(database: &Path) -> [PathBuf; 3] {
    [database.to_owned(), guidance::lessons_beside(database), distill::beside(database)]
}

fn require_variety<'a>(
    evidence: &Evidence,
    mut usable: impl Iterator<Item = &'a Sample> + Clone,
) -> Result<(), Error> {
    match usable.clone().count() {
        _ if !evidence.samples.is_empty() && evidence.nontrivial().next().is_none() => {
            Err(Error::AllTrivial(evidence.samples.len()))
        }
        count if count < MIN_PROBLEMS => Err(Error::TooFew(count)),
        count if !usable.any(Sample::is_solvable) => Err(Error::AllUnsolved(count)),
        _ => Ok(()),
    }
}

fn provenance(method: &str) -> String {
    format!("eprover-ml {}, search version {SEARCH_VERSION}: {method}", env!("EPROVER_ML_VERSION"))
}

/// A short name that follows from the strategy's text.
fn name_of(strategy: &Strategy) -> String {
    let digest = base16ct::lower::encode_string(&Sha256::digest(strategy.to_string()));
    format!("s{}", &digest[..6])
}
