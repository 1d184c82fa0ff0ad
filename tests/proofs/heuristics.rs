//! No added heuristic, alone or with others, contradicts the oracle or prints a wrong proof.

use eprover_ml::heuristics::{OPTIONS, QUEUES, SELECTIONS};
use eprover_ml::strategy::find_parameter;
use fastrand::Rng;

use crate::cases::{Tally, cases};
use crate::generate::{Family, LONG, SMALL};
use crate::support::seeds;

/// Each value of each option, each selection and each queue, as a word of a strategy.
fn settings() -> Vec<String> {
    let values = OPTIONS.iter().flat_map(|it| it.values.iter().map(|v| format!("{}={v}", it.key)));
    let selections = SELECTIONS.iter().map(|name| format!("selection_strategy={name}"));
    let queues = QUEUES.iter().map(|it| format!("heuristic_def=(3*{it},1*FIFOWeight(ConstPrio))"));
    values.chain(selections).chain(queues).collect()
}

/// What E does itself that the heuristics must get along with.
const STOCK: [&str; 10] = [
    "ordertype=LPO4",
    "presat_interreduction=true",
    "forward_context_sr=true",
    "condensing=true",
    "er_varlit_destructive=true",
    "prefer_initial_clauses=true",
    "selection_strategy=SelectComplexG",
    "split_clauses=7 split_fresh_defs=false",
    "sat_check_grounding=FirstConst sat_check_step_limit=10",
    "lrs.seconds=0.001",
];

/// The seeds take the settings in turn, and add up to three more and some of E's. Every fourth
/// search switches to another selection on the way.
fn agree(families: &[Family], count: u64) {
    let (settings, mut tally) = (settings(), Tally::default());
    for case in cases(families, seeds(count)) {
        let mut rng = Rng::with_seed(!case.seed);
        let mut words: Vec<_> = STOCK.into_iter().filter(|_| rng.u8(..5) == 0).collect();
        words.extend((0..rng.u8(..4)).map(|_| settings[rng.usize(..settings.len())].as_str()));
        let own = &settings[case.seed as usize % settings.len()];
        words.push(find_parameter(own.split_once('=').unwrap().0).unwrap().prerequisites);
        words.push(own);

        let strategy = words.join(" ");
        let mut options = vec![format!("--ml-strategy={strategy}")];
        if rng.u8(..4) == 0 {
            let (step, selection) = (rng.u8(1..12), rng.choice(SELECTIONS).unwrap());
            options.push(format!("--ml-switch={step}:{strategy} selection_strategy={selection}"));
        }
        tally.add(&case, &options);
    }
    tally.assert_sound();
}

#[test]
fn every_setting_on_small_problems() {
    agree(&SMALL, 3 * settings().len() as u64);
}

#[test]
fn every_setting_in_long_searches() {
    agree(&LONG, settings().len() as u64);
}
