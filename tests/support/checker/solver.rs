//! Asks cvc5 and SPASS whether formulas can hold together.
//!
//! The limits count work, so that answers do not depend on the machine's load. SPASS and the
//! model finder also have a time limit, as one of their steps can take for ever.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::process::Command;
use std::rc::Rc;

use super::term::{BOOL, Name, Op, Quantifier, Symbol, Term};
use crate::support::run;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Unsatisfiable,
    Satisfiable,
    Unknown,
}

type Solver = fn(&[&[Term]]) -> Vec<Answer>;
const INSTANTIATION: Solver = |queries| cvc5(&["--enum-inst", "--rlimit-per=8000"], queries);
const SUPERPOSITION: Solver = |queries| queries.iter().map(|query| spass(query)).collect();
const MODELS: Solver =
    |queries| cvc5(&["--finite-model-find", "--rlimit-per=40000", "--tlimit-per=10000"], queries);

/// The quickest order for queries that are nearly all unsatisfiable.
pub const FOR_STEPS: &[Solver] = &[INSTANTIATION, SUPERPOSITION, MODELS];
pub const FOR_PROBLEMS: &[Solver] = &[MODELS, SUPERPOSITION];

/// Tries each solver on what the ones before it have left.
pub fn decide(solvers: &[Solver], queries: &[Vec<Term>]) -> Vec<Answer> {
    let mut answers = vec![Answer::Unknown; queries.len()];
    for solver in solvers {
        let open = answers.iter_mut().zip(queries).filter(|(it, _)| **it == Answer::Unknown);
        let (slots, open): (Vec<_>, Vec<_>) = open.map(|(it, query)| (it, &query[..])).unzip();
        slots.into_iter().zip(solver(&open)).for_each(|(slot, answer)| *slot = answer);
    }
    answers
}

fn cvc5(options: &[&str], queries: &[&[Term]]) -> Vec<Answer> {
    if queries.is_empty() {
        return Vec::new();
    }
    let script: String = queries.iter().map(|query| Vocabulary::of(query).smt(query)).collect();
    let solved = run(Command::new("cvc5").arg("--lang=smt2").args(options), &script);
    let answer = |line| match line {
        "unsat" => Answer::Unsatisfiable,
        "sat" => Answer::Satisfiable,
        _ if line.starts_with("unknown") => Answer::Unknown,
        _ => panic!("cvc5: {}{}", solved.stdout, solved.stderr),
    };
    let answers: Vec<_> = solved.stdout.lines().map(answer).collect();
    assert_eq!(answers.len(), queries.len(), "cvc5: {}", solved.stderr);
    answers
}

/// Superposition finds the overlaps that instantiation has to guess.
fn spass(query: &[Term]) -> Answer {
    let Some(problem) = Vocabulary::of(query).fof(query) else { return Answer::Unknown };
    let options = ["-TPTP", "-Stdin", "-PGiven=0", "-PProblem=0", "-Loops=200", "-TimeLimit=10"];
    let solved = run(Command::new("SPASS").args(options), &problem);
    match solved.stdout.lines().find_map(|line| line.strip_prefix("SPASS beiseite: ")) {
        Some("Proof found.") => Answer::Unsatisfiable,
        Some("Completion found.") => Answer::Satisfiable,
        Some(_) => Answer::Unknown,
        None => panic!("SPASS: {}{}\n{problem}", solved.stdout, solved.stderr),
    }
}

/// Numbers for a query's symbols and sorts, since any text may be a TPTP name.
struct Vocabulary {
    symbols: BTreeMap<Rc<Symbol>, usize>,
    sorts: BTreeMap<Name, usize>,
}

impl Vocabulary {
    fn of(query: &[Term]) -> Self {
        let symbols: BTreeSet<_> = query.iter().flat_map(Term::symbols).collect();
        let sort = |term: &Term| match term {
            Term::Bind(_, var, _) => var.sort.clone(),
            _ => term.sort(),
        };
        let mut sorts: BTreeSet<_> = query.iter().flat_map(Term::subterms).map(sort).collect();
        sorts.remove(BOOL);
        Self {
            symbols: symbols.into_iter().zip(0..).collect(),
            sorts: sorts.into_iter().zip(0..).collect(),
        }
    }

    /// That different values of one sort differ.
    fn distinctness(&self) -> impl Iterator<Item = Term> {
        self.sorts.keys().filter_map(|sort| {
            let values = self.symbols.keys().filter(|it| it.is_value() && it.result == *sort);
            let values: Vec<_> = values.map(|it| Term::App(it.clone(), Vec::new())).collect();
            (values.len() > 1).then_some(Term::Op(Op::Distinct, values))
        })
    }

    fn smt(&self, query: &[Term]) -> String {
        let mut text = String::from("(set-logic UF)\n");
        for index in self.sorts.values() {
            writeln!(text, "(declare-sort S{index} 0)").unwrap();
        }
        for (symbol, index) in &self.symbols {
            let args: Vec<_> = symbol.args.iter().map(|sort| self.smt_sort(sort)).collect();
            let (args, result) = (args.join(" "), self.smt_sort(&symbol.result));
            writeln!(text, "(declare-fun f{index} ({args}) {result})").unwrap();
        }
        for formula in query.iter().cloned().chain(self.distinctness()) {
            writeln!(text, "(assert {})", self.smt_term(&formula)).unwrap();
        }
        text + "(check-sat)\n(reset)\n"
    }

    fn smt_sort(&self, sort: &str) -> String {
        if sort == BOOL { "Bool".into() } else { format!("S{}", self.sorts[sort]) }
    }

    fn smt_term(&self, term: &Term) -> String {
        let head = match term {
            Term::Var(var) => format!("x{}", var.id),
            Term::App(symbol, _) => format!("f{}", self.symbols[symbol]),
            Term::Op(op, args) if args.is_empty() => (*op == Op::And).to_string(),
            Term::Op(Op::Eq, _) => "=".into(),
            Term::Op(op, _) => format!("{op:?}").to_lowercase(),
            Term::Bind(quantifier, var, _) => {
                let word = if *quantifier == Quantifier::All { "forall" } else { "exists" };
                format!("{word} ((x{} {}))", var.id, self.smt_sort(&var.sort))
            }
        };
        let args: Vec<_> = term.children().iter().map(|arg| self.smt_term(arg)).collect();
        if args.is_empty() { head } else { format!("({head} {})", args.join(" ")) }
    }

    /// The query with its sorts as predicates, unless it uses formulas as terms.
    fn fof(&self, query: &[Term]) -> Option<String> {
        let mut axioms = Vec::new();
        for formula in query.iter().cloned().chain(self.distinctness()) {
            axioms.push(self.fof_term(&formula)?);
        }
        if self.sorts.len() > 1 {
            axioms.extend(self.sorts.values().map(|sort| format!("s{sort}(some{sort})")));
            for (symbol, index) in &self.symbols {
                let Some(sort) = self.sorts.get(&symbol.result) else { continue };
                let vars: Vec<_> = (0..symbol.args.len()).map(|at| format!("X{at}")).collect();
                axioms.push(match vars.join(",").as_str() {
                    "" => format!("s{sort}(f{index})"),
                    vars => format!("![{vars}]: s{sort}(f{index}({vars}))"),
                });
            }
        }
        let annotate = |(axiom, index)| format!("fof(a{index}, axiom, {axiom}).\n");
        Some(axioms.iter().zip(0..).map(annotate).collect())
    }

    fn fof_term(&self, term: &Term) -> Option<String> {
        let children = term.children();
        let args: Vec<_> = children.iter().map(|arg| self.fof_term(arg)).collect::<Option<_>>()?;
        let has_formula = children.iter().any(Term::is_formula);
        Some(match term {
            Term::Var(var) if !term.is_formula() => format!("X{}", var.id),
            Term::App(symbol, _) if args.is_empty() => format!("f{}", self.symbols[symbol]),
            Term::App(symbol, _) if !has_formula => {
                format!("f{}({})", self.symbols[symbol], args.join(","))
            }
            Term::Op(op, _) if args.is_empty() => format!("${}", *op == Op::And),
            Term::Op(Op::Not, _) => format!("(~ {})", args[0]),
            Term::Op(Op::And, _) => format!("({})", args.join(" & ")),
            Term::Op(Op::Or, _) => format!("({})", args.join(" | ")),
            Term::Op(Op::Eq, _) => {
                format!("({})", args.join([" = ", " <=> "][has_formula as usize]))
            }
            Term::Op(Op::Distinct, _) if !has_formula => {
                let pairs = (0..args.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
                let pairs: Vec<_> =
                    pairs.map(|(i, j)| format!("{} != {}", args[i], args[j])).collect();
                format!("({})", pairs.join(" & "))
            }
            Term::Bind(quantifier, var, _) => {
                let (id, sort, body) = (var.id, self.sorts.get(&var.sort)?, &args[0]);
                let (sign, link) =
                    if *quantifier == Quantifier::All { ("!", "=>") } else { ("?", "&") };
                match self.sorts.len() {
                    1 => format!("({sign}[X{id}]: {body})"),
                    _ => format!("({sign}[X{id}]: (s{sort}(X{id}) {link} {body}))"),
                }
            }
            _ => return None,
        })
    }
}
