//! Rewriting (demodulation) with processed unit equations.
//!
//! Shared terms cache their normal forms, so backward rewriting only finds the clauses and marks
//! their terms. The forward rule then follows those marks.

use crate::prover::{
    BackwardRule, Candidate, Clause, ForwardRule, Reduction, RewriteLevel, Simplification, State,
};

pub struct Rewriting(pub RewriteLevel);

impl ForwardRule for Rewriting {
    fn simplify<'e>(&mut self, _: State<'e>, clause: Candidate<'e>) -> Simplification<'e> {
        clause.modify(|it| it.rewrite(self.0))
    }
}

pub struct BackwardRewriting;

impl BackwardRule for BackwardRewriting {
    fn simplify<'e>(&mut self, state: State<'e>, given: Clause<'e>) -> Vec<Reduction<'e>> {
        if !given.is_positive_unit() {
            return Vec::new();
        }
        state.find_rewritable(given).into_iter().map(Reduction::Reducible).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::tester::{backward, forward};

    #[test]
    fn each_equation_that_is_used_is_a_premise() {
        let equations = ["f(X) = X", "g(a) = a", "h(a) = a"];
        forward(Rewriting(RewriteLevel::FULL), &equations, "p(g(f(a)))")
            .expect(&["p(a)"], &["f(X1)=X1", "g(a)=a"]);
        forward(Rewriting(RewriteLevel::FULL), &equations, "p(g(b))").expect_nothing();
    }

    #[test]
    fn a_new_equation_finds_the_clauses_with_an_instance_of_its_greater_side() {
        backward(BackwardRewriting, &["p(f(a))", "p(g(a))"], "f(X) = X")
            .expect_removed(&["p(f(a))"]);
    }
}
