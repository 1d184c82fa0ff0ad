//! The search for a finite model finds what there is, claims nothing else, and prints a true model.

use crate::cases::{Tally, cases};
use crate::checker::{Answer, oracle};
use crate::generate::{LONG, SMALL};
use crate::support::{Run, prove, seeds};

const STRATEGY: &str = "--ml-strategy=model.search=true eqdef_incrlimit=-9223372036854775808";

fn search(problem: &str) -> Run {
    prove(&[STRATEGY, "--silent", "--proof-object", "--soft-cpu-limit=2"], problem)
}

/// The number of elements, and the formulas.
fn model(run: &Run) -> (usize, &str) {
    let text = run.stdout.split("FiniteModel\n").nth(1).unwrap_or_else(|| panic!("{run:?}"));
    (text.lines().next().unwrap().matches('=').count(), text.trim_end_matches("# SZS output end "))
}

#[test]
fn generated_problems_get_no_false_model() {
    let mut tally = Tally::default();
    for case in cases(&SMALL, seeds(150)).iter().chain(&cases(&LONG, seeds(10))) {
        tally.add(case, &[STRATEGY.into(), "--soft-cpu-limit=0.1".into()]);
    }
    assert!(tally.faults == 0 && tally.saturations >= 25, "{tally:?}");
}

#[test]
fn the_least_model_is_found_and_makes_the_axioms_true() {
    let group = "![X,Y,Z]: m(m(X,Y),Z) = m(X,m(Y,Z)) & ![X]: m(e,X) = X & ![X]: m(i(X),X) = e";
    assert_eq!(model(&search(&format!("fof(a, axiom, {group} & m(a,b) != m(b,a))."))).0, 6);
    for (axioms, size) in [
        (format!("{group} & m(a,a) != e & m(a,m(a,a)) != e"), 4),
        ("![X]: f(X) != X & ![X]: f(f(X)) != X".into(), 3),
        ("![X]: f(X) != X & ![X]: f(f(X)) != X & r(a,b) & ~r(b,a) & ![X]: r(X,X)".into(), 3),
        ("p(a) & ~p(b) & 'it is'(c) & ![X,Y]: ('it is'(X) => r(X,Y,g(Y)))".into(), 2),
        ("a != b & b != c & a != c & ![X]: (X = a | X = b | X = c) & ![X]: q(X)".into(), 3),
    ] {
        let run = search(&format!("fof(a, axiom, {axioms})."));
        let (elements, model) = model(&run);
        assert_eq!((run.status(), elements), ("Satisfiable", size), "{axioms}");
        let roles = ["fi_domain", "fi_functors", "fi_predicates"];
        let model = roles.iter().fold(model.to_owned(), |text, role| text.replace(role, "axiom"));
        let (claim, sound) = (format!("{model} fof(a, conjecture, {axioms})."), model.as_str());
        assert_eq!(
            oracle(&[&claim, sound]),
            [Answer::Unsatisfiable, Answer::Satisfiable],
            "{model}"
        );
    }
}

#[test]
fn what_has_no_finite_model_of_this_kind_gets_no_verdict() {
    let one = "![X: $SORT, Y: $SORT]: X = Y";
    for problem in [
        "fof(a, axiom, ![X]: (p(X) | p(a)) & ~p(a)).".into(),
        format!("tff(a, axiom, {}).", one.replace("$SORT", "$int")),
        format!("tff(a, axiom, {} & \"a\" != f(\"b\") ).", one.replace("$SORT", "$i")),
        "fof(a, axiom, f(\"a\") = \"a\" & f(\"b\") = \"b\" & ![X,Y]: f(X) = f(Y)).".into(),
        "tff(a, axiom, $less(2, 1)).".into(),
    ] {
        assert_eq!(search(&problem).status(), "GaveUp", "{problem}");
    }
    let pruned = format!("{STRATEGY} sine=GSinE(CountFormulas,hypos,1.0,,1,1,1.0)");
    let far = "fof(a, axiom, q & ~q). fof(b, axiom, r => p). fof(c, conjecture, p).";
    assert_eq!(prove(&[&pruned, "-s"], far).status(), "GaveUp");
}

#[test]
fn a_search_that_would_not_end_obeys_the_soft_limit() {
    let numbers = "fof(a, axiom, ![X]: s(X) != z & ![X,Y]: (s(X) = s(Y) => X = Y)).";
    assert_eq!(prove(&[STRATEGY, "-s", "--soft-cpu-limit=0.2"], numbers).status(), "ResourceOut");
}
