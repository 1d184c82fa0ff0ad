//! Making the runs that training asks for, within its budget.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Evidence, Sample, Scorers};
use crate::batch::{Job, Limits, Outcome, Problem, Programs, Prover, Result, Runner, Store};
use crate::control::Strategy;

/// CPU seconds in which the probe reaches its checkpoint on most problems.
const SHORT_PROBE: f64 = 0.04;

/// Problems, and all that is known about them so far.
pub struct Lab<'a> {
    store: &'a mut Store,
    runner: Runner,
    began: Instant,
    report: &'a mut dyn FnMut(&str),
    /// Those not yet probed, the next one last.
    waiting: Vec<Problem>,
    /// One for each sample.
    problems: Vec<Problem>,
    /// What is known.
    pub evidence: Evidence,
    /// Problems that the probe could not read, with the reason.
    pub unreadable: Vec<(Problem, String)>,
}

/// One strategy on one sample, for this many CPU seconds after parsing.
pub type Trial<'a> = (usize, &'a Strategy, f64);

fn limits(seconds: f64) -> Limits {
    // Only CPU time matters here, so a crowded machine may take its time.
    let cpu = Duration::from_secs_f64(seconds);
    Limits { wall: cpu * 100 + Duration::from_secs(30), ..Limits::new(cpu) }
}

fn provers<'s>(
    programs: &Programs,
    trials: &[Trial<'s>],
    evidence: &Evidence,
    adjust: impl Fn(Prover) -> Prover,
) -> Result<HashMap<&'s Strategy, Prover>> {
    let strategies: HashSet<_> = trials.iter().map(|trial| trial.1).collect();
    let prover = |strategy| {
        let strategy = evidence.scorers.assign(strategy);
        Prover::strategy_in(programs, &super::name_of(&strategy), &strategy, &evidence.scorers.0)
            .map(&adjust)
    };
    strategies.into_iter().map(|strategy| Ok((strategy, prover(strategy)?))).collect()
}

fn jobs<'j>(
    trials: &[Trial<'j>],
    provers: &'j HashMap<&Strategy, Prover>,
    problems: &'j [Problem],
    evidence: &Evidence,
) -> Vec<Job<'j>> {
    let job = |&(sample, strategy, seconds): &Trial<'j>| Job {
        problem: &problems[sample],
        prover: &provers[strategy],
        limits: limits(seconds + evidence.samples[sample].setup),
    };
    trials.iter().map(job).collect()
}

impl<'a> Lab<'a> {
    /// Takes up whatever the store knows of `problems`. `report` gets lines of progress.
    pub fn new(
        store: &'a mut Store,
        runner: Runner,
        problems: Vec<Problem>,
        probe: &Strategy,
        report: &'a mut dyn FnMut(&str),
    ) -> Result<Self> {
        let Evidence { probe, samples, scorers } = Evidence::new(store, &runner.programs, probe)?;
        let mut stored: HashMap<_, _> =
            samples.into_iter().map(|s| (s.problem.digest.clone(), s)).collect();
        let (mut known, mut samples, mut waiting) = (Vec::new(), Vec::new(), Vec::new());
        for problem in problems {
            match stored.remove(&problem.info.digest) {
                Some(sample) => {
                    known.push(problem);
                    samples.push(sample);
                }
                None => waiting.push(problem),
            }
        }
        waiting.reverse();
        let evidence = Evidence { probe, samples, scorers };
        Ok(Self {
            began: Instant::now(),
            store,
            runner,
            report,
            waiting,
            problems: known,
            evidence,
            unreadable: Vec::new(),
        })
    }

    /// The share of the budget that has been spent; 1 or more when it is over.
    pub fn spent(&self) -> f64 {
        let share = |deadline: Instant| match deadline.checked_duration_since(self.began) {
            Some(budget) if !budget.is_zero() => self.began.elapsed().div_duration_f64(budget),
            _ => 1.0,
        };
        self.runner.deadline.map_or(0.0, share)
    }

    /// This share of the budget, or what is left of it.
    pub fn time_for(&self, share: f64) -> Duration {
        self.runner.deadline.map_or(Duration::MAX, |deadline| {
            (deadline - self.began).mul_f64(share).min(deadline - Instant::now())
        })
    }

    /// So many runs at a time keep the cores, or a cluster, busy.
    pub fn batch(&self) -> usize {
        self.runner.width() * if self.runner.slurm.is_some() { 200 } else { 16 }
    }

    /// Lets the remaining runs overdraw the budget.
    pub fn lift_deadline(&mut self) {
        self.runner.deadline = None;
    }

    /// Whether some problems have not been probed.
    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Tells the user how things stand.
    pub fn report(&mut self, line: &str) {
        (self.report)(line);
    }

    /// The file that the runs go into.
    pub fn database(&self) -> &Path {
        self.store.path()
    }

    /// The executables that make the runs.
    pub fn programs(&self) -> &Programs {
        &self.runner.programs
    }

    /// From now on, guided strategies use these scorers, unless there are none.
    pub fn adopt(&mut self, scorers: Scorers) -> Result<()> {
        if !scorers.is_empty() {
            self.store.set_scorers(&scorers.0)?;
            self.evidence.scorers = scorers;
        }
        Ok(())
    }

    /// Runs the probe on the next `count` problems, which makes samples of them. It gets
    /// `seconds` only where a short run does not reach the checkpoint, and more where that does
    /// not even read the problem.
    pub fn probe(&mut self, count: usize, seconds: f64) -> Result<()> {
        let mut problems = self.waiting.split_off(self.waiting.len().saturating_sub(count));
        problems.reverse();
        let Evidence { probe, scorers, .. } = &self.evidence;
        let probe = Prover::strategy_in(&self.runner.programs, "probe", probe, &scorers.0)?;
        let probe = [probe.reporting("--ml-trace={attachment}")];
        for (round, seconds) in
            [SHORT_PROBE.min(seconds), seconds, 5.0 * seconds].into_iter().enumerate()
        {
            let jobs = Job::all(&problems, &probe, limits(seconds));
            let outcomes = self.runner.run(self.store, &jobs, |_| {})?;
            for (problem, outcome) in std::mem::take(&mut problems).into_iter().zip(outcomes) {
                let Some(outcome) = outcome else { continue };
                let sample = Sample::probed(&problem.info, &self.evidence.probe, &outcome);
                match sample {
                    None if outcome.status.is_failure() => {
                        self.unreadable.push((problem, outcome.message))
                    }
                    Some(it)
                        if it.input.is_higher_order() != self.evidence.probe.is_higher_order() =>
                    {
                        let logic = if it.input.is_higher_order() { "higher" } else { "first" };
                        self.unreadable.push((problem, format!("it is {logic}-order")))
                    }
                    Some(sample)
                        if round > 0 || sample.checkpoint.is_some() || sample.is_solvable() =>
                    {
                        self.problems.push(problem);
                        self.evidence.samples.push(sample);
                    }
                    _ if round < 2 => problems.push(problem),
                    _ => self.unreadable.push((problem, format!("not parsed in {seconds} s"))),
                }
            }
        }
        Ok(())
    }

    /// Makes the trials into another store, each with the file that the prover's `option` writes.
    pub fn record(
        &self,
        store: &mut Store,
        trials: &[Trial<'_>],
        option: &str,
    ) -> Result<Vec<Option<Outcome>>> {
        let option = format!("{option}={{attachment}}");
        let provers = provers(&self.runner.programs, trials, &self.evidence, |prover| {
            prover.reporting(&option)
        })?;
        self.runner.run(store, &jobs(trials, &provers, &self.problems, &self.evidence), |_| {})
    }

    /// Makes the trials, and returns for each the time of its answer, if it had one.
    pub fn run(&mut self, trials: &[Trial<'_>]) -> Result<Vec<Option<f64>>> {
        let provers = provers(&self.runner.programs, trials, &self.evidence, |prover| prover)?;
        let jobs = jobs(trials, &provers, &self.problems, &self.evidence);
        let outcomes = self.runner.run(self.store, &jobs, |_| {})?;
        let time = |(&(sample, strategy, _), outcome): (&Trial, Option<Outcome>)| {
            let sample = &mut self.evidence.samples[sample];
            sample.record(strategy, &outcome?);
            sample.time(strategy)
        };
        Ok(trials.iter().zip(outcomes).map(time).collect())
    }
}
