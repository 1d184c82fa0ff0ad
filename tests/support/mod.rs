//! Runs the prover as its users do.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

use std::io::Write;
use std::ops::Range;
use std::process::{Command, Output, Stdio};

/// The prover under test, deaf to the caller's settings.
pub fn eprover() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eprover"));
    command.env_remove("TPTP").env_remove("EPROVER_AUTO_ML").env_remove("EPROVER_ML_MODEL");
    command
}

/// Runs the prover with `problem` on standard input.
pub fn prove(args: &[&str], problem: &str) -> Run {
    run(eprover().args(args), problem)
}

/// Runs a command to its end with `input` on standard input.
pub fn run(command: &mut Command, input: &str) -> Run {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A prover that refuses its options never reads, so a broken pipe is no failure.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().unwrap().into()
    })
}

/// The first `count` seeds, or for a longer hunt the range `CHECK_SEEDS=FROM..TO`.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(range) = std::env::var("CHECK_SEEDS") else { return 0..count };
    let (from, to) = range.split_once("..").expect("CHECK_SEEDS=FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}

/// A theorem that takes at least one given clause for each of its `steps`.
pub fn build_chain(steps: usize) -> String {
    let edges = (0..steps).map(|k| format!("fof(e{k}, axiom, next(c{k}, c{})).\n", k + 1));
    format!(
        "{} fof(start, axiom, reaches(c0)). fof(far, conjecture, reaches(c{steps})).
         fof(step, axiom, ![X,Y]: ((reaches(X) & next(X,Y)) => reaches(Y))).",
        String::from_iter(edges)
    )
}

/// What a finished run left.
#[derive(Debug)]
pub struct Run {
    /// None if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Run {
    /// The SZS status, of which there must be exactly one.
    #[track_caller]
    pub fn status(&self) -> &str {
        let statuses: Vec<_> =
            self.stdout.lines().filter_map(|line| line.strip_prefix("# SZS status ")).collect();
        assert!(statuses.len() == 1, "{statuses:?}\n{}\n{}", self.stdout, self.stderr);
        statuses[0]
    }

    /// The lines between the SZS output markers.
    pub fn proof(&self) -> Option<&str> {
        let (_, rest) = self.stdout.split_once("# SZS output start")?;
        Some(rest.split_once('\n')?.1.split_once("# SZS output end")?.0)
    }

    /// A number from `--print-statistics`, by the start of its label.
    #[track_caller]
    pub fn statistic(&self, label: &str) -> f64 {
        let line = self.stdout.lines().find(|line| {
            line.strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with(label))
        });
        let line = line.unwrap_or_else(|| panic!("no `{label}` in\n{}", self.stdout));
        line.rsplit_once(':').unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }
}
