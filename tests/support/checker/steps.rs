//! Works out what each step of a proof must show, from its shape and not from its rule's name.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::skolem::{existence, negation_normal_form, skolemisations};
use super::term::{Name, Op, Quantifier, Symbol, Term, Var};
use super::tptp::{Annotation, Document, Formula};

/// One way to justify a step.
pub struct Attempt {
    /// The step is right if these cannot hold together.
    pub query: Vec<Term>,
    /// Whether it is wrong if they can.
    pub exact: bool,
}

pub enum Obligation {
    /// The step repeats a formula that it cites.
    Copy,
    AnyOf(Vec<Attempt>),
}

/// The obligation of each step, or what is wrong with it.
///
/// The steps are taken in an order in which each has its parents before it, and only extends the
/// signature of the problem and of the steps before it. So a symbol is introduced once at most.
pub fn obligations(problem: &Document, proof: &[Formula]) -> Vec<Result<Obligation, String>> {
    let used = problem.formulas.iter().flat_map(|formula| formula.term.symbols());
    let known = used.map(|it| it.name.clone()).chain(problem.declared.keys().cloned()).collect();
    let mut checker = Checker { problem, known, done: HashMap::new() };
    let mut results: Vec<_> =
        proof.iter().map(|_| Err("a parent is missing, or depends on this step".into())).collect();
    let mut waiting: Vec<_> = proof.iter().map(Step::new).enumerate().collect();
    while let Some(next) = checker.pick(waiting.iter().map(|(_, step)| step)) {
        let (index, step) = waiting.remove(next);
        results[index] = checker.take(&step);
    }
    results
}

struct Step<'a> {
    formula: &'a Formula,
    parents: BTreeSet<&'a str>,
    /// The conjectures that it negates.
    negated: BTreeSet<&'a str>,
    symbols: BTreeSet<Rc<Symbol>>,
}

impl<'a> Step<'a> {
    fn new(formula: &'a Formula) -> Self {
        let (parents, negated) = Default::default();
        let mut step = Self { formula, parents, negated, symbols: formula.term.symbols() };
        step.cite(&formula.source, false);
        step
    }

    fn cite(&mut self, source: &'a Annotation, negated: bool) {
        match (source.head.as_str(), &source.args[..]) {
            ("inference", [_rule, details, parents]) => {
                let is_cth = |it: &Annotation| it.args.iter().any(|status| status.head == "cth");
                let negated = negated || details.args.iter().any(is_cth);
                parents.args.iter().for_each(|parent| self.cite(parent, negated));
            }
            (name, []) if !name.is_empty() => {
                if negated { &mut self.negated } else { &mut self.parents }.insert(name);
            }
            _ => {}
        }
    }

    fn is_input(&self) -> bool {
        self.formula.source.head == "file"
    }

    fn is_definition(&self) -> bool {
        self.parents.is_empty() && self.negated.is_empty() && !self.is_input()
    }
}

/// A step that has been taken.
struct Done<'a> {
    term: &'a Term,
    /// For a formula that is still to be proved: the problem's conjectures that follow from it.
    covers: Option<BTreeSet<usize>>,
}

struct Checker<'a> {
    problem: &'a Document,
    known: HashSet<Name>,
    done: HashMap<&'a str, Done<'a>>,
}

impl<'a> Checker<'a> {
    /// Definitions wait, because they cite nothing yet may use what other steps introduce.
    fn pick<'s>(&self, waiting: impl Iterator<Item = &'s Step<'s>> + Clone) -> Option<usize> {
        let ready = |step: &Step| {
            let mut cited = step.parents.iter().chain(&step.negated);
            !step.is_definition() && cited.all(|name| self.done.contains_key(name))
        };
        waiting.clone().position(ready).or_else(|| {
            let definitions = waiting.enumerate().filter(|(_, step)| step.is_definition());
            definitions.min_by_key(|(_, step)| self.fresh(step).len()).map(|(index, _)| index)
        })
    }

    /// The symbols that a step introduces, in the order of their serial numbers.
    fn fresh(&self, step: &Step) -> Vec<Rc<Symbol>> {
        let is_new = |symbol: &&Rc<Symbol>| {
            !symbol.is_value()
                && !symbol.name.starts_with('$')
                && !self.known.contains(&symbol.name)
        };
        let mut fresh: Vec<_> = step.symbols.iter().filter(is_new).cloned().collect();
        fresh.sort_by_key(|symbol| {
            symbol.name.split(|c: char| !c.is_ascii_digit()).find_map(|it| it.parse::<u64>().ok())
        });
        fresh
    }

    fn take(&mut self, step: &Step<'a>) -> Result<Obligation, String> {
        let fresh = self.fresh(step);
        let mut covers = step.formula.is_conjecture().then(BTreeSet::new);
        let obligation = match &mut covers {
            covers if step.is_input() => self.input(step.formula, covers.as_mut()),
            Some(covers) => self.reduction(step, covers),
            None => self.consequence(step, &fresh),
        };
        self.known.extend(fresh.iter().map(|symbol| symbol.name.clone()));
        match self.done.insert(&step.formula.name, Done { term: &step.formula.term, covers }) {
            Some(_) => Err("another step has the same name".into()),
            None => obligation,
        }
    }

    fn input(
        &self,
        step: &Formula,
        covers: Option<&mut BTreeSet<usize>>,
    ) -> Result<Obligation, String> {
        let name = step.source.args.get(1).map_or(&step.name, |name| &name.head);
        let namesakes = self.problem.formulas.iter().enumerate().filter(|(_, original)| {
            original.name == *name && original.is_conjecture() == step.is_conjecture()
        });
        let mut namesakes: Vec<_> = namesakes.collect();
        if namesakes.iter().any(|(_, original)| original.term == step.term) {
            namesakes.retain(|(_, original)| original.term == step.term);
        }
        if namesakes.is_empty() {
            return Err(format!("the problem has no such {} as {name}", step.role));
        }
        let originals: Vec<_> = namesakes.iter().map(|(_, it)| it.term.clone()).collect();
        Ok(match covers {
            Some(covers) => {
                covers.extend(namesakes.iter().map(|(index, _)| index));
                entails(vec![step.term.clone()], &Term::conjunction(originals))
            }
            None => entails(originals, &step.term),
        })
    }

    /// A conjecture made from conjectures must imply them.
    fn reduction(&self, step: &Step, covers: &mut BTreeSet<usize>) -> Result<Obligation, String> {
        if !step.negated.is_empty() {
            return Err("a negated conjecture is called a conjecture".into());
        }
        let (mut premises, mut goals) = (vec![step.formula.term.clone()], Vec::new());
        for parent in step.parents.iter().map(|name| &self.done[name]) {
            covers.extend(parent.covers.iter().flatten());
            if parent.covers.is_some() { &mut goals } else { &mut premises }
                .push(parent.term.clone());
        }
        Ok(entails(premises, &Term::conjunction(goals)))
    }

    fn premises(&self, step: &Step) -> Result<Vec<Term>, String> {
        let mut premises = Vec::new();
        for name in &step.parents {
            if self.done[name].covers.is_some() {
                return Err(format!("the conjecture {name} is assumed"));
            }
            premises.push(self.done[name].term.clone());
        }
        if !step.negated.is_empty() {
            let cited = step.negated.iter().map(|name| &self.done[name]);
            let (goals, facts): (Vec<_>, Vec<_>) = cited.partition(|it| it.covers.is_some());
            let covered: BTreeSet<_> =
                goals.iter().flat_map(|it| it.covers.iter().flatten()).collect();
            let conjectures = self.problem.formulas.iter().filter(|it| it.is_conjecture()).count();
            if conjectures == 0 || covered.len() != conjectures {
                return Err("what is negated is not the problem's conjectures, all together".into());
            }
            premises.extend(facts.iter().map(|fact| fact.term.clone()));
            premises.push(!Term::conjunction(goals.iter().map(|goal| goal.term.clone())));
        }
        Ok(premises)
    }

    fn consequence(&self, step: &Step, fresh: &[Rc<Symbol>]) -> Result<Obligation, String> {
        let (premises, conclusion) = (self.premises(step)?, &step.formula.term);
        if fresh.is_empty() {
            return Ok(entails(premises, conclusion));
        }
        let chosen = skolemisations(&Term::conjunction(premises.clone()), fresh);
        let guess = |premise| Attempt { query: query(vec![premise], conclusion), exact: false };
        let mut attempts: Vec<_> = chosen.into_iter().map(guess).collect();
        if let Some(claim) = existence(conclusion, fresh) {
            attempts.push(Attempt { query: query(premises, &claim), exact: true });
        }
        Ok(Obligation::AnyOf(attempts))
    }
}

fn entails(premises: Vec<Term>, conclusion: &Term) -> Obligation {
    if premises.contains(conclusion) {
        return Obligation::Copy;
    }
    Obligation::AnyOf(vec![Attempt { query: query(premises, conclusion), exact: true }])
}

/// The premises, and a counterexample to the conclusion.
fn query(mut premises: Vec<Term>, conclusion: &Term) -> Vec<Term> {
    let (vars, matrix) = conclusion.prefix();
    let constant = |var: &Var| {
        let (name, result) = (format!("#{}", var.id).into(), var.sort.clone());
        Term::App(Rc::new(Symbol { name, args: Vec::new(), result }), Vec::new())
    };
    let constants: Vec<_> = vars.iter().map(constant).collect();
    // Clausification keeps the order of variables, and solvers are slow to guess long instances.
    if let [premise] = &premises[..]
        && !constants.is_empty()
    {
        let mut unused = constants.iter();
        let instance = instantiate(&negation_normal_form(premise, true), &mut unused);
        premises.extend(instance.filter(|_| unused.next().is_none()));
    }
    premises.push(!matrix.substitute(&vars.into_iter().zip(constants).collect::<Vec<_>>()));
    premises
}

/// The instance in which the universal variables, from left to right, have these values.
fn instantiate(formula: &Term, values: &mut std::slice::Iter<Term>) -> Option<Term> {
    match formula {
        Term::Bind(Quantifier::All, var, body) => {
            let value = values.next().filter(|value| value.sort() == var.sort)?;
            instantiate(&body.substitute(&[(var.clone(), value.clone())]), values)
        }
        Term::Op(op @ (Op::And | Op::Or), parts) => {
            let parts = parts.iter().map(|part| instantiate(part, values));
            Some(Term::Op(*op, parts.collect::<Option<_>>()?))
        }
        _ => Some(formula.clone()),
    }
}
