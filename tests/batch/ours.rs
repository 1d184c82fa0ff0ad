//! Our own prover in a batch and in a StarExec package.

use crate::bench::{Bench, WORKBENCH, get_programs, succeed};
use eprover_ml::batch::{Job, Limits, Programs, Prover, Runner, Status, Store, load_problems};
use std::time::Duration;

const PROBLEM: &str = "fof(a, axiom, p(a) & ![X]: (p(X) => p(f(X)))). fof(c, conjecture, p(f(a))).";

#[test]
fn the_default_prover_is_auto_ml_and_can_keep_its_proof() {
    let bench = Bench::new();
    bench.write("a.p", PROBLEM);
    bench.ok("batch a.p --limit 2.5 --wall-limit 100 --keep out");
    let [run] = bench.runs().try_into().unwrap();
    assert_eq!(run.outcome.status, Status::Theorem);
    assert_eq!(run.setup.identity.text, "eprover --auto-ml -s --cpu-limit={limit} {problem}");
    let proof = bench.read(&format!("out/auto-ml/a.p-{}-2.5s.proof", &run.problem.digest[..8]));
    assert!(proof.contains("$false"), "{proof}");
}

#[test]
fn the_starexec_package_proves_wherever_it_is_unpacked() {
    let bench = Bench::new();
    let problem = bench.write("the benchmark.p", PROBLEM);
    bench.ok("starexec --out package.tgz");
    bench.write("a solver/.keep", "");
    succeed(&mut bench.program("tar", "-xf package.tgz -C 'a solver'"));
    let description = bench.read("a solver/starexec_description.txt");
    assert!(description.starts_with("eprover") && description.len() <= 1024);
    assert!(!description.contains(|character| "<>\"'%;)(&+-".contains(character)), "{description}");
    for name in ["default", "multicore"] {
        let script = bench.path(format!("a solver/bin/starexec_run_{name}"));
        let mut run = bench.program(script.to_str().unwrap(), "");
        run.arg(&problem).envs([("STAREXEC_CPU_LIMIT", "60"), ("STAREXEC_MAX_MEM", "2048")]);
        let output = succeed(&mut run);
        assert!(output.contains("SZS status Theorem") && output.contains("SZS output end"));
    }
}

#[test]
fn a_strategy_is_known_by_its_canonical_text_under_any_name_and_limit() {
    let bench = Bench::new();
    bench.write("a.p", PROBLEM);
    assert_eq!(bench.made("a.p --strategy 'old=split_clauses=4 ordertype=LPO4' --limit 20"), 1);
    assert_eq!(bench.made("a.p --strategy 'new=ordertype=LPO4  split_clauses=4' --limit 30"), 0);
    let [run] = bench.runs().try_into().unwrap();
    assert_eq!((run.outcome.status, &*run.setup.name), (Status::Theorem, "new"));
    assert_eq!(run.setup.identity.search_version(), Some(eprover_ml::control::SEARCH_VERSION));
    assert!(bench.fails("batch a.p --strategy x=condense=true").contains("condense"));
}

#[test]
fn the_library_runs_the_programs_that_its_caller_names() {
    let bench = Bench::new();
    let problems = load_problems(&[bench.write("a.p", PROBLEM)]).unwrap();
    let (programs, strategy) = (get_programs(), "ordertype=LPO4".parse().unwrap());
    let provers = [
        Prover::eprover_in(&programs, "mode", &["--auto"]).unwrap(),
        Prover::strategy_in(&programs, "strategy", &strategy, &Default::default()).unwrap(),
    ];
    let jobs = Job::all(&problems, &provers, Limits::new(Duration::from_secs(60)));
    let mut store = Store::open(bench.path("runs.db")).unwrap();
    let mut run =
        |programs| Runner { programs, ..Runner::default() }.run(&mut store, &jobs, |_| {});
    let error = run(Programs::in_directory(bench.path("bin"))).unwrap_err().to_string();
    assert!(error.ends_with("bin/eprover-ml is missing or not executable"), "{error}");
    let statuses = run(programs).unwrap().into_iter().map(|outcome| outcome.unwrap().status);
    assert_eq!(Vec::from_iter(statuses), [Status::Theorem; 2]);
}

#[test]
fn an_example_finds_the_programs_beside_its_directory() {
    let bench = Bench::new();
    bench.write("a.p", PROBLEM);
    bench.write("examples/.keep", "");
    succeed(bench.program("cp", "").args([WORKBENCH, "examples/client"]));
    let Programs { eprover, eprover_ml } = get_programs();
    succeed(bench.program("ln", "-s -t .").args([eprover, eprover_ml]));
    succeed(
        &mut bench.program(bench.path("examples/client").to_str().unwrap(), "batch a.p --limit 60"),
    );
    assert_eq!(bench.statuses(), [Status::Theorem]);
}

#[test]
fn the_starexec_scripts_stay_within_the_cpu_and_wall_limits() {
    let bench = Bench::new();
    bench.write("prover", "#!/bin/sh\necho \"$@\"\n");
    bench.ok("starexec --binary prover --out package.tgz");
    succeed(&mut bench.program("tar", "-xf package.tgz"));
    for (name, limits, expected_cores, expected_limit) in [
        ("default", "STAREXEC_CPU_LIMIT=60 STAREXEC_WALLCLOCK_LIMIT=300", 1, "60.000"),
        ("default", "STAREXEC_CPU_LIMIT=960 STAREXEC_WALLCLOCK_LIMIT=120", 1, "120.000"),
        ("multicore", "STAREXEC_CPU_LIMIT=60 STAREXEC_WALLCLOCK_LIMIT=60", 8, "7.500"),
        ("multicore", "STAREXEC_CPU_LIMIT=960 STAREXEC_WALLCLOCK_LIMIT=100", 8, "100.000"),
        ("multicore", "STAREXEC_WALLCLOCK_LIMIT=100", 8, "100.000"),
        ("multicore", "", 8, "0.000"),
    ] {
        // OMP_NUM_THREADS sets the result of `nproc`.
        let line = format!("OMP_NUM_THREADS=8 {limits} bin/starexec_run_{name} a.p");
        let expected = format!(
            "--auto-ml={expected_cores} -s --proof-object --cpu-limit={expected_limit} a.p\n"
        );
        assert_eq!(succeed(&mut bench.program("env", &line)), expected);
    }
}
