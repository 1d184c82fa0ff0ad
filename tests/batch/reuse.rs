//! An earlier result is reused exactly where it settles the question.

use crate::bench::{Bench, SHELL, SPIN, THEOREM, get_programs, succeed};
use eprover_ml::batch::{Job, Limits, Prover, Runner, Status, Store, load_problems};
use std::time::{Duration, Instant};

#[test]
fn a_fixed_search_settles_other_limits_and_a_schedule_does_not() {
    let bench = Bench::new();
    bench.write("set/easy.p", THEOREM);
    bench.write("set/hard.p", SPIN);
    let made = |prover, limit| bench.made(&format!("set {prover} --wall-limit 99 --limit {limit}"));
    let limits = [0.06, 0.06, 0.05, 0.07];
    assert_eq!(limits.map(|limit| made(SHELL, limit)), [2, 0, 0, 1]);
    assert_eq!(limits.map(|limit| made("--prover 's=sh {problem} {limit}'", limit)), [2, 0, 2, 2]);
}

#[test]
fn a_wall_timeout_settles_nothing_about_cpu_time() {
    let bench = Bench::new();
    bench.write("a.p", &format!("test -e go || sleep 1000; {THEOREM}"));
    let made = |options| bench.made(&format!("a.p {SHELL} {options}"));
    assert_eq!(made("--wall-limit 0.05"), 1);
    assert_eq!(made("--wall-limit 0.05"), 0);
    assert_eq!(made("--wall-limit 0.05 --training"), 1);
    bench.write("go", "");
    assert_eq!(made("--wall-limit 100"), 1);
    assert_eq!(bench.statuses(), [Status::Theorem]);
}

#[test]
fn scripts_and_models_are_part_of_a_prover_but_its_other_files_are_not() {
    let bench = Bench::new();
    bench.write("a.p", "");
    for name in ["log", "one", "two"] {
        bench.write(name, name);
    }
    bench.write("prover.sh", &format!("echo >>$1; {THEOREM}"));
    let line = "a.p --prover 'p=sh prover.sh log --ml-model=one {problem}'";
    assert_eq!([bench.made(line), bench.made(line)], [1, 0]);
    bench.write("one", "retrained");
    assert_eq!([bench.made(line), bench.made(line)], [1, 0]);
    bench.write("prover.sh", THEOREM);
    assert_eq!([bench.made(line), bench.made(line)], [1, 0]);
    let with_model =
        succeed(bench.command(&format!("batch {line}")).env("EPROVER_ML_MODEL", "two"));
    assert!(with_model.starts_with("1 run"));
}

#[test]
fn a_file_that_changes_stops_the_batch() {
    for (name, change) in [("prover.sh", "echo >>$0"), ("a.p", "echo >>$1"), ("a.ax", "rm a.ax")] {
        let bench = Bench::new();
        bench.write("a.p", "include('a.ax').");
        bench.write("a.ax", "");
        bench.write("prover.sh", &format!("{THEOREM}; {change}"));
        let error = bench.fails("batch a.p --prover 'p=sh prover.sh {problem}'");
        assert!(error.contains(&format!("{name} changed during the batch")), "{error}");
        assert_eq!(bench.statuses(), []);
    }
}

#[test]
fn only_training_reuses_another_machines_runs() {
    let bench = Bench::new();
    bench.write("a.p", THEOREM);
    bench.made(&format!("a.p {SHELL} --db there.db"));
    let export = bench.ok("export --db there.db");
    bench.write("there.txt", &export.replace(&eprover_ml::batch::this_machine(), "Abacus"));
    bench.ok("import there.txt");
    assert_eq!(bench.made(&format!("a.p {SHELL} --training")), 0);
    assert_eq!(bench.made(&format!("a.p {SHELL}")), 1);
    assert_eq!(bench.runs().len(), 2);
}

#[test]
fn the_library_runs_problem_by_problem_until_its_deadline() {
    let bench = Bench::new();
    let say =
        |name| format!("echo {name} $1 >>{:?}; echo {name} >$2; {THEOREM}", bench.path("order"));
    let paths = ["b", "a"].map(|name| bench.write(&format!("{name}.p"), &say(name)));
    let problems = load_problems(&paths).unwrap();
    let provers = ["x", "y"].map(|name| {
        Prover::command(name, &format!("sh {{problem}} {name} {{attachment}}")).unwrap()
    });
    let limits = Limits::new(Duration::from_secs(100));
    let jobs =
        [0, 1, 0].map(|prover| Job::all(&problems, &provers[prover..=prover], limits)).concat();
    let mut store = Store::open(bench.path("runs.db")).unwrap();
    let runner = Runner { cores: 1, programs: get_programs(), ..Runner::default() };
    let outcomes = runner.run(&mut store, &jobs, |_| {}).unwrap();
    assert_eq!(bench.read("order"), "b x\nb y\na x\na y\n");
    let attachments = outcomes.iter().map(|outcome| outcome.clone().unwrap().attachment.unwrap());
    assert_eq!(attachments.collect::<String>(), "b\na\n".repeat(3));

    let sleeper = load_problems(&[bench.write("c.p", "sleep 1000")]).unwrap();
    let jobs = [Job { problem: &sleeper[0], ..jobs[0] }, jobs[0]];
    let deadline = Some(Instant::now() + Duration::from_millis(100));
    let late = Runner { deadline, ..runner }.run(&mut store, &jobs, |_| {}).unwrap();
    assert_eq!(late, [None, outcomes[0].clone()]);
    assert_eq!(store.runs().unwrap().len(), 4);
}
