//! A prover's identity covers everything that changes its search.

use crate::bench::{Bench, SHELL, THEOREM, get_programs};
use eprover_ml::batch::Status;
use eprover_ml::control::Model;
use eprover_ml::heuristics::Scorer;
use std::fs;

const PROBLEM: &str = "fof(a, axiom, p(a)). fof(c, conjecture, p(a)).";

#[test]
fn a_mode_runs_its_options_whatever_the_environment() {
    let bench = Bench::new();
    bench.write("a.p", PROBLEM);
    // Only --auto-ml accepts --ml-decline.
    let options = "--auto --ml-decline";
    let eprover = get_programs().eprover.display().to_string();
    let line = format!(
        "a.p --limit 60 --mode 'mode={options}' --prover 'command={eprover} {options} {{problem}}' \
         --prover 'explicit=env EPROVER_AUTO_ML=1 {eprover} {options} {{problem}}'"
    );
    assert_eq!(bench.count_new_runs(&line, &[("EPROVER_AUTO_ML", "1")]), 3);
    for run in bench.runs() {
        let expected = if run.setup.name == "explicit" { Status::Theorem } else { Status::Error };
        assert_eq!(run.outcome.status, expected, "{run:?}");
    }
    assert_eq!(bench.made(&line), 0);
}

#[test]
fn the_input_files_of_a_command_are_part_of_its_identity() {
    let eprover = get_programs().eprover.display().to_string();
    for (prover, file) in [
        ("--mode p=--parse-strategy=input".to_owned(), "input"),
        ("--mode p=--watchlist=input".to_owned(), "input"),
        ("--mode p=--static-watchlist=input".to_owned(), "included"),
        ("--mode 'p=--auto -o log input'".to_owned(), "included"),
        ("--mode 'p=-H(1*TSMWeight(ConstPrio,1,1,2,flat,kb,100))'".to_owned(), "kb/clausepatterns"),
        (format!("--prover 'p=timeout 60 {eprover} input {{problem}}'"), "input"),
        (
            format!("--prover 'p=sh -c \"{eprover} --watchlist=input {{problem}} >log; cat log\"'"),
            "input",
        ),
        ("--prover 'p=sh -c \"EPROVER_ML_MODEL=input cat {problem}\"'".to_owned(), "input"),
    ] {
        let bench = Bench::new();
        bench.write("a.p", PROBLEM);
        bench.write("input", "include('included').\n");
        bench.write("included", "cnf(w, axiom, q).\n");
        bench.write("kb/clausepatterns", "");
        let line = format!("a.p --limit 60 {prover}");
        assert_eq!([bench.made(&line), bench.made(&line)], [1, 0], "{prover}");
        bench.write(file, &(bench.read(file) + "cnf(v, axiom, r).\n"));
        assert_eq!([bench.made(&line), bench.made(&line)], [1, 0], "{prover}");
    }
}

#[test]
fn the_model_in_the_environment_is_identified_as_the_prover_opens_it() {
    let bench = Bench::new();
    bench.write("a.p", &format!("cd /; test -f $EPROVER_ML_MODEL && {THEOREM}"));
    bench.write("paper", "first");
    let line = format!("a.p {SHELL}");
    let count_runs = |model| bench.count_new_runs(&line, &[("EPROVER_ML_MODEL", model)]);
    assert_eq!(count_runs("./paper"), 1);
    assert_eq!(bench.statuses(), [Status::Theorem]);
    // An embedded model takes precedence over a file of its name.
    assert_eq!(count_runs("paper"), 1);
    bench.write("paper", "retrained");
    assert_eq!([count_runs("paper"), count_runs("./paper")], [0, 1]);
    let output =
        bench.command(&format!("batch {line}")).env("EPROVER_ML_MODEL", "no/paper").output();
    assert!(String::from_utf8(output.unwrap().stderr).unwrap().contains("is not a file"));
}

#[test]
fn a_strategy_takes_only_its_scorer_from_the_environment() {
    let bench = Bench::new();
    bench.write("a.p", PROBLEM);
    bench.write("broken.model", "not a model");
    let line = "a.p --limit 60 --strategy s=ordertype=LPO4";
    bench.count_new_runs(line, &[("EPROVER_ML_MODEL", "broken.model")]);

    // A scorer that no embedded model has: the network of one, without its reputations.
    let mut model = Model::open("default").unwrap();
    let scorer: Scorer = model.scorers.values().next().unwrap().parse().unwrap();
    let text = scorer.network.to_string();
    let name = Scorer::name(&text);
    model.scorers.insert(name.clone(), text);
    fs::write(bench.path("my.model"), model.to_bytes()).unwrap();
    let line =
        format!("a.p --limit 60 --strategy 's=heuristic_def=(1*LearnedWeight(ConstPrio,{name}))'");
    assert!(bench.fails(&format!("batch {line}")).contains("unknown scorer"));
    bench.count_new_runs(&line, &[("EPROVER_ML_MODEL", "my.model")]);
    assert_eq!(bench.statuses(), [Status::Theorem; 2]);
}

#[test]
fn an_automatic_core_count_is_recorded_as_a_number() {
    let bench = Bench::new();
    bench.write("a.p", PROBLEM);
    let core_count = std::thread::available_parallelism().unwrap();
    assert_eq!(bench.made("a.p --limit 60 --mode p=--auto-ml=Auto"), 1);
    assert_eq!(bench.made(&format!("a.p --limit 60 --mode p=--auto-ml={core_count}")), 0);
}
