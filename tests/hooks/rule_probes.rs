//! Provers with added rules, and provers that print the results of queries.

use std::collections::BTreeSet;

use eprover_ml::Prover;
use eprover_ml::prover::{BackwardRule, Candidate, Clause, Conclusion, Conclusions, Editor};
use eprover_ml::prover::{ForwardRule, GeneratingRule, Hooks, Input, Matcher, Occurrence};
use eprover_ml::prover::{Reduction, Rules, Simplification, Start, State, Term, Unifier};

pub fn run(name: &str) -> ! {
    let prover = Prover::default();
    match name {
        "generating" => prover.with(AddRule(|it| it.add_generating(UnitResolution))),
        "forward" => prover.with(AddRule(|it| it.add_forward(DeleteMarked))),
        "backward" => prover.with(AddRule(|it| it.add_backward(DeleteMarked))),
        "queries" => prover.with(PrintQueries),
        "differential" => prover.with(CompareWithScan),
        "names" => prover.with(PrintNames),
        "editing" => prover.with(PrintEditingHooks),
        _ => panic!("unknown probe {name}"),
    }
    .run()
}

struct AddRule(fn(&mut Rules));

impl Hooks for AddRule {
    fn add_rules(&mut self, rules: &mut Rules) {
        self.0(rules);
    }
}

/// Resolves a positive unit with any negative atom, eligible or not.
struct UnitResolution;

impl GeneratingRule for UnitResolution {
    fn generate<'e>(&mut self, state: State<'e>, given: Clause<'e>, into: &mut Conclusions<'e>) {
        let Some(atom) = given.terms().next().filter(|_| given.is_positive_unit()) else { return };
        for Occurrence { clause, literal, term, .. } in state.find_unifiable(atom) {
            if !literal.is_positive() && !literal.is_equation() && literal.sides()[0] == term {
                let mut unifier = Unifier::new(state.signature());
                assert!(unifier.unify((atom, 0), (term, 1)));
                let rest = clause.literals().filter(|&it| it != literal).map(|it| (it, 1));
                let literals = state.instantiate(&unifier, rest);
                into.add(&Conclusion { rule: "unit_resolution", premises: vec![clause], literals });
            }
        }
    }
}

/// Deletes the clauses with the predicate `marked`.
struct DeleteMarked;

fn has_predicate<'e>(state: State<'e>, clause: Clause<'e>, name: &str) -> bool {
    clause.terms().any(|term| state.signature().head(term).is_some_and(|it| it.name() == name))
}

impl ForwardRule for DeleteMarked {
    fn simplify<'e>(&mut self, state: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        if !has_predicate(state, clause.view(), "marked") {
            return Simplification::None;
        }
        state.give_up_completeness();
        Simplification::Redundant(Vec::new())
    }
}

impl BackwardRule for DeleteMarked {
    fn simplify<'e>(&mut self, state: State<'e>, _: Clause<'e>) -> Vec<Reduction<'e>> {
        let marked = state.processed().filter(|&clause| has_predicate(state, clause, "marked"));
        marked.inspect(|_| state.give_up_completeness()).map(Reduction::Redundant).collect()
    }
}

fn format_term<'e>(state: State<'e>, term: Term<'e>) -> String {
    let name = state.signature().head(term).map_or("_".into(), |symbol| symbol.name());
    let args = Vec::from_iter(term.args().map(|arg| format_term(state, arg)));
    if args.is_empty() { name } else { format!("{name}({})", args.join(",")) }
}

/// Runs each query with the first argument of `query`, and compares its two arguments.
struct PrintQueries;

impl Hooks for PrintQueries {
    fn searched(&mut self, state: State<'_>, _: bool) {
        let clause = state.processed().find(|&it| has_predicate(state, it, "query")).unwrap();
        let args = Vec::from_iter(clause.terms().next().unwrap().args());
        for found in [
            state.find_generalizations(args[0]),
            state.find_instances(args[0]),
            state.find_unifiable(args[0]),
        ] {
            let others = found.iter().filter(|it| it.clause.id() != clause.id());
            let mut terms = Vec::from_iter(others.map(|it| format_term(state, it.term)));
            terms.sort();
            eprintln!("{}", terms.join(" "));
        }
        let pairs = [(0, 1), (1, 0), (0, 0), (0, 2)];
        eprintln!("{:?}", pairs.map(|(left, right)| state.compare(args[left], args[right])));
    }
}

/// Checks the queries for each subterm of each given clause against a scan of all clauses.
struct CompareWithScan;

impl Hooks for CompareWithScan {
    fn infer(&mut self, editor: &mut Editor<'_>, given: Clause<'_>) {
        let state = editor.state();
        let given = state.view(editor.pin(given));
        given.terms().for_each(|side| side.walk(&mut |query| compare_with_scan(state, query)));
    }
}

fn compare_with_scan<'e>(state: State<'e>, query: Term<'e>) {
    let is_match = |pattern, target| {
        let mut matcher = Matcher::new();
        let is_match = matcher.match_term(pattern, target);
        assert!(!is_match || !target.is_closed() || state.substitute(&matcher, pattern) == target);
        is_match
    };
    let mut expected: [BTreeSet<_>; 3] = Default::default();
    for clause in state.processed() {
        for literal in clause.literals() {
            for side in &literal.sides()[..1 + usize::from(literal.is_equation())] {
                side.walk(&mut |term| {
                    let unifies = Unifier::new(state.signature()).unify((query, 0), (term, 1));
                    let verdicts = [is_match(term, query), is_match(query, term), unifies];
                    for (set, is_result) in expected.iter_mut().zip(verdicts) {
                        if is_result && !term.is_variable() && term.is_closed() {
                            set.insert((clause.id(), term.id()));
                        }
                    }
                });
            }
        }
    }
    let actual = [State::find_generalizations, State::find_instances, State::find_unifiable]
        .map(|find| find(state, query).iter().map(|it| (it.clause.id(), it.term.id())).collect());
    assert_eq!(expected, actual as [BTreeSet<_>; 3], "{}", format_term(state, query));
    eprintln!("{}", expected.iter().map(BTreeSet::len).sum::<usize>());
}

struct PrintNames;

impl Hooks for PrintNames {
    fn parsed(&mut self, input: Input<'_>) -> Start {
        input.formulas().filter_map(|it| it.name()).for_each(|name| eprintln!("formula {name}"));
        for symbol in input.signature().symbols() {
            eprintln!("symbol {}: {}", symbol.name(), symbol.type_name().unwrap());
        }
        Start::AsAsked
    }

    fn searched(&mut self, state: State<'_>, _: bool) {
        let proof = state.proof().unwrap();
        eprintln!("used {:?}", state.find_formula_names(proof.clauses()[0]));
        for term in proof.clauses().iter().flat_map(|it| it.terms()).flat_map(Term::args) {
            eprintln!("term {}: {}", format_term(state, term), state.signature().sort_name(term));
        }
    }
}

struct PrintEditingHooks;

impl Hooks for PrintEditingHooks {
    fn preprocess(&mut self, _: &mut Editor<'_>) {
        eprintln!("preprocess");
    }

    fn given(&mut self, _: &mut Editor<'_>, _: Clause<'_>) {
        eprintln!("given");
    }

    fn infer(&mut self, _: &mut Editor<'_>, _: Clause<'_>) {
        eprintln!("infer");
    }

    fn simplified(&mut self, _: &mut Editor<'_>, _: Clause<'_>) {
        eprintln!("simplified");
    }
}
