//! Stored runs are reused for as long as `SEARCH_VERSION` stands, so a search may change only with
//! it. `tests/traces/` holds a digest of the given clauses of some searches, for that version.

mod support;

use std::path::Path;

use eprover_ml::control::SEARCH_VERSION;
use sha2::{Digest, Sha256};
use support::prove;

const FIRST_ORDER_PROBLEMS: [(&str, &str); 3] = [
    (
        "sets",
        "fof(subset, axiom, ![A,B]: (sub(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
        fof(extension, axiom, ![A,B]: (A = B <=> (sub(A,B) & sub(B,A)))).
        fof(union, axiom, ![X,A,B]: (in(X,cup(A,B)) <=> (in(X,A) | in(X,B)))).
        fof(meet, axiom, ![X,A,B]: (in(X,cap(A,B)) <=> (in(X,A) & in(X,B)))).
        fof(goal, conjecture, ![A,B]: sub(cup(A,B), cap(B,A))).",
    ),
    (
        "ring",
        "cnf(a, axiom, s(s(X,Y),Z) = s(X,s(Y,Z))). cnf(b, axiom, s(X,Y) = s(Y,X)).
        cnf(c, axiom, s(z,X) = X). cnf(d, axiom, s(n(X),X) = z).
        cnf(e, axiom, m(m(X,Y),Z) = m(X,m(Y,Z))). cnf(f, axiom, m(X,s(Y,Z)) = s(m(X,Y),m(X,Z))).
        cnf(g, axiom, m(s(X,Y),Z) = s(m(X,Z),m(Y,Z))). cnf(h, axiom, m(X,m(X,X)) = X).
        cnf(goal, negated_conjecture, m(a,b) != m(b,a)).",
    ),
    (
        "lists",
        "tff(t, type, list: $tType). tff(t, type, nil: list). tff(t, type, rev: list > list).
        tff(t, type, cons: ($i * list) > list). tff(t, type, join: (list * list) > list).
        tff(t, type, has: (list * $i) > $o).
        tff(a, axiom, ![L: list]: (join(nil,L) = L & rev(nil) = nil)).
        tff(b, axiom, ![X, K: list, L: list]: join(cons(X,K),L) = cons(X,join(K,L))).
        tff(c, axiom, ![X, L: list]: rev(cons(X,L)) = join(rev(L),cons(X,nil))).
        tff(d, axiom, ![X, Y, L: list]: (has(cons(X,L),Y) <=> (X = Y | has(L,Y)))).
        tff(e, axiom, ![L: list]: (L = nil | ?[X, K: list]: L = cons(X,K))).
        tff(goal, conjecture, ![X, L: list]: (has(L,X) => has(rev(L),X))).",
    ),
];

const FIRST_ORDER_STRATEGIES: [&str; 5] = [
    "ordertype=KBO6 selection_strategy=SelectMaxLComplexAvoidPosPred forward_context_sr=true",
    "ordertype=LPO4 to_prec_gen=arity backward_context_sr=true",
    "selection_strategy=SelectNewComplexAHP split_clauses=4 split_aggressive=true",
    "forward_subsumption_aggressive=true condensing=true presat_interreduction=true",
    "selection_strategy=SelectComplex urr.effort=100",
];

const HIGHER_ORDER_PROBLEM: &str = "
    thf(t, type, sub: ($i > $o) > ($i > $o) > $o). thf(t, type, f: $i > $i).
    thf(t, type, image: ($i > $i) > ($i > $o) > $i > $o).
    thf(a, axiom, ![A: $i > $o, B: $i > $o]: ((sub @ A @ B) <=> ![X: $i]: ((A @ X) => (B @ X)))).
    thf(b, axiom, ![F: $i > $i, A: $i > $o, Y: $i]:
        ((image @ F @ A @ Y) <=> ?[X: $i]: ((A @ X) & (Y = (F @ X))))).
    thf(goal, conjecture, ![A: $i > $o]: (sub @ A @ (image @ f @ A))).";

const HIGHER_ORDER_STRATEGIES: [&str; 2] =
    ["ordertype=KBO6", "ordertype=KBO6 neg_ext=all pos_ext=max ext_rules_max_depth=1"];

/// E lists the variables of a typed clause in the order of their addresses.
fn remove_quantifier(line: &str) -> &str {
    line.split_once("]:").map_or(line, |(_, literals)| literals)
}

/// One line: the number of given clauses, their digest, and what was run.
fn record_trace(name: &str, problem: &str, strategy: &str) -> String {
    let run = prove(&[&format!("--ml-strategy={strategy}"), "-l1", "-C150"], problem);
    let is_given = |line: &&str| {
        let clause = line.trim_start_matches('#');
        line.starts_with('#') && ["cnf(", "tcf(", "thf("].iter().any(|it| clause.starts_with(it))
    };
    let given = Vec::from_iter(run.stdout.lines().filter(is_given).map(remove_quantifier));
    assert!(given.len() >= 10, "{name} {strategy}: {run:?}");
    let digest = base16ct::lower::encode_string(&Sha256::digest(given.join("\n"))[..8]);
    format!("{} {digest} {name} {strategy}\n", given.len())
}

#[test]
fn searches_change_only_with_the_search_version() {
    let first_order = FIRST_ORDER_PROBLEMS.iter().flat_map(|(name, problem)| {
        FIRST_ORDER_STRATEGIES.map(|strategy| record_trace(name, problem, strategy))
    });
    let higher_order =
        HIGHER_ORDER_STRATEGIES.map(|it| record_trace("images", HIGHER_ORDER_PROBLEM, it));
    let actual = String::from_iter(first_order.chain(higher_order));

    let name = format!("tests/traces/version-{SEARCH_VERSION}.txt");
    let Ok(expected) = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(&name))
    else {
        panic!("replace the traces of the last version with {name}, which must hold:\n{actual}");
    };
    assert!(actual == expected, "a search has changed, so raise SEARCH_VERSION:\n{actual}");
}
