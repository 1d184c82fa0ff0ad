//! Boolean terms, `$ite` and `$let`.

use crate::{assert_refused, assert_status, assert_status_after};

const SYMBOLS: &str = "tff(t,type,p:$o). tff(t,type,q:$o). tff(t,type,r:$o).
    tff(t,type,h:$i>$o). tff(t,type,k:$o>$i).";

#[test]
fn equality_binds_more_tightly_than_connectives_and_binders() {
    assert_status_after(
        SYMBOLS,
        "Theorem",
        &[
            "tff(a,axiom,p!=q & r). tff(g,conjecture,r).",
            "tff(a,axiom,r & p=q & q). tff(g,conjecture,p).",
            "tff(g,conjecture,p=q => q=p).",
            "tff(a,axiom,![X]:h(X)=p). tff(g,conjecture,h(a)<=>h(b)).",
            "tff(a,axiom,![X]:(h(X))=(p|q)). tff(g,conjecture,h(a)<=>h(b)).",
            "tff(g,conjecture,![P:$o]:(P=$true | $false=P)).",
            "tff(g,conjecture,k(p=q & r)=k(r & (q<=>p))).",
            "tff(g,conjecture,(a)=((a)) & (h((a)) => h(a))).",
        ],
    );
}

#[test]
fn ite_takes_the_value_of_one_branch() {
    assert_status_after(
        SYMBOLS,
        "Theorem",
        &[
            "tff(g,conjecture,~p => $ite(p,a,b)=b).",
            "tff(g,conjecture,$ite(p,new,newer) => (new|newer)).",
            "tff(g,conjecture,$ite(p,new,q) => (new|q)).",
            "tff(g,conjecture,$ite(p,1,2)!=3).",
            "tff(a,axiom,![X]:f(X)=$ite(h(X),X,a)). tff(g,conjecture,h(a) => ![X]:h(f(X))).",
            "tff(a,axiom,h(a) & h(b)). tff(g,conjecture,k(![X]:h($ite(h(X),X,a)))=k($true)).",
            "cnf(a,axiom,$ite(h(X),a,b)=f(X)). cnf(b,axiom,h(c)). fof(g,conjecture,f(c)=a).",
            "cnf(a,axiom,~$ite(p,q,r)). fof(g,conjecture,~q | ~r).",
            "cnf(a,axiom,k(p)=a). cnf(b,axiom,p). tff(g,conjecture,k($true)=a).",
        ],
    );
    assert_status_after(SYMBOLS, "CounterSatisfiable", &["tff(g,conjecture,$ite(p,a,b)=a)."]);
}

#[test]
fn many_ites_in_one_atom_are_no_obstacle() {
    let args: Vec<_> = (0..60).map(|i| format!("$ite(c{i},a,b)")).collect();
    let blanks: Vec<_> = (0..60).map(|i| format!("X{i}")).collect();
    let (args, blanks) = (args.join(","), blanks.join(","));
    let problem = format!("cnf(a,axiom,w({blanks})). tff(g,conjecture,w({args})).");
    let cases: String = (0..60).map(|i| format!("$ite(c{i},a,")).collect();
    let chain = format!("tff(g,conjecture,{cases}a{}=a).", ")".repeat(60));
    assert_status("Theorem", &[&problem, &chain]);
}

#[test]
fn let_names_a_value_within_its_body_only() {
    assert_status_after(
        SYMBOLS,
        "Theorem",
        &[
            "tff(g,conjecture,$let(x:$i,x:=a,x)=a).",
            "tff(g,conjecture,$let(s:$i>$o,s(X):=~h(X),s(a)) <=> ~h(a)).",
            "tff(g,conjecture,$let([a:$i,b:$i],[a:=b,b:=a],f(a,b))=f(b,a)).",
            "tff(g,conjecture,$let(a:$i,a:=f(a),$let(a:$i,a:=f(a),a))=f(f(a))).",
            "tff(g,conjecture,![P:$o]:k($let(x:$o,x:=P,x))=k(P)).",
            "tff(g,conjecture,![X]:$let(x:$i,x:=X,$let(f:$i>$i,f(X):=x,f(a)=X))).",
            "tff(a,axiom,a!=b). tff(g,conjecture,![X]:$let(x:$i,x:=X,?[X]:X!=x)).",
        ],
    );
    assert_status(
        "CounterSatisfiable",
        &[
            "tff(g,conjecture,?[X]:$let(x:$i,x:=X,![X]:X=x)).",
            "tff(a,axiom,$let(x:$i,x:=a,h(x))). tff(g,conjecture,h(x)).",
        ],
    );
    assert_refused("free variables", &["tff(a,axiom,$let(x:$i,x:=X,h(x)))."]);
    assert_refused("define each", &["tff(a,axiom,$let([x:$i,y:$i],x:=a,h(y)))."]);
}

#[test]
fn type_errors_show_while_parsing() {
    let problems = [
        "tff(a,axiom,$ite(p,a,1)=a).",
        "tff(a,axiom,$ite(k(p),q,r)).",
        "tff(a,axiom,$ite(p,k(p),k(q))).",
        "tff(a,axiom,$let(x:$int,x:=a,p)).",
        "tff(a,axiom,k(p)=p).",
        "tff(a,axiom,p & k(p)).",
        "tff(a,axiom,h(1)).",
        "fof(a,axiom,![X]:X).",
        "fof(a,axiom,7).",
    ];
    for problem in problems {
        assert_refused("Type error", &[&format!("{SYMBOLS} {problem}")]);
    }
}

#[test]
fn truth_values_in_clauses_have_their_meaning() {
    for (kind, falsehood) in [("cnf", "$false"), ("cnf", "~$true"), ("tcf", "~$true")] {
        let clause = format!("{kind}(a,axiom,p | {falsehood}).");
        assert_status("Satisfiable", &[&clause]);
        assert_status("Unsatisfiable", &[&format!("{clause} cnf(b,axiom,~p).")]);
    }
    assert_status("Satisfiable", &["cnf(a,axiom,p | ~$false). cnf(b,axiom,~p)."]);
}

#[test]
fn the_old_syntax_has_only_plain_atoms() {
    assert_refused("predicate position", &["input_clause(a,axiom,[++X])."]);
    assert_refused("TSTP syntax", &["input_clause(a,axiom,[--$ite(p,q,r)])."]);
}

#[test]
fn the_clause_count_is_linear_in_the_boolean_arguments() {
    for argument_count in [20, 200] {
        let join = |separator: &str, format_item: fn(usize) -> String| {
            Vec::from_iter((0..argument_count).map(format_item)).join(separator)
        };
        let signature = join(" * ", |_| "$o".into());
        let formulas = join(", ", |index| format!("(a{index} | b{index})"));
        let variables = join(", ", |index| format!("X{index}"));
        let binders = join(", ", |index| format!("X{index}: $o"));
        let nested = format!("{}p{}", "n(".repeat(argument_count), ")".repeat(argument_count));
        for axiom in
            [format!("m({formulas})"), format!("?[{binders}]: m({variables})"), nested.clone()]
        {
            let problem = format!(
                "tff(t, type, m: ({signature}) > $o). tff(t, type, n: $o > $o). tff(a, axiom, {axiom})."
            );
            let run = crate::support::prove(&["--cnf", "-s", "--cpu-limit=20"], &problem);
            let clause_count = run.stdout.matches("(i_0_").count();
            assert!((1..100 * argument_count).contains(&clause_count), "{axiom}: {clause_count}");
        }
    }
}

#[test]
fn many_boolean_arguments_keep_their_meaning() {
    let prelude = "tff(t, type, f: ($o * $o * $o * $o * $o * $o * $o) > $i).
        tff(a, axiom, f(p, q, p & q, p | q, ~p, ~q, p => q) = a). tff(a, axiom, p & ~q).";
    let goal = "tff(g, conjecture, f($true, $false, $false, $true, $false, $true, LAST) = a).";
    assert_status_after(prelude, "Theorem", &[&goal.replace("LAST", "$false")]);
    assert_status_after(prelude, "CounterSatisfiable", &[&goal.replace("LAST", "$true")]);
}
