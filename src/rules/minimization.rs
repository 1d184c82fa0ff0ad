//! Removes duplicate literals, and those that are false by reflexivity or by AC.

use crate::prover::{Candidate, ForwardRule, Simplification, State};

pub struct Minimization;

impl ForwardRule for Minimization {
    fn simplify<'e>(&mut self, _: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        clause.modify(|it| {
            it.minimize();
            it.remove_ac_resolved();
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::forward;

    #[test]
    fn duplicate_and_false_literals_go() {
        forward(Minimization, &[], "p(X) | a != a | p(X)").expect(&["p(X1)"], &[]);
    }
}
