//! Each value of each strategy parameter works or is a usage error.

use eprover_ml::strategy::{Domain, Parameter, list_parameters};

use crate::parameter_values::{describe_failure, list_strategies};
use crate::support::prove;

/// Needs factoring, equality and a case split, and has two sorts.
const THEOREM: &str = "tff(s, type, s: $tType). tff(h, type, h: s > $i).
    fof(a, axiom, ![X, Y]: (p(X) | p(Y))). fof(b, axiom, ![X]: (f(X) = a | f(X) = b)).
    fof(c, axiom, ![X, Y]: g(X, Y) = g(Y, X)). fof(d, axiom, q(a) & q(b)).
    tff(e, conjecture, ?[X, Y]: (p(X) & p(Y)) & ![Z: s]: q(f(g(h(Z), a)))).";

const SATISFIABLE: &str = "cnf(a, axiom, p(a) | q(X)). cnf(b, axiom, ~p(f(X)) | X = b).
    cnf(c, axiom, f(f(a)) = a). cnf(d, negated_conjecture, a != b).";

#[test]
fn no_value_crashes_hangs_or_gives_a_wrong_status() {
    let check = |strategy: &String| {
        // The model finder proves nothing, and tries ever larger sizes.
        let proves = strategy != "model.search=true";
        let failure = proves.then(|| describe_failure(strategy, THEOREM, "Theorem")).flatten();
        failure.or_else(|| describe_failure(strategy, SATISFIABLE, "Satisfiable"))
    };
    let failures = String::from_iter(list_strategies().iter().filter_map(check));
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_refusal_names_the_key_and_the_value() {
    for setting in [
        "ordertype=RPO",
        "ordertype=Empty",
        "pm_from_index_type=FP9",
        "lit_cmp=17",
        "sat_check_size_limit=0",
        "bce_max_occs=4294967297",
        "selection_strategy=SelectNothing",
    ] {
        let run = prove(&[&format!("--ml-strategy={setting}")], THEOREM);
        let names_both = setting.split('=').all(|word| run.stderr.contains(word));
        assert!(run.code == Some(5) && names_both, "{setting}: {run:?}");
    }
}

#[test]
fn e_accepts_the_bounds_of_every_integer_parameter() {
    for parameter in list_parameters() {
        let Domain::Integer(min, max) = parameter.domain else { continue };
        for value in [min, max].into_iter().filter(|_| parameter.is_stock()) {
            let strategy = format!("--ml-strategy={}={value}", parameter.key);
            let run = prove(&[&strategy, "--print-strategy"], "");
            let expected = [format!("{}:", parameter.key), value.to_string()];
            let is_printed = run.stdout.lines().any(|line| line.split_whitespace().eq(&expected));
            assert!(is_printed, "{strategy}: {run:?}");
        }
    }
}

#[test]
fn the_help_describes_every_parameter() {
    let run = prove(&["--ml-strategy=help"], "");
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
    let entries = Vec::from_iter(run.stdout.split("\n\n").skip(1));
    assert_eq!(entries.len(), list_parameters().count());
    for (entry, parameter) in entries.into_iter().zip(list_parameters()) {
        let entry = Vec::from_iter(entry.split_whitespace()).join(" ");
        let Parameter { key, default, help, .. } = parameter;
        let expected = format!("{key}={default} {help} Accepts {}", parameter.describe_accepted());
        assert!(entry.starts_with(&expected), "{entry}");
        assert_eq!(entry.contains("Incomplete"), !parameter.losses.is_empty(), "{entry}");
    }
}

#[test]
fn one_missing_paramodulation_index_disables_both() {
    let run = prove(&["-s", "--pm-from-index=NoIndex", "--cpu-limit=20"], THEOREM);
    assert_eq!(run.status(), "Theorem");
}

#[test]
fn weights_that_make_no_reduction_ordering_are_refused() {
    let problem = "cnf(a, axiom, p(g(f(a)))). cnf(b, axiom, ~p(X) | q(X)).";
    let run = |weights: &str| {
        let weights = format!("--order-weights={weights}");
        prove(&["-s", "-tKBO6", "-Garity", "--precedence=g>f>a", &weights], problem)
    };
    for weights in ["a:0", "f:0", "a:9223372036854775807"] {
        assert_eq!(run(weights).code, Some(5), "{weights}");
    }
    assert_eq!(run("g:0,a:2").status(), "Satisfiable");
}
