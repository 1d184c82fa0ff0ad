//! However a batch ends, it loses only the runs in flight and leaves no process.

use crate::bench::{Bench, SHELL, THEOREM, WORKBENCH, eventually, succeed};
use eprover_ml::batch::Status;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

fn start(bench: &Bench, line: &str) -> Child {
    bench
        .command(line)
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// Signals the batch's whole group, as a terminal or `timeout` does.
fn end(bench: &Bench, mut batch: Child, signal: &str) {
    succeed(Command::new("sh").args(["-c", &format!("kill -{signal} -{}", batch.id())]));
    batch.wait().unwrap();
    eventually("no process is left", || bench.processes().is_empty());
}

#[test]
fn a_batch_killed_at_random_moments_resumes_to_one_row_a_run() {
    const PROBLEMS: usize = 150;
    const KILLS: usize = 24;
    let bench = Bench::new();
    for number in 0..PROBLEMS {
        let script = format!("echo {number} >>calls; setsid sleep 1000 & sleep 0.02; {THEOREM}");
        bench.write(&format!("set/{number}.p"), &script);
    }
    let line = format!("batch set {SHELL} --jobs 2 --limit 30");
    let calls = || bench.read("calls").lines().count();
    let mut random = fastrand::Rng::with_seed(4);
    let mut kept = Vec::new();
    for round in 0..KILLS {
        let before = calls();
        let batch = start(&bench, &line);
        // The first rounds hit the start, where the database is being created.
        let starting = round < KILLS / 3;
        eventually("a run starts", || starting || calls() > before || kept.len() == PROBLEMS);
        thread::sleep(Duration::from_micros(random.u64(..if starting { 15_000 } else { 80_000 })));
        end(&bench, batch, ["KILL", "INT", "KILL", "TERM"][round % 4]);
        if !starting {
            let runs = bench.runs();
            assert!(kept.iter().all(|run| runs.contains(run)), "a recorded run was lost");
            kept = runs;
        }
    }
    assert!(!kept.is_empty());
    assert_eq!(bench.made(&line["batch ".len()..]), PROBLEMS - kept.len());
    assert_eq!(bench.statuses(), [Status::Theorem; PROBLEMS]);
    assert!(calls() <= PROBLEMS + 2 * KILLS, "more was lost than the runs in flight");
}

#[test]
fn a_killed_batch_takes_its_provers_daemons_with_it() {
    let bench = Bench::new();
    bench.write("a.p", "trap '' TERM HUP INT; (setsid sh -c 'echo >up; sleep 1000' &); sleep 1000");
    let batch = start(&bench, &format!("batch a.p {SHELL} --limit 1000"));
    eventually("the daemon starts", || bench.path("up").exists());
    end(&bench, batch, "KILL");
    assert_eq!(bench.statuses(), []);
}

#[test]
fn a_batch_that_cannot_write_stops_and_resumes() {
    let bench = Bench::new();
    for number in 0..60 {
        bench.write(&format!("set/{number}.p"), &format!("echo {number} >>calls; {THEOREM}"));
    }
    // A limit on file size fails writes as a full disk does, and needs no privileges.
    let mut batch = bench.program("sh", "-c 'trap \"\" XFSZ; ulimit -f 400; exec \"$@\"' sh");
    let output = batch
        .args([WORKBENCH, "batch", "set", "-j2", "--prover=sh=sh {problem}"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("the same command resumes"));
    assert!(bench.processes().is_empty());
    let kept = bench.runs().len();
    assert!(kept > 0 && bench.read("calls").lines().count() <= kept + 2);
    assert_eq!(bench.made(&format!("set {SHELL}")), 60 - kept);
    assert_eq!(bench.statuses(), [Status::Theorem; 60]);
}

#[test]
fn two_batches_can_share_a_new_database() {
    let bench = Bench::new();
    for number in 0..20 {
        bench.write(&format!("set/{number}.p"), &format!("{THEOREM} # {number}"));
    }
    let batches = [(); 2].map(|()| start(&bench, &format!("batch set {SHELL}")));
    assert_eq!(batches.map(|mut batch| batch.wait().unwrap().success()), [true; 2]);
    assert_eq!(bench.statuses(), [Status::Theorem; 20]);
}
