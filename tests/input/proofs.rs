//! Printed proofs name their inputs and read back.

use crate::support::prove;
use crate::{assert_parses, assert_status};

fn proof_of(args: &[&str], problem: &str) -> String {
    let run = prove(&[&["-s", "-p"], args].concat(), problem);
    assert_eq!(run.status(), "Theorem", "{problem}");
    let proof = run.proof().unwrap();
    assert_parses(proof);
    proof.into()
}

#[test]
fn declarations_read_back() {
    assert_status(
        "Theorem",
        &[
            r#"tff(g,conjecture,"a"!="b" & 1.5!=2.5 & 1/2!=1/3)."#,
            r"tff(s,type,'A sort':$tType). tff(c,type,'it\'s':'A sort').
              tff(g,conjecture,?[X:'A sort']:X='it\'s').",
            "tff(s,type,s:$tType). tff(a,axiom,![X:s,Y:s]:X=Y). tff(g,conjecture,?[X:s]:![Y:s]:X=Y).",
            "tff(a,axiom,p('F') & p('F'(a))). tff(g,conjecture,p('F') & p('F'(a))).",
            "tff(s,type,s:$tType). tff(c,type,c:s). tff(p,type,p:(s*$i)>$o).
             cnf(a,axiom,p(c,X)). tff(g,conjecture,p(c,d)).",
        ],
    );
}

#[test]
fn each_transformation_is_a_step_from_named_inputs() {
    let proof = proof_of(
        &[],
        "fof(apart,axiom,$distinct(a,b,c)). tff(choice,axiom,$let(x:$i,x:=$ite(p,b,c),d=x)).
         fof(first,conjecture,a!=d). fof('the second',conjecture,b!=c).",
    );
    for name in ["apart", "choice", "first", "'the second'"] {
        assert!(proof.contains(&format!("file('<stdin>', {name})")), "{name}\n{proof}");
    }
    for step in ["expand_distinct", "introduced(definition)", "lift_ite", "[first, 'the second']"] {
        assert!(proof.contains(step), "{step}\n{proof}");
    }
    assert!(proof.contains("tff(choice, axiom"), "{proof}");
}

#[test]
fn answer_literals_are_printed_as_atoms() {
    let facts = "fof(a,axiom,p(ann) & q(bob)).";
    let table = [
        ("fof(g,question,?[X]:p(X)).", "[[ann]|_]"),
        ("fof(g,question,?[X]:p(X)). fof(h,question,?[X]:q(X)).", "[[ann, bob]|_]"),
    ];
    for (questions, answer) in table {
        let problem = format!("{facts} {questions}");
        let proof = proof_of(&["--answers=1"], &problem);
        let mut mentions = proof.lines().filter(|line| line.contains("esk1_")).peekable();
        assert!(mentions.peek().is_some(), "{proof}");
        assert!(mentions.all(|line| line.contains("$answer(esk1_")), "{proof}");
        assert!(prove(&["-s", "--answers=1"], &problem).stdout.contains(answer), "{problem}");
    }
}

#[test]
fn the_names_in_a_proof_are_unique() {
    let proof = proof_of(
        &[],
        "tff(s, type, s: $tType). tff(p, type, p: s > $o). tff(q, type, q: s > $o).
         tff(decl_sort1, axiom, ![X: s]: (p(X) => q(X))). tff(decl__sort1, axiom, r1).
         tff(same, axiom, r2). tff('same', axiom, r3). tff('c_0_7', axiom, r4).
         tff(same, conjecture, r1 & r2 & r3 & r4 & ![X: s]: (p(X) => q(X))).",
    );
    let get_name = |line: &str| line.split(['(', ',']).nth(1).unwrap().replace('\'', "");
    let names = std::collections::BTreeSet::from_iter(proof.lines().map(get_name));
    assert_eq!(names.len(), proof.lines().count(), "{proof}");
    assert!(proof.contains("tff(decl_sort1, axiom"), "{proof}");
}

#[test]
fn printed_clauses_and_proofs_declare_their_types() {
    let problem = "tff(s, type, s: $tType). tff(m, type, map: ($tType * $tType) > $tType).
        tff(p, type, p: map(s, $i) > $o). tff(a, axiom, ![X: map(s, $i)]: (p(X) | q)).
        tff(b, axiom, ~q).";
    proof_of(&[], &format!("{problem} tff(g, conjecture, ?[X: map(s, $i)]: p(X))."));
    let clauses = prove(&["--cnf", "-s"], problem).stdout;
    assert!(clauses.contains("s: $tType"), "{clauses}");
    assert_parses(&clauses);
}

#[test]
fn each_answer_is_printed_once() {
    let problem = "fof(a, axiom, f(a) = b). fof(b, axiom, p(b) & p(c)).
        fof(q, question, ?[X]: (p(X) & (X = f(a) | X = c))).";
    let by_rewriting = "fof(a, axiom, f(a) = b). fof(q, question, ?[X]: f(a) = X).";
    for (problem, limit, expected_count) in [(by_rewriting, 1, 1), (problem, 1, 1), (problem, 9, 2)]
    {
        for mode in ["--presat-simplify", "--auto", "--auto-ml"] {
            let run = prove(&[mode, "-s", "-p", &format!("--answers={limit}")], problem);
            let answer_count = run.stdout.matches("SZS answers").count();
            assert_eq!(answer_count, expected_count, "{mode} {limit}\n{}", run.stdout);
        }
    }
}

#[test]
fn the_labels_of_a_proof_graph_are_dot_strings() {
    let problem = r#"fof('a "b" \\', axiom, p("x") & q('&lt;')). fof(g, conjecture, p("x"))."#;
    for level in 1..=3 {
        let graph = prove(&["-s", &format!("--proof-graph={level}")], problem).stdout;
        let labels = Vec::from_iter(graph.lines().filter_map(|line| line.split_once("label=\"")));
        assert!(labels.len() > 3, "{graph}");
        for (_, label) in labels {
            let label = label.strip_suffix("\"]").expect(&graph);
            assert!(!label.replace(r"\\", "").replace(r#"\""#, "").contains('"'), "{label}");
            assert!(!label.contains("&lt;") && label.ends_with(").") == (level > 1), "{label}");
        }
    }
}
