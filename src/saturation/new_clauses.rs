//! A new clause's way into the queues.

use super::simplification::{Fate, apply_rules, normalize};
use super::{Progress, Saturation};
use crate::prover::{Deletion, OwnedClause};

impl Saturation<'_> {
    /// Simplifies, evaluates and queues the new clauses, and those that their simplification makes.
    pub(super) fn queue_new_clauses(&mut self) -> Progress {
        self.search.count_new_clauses();
        while let Some(clause) = self.search.pop_new_clause() {
            self.simplify_new_clause(clause)?;
        }
        for clause in &mut self.kept {
            self.search.evaluate(clause);
        }
        for clause in self.kept.drain(..) {
            if !self.calculus.generates || self.hooks.is_admitted(self.search, &clause) {
                self.search.enqueue(clause);
            }
        }
        Progress::Continue(())
    }

    #[inline]
    fn simplify_new_clause(&mut self, mut clause: OwnedClause) -> Progress {
        let search = &mut *self.search;
        if clause.take_reducible_mark() {
            // A valid clause stays valid, so the next rules delete it.
            normalize(search, &mut self.rules.reducible, &mut clause);
        }
        if normalize(search, &mut self.rules.new.normalizing, &mut clause) != Fate::Kept {
            return Progress::Continue(());
        }
        search.check_watchlist(&mut clause);
        if clause.view().length() == 0 {
            return Progress::Break(clause);
        }
        let mut fate = apply_rules(search, &mut self.rules.new.checking, &mut clause);
        if fate == Fate::Kept {
            fate = apply_rules(search, &mut self.added_rules.forward, &mut clause);
        }
        let kept = match fate {
            Fate::Kept if self.calculus.generates => self.hooks.offer_new(search, clause),
            Fate::Kept => Some(clause),
            Fate::Subsumed => {
                search.count_deletion(Deletion::SubsumedWhenNew);
                None
            }
            Fate::Valid | Fate::Replaced => None,
        };
        if let Some(mut clause) = kept {
            search.accept_new(&mut clause, !self.calculus.selects_only_in_given);
            self.kept.push(clause);
        }
        Progress::Continue(())
    }
}
