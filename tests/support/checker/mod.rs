//! Checks proofs and statuses with provers that we did not write. See `docs/checking.md`.
//!
//! A test binary takes it with `#[path = "support/checker/mod.rs"] mod checker;`, beside
//! `mod support;`.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

mod skolem;
mod solver;
mod steps;
mod term;
mod tokens;
mod tptp;

use std::path::Path;

pub use solver::Answer;
use solver::{FOR_PROBLEMS, FOR_STEPS, decide};
use steps::{Attempt, Obligation};
use term::{FALSE, Term};
use tptp::Document;

/// How the steps of one or more proofs fared.
#[derive(Debug, Default)]
pub struct Report {
    pub proved: usize,
    /// The steps that no solver could prove or refute.
    pub undecided: Vec<String>,
    /// The steps that are wrong, and any fault of a proof as a whole, with reasons.
    pub refuted: Vec<String>,
}

impl Report {
    pub fn is_verified(&self) -> bool {
        self.refuted.is_empty() && self.undecided.is_empty()
    }

    pub fn steps(&self) -> usize {
        self.proved + self.undecided.len() + self.refuted.len()
    }

    pub fn add(&mut self, other: Self) {
        self.proved += other.proved;
        self.undecided.extend(other.undecided);
        self.refuted.extend(other.refuted);
    }

    /// No step is wrong, and at least 98% are proved.
    #[track_caller]
    pub fn assert_sound(&self) {
        assert!(self.proved > 0 && self.refuted.is_empty(), "{self:#?}");
        assert!(self.undecided.len() * 50 <= self.steps(), "{self:#?}");
    }
}

/// Checks a refutation of a problem that includes no files.
pub fn check(problem: &str, proof: &str) -> Report {
    check_in(Path::new(""), problem, proof)
}

/// Checks a refutation of a problem whose included files are in `folder` or a folder above it.
pub fn check_in(folder: &Path, problem: &str, proof: &str) -> Report {
    let mut report = Report::default();
    let documents = Document::read(problem, folder)
        .and_then(|problem| Ok((problem.read_on(proof, folder)?.formulas, problem)));
    let (proof, problem) = match documents {
        Ok(documents) => documents,
        Err(error) => return Report { refuted: vec![format!("unreadable: {error}")], ..report },
    };
    if !proof.last().is_some_and(|last| last.term == FALSE && !last.is_conjecture()) {
        report.refuted.push("the proof does not end in $false".into());
    }
    let mut open = Vec::new();
    for (step, obligation) in proof.iter().zip(steps::obligations(&problem, &proof)) {
        match obligation {
            Ok(Obligation::Copy) => report.proved += 1,
            Ok(Obligation::AnyOf(attempts)) => open.push((&step.name, attempts.into_iter())),
            Err(fault) => report.refuted.push(format!("{}: {fault}", step.name)),
        }
    }
    while !open.is_empty() {
        let (mut asked, mut queries) = (Vec::new(), Vec::new());
        for (name, mut attempts) in open.drain(..) {
            if let Some(Attempt { query, exact }) = attempts.next() {
                queries.push(query);
                asked.push((name, attempts, exact));
            } else {
                report.undecided.push(name.clone());
            }
        }
        for ((name, attempts, exact), answer) in asked.into_iter().zip(decide(FOR_STEPS, &queries))
        {
            match answer {
                Answer::Unsatisfiable => report.proved += 1,
                Answer::Satisfiable if exact => {
                    report.refuted.push(format!("{name}: does not follow"))
                }
                _ => open.push((name, attempts)),
            }
        }
    }
    report
}

/// For each problem, whether its axioms can hold while its conjectures do not all hold.
pub fn oracle(problems: &[&str]) -> Vec<Answer> {
    let query = |text: &&str| {
        let problem =
            Document::read(text, Path::new("")).unwrap_or_else(|it| panic!("{it}\n{text}"));
        let (goals, axioms): (Vec<_>, Vec<_>) =
            problem.formulas.into_iter().partition(|formula| formula.is_conjecture());
        let denial =
            (!goals.is_empty()).then(|| !Term::conjunction(goals.into_iter().map(|it| it.term)));
        axioms.into_iter().map(|axiom| axiom.term).chain(denial).collect()
    };
    decide(FOR_PROBLEMS, &problems.iter().map(query).collect::<Vec<_>>())
}
