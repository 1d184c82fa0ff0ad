//! Runs one rule on clauses in text form, so that its test reads as premises in, conclusions out.
//!
//! The ordering is E's default KBO, and no literal is selected.

use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

use super::boundary::leak_c_string;
use super::{BackwardRule, Clause, ForwardRule, GeneratingRule, OwnedClause, Reduction};
use super::{Search, Simplification};

/// The clauses that a rule gives, if it applies, and its premises beside the main one.
#[derive(Debug, PartialEq)]
pub struct Outcome(Option<(Vec<String>, Vec<String>)>);

impl Outcome {
    fn new(clauses: Vec<String>, premises: Vec<String>) -> Self {
        Self(Some((clauses, premises)))
    }

    /// A clause that is redundant has no conclusion.
    #[track_caller]
    pub fn expect(self, conclusions: &[&str], premises: &[&str]) {
        let to_strings = |texts: &[&str]| texts.iter().map(|&it| it.to_owned()).collect();
        assert_eq!(self, Self::new(to_strings(conclusions), to_strings(premises)));
    }

    #[track_caller]
    pub fn expect_removed(self, clauses: &[&str]) {
        self.expect(clauses, &[]);
    }

    #[track_caller]
    pub fn expect_nothing(self) {
        assert_eq!(self, Self(None));
    }
}

pub fn forward(mut rule: impl ForwardRule, processed: &[&str], clause: &str) -> Outcome {
    with_search(processed, clause, |search, mut clause| {
        let state = search.state();
        let premises = match rule.simplify(state, clause.as_candidate(state)) {
            Simplification::None => return Outcome(None),
            Simplification::Redundant(premises) => {
                return Outcome::new(Vec::new(), print(premises));
            }
            Simplification::Modified(steps) => print(steps.premises()),
            Simplification::Consumed => {
                return Outcome::new(print(state.new_clauses().iter()), Vec::new());
            }
            Simplification::Replaced(conclusion) => {
                let literals = state.build_clause(&conclusion.literals);
                // SAFETY: the clause is new.
                let replacement = unsafe { OwnedClause::new(literals) };
                return Outcome::new(print([replacement.view()]), print(conclusion.premises));
            }
        };
        Outcome::new(print([clause.view()]), premises)
    })
}

pub fn backward(mut rule: impl BackwardRule, processed: &[&str], given: &str) -> Outcome {
    with_search(processed, given, |search, given| {
        let reductions = rule.simplify(search.state(), given.view()).into_iter();
        let removed = reductions.map(|reduction| match reduction {
            Reduction::Redundant(it) | Reduction::Reducible(it) | Reduction::Replaced(it, _) => it,
        });
        Outcome::new(print(removed), Vec::new())
    })
}

pub fn generate(mut rule: impl GeneratingRule, processed: &[&str], given: &str) -> Outcome {
    with_clauses(processed, given, |search, clauses| {
        // The rule sees each clause as the given one, since it may keep an index of its own.
        let mut given = None;
        for clause in clauses {
            while search.pop_new_clause().is_some() {}
            given = Some(search.activate(clause, |state, it, into| rule.generate(state, it, into)));
        }
        let given = given.unwrap();
        let state = search.state();
        let conclusions = state.new_clauses().iter();
        let parents = conclusions.clone().flat_map(Clause::parents);
        let premises = print(parents.filter(|parent| parent.id() != state.view(given).id()));
        Outcome((!state.new_clauses().is_empty()).then(|| (print(conclusions), premises)))
    })
}

/// Prints with literals in alphabetical order, and variables numbered in the order of their first occurrence.
fn print<'e>(clauses: impl IntoIterator<Item = Clause<'e>>) -> Vec<String> {
    let print_clause = |clause: Clause<'_>| {
        let text = clause.to_string();
        let mut literals = Vec::from_iter(text[1..text.len() - 1].split('|'));
        literals.sort_by_key(|literal| literal.trim_start_matches('~'));
        let text = literals.join("|");
        let mut parts = text.split('X');
        let (mut result, mut numbers) = (parts.next().unwrap().to_owned(), Vec::new());
        for part in parts {
            let (number, rest) =
                part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
            if !numbers.contains(&number) {
                numbers.push(number);
            }
            result +=
                &format!("X{}{rest}", numbers.iter().position(|it| *it == number).unwrap() + 1);
        }
        result
    };
    clauses.into_iter().map(print_clause).collect()
}

/// Builds a new search with the `processed` clauses, and passes it on with `main`.
fn with_search<T>(
    processed: &[&str],
    main: &str,
    test: impl FnOnce(&mut Search, OwnedClause) -> T,
) -> T {
    with_clauses(processed, main, |search, mut clauses| {
        let main = clauses.pop().unwrap();
        for clause in clauses {
            search.activate(clause, |_, _, _| {});
        }
        test(search, main)
    })
}

/// Builds an empty search, and passes it on with the clauses, each ready to be the given one.
fn with_clauses<T>(
    processed: &[&str],
    clause: &str,
    test: impl FnOnce(&mut Search, Vec<OwnedClause>) -> T,
) -> T {
    // E has no locks, and its allocator is global.
    static LOCK: Mutex<()> = Mutex::new(());
    let _guard = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    let statements = processed.iter().chain([&clause]).map(|it| format!("cnf(c, axiom, {it}).\n"));
    // SAFETY: the lock is held, and these are the calls of E's `main` without its preprocessing.
    let (mut search, mut clauses) = unsafe {
        e_sys::OpenGlobalOut(null_mut());
        (e_sys::OutputLevel, e_sys::OutputFormat) = (0, e_sys::TSTPFormat);
        e_sys::SetProblemType(e_sys::PROBLEM_FO);
        let (state, control) =
            (e_sys::ProofStateAlloc(e_sys::FPIgnoreProps), e_sys::ProofControlAlloc());
        let text = leak_c_string(String::from_iter(statements));
        let scanner =
            e_sys::CreateScanner(e_sys::StreamTypeInternalString, text, true, null_mut(), true);
        e_sys::ScannerSetFormat(scanner, e_sys::TSTPFormat);
        let clauses = (0..=processed.len()).map(|_| e_sys::ClauseParse(scanner, (*state).terms));
        let clauses = Vec::from_iter(clauses.map(|raw| OwnedClause::new(raw)));
        let (parms, index_parms) = (e_sys::HeuristicParmsAlloc(), e_sys::FVIndexParmsAlloc());
        let (weights, heuristics) = (e_sys::ShimStackAlloc(), e_sys::ShimStackAlloc());
        e_sys::ProofControlInit(state, control, parms, index_parms, weights, heuristics);
        e_sys::ProofStateInit(state, control);
        (Search { state, control }, clauses)
    };
    for clause in &mut clauses {
        clause.as_candidate(search.state()).orient();
        search.prepare_given(clause, false);
    }
    test(&mut search, clauses)
}
