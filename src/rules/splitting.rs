//! E's splitting without backtracking: names the parts of a clause that share no variable.

use crate::prover::{Candidate, ForwardRule, Simplification, State};

pub struct Splitting {
    /// Whether the parts count as generated clauses in the statistics.
    pub is_for_new_clauses: bool,
}

impl ForwardRule for Splitting {
    fn simplify<'e>(&mut self, _: State<'e>, mut clause: Candidate<'e>) -> Simplification<'e> {
        let clause_count = clause.split();
        super::consume(clause, clause_count, self.is_for_new_clauses)
    }
}
