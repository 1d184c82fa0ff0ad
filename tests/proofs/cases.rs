//! Generated problems with the oracle's statuses, and what it means to answer one rightly.

use std::ops::Range;

use fastrand::Rng;

use crate::checker::{Answer, Report, check, oracle};
use crate::generate::Family;
use crate::support::{Run, prove};

/// Ends the searches that would not end, at the same point on every machine.
const LIMITS: [&str; 3] =
    ["--processed-clauses-limit=3000", "--generated-limit=5000", "--tb-insert-limit=200000"];

pub struct Case {
    pub seed: u64,
    pub problem: String,
    pub answer: Answer,
}

/// A problem for each seed, from the families in turn, less those that the oracle cannot decide.
pub fn cases(families: &[Family], seeds: Range<u64>) -> Vec<Case> {
    let generate = |seed| families[seed as usize % families.len()](&mut Rng::with_seed(seed));
    let problems: Vec<_> = seeds.clone().map(generate).collect();
    let answers = oracle(&problems.iter().map(String::as_str).collect::<Vec<_>>());
    let cases = seeds.zip(problems).zip(answers).filter(|(_, answer)| *answer != Answer::Unknown);
    cases.map(|((seed, problem), answer)| Case { seed, problem, answer }).collect()
}

impl Case {
    pub fn run(&self, options: &[String]) -> Run {
        let common = ["--silent", "--proof-object", "--cpu-limit=1"];
        let options: Vec<_> =
            common.into_iter().chain(LIMITS).chain(options.iter().map(String::as_str)).collect();
        prove(&options, &self.problem)
    }

    /// What a run claims, and the check of its proof; or what is wrong with it.
    pub fn judge(&self, run: &Run) -> Result<(Answer, Report), String> {
        let mut statuses = run.stdout.lines().filter_map(|line| line.strip_prefix("# SZS status "));
        let status = statuses.next().filter(|_| statuses.next().is_none());
        let claim = match (status, run.code) {
            (Some("Theorem" | "Unsatisfiable" | "ContradictoryAxioms"), Some(0)) => {
                Answer::Unsatisfiable
            }
            (Some("Satisfiable" | "CounterSatisfiable"), Some(1)) => Answer::Satisfiable,
            (Some("GaveUp" | "ResourceOut"), Some(8..=10)) => Answer::Unknown,
            _ => return Err(format!("failed with {status:?}, {:?}: {}", run.code, run.stderr)),
        };
        // A scheduler outlives its children's crashes.
        if run.stderr.contains("Assertion") {
            return Err(format!("failed in an attempt: {}", run.stderr));
        }
        if claim != Answer::Unknown && claim != self.answer {
            return Err(format!("wrong status {status:?}"));
        }
        let report = match claim {
            Answer::Unsatisfiable => check(&self.problem, run.proof().ok_or("no proof")?),
            _ => Report::default(),
        };
        match report.refuted.is_empty() {
            true => Ok((claim, report)),
            false => Err(format!("bad proof: {:?}", report.refuted)),
        }
    }
}

/// The outcome of many runs.
#[derive(Debug, Default)]
pub struct Tally {
    pub runs: usize,
    pub refutations: usize,
    pub saturations: usize,
    pub steps: Report,
    pub faults: usize,
}

impl Tally {
    /// Runs and judges a case. A fault is printed with just the options that it needs.
    pub fn add(&mut self, case: &Case, options: &[String]) -> Answer {
        self.runs += 1;
        match case.judge(&case.run(options)) {
            Ok((claim, report)) => {
                self.refutations += usize::from(claim == Answer::Unsatisfiable);
                self.saturations += usize::from(claim == Answer::Satisfiable);
                self.steps.add(report);
                claim
            }
            Err(fault) => {
                self.faults += 1;
                let mut needed = options.to_vec();
                for index in (0..needed.len()).rev() {
                    let fewer = [&needed[..index], &needed[index + 1..]].concat();
                    if case.judge(&case.run(&fewer)).is_err_and(|it| it[..5] == fault[..5]) {
                        needed = fewer;
                    }
                }
                println!("seed {} with {needed:?}: {}\n{}", case.seed, fault.trim(), case.problem);
                Answer::Unknown
            }
        }
    }

    /// Nothing was wrong, and not for want of answers.
    #[track_caller]
    pub fn assert_sound(&self) {
        let Self { runs, refutations, saturations, steps, faults } = self;
        println!(
            "{runs} runs: {refutations} refutations, {saturations} saturations, {faults} faults"
        );
        println!("{} steps, {} undecided", steps.steps(), steps.undecided.len());
        assert_eq!(*faults, 0, "see the output above");
        assert!(refutations.min(saturations) * 8 >= *runs);
        steps.assert_sound();
    }
}
