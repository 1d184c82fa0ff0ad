//! Features of a search that the paper lacks: absolute sizes, equality and the signature.

use super::census::Censuses;
use super::{Features, ratio};
use crate::prover::{State, Symbol};

pub fn measure(state: State<'_>, censuses: &Censuses, features: &mut Features) {
    let Censuses { axioms, processed, unprocessed } = censuses;
    let counters = state.counters();
    let symbols = |kind: fn(Symbol<'_>) -> bool| {
        state.signature().symbols().filter(|&symbol| kind(symbol)).count() as f64
    };
    for (name, value) in [
        ("given", state.given() as f64),
        ("axioms", axioms.clauses),
        ("axioms_conjectures", axioms.conjectures),
        ("axioms_equation_fraction", ratio(axioms.equations.sum, axioms.length.sum)),
        ("axioms_mean_variables", axioms.per_clause(axioms.variables.sum)),
        ("processed_unit_fraction", processed.per_clause(processed.unit)),
        ("processed_ground_fraction", processed.per_clause(processed.ground)),
        ("processed_conjecture_fraction", processed.per_clause(processed.conjectures)),
        ("unprocessed", unprocessed.clauses),
        ("unprocessed_conjecture_fraction", unprocessed.per_clause(unprocessed.conjectures)),
        ("unprocessed_equation_fraction", ratio(unprocessed.equations.sum, unprocessed.length.sum)),
        ("unprocessed_mean_variables", unprocessed.per_clause(unprocessed.variables.sum)),
        ("rewrites_per_generated", ratio(counters.rewrites as f64, counters.generated as f64)),
        ("skolem_symbols", symbols(|symbol| symbol.is_skolem())),
        ("defined_symbols", symbols(|symbol| symbol.is_definition())),
        ("commutative_symbols", symbols(|symbol| symbol.is_commutative())),
        ("associative_symbols", symbols(|symbol| symbol.is_associative())),
    ] {
        features.set(name, value);
    }
}
