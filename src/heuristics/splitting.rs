//! Splitting under the guidance of a SAT solver: AVATAR without its conditional simplification.
//!
//! A clause whose parts share no variable is a case distinction. Each part `C` gets a name `n` and
//! goes on as `n | C`, so all that follows from it carries the label `n`. The distinction itself,
//! `~n1 | ~n2`, goes to the SAT solver alone, and so does each clause of nothing but labels. A
//! clause that the solver's model satisfies belongs to a case that is not being pursued, and waits
//! until the model changes. When there is no model, the problem is refuted.
//!
//! The first split gives up completeness.

use std::collections::HashMap;

use super::has_question;
use crate::prover::{Clause, Completeness, Editor, Hooks, Literal, Pinned, SatSolver, SatVerdict};
use crate::prover::{Settings, State, StrategyError, Term};
use crate::strategy::table::heuristics::{SPLIT_CLAUSES, SPLIT_PARTS};

/// A hard propositional problem must not keep E from looking at its limits.
const DECISIONS: i32 = 100_000;

#[derive(Default)]
pub struct Splitting {
    splits_new: bool,
    parts: &'static str,
    is_on: bool,
    solver: Option<SatSolver>,
    /// What the solver has been given, for the proof.
    told: Vec<Pinned>,
    /// By the index of a name's symbol, its variable; 0 for other symbols.
    variables: Vec<usize>,
    /// By variable, from 1.
    cases: Vec<Case>,
    /// The clause of each part that is one ground literal, by its sides and its sign.
    ground: HashMap<([i64; 2], bool), Pinned>,
    is_refuted: bool,
}

#[derive(Default)]
struct Case {
    /// Whether the name is false in the model, so that its part is assumed.
    is_pursued: bool,
    waiting: Vec<Pinned>,
}

impl Hooks for Splitting {
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        let clauses = settings.get_choice(&SPLIT_CLAUSES);
        self.splits_new = clauses == "new";
        self.parts = settings.get_choice(&SPLIT_PARTS);
        Ok(clauses != "off" && !settings.is_higher_order())
    }

    fn preprocess(&mut self, editor: &mut Editor<'_>) {
        self.is_on = !has_question(editor);
        self.cases.push(Case::default());
    }

    fn given(&mut self, editor: &mut Editor<'_>, clause: Clause<'_>) {
        self.handle(editor, clause, true);
    }

    fn simplified(&mut self, editor: &mut Editor<'_>, clause: Clause<'_>) {
        self.handle(editor, clause, self.splits_new);
    }
}

impl Splitting {
    fn variable(&self, state: State<'_>, atom: Term<'_>) -> Option<usize> {
        let symbol = state.signature().head(atom)?;
        self.variables.get(symbol.index()).copied().filter(|&variable| variable != 0)
    }

    fn label(&self, state: State<'_>, literal: Literal<'_>) -> Option<usize> {
        self.variable(state, literal.sides()[0]).filter(|_| literal.is_positive())
    }

    /// A label of the clause that the model makes true.
    fn excuse(&self, state: State<'_>, clause: Clause<'_>) -> Option<usize> {
        let mut labels = clause.literals().filter_map(|literal| self.label(state, literal));
        labels.find(|&variable| !self.cases[variable].is_pursued)
    }

    fn handle(&mut self, editor: &mut Editor<'_>, clause: Clause<'_>, may_split: bool) {
        if !self.is_on || self.is_refuted {
            return;
        }
        let state = editor.state();
        let mut proper = clause.literals().filter(|&it| self.label(state, it).is_none()).peekable();
        if proper.peek().is_none() {
            let clause = editor.take(Completeness::Lost);
            self.tell(editor, clause);
        } else if let Some(variable) = self.excuse(state, clause) {
            self.cases[variable].waiting.push(editor.take(Completeness::Lost));
        } else if may_split && clause.length() > 1 {
            let parts = components(proper);
            let counts = |part: &&Vec<Literal<'_>>| match self.parts {
                "positive" => part.iter().any(|literal| literal.is_positive()),
                "nonground" => !part[0].sides().into_iter().all(Term::is_ground),
                _ => true,
            };
            if parts.iter().filter(counts).count() > 1 {
                self.split(editor, &parts);
            }
        }
    }

    fn split(&mut self, editor: &mut Editor<'_>, parts: &[Vec<Literal<'_>>]) {
        let (state, clause) = (editor.state(), editor.take(Completeness::Lost));
        let (names, distinction) = editor.split(clause, parts);
        self.variables.resize(state.signature().index_bound(), 0);
        let (mut unconstrained, mut is_covered) = (None, false);
        for (name, part) in names.iter().zip(parts) {
            if let Some(variable) = self.variable(state, name.atom) {
                is_covered |= self.cases[variable].is_pursued;
                continue;
            }
            let variable = self.cases.len();
            let symbol = state.signature().head(name.atom).expect("a name is a symbol");
            self.variables[symbol.index()] = variable;
            self.cases.push(Case { is_pursued: false, waiting: name.clause.into_iter().collect() });
            self.solver.get_or_insert_default().prefer(variable as i32);
            if !name.clause.is_some_and(|clause| self.oppose(editor, part, clause)) {
                unconstrained.get_or_insert(variable);
            }
        }
        // No clause constrains a new name yet, so the model can be mended without a search.
        if let Some(variable) = unconstrained.filter(|_| !is_covered) {
            self.solver.get_or_insert_default().prefer(-(variable as i32));
            self.cases[variable].is_pursued = true;
            self.wake(editor, variable);
        }
        self.tell(editor, distinction);
    }

    /// If the part is a ground literal whose negation has a name, infers that not both hold.
    fn oppose(&mut self, editor: &mut Editor<'_>, part: &[Literal<'_>], clause: Pinned) -> bool {
        let &[literal] = part else { return false };
        if !literal.sides().into_iter().all(Term::is_ground) {
            return false;
        }
        let mut sides = literal.sides().map(Term::id);
        sides.sort_unstable();
        self.ground.insert((sides, literal.is_positive()), clause);
        let Some(&other) = self.ground.get(&(sides, !literal.is_positive())) else { return false };
        let state = editor.state();
        let literals = [clause, other].into_iter().flat_map(|it| state.view(it).literals());
        let labels =
            literals.filter(|it| !it.sides().map(Term::id).iter().all(|id| sides.contains(id)));
        editor.infer("resolution", &[clause, other], &labels.map(Into::into).collect::<Vec<_>>());
        true
    }

    /// Gives the solver a clause of names, and changes the model if it must.
    fn tell(&mut self, editor: &mut Editor<'_>, clause: Pinned) {
        let state = editor.state();
        let (mut literals, mut holds) = (Vec::new(), false);
        for literal in state.view(clause).literals() {
            let variable = self.variable(state, literal.sides()[0]).expect("it has only names");
            holds |= self.cases[variable].is_pursued != literal.is_positive();
            literals.push(if literal.is_positive() { variable as i32 } else { -(variable as i32) });
        }
        let solver = self.solver.get_or_insert_default();
        solver.add(&literals);
        self.told.push(clause);
        if holds {
            return;
        }
        match solver.solve(DECISIONS) {
            SatVerdict::Model(model) => {
                self.cases.iter_mut().zip(model).for_each(|(case, value)| case.is_pursued = !value);
                (1..self.cases.len()).for_each(|variable| self.wake(editor, variable));
            }
            SatVerdict::Core(core) => {
                let premises: Vec<_> = core.into_iter().map(|index| self.told[index]).collect();
                editor.infer("sat_refutation", &premises, &[]);
                self.is_refuted = true;
            }
            SatVerdict::Unknown => {}
        }
    }

    /// If a case is pursued, returns its clauses to the search, unless another label holds them.
    fn wake(&mut self, editor: &mut Editor<'_>, variable: usize) {
        if self.cases[variable].is_pursued {
            for clause in std::mem::take(&mut self.cases[variable].waiting) {
                match self.excuse(editor.state(), editor.state().view(clause)) {
                    Some(other) => self.cases[other].waiting.push(clause),
                    None => editor.add(clause),
                }
            }
        }
    }
}

/// The finest grouping in which literals that share a variable stay together.
pub(super) fn components<'e>(literals: impl Iterator<Item = Literal<'e>>) -> Vec<Vec<Literal<'e>>> {
    let mut groups: Vec<(Vec<Literal<'e>>, Vec<Term<'e>>)> = Vec::new();
    for literal in literals {
        let (mut members, mut variables) = (vec![literal], Vec::new());
        for side in literal.sides().into_iter().filter(|side| !side.is_ground()) {
            side.walk(&mut |term| {
                if term.is_variable() && !variables.contains(&term) {
                    variables.push(term);
                }
            });
        }
        let own = variables.len();
        for index in (0..groups.len()).rev().filter(|_| own > 0) {
            if groups[index].1.iter().any(|variable| variables[..own].contains(variable)) {
                let (literals, more) = groups.remove(index);
                members.extend(literals);
                variables.extend(more);
            }
        }
        groups.push((members, variables));
    }
    groups.into_iter().map(|group| group.0).collect()
}
