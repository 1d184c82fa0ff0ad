//! Random combinations of E's parameters for preprocessing and search.

use std::sync::LazyLock;

use eprover_ml::prover::Strategy;
use eprover_ml::strategy::{Logic, Parameter, Trigger, list_parameters};
use fastrand::Rng;

use crate::parameter_values::generate_setting;

/// E's options that shape the search and are no part of a strategy.
const OTHER_OPTIONS: [&str; 3] =
    ["--strong-forward-subsumption", "--conventional-subsumption", "--rel-pruning-level=1"];

/// How often a test sets `parameter`: as often as training does, but never rarely.
fn get_probability(parameter: &Parameter) -> f64 {
    match parameter.samplings.first().map(|sampling| sampling.trigger) {
        Some(Trigger::Probability(probability, _)) => probability.max(0.2),
        _ if !parameter.losses.is_empty() => 0.04,
        _ => 0.1,
    }
}

pub fn random(rng: &mut Rng) -> Vec<String> {
    let mut settings = Vec::new();
    for parameter in list_parameters().filter(|row| row.logic == Logic::Any) {
        if rng.f64() < get_probability(parameter) {
            settings.push(generate_setting(parameter, rng));
        }
    }
    // The last word for a key holds, so a prerequisite must not always replace a drawn value.
    rng.shuffle(&mut settings);
    let strategy: Strategy = settings.join(" ").parse().unwrap();
    let others = OTHER_OPTIONS.into_iter().filter(|_| rng.u8(..15) == 0).map(String::from);
    others.chain([format!("--ml-strategy={strategy}")]).collect()
}

/// The option that selects one of the strategies in E's schedules.
pub fn built_in(rng: &mut Rng) -> String {
    static STRATEGIES: LazyLock<Vec<(String, Strategy)>> = LazyLock::new(Strategy::predefined);
    format!("--select-strategy={}", rng.choice(&*STRATEGIES).unwrap().0)
}
