//! The prover's answers, checked by other provers.

#[path = "../support/checker/mod.rs"]
mod checker;
#[path = "../support/generate.rs"]
mod generate;
#[path = "../support/parameters.rs"]
mod parameter_values;
#[path = "../support/mod.rs"]
mod support;

mod cases;
mod checking;
mod completeness;
mod corpus;
mod differential;
mod finite_models;
mod heuristics;
mod options;
mod parameters;
mod stock_faults;
mod switching;
