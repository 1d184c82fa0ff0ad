//! Numbers, distinct objects and `$distinct`.

use crate::{assert_refused, assert_status};

#[test]
fn an_untyped_numeral_is_an_individual() {
    assert_status(
        "Theorem",
        &[
            "fof(a,axiom,![X]:small(X)). fof(g,conjecture,small(7) & small(1/2) & small(-0.5)).",
            "fof(a,axiom,zero=0). fof(g,conjecture,?[X]:(X=zero & X!=1)).",
            "cnf(a,axiom,small(X)). fof(g,conjecture,small(7)).",
            "tff(t,type,small:$i>$o). fof(a,axiom,![X]:small(X)). fof(g,conjecture,small(7)).",
            "tff(t,type,odd:$int>$o). fof(a,axiom,odd(7)). tff(g,conjecture,?[N:$int]:odd(N)).",
            "tff(t,type,n:$int). cnf(a,axiom,n=7). fof(g,conjecture,n!=8).",
            "fof(a,axiom,small(7)). tff(g,conjecture,?[N:$int]:N=7).",
        ],
    );
    assert_status("Unsatisfiable", &["small(X). <- small(7)."]);
    assert_refused("Type error", &["tff(g,conjecture,?[X]:X=7).", "tff(g,conjecture,1=1.0)."]);
}

#[test]
fn saturation_does_not_show_that_different_things_fit() {
    assert_status(
        "GaveUp",
        &[
            "fof(a,axiom,![X,Y]:X=Y). fof(b,axiom,p(3,4)).",
            r#"cnf(a,axiom,X=Y). cnf(b,axiom,p("n","s"))."#,
            r#"fof(a,axiom,p("n",4)). fof(g,conjecture,?[X]:X!=4)."#,
            "fof(g,conjecture,1!=1.0).",
        ],
    );
    assert_status("Satisfiable", &[r#"fof(a,axiom,![X]:X="n")."#]);
}

#[test]
fn numbers_are_equal_exactly_when_their_values_are() {
    let equal = [
        ("+007", "7"),
        ("-0", "0"),
        ("-0.0", "0.0e7"),
        ("1.50", "15.0E-1"),
        ("1e3", "1000.0"),
        ("0.001", "1.0e-3"),
        ("10.0e399", "1.0e+400"),
        ("-6/4", "-3/2"),
        ("-0/5", "0/1"),
        ("100000000000000000000000/300000000000000000000000", "1/3"),
        ("340282366920938463463374607431768211455/18446744073709551617", "18446744073709551615/1"),
    ];
    let different = [
        ("3.0e-9", "0.0"),
        ("0.1", "0.10000000000000000000000001"),
        ("123456.7", "123456.71"),
        ("1.0e400", "1.0e401"),
        ("1.0e-400", "-1.0e-400"),
        ("18446744073709551616", "18446744073709551617"),
        ("1/18446744073709551616", "1/18446744073709551617"),
        ("-9223372036854775808/3", "9223372036854775808/3"),
    ];
    for (sign, pairs) in [("=", &equal[..]), ("!=", &different[..])] {
        for (left, right) in pairs {
            assert_status("Theorem", &[&format!("tff(g,conjecture,{left} {sign} {right}).")]);
        }
    }
    assert_refused("Exponent", &["tff(a,axiom,p(1.0e99999999999999999999))."]);
    assert_refused("Denominator", &["tff(a,axiom,p(1/0))."]);
}

#[test]
fn arithmetic_is_typed_but_not_interpreted() {
    assert_status(
        "Theorem",
        &[
            "tff(a,axiom,![N:$int]:$product(N,1)=N). tff(g,conjecture,$product(5,1)=5).",
            "tff(a,axiom,$less(1,2) & $less(1.0,2.0)). tff(g,conjecture,?[X:$real]:$less(X,2.0)).",
            "tff(g,conjecture,?[X:$real]:X=$uminus($to_real($to_int($sum(1/2,1/3))))).",
            "fof(a,axiom,![X]:$less(X,$sum(X,1))). fof(g,conjecture,?[Y]:$less(2,Y)).",
        ],
    );
    assert_status("GaveUp", &["tff(g,conjecture,$difference(5,3)=2).", "tff(a,axiom,$less(2,1))."]);
    assert_refused(
        "Type error",
        &["tff(a,axiom,$less(1,2.0)).", "tff(a,axiom,$sum(1,2)).", "tff(a,axiom,$sum(a,b)=c)."],
    );
}

#[test]
fn distinct_is_an_atom_like_any_other() {
    assert_status(
        "Theorem",
        &[
            "fof(a,axiom,$distinct(x,y,z)). fof(g,conjecture,$distinct(z,x)).",
            "fof(a,axiom,![X]:(p(X) => $distinct(X,f(X),c))). fof(g,conjecture,p(a) => f(a)!=c).",
            "fof(a,axiom,~$distinct(x,y)). fof(g,conjecture,x=y).",
            "cnf(a,axiom,~p|$distinct(X,f(X))). fof(g,conjecture,p => a!=f(a)).",
            "cnf(a,axiom,~$distinct(x,y)). fof(g,conjecture,x=y).",
            "tff(g,conjecture,$distinct(1,2,3) & $distinct(x)).",
            "tff(g,conjecture,![P:$o,Q:$o,R:$o]: ~$distinct(P,Q,R)).",
        ],
    );
    assert_status(
        "CounterSatisfiable",
        &["fof(g,conjecture,$distinct(x,y)).", "fof(g,question,($distinct(x,x)))."],
    );
    assert_refused("Type error", &["tff(a,axiom,$distinct(x,1))."]);
}
