//! Replaces a clause by a factor that subsumes it.

use crate::prover::{Candidate, ForwardRule, Simplification, State};

pub struct Condensation;

impl ForwardRule for Condensation {
    fn simplify<'e>(&mut self, _: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        clause.modify(|it| {
            if it.condense() {
                it.orient();
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::forward;

    #[test]
    fn only_a_factor_that_subsumes_the_clause_replaces_it() {
        forward(Condensation, &[], "p(X) | p(a)").expect(&["p(a)"], &[]);
        forward(Condensation, &[], "p(X, a) | p(b, X)").expect_nothing();
    }
}
