//! Deletes valid clauses, by tests of rising cost.

use crate::prover::{Candidate, ForwardRule, Simplification, State};

#[derive(Clone, Copy)]
pub enum TautologyDeletion {
    /// A true literal, or two complementary ones.
    Syntactic,
    /// Valid given the AC axioms that have been seen.
    AssociativeCommutative,
    /// Valid in the theory of equality.
    Equational,
}

impl ForwardRule for TautologyDeletion {
    fn simplify<'e>(&mut self, _: State<'e>, mut clause: Candidate<'e>) -> Simplification<'e> {
        super::delete_if(match self {
            Self::Syntactic => clause.is_trivial(),
            Self::AssociativeCommutative => clause.check_ac_redundancy(),
            Self::Equational => clause.is_tautology(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::forward;

    #[test]
    fn congruence_needs_the_equational_test() {
        forward(TautologyDeletion::Syntactic, &[], "p(X) | ~p(X)").expect(&[], &[]);
        let congruence = "a != b | ~p(a) | p(b)";
        forward(TautologyDeletion::Syntactic, &[], congruence).expect_nothing();
        forward(TautologyDeletion::Equational, &[], congruence).expect(&[], &[]);
    }
}
