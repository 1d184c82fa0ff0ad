//! Decides what a search has shown.

use crate::prover::{Search, Verdict};

pub fn decide(search: &Search, has_empty_clause: bool) -> Verdict {
    let state = search.state();
    if has_empty_clause || state.counters().answers > 0 {
        return Verdict::Refutation;
    }
    if !state.unprocessed().is_empty() {
        return Verdict::Interrupted;
    }
    // A model is one whatever inferences the search would have made.
    if search.has_finite_model() && state.models_carry_over() {
        return Verdict::FiniteModel;
    }
    state.incompleteness().next().map_or(Verdict::Saturation, Verdict::Incomplete)
}
