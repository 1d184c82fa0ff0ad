//! Extensionality resolution, after Gupta, Kovács, Kragl and Voronkov.
//!
//! To prove two sets equal, one resolves `s != t` with the `X = Y` of an extensionality axiom.
//! Superposition never does, since an equation between variables is the least of its clause.
//! This adds just that inference, so it keeps completeness.

use crate::prover::{
    Clause, Conclusion, Conclusions, Editor, GeneratingRule, Hooks, Literal, Pinned, Rules,
    Settings, State, StrategyError, Term, Unifier,
};
use crate::strategy::table::heuristics::{EXT_LENGTH, EXT_RESOLUTION};

#[derive(Default)]
pub struct Extensionality {
    scope: &'static str,
    length: usize,
    axioms: Vec<Pinned>,
}

impl Hooks for Extensionality {
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        self.scope = settings.get_choice(&EXT_RESOLUTION);
        self.length = settings.get_count(&EXT_LENGTH);
        Ok(self.scope != "off")
    }

    fn preprocess(&mut self, editor: &mut Editor<'_>) {
        let fits =
            |it: &Clause<'_>| (2..=self.length).contains(&it.length()) && is_extensionality(*it);
        self.axioms = editor.new_clauses().filter(fits).map(|it| editor.pin(it)).collect();
    }

    fn add_rules(&mut self, rules: &mut Rules) {
        rules.add_generating(std::mem::take(self));
    }
}

impl GeneratingRule for Extensionality {
    fn generate<'e>(&mut self, state: State<'e>, given: Clause<'e>, into: &mut Conclusions<'e>) {
        for goal in given.literals().filter(|&literal| self.is_target(literal)) {
            for axiom in self.axioms.iter().map(|&pinned| state.view(pinned)) {
                let Some(equation) = axiom.literals().find(|&it| equates_variables(it)) else {
                    continue;
                };
                let mut unifier = Unifier::new(state.signature());
                let mut sides = equation.sides().into_iter().zip(goal.sides());
                if sides.all(|(variable, term)| unifier.unify((variable, 0), (term, 1))) {
                    let conditions =
                        axiom.literals().filter(|&it| it != equation).map(|it| (it, 0));
                    let rest = given.literals().filter(|&it| it != goal).map(|it| (it, 1));
                    into.add(&Conclusion {
                        rule: "extensionality_resolution",
                        premises: vec![axiom],
                        literals: state.instantiate(&unifier, conditions.chain(rest)),
                    });
                }
            }
        }
    }
}

impl Extensionality {
    fn is_target(&self, literal: Literal<'_>) -> bool {
        let sides = literal.sides();
        literal.is_equation()
            && !literal.is_positive()
            && !sides.into_iter().any(Term::is_variable)
            && (literal.is_eligible() || self.scope == "all")
            && (sides.into_iter().all(Term::is_ground) || self.scope != "ground")
    }
}

fn equates_variables(literal: Literal<'_>) -> bool {
    literal.is_positive() && literal.sides().into_iter().all(Term::is_variable)
}

/// One equation between variables, and no other positive one. A disequation `f(X) != f(Y)` would
/// make it a law of injectivity, whose conclusions would be targets again, without end; but those
/// of functions and arrays, `f(X, d(X, Y)) != f(Y, d(X, Y))`, have both variables on one side.
fn is_extensionality(clause: Clause<'_>) -> bool {
    let mut positive = clause.literals().filter(|it| it.is_equation() && it.is_positive());
    let (Some(equation), None) = (positive.next(), positive.next()) else { return false };
    let has_both = |side: Term<'_>| {
        equation.sides().into_iter().all(|variable| {
            let mut found = false;
            side.walk(&mut |term| found |= term == variable);
            found
        })
    };
    let mut disequations = clause.literals().filter(|it| it.is_equation() && !it.is_positive());
    equates_variables(equation) && disequations.all(|it| it.sides().into_iter().any(has_both))
}
