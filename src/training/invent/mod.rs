//! Inventing a portfolio: how the budget is shared among learning clause selection, reaching more
//! problems, measuring the members, and [discovering](discovery) new ones.

mod discovery;

use std::cmp::Reverse;

use fastrand::Rng;

use super::guidance::Guidance;
use super::scorers::left_open;
use super::space::Space;
use super::{Error, Lab, Observation, Sample, Scorers, portfolio};
use crate::control::Strategy;
use crate::heuristics::is_model_search;

/// Each round learns clause selection, tries to reach more problems, and improves the portfolio.
const ROUNDS: u32 = 3;
/// The share of a round, at most, that goes to the first two of those.
const REACH_SHARE: f64 = 0.4;
/// The share of the budget that is kept for learning from the last round's proofs.
const LAST_LESSONS: f64 = 0.1;
/// The share of the time for the portfolio that goes to discovery, and not to measuring.
const DISCOVERY_SHARE: f64 = 0.2;
/// A problem that this many members solve has little more to tell, and gets no more runs.
const WELL_COVERED: usize = 5;
/// Nor does one that the probe solves in this share of the limit.
const EASY: f64 = 0.25;
/// The limit for an unsolved problem doubles after this many failures, up to four times.
const FAILURES_PER_DOUBLING: usize = 6;

struct Search<'l, 'a> {
    lab: &'l mut Lab<'a>,
    space: Space,
    rng: Rng,
    /// CPU seconds for a run.
    limit: f64,
    /// The portfolio, the most useful first.
    members: Vec<Strategy>,
    /// What each candidate gained in its race.
    gains: Vec<f64>,
}

/// Grows a portfolio from `seeds` until the budget is spent. Its scorers start as `elders`.
pub fn gather(
    lab: &mut Lab<'_>,
    seeds: &[Strategy],
    elders: &Scorers,
    limit: f64,
    seed: u64,
) -> Result<(), Error> {
    // A resumed search must not draw the same candidates again.
    let runs: usize = lab.evidence.samples.iter().map(|sample| sample.observations.len()).sum();
    let rng = Rng::with_seed(seed ^ (runs as u64) << 32);
    if lab.evidence.scorers.is_empty() {
        lab.adopt(elders.clone())?;
    }
    let mut members = portfolio::members(&lab.evidence);
    for strategy in seeds.iter().map(left_open) {
        let can_run = !strategy.is_guided() || !lab.evidence.scorers.is_empty();
        if can_run && !members.contains(&strategy) {
            members.push(strategy);
        }
    }
    let mut guidance = Guidance::open(lab, elders)?;
    let space = Space::around(lab.evidence.probe.clone());
    let mut search = Search { lab, space, rng, limit, members, gains: Vec::new() };
    let length = (1.0 - LAST_LESSONS) / f64::from(ROUNDS);
    for round in 0..=ROUNDS {
        if search.lab.spent() < 1.0 {
            guidance.retrain(search.lab, &mut search.rng)?;
            search.space.may_guide = !search.lab.evidence.scorers.is_empty();
        }
        let began = f64::from(round) * length;
        if round < ROUNDS {
            search.reach(began + REACH_SHARE * length)?;
            search.improve(began + length)?;
        }
    }
    Ok(())
}

impl Search<'_, '_> {
    fn sample(&self, index: usize) -> &Sample {
        &self.lab.evidence.samples[index]
    }

    fn samples(&self, wanted: impl Fn(&Self, &Sample) -> bool) -> Vec<usize> {
        let open =
            |sample| !Sample::is_trivial(sample, &self.lab.evidence.probe) && wanted(self, sample);
        (0..self.lab.evidence.samples.len()).filter(|&index| open(self.sample(index))).collect()
    }

    fn solvers(&self, sample: &Sample) -> usize {
        self.members.iter().filter(|member| sample.time(member).is_some()).count()
    }

    fn is_telling(&self, sample: &Sample) -> bool {
        let easy =
            sample.time(&self.lab.evidence.probe).is_some_and(|time| time < EASY * self.limit);
        let has_model =
            sample.observations.iter().any(|it| it.1.time().is_some() && is_model_search(it.0));
        sample.is_solvable() && !easy && !has_model && self.solvers(sample) < WELL_COVERED
    }

    fn runs_by_members(&self, sample: &Sample) -> usize {
        self.members.iter().filter(|member| sample.observations.contains_key(member)).count()
    }

    fn is_untried(&self, index: usize, member: &Strategy) -> bool {
        match self.sample(index).observations.get(member) {
            None => !is_model_search(member),
            Some(Observation::Unsolved(seconds)) => *seconds < 0.7 * self.limit,
            Some(Observation::Solved(_)) => false,
        }
    }

    /// Until so much of the budget is spent, tries members on new problems, and then on unsolved
    /// ones in turn.
    fn reach(&mut self, until: f64) -> Result<(), Error> {
        let mut turn = Vec::new();
        while self.lab.spent() < until {
            if self.lab.has_waiting() {
                let known = self.lab.evidence.samples.len();
                self.lab.probe(self.lab.batch(), self.limit)?;
                turn.extend(known..self.lab.evidence.samples.len());
            } else if turn.is_empty() {
                turn = self.samples(|_, sample| !sample.is_solvable());
                self.rng.shuffle(&mut turn);
                if turn.is_empty() {
                    break;
                }
            }
            let mut trials = Vec::new();
            for index in turn.split_off(turn.len().saturating_sub(4 * self.lab.batch())) {
                let doublings = self.sample(index).observations.len() / FAILURES_PER_DOUBLING;
                let limit = self.limit * f64::from(1 << doublings.min(4));
                if !self.sample(index).is_solvable() {
                    trials.push((index, self.useful_member(), limit));
                }
            }
            self.run(trials)?;
            self.report();
        }
        Ok(())
    }

    /// Until so much of the budget is spent, measures members and looks for new ones.
    fn improve(&mut self, until: f64) -> Result<(), Error> {
        let (began, mut discovering) = (self.lab.spent(), 0.0);
        while self.lab.spent() < until {
            let now = self.lab.spent();
            if discovering < DISCOVERY_SHARE * (now - began) || !self.measure()? {
                if !self.discover()? && !self.measure()? {
                    break;
                }
                discovering += self.lab.spent() - now;
                self.members = portfolio::rank(&self.lab.evidence, self.members.clone());
            }
            self.report();
        }
        Ok(())
    }

    /// Runs the members that are least known on telling problems. Those with the most runs come
    /// first, so that members are compared on the same ones. False if all is known.
    fn measure(&mut self) -> Result<bool, Error> {
        let mut telling = self.samples(Self::is_telling);
        telling.sort_by_cached_key(|&index| Reverse(self.runs_by_members(self.sample(index))));
        // Each member's open problems, with how many are open from there on.
        let mut open = Vec::new();
        for member in &self.members {
            let own =
                Vec::from_iter(telling.iter().filter(|&&index| self.is_untried(index, member)));
            open.extend(
                own.into_iter().rev().enumerate().map(|(left, &index)| (left, index, member)),
            );
        }
        open.sort_by_key(|it| Reverse(it.0));
        // More runs on one problem than would cover it are mostly wasted.
        let mut runs = vec![0; self.lab.evidence.samples.len()];
        open.retain(|it| {
            runs[it.1] += 1;
            runs[it.1] <= WELL_COVERED
        });
        let trials =
            open.iter().take(4 * self.lab.batch()).map(|it| (it.1, it.2.clone(), self.limit));
        Ok(!self.run(trials.collect())?.is_empty())
    }

    /// Makes trials, and returns each with the time of its answer in place of its limit.
    fn run(
        &mut self,
        trials: Vec<(usize, Strategy, f64)>,
    ) -> Result<Vec<(usize, Strategy, Option<f64>)>, Error> {
        let times = self.lab.run(&Vec::from_iter(trials.iter().map(|it| (it.0, &it.1, it.2))))?;
        Ok(trials.into_iter().zip(times).map(|(it, time)| (it.0, it.1, time)).collect())
    }

    /// The smaller of two random ranks favours the useful ones.
    fn useful_member(&mut self) -> Strategy {
        let ranks = ..self.members.len();
        self.members[self.rng.usize(ranks).min(self.rng.usize(ranks))].clone()
    }

    fn report(&mut self) {
        let problems = self.samples(|_, _| true).len();
        let solved = self.samples(|search, sample| search.solvers(sample) > 0).len();
        let members = self.members.len();
        self.lab.report(&format!(
            "{members} strategies together solve {solved} of {problems} problems"
        ));
    }
}
