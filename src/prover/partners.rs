//! Asking E's superposition indexes how many inferences a literal would take part in.

use super::boundary::Stack;
use super::{Literal, State, Term};

struct Count {
    leaves: Stack,
    /// The nodes still to visit, and whether each holds a term and not a clause.
    nodes: Vec<(e_sys::PTree_p, bool)>,
    found: usize,
    limit: usize,
}

impl Count {
    /// Counts the pairs of a clause and a term in it whose fingerprint lets it unify with `term`.
    ///
    /// # Safety
    /// `index` is null or a live overlap index.
    unsafe fn add(&mut self, index: e_sys::OverlapIndex_p, term: Term<'_>) {
        if index.is_null() || self.found >= self.limit {
            return;
        }
        // SAFETY: a leaf is a tree of terms, each with a tree of the clauses that it occurs in.
        unsafe {
            e_sys::FPIndexFindUnifiable(index, term.raw, self.leaves.0);
            while let Some(leaf) = self.leaves.pop() {
                self.nodes.push((leaf, true));
            }
            while self.found < self.limit
                && let Some((node, is_term)) = self.nodes.pop()
            {
                let Some(node) = node.as_ref() else { continue };
                self.nodes.extend([(node.lson, is_term), (node.rson, is_term)]);
                if is_term {
                    let occurrences = node.key.cast::<e_sys::SubtermOccCell>();
                    self.nodes.push(((*occurrences).pl.pos.clauses, false));
                } else {
                    self.found += 1;
                }
            }
        }
    }
}

impl State<'_> {
    /// An estimate of the inferences between a literal and the processed clauses, counted up to
    /// `limit`. It is 0 if the strategy turns the indexes off.
    pub fn partners(self, literal: Literal<'_>, limit: usize) -> usize {
        let indexes = &self.cell().gindices;
        let mut count = Count { leaves: Stack::new(), nodes: Vec::new(), found: 0, limit };
        // SAFETY: the indexes are the state's own.
        let mut add = |index, term: Term<'_>| unsafe { count.add(index, term) };
        let sides = if literal.is_oriented() || !literal.is_equation() { 1 } else { 2 };
        for side in literal.sides().into_iter().take(sides) {
            if literal.is_positive() && literal.is_equation() {
                add(indexes.pm_into_index, side);
            } else if literal.is_positive() {
                add(indexes.pm_negp_index, side);
            }
            side.walk(&mut |term| {
                if !(term.is_variable() || literal.is_positive() && term == side) {
                    add(indexes.pm_from_index, term);
                }
            });
        }
        count.found
    }
}
