//! Features of the parsed problem, which exist even if clausification never ends.

use super::{Features, ratio};
use crate::prover::Input;

pub fn measure(input: Input<'_>, features: &mut Features) {
    let [mut formulas, mut clauses, mut conjectures, mut hypotheses] = [0.0; 4];
    let [mut size, mut largest, mut conjecture_size, mut variables] = [0.0; 4];
    for formula in input.formulas() {
        let nodes = (formula.term.symbol_count() + formula.term.variable_count()) as f64;
        formulas += 1.0;
        clauses += f64::from(formula.is_clause);
        hypotheses += f64::from(formula.is_hypothesis);
        if formula.is_conjecture {
            conjectures += 1.0;
            conjecture_size += nodes;
        }
        size += nodes;
        largest = nodes.max(largest);
        variables += formula.term.variable_count() as f64;
    }

    let [mut predicates, mut propositions, mut functions, mut constants] = [0.0; 4];
    let (mut arities, mut max_arity) = (0.0, 0.0);
    for symbol in input.signature().symbols() {
        *match (symbol.is_predicate(), symbol.arity()) {
            (true, 0) => &mut propositions,
            (true, _) => &mut predicates,
            (false, 0) => &mut constants,
            (false, _) => &mut functions,
        } += 1.0;
        arities += symbol.arity() as f64;
        max_arity = f64::max(max_arity, symbol.arity() as f64);
    }
    let symbols = predicates + propositions + functions + constants;

    for (name, value) in [
        ("input_formulas", formulas),
        ("input_clause_fraction", ratio(clauses, formulas)),
        ("input_conjectures", conjectures),
        ("input_hypotheses", hypotheses),
        ("input_size", size),
        ("input_max_size", largest),
        ("input_mean_size", ratio(size, formulas)),
        ("input_conjecture_size", conjecture_size),
        ("input_variable_fraction", ratio(variables, size)),
        ("input_typed", input.signature().is_typed().into()),
        ("input_predicates", predicates),
        ("input_propositions", propositions),
        ("input_functions", functions),
        ("input_constants", constants),
        ("input_predicate_fraction", ratio(predicates + propositions, symbols)),
        ("input_symbols_per_formula", ratio(symbols, formulas)),
        ("input_max_arity", max_arity),
        ("input_mean_arity", ratio(arities, symbols)),
    ] {
        features.set(name, value);
    }
    if input.is_higher_order() {
        measure_higher_order(input, features);
    }
}

/// The feature that only higher-order problems have, and all of them.
pub const ABSTRACTIONS: &str = "input_abstraction_fraction";

fn measure_higher_order(input: Input<'_>, features: &mut Features) {
    let [mut nodes, mut abstractions, mut applications, mut in_conjecture] = [0.0; 4];
    for formula in input.formulas() {
        formula.term.walk(&mut |term| {
            let (abstracts, applies) = (term.is_abstraction(), term.is_application());
            nodes += 1.0;
            abstractions += f64::from(abstracts);
            applications += f64::from(applies);
            in_conjecture += f64::from(formula.is_conjecture && (abstracts || applies));
        });
    }
    features.set(ABSTRACTIONS, ratio(abstractions, nodes));
    features.set("input_application_fraction", ratio(applications, nodes));
    features.set("input_conjecture_higher_order", in_conjecture);
}
