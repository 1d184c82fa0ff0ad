//! A simplification rule in both directions: subsumption demodulation with one condition.
//!
//! Take a premise `l = r | C` and a clause `L[s] | D`, where a substitution makes `l` into `s` and
//! `C` into a literal of `D`. If it makes `r` into a smaller term `t`, then `L[t] | D` replaces the
//! clause. E rewrites only with unit equations.
//!
//! ```sh
//! cargo run --example simplification -- --auto --proof-object PROBLEM
//! ```

use std::cmp::Ordering;

use eprover_ml::Prover;
use eprover_ml::prover::{BackwardRule, Candidate, Clause, Conclusion, Draft, ForwardRule, Hooks};
use eprover_ml::prover::{Literal, Matcher, Reduction, Rules, Simplification, State, Term};

/// A clause of two literals, read as the rewrite rule `left -> right` unless `condition` holds.
struct ConditionalEquation<'e> {
    left: Term<'e>,
    right: Term<'e>,
    condition: Literal<'e>,
}

/// Each way to read `clause` as a conditional equation.
fn list_equations(clause: Clause<'_>) -> Vec<ConditionalEquation<'_>> {
    let [first, second] = clause.literals().collect::<Vec<_>>()[..] else { return Vec::new() };
    let mut equations = Vec::new();
    for (equation, condition) in [(first, second), (second, first)] {
        if equation.is_positive() && equation.is_equation() {
            let [a, b] = equation.sides();
            let build = |(left, right)| ConditionalEquation { left, right, condition };
            equations.extend([(a, b), (b, a)].map(build));
        }
    }
    equations
}

impl<'e> ConditionalEquation<'e> {
    /// The literals of `clause` after rewriting `term` in its literal `target`, if that applies.
    fn rewrite(
        &self,
        state: State<'e>,
        clause: Clause<'e>,
        target: Literal<'e>,
        term: Term<'e>,
    ) -> Option<Vec<Draft<'e>>> {
        let mut matcher = Matcher::new();
        // Below the top, the premise's instance is smaller than `clause`, which becomes redundant.
        if target.sides().contains(&term) || !matcher.match_term(self.left, term) {
            return None;
        }
        let mark = matcher.mark();
        clause.literals().find(|&literal| {
            matcher.backtrack(mark);
            let mut sides = self.condition.sides().into_iter().zip(literal.sides());
            literal != target
                && literal.is_positive() == self.condition.is_positive()
                && sides.all(|(pattern, side)| matcher.match_term(pattern, side))
        })?;
        let smaller = state.substitute(&matcher, self.right);
        if state.compare(term, smaller) != Some(Ordering::Greater) {
            return None;
        }
        let build_draft = |literal: Literal<'e>| {
            let mut draft = Draft::from(literal);
            if literal == target {
                draft.sides = draft.sides.map(|side| state.replace(side, term, smaller));
            }
            draft
        };
        Some(clause.literals().map(build_draft).collect())
    }
}

struct SubsumptionDemodulation;

impl ForwardRule for SubsumptionDemodulation {
    fn simplify<'e>(&mut self, state: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        let clause = clause.view();
        let mut subterms = Vec::new();
        for literal in clause.literals() {
            for side in literal.sides() {
                side.args().for_each(|arg| arg.walk(&mut |term| subterms.push((literal, term))));
            }
        }
        for (literal, term) in subterms {
            for premise in state.find_generalizations(term).into_iter().map(|found| found.clause) {
                let rewrite =
                    |it: &ConditionalEquation<'e>| it.rewrite(state, clause, literal, term);
                if let Some(literals) = list_equations(premise).iter().find_map(rewrite) {
                    let (rule, premises) = ("forward_subsumption_demodulation", vec![premise]);
                    return Simplification::Replaced(Conclusion { rule, premises, literals });
                }
            }
        }
        Simplification::None
    }
}

impl BackwardRule for SubsumptionDemodulation {
    fn simplify<'e>(&mut self, state: State<'e>, given: Clause<'e>) -> Vec<Reduction<'e>> {
        let mut reductions = Vec::new();
        for equation in list_equations(given) {
            // The loop takes only the first reduction of each clause.
            reductions.extend(state.find_instances(equation.left).into_iter().filter_map(
                |found| {
                    let literals =
                        equation.rewrite(state, found.clause, found.literal, found.term)?;
                    let (rule, premises) = ("backward_subsumption_demodulation", Vec::new());
                    Some(Reduction::Replaced(found.clause, Conclusion { rule, premises, literals }))
                },
            ));
        }
        reductions
    }
}

struct Extension;

impl Hooks for Extension {
    fn add_rules(&mut self, rules: &mut Rules) {
        rules.add_forward(SubsumptionDemodulation);
        rules.add_backward(SubsumptionDemodulation);
    }
}

/// Runs the prover on this process's command line.
pub fn main() {
    Prover::default().with(Extension).run()
}
