//! E's generating inferences, and its queries for the clauses that a given clause simplifies.

use std::ptr::null_mut;

use super::boundary::{Stack, entries};
use super::{Clause, ClauseSet, Conclusion, State};

/// Where a [`GeneratingRule`](super::GeneratingRule) puts its conclusions.
pub struct Conclusions<'e> {
    state: State<'e>,
    given: Clause<'e>,
    /// A variant of the given clause that shares no variable with any other.
    renamed: e_sys::Clause_p,
}

impl<'e> Conclusions<'e> {
    /// # Safety
    /// `given` is processed, and `renamed` is its variant and lives for `'e`.
    pub(super) unsafe fn new(
        state: State<'e>,
        given: Clause<'e>,
        renamed: e_sys::Clause_p,
    ) -> Self {
        Self { state, given, renamed }
    }

    /// Adds a conclusion of the given clause and its other premises. That it follows is up to you.
    pub fn add(&mut self, conclusion: &Conclusion<'_>) {
        let clause = self.state.build_conclusion(self.given, conclusion, None);
        // SAFETY: the clause is new. No rule has a view of the set of new clauses.
        unsafe { e_sys::ClauseSetInsert(self.state.cell().tmp_store, clause) }
    }

    /// Runs one of E's inferences, which adds its conclusions and records their premises.
    fn infer(&mut self, inference: impl FnOnce(&mut e_sys::ProofStateCell, e_sys::OCB_p)) {
        // SAFETY: the search is live, and no view holds a reference into these two cells.
        unsafe { inference(&mut *self.state.state, (*self.state.control).ocb) }
    }

    pub(crate) fn add_higher_order_inferences(&mut self) {
        let State { state, control, .. } = self.state;
        // SAFETY: both clauses are live, and the inferences only add new clauses.
        unsafe { e_sys::ComputeHOInferences(state, control, self.renamed, self.given.raw) }
    }

    pub(crate) fn add_equality_factors(&mut self) {
        let given = self.given.raw;
        // SAFETY: as above.
        self.infer(|it, ordering| unsafe {
            let (new, variables) = (it.tmp_store, it.freshvars);
            it.factor_count +=
                e_sys::ComputeAllEqualityFactors(it.terms, ordering, given, new, variables) as u64;
        });
    }

    pub(crate) fn add_equality_resolvents(&mut self) {
        let given = self.given.raw;
        // SAFETY: as above.
        self.infer(|it, _| unsafe {
            it.resolv_count +=
                e_sys::ComputeAllEqnResolvents(it.terms, given, it.tmp_store, it.freshvars) as u64;
        });
    }

    pub(crate) fn add_decompositions(&mut self) {
        let (given, parms) = (self.given.raw, self.state.parameters());
        let (length, arity) = (parms.diseq_decomposition, parms.diseq_decomp_maxarity);
        // SAFETY: as above.
        self.infer(|it, _| unsafe {
            it.disequ_deco_count +=
                e_sys::ComputeDisEqDecompositions(it.terms, given, it.tmp_store, length, arity)
                    as u64;
        });
    }

    pub(crate) fn add_paramodulants(&mut self) {
        let (given, renamed, parms) = (self.given, self.renamed, self.state.parameters());
        let (kind, into_negative_units) = (parms.pm_type, parms.enable_neg_unit_paramod);
        if !into_negative_units && given.length() == 1 && given.positives() == 0 {
            return;
        }
        // SAFETY: as above.
        self.infer(|it, ordering| unsafe {
            let (bank, new, variables, indexes) =
                (it.terms, it.tmp_store, it.freshvars, &it.gindices);
            if !indexes.pm_into_index.is_null() {
                let (into, atoms, from) =
                    (indexes.pm_into_index, indexes.pm_negp_index, indexes.pm_from_index);
                it.paramod_count += e_sys::ComputeAllParamodulantsIndexed(
                    bank, ordering, variables, renamed, given.raw, into, atoms, from, new, kind,
                ) as u64;
                return;
            }
            let needs_negative_units = into_negative_units && given.positives() > 0;
            let negative_units =
                if needs_negative_units { it.processed_neg_units } else { null_mut() };
            let sets = [
                it.processed_pos_rules,
                it.processed_pos_eqns,
                negative_units,
                it.processed_non_units,
            ];
            for set in sets.into_iter().filter(|set| !set.is_null()) {
                it.paramod_count += e_sys::ComputeAllParamodulants(
                    bank, ordering, renamed, given.raw, set, new, variables, kind,
                ) as u64;
            }
        });
    }
}

impl<'e> State<'e> {
    /// The clauses that `query` pushes, which must be processed ones.
    fn collect_clauses(self, query: impl FnOnce(e_sys::PStack_p)) -> Vec<Clause<'e>> {
        let stack = Stack::new();
        query(stack.0);
        // SAFETY: the stack is ours, and processed clauses are never freed.
        unsafe { entries(stack.0).iter().map(|entry| Clause::new(entry.p_val.cast())).collect() }
    }

    /// The date that `given` gets as a processed clause. A later one invalidates normal forms.
    pub(super) fn get_rewrite_date(self, given: Clause<'_>) -> e_sys::SysDate {
        let [rules, equations, ..] = self.processed_sets().map(|set| set.cell().date);
        rules.max(equations) + e_sys::SysDate::from(given.is_positive_unit())
    }

    /// The processed clauses that a positive unit rewrites.
    pub(crate) fn find_rewritable(self, unit: Clause<'_>) -> Vec<Clause<'e>> {
        let (index, date) = (self.cell().gindices.bw_rw_index, self.get_rewrite_date(unit));
        // SAFETY: the queries mark terms as rewritable, and move no clause.
        unsafe {
            let ordering = (*self.control).ocb;
            let mut clauses = Vec::new();
            if index.is_null() {
                for set in self.processed_sets() {
                    let found = self.collect_clauses(|stack| {
                        e_sys::FindRewritableClauses(ordering, set.raw, stack, unit.raw, date);
                    });
                    clauses.extend(found.into_iter().rev());
                }
            } else {
                clauses = self.collect_clauses(|stack| {
                    e_sys::FindRewritableClausesIndexed(ordering, index, stack, unit.raw, date);
                });
                clauses.sort_unstable_by_key(|clause| std::cmp::Reverse(clause.id()));
                clauses.iter().for_each(|it| (*it.raw).properties &= !e_sys::CPRWDetected);
            }
            if self.parameters().detsort_bw_rw {
                clauses.sort_by(|a, b| e_sys::ClauseStructWeightLexCompare(a.raw, b.raw).cmp(&0));
            }
            let literal_count = clauses.iter().map(|clause| clause.length() as u64).sum::<u64>();
            (*self.state).backward_rewritten_count += clauses.len() as u64;
            (*self.state).backward_rewritten_lit_count += literal_count;
            clauses
        }
    }

    pub(crate) fn find_subsumed(self, set: ClauseSet<'e>, given: Clause<'_>) -> Vec<Clause<'e>> {
        // SAFETY: a query, with a clause whose weight and order of literals are up to date.
        self.collect_clauses(|stack| unsafe {
            e_sys::ClauseSetFindSubsumedClauses(set.raw, given.raw, stack);
        })
    }

    /// The clauses of `set` with a literal that `unit` refutes.
    pub(crate) fn find_reflectable(self, set: ClauseSet<'e>, unit: Clause<'_>) -> Vec<Clause<'e>> {
        // SAFETY: a query.
        self.collect_clauses(|stack| unsafe {
            e_sys::ShimFindReflectable(set.raw, unit.raw, stack)
        })
    }

    /// The non-units from which subsumption resolution with `given` cuts a literal, with repeats.
    pub(crate) fn find_contextually_reflectable(self, given: Clause<'_>) -> Vec<Clause<'e>> {
        // SAFETY: a query. It reorders the literals of `given`, and frees none.
        self.collect_clauses(|stack| unsafe {
            e_sys::ClauseSetFindContextSRClauses(self.cell().processed_non_units, given.raw, stack);
        })
    }
}
