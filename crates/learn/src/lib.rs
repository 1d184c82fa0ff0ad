//! Numbers in, models out. Nothing here knows about E.
//!
//! A [`Selector`] scores a row of features with one margin for each solver and one for declining. Models are plain
//! serde data, and scoring starts no threads. Everything that makes a model is in `fit`, behind the `fit`
//! feature.

mod calibration;
pub mod distill;
#[cfg(feature = "fit")]
pub mod fit;
mod forest;
mod kernel;
mod machines;
mod nearest;
mod network;
mod schedule;
mod selector;
mod standardise;
mod table;

pub use calibration::Calibration;
pub use forest::{Forest, Leaf, Neighbour};
pub use kernel::Kernel;
pub use machines::Machines;
pub use nearest::Nearest;
pub use network::{Group, Network};
pub use schedule::{Slice, Successes, balance_slices};
pub use selector::{Decline, Margins, Selector};
pub use standardise::Standardiser;
pub use table::Table;

/// A decoded model whose parts do not fit each other, or the features and solvers that it is used with.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the model is inconsistent: {0}")]
pub struct InvalidModel(&'static str);

fn require(condition: bool, fault: &'static str) -> Result<(), InvalidModel> {
    if condition { Ok(()) } else { Err(InvalidModel(fault)) }
}

/// Turns the logarithm of odds into a probability.
pub fn logistic(latent: f64) -> f64 {
    (1.0 + (-latent).exp()).recip()
}

fn all_finite(values: &[f32]) -> bool {
    // Without an early exit the loop is vectorised, and valid models never take one.
    values.iter().fold(true, |all, value| all & value.is_finite())
}
