//! The loop's hold on E's proof state: the only way to move a clause from one set to another.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use super::boundary::entries;
use super::{Clause, Conclusion, Conclusions, OwnedClause, Pinned, State};

/// Terms of the scratch bank are swept when there are more than this many.
const MAX_SCRATCH_TERMS: i64 = 256;

/// The output level at which E logs each move of a clause.
const PROTOCOL_LEVEL: i64 = 6;

/// Why a selected or a new clause was deleted, for E's statistics.
#[derive(Clone, Copy)]
pub(crate) enum Deletion {
    Trivial,
    Subsumed,
    SubsumedWhenNew,
    Other,
}

/// E's proof state. Views borrow it, so none outlives a change.
pub(crate) struct Search {
    pub(super) state: e_sys::ProofState_p,
    pub(super) control: e_sys::ProofControl_p,
}

impl Search {
    /// # Safety
    /// [`State::begin`] has been given a live search, and this is its only `Search`.
    pub(super) unsafe fn current() -> Self {
        // SAFETY: by this function's contract.
        let State { state, control, .. } = unsafe { State::current() };
        Self { state, control }
    }

    pub fn state(&self) -> State<'_> {
        // SAFETY: the search is live, and changes only through `&mut self`.
        unsafe { State::new(self.state, self.control) }
    }

    pub(super) fn cell(&mut self) -> &mut e_sys::ProofStateCell {
        // SAFETY: the search is live, and no view of it exists.
        unsafe { &mut *self.state }
    }

    /// Takes the best clause of the queue whose turn it is. It skips and frees orphans.
    pub fn select_clause(&mut self) -> Option<OwnedClause> {
        // SAFETY: the heuristic returns a member of the set or null.
        unsafe {
            let queues = (*self.control).hcb;
            let select = (*queues).hcb_select.expect("a heuristic selects");
            let raw = select(queues, self.cell().unprocessed);
            if raw.is_null() {
                return None;
            }
            if e_sys::OutputLevel == 1 {
                self.print("#");
            }
            Some(OwnedClause::new(e_sys::ClauseSetExtractEntry(raw)))
        }
    }

    /// Counts a selected clause. Returns its copy in the archive, if proofs record selections.
    pub fn begin_processing(&mut self, clause: &mut OwnedClause) -> Option<Pinned> {
        let raw = clause.view().raw;
        self.cell().processed_count += 1;
        // SAFETY: the clause is in no set, and no view of it exists.
        unsafe {
            e_sys::ClauseRemoveEvaluations(raw);
            (*raw).properties |= e_sys::CPIsProcessed;
            e_sys::ProofObjectRecordsGCSelection
                .then(|| Pinned(e_sys::ClauseArchiveCopy(self.cell().archive, raw)))
        }
    }

    /// Deletes a selected clause with the copy that `begin_processing` made.
    pub fn abandon_processing(&mut self, clause: OwnedClause, copy: Option<Pinned>) {
        drop(clause);
        if let Some(Pinned(copy)) = copy {
            // SAFETY: only the clause cited its copy.
            unsafe { e_sys::ClauseSetDeleteEntry(copy) }
        }
    }

    pub fn count_deletion(&mut self, deletion: Deletion) {
        let state = self.cell();
        *match deletion {
            Deletion::Trivial => &mut state.proc_trivial_count,
            Deletion::Subsumed => &mut state.proc_forward_subsumed_count,
            Deletion::SubsumedWhenNew => &mut state.aggressive_forward_subsumed_count,
            Deletion::Other => &mut state.other_redundant_count,
        } += 1;
    }

    pub fn log_subsumption(&self, clause: Pinned, subsumer: Pinned) {
        log_move(clause.0, c"subsumed", subsumer.0);
    }

    /// Brings everything up to date that a given clause needs, even if no rule has seen it.
    pub fn prepare_given(&mut self, clause: &mut OwnedClause, is_simplified: bool) {
        if !is_simplified {
            let mut candidate = clause.as_candidate(self.state());
            candidate.update_weight();
            candidate.sort_literals();
        }
        self.mark_eligible_literals(clause);
    }

    /// Selects literals and marks the maximal ones, which inferences are restricted to.
    pub fn mark_eligible_literals(&mut self, clause: &mut OwnedClause) {
        let raw = clause.view().raw;
        // SAFETY: the clause is in no index, and no view of it exists.
        unsafe {
            e_sys::DoLiteralSelection(self.control, raw);
            if (*raw).properties & e_sys::CPIsOriented == 0 {
                e_sys::ClauseMarkMaximalTerms((*self.control).ocb, raw);
            }
        }
    }

    /// Whether the clause is empty, or an answer that none of those printed subsumes.
    pub fn is_new_answer(&mut self, clause: &mut OwnedClause) -> bool {
        let raw = clause.view().raw;
        // SAFETY: the roots are archived copies of answers, with their weights.
        unsafe {
            let mut answers = entries(self.cell().extract_roots).iter();
            e_sys::ClauseIsSemFalse(raw)
                && !answers.any(|it| e_sys::ClauseSubsumesClause(it.p_val.cast(), raw))
        }
    }

    /// Prints an answer. Returns the number of answers so far.
    pub fn report_answer(&mut self, clause: &mut OwnedClause) -> u64 {
        self.cell().answer_count += 1;
        // SAFETY: it prints a live clause; only this thread and its signal handlers use the flag.
        unsafe {
            e_sys::ClausePrintAnswer(e_sys::GlobalOut, clause.view().raw, self.state);
            libc::fflush(e_sys::GlobalOut.cast());
            (&raw mut e_sys::AnswersStand).write_volatile(self.cell().status_reported);
        }
        self.cell().answer_count as u64
    }

    /// Keeps a copy of an answer for the proof, since the search may change or free the clause.
    pub fn keep_answer(&mut self, clause: &mut OwnedClause) {
        // SAFETY: the archive keeps the copy for good.
        unsafe {
            let copy = e_sys::ClauseArchiveCopy(self.cell().archive, clause.view().raw);
            (*copy).weight = e_sys::ClauseStandardWeight(copy) as _;
            e_sys::ShimStackPush(self.cell().extract_roots, copy.cast());
        }
    }

    /// Turns the last answer into the empty clause.
    pub fn remove_answer_literals(&mut self, clause: &mut OwnedClause) {
        // SAFETY: the clause is in no index, and no view of it exists.
        unsafe { e_sys::ClauseEvaluateAnswerLits(clause.view().raw) };
    }

    /// Counts and logs a given clause, and notes whether it makes a symbol AC.
    pub fn accept_given(&mut self, clause: &mut OwnedClause) {
        // SAFETY: the signature keeps a pointer to an AC axiom, which no later step frees.
        unsafe { e_sys::ShimAcceptGiven(self.state, self.control, clause.view().raw) };
        self.cell().proc_non_trivial_count += 1;
    }

    /// Removes the clauses of the watchlist that `clause` subsumes, and marks it if there are any.
    #[inline]
    pub fn check_watchlist(&mut self, clause: &mut OwnedClause) {
        if self.state().has_watchlist() {
            let view = self.state();
            let parms = view.parameters();
            let (is_static, below_lambdas) = (parms.watchlist_is_static, parms.lambda_demod);
            let (state, raw) = (self.cell(), clause.view().raw);
            let (indexes, archive) = (&raw mut state.wlindices, state.archive);
            // SAFETY: no view of the clause or the watchlist exists.
            unsafe {
                e_sys::check_watchlist(
                    indexes,
                    state.watchlist,
                    raw,
                    archive,
                    is_static,
                    below_lambdas,
                );
            }
        }
    }

    /// Archives a clause, so that a conclusion may cite it.
    pub fn archive(&mut self, clause: OwnedClause) {
        // SAFETY: the clause is in no set.
        unsafe { e_sys::ClauseSetInsert(self.cell().archive, clause.into_raw()) }
    }

    /// Moves a clause from the processed ones to the archive, which makes orphans of its children.
    pub fn retire(&mut self, Pinned(raw): Pinned, given: Clause<'_>) {
        log_move(raw, c"subsumed", given.raw);
        let below_lambdas = self.state().parameters().lambda_demod;
        let state = self.cell();
        state.backward_subsumed_count += 1;
        // SAFETY: the loop passes a processed clause.
        unsafe {
            e_sys::GlobalIndicesDeleteClause(&raw mut state.gindices, raw, below_lambdas);
            e_sys::ClauseSetInsert(state.archive, e_sys::ClauseSetExtractEntry(raw));
            (*raw).properties |= e_sys::CPIsDead;
        }
    }

    /// The same, and a copy of it becomes a new clause.
    pub fn requeue(&mut self, Pinned(raw): Pinned) {
        let below_lambdas = self.state().parameters().lambda_demod;
        let state = self.cell();
        let (indexes, new) = (&raw mut state.gindices, state.tmp_store);
        // SAFETY: the loop passes a processed clause.
        unsafe { e_sys::ClauseMoveSimplified(indexes, raw, new, state.archive, below_lambdas) }
    }

    /// Adds the given clause to the processed ones, and lets `generate` make its inferences.
    pub fn activate(
        &mut self,
        clause: OwnedClause,
        generate: impl for<'e> FnOnce(State<'e>, Clause<'e>, &mut Conclusions<'e>),
    ) -> Pinned {
        let date = self.state().get_rewrite_date(clause.view());
        let (is_rule, is_equation) =
            (clause.view().is_rewrite_rule(), clause.view().is_positive_unit());
        let is_unit = clause.view().length() == 1;
        let view = self.state();
        let parms = view.parameters();
        let (below_lambdas, simplifies_watchlist) = (parms.lambda_demod, parms.watchlist_simplify);
        let (control, state, raw) = (self.control, self.state, clause.into_raw());
        // SAFETY: the clause is in no set, and no view exists until `generate` gets its own.
        unsafe {
            e_sys::ClauseSetSetProp((*state).tmp_store, e_sys::CPIsIRVictim);
            e_sys::ClauseNormalizeVars(raw, (*state).freshvars);
            let renamed = OwnedClause::new(e_sys::ClauseCopyDisjoint(raw));
            (*renamed.view().raw).ident = (*raw).ident;
            (*raw).date = date;
            (*raw).properties |= e_sys::CPLimitedRW;
            let set = if is_rule {
                (*(*(*raw).literals).lterm).properties |= e_sys::TPIsRewritable;
                (*state).processed_pos_rules
            } else if is_equation {
                (*state).processed_pos_eqns
            } else if is_unit {
                (*state).processed_neg_units
            } else {
                (*state).processed_non_units
            };
            if is_equation {
                (*set).date = date;
            }
            e_sys::ClauseSetIndexedInsertClause(set, raw);
            e_sys::GlobalIndicesInsertClause(&raw mut (*state).gindices, raw, below_lambdas);
            if !(*state).watchlist.is_null() && simplifies_watchlist {
                e_sys::simplify_watchlist(state, control, raw);
            }
            e_sys::VarBankSetVCountsToUsed((*(*state).terms).vars);
            let (view, given) = (self.state(), Clause::new(raw));
            generate(view, given, &mut Conclusions::new(view, given, renamed.view().raw));
        }
        Pinned(raw)
    }

    /// Frees the terms that tautology checks have left in the scratch bank.
    pub fn sweep_scratch_terms(&mut self) {
        let bank = self.cell().tmp_terms;
        // SAFETY: nothing holds a term of that bank between two checks.
        unsafe {
            if (*bank).term_store.entries > MAX_SCRATCH_TERMS {
                e_sys::TBGCSweep(bank);
            }
        }
    }

    pub fn sort_new_clauses(&mut self) {
        // SAFETY: no view of the set exists.
        unsafe { e_sys::ShimSortByStructure(self.cell().tmp_store) }
    }

    pub fn count_new_clauses(&mut self) {
        let new = *self.state().new_clauses().cell();
        self.cell().generated_count += new.members as u64;
        self.cell().generated_lit_count += new.literals as u64;
    }

    pub fn add_new_clause(&mut self, clause: OwnedClause) {
        // SAFETY: the clause is in no set.
        unsafe { e_sys::ClauseSetInsert(self.cell().tmp_store, clause.into_raw()) }
    }

    #[inline]
    pub fn pop_new_clause(&mut self) -> Option<OwnedClause> {
        // SAFETY: the set gives the clause up.
        unsafe {
            let raw = e_sys::ClauseSetExtractFirst(self.cell().tmp_store);
            (!raw.is_null()).then(|| OwnedClause::new(raw))
        }
    }

    /// Counts a new clause that is kept, and selects the literals that weights may look at.
    #[inline]
    pub fn accept_new(&mut self, clause: &mut OwnedClause, selects_literals: bool) {
        let raw = clause.view().raw;
        self.cell().non_trivial_generated_count += 1;
        // SAFETY: the clause is in no set, and no view of it exists.
        unsafe {
            (*raw).properties &= !e_sys::CPIsOriented;
            if selects_literals {
                e_sys::DoLiteralSelection(self.control, raw);
            } else {
                e_sys::EqnListDelProp((*raw).literals, e_sys::EPIsSelected);
            }
            (*raw).create_date = self.cell().proc_non_trivial_count as _;
            if e_sys::ProofObjectRecordsGCSelection {
                e_sys::ClausePushDerivation(raw, e_sys::DCCnfEvalGC, null_mut(), null_mut());
            }
        }
    }

    /// Gives the clause a priority and a weight for each queue.
    #[inline]
    pub fn evaluate(&mut self, clause: &mut OwnedClause) {
        // SAFETY: the loop passes a clause that has no evaluations.
        unsafe { e_sys::HCBClauseEvaluate((*self.control).hcb, clause.view().raw) }
    }

    /// Adds a clause that has been evaluated to the unprocessed ones.
    #[inline]
    pub fn enqueue(&mut self, clause: OwnedClause) {
        let raw = clause.into_raw();
        // SAFETY: the clause is in no set.
        unsafe {
            (*raw).properties &= !e_sys::CPIsOriented;
            log_move(raw, c"eval", null_mut());
            e_sys::ClauseSetInsert(self.cell().unprocessed, raw);
        }
    }

    /// Puts back a clause from `drain_unprocessed`, which has been evaluated again.
    pub fn restore_unprocessed(&mut self, clause: OwnedClause) {
        // SAFETY: the clause is in no set.
        unsafe { e_sys::ClauseSetInsert(self.cell().unprocessed, clause.into_raw()) }
    }

    /// Takes out all unprocessed clauses, oldest first and without their evaluations.
    pub fn drain_unprocessed(&mut self) -> Vec<OwnedClause> {
        let set = self.cell().unprocessed;
        // SAFETY: the set gives each clause up.
        unsafe {
            e_sys::ClauseSetRemoveEvaluations(set);
            let members = std::iter::repeat_with(|| e_sys::ClauseSetExtractFirst(set));
            members.take_while(|raw| !raw.is_null()).map(|raw| OwnedClause::new(raw)).collect()
        }
    }

    /// Deletes the unprocessed clauses with a redundant parent, and returns their number.
    pub fn delete_orphans(&mut self) -> u64 {
        // SAFETY: nothing cites an unprocessed clause.
        let count = unsafe { e_sys::ClauseSetDeleteOrphans(self.cell().unprocessed) } as u64;
        self.cell().other_redundant_count += count;
        count
    }

    /// Keeps only the best `kept_count` unprocessed clauses. Returns the number of the others.
    pub fn delete_worst(&mut self, kept_count: usize) -> u64 {
        let set = self.cell().unprocessed;
        // SAFETY: nothing cites an unprocessed clause.
        let count = unsafe {
            e_sys::HCBClauseSetDeleteBadClauses((*self.control).hcb, set, kept_count as _)
        };
        self.cell().non_redundant_deleted += count as u64;
        count as u64
    }

    /// Frees the terms that no clause in a set has. The loop must hold no other clause.
    pub fn collect_garbage(&mut self) {
        // SAFETY: no view exists.
        unsafe { e_sys::TBGCCollect(self.cell().terms) };
    }

    /// The bytes that clauses and terms take, by E's estimate.
    pub fn estimate_storage(&self) -> i64 {
        // SAFETY: a query.
        unsafe { e_sys::ShimEstimateStorage(self.state) }
    }

    pub fn count_term_insertions(&self) -> u64 {
        // SAFETY: the state owns its bank.
        unsafe { (*(*self.state).terms).insertions }
    }

    pub fn is_watchlist_exhausted(&self) -> bool {
        let state = self.state();
        state.has_watchlist() && state.set(state.cell().watchlist).is_empty()
    }

    /// Looks for a propositional refutation of ground instances of all clauses.
    pub fn check_ground_instances(&mut self) -> Option<OwnedClause> {
        // SAFETY: E returns a new empty clause or null. The loop has simplified the clauses itself.
        unsafe {
            let simplifies = &raw mut (*self.control).heuristic_parms.sat_check_normalize;
            let setting = simplifies.replace(false);
            let raw = e_sys::SATCheck(self.state, self.control);
            simplifies.write(setting);
            (!raw.is_null()).then(|| OwnedClause::new(raw))
        }
    }

    /// Writes to the prover's output.
    pub fn print(&self, text: &str) {
        let text = CString::new(text).expect("a message has no NUL");
        // SAFETY: E's output is open during the search.
        unsafe { libc::fputs(text.as_ptr(), e_sys::GlobalOut.cast()) };
    }

    /// The same, unless the output is silent.
    pub fn print_progress(&self, text: &str) {
        // SAFETY: only this thread uses E's globals.
        if unsafe { e_sys::OutputLevel } > 0 {
            self.print(text);
        }
    }
}

impl State<'_> {
    /// Builds the replacement of `clause`, which the caller must then archive.
    pub(crate) fn build_replacement(
        self,
        clause: Pinned,
        conclusion: &Conclusion<'_>,
        given: Option<Clause<'_>>,
    ) -> OwnedClause {
        // SAFETY: the clause is new.
        unsafe { OwnedClause::new(self.build_conclusion(self.view(clause), conclusion, given)) }
    }
}

#[inline]
fn log_move(clause: e_sys::Clause_p, comment: &CStr, partner: e_sys::Clause_p) {
    // SAFETY: callers pass live clauses, and E only reads the comment.
    unsafe {
        let (out, level, comment) =
            (e_sys::GlobalOut, e_sys::OutputLevel, comment.as_ptr().cast_mut());
        // At any level, E drops the mark of an input clause here.
        e_sys::DocClauseQuote(out, level, PROTOCOL_LEVEL, clause, comment, partner);
    }
}
