//! The settings of E's current strategy that choose the loop's rules and pace its maintenance.

use super::State;

/// Which unit equations rewrite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RewriteLevel(pub(super) e_sys::RewriteLevel);

impl RewriteLevel {
    /// Unorientable ones too.
    pub const FULL: Self = Self(e_sys::FullRewrite);
}

/// When a rule runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Schedule {
    pub on_given: bool,
    pub on_new: bool,
}

/// After how much work the SAT check runs again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SatCheckIntervals {
    pub clause_count: u64,
    pub given_count: u64,
    pub term_insertions: u64,
}

/// A copy of E's parameters, under the strategy and the command line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Calculus {
    pub is_higher_order: bool,
    /// Whether saturation under it shows satisfiability.
    pub is_complete: bool,
    pub generates: bool,
    pub presaturates: bool,
    pub simplifies_given: bool,
    pub new_clause_rewriting: RewriteLevel,
    pub rewrites_locally: bool,
    pub prunes_arguments: bool,
    pub subsumes_new: bool,
    pub contextual_forward: bool,
    pub contextual_backward: bool,
    pub condensation: Schedule,
    pub destructive_resolution: Schedule,
    pub splitting: Schedule,
    pub factors: bool,
    pub decomposes_disequations: bool,
    pub sorts_new_clauses: bool,
    pub selects_only_in_given: bool,
    pub sat_check: Option<SatCheckIntervals>,
    pub simplifies_before_sat_check: bool,
    /// In backward simplifications.
    pub orphan_interval: u64,
    /// In selected clauses.
    pub contraction_interval: u64,
    /// In bytes, by E's estimate.
    pub storage_limit: i64,
}

impl State<'_> {
    pub(super) fn parameters(&self) -> &e_sys::HeuristicParmsCell {
        // SAFETY: the control is live, and only a switch, which no view outlives, changes it.
        unsafe { &(*self.control).heuristic_parms }
    }

    pub(crate) fn get_calculus(self) -> Calculus {
        Calculus::new(self.parameters())
    }
}

impl Calculus {
    pub(super) fn new(parms: &e_sys::HeuristicParmsCell) -> Self {
        let no_generation = e_sys::SelectNoGeneration as unsafe extern "C" fn(_, _);
        let generates =
            !parms.selection_strategy.is_some_and(|it| std::ptr::fn_addr_eq(it, no_generation));
        let splits = parms.split_clauses != e_sys::SplitNone;
        let is_comparison_complete = match parms.order_params.lit_cmp {
            e_sys::LCTFOEqMax => false,
            // The name of a part would be greater than the equations that it stands for.
            e_sys::LCTFOEqMin => !splits,
            _ => true,
        };
        let resolves = parms.er_varlit_destructive;
        Self {
            is_higher_order: super::state::is_higher_order(),
            is_complete: generates
                && is_comparison_complete
                && parms.enable_eq_factoring
                && parms.enable_neg_unit_paramod,
            generates,
            presaturates: parms.presat_interreduction,
            simplifies_given: parms.enable_given_forward_simpl,
            new_clause_rewriting: RewriteLevel(parms.forward_demod),
            rewrites_locally: parms.local_rw,
            prunes_arguments: parms.prune_args,
            subsumes_new: parms.forward_subsumption_aggressive,
            contextual_forward: parms.forward_context_sr,
            contextual_backward: parms.backward_context_sr,
            condensation: Schedule {
                on_given: parms.condensing,
                on_new: parms.condensing_aggressive,
            },
            destructive_resolution: Schedule {
                on_given: resolves,
                on_new: resolves && parms.er_aggressive,
            },
            splitting: Schedule { on_given: splits, on_new: splits && parms.split_aggressive },
            factors: parms.enable_eq_factoring,
            decomposes_disequations: parms.diseq_decomposition != 0,
            sorts_new_clauses: parms.detsort_tmpset,
            selects_only_in_given: parms.select_on_proc_only,
            sat_check: (parms.sat_check_grounding != e_sys::GMNoGrounding).then_some(
                SatCheckIntervals {
                    clause_count: parms.sat_check_size_limit as u64,
                    given_count: parms.sat_check_step_limit as u64,
                    term_insertions: parms.sat_check_ttinsert_limit as u64,
                },
            ),
            simplifies_before_sat_check: parms.sat_check_normalize,
            orphan_interval: parms.filter_orphans_limit as u64,
            contraction_interval: parms.forward_contract_limit as u64,
            storage_limit: parms.delete_bad_limit,
        }
    }
}
