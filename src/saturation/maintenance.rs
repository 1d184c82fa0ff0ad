//! The periodic work on all unprocessed clauses.

use super::simplification::{Fate, simplify_fully};
use super::{Progress, Saturation};
use crate::prover::{Calculus, Deletion, SatCheckIntervals};

/// When each kind of work was last done, or is due.
#[derive(Default)]
pub struct Maintenance {
    backward_count_at_orphan_deletion: u64,
    selected_count_at_contraction: u64,
    next_sat_check: Option<SatCheckIntervals>,
}

impl Maintenance {
    pub fn schedule_sat_check(&mut self, calculus: &Calculus) {
        self.next_sat_check = calculus.sat_check;
    }
}

impl Saturation<'_> {
    pub(super) fn maintain_unprocessed(&mut self) -> Progress {
        let counters = self.search.state().counters();
        let backward_count = counters.backward_subsumed + counters.backward_rewritten;
        let last = &mut self.maintenance.backward_count_at_orphan_deletion;
        if backward_count - *last > self.calculus.orphan_interval {
            *last = backward_count;
            let (count, rest) = (self.search.delete_orphans(), self.count_unprocessed());
            self.search.print_progress(&format!(
                "# Deleted {count} orphaned clauses (remaining: {rest})\n"
            ));
        }
        let last = &mut self.maintenance.selected_count_at_contraction;
        if counters.processed - *last > self.calculus.contraction_interval {
            *last = counters.processed;
            let before = self.count_unprocessed();
            self.simplify_unprocessed(Deletion::Other)?;
            let rest = self.count_unprocessed();
            self.search.print_progress(&format!(
                "# Special forward-contraction deletes {} clauses(remaining: {rest}) \n\
                 # Reweighting unprocessed clauses...\n",
                before - rest
            ));
        }
        if self.search.estimate_storage() > self.calculus.storage_limit {
            self.delete_worse_half();
        }
        if self.is_sat_check_due() {
            if self.calculus.simplifies_before_sat_check {
                self.simplify_unprocessed(Deletion::Trivial)?;
            }
            if let Some(empty_clause) = self.search.check_ground_instances() {
                return Progress::Break(empty_clause);
            }
        }
        Progress::Continue(())
    }

    fn count_unprocessed(&self) -> usize {
        self.search.state().unprocessed().len()
    }

    /// Simplifies each unprocessed clause with the processed ones, and evaluates it again.
    fn simplify_unprocessed(&mut self, deletion: Deletion) -> Progress {
        let mut kept = Vec::new();
        for mut clause in self.search.drain_unprocessed() {
            match simplify_fully(self.search, &mut self.rules.unprocessed, &mut clause) {
                Fate::Kept if clause.view().length() == 0 => return Progress::Break(clause),
                Fate::Kept => {
                    self.search.mark_eligible_literals(&mut clause);
                    kept.push(clause);
                }
                _ => self.search.count_deletion(deletion),
            }
        }
        for mut clause in kept {
            self.search.evaluate(&mut clause);
            self.search.restore_unprocessed(clause);
        }
        Progress::Continue(())
    }

    fn delete_worse_half(&mut self) {
        let kept_count = self.count_unprocessed() / 2;
        let orphan_count = self.search.delete_orphans();
        let deleted_count = self.search.delete_worst(kept_count);
        self.search.print_progress(&format!(
            "# Deleted {orphan_count} orphaned clauses and {deleted_count} bad clauses \
             (prover may be incomplete now)\n"
        ));
        if deleted_count > 0 {
            self.search.state().give_up_completeness();
        }
        self.search.collect_garbage();
    }

    /// Moves the threshold that has been reached, if there is one.
    fn is_sat_check_due(&mut self) -> bool {
        let (Some(next), Some(interval)) =
            (&mut self.maintenance.next_sat_check, self.calculus.sat_check)
        else {
            return false;
        };
        let state = self.search.state();
        let clause_count = state.count_processed() + state.unprocessed().len() as u64;
        if clause_count >= next.clause_count {
            next.clause_count = (clause_count + 1).next_multiple_of(interval.clause_count);
        } else if state.counters().non_trivial >= next.given_count {
            next.given_count += interval.given_count;
        } else if self.search.count_term_insertions() >= next.term_insertions {
            next.term_insertions *= 2;
        } else {
            return false;
        }
        true
    }
}
