//! The given-clause loop. `docs/architecture.md` follows a clause through it.
//!
//! The loop knows no rule by name. It asks [`RuleSet`] for them, and does all moving and deleting.

mod given;
mod maintenance;
mod new_clauses;
mod simplification;
mod verdict;

use std::ops::ControlFlow;

use crate::prover::{
    Calculus, HookCalls, Incompleteness, Limits, OwnedClause, Request, Rules, Search, Stage,
    Verdict,
};
use crate::rules::RuleSet;
use maintenance::Maintenance;

/// Breaks with the empty clause.
type Progress = ControlFlow<OwnedClause>;

struct Saturation<'s> {
    search: &'s mut Search,
    request: &'s Request,
    hooks: HookCalls,
    calculus: Calculus,
    rules: RuleSet,
    added_rules: Rules,
    maintenance: Maintenance,
    /// How many more clauses may be selected.
    remaining_steps: u64,
    /// The new clauses that have been kept, until all of a round are simplified.
    kept: Vec<OwnedClause>,
}

/// Runs the search under each strategy that the hooks switch to. Returns the verdict, and the
/// empty clause if there is one.
pub fn saturate(search: &mut Search, request: &Request) -> (Verdict, Option<OwnedClause>) {
    if request.restricts_calculus {
        search.state().add_incompleteness(Incompleteness::RestrictedCalculus);
    }
    let (hooks, calculus) = (HookCalls::new(), search.state().get_calculus());
    let mut saturation = Saturation {
        rules: RuleSet::new(&calculus),
        added_rules: hooks.collect_rules(),
        maintenance: Maintenance::default(),
        remaining_steps: request.limits.selected_count,
        kept: Vec::new(),
        search,
        request,
        hooks,
        calculus,
    };
    let empty_clause = saturation.run_strategies().break_value();
    (verdict::decide(saturation.search, empty_clause.is_some()), empty_clause)
}

impl Saturation<'_> {
    fn run_strategies(&mut self) -> Progress {
        if self.calculus.presaturates {
            self.presaturate()?;
        }
        loop {
            if !self.calculus.is_complete {
                self.search.state().add_incompleteness(Incompleteness::RestrictedCalculus);
            }
            self.run_until(self.request.limits)?;
            let is_exhausted = self.search.state().unprocessed().is_empty();
            let stage = if !is_exhausted {
                self.hooks.load_next_strategy(self.request)
            } else if self.can_rebuild() && self.request.load_complete_calculus() {
                // Every clause is processed again, so the earlier strategy does not count.
                self.search.state().forget_restricted_calculus();
                Some(Stage::Calculus)
            } else {
                None
            };
            let Some(stage) = stage else { return Progress::Continue(()) };
            self.search.switch_strategy(stage, self.request);
            self.calculus = self.search.state().get_calculus();
            self.rules = RuleSet::new(&self.calculus);
        }
    }

    /// Whether processing every clause again under a complete calculus could show a model.
    fn can_rebuild(&self) -> bool {
        !self.calculus.is_higher_order && !self.search.state().has_watchlist()
    }

    /// Simplifies the axioms with each other, without any inference, and queues them again.
    fn presaturate(&mut self) -> Progress {
        let (calculus, remaining_steps) = (self.calculus, self.remaining_steps);
        let selection = self.search.suspend_generation();
        (self.calculus.generates, self.remaining_steps) = (false, u64::MAX);
        let progress = self.run_until(Limits::NONE);
        (self.calculus, self.remaining_steps) = (calculus, remaining_steps);
        self.search.resume_generation(selection);
        self.search.print("# Presaturation interreduction done\n");
        progress?;
        self.search.requeue_processed();
        Progress::Continue(())
    }

    /// Returns when no clause is left, at a limit, or when a hook asks.
    fn run_until(&mut self, limits: Limits) -> Progress {
        self.maintenance.schedule_sat_check(&self.calculus);
        while self.remaining_steps > 0 && self.can_continue(&limits) {
            self.remaining_steps -= 1;
            self.process_given_clause()?;
            self.maintain_unprocessed()?;
            if self.calculus.generates && self.hooks.finish_step(self.search) {
                break;
            }
        }
        Progress::Continue(())
    }

    fn can_continue(&self, limits: &Limits) -> bool {
        let state = self.search.state();
        let (processed, unprocessed) = (state.count_processed(), state.unprocessed().len() as u64);
        !state.is_time_up()
            && unprocessed > 0
            && processed < limits.processed_count
            && unprocessed < limits.unprocessed_count
            && processed + unprocessed < limits.total_count
            && state.counters().generated < limits.generated_count
            && self.search.count_term_insertions() < limits.term_insertions
            && !self.search.is_watchlist_exhausted()
    }
}
