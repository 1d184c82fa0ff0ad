//! The E theorem prover with learned control of its search.

#[cfg(feature = "workbench")]
pub mod batch;
pub mod control;
mod engine;
pub mod features;
pub mod heuristics;
pub mod output;
pub mod prover;
mod rules;
mod saturation;
pub mod strategy;
#[cfg(feature = "workbench")]
pub mod training;

pub use control::Prover;
#[doc(inline)]
pub use eprover_ml_learn as learn;
