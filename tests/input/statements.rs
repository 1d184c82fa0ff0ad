//! Roles, clause forms, annotations and the choice of language.

use crate::support::prove;
use crate::{assert_refused, assert_status};

#[test]
fn every_conjecture_must_be_proved() {
    assert_status(
        "CounterSatisfiable",
        &[
            "fof(a,axiom,p|q). fof(g,conjecture,p). fof(h,conjecture,q).",
            "fof(g,conjecture,$true). fof(h,conjecture,$true). tff(i,conjecture,p).",
            "fof(a,axiom,p(a)). fof(g,question,?[X]:p(X)). fof(h,question,?[X]:q(X)).",
            "fof(a,axiom,p(a)). fof(g,question,?[X]:p(X)). cnf(h,conjecture,q).",
        ],
    );
    assert_status(
        "Theorem",
        &[
            "fof(a,axiom,p&q). fof(g,conjecture,p). fof(h,conjecture,q).",
            "fof(a,axiom,p(a)&q(b)). fof(g,conjecture,?[X]:p(X)). fof(h,conjecture,?[X]:q(X)).",
        ],
    );
}

#[test]
fn all_of_tptps_roles_for_formulas_are_read() {
    assert_status(
        "Theorem",
        &[
            "cnf(a,corollary,p). tff(b,corollary,q). tcf(c,corollary,r). fof(g,conjecture,p&q&r).",
            "fof(a,axiom-local,p). fof(g,conjecture-step(1),p).",
            "cnf(a,axiom,p(X)). cnf(g,conjecture,p(X)|q).",
        ],
    );
    assert_status("CounterSatisfiable", &["cnf(a,axiom,p(a)). cnf(g,conjecture,p(X))."]);
    assert_refused("axoim", &["fof(a,axoim,p)."]);
}

#[test]
fn clauses_may_have_any_parentheses() {
    let clauses = ["(((~p(X)|q)))", "~(p(X))|q", "(~p(X))|(q)", "~p(X)|q", "(q|(~((p(X)))))"];
    for clause in clauses {
        for statement in [format!("cnf(c,axiom,{clause})."), format!("tcf(c,axiom,![X]:{clause}).")]
        {
            assert_status("Theorem", &[&format!("{statement} fof(g,conjecture,p(a)=>q).")]);
        }
    }
    assert_status("Satisfiable", &["tff(t,type,((p:$o))). tff(a,axiom,p)."]);
    let watched = "tcf(w,watchlist,![X]:(~p(X)|q)). cnf(a,axiom,~p(X)).";
    assert!(prove(&["--watchlist"], watched).stdout.contains("Watchlist is empty"));
    assert_refused("expected", &["cnf(c,axiom,).", "cnf(c,axiom,()).", "cnf(c,axiom,~(p|q))."]);
    assert_refused("clause", &["tcf(c,axiom,p&q).", "tcf(c,axiom,?[X]:p(X))."]);
}

#[test]
fn a_source_is_any_general_term() {
    let sources =
        ["[]", "[a,[b]]", "'my notes'", "\"x\"", "-1.5", "X", "a:f(b):[c]", "$fof(p&q),[note]"];
    for source in sources {
        let problem = format!("cnf(a,axiom,p,{source}). fof(g,conjecture,p,{source}).");
        assert_status("Theorem", &[&problem]);
    }
}

#[test]
fn input_that_ends_early_is_refused() {
    assert_refused("never closed", &["/*", "fof(a,axiom,p). /* a *", "fof(a,axiom, /*/ p)."]);
    assert_refused("inside brackets", &["fof(a,axiom,p,file(a", "cnf(a,axiom,p,a,[b"]);
    assert_refused("quote", &["fof(a,axiom,'p).\n", "fof(a,axiom,'p"]);
}

#[test]
fn misspelt_tptp_is_not_taken_for_lop() {
    assert_refused(
        "looks like TPTP",
        &[
            "fo(a,conjecture,p).",
            "FOF('a b',axiom,![X]:p(X)).",
            "cfn(1,negated_conjecture,p). cnf(b,axiom,q).",
            "inlcude('sets.ax').",
            "title. fof(g,conjecture,p).",
        ],
    );
    assert_refused("fof, cnf", &["fof(a,axiom,p). fo(g,conjecture,p)."]);
    assert_status("Unsatisfiable", &["edge(a,b,c). <- edge(a,X,c)."]);
    assert_eq!(prove(&["--lop-in"], "is(a,axiom,p).").status(), "Satisfiable");
}
