//! The examples, and what the interface promises.

use std::fs;

use eprover_ml::prover::Exit;

use crate::support::prove;
use crate::{assert_failed, assert_proved_by, hooked, tests};

tests![
    an_added_weight_function_orders_its_queue,
    wrong_arguments_are_usage_errors,
    settings_must_be_claimed_and_well_formed,
    selected_clauses_are_labelled_by_the_proof,
    an_added_inference_appears_in_the_proof,
    a_hook_switches_and_stops,
    a_hook_starts_a_schedule,
    an_added_feature_reaches_the_checkpoint,
    a_lost_clause_rules_satisfiable_out,
    a_selection_is_complete_until_it_breaks_the_rule,
    a_panic_is_an_error_without_a_status,
    views_agree_with_each_other,
    distances_follow_the_rarest_symbols,
];

const SATISFIABLE: &str = "cnf(a,axiom,p(a)). cnf(b,axiom,~p(f(X))|q(X)). cnf(c,axiom,p(f(b))).";

const CHAIN: &str = "cnf(a,axiom,p(a)). cnf(b,axiom,~p(X)|q(X)). cnf(idle,axiom,r(b)).
    cnf(c,negated_conjecture,~q(a)).";

/// It has a model, but with negative literals selected no saturation.
pub const ENDLESS: &str =
    "cnf(a,axiom,p(a)). cnf(f,axiom,~p(X)|p(f(X))). cnf(g,axiom,~p(X)|p(g(X))).
    cnf(h,axiom,~p(X)|~p(Y)|p(h(X,Y))).";

fn an_added_weight_function_orders_its_queue() {
    // The first is lighter, and deeper.
    let problem = "cnf(a,axiom,p(f(f(a)))). cnf(b,axiom,q(a,a,a,a,a)).";
    let first = |penalty: &str| {
        let heuristic = format!("-H(1*DepthWeight(ConstPrio,{penalty}))");
        let run = hooked("weight", &[&heuristic, "--output-level=1"], problem);
        run.stdout.find("p(f(f(a)))").unwrap() < run.stdout.find("q(a,a,a,a,a)").unwrap()
    };
    assert_eq!([first("0.5"), first("10"), first("-1e1")], [true, false, true]);
    let strategy = "--ml-strategy=heuristic_def=(1*DepthWeight(PreferGoals,2.5))";
    assert_eq!(hooked("weight", &[strategy], CHAIN).status(), "Unsatisfiable");
}

fn wrong_arguments_are_usage_errors() {
    for args in ["", ",1,2", ",deep"] {
        let run = hooked("weight", &[&format!("-H(1*DepthWeight(ConstPrio{args}))")], CHAIN);
        assert_failed(Exit::Usage, "DepthWeight: ", &run);
    }
}

fn settings_must_be_claimed_and_well_formed() {
    let run = prove(&["--ml-strategy=factor.negative=true"], CHAIN);
    assert_failed(Exit::Usage, "has the setting `factor.negative`", &run);
    let run = hooked("inference", &["--ml-strategy=factor.negative=yes"], CHAIN);
    assert_failed(Exit::Usage, "`yes` is not a value for `factor.negative`", &run);
}

fn selected_clauses_are_labelled_by_the_proof() {
    for extra in ["--silent", "--record-gcs"] {
        let run = hooked("label", &["-xFIFO", "-WSelectNegativeLiterals", extra], CHAIN);
        let mut lines: Vec<_> = run.stderr.lines().collect();
        lines.sort_unstable();
        let expected = [
            "+ (p(a)) by input from 0",
            "+ (q(X1)|~p(X1)) by input from 0",
            "+ (~q(a)) by input from 0",
            "- (r(b)) by input from 0",
        ];
        assert_eq!(lines, expected);
    }
    let longer = CHAIN.replace("~q(a)", "~s(a)") + "cnf(d,axiom,~q(X)|s(X)).";
    let run = hooked("label", &["-xFIFO", "-WSelectNegativeLiterals"], &longer);
    assert!(run.stderr.contains("+ (q(a)) by pm from 2"), "{}", run.stderr);
}

fn an_added_inference_appears_in_the_proof() {
    let problem = "cnf(a,axiom,~p(X,a)|~p(a,X)). cnf(b,axiom,p(a,a)|q(f(f(f(b))))).
        cnf(c,axiom,~q(X)|~r(X,X,X,X,X,X,X)). cnf(d,axiom,r(X,X,X,X,X,X,X)).";
    let run = hooked("inference", &["--ml-strategy=factor.negative=true", "-p"], problem);
    assert_proved_by("negative_factoring", problem, &run);
    let run = hooked("inference", &["-p"], problem);
    assert!(!run.proof().unwrap().contains("negative_factoring"));
}

fn a_hook_switches_and_stops() {
    let run = hooked("control", &["--print-statistics"], ENDLESS);
    assert_eq!(run.stderr.matches("switching after").count(), 1);
    assert_eq!(run.status(), "ResourceOut");
    assert!(run.statistic("Current number of unprocessed") >= 20_000.0);
    assert_eq!(hooked("control", &[], SATISFIABLE).status(), "Satisfiable");
}

fn a_hook_starts_a_schedule() {
    for (probe, is_scheduled) in [("schedule", true), ("idle", false)] {
        let run = hooked(probe, &[], CHAIN);
        assert_eq!(
            (run.status(), run.stdout.contains("# Scheduled")),
            ("Unsatisfiable", is_scheduled)
        );
    }
}

fn an_added_feature_reaches_the_checkpoint() {
    let trace = tempfile::NamedTempFile::new().unwrap();
    let option = format!("--ml-trace={}", trace.path().display());
    let strategy = "--ml-strategy=selection_strategy=SelectComplex";
    hooked("idle", &[strategy, &option, "--processed-clauses-limit=110"], ENDLESS);
    let trace = fs::read_to_string(trace).unwrap();
    assert!(trace.contains(r#""axiom_count":4.0"#), "{trace}");
}

fn a_lost_clause_rules_satisfiable_out() {
    let status =
        |probe| hooked(probe, &["-WSelectNegativeLiterals"], SATISFIABLE).status().to_owned();
    assert_eq!(["idle", "discard kept"].map(status), ["Satisfiable"; 2]);
    assert_eq!(["discard lost", "take", "refuse"].map(status), ["GaveUp"; 3]);
    let options = ["-WSelectComplex", "--processed-clauses-limit=50"];
    assert_eq!(hooked("late refusal", &options, ENDLESS).status(), "GaveUp");
}

fn a_selection_is_complete_until_it_breaks_the_rule() {
    let minor = "--ml-strategy=selection_strategy=Minor heuristic_name=FIFO";
    let negative = "cnf(a,axiom,~p(X)|q(f(X))).";
    assert_eq!(hooked("idle", &[minor], negative).status(), "Satisfiable");
    let positive = "cnf(a,axiom,p(X)|~q(f(X))). cnf(b,axiom,r(X)|~s(f(X))).";
    assert_eq!(hooked("idle", &[minor], positive).status(), "GaveUp");
    assert_eq!(hooked("idle", &["-WMinor"], positive).status(), "GaveUp");
    assert_eq!(hooked("idle", &[minor, "--ml-switch=1:"], positive).status(), "GaveUp");
}

fn a_panic_is_an_error_without_a_status() {
    for (probe, option, message) in [
        ("panic", "--silent", "no luck"),
        ("pin given", "--silent", "can be pinned"),
        ("taken name", "--silent", "SelectComplex is taken"),
        ("idle", "-WPanics", "no literal"),
        ("idle", "-H(1*Panics(ConstPrio))", "no weight"),
        ("idle", "-H(1*NoNumber(ConstPrio))", "not a number"),
    ] {
        assert_failed(Exit::Other, message, &hooked(probe, &[option], SATISFIABLE));
    }
}

fn views_agree_with_each_other() {
    // Deleting clauses collects terms as garbage, which must not bring their ids back.
    let problem = format!("{ENDLESS} cnf(goal,axiom,~p(X)|~q(X)).");
    let options = ["-WSelectComplex", "--processed-clauses-limit=300", "--delete-bad-limit=200000"];
    let run = hooked("views", &options, &problem);
    assert_eq!(run.status(), "ResourceOut");
    assert!(run.stderr.contains("depth 3"));
}

fn distances_follow_the_rarest_symbols() {
    let problem = "cnf(goal,negated_conjecture,~p(X)). cnf(a,axiom,p(X)|~q(X)).
        cnf(b,axiom,q(X)|~r(X)). cnf(c,axiom,r(X)|~rare(X)).";
    let run = hooked("distances", &[], problem);
    let expected = ["p Some(0) true", "q Some(1) false", "r Some(2) false", "rare None false"];
    assert_eq!(run.stderr.lines().collect::<Vec<_>>(), expected);
}
