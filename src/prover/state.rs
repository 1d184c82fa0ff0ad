//! Views of the parsed input and of a running search.

use std::cmp::Ordering;
use std::iter;
use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU64};

use super::{Clause, ClauseSet, Signature, Term, clause, names};

/// The problem as it was parsed, before any axiom is pruned.
#[derive(Clone, Copy)]
pub struct Input<'e> {
    state: e_sys::ProofState_p,
    hook: PhantomData<&'e e_sys::ProofStateCell>,
}

/// A formula or clause of the input.
#[derive(Clone, Copy)]
pub struct Formula<'e> {
    /// The formula as a term, with connectives and quantifiers for symbols.
    pub term: Term<'e>,
    /// Whether it was written as a clause.
    pub is_clause: bool,
    /// Whether it is a conjecture, a negated one or a question.
    pub is_conjecture: bool,
    /// Whether its role is `hypothesis`.
    pub is_hypothesis: bool,
    info: e_sys::ClauseInfo_p,
}

impl Formula<'_> {
    /// Its name in the input, unless the syntax has no names.
    pub fn name(self) -> Option<String> {
        // SAFETY: the formula owns its info, and lives as long as this view.
        unsafe { names::read_name(self.info) }
    }
}

impl<'e> Input<'e> {
    /// # Safety
    /// `state` has been parsed into, and E leaves it alone for `'e`.
    pub(super) unsafe fn new(state: e_sys::ProofState_p) -> Self {
        Self { state, hook: PhantomData }
    }

    /// The formulas, in the order of the input.
    pub fn formulas(self) -> impl Iterator<Item = Formula<'e>> {
        // SAFETY: the anchor and the formulas form a ring of live cells with shared terms.
        unsafe {
            let anchor = (*(*self.state).f_axioms).anchor;
            let after = move |raw: e_sys::WFormula_p| Some((*raw).succ).filter(|&f| f != anchor);
            iter::successors(after(anchor), move |&raw| after(raw)).map(|raw| Formula {
                term: Term::new((*raw).tformula),
                is_clause: (*raw).is_clause,
                is_conjecture: clause::is_conjecture((*raw).properties),
                is_hypothesis: (*raw).properties & e_sys::CPTypeMask == e_sys::CPTypeHypothesis,
                info: (*raw).info,
            })
        }
    }

    /// The symbols.
    pub fn signature(self) -> Signature<'e> {
        // SAFETY: the state owns its signature.
        unsafe { Signature::new((*self.state).signature) }
    }

    /// Whether the problem is written in higher-order logic.
    pub fn is_higher_order(self) -> bool {
        is_higher_order()
    }
}

pub(super) fn is_higher_order() -> bool {
    // SAFETY: only the parser writes this global.
    unsafe { e_sys::problemType == e_sys::PROBLEM_HO }
}

// The one search of this process.
static STATE: AtomicPtr<e_sys::ProofStateCell> = AtomicPtr::new(ptr::null_mut());
static CONTROL: AtomicPtr<e_sys::ProofControlCell> = AtomicPtr::new(ptr::null_mut());
static GIVEN: AtomicU64 = AtomicU64::new(0);

/// A search, while E waits for a hook.
///
/// A view cannot outlive the hook that received it:
///
/// ```compile_fail
/// use eprover_ml::prover::{Clause, Hooks, State, Step};
///
/// struct Hoard(Vec<Clause<'static>>);
///
/// impl Hooks for Hoard {
///     fn step(&mut self, state: State<'_>) -> Step {
///         self.0.extend(state.processed());
///         Step::Continue
///     }
/// }
/// ```
#[derive(Clone, Copy)]
pub struct State<'e> {
    pub(super) state: e_sys::ProofState_p,
    pub(super) control: e_sys::ProofControl_p,
    hook: PhantomData<&'e e_sys::ProofStateCell>,
}

/// What E has counted so far, presaturation included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Clauses selected for processing.
    pub processed: u64,
    /// Of those, the tautologies.
    pub trivial: u64,
    /// Of those, the ones that a processed clause subsumed.
    pub forward_subsumed: u64,
    /// Of those, the rest.
    pub non_trivial: u64,
    /// Clauses found redundant in other ways.
    pub other_redundant: u64,
    /// Clauses deleted to save memory.
    pub non_redundant_deleted: u64,
    /// Processed clauses that a later one subsumed.
    pub backward_subsumed: u64,
    /// Processed clauses that a later one rewrote.
    pub backward_rewritten: u64,
    /// Their literals.
    pub backward_rewritten_literals: u64,
    /// New clauses, without the rewritten ones.
    pub generated: u64,
    /// Their literals.
    pub generated_literals: u64,
    /// New or rewritten clauses that were kept.
    pub generated_non_trivial: u64,
    /// Rewrite steps.
    pub rewrites: u64,
    /// Literals cut by contextual simplify-reflect.
    pub contextual_simplifications: u64,
    /// Paramodulation inferences.
    pub paramodulations: u64,
    /// Equality factoring inferences.
    pub factorings: u64,
    /// Equality resolution inferences.
    pub resolutions: u64,
    /// Answers to a question.
    pub answers: u64,
}

impl<'e> State<'e> {
    pub(super) fn begin(state: e_sys::ProofState_p, control: e_sys::ProofControl_p) {
        STATE.store(state, Relaxed);
        CONTROL.store(control, Relaxed);
    }

    pub(super) fn count_given() {
        GIVEN.fetch_add(1, Relaxed);
    }

    /// # Safety
    /// `begin` has been given a live search, which E leaves alone for `'e`.
    pub(super) unsafe fn current() -> Self {
        // SAFETY: by this function's contract.
        unsafe { Self::new(STATE.load(Relaxed), CONTROL.load(Relaxed)) }
    }

    /// # Safety
    /// The two are a live search, which E leaves alone for `'e`.
    pub(super) unsafe fn new(state: e_sys::ProofState_p, control: e_sys::ProofControl_p) -> Self {
        Self { state, control, hook: PhantomData }
    }

    pub(super) fn cell(&self) -> &e_sys::ProofStateCell {
        // SAFETY: by the contract of `current`.
        unsafe { &*self.state }
    }

    pub(super) fn set(self, raw: e_sys::ClauseSet_p) -> ClauseSet<'e> {
        // SAFETY: callers pass one of the state's own sets.
        unsafe { ClauseSet::new(raw) }
    }

    /// Given clauses so far; presaturation steps do not count.
    pub fn given(self) -> u64 {
        GIVEN.load(Relaxed)
    }

    /// The clauses that the search started from.
    pub fn axioms(self) -> ClauseSet<'e> {
        self.set(self.cell().axioms)
    }

    /// The clauses that wait to be selected.
    pub fn unprocessed(self) -> ClauseSet<'e> {
        self.set(self.cell().unprocessed)
    }

    pub(super) fn new_clauses(self) -> ClauseSet<'e> {
        self.set(self.cell().tmp_store)
    }

    pub(crate) fn count_processed(self) -> u64 {
        self.processed_sets().iter().map(|set| set.len() as u64).sum()
    }

    /// The processed clauses by kind: rewrite rules, other positive units, negative units, the rest.
    pub fn processed_sets(self) -> [ClauseSet<'e>; 4] {
        let state = self.cell();
        let (rules, equations) = (state.processed_pos_rules, state.processed_pos_eqns);
        [rules, equations, state.processed_neg_units, state.processed_non_units]
            .map(|s| self.set(s))
    }

    /// The processed clauses.
    pub fn processed(self) -> impl Iterator<Item = Clause<'e>> + Clone {
        self.processed_sets().into_iter().flat_map(ClauseSet::iter)
    }

    /// The symbols.
    pub fn signature(self) -> Signature<'e> {
        // SAFETY: the state owns its signature.
        unsafe { Signature::new(self.cell().signature) }
    }

    /// The number of cells in the term bank.
    pub fn shared_terms(self) -> u64 {
        // SAFETY: a query, on the state's own bank.
        unsafe { e_sys::TBTermNodes(self.cell().terms) as u64 }
    }

    /// Whether the term ordering makes one of two terms the greater. Preprocessing has no ordering.
    pub fn orients(self, [left, right]: [Term<'e>; 2]) -> bool {
        self.compare(left, right).is_some_and(Ordering::is_ne)
    }

    /// How `left` compares to `right` in the term ordering. The result holds for all their
    /// instances. It is `None` if they are incomparable, and in preprocessing.
    pub fn compare(self, left: Term<'e>, right: Term<'e>) -> Option<Ordering> {
        let never = e_sys::DEREF_NEVER as e_sys::DerefType;
        // SAFETY: a comparison of live terms changes only the ordering's own scratch space.
        let result = unsafe {
            e_sys::TOCompare((*self.control).ocb.as_mut()?, left.raw, right.raw, never, never)
        };
        match result {
            e_sys::to_greater => Some(Ordering::Greater),
            e_sys::to_lesser => Some(Ordering::Less),
            e_sys::to_equal => Some(Ordering::Equal),
            _ => None,
        }
    }

    /// Whether a clause is among the processed ones.
    pub fn is_processed(self, clause: Clause<'_>) -> bool {
        self.processed_sets().iter().any(|set| set.contains(clause))
    }

    /// For each clause queue, how many clauses it selects in one round.
    pub fn queue_shares(self) -> Vec<u64> {
        // SAFETY: a heuristic, if there is one yet, has a running total for each of its queues.
        unsafe {
            let Some(queues) = (*self.control).hcb.as_ref() else { return Vec::new() };
            let total = |queue| (*(*queues.select_switch).array.add(queue)).i_val as u64;
            let share = |queue: usize| total(queue) - queue.checked_sub(1).map_or(0, total);
            (0..queues.wfcb_no as usize).map(share).collect()
        }
    }

    /// The CPU seconds that this process has used.
    pub fn cpu_seconds(self) -> f64 {
        super::process::cpu_time()
    }

    /// The user's limit in CPU seconds; infinite if there is none.
    pub fn cpu_limit(self) -> f64 {
        // SAFETY: only this thread uses E's globals.
        unsafe { f64::min(e_sys::SoftCPULimit, e_sys::HardCPULimit) }
    }

    /// Whether a limit wants the search to end. A hook that computes for long should ask often.
    pub fn is_time_up(self) -> bool {
        // SAFETY: only this thread and its signal handlers use the flag.
        unsafe { (&raw const e_sys::TimeIsUp).read_volatile() != 0 }
    }

    /// Whether the problem is written in higher-order logic.
    pub fn is_higher_order(self) -> bool {
        is_higher_order()
    }

    /// Records that a clause which was not redundant is gone.
    pub(super) fn count_loss(self) {
        self.give_up_completeness();
        // SAFETY: as above.
        unsafe { (*self.state).non_redundant_deleted += 1 }
    }

    pub(crate) fn has_watchlist(self) -> bool {
        !self.cell().watchlist.is_null()
    }

    /// E's statistics.
    pub fn counters(self) -> Counters {
        let state = self.cell();
        Counters {
            processed: state.processed_count,
            trivial: state.proc_trivial_count,
            forward_subsumed: state.proc_forward_subsumed_count,
            non_trivial: state.proc_non_trivial_count,
            other_redundant: state.other_redundant_count,
            non_redundant_deleted: state.non_redundant_deleted,
            backward_subsumed: state.backward_subsumed_count,
            backward_rewritten: state.backward_rewritten_count,
            backward_rewritten_literals: state.backward_rewritten_lit_count,
            generated: state.generated_count.saturating_sub(state.backward_rewritten_count),
            generated_literals: state
                .generated_lit_count
                .saturating_sub(state.backward_rewritten_lit_count),
            generated_non_trivial: state.non_trivial_generated_count,
            rewrites: state.rw_count,
            contextual_simplifications: state.context_sr_count,
            paramodulations: state.paramod_count,
            factorings: state.factor_count,
            resolutions: state.resolv_count,
            answers: state.answer_count as u64,
        }
    }
}
