//! Twee's goal transformation. Each ground term of the conjecture gets a constant for a name.
//! Clauses that mention the term are rewritten to be lighter and so come sooner, and the
//! definitions overlap with the axioms, which yields the instances that concern the goal.
//!
//! Definitions change no status, so this keeps completeness.

use std::collections::{HashMap, HashSet};

use super::has_question;
use crate::prover::{Clause, Draft, Editor, Hooks, Pinned, Precedence, Settings};
use crate::prover::{StrategyError, Symbol, Term};
use crate::strategy::table::heuristics::GOAL_DEFS;

/// Each definition spells its term out, so naming all levels of a deep one takes quadratic room.
const HEAVIEST: u64 = 500;

#[derive(Default)]
pub struct GoalDefinitions {
    nested: bool,
    constants: HashSet<usize>,
}

impl Hooks for GoalDefinitions {
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        let choice = settings.get_choice(&GOAL_DEFS);
        self.nested = choice == "true";
        Ok(choice != "false" && !settings.is_higher_order())
    }

    fn preprocess(&mut self, editor: &mut Editor<'_>) {
        if has_question(editor) {
            return;
        }
        let mut namer = Namer { nested: self.nested, names: HashMap::new(), cited: Vec::new() };
        for goal in editor.new_clauses().filter(|clause| clause.is_conjecture()) {
            namer.fold(editor, goal);
        }
        let signature = editor.state().signature();
        let constants = namer.names.values().filter_map(|name| signature.head(name.0));
        self.constants = constants.map(|symbol| symbol.index()).collect();
    }

    /// A constant that is greater than its term would only be rewritten away again.
    fn precedence(&mut self, precedence: &mut Precedence<'_>) {
        precedence.sort_by_key(|symbol| !self.constants.contains(&symbol.index()));
    }
}

struct Namer<'e> {
    nested: bool,
    names: HashMap<Term<'e>, (Term<'e>, Pinned)>,
    /// The premises of the clause that is being folded.
    cited: Vec<Pinned>,
}

impl<'e> Namer<'e> {
    /// Adds the goal in terms of the names, so that weights which favour its symbols favour them.
    fn fold(&mut self, editor: &mut Editor<'e>, goal: Clause<'e>) {
        self.cited = vec![editor.pin(goal)];
        let mut literals: Vec<_> = goal.literals().map(Draft::from).collect();
        for side in literals.iter_mut().flat_map(|literal| &mut literal.sides) {
            *side = self.rename(editor, *side);
        }
        if self.cited.len() > 1 {
            editor.infer("fold_definitions", &self.cited, &literals);
        }
    }

    fn rename(&mut self, editor: &mut Editor<'e>, term: Term<'e>) -> Term<'e> {
        let head = editor.state().signature().head(term);
        let Some(head) = head.filter(|head| head.arity() > 0 && !head.is_built_in()) else {
            return term;
        };
        if !term.is_ground() || head.is_predicate() || term.weight() > HEAVIEST {
            let args: Vec<_> = term.args().map(|arg| self.rename(editor, arg)).collect();
            return editor.apply(head, &args);
        }
        let (constant, definition) = self.name(editor, term);
        if !self.cited.contains(&definition) {
            self.cited.push(definition);
        }
        constant
    }

    fn name(&mut self, editor: &mut Editor<'e>, term: Term<'e>) -> (Term<'e>, Pinned) {
        if let Some(&name) = self.names.get(&term) {
            return name;
        }
        if self.nested {
            let signature = editor.state().signature();
            let is_function =
                |it: Symbol<'_>| it.arity() > 0 && !it.is_predicate() && !it.is_built_in();
            for arg in term.args().filter(|&arg| signature.head(arg).is_some_and(is_function)) {
                self.name(editor, arg);
            }
        }
        let name = editor.define(term);
        editor.add(name.1);
        self.names.insert(term, name);
        name
    }
}
