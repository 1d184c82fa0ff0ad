//! Deletes a clause if an instance of another is part of it.

use crate::prover::{
    BackwardRule, Candidate, Clause, ForwardRule, Reduction, Simplification, State,
};

/// By processed units, and optionally by longer clauses.
pub struct Subsumption {
    pub uses_non_units: bool,
}

impl ForwardRule for Subsumption {
    fn simplify<'e>(&mut self, _: State<'e>, mut clause: Candidate<'e>) -> Simplification<'e> {
        clause.update_weight();
        let mut subsumer = clause.find_subsuming_unit();
        if subsumer.is_none() && self.uses_non_units && clause.peek().length() > 1 {
            clause.sort_literals();
            subsumer = clause.find_subsuming_non_unit();
        }
        subsumer.map_or(Simplification::None, |it| Simplification::Redundant(vec![it]))
    }
}

pub struct BackwardSubsumption;

impl BackwardRule for BackwardSubsumption {
    fn simplify<'e>(&mut self, state: State<'e>, given: Clause<'e>) -> Vec<Reduction<'e>> {
        let [rules, equations, negative_units, non_units] = state.processed_sets();
        // A unit that a rewrite rule subsumes has been found by backward rewriting.
        let sets: &[_] = match (given.length(), given.positives()) {
            (1, 0) => &[negative_units, non_units],
            (1, _) if !given.is_rewrite_rule() => &[rules, equations, non_units],
            _ => &[non_units],
        };
        let found = sets.iter().flat_map(|&set| state.find_subsumed(set, given).into_iter().rev());
        found.map(Reduction::Redundant).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::{backward, forward};

    #[test]
    fn the_subsumer_is_the_premise() {
        let rule = || Subsumption { uses_non_units: true };
        let processed = ["p(X) | q(X)", "~r(a)"];
        forward(rule(), &processed, "q(a) | r(b) | p(a)").expect(&[], &["p(X1)|q(X1)"]);
        forward(rule(), &processed, "~r(a) | p(a)").expect(&[], &["~r(a)"]);
        forward(rule(), &processed, "p(a) | q(b)").expect_nothing();
    }

    #[test]
    fn a_new_clause_removes_its_instances() {
        backward(BackwardSubsumption, &["p(a) | q(a)", "p(a) | q(b)"], "p(X) | q(X)")
            .expect_removed(&["p(a)|q(a)"]);
    }
}
