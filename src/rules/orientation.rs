//! Puts the greater side of each equation first. It takes no proof step, but later rules need it.

use crate::prover::{Candidate, ForwardRule, Simplification, State};

pub struct Orientation;

impl ForwardRule for Orientation {
    fn simplify<'e>(&mut self, _: State<'e>, mut clause: Candidate<'e>) -> Simplification<'e> {
        clause.orient();
        Simplification::None
    }
}
