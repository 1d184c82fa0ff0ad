//! `--auto-ml` from outside: its features, its options, and its conduct as a process.

mod auto_ml;
mod features;
mod process;
mod prover_outputs;
#[cfg(feature = "workbench")]
mod reproduce;
mod saturated_set;
mod shortage;
mod stock;
#[path = "../support/mod.rs"]
mod support;
#[cfg(feature = "workbench")]
mod training;
#[cfg(feature = "workbench")]
mod workbench_outputs;
mod workspace;

use std::sync::LazyLock;

use eprover_ml::control::Line;
use support::{Run, build_chain};

/// Takes over 150 given clauses under any strategy.
static THEOREM: LazyLock<String> = LazyLock::new(|| build_chain(150));

const COMMUTATOR: &str = include_str!("../../examples/problems/commutator.p");

/// Has only infinite models and no finite saturation, and the search for one grows quickly.
const ENDLESS: &str = "
    cnf(infinity, axiom, s(X) != zero). cnf(injection, axiom, p(s(X)) = X).
    cnf(detachment, axiom, ~t(i(X,Y)) | ~t(X) | t(Y)).
    cnf(syllogism, axiom, t(i(i(X,Y),i(i(Y,Z),i(X,Z))))).
    cnf(weakening, axiom, t(i(X,i(Y,X)))).
    cnf(contraction, axiom, t(i(i(X,i(X,Y)),i(X,Y)))).
    cnf(peirce, negated_conjecture, ~t(i(i(i(a,b),a),a))).";

/// Runs the prover with a trace, and reads it.
fn traced(args: &[&str], problem: &str) -> (Run, Vec<Line>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let option = format!("--ml-trace={}", file.path().display());
    let run = support::prove(&[args, &[&option]].concat(), problem);
    let trace = std::fs::read_to_string(file).unwrap();
    (run, trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}
