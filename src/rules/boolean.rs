//! Simplifies the formulas that stand inside literals.

use crate::prover::{Candidate, ForwardRule, Simplification, State};

#[derive(Clone, Copy)]
pub enum BooleanSimplification {
    /// Constants, duplicates and complements below connectives.
    Connectives,
    /// A variable that is a literal becomes the constant that makes it false.
    Variables,
}

impl ForwardRule for BooleanSimplification {
    fn simplify<'e>(&mut self, _: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        let mut is_true = false;
        let result = clause.modify(|it| {
            is_true = match self {
                Self::Connectives => it.simplify_booleans(),
                Self::Variables => it.eliminate_boolean_variables(),
            };
        });
        if is_true { Simplification::Redundant(Vec::new()) } else { result }
    }
}
