//! On generated problems, no mode contradicts the oracle or prints a wrong proof.

use fastrand::Rng;

use crate::cases::{Tally, cases};
use crate::generate::{Family, LONG, SMALL};
use crate::options;
use crate::support::seeds;

fn agree(families: &[Family], count: u64, mode: fn(&mut Rng) -> Vec<String>) {
    let mut tally = Tally::default();
    for case in cases(families, seeds(count)) {
        tally.add(&case, &mode(&mut Rng::with_seed(!case.seed)));
    }
    tally.assert_sound();
}

#[test]
fn no_options() {
    agree(&SMALL, 54, |_| Vec::new());
}

#[test]
fn auto() {
    agree(&SMALL, 54, |_| vec!["--auto".into()]);
}

#[test]
fn auto_schedule() {
    agree(&SMALL, 27, |_| vec!["--auto-schedule".into()]);
}

#[test]
fn auto_ml() {
    agree(&SMALL, 54, |rng| vec![format!("--auto-ml={}", rng.u8(1..=2))]);
}

#[test]
fn auto_ml_in_long_searches() {
    agree(&LONG, 20, |rng| {
        let model = rng.choice(["default", "paper"]).unwrap();
        vec!["--auto-ml".into(), format!("--ml-model={model}")]
    });
}

#[test]
fn built_in_strategies() {
    agree(&SMALL, 54, |rng| vec![options::built_in(rng)]);
}

#[test]
fn random_options() {
    agree(&SMALL, 180, options::random);
}

#[test]
fn random_options_in_long_searches() {
    agree(&LONG, 20, options::random);
}
