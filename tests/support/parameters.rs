//! Settings for tests, derived from the table of parameters.

use std::sync::LazyLock;

use eprover_ml::strategy::{Domain, Parameter, list_parameters};
use fastrand::Rng;

use crate::support::prove;

const NUMBERS: &str =
    "-9223372036854775808 -2 -1 0 1 3 64 2147483647 4294967297 9223372036854775807";

/// Borderline values of the parameters that have a syntax of their own.
const SPECIFICATIONS: [(&str, &str); 4] = [
    ("to_pre_prec", "a>b a>b,b>a a>a a=b f>a>b a> unknown>a"),
    ("to_pre_weights", "a:0 f:0 a:-1 a:5,f:2 a:9223372036854775807 a: unknown:1"),
    ("sine", "GSinE() Threshold(0) LambdaDef"),
    (
        "heuristic_def",
        "() (0.FIFOWeight(ConstPrio)) (1.FIFOWeight(x)) (1.Clauseweight(ByDerivationSize,0,0,0))
         (1.Clauseweight(ConstPrio,-1,-1,-1)) (1.LearnedWeight(ConstPrio,x))
         (1.ConjectureRelativeTermWeight(ConstPrio,1,3,0.5,100,100,100,100,0,1.5,1.5,1.5))
         (1.ConjectureTermPrefixWeight(ConstPrio,0,2,0.5,5,1,1,1,1))
         (1.ConjectureTermTfIdfWeight(ConstPrio,-1,3,0,1,0,1,1,1))
         (1.ConjectureLevDistanceWeight(ConstPrio,1,2,1,1,1,1,1,1,1))
         (1.ConjectureTreeDistanceWeight(ConstPrio,0,1,1,1,1,2,1,1,1))
         (1.ConjectureStrucDistanceWeight(ConstPrio,1,3,1,1,1,1,0,1,1,1))",
    ),
];

/// The values other than the default that must work on any problem.
pub fn list_valid_values(parameter: &Parameter) -> Vec<&'static str> {
    static SELECTIONS: LazyLock<String> = LazyLock::new(|| prove(&["-W", "help"], "").stderr);
    match parameter.key {
        "selection_strategy" => {
            let names = SELECTIONS.split_once("Possible values: ").unwrap().1.trim().split(", ");
            names.filter(|&name| name != parameter.default).collect()
        }
        _ => parameter.values.to_vec(),
    }
}

/// The words that set `parameter` to `value` and make it take effect.
pub fn format_setting(parameter: &Parameter, value: &str) -> String {
    format!("{} {}={value}", parameter.prerequisites, parameter.key).trim_start().to_owned()
}

/// The words for a random valid value, which may be the default.
pub fn generate_setting(parameter: &Parameter, rng: &mut Rng) -> String {
    let value = rng.choice(list_valid_values(parameter)).filter(|_| rng.u8(..8) > 0);
    format_setting(parameter, value.unwrap_or(parameter.default))
}

/// The values that a user might give, valid or not.
fn list_test_values(parameter: &Parameter) -> Vec<String> {
    let mut values = list_valid_values(parameter);
    let specifications = SPECIFICATIONS.iter().filter(|(key, _)| *key == parameter.key);
    values.extend(specifications.flat_map(|(_, values)| values.split_whitespace()));
    let mut bounds = Vec::new();
    match parameter.domain {
        Domain::Integer(min, max) => {
            bounds.extend([min, max].map(|bound| bound.to_string()));
            values.extend(NUMBERS.split(' ').filter(|text| parameter.parse(text).is_some()));
        }
        Domain::Real | Domain::RealOr(_) => values.extend(["0", "1e-300", "0.5", "1e6", "1e300"]),
        _ => {}
    }
    let mut values = Vec::from_iter(values.into_iter().chain(["x", ""]).map(String::from));
    values.extend(bounds);
    values.sort();
    values.dedup();
    values
}

/// One strategy for each parameter and test value.
pub fn list_strategies() -> Vec<String> {
    let format_settings = |parameter| {
        list_test_values(parameter).into_iter().map(move |value| format_setting(parameter, &value))
    };
    let strategies = Vec::from_iter(list_parameters().flat_map(format_settings));
    assert!(strategies.len() > 900, "{} strategies", strategies.len());
    strategies
}

/// Describes the outcome unless it is a usage error, an undecided search or `expected_status`.
pub fn describe_failure(strategy: &str, problem: &str, expected_status: &str) -> Option<String> {
    let limits = ["--generated-limit=200", "--processed-clauses-limit=200", "--cpu-limit=20"];
    let run =
        prove(&[&["-s", &format!("--ml-strategy={strategy}")], &limits[..]].concat(), problem);
    let is_correct = match run.code {
        Some(0 | 1) => run.status() == expected_status,
        Some(5) => !run.stderr.is_empty() && !run.stdout.contains("SZS status"),
        Some(9 | 10) => true,
        _ => false,
    };
    (!is_correct).then(|| format!("{strategy}: exit {:?}, {:.200}\n", run.code, run.stderr.trim()))
}
