//! Databases and exports: merging, round trips, and files of other origin.

use crate::bench::{Bench, SHELL, THEOREM};
use eprover_ml::batch::{
    Identity, Kind, Limits, Outcome, ProblemInfo, Reuse, Run, Setup, Status, Store, read_runs,
    write_runs,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::sync::Arc;
use std::time::Duration;

fn run(number: usize, text: &str, limits: Limits, outcome: Outcome) -> Run {
    let (digest, text) = (number.to_string(), text.to_owned());
    let problem = ProblemInfo { folder: text.clone(), name: text.clone(), digest, expected: None };
    let kind = Kind::Strategy { search_version: 3 };
    let identity = Identity { kind, text: text.clone(), digest: String::new(), fixed: true };
    let setup = Setup { identity, build: "b".into(), machine: "m".into(), name: text };
    Run { problem: Arc::new(problem), setup: Arc::new(setup), limits, outcome }
}

fn outcome(status: Status, millis: u64, memory_kib: u64) -> Outcome {
    let time = Duration::from_millis(millis);
    Outcome { status, cpu: time, wall: time, memory_kib, message: String::new(), attachment: None }
}

fn export(runs: Vec<Run>) -> Vec<u8> {
    let mut text = Vec::new();
    write_runs(runs, &mut text).unwrap();
    text
}

const AWKWARD: &str = "[a tn=é\"\\\\\t\r\n]{0,6}";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn runs_survive_database_and_export_in_any_order(rows in prop::collection::vec(
        (AWKWARD, AWKWARD, prop::option::of(AWKWARD), prop::sample::select(Status::ALL), 1..999u64),
        0..8,
    )) {
        let mut runs = Vec::new();
        for (number, (text, message, attachment, status, millis)) in rows.into_iter().enumerate() {
            let outcome = Outcome { message, attachment, ..outcome(status, millis, 7) };
            runs.push(run(number, &text, Limits::new(outcome.cpu), outcome));
        }
        let bench = Bench::new();
        let mut store = Store::read(bench.write("empty.txt", "eprover-ml runs\t1\nend\n")).unwrap();
        prop_assert_eq!(store.add(runs.iter().rev().cloned().map(Ok)).unwrap(), runs.len());
        let read = read_runs(&export(runs.clone())[..], "export").unwrap();
        prop_assert!(runs.iter().all(|run| read.contains(run)));
        prop_assert_eq!(store.runs().unwrap(), read);
    }

    /// A search that needs `work` ms and `size` KiB, which it takes at once.
    #[test]
    fn what_a_run_settles_is_what_a_new_run_would_find(work in 1..6u64, size in 1..4u64) {
        let search = |limits: Limits| match limits.cpu.as_millis() as u64 {
            _ if size > limits.memory_kib => outcome(Status::MemoryOut, 0, size),
            cpu if work > cpu => outcome(Status::Timeout, cpu, size),
            _ => outcome(Status::Theorem, work, size),
        };
        let all = || (1..6).flat_map(|cpu| (1..4).map(move |memory_kib| Limits {
            memory_kib, ..Limits::new(Duration::from_millis(cpu))
        }));
        for (had, asked) in all().flat_map(|had| all().map(move |asked| (had, asked))) {
            let earlier = run(0, "", had, search(had));
            match earlier.settles(asked, Reuse::Benchmark) {
                Some(seen) if size > asked.memory_kib => prop_assert!(!seen.status.is_solved()),
                Some(implied) => prop_assert_eq!(implied.status, search(asked).status),
                None => prop_assert!(!earlier.outcome.status.is_solved()
                    && (asked.cpu > had.cpu || asked.memory_kib > had.memory_kib)),
            }
        }
    }
}

#[test]
fn databases_and_exports_merge_once() {
    let bench = Bench::new();
    for name in ["a", "b", "c"] {
        bench.write(&format!("{name}.p"), &format!("{THEOREM} # {name}"));
    }
    let prover = format!("--prover 'p=/bin/sh {{problem}} --log={}'", bench.path("log").display());
    bench.made(&format!("a.p b.p {prover} --db one.db"));
    bench.made(&format!("b.p c.p {prover} --db two.db"));
    bench.ok("export --db two.db --out two.txt");
    assert!(!bench.read("two.txt").contains(bench.path("").to_str().unwrap()));
    bench.write("windows.txt", &format!("\u{feff}{}", bench.read("two.txt").replace('\n', "\r\n")));
    assert_eq!(
        bench.ok("merge one.db windows.txt two.db runs.db"),
        "one.db: 2 new\nwindows.txt: 1 new\ntwo.db: 0 new\nruns.db: 0 new\n"
    );
    assert_eq!(bench.made(&format!("a.p b.p c.p {prover}")), 0);

    // More runs only add lines.
    let (fewer, more) = (bench.ok("export --db one.db"), bench.ok("export"));
    assert!(fewer.lines().all(|line| more.lines().any(|other| other == line)));
}

#[test]
fn damaged_and_foreign_files_are_refused_whole() {
    let bench = Bench::new();
    bench.write("a.p", THEOREM);
    bench.made(&format!("a.p {SHELL} --db one.db"));
    let export = bench.ok("export --db one.db");
    for (text, message) in [
        (export.replace("end\n", ""), "bad.txt:6: the export is cut short"),
        (export.replace("Theorem", "Lemma"), "bad.txt:5: unknown status `Lemma`"),
        (export.replace("runs\t1", "runs\t2"), "format `2` needs a later"),
        ("name,status\n".to_owned(), "neither a run database nor an export"),
    ] {
        bench.write("bad.txt", &text);
        let error = bench.fails("import bad.txt");
        assert!(error.contains(message), "{error}");
        assert_eq!(bench.statuses(), []);
    }
    let change = |name, sql| rusqlite::Connection::open(bench.path(name))?.execute_batch(sql);
    change("other.db", "CREATE TABLE t (x)").unwrap();
    assert!(bench.fails(&format!("batch a.p {SHELL} --db other.db")).contains("another program"));
    assert!(bench.fails("export --db one.db --out ./one.db").contains("is being read"));
    change("one.db", "PRAGMA user_version = 2").unwrap();
    assert!(bench.fails("export --db one.db").contains("format 2 needs a later"));
    assert!(bench.fails("export --db typo.db").contains("typo.db: No such file"));
}
