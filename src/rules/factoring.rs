//! Equality factoring, which covers the factoring of atoms.

use crate::prover::{Clause, Conclusions, GeneratingRule, State};

pub struct Factoring;

impl GeneratingRule for Factoring {
    fn generate<'e>(&mut self, _: State<'e>, _: Clause<'e>, into: &mut Conclusions<'e>) {
        into.add_equality_factors();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::generate;

    #[test]
    fn only_unifiable_atoms_have_a_factor() {
        generate(Factoring, &[], "p(X, a) | p(b, Y)").expect(&["p(b,a)", "p(b,a)"], &[]);
        generate(Factoring, &[], "p(X, a) | p(Y, b)").expect_nothing();
    }
}
