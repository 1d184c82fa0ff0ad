//! The safe view of E, and the hooks through which Rust steers it.
//!
//! E keeps its state in globals and ends its process when it is done, so a process runs one
//! prover, on one thread. Views borrow E's own structures for the length of a hook; nothing is
//! copied.

#![allow(unsafe_code)]

mod boundary;
mod builder;
mod calculus;
mod candidate;
mod clause;
mod derivation;
mod editor;
pub(crate) mod files;
mod hook_calls;
mod hooks;
mod idle;
mod inferences;
mod matcher;
mod names;
mod options;
mod parameters;
mod partners;
mod precedence;
pub(crate) mod process;
mod registry;
mod request;
mod retrieval;
mod rule;
mod sat;
mod search;
mod session;
mod settings;
mod state;
mod switching;
mod term;
#[cfg(test)]
pub(crate) mod tester;
mod unifier;
mod verdict;

pub use crate::strategy::{Stage, Strategy, StrategyError};
pub use boundary::{Exit, fail};
pub(crate) use calculus::{Calculus, RewriteLevel, SatCheckIntervals};
pub(crate) use candidate::OwnedClause;
pub use candidate::{Candidate, Steps};
pub use clause::{Clause, ClauseId, ClauseSet, Evaluation, Literal};
pub use derivation::{Proof, Rule};
pub use editor::{Completeness, Draft, Editor, Name, Pinned};
pub(crate) use hook_calls::HookCalls;
pub use hooks::{Hooks, Start, Step};
pub use inferences::Conclusions;
pub use matcher::Matcher;
pub use options::{Argument, CommandLine, OptionSpec};
pub use precedence::Precedence;
pub use registry::{Registry, WeightFunction};
pub(crate) use request::{Limits, Request};
pub use retrieval::Occurrence;
pub use rule::{BackwardRule, Conclusion, ForwardRule, GeneratingRule};
pub use rule::{Reduction, Rules, Simplification};
pub use sat::{SatSolver, SatVerdict};
pub(crate) use search::{Deletion, Search};
pub(crate) use session::run;
pub use settings::Settings;
pub use state::{Counters, Formula, Input, State};
pub use term::{Signature, Symbol, Term};
pub use unifier::Unifier;
pub use verdict::{Incompleteness, Verdict};
