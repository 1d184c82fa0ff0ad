//! What E's `main` asks of the search, and how it learns the verdict.

use super::{Calculus, Incompleteness, OwnedClause, Search, Strategy, Verdict};

/// The search stops when a count reaches its limit.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub selected_count: u64,
    pub processed_count: u64,
    pub unprocessed_count: u64,
    pub total_count: u64,
    pub generated_count: u64,
    pub term_insertions: u64,
}

impl Limits {
    pub const NONE: Self = Self {
        selected_count: u64::MAX,
        processed_count: u64::MAX,
        unprocessed_count: u64::MAX,
        total_count: u64::MAX,
        generated_count: u64::MAX,
        term_insertions: u64::MAX,
    };
}

/// The command line's part in a search.
pub(crate) struct Request {
    pub(super) cell: e_sys::SearchRequestCell,
    pub limits: Limits,
    pub answer_limit: u64,
    /// Whether an option outside the strategy has disabled inferences.
    pub restricts_calculus: bool,
}

impl Request {
    /// # Safety
    /// The pointers of `cell` stay valid, and this is the prover's thread.
    pub(super) unsafe fn new(cell: e_sys::SearchRequestCell) -> Self {
        let to_count = |limit: i64| limit.max(0) as u64;
        let limits = Limits {
            selected_count: to_count(cell.step_limit),
            processed_count: to_count(cell.proc_limit),
            unprocessed_count: to_count(cell.unproc_limit),
            total_count: to_count(cell.total_limit),
            generated_count: to_count(cell.generated_limit),
            term_insertions: to_count(cell.tb_insert_limit),
        };
        let (answer_limit, restricts_calculus) =
            (to_count(cell.answer_limit), !cell.inf_sys_complete);
        Self { cell, limits, answer_limit, restricts_calculus }
    }

    /// Makes `strategy` the next parameters, except where the command line says otherwise.
    pub(super) fn load_strategy(&self, strategy: &Strategy) {
        // SAFETY: by the contract of `new`.
        unsafe { strategy.write(self.cell.parms) };
        self.apply_command_line();
    }

    /// Most strategies of `--auto` compare literals in an incomplete way. Returns whether the
    /// next parameters are the same strategy with a complete comparison.
    pub fn load_complete_calculus(&self) -> bool {
        // SAFETY: by the contract of `new`.
        let is_complete = || Calculus::new(unsafe { &*self.cell.parms }).is_complete;
        if !self.cell.may_complete_calculus || is_complete() {
            return false;
        }
        // SAFETY: by the contract of `new`.
        unsafe { (*self.cell.parms).order_params.lit_cmp = e_sys::LCNormal };
        self.apply_command_line();
        is_complete()
    }

    fn apply_command_line(&self) {
        // SAFETY: E passes the function with the arguments that it needs.
        unsafe { self.cell.apply_options.expect("E sets it")(self.cell.argc, self.cell.argv) }
    }
}

impl Search {
    pub fn has_finite_model(&self) -> bool {
        // SAFETY: only this thread uses E's globals.
        unsafe { !e_sys::ProverHooks.finite_model.is_null() }
    }

    /// Makes the empty clause a root of the proof, and hands it to E.
    pub(super) fn hand_over_refutation(&mut self, clause: OwnedClause) -> e_sys::Clause_p {
        let raw = clause.into_raw();
        // SAFETY: E frees the clause only after it has printed the proof.
        unsafe { e_sys::ShimStackPush(self.cell().extract_roots, raw.cast()) };
        raw
    }

    /// Sets the three flags from which E prints a status when no clause is left.
    pub(super) fn publish_verdict(
        &mut self,
        verdict: Verdict,
        cell: &mut e_sys::SearchRequestCell,
    ) {
        let reason = if let Verdict::Incomplete(reason) = verdict { Some(reason) } else { None };
        let has_symbols = reason == Some(Incompleteness::InterpretedSymbols);
        let has_model = matches!(verdict, Verdict::Saturation | Verdict::FiniteModel);
        cell.inf_sys_complete = reason != Some(Incompleteness::RestrictedCalculus);
        self.cell().has_interpreted_symbols = has_symbols;
        self.cell().state_is_complete = has_model || has_symbols;
    }
}
