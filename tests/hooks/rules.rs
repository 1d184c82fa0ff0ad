//! Added rules, and the queries that they are built from.

use std::collections::BTreeSet;

use crate::support::{Run, prove};
use crate::{assert_proved_by, hooked, tests};

tests![
    a_forward_rule_replaces_a_clause,
    a_backward_rule_replaces_a_processed_clause,
    a_simplification_keeps_the_status,
    a_generating_rule_appears_in_the_proof,
    rules_delete_redundant_clauses,
    queries_return_exactly_the_related_subterms,
    queries_agree_with_a_scan,
    formulas_and_sorts_have_their_input_names,
    editing_hooks_are_called_on_higher_order_problems,
    rules_run_on_higher_order_problems,
];

const NO_INDEXES: &str = "--fp-index=NoIndex";

/// The condition is selected, so the equation takes part in no inference of E's.
const CONDITIONAL_EQUATION: &str = "cnf(equation,axiom,~c(X)|f(X)=X).";

/// Runs a prover that selects negative literals, and takes the lightest clause first.
fn run_by_weight(prover: &str, problem: &str) -> Run {
    let heuristic = "-H(1*Clauseweight(ConstPrio,1,1,1))";
    hooked(prover, &["-WSelectNegativeLiterals", heuristic, "-p"], problem)
}

fn a_forward_rule_replaces_a_clause() {
    let problem = format!(
        "{CONDITIONAL_EQUATION} cnf(target,axiom,~c(a)|p(g(g(g(g(f(a))))))).
        cnf(condition,axiom,c(a)|q(b,b,b,b,b,b,b,b,b,b,b,b)).
        cnf(other,axiom,~q(X,X,X,X,X,X,X,X,X,X,X,X)). cnf(goal,axiom,~p(g(g(g(g(a)))))).",
    );
    let run = run_by_weight("simplification", &problem);
    assert_proved_by("forward_subsumption_demodulation", &problem, &run);
}

fn a_backward_rule_replaces_a_processed_clause() {
    // The target is lighter than the equation, and has its redex three levels below the atom.
    let problem = "cnf(equation,axiom,~c(X)|f(X)=k). cnf(target,axiom,~c(a)|p(g(g(f(a))))).
        cnf(condition,axiom,c(a)|q(b,b,b,b,b,b,b,b,b,b,b,b)).
        cnf(other,axiom,~q(X,X,X,X,X,X,X,X,X,X,X,X)). cnf(goal,axiom,~p(g(g(k)))).";
    let heuristic = "-H(1*Clauseweight(ConstPrio,1,4,1))";
    for indexes in ["--fp-index=FP7", NO_INDEXES] {
        let options = ["-WSelectNegativeLiterals", heuristic, indexes, "-p"];
        let run = hooked("simplification", &options, problem);
        assert_proved_by("backward_subsumption_demodulation", problem, &run);
    }
}

fn a_simplification_keeps_the_status() {
    // Only the clause with the equation's condition may be rewritten.
    let problem = format!(
        "{CONDITIONAL_EQUATION} cnf(same,axiom,~c(a)|p(g(g(f(a))))).
        cnf(different,axiom,~c(a)|q(g(g(f(b))))). cnf(positive,axiom,c(b)|r(g(g(f(b))))).",
    );
    let run = run_by_weight("simplification", &problem);
    assert_eq!(run.status(), "Satisfiable");
    let saturation = run.proof().unwrap();
    assert!(saturation.contains("p(g(g(a)))"), "{saturation}");
    assert!(!saturation.contains("g(g(b))"), "{saturation}");
}

fn a_generating_rule_appears_in_the_proof() {
    // E resolves only on the greater literal, and its conclusions are heavier than the rule's.
    let problem = "cnf(a,axiom,~p(X)|~q(f(X))). cnf(b,axiom,p(g(g(g(g(g(a))))))).
        cnf(c,axiom,q(f(g(g(g(g(g(X)))))))|~r(X,X,X,X,X,X,X,X,X,X,X,X)).
        cnf(d,axiom,r(X,X,X,X,X,X,X,X,X,X,X,X)).";
    let run = hooked("rules generating", &["-H(1*Clauseweight(ConstPrio,1,1,1))", "-p"], problem);
    assert_proved_by("unit_resolution", problem, &run);
}

fn rules_delete_redundant_clauses() {
    let problem = "cnf(a,axiom,marked(a)). cnf(b,axiom,p(f(f(a)))).";
    assert_eq!(prove(&[], problem).status(), "Satisfiable");
    for (probe, backward_count) in [("rules forward", 0.0), ("rules backward", 1.0)] {
        let run = hooked(probe, &["--print-statistics"], problem);
        assert_eq!(run.status(), "GaveUp");
        assert_eq!(run.statistic("Current number of processed"), 1.0);
        assert_eq!(run.statistic("Backward-subsumed"), backward_count);
    }
}

fn queries_return_exactly_the_related_subterms() {
    let problem = "cnf(query,axiom,query(f(X,g(X)),g(X),g(Y))).
        cnf(general,axiom,p1(h(h(h(f(X,Y)))))). cnf(instance,axiom,~p2(h(h(f(a,g(a)))))).
        cnf(unifiable,axiom,p3(f(b,X))|p4(X)). cnf(clash,axiom,p5(f(a,g(b)))).
        cnf(cycle,axiom,p6(f(g(X),X))).";
    let expected = [
        "f(_,_)",
        "f(a,g(a))",
        "f(_,_) f(a,g(a)) f(b,_)",
        "[Some(Greater), Some(Less), Some(Equal), None]",
    ];
    for indexes in ["--fp-index=FP7", NO_INDEXES] {
        let run = hooked("rules queries", &[indexes], problem);
        assert_eq!(run.stderr.lines().collect::<Vec<_>>(), expected);
    }
}

fn queries_agree_with_a_scan() {
    let commutator = include_str!("../../examples/problems/commutator.p");
    let higher_order = "thf(p,type,p:($i>$i)>$i>$o). thf(f,type,f:$i>$i>$i). thf(a,type,a:$i).
        thf(base,axiom,![Y:$i]:(p@(^[X:$i]:(f@X@Y))@a)).
        thf(step,axiom,![F:$i>$i,Y:$i]:((p@F@Y)=>(p@(^[X:$i]:(f@(F@X)@Y))@(F@Y)))).";
    let switch = ["--ml-strategy=ordertype=KBO6", "--ml-switch=10:ordertype=LPO4"];
    for (problem, options, limit) in [
        (commutator, &["--presat-simplify"][..], "-C25"),
        (commutator, &[NO_INDEXES], "-C25"),
        (commutator, &switch, "-C25"),
        (higher_order, &["-WSelectComplex"], "-C6"),
    ] {
        let run = hooked("rules differential", &[options, &[limit]].concat(), problem);
        assert_eq!(run.status(), "ResourceOut", "{options:?}");
        let result_count: usize = run.stderr.lines().map(|it| it.parse::<usize>().unwrap()).sum();
        assert!(result_count > 50, "{options:?}: {result_count} results");
    }
}

fn formulas_and_sorts_have_their_input_names() {
    let problem = "tff(list,type,list:$tType). tff(nil,type,nil:list). tff(p,type,p:list>$o).
        tff(q,type,q:$i>$o). tff(all_lists,axiom,![L:list]:p(L)).
        tff('not used',axiom,![X]:q(X)). tff(goal,conjecture,p(nil)).";
    let run = hooked("rules names", &[], problem);
    for expected in [
        "formula all_lists",
        "formula 'not used'",
        "symbol p: list > $o",
        "term nil: list",
        r#"used {"all_lists", "goal"}"#,
    ] {
        assert!(run.stderr.lines().any(|line| line == expected), "{expected}: {run:?}");
    }
}

const HIGHER_ORDER_DECLARATIONS: &str = "thf(p,type,p:($i>$i)>$o).
    thf(c,type,c:$i>$o). thf(f,type,f:$i>$i). thf(a,type,a:$i).";

fn editing_hooks_are_called_on_higher_order_problems() {
    let problem = format!(
        "{HIGHER_ORDER_DECLARATIONS} thf(fact,axiom,p@f).
        thf(step,axiom,![F:$i>$i]:((p@F)=>(c@(F@a)))). thf(goal,conjecture,?[X:$i]:(c@X)).",
    );
    let run = hooked("rules editing", &[], &problem);
    assert_eq!(run.status(), "Theorem");
    let expected = BTreeSet::from(["preprocess", "given", "infer", "simplified"]);
    assert_eq!(BTreeSet::from_iter(run.stderr.lines()), expected);
    for probe in ["take", "discard lost"] {
        assert_eq!(hooked(probe, &[], &problem).status(), "GaveUp", "{probe}");
    }
}

fn rules_run_on_higher_order_problems() {
    let problem = format!(
        "{HIGHER_ORDER_DECLARATIONS} thf(equation,axiom,![X:$i]:((c@X)=>((f@X)=X))).
        thf(target,axiom,(c@a)=>(p@(^[X:$i]:(f@(f@a))))).",
    );
    let options = ["-WSelectNegativeLiterals", "--lift-lambdas=false", "--print-saturated"];
    // The rule rewrites twice below the abstraction, which leaves `a` as its body.
    let has_normal_form = |run: Run| run.stdout.contains(":$i]:(a))");
    assert!(has_normal_form(hooked("simplification", &options, &problem)));
    assert!(!has_normal_form(prove(&options, &problem)));
}
