//! The table of parameters: one row for each key, E's and our heuristics' alike.
//!
//! A row is a constructor for its type, followed by the columns in which it differs from most.

#[rustfmt::skip]
pub(crate) mod heuristics;
#[rustfmt::skip]
pub(crate) mod stock;

use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use super::{CompletenessEffect, CompletenessLoss, Domain, Logic, Parameter, Sampling, Trigger};

type Values = &'static [&'static str];

/// Every parameter: E's in the order of `--print-strategy`, and then those of our heuristics.
pub fn list_parameters() -> impl Iterator<Item = &'static Parameter> + Clone {
    [stock::ORDERING, stock::SEARCH, heuristics::OPTIONS].into_iter().flatten()
}

/// The row for `key`. The keys of your own hooks have none.
pub fn find_parameter(key: &str) -> Option<&'static Parameter> {
    static INDEX: Lazy<FxHashMap<&str, &Parameter>> =
        Lazy::new(|| list_parameters().map(|parameter| (parameter.key, parameter)).collect());
    INDEX.get(key).copied()
}

const fn flag(key: &'static str, default: bool, help: &'static str) -> Parameter {
    let (default, other): (_, Values) =
        if default { ("true", &["false"]) } else { ("false", &["true"]) };
    Parameter::new(key, Domain::Boolean, default, other, help)
}

const fn choice(
    key: &'static str,
    default: &'static str,
    others: Values,
    help: &'static str,
) -> Parameter {
    Parameter::new(key, Domain::Choice, default, others, help)
}

const fn loss(values: Values, effect: CompletenessEffect) -> CompletenessLoss {
    CompletenessLoss { values, combined_with: None, effect }
}

/// Drawn for first-order strategies only.
const fn first_order(probability: f64, values: &'static str) -> Sampling {
    Sampling { trigger: Trigger::Probability(probability, Logic::FirstOrder), values }
}

/// Drawn for higher-order strategies too. No independent prover checks their proofs, so these must
/// yield no inference rule, and no mix of rules, that E's own strategies do not have.
const fn any_order(probability: f64, values: &'static str) -> Sampling {
    Sampling { trigger: Trigger::Probability(probability, Logic::Any), values }
}

const fn extension(probability: f64, values: &'static str) -> Sampling {
    Sampling { trigger: Trigger::Extension(probability), values }
}

const fn with(key: &'static str, values: &'static str) -> Sampling {
    Sampling { trigger: Trigger::With(key), values }
}
