//! The same faults in THF, where saturation never counts as complete.

use crate::{assert_refused, assert_status_after};

const SYMBOLS: &str = "thf(t,type,p:$o). thf(t,type,q:$o). thf(t,type,a:$i). thf(t,type,b:$i).
    thf(t,type,h:$i>$o). thf(t,type,k:$o>$o). thf(t,type,s:$tType).";

#[test]
fn theorems_are_proved() {
    assert_status_after(
        SYMBOLS,
        "Theorem",
        &[
            "thf(a,axiom,p=q & q). thf(g,conjecture,p). thf(h,conjecture,q).",
            "thf(a,axiom,![X:$i]:(h@X)=p). thf(g,conjecture,(h@a)<=>(h@b)).",
            "thf(a,axiom,p & ($distinct@a@b)). thf(g,conjecture,$distinct(b,a)).",
            r#"thf(g,conjecture,(1.0e-9!=0.0) & ("a"!="b"))."#,
            "thf(a,axiom,h@a). thf(g,conjecture,h@$let(x:$i,x:=a,$ite(h@x,x,b))).",
            "thf(a,axiom,h@a). thf(g,conjecture,$ite(p,h,^[X:$i]:(X=a))@a).",
            "thf(a,axiom,h@a). thf(g,conjecture,$let(x:$i,x:=a,^[X:$i]:((h@x)&(h@X)))@a).",
            "thf(a,axiom,k@$true). thf(g,conjecture,k@(![X:$i]:$ite(h@X,h@X,~(h@X)))).",
        ],
    );
}

#[test]
fn falsehoods_are_not() {
    assert_status_after(
        SYMBOLS,
        "GaveUp",
        &[
            "thf(a,axiom,![X:s,Y:s]:X=Y). thf(g,conjecture,![X,Y]:X=Y).",
            "thf(a,axiom,p). thf(g,conjecture,p). thf(h,conjecture,q).",
            "thf(a,axiom,a=b). thf(g,conjecture,$distinct(a,b)).",
            "thf(g,conjecture,?[X:$i]:$let(x:$i,x:=X,![X:$i]:X=x)).",
            "thf(a,axiom,(h@a) & ~(h@b) & (k@(![X:$i]:$ite(h@X,h@X,~(h@X))))).
             thf(g,conjecture,k@$false).",
        ],
    );
    assert_refused("Type error", &[&format!("{SYMBOLS} thf(g,conjecture,a=p).")]);
}
