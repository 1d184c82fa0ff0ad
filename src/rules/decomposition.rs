//! Disequality decomposition: from `f(s) != f(t)`, concludes `s != t`.

use crate::prover::{Clause, Conclusions, GeneratingRule, State};

pub struct Decomposition;

impl GeneratingRule for Decomposition {
    fn generate<'e>(&mut self, _: State<'e>, _: Clause<'e>, into: &mut Conclusions<'e>) {
        into.add_decompositions();
    }
}
