//! Unifies the sides of a negative equation, and drops it.

use crate::prover::{
    Candidate, Clause, Conclusions, ForwardRule, GeneratingRule, Simplification, State,
};

pub struct EqualityResolution;

impl GeneratingRule for EqualityResolution {
    fn generate<'e>(&mut self, _: State<'e>, _: Clause<'e>, into: &mut Conclusions<'e>) {
        into.add_equality_resolvents();
    }
}

/// If a side is a variable, the resolvent is equivalent to the clause and replaces it.
pub struct DestructiveResolution {
    /// Whether the steps count as generated clauses in the statistics.
    pub is_for_new_clauses: bool,
}

impl ForwardRule for DestructiveResolution {
    fn simplify<'e>(&mut self, _: State<'e>, mut clause: Candidate<'e>) -> Simplification<'e> {
        let step_count = clause.resolve_variables();
        super::consume(clause, step_count, self.is_for_new_clauses)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::{forward, generate};

    #[test]
    fn the_unifier_applies_to_the_other_literals() {
        generate(EqualityResolution, &[], "g(f(X), Y) != g(Y, f(a)) | p(X)").expect(&["p(a)"], &[]);
        forward(DestructiveResolution { is_for_new_clauses: false }, &[], "X != Y | p(X, Y)")
            .expect(&["p(X1,X1)"], &[]);
    }
}
