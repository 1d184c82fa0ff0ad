//! Higher-order problems on which stock E proves falsehoods, crashes or hangs.

use crate::soundness::{get_status, is_undecided};
use crate::support::prove;

const SYMBOLS: &str = "thf(t, type, a: $i). thf(t, type, b: $i). thf(t, type, f: $i > $i).
    thf(t, type, p: $i > $o). thf(t, type, q: $i > $o). thf(t, type, r: $i > $o).";

#[track_caller]
fn assert_not_proved(strategy: &str, statements: &str) {
    let status = get_status(strategy, &format!("{SYMBOLS} {statements}"));
    assert!(is_undecided(&status), "{statements}: {status}");
}

#[track_caller]
fn assert_proved(strategy: &str, statements: &str) {
    let strategy = format!("--ml-strategy={strategy}");
    let run = prove(&[&strategy, "-s", "--cpu-limit=20"], &format!("{SYMBOLS} {statements}"));
    assert_eq!(run.status(), "Theorem", "{statements}");
}

fn join(count: usize, separator: &str, format_item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(format_item)).join(separator)
}

#[test]
fn a_bound_variable_is_no_symbol_at_any_index() {
    for index in 1..48 {
        let (types, arguments) = (" > $i".repeat(index), " @ a".repeat(index));
        let binders = join(index, ", ", |it| format!("X{it}: $i"));
        let statements = format!(
            "thf(t, type, holds: ($o{types} > $o) > $o). thf(t, type, d: $o).
             thf(d, definition, d = (~ (p @ a))). thf(a, axiom, p @ a).
             thf(a, axiom, holds @ (^[B: $o, {binders}]: B)).
             thf(a, axiom, ![R: $o{types} > $o]: ((holds @ R) => (R @ $true{arguments})))."
        );
        assert_not_proved("", &statements);
    }
}

#[test]
fn reduction_captures_no_variable() {
    for conjecture in [
        "(^[X: $i]: (?[X: $i]: (X != X))) @ a",
        "((^[X: $i]: (![X: $i]: (X = a))) @ a)",
        "![Y: $i]: ((^[Z: $i]: (![Y: $i]: (Y = Z))) @ Y)",
        // One quantifier ends up inside a copy of itself.
        "(^[Q: ($i > $o) > $o]: (Q @ (^[Y: $i]: (Q @ (^[Z: $i]: (Y = Z))))))
         @ (^[P: $i > $o]: (![X: $i]: (P @ X)))",
    ] {
        assert_not_proved("", &format!("thf(g, conjecture, {conjecture})."));
    }
}

#[test]
fn a_pattern_unifier_keeps_the_arguments_that_agree() {
    // The axiom holds if `holds` is true of just the pairs of equal functions.
    let statements = "thf(t, type, holds: ($i > $i > $i > $i) > ($i > $i > $i > $i) > $o).
        thf(t, type, good: ($i > $i > $i > $i) > $o).
        thf(a, axiom, ![G: $i > $i > $i > $i]: (holds @ G @ G)).
        thf(a, axiom, ![F: $i > $i > $i > $i]: ((good @ F) | ~ (holds
            @ (^[X: $i, Y: $i, Z: $i]: (F @ X @ Y @ Z)) @ (^[X: $i, Y: $i, Z: $i]: (F @ Z @ Y @ X))))).
        thf(g, conjecture, good @ (^[X: $i, Y: $i, Z: $i]: PROJECTION)).";
    let strategy = "lift_lambdas=false unif_mode=multi selection_strategy=SelectComplex";
    assert_not_proved(strategy, &statements.replace("PROJECTION", "Z"));
    assert_proved(strategy, &statements.replace("PROJECTION", "Y"));
}

#[test]
fn every_definition_holds() {
    assert_proved(
        "",
        "thf(d, definition, p = q). thf(d, definition, p = (^[X: $i]: (~ (r @ X)))).
         thf(g, conjecture, (q @ a) <~> (r @ a)).",
    );
    assert_proved(
        "",
        "thf(d, definition, p = (^[X: $i]: ((X = a) | (q @ (f @ X))))).
         thf(d, definition, q = (^[X: $i]: (r @ (f @ X)))).
         thf(d, definition, r = (^[X: $i]: (p @ b))).
         thf(a, axiom, a = b). thf(g, conjecture, q @ a).",
    );
    // More occurrences than one formula may have unfolded.
    let atoms = join(600, " & ", |_| "(p @ a)".into());
    let statements = format!(
        "thf(d, definition, p = (^[X: $i]: (~ (q @ X)))). thf(a, axiom, ~ (q @ a)).
         thf(g, conjecture, {atoms})."
    );
    assert_proved("", &statements);
}

#[test]
fn rewriting_ends_when_a_result_reduces_to_its_redex() {
    assert_proved(
        "",
        "thf(t, type, compose: ($i > $i) > ($i > $i) > $i > $i). thf(t, type, id: $i > $i).
         thf(t, type, iterate: ($i > $i) > $i > $i).
         thf(a, axiom, compose = (^[F: $i > $i, G: $i > $i, X: $i]: (F @ (G @ X)))).
         thf(a, axiom, ![F: $i > $i]: ((compose @ F @ id) = F)).
         thf(a, axiom, id = (^[X: $i]: X)). thf(a, axiom, (iterate @ id) = (^[X: $i]: b)).
         thf(g, conjecture, (iterate @ id @ a) = b).",
    );
}

#[test]
fn a_match_holds_up_to_reduction() {
    assert_proved(
        "lift_lambdas=false lambda_to_forall=false",
        "thf(t, type, sum: ($i > $i) > $i). thf(t, type, g: $i > $i > $i).
         thf(a, axiom, ![F: $i > $i]: ((sum @ (^[X: $i]: (f @ (F @ X)))) = a)).
         thf(g, conjecture, (sum @ (^[X: $i]: (f @ (g @ X @ X)))) = a).",
    );
}

#[test]
fn a_conditional_below_an_abstraction_has_its_meaning() {
    assert_proved(
        "",
        "thf(t, type, k: ($i > $i) > $o). thf(a, axiom, p @ a).
         thf(a, axiom, k @ (^[X: $i]: $ite(p @ X, b, X))).
         thf(a, axiom, ![F: $i > $i]: ((k @ F) => (q @ (F @ a)))). thf(g, conjecture, q @ b).",
    );
}

#[test]
fn many_conditional_arguments_take_linear_time() {
    let arguments = join(40, " @ ", |it| format!("$ite(p @ a{it}, a, b)"));
    let declarations = join(40, " ", |it| format!("thf(t, type, a{it}: $i)."));
    let statements = format!(
        "{declarations} thf(t, type, g: {}$i). thf(a, axiom, ![X: $i]: (q @ X)).
         thf(g, conjecture, q @ (g @ {arguments})).",
        "$i > ".repeat(40)
    );
    assert_proved("", &statements);
}

#[test]
fn weights_and_preprocessing_accept_abstractions_and_applied_variables() {
    let statements = "thf(t, type, k: ($i > $i > $i) > $o).
        thf(g, conjecture, ?[F: $i > $i]: (k @ (^[X: $i, Y: $i]: (F @ (F @ Y))))).";
    for strategy in [
        "heuristic_def=(1.ConjectureTermPrefixWeight(ConstPrio,1,3,0.5,5,0,1,1,1))",
        "heuristic_def=(1.ConjectureTermPrefixWeight(ConstPrio,0,3,0.5,5,0,1,1,1))",
        "preinstantiate_induction=true",
    ] {
        assert_not_proved(&format!("lift_lambdas=false {strategy}"), statements);
    }
}

#[test]
fn the_faults_of_stock_e_stay_fixed() {
    let enumerating = "ext_rules_max_depth=1 neg_ext=all prim_enum_max_depth=0 \
        selection_strategy=SelectMaxLComplexAvoidAppVar";
    let condensing = "condensing=true lambda_to_forall=false neg_ext=all \
        selection_strategy=PSelectComplexExceptRRHorn";
    let symbols = "thf(t, type, inhabited: ($i > $i > $o) > $o). thf(t, type, k: $o > $o).
        thf(t, type, q: $o). thf(t, type, a: $i).";
    for (strategy, axiom) in [
        (enumerating, "![R: $i > $i > $o]: ((inhabited @ R) <=> ?[X: $i, Y: $i]: (R @ X @ Y))"),
        ("", "?[F: $o > $o]: ((F @ $true) & (~ (F @ (![X: $i, Y: $i]: (X = Y)))))"),
        ("fool_unroll=false ext_rules_max_depth=1", "(k @ (![P: $o]: P)) & (~ (k @ $true))"),
        (
            condensing,
            "~ (((^[P: $o]: q) != k) <=> $ite(k = (^[P: $o]: P), q => (?[P: $o]: P), a != a))",
        ),
        ("lambda_to_forall=false", "![Z: $o]: (k != (^[P: $o]: (![X: $i]: P)))"),
    ] {
        let problem = format!("{symbols} thf(a, axiom, {axiom}).");
        let status = get_status(strategy, &problem);
        assert!(is_undecided(&status), "{axiom}: {status}");
    }
}
