//! Ill-typed input is refused, where reading it somehow would change the problem.

use crate::support::prove;
use crate::{assert_refused, assert_status};

#[test]
fn a_variable_takes_no_arguments() {
    assert_refused(
        "is a variable",
        &[
            "fof(a, axiom, ![R]: R(a, b)).",
            "cnf(a, axiom, p(G(a))).",
            "tff(a, axiom, ![G: $i]: G(a) = a).",
            "tcf(a, axiom, ![X: $i]: (p(X) | X(a))).",
        ],
    );
}

#[test]
fn the_long_names_of_defined_types_are_aliases() {
    assert_status(
        "Theorem",
        &[
            "tff(t, type, p: $iType > $oType). tff(a, axiom, p(a)). tff(g, conjecture, ?[X]: p(X)).",
            "tff(g, conjecture, ![B: $oType]: (B | ~B)).",
        ],
    );
}

#[test]
fn a_type_must_be_declared() {
    assert_refused(
        "has not been declared",
        &[
            "tff(s, type, colour: $tType). tff(c, type, red: color).",
            "tff(a, axiom, ![X: $integer]: X = X).",
            "tff(c, type, empty: list($i)).",
            "tff(a, axiom, $let(x: thing, x := a, p(x))).",
        ],
    );
}

#[test]
fn a_declared_symbol_has_one_arity() {
    assert_refused(
        "arity",
        &[
            "tff(t, type, f: $i > $i). tff(a, axiom, f(a, a) = a).",
            "tff(t, type, p: $i > $o). fof(a, axiom, p).",
            "tff(t, type, c: $i). cnf(a, axiom, p(c(a))).",
            "tff(t, type, f: $i > $i). tff(t, type, f: ($i * $i) > $i).",
            "tff(a, axiom, p(a)). tff(t, type, p: ($i * $i) > $o).",
            "tff(a, axiom, $let(x: $i, x := a, p(x(a)))).",
        ],
    );
}

#[test]
fn a_first_order_variable_has_an_atomic_type() {
    assert_refused("function type", &["tff(a, axiom, ![F: $i > $i, G: $i > $i]: F = G)."]);
    assert_refused("polymorphism", &["tff(a, axiom, ![A: $tType, B: $tType]: A = B)."]);
    assert_refused("expected", &["tff(t, type, pair: $i * $i)."]);
}

#[test]
fn input_for_other_provers_is_not_lop() {
    let otter = "list(usable). a = b. end_of_list.";
    let problems = [otter, "assign(max_seconds, 5).", "p(a). end_of_list.", "formulas(goals). q."];
    assert_refused("Prover9", &problems);
    assert_eq!(prove(&["--lop-in", "-s"], otter).status(), "Satisfiable");
    assert_eq!(prove(&["-s"], "list(nil). set(empty).").status(), "Satisfiable");
}
