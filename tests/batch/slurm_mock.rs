//! Batches on a mock of Slurm, for what needs an accounting database or a lost answer.

use crate::bench::{Bench, SHELL, THEOREM, eventually, succeed};
use eprover_ml::batch::Status;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::{env, fs};

const PROBLEM_COUNT: usize = 7;

fn create_bench() -> Bench {
    let bench = Bench::new();
    for index in 0..PROBLEM_COUNT {
        bench.write(&format!("set/{index}.p"), &format!("echo {index} >>calls; {THEOREM}"));
    }
    fs::create_dir(bench.path("bin")).unwrap();
    for name in ["sbatch", "squeue", "sinfo", "scontrol"] {
        let mock = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/batch/slurm_mock.sh");
        symlink(mock, bench.path("bin").join(name)).unwrap();
    }
    bench
}

/// A batch with one task for each problem.
fn create_batch(bench: &Bench, options: &str) -> Command {
    let mut batch =
        bench.command(&format!("batch set {SHELL} --limit 60 --slurm --task-time 1 {options}"));
    batch.env("PATH", format!("{}:{}", bench.path("bin").display(), env::var("PATH").unwrap()));
    batch
}

#[track_caller]
fn assert_each_problem_ran_once(bench: &Bench) {
    assert_eq!(bench.statuses(), [Status::Theorem; PROBLEM_COUNT]);
    assert_eq!(bench.read("calls").lines().count(), PROBLEM_COUNT);
    assert_eq!(fs::read_dir(bench.path("queue")).unwrap().count(), 0);
    assert_eq!(fs::read_dir(bench.path("runs.db.slurm")).unwrap().count(), 1, "only the lock");
}

#[test]
fn a_job_on_another_cluster_is_awaited_even_by_a_later_batch() {
    let bench = create_bench();
    bench.write("hold", "");
    let mut first = create_batch(&bench, "--sbatch=--clusters=near,far");
    first.env("MOCK_CLUSTER", "far").stderr(fs::File::create(bench.path("errors")).unwrap());
    let mut first = first.stdout(Stdio::null()).spawn().unwrap();
    eventually("the job is pending", || {
        assert_eq!(first.try_wait().unwrap(), None, "{}", bench.read("errors"));
        bench.read("errors").contains("pending: Priority")
    });
    first.kill().and_then(|()| first.wait()).unwrap();
    eventually("no process is left", || bench.processes().is_empty());
    fs::remove_file(bench.path("hold")).unwrap();
    succeed(create_batch(&bench, "").env("MOCK_CLUSTER", "far"));
    assert_each_problem_ran_once(&bench);
}

#[test]
fn a_submission_that_times_out_is_repeated_only_if_it_was_lost() {
    for fate in ["accepted", "lost"] {
        let bench = create_bench();
        let variables =
            [("MOCK_TIMEOUT", fate), ("MOCK_CLUSTER", "far"), ("SBATCH_CLUSTERS", "far")];
        succeed(create_batch(&bench, "").envs(variables));
        assert_each_problem_ran_once(&bench);
    }
}

#[test]
fn a_batch_stays_within_the_submit_limit() {
    let bench = create_bench();
    let output = create_batch(&bench, "").env("MOCK_MAX_SUBMIT", "0").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("resumes it: sbatch failed"),
        "{output:?}"
    );

    // Another job of this user fills the queue at first.
    bench.write("queue/other", "0\n1\n2\n");
    succeed(create_batch(&bench, "").env("MOCK_MAX_SUBMIT", "3"));
    assert_each_problem_ran_once(&bench);
}
