//! The features of Bridge, Holden and Paulson, in the order of their Tables 2 and 3.

use super::census::{Census, Censuses, Spread};
use super::{Features, ratio};
use crate::prover::State;

/// The names of the 14 static features, which describe the initial clauses.
pub const STATIC: [&str; 14] = [
    "axioms_unit_fraction",
    "axioms_horn_fraction",
    "axioms_ground_fraction",
    "axioms_demodulator_fraction",
    "axioms_rewrite_rule_fraction",
    "axioms_positive_fraction",
    "axioms_negative_fraction",
    "axioms_mixed_fraction",
    "axioms_max_length",
    "axioms_mean_length",
    "axioms_max_depth",
    "axioms_mean_depth",
    "axioms_max_weight",
    "axioms_mean_weight",
];

/// The names of the 39 dynamic features, which describe the search so far.
pub const DYNAMIC: [&str; 39] = [
    "kept_fraction",
    "sharing_factor",
    "processed_fraction",
    "unprocessed_per_axiom",
    "processed_max_length_ratio",
    "processed_mean_length_ratio",
    "unprocessed_max_length_ratio",
    "unprocessed_mean_length_ratio",
    "processed_max_depth_ratio",
    "processed_mean_depth_ratio",
    "unprocessed_max_depth_ratio",
    "unprocessed_mean_depth_ratio",
    "processed_max_weight_ratio",
    "processed_mean_weight_ratio",
    "unprocessed_max_weight_ratio",
    "unprocessed_mean_weight_ratio",
    "trivial_per_given",
    "forward_subsumed_per_given",
    "non_trivial_per_given",
    "other_redundant_per_given",
    "non_redundant_deleted_per_given",
    "backward_subsumed_per_given",
    "backward_rewritten_per_given",
    "backward_rewritten_literals_per_given",
    "generated_per_given",
    "generated_literals_per_given",
    "generated_non_trivial_per_given",
    "contextual_simplifications_per_given",
    "paramodulations_per_given",
    "factorings_per_given",
    "resolutions_per_given",
    "unprocessed_unit_fraction",
    "unprocessed_horn_fraction",
    "unprocessed_ground_fraction",
    "unprocessed_demodulator_fraction",
    "unprocessed_rewrite_rule_fraction",
    "unprocessed_positive_fraction",
    "unprocessed_negative_fraction",
    "unprocessed_mixed_fraction",
];

fn fractions(set: &Census) -> [f64; 8] {
    let Census {
        unit, horn, ground, demodulators, rewrite_rules, positive, negative, mixed, ..
    } = *set;
    [unit, horn, ground, demodulators, rewrite_rules, positive, negative, mixed]
        .map(|count| set.per_clause(count))
}

/// The maximum and the mean of length, depth and weight.
fn sizes(set: &Census) -> [[f64; 2]; 3] {
    [set.length, set.depth, set.weight].map(|Spread { max, sum }| [max, set.per_clause(sum)])
}

pub fn measure(state: State<'_>, censuses: &Censuses, features: &mut Features) {
    let Censuses { axioms, processed, unprocessed } = censuses;
    let counters = state.counters();
    // In the published data, the |P| under a counter is the number of given clauses.
    let per_given = |count: u64| ratio(count as f64, counters.processed as f64);
    let sets = state.processed_sets().into_iter().chain([state.unprocessed()]);
    let occurrences: u64 = sets.map(|set| set.term_nodes()).sum();

    let mut values = Vec::from(fractions(axioms));
    values.extend(sizes(axioms).as_flattened());
    values.extend([
        per_given(counters.non_trivial),
        ratio(occurrences as f64, state.shared_terms() as f64),
        ratio(processed.clauses, processed.clauses + unprocessed.clauses),
        ratio(unprocessed.clauses, axioms.clauses),
    ]);
    for (measure, initial) in sizes(axioms).iter().enumerate() {
        for set in [processed, unprocessed] {
            values.extend([0, 1].map(|k| ratio(sizes(set)[measure][k], initial[k])));
        }
    }
    values.extend(
        [
            counters.trivial,
            counters.forward_subsumed,
            counters.non_trivial,
            counters.other_redundant,
            counters.non_redundant_deleted,
            counters.backward_subsumed,
            counters.backward_rewritten,
            counters.backward_rewritten_literals,
            counters.generated,
            counters.generated_literals,
            counters.generated_non_trivial,
            counters.contextual_simplifications,
            counters.paramodulations,
            counters.factorings,
            counters.resolutions,
        ]
        .map(per_given),
    );
    values.extend(fractions(unprocessed));

    debug_assert_eq!(values.len(), STATIC.len() + DYNAMIC.len());
    for (name, value) in STATIC.into_iter().chain(DYNAMIC).zip(values) {
        features.set(name, value);
    }
}
