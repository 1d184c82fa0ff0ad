//! Unit-resulting resolution: all literals of a clause but at most one are resolved with unit
//! clauses in a single step, whatever the ordering and the selection say. The units that result
//! are the most useful clauses there are, and the longer ones on the way to them are never made.
//!
//! It only adds to E's inferences, so it keeps completeness, and may stop when its effort is spent.

use std::collections::HashMap;

use crate::prover::{
    Clause, Conclusion, Conclusions, GeneratingRule, Hooks, Literal, Pinned, Rules, Settings,
    State, StrategyError, Unifier,
};
use crate::strategy::table::heuristics::URR_EFFORT;

/// Longer clauses are hardly ever resolved down to a unit.
const LONGEST: usize = 10;

/// Processed clauses by the predicate and the sign of a literal, oldest first.
type Index = HashMap<(usize, bool), Vec<Pinned>>;

#[derive(Default)]
pub struct UnitResulting {
    effort: usize,
    units: Index,
    nuclei: Index,
}

fn key(state: State<'_>, literal: Literal<'_>) -> Option<(usize, bool)> {
    let predicate =
        state.signature().head(literal.sides()[0]).filter(|_| !literal.is_equation())?;
    Some((predicate.index(), literal.is_positive()))
}

/// The clauses that may resolve with a literal, newest first.
fn opposed<'i>(
    index: &'i Index,
    state: State<'_>,
    literal: Literal<'_>,
) -> impl Iterator<Item = Pinned> + use<'i> {
    let clauses = key(state, literal).and_then(|(predicate, sign)| index.get(&(predicate, !sign)));
    clauses.into_iter().flatten().rev().copied()
}

impl Hooks for UnitResulting {
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        self.effort = settings.get_count(&URR_EFFORT);
        Ok(self.effort > 0)
    }

    fn add_rules(&mut self, rules: &mut Rules) {
        rules.add_generating(std::mem::take(self));
    }
}

impl GeneratingRule for UnitResulting {
    fn generate<'e>(&mut self, state: State<'e>, given: Clause<'e>, into: &mut Conclusions<'e>) {
        if given.length() > LONGEST {
            return;
        }
        let pinned = state.pin(given);
        let index = if given.length() == 1 { &mut self.units } else { &mut self.nuclei };
        for key in given.literals().filter_map(|literal| key(state, literal)) {
            let clauses = index.entry(key).or_default();
            if clauses.last() != Some(&pinned) {
                clauses.push(pinned);
            }
        }

        let unifier = Unifier::new(state.signature());
        let mut search = Search {
            state,
            conclusions: into,
            units: &self.units,
            unifier,
            premises: Vec::new(),
            effort: self.effort,
        };
        let mut literals = state.view(pinned).literals();
        let (Some(unit), None) = (literals.next(), literals.next()) else {
            search.premises.push(pinned);
            return search.resolve(&state.view(pinned).literals().collect::<Vec<_>>(), None);
        };
        for nucleus in opposed(&self.nuclei, state, unit).take(self.effort) {
            let clause = state.view(nucleus);
            for literal in clause.literals().filter(|it| it.is_positive() != unit.is_positive()) {
                search.premises = vec![nucleus];
                if state.is_processed(clause) && search.clash(literal, pinned) {
                    search.resolve(
                        &clause.literals().filter(|&it| it != literal).collect::<Vec<_>>(),
                        None,
                    );
                    search.unifier.backtrack(0);
                }
            }
        }
    }
}

struct Search<'s, 'e> {
    state: State<'e>,
    conclusions: &'s mut Conclusions<'e>,
    units: &'s Index,
    unifier: Unifier<'e>,
    /// The nucleus, then the units so far. Their places are their numbers in the unifier.
    premises: Vec<Pinned>,
    effort: usize,
}

impl<'e> Search<'_, 'e> {
    /// Adds a unit to the premises if it resolves with a literal of the nucleus.
    fn clash(&mut self, literal: Literal<'e>, unit: Pinned) -> bool {
        let atom = self.state.view(unit).terms().next();
        let (left, number) = ((literal.sides()[0], 0), self.premises.len());
        let clashes = atom.is_some_and(|atom| self.unifier.unify(left, (atom, number)));
        if clashes {
            self.premises.push(unit);
        }
        clashes
    }

    /// Resolves the `open` literals away. One may be spared, unless one has been.
    fn resolve(&mut self, open: &[Literal<'e>], spared: Option<Literal<'e>>) {
        let Some((&literal, rest)) = open.split_first() else {
            return self.conclusions.add(&Conclusion {
                rule: "unit_resulting_resolution",
                premises: self.premises.iter().map(|&it| self.state.view(it)).collect(),
                literals: self.state.instantiate(&self.unifier, spared.map(|it| (it, 0))),
            });
        };
        if spared.is_none() {
            self.resolve(rest, Some(literal));
        }
        let (state, mark) = (self.state, self.unifier.mark());
        for unit in opposed(self.units, state, literal) {
            let Some(effort) = self.effort.checked_sub(1) else { return };
            self.effort = effort;
            if state.is_processed(state.view(unit)) && self.clash(literal, unit) {
                self.resolve(rest, spared);
                self.premises.pop();
                self.unifier.backtrack(mark);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::generate;

    #[test]
    fn units_resolve_all_literals_but_one() {
        let rule = UnitResulting { effort: 100, ..UnitResulting::default() };
        generate(rule, &["p(a)", "q(b)"], "~p(X) | ~q(Y) | r(X, Y)")
            .expect(&["r(a,b)"], &["q(b)", "p(a)"]);
    }
}
