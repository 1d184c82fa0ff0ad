//! Hooks that misbehave, or report what they see.

use std::collections::HashMap;

use eprover_ml::Prover;
use eprover_ml::heuristics::GoalDistance;
use eprover_ml::prover::{Clause, Completeness, Editor, Hooks, Input, Registry};
use eprover_ml::prover::{Start, State, WeightFunction};

pub fn run(name: &str) -> ! {
    if name == "late refusal" {
        Prover::default().with(Wrapper { inner: Plain, calls: 0 }).run()
    }
    Prover::default().with(Probe { name: name.into(), terms: HashMap::new() }).run()
}

struct Probe {
    name: String,
    /// The shape of each term that has been seen, by its id.
    terms: HashMap<i64, (Option<usize>, Vec<i64>)>,
}

struct Plain;

impl Hooks for Plain {}

/// Its first answer is a default's, which must not pass for its own.
struct Wrapper {
    inner: Plain,
    calls: u32,
}

impl Hooks for Wrapper {
    fn admit(&mut self, state: State<'_>, clause: Clause<'_>) -> bool {
        self.calls += 1;
        self.calls == 1 && self.inner.admit(state, clause)
    }
}

struct Broken(Option<f64>);

impl WeightFunction for Broken {
    fn weigh(&mut self, _: State<'_>, _: Clause<'_>) -> f64 {
        self.0.expect("no weight")
    }
}

impl Hooks for Probe {
    fn register(&mut self, registry: &mut Registry) {
        registry.weight_function("Panics", |_, _| Ok(Broken(None)));
        registry.weight_function("NoNumber", |_, _| Ok(Broken(Some(f64::NAN))));
        registry.literal_selection("Panics", |_, _| panic!("no literal"));
        registry.literal_selection("Minor", |_, it| it.literals().find(|it| !it.is_eligible()));
        registry.feature("axiom_count", |state| state.axioms().len() as f64);
        if self.name == "taken name" {
            registry.literal_selection("SelectComplex", |_, _| None);
        }
    }

    fn parsed(&mut self, _: Input<'_>) -> Start {
        if self.name == "schedule" { Start::Schedule(1) } else { Start::AsAsked }
    }

    fn preprocess(&mut self, editor: &mut Editor<'_>) {
        let (state, first) = (editor.state(), editor.new_clauses().next().unwrap());
        match &*self.name {
            "discard kept" => editor.discard(first, Completeness::Kept),
            "discard lost" => (0..2).for_each(|_| editor.discard(first, Completeness::Lost)),
            "distances" => {
                let distance = GoalDistance::measure(state, 1.0);
                for symbol in state.signature().symbols() {
                    let in_goal = distance.is_in_conjecture(symbol);
                    eprintln!("{} {:?} {in_goal}", symbol.name(), distance.get(symbol));
                }
            }
            _ => {}
        }
    }

    fn selected(&mut self, state: State<'_>, clause: Clause<'_>) {
        if self.name == "order" {
            eprintln!("{clause}");
        }
        if self.name == "views" {
            for side in clause.terms() {
                side.walk(&mut |term| {
                    let head = state.signature().head(term).map(|symbol| symbol.index());
                    assert_eq!(head.is_none(), term.variable_index().is_some());
                    let shape = (head, term.args().map(|arg| arg.id()).collect());
                    assert_eq!(*self.terms.entry(term.id()).or_insert(shape.clone()), shape);
                });
            }
            let deepest = clause.parents().map(|parent| parent.proof_depth() + 1).max();
            assert_eq!(clause.proof_depth(), deepest.unwrap_or(0));
            assert!(clause.parents().all(|parent| parent.birth() < clause.birth()));
            assert_eq!(clause.is_in_support(), clause.positives() == 0);
            eprintln!("depth {}", clause.proof_depth());
        }
    }

    fn given(&mut self, editor: &mut Editor<'_>, clause: Clause<'_>) {
        match &*self.name {
            "panic" => panic!("no luck"),
            "pin given" => _ = editor.pin(clause),
            "take" => _ = editor.take(Completeness::Lost),
            _ => {}
        }
    }

    fn admit(&mut self, _: State<'_>, _: Clause<'_>) -> bool {
        self.name != "refuse"
    }
}
