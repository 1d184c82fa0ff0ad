//! The hook interface, as provers that are built on it see it.
//!
//! A process runs one prover, so this binary starts itself: with `HOOKED_PROVER` set, it is the
//! example or the probe of that name.

#[path = "../support/checker/mod.rs"]
mod checker;
#[path = "../support/mod.rs"]
mod support;

#[path = "../../examples/control.rs"]
mod control;
#[path = "../../examples/inference.rs"]
mod inference;
#[path = "../../examples/label.rs"]
mod label;
#[path = "../../examples/policy.rs"]
mod policy;
#[path = "../../examples/simplification.rs"]
mod simplification;
#[path = "../../examples/weight.rs"]
mod weight;

mod heuristics;
mod interface;
mod outside;
mod policies;
mod probes;
mod rule_probes;
mod rules;
#[cfg(feature = "workbench")]
mod workbench;

use std::env;
use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use support::{Run, build_chain};

/// Makes a list of tests from their functions.
#[macro_export]
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: &[(&str, fn())] = &[$((stringify!($test), $test)),*];
    };
}

/// Runs one of the provers that this binary can be.
fn hooked(prover: &str, args: &[&str], problem: &str) -> Run {
    let mut command = Command::new(env::current_exe().unwrap());
    command.env("HOOKED_PROVER", prover).env_remove("EPROVER_AUTO_ML");
    support::run(command.arg("--silent").args(args), problem)
}

/// The run has a proof, which uses `rule` and passes the independent check.
#[track_caller]
fn assert_proved_by(rule: &str, problem: &str, run: &Run) {
    let proof = run.proof().unwrap_or_else(|| panic!("{run:?}"));
    assert!(proof.contains(rule), "{proof}");
    let report = checker::check(problem, proof);
    assert!(report.is_verified(), "{report:?}\n{proof}");
}

/// The run ended with this code and message, and without a status.
#[track_caller]
fn assert_failed(exit: eprover_ml::prover::Exit, message: &str, run: &Run) {
    assert_eq!(run.code, Some(exit as i32), "{run:?}");
    assert!(run.stderr.contains(message) && !run.stdout.contains("SZS status"), "{run:?}");
}

fn main() {
    match env::var("HOOKED_PROVER").as_deref() {
        Ok("control") => control::main(),
        Ok("inference") => inference::main(),
        Ok("label") => label::main(),
        Ok("weight") => weight::main(),
        Ok("policy") => policy::main(),
        Ok("simplification") => simplification::main(),
        Ok(probe) => match probe.split_once(' ') {
            Some(("policy", name)) => policies::run(name),
            Some(("rules", name)) => rule_probes::run(name),
            _ => probes::run(probe),
        },
        Err(_) => {
            let trial = |&(name, test): &(&str, fn())| {
                Trial::test(name, move || {
                    test();
                    Ok(())
                })
            };
            let modules = [
                outside::TESTS,
                interface::TESTS,
                heuristics::TESTS,
                rules::TESTS,
                policies::TESTS,
                #[cfg(feature = "workbench")]
                workbench::TESTS,
            ];
            let trials = modules.into_iter().flatten().map(trial).collect();
            libtest_mimic::run(&Arguments::from_args(), trials).exit();
        }
    }
}
