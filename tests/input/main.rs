//! What the prover makes of its input: the right status, a proof that reads back, or a clear refusal.

#[path = "../support/mod.rs"]
mod support;

mod booleans;
mod files;
mod generated;
mod higher_order;
mod limits;
mod names;
mod numbers;
mod proofs;
mod statements;
mod types;

use support::{Run, prove};

/// E's exit codes for syntax, type, file and semantic errors.
const INPUT_ERRORS: [i32; 4] = [3, 4, 6, 12];

/// Checks the status of each problem, and that its proof or saturation parses.
#[track_caller]
fn assert_status(status: &str, problems: &[&str]) {
    assert_status_after("", status, problems);
}

/// The same, with `prelude` before each problem.
#[track_caller]
fn assert_status_after(prelude: &str, status: &str, problems: &[&str]) {
    for problem in problems {
        let run =
            prove(&["-s", "-p", "--tstp-out", "--cpu-limit=20"], &format!("{prelude}\n{problem}"));
        assert!(run.stdout.contains("SZS status"), "{problem}\n{}", run.stderr);
        assert_eq!(run.status(), status, "{problem}");
        if status != "GaveUp" {
            assert_parses(run.proof().expect(problem));
        }
    }
}

#[track_caller]
fn assert_parses(text: &str) {
    let run = prove(&["--syntax-only", "--tstp-in"], text);
    assert_eq!(run.code, Some(0), "{text}\n{}", run.stderr);
}

/// Checks that parsing alone refuses each problem, with `cause` in the message.
#[track_caller]
fn assert_refused(cause: &str, problems: &[&str]) {
    for problem in problems {
        let run = prove(&["--syntax-only"], problem);
        assert!(is_refusal(&run, cause), "{problem:.300}\n{run:?}");
    }
}

fn is_refusal(run: &Run, cause: &str) -> bool {
    run.code.is_some_and(|code| INPUT_ERRORS.contains(&code)) && run.stderr.contains(cause)
}
