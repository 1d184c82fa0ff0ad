//! Contextual simplify-reflect (subsumption resolution): removes a literal if a processed clause
//! subsumes the clause with that literal negated.

use crate::prover::{
    BackwardRule, Candidate, Clause, ForwardRule, Reduction, Simplification, State,
};

pub struct ContextualReflection;

impl ForwardRule for ContextualReflection {
    fn simplify<'e>(&mut self, _: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        if clause.peek().length() < 2 {
            return Simplification::None;
        }
        clause.modify(Candidate::reflect_contextually)
    }
}

impl BackwardRule for ContextualReflection {
    fn simplify<'e>(&mut self, state: State<'e>, given: Clause<'e>) -> Vec<Reduction<'e>> {
        let found = state.find_contextually_reflectable(given);
        found.into_iter().rev().map(Reduction::Reducible).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::{backward, forward};

    #[test]
    fn the_rest_of_the_premise_must_be_in_the_clause() {
        let premise = ["~p(X) | q(X)"];
        forward(ContextualReflection, &premise, "p(a) | q(a)").expect(&["q(a)"], &["~p(X1)|q(X1)"]);
        forward(ContextualReflection, &premise, "p(a) | q(b)").expect_nothing();
        backward(ContextualReflection, &["p(a) | q(a)", "p(a) | q(b)"], premise[0])
            .expect_removed(&["p(a)|q(a)"]);
    }
}
