//! Whole searches through the engine. With `--features engine-check`, E's own structures run beside
//! it in each of them, and any difference aborts the prover.

mod support;

use support::{eprover, prove, run};

/// A group in which every element is its own inverse is commutative.
const GROUP: &str = "
    cnf(associative, axiom, m(m(X,Y),Z) = m(X,m(Y,Z))).
    cnf(identity, axiom, m(e,X) = X).
    cnf(inverse, axiom, m(i(X),X) = e).
    cnf(involution, axiom, m(X,X) = e).
    cnf(goal, negated_conjecture, m(a,b) != m(b,a)).";

const SETS: &str = "
    fof(subset, axiom, ![A,B]: (sub(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
    fof(extension, axiom, ![A,B]: (A = B <=> (sub(A,B) & sub(B,A)))).
    fof(union, axiom, ![X,A,B]: (in(X,cup(A,B)) <=> (in(X,A) | in(X,B)))).
    fof(meet, axiom, ![X,A,B]: (in(X,cap(A,B)) <=> (in(X,A) & in(X,B)))).
    fof(twice, axiom, ![A]: twice(A) = cup(A,A)).
    fof(both, axiom, ![A,B]: both(A,B) = cap(twice(A),B)).";

const SORTED: &str = "
    tff(item, type, item: $tType).
    tff(list, type, list: $tType).
    tff(nil, type, nil: list).
    tff(cons, type, cons: (item * list) > list).
    tff(join, type, join: (list * list) > list).
    tff(one_item, axiom, ![X: item, Y: item]: X = Y).
    tff(base, axiom, ![L: list]: join(nil,L) = L).
    tff(goal, conjecture, ![X: item]: cons(X,nil) = nil).";

const STRATEGIES: [&str; 6] = [
    "-tKBO6 -WSelectComplexExceptUniqMaxHorn --simul-paramod --forward-context-sr",
    "-tLPO4 -WSelectMaxLComplexAvoidPosPred --backward-context-sr --prefer-general-demodulators",
    "-tKBO6 -WSelectCQArNTEqFirst --split-clauses=31 --split-aggressive --split-reuse-defs",
    "-tKBO6 -WSelectNewComplexAHP --fw-subsumption-aggressive --condense --strong-rw-inst",
    "-tLPO4 -WSelectNewComplexAHP --presat-simplify --supersimul-paramod",
    "-tKBO6 -WSelectComplex --satcheck=ConjMinMinFreq --satcheck-proc-interval=20",
];

fn options<'a>(strategy: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    let queues = "-H(4*Refinedweight(PreferGoals,2,1,2,2,1),1*FIFOWeight(ConstPrio))";
    strategy.split(' ').chain([queues]).chain(more.iter().copied()).collect()
}

/// No strategy here ends on it.
fn endless() -> String {
    format!("{SETS} fof(goal, conjecture, ![A,B]: sub(cup(A,B), both(B,A))).")
}

#[test]
fn every_strategy_reaches_the_right_status() {
    let sets = format!("{SETS} fof(goal, conjecture, ![A,B]: sub(both(A,B), A)).");
    let problems = [(GROUP, "Unsatisfiable"), (&sets, "Theorem"), (SORTED, "CounterSatisfiable")];
    for strategy in STRATEGIES {
        for (problem, status) in problems {
            let run = prove(&options(strategy, &["-s", "-C5000"]), problem);
            assert_eq!(run.status(), status, "{strategy}\n{problem}");
        }
    }
}

#[test]
fn a_search_repeats_wherever_its_memory_lies() {
    for strategy in STRATEGIES {
        let given_clauses = |more: &[&str], padding: usize| {
            let mut command = eprover();
            command.args(options(strategy, more)).arg("-C300").env("PADDING", "x".repeat(padding));
            let run = run(&mut command, &endless());
            let lines = run.stdout.lines().filter(|line| line.contains("#cnf("));
            lines.map(str::to_owned).collect::<Vec<_>>()
        };
        let first = given_clauses(&[], 0);
        assert!(first.len() > 50, "{strategy}");
        assert_eq!(first, given_clauses(&["-DUnused=FIFOWeight(ConstPrio)"], 5000), "{strategy}");
    }
}

#[test]
fn the_search_goes_on_after_bad_clauses_are_deleted() {
    let run = prove(&options(STRATEGIES[0], &["-C600", "--delete-bad-limit=500000"]), &endless());
    assert!(run.stdout.contains(" bad clauses"), "{}", run.stdout);
    assert_eq!(run.status(), "ResourceOut");
}

#[test]
fn subsumption_holds_on_both_sides_of_the_matchers_limit() {
    for length in [63, 64, 65, 100] {
        let filler: String = (2..length).map(|index| format!(" | r(c{index})")).collect();
        let subsumed = |second: &str| {
            let problem = format!(
                "cnf(short, axiom, p(X) | q(X)). cnf(long, axiom, p(a) | q({second}){filler})."
            );
            prove(&["-s", "--print-statistics"], &problem).statistic("...subsumed")
        };
        assert_eq!((subsumed("a"), subsumed("b")), (1.0, 0.0), "{length}");
    }
}
