//! The limited-resource strategy of Riazanov and Voronkov. Most clauses will not be selected
//! before time runs out, yet each is simplified, weighed and stored. From the pace so far, this
//! works out how deep each queue will get, and drops what lies deeper in all of them.
//!
//! The first clause that is dropped gives up completeness.

use std::cmp::Ordering;

use crate::prover::{Clause, Completeness, Editor, Evaluation, Hooks, Settings, State};
use crate::prover::{Strategy, StrategyError};
use crate::strategy::Value;
use crate::strategy::table::heuristics::{LRS_SECONDS, LRS_SIZE};

/// So few clauses are not worth a look.
const FEW: usize = 1000;

/// Fewer given clauses than this say nothing of the pace.
const WARM_UP: u64 = 20;

#[derive(Default)]
pub struct LimitedResources {
    /// Infinite for the CPU limit.
    deadline: f64,
    size_factor: f64,
    /// The given clauses and the CPU time from which the pace is measured.
    start: Option<(u64, f64)>,
    /// For each queue, the last place that is in reach. Empty while everything is.
    limits: Vec<Evaluation>,
    size_limit: Option<u64>,
    /// The unprocessed clauses after the last review, and the given clauses by then.
    reviewed: (usize, u64),
}

impl Hooks for LimitedResources {
    fn configure(&mut self, settings: &mut Settings<'_>) -> Result<bool, StrategyError> {
        self.deadline = match settings.get_value(&LRS_SECONDS) {
            Value::Real(seconds) => seconds,
            _keyword => f64::INFINITY,
        };
        self.size_factor = settings.get_real(&LRS_SIZE);
        Ok(self.deadline > 0.0)
    }

    fn infer(&mut self, editor: &mut Editor<'_>, _: Clause<'_>) {
        let state = editor.state();
        let &mut (first, _) =
            self.start.get_or_insert_with(|| (state.given(), state.cpu_seconds()));
        if state.given() < first + WARM_UP {
            return;
        }
        // A review visits every clause, so the next waits until a fair share of them has changed.
        let (kept, given) = self.reviewed;
        if state.unprocessed().len() > 2 * kept + FEW
            || !self.limits.is_empty() && state.given() > given + WARM_UP + kept as u64 / 8
        {
            self.reviewed = (self.review(editor), state.given());
        }
        if let Some(limit) = self.size_limit {
            for clause in editor.new_clauses().filter(|clause| clause.weight() > limit) {
                editor.discard(clause, Completeness::Lost);
            }
        }
    }

    fn admit(&mut self, _: State<'_>, clause: Clause<'_>) -> bool {
        let mut limits = self.limits.iter().enumerate();
        self.limits.is_empty()
            || limits.any(|(queue, &limit)| clause.evaluation(queue) < Some(limit))
    }

    fn switching(&mut self, _: &Strategy) {
        self.lift();
    }
}

impl LimitedResources {
    fn lift(&mut self) {
        self.limits.clear();
        self.size_limit = None;
    }

    /// Sets the limits, drops the clauses beyond them, and returns how many are left.
    fn review(&mut self, editor: &mut Editor<'_>) -> usize {
        self.lift();
        let (state, now) = (editor.state(), editor.state().cpu_seconds());
        let spent = (now - self.start.map_or(0.0, |start| start.1)).max(1e-3);
        // A search may be left to run past its deadline, and should then not starve.
        let left = (self.deadline.min(state.cpu_limit()) - now).max(spent / 2.0);
        let selections = (state.given() as f64 * left / spent).max(FEW as f64 / 4.0);

        // A queue gets deeper than its share says, because the others remove clauses from it too.
        let shares = state.queue_shares();
        let round = shares.iter().sum::<u64>() as f64;
        let depth = |&share: &u64| (selections * (2.0 * share as f64 / round).min(1.0)) as usize;
        let depths: Vec<_> = shares.iter().map(depth).collect();
        let deepest = depths.iter().copied().max().unwrap_or(usize::MAX);
        if deepest >= state.unprocessed().len() {
            return state.unprocessed().len();
        }
        let (orphans, clauses): (Vec<_>, Vec<_>) =
            state.unprocessed().iter().partition(|it| it.is_orphan());
        orphans.into_iter().for_each(|orphan| editor.discard(orphan, Completeness::Kept));
        if deepest >= clauses.len() {
            return clauses.len();
        }

        let mut in_reach = vec![false; clauses.len()];
        for (queue, depth) in depths.into_iter().enumerate() {
            let mut places: Vec<_> =
                clauses.iter().map(|it| it.evaluation(queue)).zip(0..).collect();
            let order = |a: &(_, usize), b: &_| a.partial_cmp(b).unwrap_or(Ordering::Equal);
            let (before, limit, _) = places.select_nth_unstable_by(depth, order);
            before.iter().for_each(|&(_, index)| in_reach[index] = true);
            self.limits.extend(limit.0);
        }
        let (mut kept, mut largest) = (0, 0);
        for (clause, in_reach) in clauses.into_iter().zip(in_reach) {
            if in_reach || clause.is_initial() {
                kept += 1;
                largest = largest.max(if clause.is_initial() { 0 } else { clause.weight() });
            } else {
                editor.discard(clause, Completeness::Lost);
            }
        }
        self.size_limit = Some((largest as f64 * self.size_factor) as u64).filter(|&size| size > 0);
        kept
    }
}
