//! Simplify-reflect: removes a literal that a processed unit refutes.

use crate::prover::{
    BackwardRule, Candidate, Clause, ForwardRule, Reduction, Simplification, State,
};

pub struct UnitReflection;

impl ForwardRule for UnitReflection {
    fn simplify<'e>(&mut self, _: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        clause.modify(Candidate::reflect_units)
    }
}

impl BackwardRule for UnitReflection {
    fn simplify<'e>(&mut self, state: State<'e>, given: Clause<'e>) -> Vec<Reduction<'e>> {
        // Backward rewriting has covered what a rewrite rule refutes.
        if given.length() != 1 || given.is_rewrite_rule() {
            return Vec::new();
        }
        let [rules, equations, negative_units, non_units] = state.processed_sets();
        let sets: &[_] = match given.positives() {
            0 => &[non_units, rules, equations],
            _ => &[non_units, negative_units],
        };
        let found = sets.iter().flat_map(|&set| state.find_reflectable(set, given));
        found.map(Reduction::Reducible).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::{backward, forward};

    #[test]
    fn a_unit_removes_the_instances_of_its_complement() {
        forward(UnitReflection, &["~p(X)", "~q(b)"], "p(a) | q(a)").expect(&["q(a)"], &["~p(X1)"]);
        backward(UnitReflection, &["p(a) | q(a)", "p(b) | q(a)"], "~p(a)")
            .expect_removed(&["p(a)|q(a)"]);
    }
}
