//! Each program that calls E finds what it looks for, with and without `EPROVER_AUTO_ML=1`.

mod support;

use std::path::Path;
use std::process::Command;

use support::{Run, eprover, run};

const THEOREM: &str = "
fof('men are mortal', axiom, ![X]: (man(X) => mortal(X))).
fof('Socrates', axiom, man(socrates)).
fof(unused, axiom, dog(argos)).
fof('Top.goal', conjecture, mortal(socrates)).";
const NON_THEOREM: &str = "fof(a, axiom, man(socrates)). fof(goal, conjecture, man(argos)).";
const CONTRADICTION: &str = "fof(a, axiom, p). fof(b, axiom, ~p). fof(goal, conjecture, q).";
/// Robbins algebras are Boolean, which took days to prove.
const HARD: &str = "
fof(c, axiom, ![X,Y]: add(X,Y) = add(Y,X)).
fof(a, axiom, ![X,Y,Z]: add(add(X,Y),Z) = add(X,add(Y,Z))).
fof(r, axiom, ![X,Y]: n(add(n(add(X,Y)),n(add(X,n(Y))))) = X).
fof(h, conjecture, ![X,Y]: add(n(add(X,n(Y))),n(add(n(X),n(Y)))) = Y).";

/// Runs a client's command line with and without learned control. `FILE` holds the problem; if
/// there is no such word, standard input does. Every run has one status, and `#` comments only.
fn call(line: &str, problem: &str) -> [Run; 2] {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, problem).unwrap();
    let args: Vec<_> = line
        .split(' ')
        .map(|word| if word == "FILE" { file.path() } else { Path::new(word) })
        .collect();
    [None, Some(("EPROVER_AUTO_ML", "1"))].map(|setting| {
        let input = if line.contains("FILE") { "" } else { problem };
        let run = run(eprover().args(&args).envs(setting), input);
        run.status();
        assert!(!run.stdout.lines().any(|line| line.starts_with('%')), "{}", run.stdout);
        run
    })
}

#[track_caller]
fn expect(line: &str, problem: &str, status: &str, code: i32) -> [Run; 2] {
    let runs = call(line, problem);
    for run in &runs {
        assert_eq!((run.status(), run.code), (status, Some(code)), "{}{}", run.stdout, run.stderr);
    }
    runs
}

#[track_caller]
fn expect_timeout(line: &str) -> [Run; 2] {
    expect(&line.replace("--cpu-limit=30", "--cpu-limit=1"), HARD, "ResourceOut", 8)
}

#[track_caller]
fn assert_says(runs: [Run; 2], words: &str) {
    for run in runs {
        assert!(run.stdout.contains(words), "no `{words}` in\n{}", run.stdout);
    }
}

#[test]
fn sledgehammer() {
    let line = "--tstp-in --tstp-out --silent --auto-schedule --cpu-limit=30 --proof-object=1 FILE";
    let problem = "
        tff(ty_nat, type, nat: $tType).
        tff(sy_zero, type, zero: nat).
        tff(sy_suc, type, suc: nat > nat).
        tff(sy_even, type, even: nat > $o).
        tff(fact_0_zero, axiom, even(zero)).
        tff(fact_1_suc, axiom, ![N: nat]: (even(suc(N)) = (~ even(N)))).
        tff(conj_0, conjecture, $let(one: nat, one := suc(zero), even($ite(even(one), one, zero)))).";
    for run in expect(line, problem, "Theorem", 0) {
        assert!(run.stdout.contains("# SZS output start CNFRefutation\n"));
        assert!(run.stdout.contains("# SZS output end CNFRefutation\n"));
        assert!(run.proof().unwrap().contains(", fact_0_zero))."), "{}", run.stdout);
    }
    for run in expect_timeout(line) {
        assert!(format!("{}{}", run.stdout, run.stderr).contains("time limit exceeded"), "{run:?}");
    }
}

#[test]
fn why3_command_lines() {
    let version = run(eprover().arg("--version"), "").stdout;
    let version = if cfg!(debug_assertions) { version.replace("-DEBUG", "") } else { version };
    assert!(version.strip_prefix("E 3.2.5 ").is_some_and(|rest| !rest.starts_with('\n')));
    let old = "-s -R -xAuto -tAuto --cpu-limit=30 --tstp-in FILE";
    for line in [old, &old.replace("-xAuto -tAuto ", "")] {
        assert_says(expect(line, THEOREM, "Theorem", 0), "Proof found");
        assert_says(expect(line, NON_THEOREM, "CounterSatisfiable", 1), "No proof found");
    }
    for run in expect_timeout(old) {
        let output = run.stdout + &run.stderr;
        assert!(output.contains("CPU time limit exceeded"), "{output}");
    }
}

#[test]
fn why3_proves_its_examples() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("why3.conf");
    let why3 = |learned, args: &[&str]| {
        let mut command = Command::new("why3");
        command.env("EPROVER_AUTO_ML", learned).arg("-C").arg(&config);
        run(command.args(args), "")
    };
    let detected = why3("0", &["config", "add-prover", "Eprover", env!("CARGO_BIN_EXE_eprover")]);
    assert!(detected.stdout.contains("1 prover(s) added"), "{detected:?}");
    for learned in ["0", "1"] {
        for (example, goals) in [("genealogy.why", 7), ("scottish-private-club.why", 1)] {
            let file = format!("/usr/share/doc/why3-examples/examples/logic/{example}");
            let run = why3(learned, &["prove", "-P", "Eprover", "-t", "20", &file]);
            assert_eq!(run.stdout.matches("Prover result is: Valid").count(), goals, "{run:?}");
        }
    }
}

#[test]
fn coqhammer() {
    let line = "-s --cpu-limit=30 --auto-schedule -R --print-statistics -p --tstp-format FILE";
    for run in expect(line, THEOREM, "Theorem", 0) {
        let role_and_name = |line: &str| {
            let role = line.split(", ").nth(1).unwrap();
            format!("{role} {}", line.rsplit('\'').nth(1).unwrap())
        };
        let inputs = run.stdout.lines().filter(|line| line.contains("file('"));
        let mut inputs: Vec<_> = inputs.map(role_and_name).collect();
        inputs.sort();
        assert_eq!(inputs, ["axiom Socrates", "axiom men are mortal", "conjecture Top.goal"]);
    }
}

#[test]
fn naproche() {
    let line = "--auto --silent --cpu-limit=30 --memory-limit=2048";
    expect(line, THEOREM, "Theorem", 0);
    expect(line, CONTRADICTION, "ContradictoryAxioms", 0);
    expect(line, NON_THEOREM, "CounterSatisfiable", 1);
    expect_timeout(line);
}

#[test]
fn sigma() {
    let problem = "fof(a, axiom, man(socrates) & man(plato)). fof(q, conjecture, ?[X]: man(X)).";
    let line = "--cpu-limit=30 --conjectures-are-questions --answers=2";
    for run in expect(line, problem, "Theorem", 0) {
        let tuples = run.stdout.lines().filter_map(|it| it.strip_prefix("# SZS answers Tuple "));
        let mut tuples: Vec<_> = tuples.collect();
        tuples.sort();
        assert_eq!(tuples, ["[[plato]|_]", "[[socrates]|_]"], "{}", run.stdout);
    }
}

#[test]
fn starexec() {
    let line = "--delete-bad-limit=2000000000 --definitional-cnf=24 -s --print-statistics -R \
        --print-version --proof-object --auto-schedule=8 --cpu-limit=30 FILE";
    for run in expect(line, THEOREM, "Theorem", 0) {
        let (before, proof) = run.stdout.split_once("# SZS output start").unwrap();
        assert!(before.contains("# SZS status") && proof.contains("$false"), "{}", run.stdout);
    }
    expect(line, NON_THEOREM, "CounterSatisfiable", 1);
}
