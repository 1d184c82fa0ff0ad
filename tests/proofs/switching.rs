//! A search that changes its strategy stays sound and complete, whenever it does so.

use eprover_ml::control::paper_heuristics;
use fastrand::Rng;

use crate::cases::{Tally, cases};
use crate::checker::Answer;
use crate::generate::{Family, LONG, SMALL};
use crate::support::seeds;

/// Switches between every two of the paper's heuristics, at random points of `rounds` searches
/// that end in a refutation and as many that end in a saturation.
fn switch(families: &[Family], problems: u64, rounds: usize) {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("trace");
    let cases = cases(families, seeds(problems));
    let heuristics = paper_heuristics();
    let (mut rng, mut tally) = (Rng::with_seed(seeds(problems).start), Tally::default());
    for from in &heuristics {
        let first = format!("--ml-strategy={}", from.strategy);
        // A switch is due only while the first strategy is still searching.
        let lengths = cases.iter().map(|case| {
            let run = case.run(&[first.clone(), "--print-statistics".into()]);
            let ended = matches!(run.code, Some(0 | 1));
            (case, if ended { run.statistic("Processed clauses") as u64 } else { 0 })
        });
        let lengths: Vec<_> = lengths.filter(|(_, given)| *given > 2).collect();
        for to in heuristics.iter().filter(|to| to.name != from.name) {
            for answer in [Answer::Satisfiable, Answer::Unsatisfiable] {
                let fitting: Vec<_> = lengths.iter().filter(|it| it.0.answer == answer).collect();
                let mut answered = 0;
                for _ in 0..rounds {
                    let (case, given) = rng.choice(&fitting).unwrap();
                    let options = [
                        first.clone(),
                        format!("--ml-switch={}:{}", rng.u64(1..given - 1), to.strategy),
                        format!("--ml-trace={}", trace.display()),
                    ];
                    let faults = tally.faults;
                    answered += usize::from(tally.add(case, &options) == answer);
                    let events = std::fs::read_to_string(&trace).unwrap();
                    let switched = events.matches(r#""event":"switch""#).count() == 1;
                    assert!(switched || tally.faults > faults, "{options:?}\n{events}");
                }
                assert!(answered > 0, "{} to {} never ended {answer:?}", from.name, to.name);
            }
        }
    }
    tally.assert_sound();
}

#[test]
fn in_short_searches() {
    switch(&SMALL, 36, 3);
}

#[test]
fn in_long_searches() {
    switch(&LONG, 10, 2);
}
