//! Rewriting a clause with its own negative equations, which may be assumed in the rest of it.

use crate::prover::{Candidate, ForwardRule, Simplification, State};

pub struct LocalRewriting {
    pub is_higher_order: bool,
}

impl ForwardRule for LocalRewriting {
    fn simplify<'e>(&mut self, _: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        clause.modify(|it| {
            if it.rewrite_locally() && self.is_higher_order {
                it.normalize_equations();
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::forward;

    #[test]
    fn a_negative_equation_rewrites_the_other_literals() {
        forward(LocalRewriting { is_higher_order: false }, &[], "f(a) != a | g(f(a)) = b")
            .expect(&["f(a)!=a|g(a)=b"], &[]);
    }
}
