//! Limits and measurements cover the whole process tree, and failures are rows.

use crate::bench::{Bench, SHELL, SPIN, THEOREM};
use eprover_ml::batch::{Outcome, Status};
use std::time::Duration;

fn outcome(script: &str, options: &str) -> Outcome {
    let bench = Bench::new();
    bench.write("a.p", script);
    bench.ok(&format!("batch a.p {SHELL} {options}"));
    assert!(bench.processes().is_empty(), "{script}");
    let [run] = bench.runs().try_into().unwrap();
    run.outcome
}

#[test]
fn the_cpu_limit_covers_children_and_daemons() {
    for script in [
        SPIN.to_owned(),
        format!("({SPIN}) & ({SPIN}) & wait"),
        format!("(setsid sh -c '{SPIN}' &); sleep 1000"),
        "while :; do (/bin/true &); sleep 0; done".to_owned(),
        "yes".to_owned(),
    ] {
        let outcome = outcome(&script, "--limit 0.1 --wall-limit 100");
        assert_eq!(outcome.status, Status::Timeout, "{script}");
        assert!(outcome.cpu >= Duration::from_millis(100), "{script}: {outcome:?}");
    }
}

#[test]
fn the_wall_limit_ends_a_sleeper() {
    assert_eq!(outcome("trap '' TERM; sleep 1000", "--wall-limit 0.2").status, Status::WallTimeout);
}

#[test]
fn the_memory_limit_covers_the_sum_of_processes() {
    // Each `dd` fills its buffer and then blocks on the pipe.
    let hog = "dd if=/dev/zero bs=30M count=1 | sleep 1000 &";
    let outcome = outcome(&format!("{hog} {hog} {hog} wait"), "--memory-limit 70 --limit 30");
    assert_eq!(outcome.status, Status::MemoryOut);
    assert!(outcome.memory_kib > 70 << 10, "{outcome:?}");
}

#[test]
fn pages_that_forks_share_count_once() {
    let script = format!(
        "big=$(head -c 8000000 /dev/zero | tr '\\0' x)
         for i in 1 2 3 4 5 6 7 8 9 10 11 12; do (sleep 0.4; :) & done; wait; {THEOREM}"
    );
    assert_eq!(outcome(&script, "--memory-limit 70 --limit 30").status, Status::Theorem);
}

#[test]
fn a_finished_prover_leaves_no_daemon() {
    assert_eq!(outcome(&format!("setsid sleep 1000 & {THEOREM}"), "").status, Status::Theorem);
}

#[test]
fn an_answer_past_the_limit_does_not_count() {
    let outcome = outcome(&format!("{THEOREM}; {SPIN}"), "--limit 0.05 --wall-limit 100");
    assert_eq!(outcome.status, Status::Timeout);
    assert!(outcome.message.contains("Theorem"));
}

#[test]
fn every_ending_has_its_status_and_message() {
    let both = format!("{THEOREM}; echo SZS status Satisfiable");
    for (script, status, message) in [
        ("echo '# SZS status CounterSatisfiable'; exit 1", Status::CounterSatisfiable, ""),
        ("printf '\\377\\n%% SZS status Unsatisfiable for x\\r'", Status::Unsatisfiable, ""),
        ("echo '% SZS status Unknown'", Status::GaveUp, ""),
        ("echo '% SZS status User'", Status::GaveUp, "User"),
        ("echo '% SZS status Forced'", Status::GaveUp, "Forced"),
        ("echo '% SZS status NotTried'", Status::GaveUp, "NotTried"),
        ("echo '% SZS status CounterTheorem'", Status::GaveUp, "CounterTheorem"),
        ("echo '% SZS status FiniteTheorem'", Status::GaveUp, "FiniteTheorem"),
        ("echo '% SZS status NoConsequence'", Status::CounterSatisfiable, ""),
        ("echo '% SZS status WeakerTheorem'", Status::Theorem, ""),
        (
            "echo '% SZS status WeakerConclusionContradictoryAxioms'",
            Status::ContradictoryAxioms,
            "",
        ),
        ("echo '% SZS status Timeout'", Status::ResourceOut, ""),
        ("echo \"fof('SZS status Theorem',\"", Status::Error, "no SZS status"),
        ("echo \"$0:1: bad token\" >&2; exit 3", Status::Error, "3): a.p:1: bad token"),
        ("echo oops >&2; kill -SEGV $$", Status::Crash, "(SIGSEGV): oops"),
        (&both, Status::Error, "opposite"),
    ] {
        let outcome = outcome(script, "");
        assert_eq!(outcome.status, status, "{script}");
        assert!(outcome.message.contains(message), "{outcome:?}");
    }
}

#[test]
fn output_and_proof_are_kept_on_request() {
    let bench = Bench::new();
    let proof = "% SZS output start Proof\ncnf(c, plain, $false).\n% SZS output end Proof\n";
    bench.write("proof", proof);
    bench.write("a.p", &format!("{THEOREM}; cat proof; echo bye"));
    bench.ok(&format!("batch a.p {SHELL} --keep out --limit 2.5"));
    let stem = format!("out/sh/a.p-{}-2.5s", &bench.runs()[0].problem.digest[..8]);
    assert_eq!(bench.read(&format!("{stem}.out")), format!("% SZS status Theorem\n{proof}bye\n"));
    assert_eq!(bench.read(&format!("{stem}.proof")), proof);
}
