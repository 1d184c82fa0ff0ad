//! One round of the loop: from selecting a clause to queueing its conclusions.

use super::simplification::{Fate, apply_rules, simplify_fully};
use super::{Progress, Saturation};
use crate::prover::{Deletion, OwnedClause, Pinned, Reduction, Search, State};

/// A [`Reduction`] that borrows nothing, so that the sets can change.
enum Removal {
    Redundant,
    Replaced(OwnedClause),
    Reducible,
}

impl Saturation<'_> {
    pub(super) fn process_given_clause(&mut self) -> Progress {
        let Some(mut clause) = self.search.select_clause() else { return Progress::Continue(()) };
        if self.calculus.generates {
            self.hooks.report_selected(self.search, &clause);
        }
        let archived_copy = self.search.begin_processing(&mut clause);
        let mut fate = simplify_fully(self.search, &mut self.rules.given, &mut clause);
        if fate == Fate::Kept {
            fate = apply_rules(self.search, &mut self.added_rules.forward, &mut clause);
        }
        match fate {
            Fate::Kept => self.search.prepare_given(&mut clause, self.calculus.simplifies_given),
            Fate::Replaced => return self.queue_new_clauses(),
            Fate::Valid | Fate::Subsumed => {
                let is_valid = fate == Fate::Valid;
                self.search.count_deletion(if is_valid {
                    Deletion::Trivial
                } else {
                    Deletion::Subsumed
                });
                self.search.abandon_processing(clause, archived_copy);
                return Progress::Continue(());
            }
        }
        let mut clause = self.check_answer(clause)?;
        self.search.accept_given(&mut clause);
        if apply_rules(self.search, &mut self.rules.replacing, &mut clause) != Fate::Kept {
            return self.queue_new_clauses();
        }
        let kept = match self.calculus.generates {
            true => self.hooks.offer_given(self.search, clause),
            false => Some(clause),
        };
        if let Some(mut clause) = kept {
            self.search.check_watchlist(&mut clause);
            self.simplify_processed(&clause);
            self.activate(clause);
        }
        self.queue_new_clauses()
    }

    /// Breaks at the empty clause, or at the last answer that the user has asked for.
    fn check_answer(
        &mut self,
        mut clause: OwnedClause,
    ) -> std::ops::ControlFlow<OwnedClause, OwnedClause> {
        if self.search.is_new_answer(&mut clause) {
            let answer_count = self.search.report_answer(&mut clause);
            if clause.view().length() == 0 || answer_count >= self.request.answer_limit {
                self.search.remove_answer_literals(&mut clause);
                return std::ops::ControlFlow::Break(clause);
            }
            self.search.keep_answer(&mut clause);
        }
        std::ops::ControlFlow::Continue(clause)
    }

    fn simplify_processed(&mut self, given: &OwnedClause) {
        for rule in self.rules.backward.iter_mut().chain(&mut self.added_rules.backward) {
            let state = self.search.state();
            let reductions = rule.simplify(state, given.view()).into_iter();
            let removals = Vec::from_iter(reductions.map(|it| plan_removal(state, given, it)));
            for (clause, removal) in removals {
                remove_processed(self.search, clause, removal, given);
            }
        }
    }

    fn activate(&mut self, clause: OwnedClause) {
        let generates = self.calculus.generates;
        let rules = self.rules.generating.iter_mut().chain(&mut self.added_rules.generating);
        let given = self.search.activate(clause, |state, given, conclusions| {
            rules.filter(|_| generates).for_each(|rule| rule.generate(state, given, conclusions));
        });
        if generates {
            self.hooks.report_inferences(self.search, given);
        }
        self.search.sweep_scratch_terms();
        if self.calculus.sorts_new_clauses {
            self.search.sort_new_clauses();
        }
    }
}

fn plan_removal(
    state: State<'_>,
    given: &OwnedClause,
    reduction: Reduction<'_>,
) -> (Pinned, Removal) {
    match reduction {
        Reduction::Redundant(clause) => (state.pin(clause), Removal::Redundant),
        Reduction::Reducible(clause) => (state.pin(clause), Removal::Reducible),
        Reduction::Replaced(clause, conclusion) => {
            let clause = state.pin(clause);
            let replacement = state.build_replacement(clause, &conclusion, Some(given.view()));
            (clause, Removal::Replaced(replacement))
        }
    }
}

fn remove_processed(search: &mut Search, clause: Pinned, removal: Removal, given: &OwnedClause) {
    // A rule may report a clause once for each of its literals.
    if !search.state().is_processed(search.state().view(clause)) {
        return;
    }
    match removal {
        Removal::Redundant => search.retire(clause, given.view()),
        Removal::Reducible => search.requeue(clause),
        Removal::Replaced(replacement) => {
            search.retire(clause, given.view());
            search.add_new_clause(replacement);
        }
    }
}
