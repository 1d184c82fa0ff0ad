//! The checker passes right proofs, and fails wrong ones.

use fastrand::Rng;

use crate::cases::cases;
use crate::checker::{Answer, check, check_in, oracle};
use crate::generate::SMALL;
use crate::support::prove;

const PROBLEM: &str = "
fof(parents, axiom, ![X]: ?[Y]: parent(Y,X)).
fof(mortals, axiom, ![X,Y]: (parent(X,Y) => mortal(X))).
fof(goal, conjecture, ?[X]: mortal(X)).";

const PROOF: &str = "
fof(a, axiom, ![A]: ?[B]: parent(B,A), file('p', parents)).
fof(b, axiom, ![A,B]: (parent(A,B) => mortal(A)), file('p', mortals)).
fof(c, conjecture, ?[A]: mortal(A), file('p', goal)).
fof(d, plain, ![A]: parent(sk(A),A), inference(skolemize, [status(esa)], [a])).
fof(e, negated_conjecture, ![A]: ~mortal(A), inference(negate, [status(cth)], [c])).
fof(f, plain, (def <=> ![A]: mortal(sk(A))), introduced(definition)).
cnf(g, plain, def, inference(apply, [status(thm)], [inference(r, [status(thm)], [d, b]), f])).
cnf(h, plain, $false, inference(r, [status(thm)], [g, f, e])).";

#[test]
fn a_right_proof_is_verified() {
    let report = check(PROBLEM, PROOF);
    assert!(report.is_verified() && report.proved == 8, "{report:?}");
}

#[test]
fn each_kind_of_fault_is_refuted_at_its_step() {
    let faults = [
        ("![A]: ?[B]: parent(B,A)", "?[B]: ![A]: parent(B,A)", "a: does not follow"),
        ("file('p', mortals)", "file('p', immortals)", "b: the problem has no"),
        ("fof(c, conjecture", "fof(c, axiom", "c: the problem has no"),
        ("?[A]: mortal(A)", "?[A]: (mortal(A) | parent(A,A))", "c: does not follow"),
        ("sk(A)", "sk", "d: does not follow"),
        ("[status(cth)]", "[status(thm)]", "e: the conjecture c is assumed"),
        ("[status(cth)], [c]", "[status(cth)], [a]", "e: what is negated"),
        ("def <=> ![A]: mortal(sk(A))", "def <=> ~def", "f: does not follow"),
        ("(def <=> ![A]: mortal(sk(A)))", "![A]: (def <=> mortal(A))", "f: does not follow"),
        ("[d, b]", "[d]", "g: does not follow"),
        ("[d, b]", "[d, b, z]", "g: a parent is missing"),
        ("[d, b]", "[d, b, h]", "g: a parent is missing"),
        ("plain, $false", "plain, def", "the proof does not end in $false"),
        ("fof(b,", "fof(a,", "a: another step has the same name"),
        ("cnf(g, plain, def,", "cnf(g, plain, def &,", "unreadable"),
    ];
    for (right, wrong, fault) in faults {
        let report = check(PROBLEM, &PROOF.replace(right, wrong));
        assert!(report.refuted.iter().any(|it| it.starts_with(fault)), "{wrong}: {report:?}");
    }
}

#[test]
fn a_symbol_is_introduced_once_and_is_not_the_problem_s() {
    let in_use = format!("{PROBLEM} fof(unused, axiom, sk(z) = z).");
    assert_eq!(check(&in_use, PROOF).refuted, ["d: does not follow"]);
    let twice = format!("fof(f0, plain, (def <=> $false), introduced(definition)). {PROOF}");
    assert_eq!(check(PROBLEM, &twice).refuted, ["f: does not follow"]);
}

#[test]
fn every_conjecture_must_be_proved() {
    let problem = format!("{PROBLEM} fof(more, conjecture, flies).");
    assert!(check(&problem, PROOF).refuted[0].starts_with("e: what is negated"));
}

#[test]
fn an_undecided_step_does_not_pass() {
    // The axioms have only infinite models, and their saturation has no end.
    let axioms = "![X,Y,Z]: (~l(X,X) & l(X,s(X)) & (l(X,Y) & l(Y,Z) => l(X,Z)) & (l(X,Y) => l(s(X),s(Y)) & l(t(X,Z),t(Y,s(Z)))))";
    let proof = format!("fof(a, axiom, {axioms}, file(p, a)). cnf(b, plain, $false, a).");
    let report = check(&format!("fof(a, axiom, {axioms})."), &proof);
    assert!(report.undecided == ["b"] && report.proved == 1 && !report.is_verified(), "{report:?}");
}

#[test]
fn inputs_are_found_through_includes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.ax"), PROBLEM).unwrap();
    let check = |problem| check_in(&folder.path().join("Problems"), problem, PROOF);
    assert!(check("include('all.ax').").is_verified());
    assert!(
        check("include('all.ax', [goal, 'parents']).").refuted[0].starts_with("b: the problem")
    );
}

#[test]
fn the_oracle_reads_tptp_as_the_standard_says() {
    let theorems = [
        "\"a\" != \"b\" & 1 != 2 & 1/2 = 2/4 & 1.50 = 15E-1 & 1.0e-10 != 0.0 & -0 = +0",
        "'a' = a & ~ a = b <=> a != b",
        "$let([a: $i, b: $i], [a := b, b := a], f(a,b)) = f(b,a)",
        "![Y]: ($let(g: $i > $o, g(X) := X = Y, ![Y]: g(Y)) => a = b)",
        "![B: $o]: ($ite(B, a, b) = a | ~ B)",
        "$distinct(a,b,c) => a != c",
    ];
    let others = ["'\"a\"' != \"b\"", "(![X: s, Y: s]: X = Y) => a = b", "'$true'"];
    for (formulas, answer) in
        [(&theorems[..], Answer::Unsatisfiable), (&others, Answer::Satisfiable)]
    {
        for formula in formulas {
            assert_eq!(
                oracle(&[&format!("tff(goal, conjecture, {formula}).")]),
                [answer],
                "{formula}"
            );
        }
    }
}

/// A real proof cannot be made into a proof of a satisfiable problem.
#[test]
fn proofs_that_lost_an_axiom_fail() {
    let mut rng = Rng::with_seed(0);
    let mut corrupted = 0;
    for case in cases(&SMALL, 0..70).iter().filter(|case| case.answer == Answer::Unsatisfiable) {
        let run = prove(&["--silent", "--proof-object", "--generated-limit=5000"], &case.problem);
        let Some(proof) = run.proof() else { continue };
        let inputs: Vec<_> = proof
            .lines()
            .filter(|line| line.contains(", axiom, ") && line.contains("file("))
            .collect();
        let Some(input) = rng.choice(inputs) else { continue };
        let start = input.split(", ").next().unwrap();
        let label = format!("{}, axiom, ", &start[3..]);
        let original = case.problem.lines().find(|line| line.contains(&label)).unwrap();
        let problem = case.problem.replace(original, &format!("fof{label}$true)."));
        if oracle(&[&problem]) == [Answer::Satisfiable] {
            let emptied = proof.replace(input, &format!("fof{label}$true, file(p))."));
            assert!(!check(&problem, proof).refuted.is_empty(), "{problem}\n{proof}");
            assert!(!check(&problem, &emptied).is_verified(), "{problem}\n{emptied}");
            corrupted += 1;
        }
    }
    assert!(corrupted >= 10, "{corrupted}");
}
