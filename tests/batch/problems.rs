//! Finding problems and their includes.

use crate::bench::{Bench, SHELL, THEOREM, succeed};
use eprover_ml::batch::{Status, load_problems};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

const AUTO: &str = "--mode auto=--auto";

#[test]
fn files_folders_and_lists_name_the_same_problems() {
    let bench = Bench::new();
    let names = ["a b.p", "it's \"$(touch x)\";.p", "sub/-c.p"];
    for name in names {
        bench.write(&format!("set/{name}"), &format!("{THEOREM} # {name}"));
    }
    bench.write("set/._junk.p", "");
    bench.write("set/axioms.ax", "");
    let lines = names.map(|name| format!(" ../set/{name} \r\n")).concat();
    bench.write("lists/all", &format!("\u{feff}# Saved on Windows\r\n\r\n{lines}"));
    assert_eq!(bench.made(&format!("'set/a b.p' {SHELL}")), 1);
    assert_eq!(bench.made(&format!("lists/all {SHELL}")), 2);
    assert_eq!(bench.made(&format!("set {SHELL}")), 0);
    bench.write("lists/old-mac.txt", &lines.replace('\n', ""));
    assert_eq!(load_problems(&[bench.path("lists/old-mac.txt")]).unwrap().len(), 3);
    assert_eq!(bench.statuses(), [Status::Theorem; 3]);
    assert!(!bench.path("x").exists());
}

#[test]
fn mistakes_are_named_before_anything_runs() {
    let bench = Bench::new();
    bench.write("a.p", THEOREM);
    bench.write("list.txt", "a.p\nb.p\n");
    bench.write("empty/README", "");
    for (line, message) in [
        (format!("list.txt {SHELL}"), "list.txt:2: b.p: No such file"),
        (format!("empty {SHELL}"), "empty holds no problems"),
        (format!("a.p {SHELL} {SHELL}"), "two provers are called sh"),
        (format!("a.p {SHELL} --limit 0,5"), "such as 5 or 0.25"),
        ("a.p --prover 'x=no-such-prover {problem}'".into(), "`no-such-prover` is not a program"),
        ("a.p --prover 'x=cat {problem} | sh'".into(), "write sh -c"),
        ("a.p --prover 'sh --x=1 {problem}'".into(), "expected a name"),
    ] {
        let error = bench.fails(&format!("batch {line}"));
        assert!(error.contains(message), "{error}");
    }
    assert!(!bench.path("runs.db").exists());
}

#[test]
fn includes_are_found_as_the_prover_finds_them_and_count_as_content() {
    let bench = Bench::new();
    bench.write("lib/Problems/X/a.p", "include('Axioms/outer.ax').\nfof(c, conjecture, p).");
    bench.write("lib/Axioms/outer.ax", "include('inner.ax').");
    bench.write("lib/Axioms/inner.ax", "fof(a, axiom, p).");
    assert_eq!(bench.made(&format!("lib {AUTO}")), 1);
    assert_eq!(bench.runs()[0].problem.folder, "lib/Problems/X");
    assert_eq!(bench.statuses(), [Status::Theorem]);

    std::fs::rename(bench.path("lib"), bench.path("moved")).unwrap();
    assert_eq!(bench.made(&format!("moved {AUTO}")), 0);
    bench.write("moved/Axioms/inner.ax", "fof(a, axiom, q).");
    assert!(
        bench
            .ok(&format!("batch moved {AUTO}"))
            .contains("1 run, 0 reused, 0 failed; solved: auto 1")
    );
    assert!(bench.statuses().contains(&Status::CounterSatisfiable));

    // The user's own root comes before the folders above the problem.
    bench.write("other/Axioms/outer.ax", "fof(a, axiom, $false).");
    succeed(bench.command(&format!("batch moved {AUTO}")).env("TPTP", "other"));
    assert!(bench.statuses().contains(&Status::ContradictoryAxioms));
}

#[test]
fn a_malformed_problem_is_a_row_with_the_provers_message() {
    let bench = Bench::new();
    bench.write("a b/broken.p", "fof(a, axiom, p &).");
    bench.write("a b/lacking.p", "include('nowhere.ax').");
    assert_eq!(bench.made(&format!("'a b' {AUTO}")), 2);
    assert_eq!(bench.made(&format!("'a b' {AUTO}")), 0);
    assert_eq!(bench.made(&format!("'a b' {AUTO} --retry-failures")), 2);
    assert_eq!(bench.statuses(), [Status::Error; 2]);
    for (run, cause) in bench.runs().iter().zip([" broken.p:1:", "nowhere.ax"]) {
        let message = &run.outcome.message;
        assert!(message.contains(cause) && !message.contains("a b/"), "{message}");
    }
}

#[test]
fn an_include_cycle_ends() {
    let bench = Bench::new();
    let path = bench.write("d/a.p", "% Status : Theorem\ninclude('../d/a.p').");
    assert_eq!(load_problems(&[path]).unwrap()[0].info.expected, Some(Status::Theorem));
}

#[test]
fn a_problem_without_formulas_is_not_solved() {
    let bench = Bench::new();
    bench.write("set/empty.p", "");
    bench.write("set/comments.p", "\u{feff}% Status : Satisfiable\n/* fof(a, axiom, p). */\n");
    bench.write("set/includes.p", "include('empty.p').\ninclude('comments.p', [a]).\n");
    bench.write("set/real.p", "include('a.ax').");
    bench.write("set/a.ax", "fof(a, axiom, p).");
    let other = "--prover 'other=sh -c \"echo SZS status Satisfiable\" {problem}'";
    assert_eq!(bench.made(&format!("set --limit 60 {AUTO} {other}")), 8);
    for run in bench.runs() {
        let expected =
            if run.problem.name == "real.p" { Status::Satisfiable } else { Status::Error };
        assert_eq!(run.outcome.status, expected, "{run:?}");
    }
}

#[test]
fn broken_directory_entries_are_skipped_with_a_warning() {
    let bench = Bench::new();
    bench.write("set/a.p", THEOREM);
    for (target, link) in
        [("none", "dangling.p"), ("cycle.p", "cycle.p"), (".", "loop"), ("none", ".#a.p")]
    {
        symlink(target, bench.path("set").join(link)).unwrap();
    }
    std::fs::write(bench.path(OsStr::from_bytes(b"set/latin\xe9.p")), THEOREM).unwrap();
    bench.write("list", "set/dangling.p\nset/a.p\n");
    for (paths, warning_count) in [("set", 4), ("set/dangling.p set/a.p", 1), ("list", 1)] {
        let output = bench.command(&format!("batch {paths} {SHELL}")).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && errors.contains("dangling.p"), "{errors}");
        assert_eq!(errors.matches("warning: skipped").count(), warning_count, "{errors}");
        assert_eq!(bench.statuses(), [Status::Theorem]);
    }
    assert!(bench.fails(&format!("batch set/dangling.p {SHELL}")).contains("every problem"));
}
