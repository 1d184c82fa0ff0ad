//! Random changes to E's parameters, most of them to those of the higher-order calculus.

use eprover_ml::strategy::{Logic, list_parameters};
use fastrand::Rng;

use crate::parameter_values::generate_setting;

/// Up to six settings, which override those of a strategy that they follow.
pub fn generate_overrides(seed: u64) -> String {
    let mut rng = Rng::with_seed(!seed);
    let generate_override = |rng: &mut Rng| {
        let logic = if rng.u8(..5) < 3 { Logic::HigherOrder } else { Logic::Any };
        let parameters = Vec::from_iter(list_parameters().filter(|row| row.logic == logic));
        format!(" {}", generate_setting(rng.choice(parameters).unwrap(), rng))
    };
    (0..rng.u8(..7)).map(|_| generate_override(&mut rng)).collect()
}
