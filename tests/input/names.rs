//! What variables and quoted names stand for.

use crate::{assert_refused, assert_status, assert_status_after};

const ONE_MOON: &str = "tff(s,type,moon:$tType). tff(one,axiom,![A:moon,B:moon]:A=B).";

#[test]
fn a_variable_without_a_sort_is_an_individual() {
    assert_status_after(
        ONE_MOON,
        "CounterSatisfiable",
        &[
            "tff(g,conjecture,![A,B]:A=B).",
            "fof(g,conjecture,![A,B]:A=B).",
            "tff(g,conjecture,![A:moon,B:moon]:![A,B]:A=B).",
            "tff(g,conjecture,(![C:moon,D:moon]:C=D) & ![C,D]:C=D).",
        ],
    );
    assert_status_after(
        ONE_MOON,
        "Unsatisfiable",
        &[
            "tcf(a,axiom,![A,B]:A=B). cnf(b,axiom,up!=down).",
            "cnf(a,axiom,A=B). cnf(b,axiom,up!=down).",
            "tff(a,axiom,?[A:moon,B:moon]:((![A]:seen(A)) & A!=B)).",
        ],
    );
    assert_refused("free variables", &[&format!("{ONE_MOON} tff(g,conjecture,A=B).")]);
}

#[test]
fn quotes_around_a_plain_word_mean_nothing() {
    assert_status(
        "Theorem",
        &[
            "fof(a,axiom,'wet'('road')). fof(g,conjecture,wet(road)).",
            "fof(a,axiom,p(f) & p('f'(b))). fof(g,conjecture,p(f(b))).",
            "fof(a,axiom,p('f') & p(f(b))). fof(g,conjecture,p('f'(b))).",
            "tff(s,type,town:$tType). tff(c,type,'ely':'town'). tff(g,conjecture,?[X:'town']:X=ely).",
            "tff(g,conjecture,$let('x':$i,x:=a,'x'=a)).",
        ],
    );
}

#[test]
fn other_quoted_names_are_ordinary_and_stay_apart() {
    assert_status(
        "CounterSatisfiable",
        &[
            "fof(g,conjecture,'$true').",
            "fof(a,axiom,'$false'). fof(g,conjecture,p).",
            "fof(g,conjecture,'$eq'(a,a)).",
            "fof(a,axiom,'$distinct'(a,b)). fof(g,conjecture,a!=b).",
            "fof(a,axiom,p(1)). fof(g,conjecture,p('1')).",
            "fof(a,axiom,p(1)). fof(g,conjecture,'1'!='2').",
            r#"fof(a,axiom,p("x")). fof(g,conjecture,p('"x"'))."#,
            r"fof(a,axiom,p('a\'b')). fof(g,conjecture,p('a\\b')).",
            "fof(a,axiom,p('X')). fof(g,conjecture,![X]:p(X)).",
            "tff(s,type,'$i':$tType). tff(a,axiom,![X:'$i',Y:'$i']:X=Y). tff(g,conjecture,a=b).",
        ],
    );
}

#[test]
fn internal_symbols_are_out_of_reach() {
    assert_refused("not a TPTP symbol", &["fof(a,axiom,$not(a)).", "cnf(a,axiom,$qall(a,b))."]);
}

#[test]
fn a_name_in_a_message_is_only_text() {
    assert_refused("'%s%s%s%n'", &["fof(a,axiom,p '%s%s%s%n')."]);
}
