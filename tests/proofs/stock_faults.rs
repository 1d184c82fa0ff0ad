//! Problems on which stock E goes wrong under options that the portfolio uses.

use crate::checker::check;
use crate::support::prove;

#[track_caller]
fn assert_refutes(options: &[&str], problem: &str) {
    let run = prove(&[options, &["--silent", "--proof-object", "--cpu-limit=5"]].concat(), problem);
    assert_eq!(run.code, Some(0), "{problem}\n{}\n{}", run.stdout, run.stderr);
    assert!(!run.stdout.lines().any(|line| line.starts_with('%')), "{}", run.stdout);
    let report = check(problem, run.proof().unwrap());
    assert!(report.is_verified(), "{report:?}\n{}", run.stdout);
}

#[test]
fn a_gate_needs_all_its_resolvents_to_be_tautologies() {
    let (one, other) = ("cnf(n1, axiom, p | a != b | c = d).", "cnf(n2, axiom, p | c != d).");
    let rest = "cnf(p, axiom, ~p | a = b). cnf(u1, axiom, a != b). cnf(u2, axiom, c = d).";
    for problem in [[one, other, rest], [other, one, rest]] {
        let options = ["--pred-elim=true", "--pred-elim-recognize-gates=true", "--no-eq-unfolding"];
        assert_refutes(&options, &problem.concat());
    }
}

#[test]
fn elimination_keeps_a_question() {
    for option in ["--bce=true", "--pred-elim=true"] {
        assert_refutes(&[option], "fof(a, axiom, p(a)). fof(q, question, ?[X]: p(X)).");
    }
}

#[test]
fn splitting_off_ground_literals_ends() {
    let problem = "cnf(a, axiom, p(X) | q(Y)). cnf(b, axiom, ~p(a) | ~p(b)).
        cnf(c, axiom, ~q(f(a)) | ~q(b)).";
    for method in ["--split-method=1", "--split-method=2"] {
        assert_refutes(&["--split-clauses=31", "--split-aggressive", method], problem);
    }
}

#[test]
fn splitting_proves_no_satisfiability_when_names_outrank_equations() {
    let problem =
        "cnf(a, axiom, a = b | c = d). cnf(b, axiom, f(a) != f(b)). cnf(c, axiom, f(c) != f(d)).";
    let strategy = "--ml-strategy=lit_cmp=3 split_clauses=7 split_fresh_defs=false split_method=2";
    assert_eq!(prove(&[strategy], problem).status(), "GaveUp");
}

#[test]
fn ac_resolution_cites_laws_that_the_search_has_dropped() {
    let problem = "cnf(same, axiom, m(X,Y) = n(X,Y)).
        cnf(c, axiom, m(X,Y) = m(Y,X)). cnf(c2, axiom, n(X,Y) = n(Y,X)).
        cnf(a, axiom, m(m(X,Y),Z) = m(X,m(Y,Z))). cnf(a2, axiom, n(n(X,Y),Z) = n(X,n(Y,Z))).
        cnf(goal, axiom, p(X,Y,Z,U) | m(m(X,Y),m(Z,U)) != m(m(U,Y),m(Z,X))).
        cnf(end, axiom, ~p(a,b,c,d)).";
    assert_refutes(&["--no-eq-unfolding"], problem);
}

const RESOLUTION: &str =
    "cnf(a, axiom, p(a) | q(b)). cnf(b, axiom, ~p(X) | q(X)). cnf(c, axiom, ~q(X) | ~q(Y)).";

#[test]
fn inferences_without_an_index_have_parents() {
    assert_refutes(&["--fp-index=NoIndex"], RESOLUTION);
}

#[test]
fn a_maximal_constant_has_a_weight() {
    assert_refutes(&["--order-precedence-generation=const_max"], RESOLUTION);
}

#[test]
fn supersimultaneous_paramodulation_without_an_index_is_sound() {
    let problem = "cnf(involution, axiom, f(f(X)) = X). cnf(moves, axiom, f(a) != a).";
    let run = prove(&["--silent", "--supersimul-paramod", "--fp-index=NoIndex"], problem);
    assert_eq!(run.status(), "Satisfiable");
}

#[test]
fn subsumers_without_an_index_are_sorted() {
    let problem = "cnf(a, axiom, p(X) | ~q(f(X)) | r(X,a)). cnf(b, axiom, ~p(X) | q(X) | ~r(b,X)).
        cnf(c, axiom, p(f(f(X))) | ~q(g(X,X)) | ~r(f(X),f(a)) | q(a)).";
    let options = ["--conventional-subsumption", "--backward-context-sr", "--forward-context-sr"];
    let run = prove(&[&options[..], &["--processed-clauses-limit=50"]].concat(), problem);
    assert!(matches!(run.status(), "Satisfiable" | "ResourceOut"));
}

#[test]
fn the_definitions_for_many_boolean_arguments_are_proof_steps() {
    let problem = "tff(t, type, f: ($o * $o * $o * $o * $o * $o * $o) > $i).
        tff(a, axiom, h(f(p, p, p, p, p, p, p))). tff(b, axiom, p).
        tff(g, conjecture, h(f($true, $true, $true, $true, $true, $true, $true))).";
    assert_refutes(&["--auto"], problem);
}

#[test]
fn strong_instantiation_lets_no_equation_rewrite_itself() {
    let problem = "cnf(a, axiom, f(X, Y) = g(Y, Z)). cnf(b, axiom, h(g(X, X)) = c).
        cnf(g, negated_conjecture, f(a, b) != f(c, b)).";
    for ordering in ["-tKBO6", "-tLPO4"] {
        assert_refutes(&["--strong-rw-inst", "--presat-simplify", ordering], problem);
    }
}
