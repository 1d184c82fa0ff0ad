//! Carries a search over to another strategy, in the same process.

use super::{Request, Search, Stage};

/// The literal selection that presaturation has suspended.
pub(crate) struct SuspendedSelection(e_sys::LiteralSelectionFun);

const TERM_MARKS: e_sys::TermProperties = e_sys::TPIsRewritable
    | e_sys::TPIsRRewritable
    | e_sys::TPIsRewritten
    | e_sys::TPIsRRewritten
    | e_sys::TPIsSOSRewritten;

const CLAUSE_MARKS: e_sys::FormulaProperties =
    e_sys::CPIsOriented | e_sys::CPIsProcessed | e_sys::CPLimitedRW | e_sys::CPNoGeneration;

const LITERAL_MARKS: e_sys::EqnProperties = e_sys::EPIsOriented
    | e_sys::EPMaxIsUpToDate
    | e_sys::EPIsMaximal
    | e_sys::EPIsStrictlyMaximal
    | e_sys::EPIsSelected
    | e_sys::EPIsPMIntoLit;

impl Search {
    /// Makes E select literals as it does when nothing is generated.
    pub fn suspend_generation(&mut self) -> SuspendedSelection {
        // SAFETY: the control is live, and no view exists.
        let selection = unsafe { &mut (*self.control).heuristic_parms.selection_strategy };
        SuspendedSelection(selection.replace(e_sys::SelectNoGeneration))
    }

    pub fn resume_generation(&mut self, selection: SuspendedSelection) {
        // SAFETY: the control is live, and no view exists.
        unsafe { (*self.control).heuristic_parms.selection_strategy = selection.0 }
    }

    /// Archives the processed clauses and queues copies, so that no child becomes an orphan.
    pub fn requeue_processed(&mut self) {
        // SAFETY: no view exists.
        unsafe { e_sys::ProofStateResetProcessed(self.state, self.control) }
    }

    /// Adopts the parameters of `request`, which differ from the current ones from `stage` on.
    pub fn switch_strategy(&mut self, stage: Stage, request: &Request) {
        let changes_calculus = stage != Stage::Selection;
        if changes_calculus {
            self.forget_calculus();
        }
        let (state, control) = (self.state, self.control);
        // SAFETY: no view exists. The weight functions are freed before the ordering that they use,
        // and every clause is evaluated again below.
        unsafe {
            e_sys::WFCBAdminFree((*control).wfcbs);
            e_sys::HCBAdminFree((*control).hcbs);
            ((*control).wfcbs, (*control).hcbs) = (e_sys::WFCBAdminAlloc(), e_sys::HCBAdminAlloc());
            (*control).hcb = std::ptr::null_mut();
            if changes_calculus {
                e_sys::OCBFree((*control).ocb);
                (*control).ocb = self.select_ordering(request);
            }
            let mut index_parameters = (*control).fvi_parms;
            let e_sys::SearchRequestCell { parms, wfcb_defs, hcb_defs, .. } = request.cell;
            e_sys::ProofControlInit(
                state,
                control,
                parms,
                &raw mut index_parameters,
                wfcb_defs,
                hcb_defs,
            );
        }
        if changes_calculus {
            self.adopt_calculus();
        }
        self.evaluate_unprocessed();
    }

    /// Erases everything that depends on the ordering or the literal selection.
    fn forget_calculus(&mut self) {
        self.requeue_processed();
        // SAFETY: no index or processed clause relies on these marks any more.
        unsafe {
            e_sys::TermCellStoreDelProp(&raw mut (*self.cell().terms).term_store, TERM_MARKS);
            for clause in self.state().unprocessed().iter() {
                (*clause.raw).properties &= !CLAUSE_MARKS;
                e_sys::EqnListDelProp((*clause.raw).literals, LITERAL_MARKS);
            }
        }
    }

    /// Ranks only the input's symbols, so that the names of split parts stay the least.
    ///
    /// # Safety
    /// No view of the signature exists.
    unsafe fn select_ordering(&mut self, request: &Request) -> e_sys::OCB_p {
        let (signature, input_symbol_count) = (self.cell().signature, self.cell().original_symbols);
        // SAFETY: by this function's contract. The first call ranks all names while all are seen.
        unsafe {
            e_sys::SigGetAlphaRank(signature, e_sys::SIG_TRUE_CODE.into());
            let symbol_count = std::mem::replace(&mut (*signature).f_count, input_symbol_count);
            let ordering =
                e_sys::TOSelectOrdering(self.state, request.cell.parms, std::ptr::null_mut());
            (*signature).f_count = symbol_count;
            ordering
        }
    }

    fn adopt_calculus(&mut self) {
        let (state, control) = (self.state, self.control);
        // SAFETY: the queues do not depend on selected literals, and the indexes are empty.
        unsafe {
            let parms = &raw mut (*control).heuristic_parms;
            if !(*parms).select_on_proc_only {
                for clause in self.state().unprocessed().iter() {
                    e_sys::DoLiteralSelection(control, clause.raw);
                }
            }
            // Other AC axioms are noticed as they are processed.
            (*control).ac_handling_active &= (*parms).ac_handling != e_sys::NoACHandling;
            e_sys::GlobalIndicesFreeIndices(&raw mut (*state).gindices);
            e_sys::GlobalIndicesInit(
                &raw mut (*state).gindices,
                (*state).signature,
                (&raw mut (*parms).rw_bw_index_type).cast(),
                (&raw mut (*parms).pm_from_index_type).cast(),
                (&raw mut (*parms).pm_into_index_type).cast(),
                (*parms).ext_rules_max_depth,
            );
        }
    }

    fn evaluate_unprocessed(&mut self) {
        let prefers_initial = self.state().parameters().prefer_initial_clauses;
        for mut clause in self.drain_unprocessed() {
            self.evaluate(&mut clause);
            if prefers_initial && clause.view().is_initial() {
                let bonus = -i64::from(e_sys::PrioLargestReasonable);
                // SAFETY: the evaluations are in no queue yet.
                unsafe { e_sys::EvalListChangePriority(clause.view().cell().evaluations, bonus) };
            }
            self.restore_unprocessed(clause);
        }
    }
}
