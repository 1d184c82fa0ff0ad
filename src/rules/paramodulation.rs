//! Superposition between the given clause and the processed ones, in both directions. An atom is an
//! equation with `$true`, so this covers resolution.

use crate::prover::{Clause, Conclusions, GeneratingRule, State};

pub struct Paramodulation;

impl GeneratingRule for Paramodulation {
    fn generate<'e>(&mut self, _: State<'e>, _: Clause<'e>, into: &mut Conclusions<'e>) {
        into.add_paramodulants();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::generate;

    #[test]
    fn an_equation_replaces_a_subterm_in_either_direction() {
        let (equation, atom) = ("f(a, X) = X", "p(f(Y, b))");
        generate(Paramodulation, &[equation], atom).expect(&["p(b)"], &["f(a,X1)=X1"]);
        generate(Paramodulation, &[atom], equation).expect(&["p(b)"], &["p(f(X1,b))"]);
    }
}
