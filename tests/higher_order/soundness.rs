//! No other prover checks THF proofs. So here each problem has a standard countermodel with two
//! individuals, by evaluation, and no strategy may prove it.

use eprover_ml::control::{Model, Strategy};

use crate::parameter_values::{describe_failure, list_strategies};
use crate::problems::generate_problem;
use crate::strategies::generate_overrides;
use crate::support::{prove, seeds};

/// The SZS status, or the error.
pub fn get_status(strategy: &str, problem: &str) -> String {
    let strategy = format!("--ml-strategy={strategy}");
    let options = [&strategy, "--ml-model=higher-order", "-s", "--proof-object"];
    let limits = ["--generated-limit=300", "--processed-clauses-limit=300", "--cpu-limit=0.5"];
    let run = prove(&[&options[..], &limits].concat(), problem);
    if run.stdout.contains("SZS status") { run.status().into() } else { format!("{run:?}") }
}

pub fn is_undecided(status: &str) -> bool {
    ["GaveUp", "ResourceOut"].contains(&status)
}

#[test]
fn no_strategy_proves_what_has_a_countermodel() {
    let ours = Model::open("higher-order").unwrap().strategies.into_iter().map(|it| it.strategy);
    let stock = Strategy::predefined().into_iter().map(|it| it.1).filter(Strategy::is_higher_order);
    let strategies = Vec::from_iter(ours.chain(stock).chain([Strategy::default()]));
    let describe_failure = |seed| {
        let base = &strategies[seed as usize % strategies.len()];
        let strategy = format!("{base}{}", generate_overrides(seed));
        let problem = generate_problem(seed, false);
        let status = get_status(&strategy, &problem);
        (!is_undecided(&status)).then(|| format!("seed {seed}: {status}\n{strategy}\n{problem}"))
    };
    let failures = seeds(2 * strategies.len() as u64).filter_map(describe_failure);
    let failures = String::from_iter(failures);
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn most_of_the_theorems_are_proved() {
    let probe = eprover_ml::training::higher_order_probe().to_string();
    let is_proved = |&seed: &u64| get_status(&probe, &generate_problem(seed, true)) == "Theorem";
    let proved_count = (0..40).filter(is_proved).count();
    assert!(proved_count >= 20, "{proved_count}");
}

#[test]
fn no_value_of_a_parameter_crashes_hangs_or_refutes_a_model() {
    let check = |(seed, strategy): (u64, String)| {
        let problem = generate_problem(seed % 16, false);
        describe_failure(&strategy, &problem, "CounterSatisfiable")
    };
    let failures = String::from_iter((0..).zip(list_strategies()).filter_map(check));
    assert!(failures.is_empty(), "{failures}");
}
