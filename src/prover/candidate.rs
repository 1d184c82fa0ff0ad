//! A clause on its way to a set, and the steps with which E simplifies it in place.

use std::ptr::null_mut;

use super::{Clause, Pinned, RewriteLevel, Simplification, State};

/// A clause that is in no set, and that nothing cites. Dropping it frees it.
pub(crate) struct OwnedClause {
    /// Null once a rule has consumed the clause.
    raw: e_sys::Clause_p,
    /// Whether its last rewriting spared the top of its maximal sides.
    was_rewriting_restricted: bool,
}

impl OwnedClause {
    /// # Safety
    /// `raw` is a live clause in no set, and has no other owner.
    pub(super) unsafe fn new(raw: e_sys::Clause_p) -> Self {
        Self { raw, was_rewriting_restricted: false }
    }

    pub(super) fn into_raw(mut self) -> e_sys::Clause_p {
        std::mem::take(&mut self.raw)
    }

    /// Moves the clause out, and leaves this handle empty.
    pub fn take(&mut self) -> Self {
        Self { raw: std::mem::take(&mut self.raw), was_rewriting_restricted: false }
    }

    #[inline]
    pub fn view(&self) -> Clause<'_> {
        assert!(!self.raw.is_null(), "a rule has consumed the clause");
        // SAFETY: the clause is ours, and changes only through `&mut self`.
        unsafe { Clause::new(self.raw) }
    }

    /// For citing it. The caller must archive the clause if the citation is to last.
    pub fn pin(&self) -> Pinned {
        Pinned(self.raw)
    }

    pub fn as_candidate<'e>(&'e mut self, state: State<'e>) -> Candidate<'e> {
        Candidate { clause: self, state }
    }

    /// Whether a later step has lifted the restriction that its last rewriting had.
    pub fn needs_rewriting(&self) -> bool {
        self.was_rewriting_restricted
            && !self.view().has(e_sys::CPLimitedRW)
            && self.view().length() > 0
    }

    /// Whether it was a processed clause until a backward rule found it reducible.
    pub fn take_reducible_mark(&mut self) -> bool {
        let is_marked = self.view().has(e_sys::CPIsIRVictim);
        // SAFETY: the clause is ours.
        unsafe { (*self.raw).properties &= !e_sys::CPIsIRVictim };
        is_marked
    }
}

impl Drop for OwnedClause {
    fn drop(&mut self) {
        if !self.raw.is_null() {
            // SAFETY: the clause is ours, and in no set.
            unsafe { e_sys::ClauseFree(self.raw) }
        }
    }
}

/// The clause that a [`ForwardRule`](super::ForwardRule) is called with.
pub struct Candidate<'e> {
    clause: &'e mut OwnedClause,
    state: State<'e>,
}

/// The proof steps by which a rule has changed a clause in place.
pub struct Steps<'e> {
    clause: Clause<'e>,
    first_entry: usize,
}

impl<'e> Steps<'e> {
    /// The other clauses that they used, in order.
    pub fn premises(&self) -> impl Iterator<Item = Clause<'e>> + use<'e> {
        self.clause.steps_from(self.first_entry).flat_map(|(_, cited)| cited).flatten()
    }
}

impl<'e> Candidate<'e> {
    /// The clause.
    pub fn view(self) -> Clause<'e> {
        self.clause.view()
    }

    pub(crate) fn peek(&self) -> Clause<'_> {
        self.clause.view()
    }

    /// Runs steps of E, which record themselves in the clause's derivation.
    #[inline(always)]
    pub(crate) fn modify(mut self, steps: impl FnOnce(&mut Self)) -> Simplification<'e> {
        let first_entry = self.peek().count_derivation_entries();
        steps(&mut self);
        if self.peek().count_derivation_entries() == first_entry {
            return Simplification::None;
        }
        Simplification::Modified(Steps { clause: self.view(), first_entry })
    }

    /// Lets go of the clause if one of E's steps has taken it.
    fn release_if(&mut self, is_taken: bool) -> bool {
        if is_taken {
            self.clause.raw = null_mut();
        }
        is_taken
    }
}

/// Declares methods that call E on the candidate.
macro_rules! steps {
    (|$this:ident, $state:ident, $control:ident, $parms:ident, $raw:ident|
     $($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {
        impl<'e> Candidate<'e> {$(
            $(#[$doc])*
            #[inline(always)]
            #[allow(unused_variables)]
            pub(crate) fn $name(&mut self, $($argument: $type),*) $(-> $result)? {
                let ($state, $control, $raw) = (self.state.state, self.state.control, self.clause.raw);
                let $this = self;
                // SAFETY: the search is live, and no view of this clause exists, since `view`
                // consumes the candidate. The steps change no processed clause and free no term.
                unsafe {
                    let $parms = &(*$control).heuristic_parms;
                    $body
                }
            }
        )*}
    };
}

steps! {
    |this, state, control, parms, raw|

    fn rewrite(level: RewriteLevel) {
        let (ordering, bank, rules) = ((*control).ocb, (*state).terms, (&raw mut (*state).demods).cast());
        let (prefer_general, below_lambdas) = (parms.prefer_general, parms.lambda_demod);
        let step_count = e_sys::ClauseComputeLINormalform(
            ordering, bank, raw, rules, level.0, prefer_general, below_lambdas,
        );
        (*state).rw_count += step_count as u64;
        this.clause.was_rewriting_restricted = (*raw).properties & e_sys::CPLimitedRW != 0;
    }

    /// Rewrites with the clause's own negative equations. Returns whether that changed it.
    fn rewrite_locally() -> bool { e_sys::ClauseLocalRW((*control).ocb, raw) }

    /// Removes duplicate literals and those that are false.
    fn minimize() {
        if e_sys::ClauseRemoveSuperfluousLiterals(raw) != 0 {
            e_sys::ShimDocumentMinimization(raw);
        }
    }

    fn remove_ac_resolved() {
        if (*control).ac_handling_active {
            e_sys::ClauseRemoveACResolved(raw);
        }
    }

    /// Whether it holds by associativity and commutativity, and the strategy does not keep it.
    fn check_ac_redundancy() -> bool {
        if !(*control).ac_handling_active || !e_sys::ClauseIsACRedundant(raw) {
            return false;
        }
        let is_kept = this.peek().length() == 1
            && match parms.ac_handling {
                e_sys::ACDiscardAll => false,
                e_sys::ACKeepOrientable => this.peek().is_rewrite_rule(),
                _ => true,
            };
        if is_kept {
            (*raw).properties |= e_sys::CPNoGeneration;
        }
        !is_kept
    }

    fn orient() { e_sys::EqnListOrient((*control).ocb, (*raw).literals); }

    /// Returns whether that changed the clause.
    fn condense() -> bool { e_sys::Condense(raw) }

    /// Whether it has a true literal, or two complementary ones.
    fn is_trivial() -> bool { e_sys::ClauseIsTrivial(raw) }

    /// Whether it is valid in the theory of equality, by ground completion.
    fn is_tautology() -> bool { e_sys::ClauseIsTautologyReal((*state).tmp_terms, raw, true) }

    /// Removes the literals that processed units refute.
    fn reflect_units() {
        if (*raw).neg_lit_no != 0 {
            e_sys::ClausePositiveSimplifyReflect((*state).processed_pos_eqns, raw);
        }
        if (*raw).pos_lit_no != 0 {
            e_sys::ClauseNegativeSimplifyReflect((*state).processed_neg_units, raw);
        }
    }

    /// Removes the literals that subsumption resolution with processed clauses cuts.
    fn reflect_contextually() {
        let cut_count = e_sys::ClauseContextualSimplifyReflect((*state).processed_non_units, raw);
        (*state).context_sr_count += cut_count as u64;
        e_sys::ShimSortLiterals(raw);
    }

    /// Brings the clause's weight up to date, which subsumption relies on.
    fn update_weight() { (*raw).weight = e_sys::ClauseStandardWeight(raw) as _; }

    /// Sorts the literals into the order that subsumption relies on.
    fn sort_literals() { e_sys::ShimSortLiterals(raw); }

    fn find_subsuming_unit() -> Option<Clause<'e>> {
        let sets = [
            ((*raw).pos_lit_no, (*state).processed_pos_eqns),
            ((*raw).neg_lit_no, (*state).processed_neg_units),
        ];
        let mut sets = sets.into_iter().filter(|&(literal_count, _)| literal_count != 0);
        sets.find_map(|(_, set)| Clause::from_nullable(e_sys::UnitClauseSetSubsumesClause(set, raw)))
    }

    fn find_subsuming_non_unit() -> Option<Clause<'e>> {
        Clause::from_nullable(e_sys::ClauseSetSubsumesClause((*state).processed_non_units, raw))
    }

    /// Simplifies the formulas inside literals. Returns whether the clause is then true.
    fn simplify_booleans() -> bool { e_sys::BooleanSimplification(raw) }

    /// Instantiates variables that are atoms. Returns whether the clause is then true.
    fn eliminate_boolean_variables() -> bool { e_sys::ClauseEliminateNakedBooleanVariables(raw) }

    /// Turns equations and negations inside an atom into the literal's own.
    fn normalize_equations() { e_sys::NormalizeEquations(raw); }

    fn prune_arguments() { e_sys::ClausePruneArgs(raw); }

    /// Empties a clause whose literals can all be made false by instantiating their heads.
    fn resolve_flexible_literals() { e_sys::ResolveFlexClause(raw); }

    /// Returns whether new clauses have replaced it.
    fn clausify() -> bool {
        let (new, archive, variables) = ((*state).tmp_store, (*state).archive, (*state).freshvars);
        this.release_if(e_sys::ImmediateClausification(raw, new, archive, variables, parms.fool_unroll))
    }

    /// Returns the number of resolved literals. If there are any, it is a new clause again.
    fn resolve_variables() -> u64 {
        let (bank, new, variables) = ((*state).terms, (*state).tmp_store, (*state).freshvars);
        let count = e_sys::ClauseERNormalizeVar(bank, raw, new, variables, parms.er_strong_destructive);
        (*state).other_redundant_count += count as u64;
        (*state).resolv_count += count as u64;
        this.release_if(count != 0);
        count as u64
    }

    /// Returns the number of new clauses that have replaced it.
    fn split() -> u64 {
        let (definitions, new) = ((*state).definition_store, (*state).tmp_store);
        let (classes, method, fresh) = (parms.split_clauses, parms.split_method, parms.split_fresh_defs);
        let count = e_sys::ControlledClauseSplit(definitions, raw, new, classes, method, fresh);
        this.release_if(count != 0);
        count as u64
    }

    fn count_generated(clause_count: u64) { (*state).generated_count += clause_count; }
}
