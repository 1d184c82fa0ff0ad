//! Finding new members, in the manner of Voronkov's Spider.
//!
//! Short runs of random strategies are aimed at problems that the portfolio solves seldom or not
//! at all. A winner is tuned on its problem, stripped of the settings that did not matter, and
//! raced against earlier winners on a few problems. Only then is it admitted.

use super::Search;
use crate::control::Strategy;
use crate::heuristics::is_model_search;
use crate::training::portfolio::RACE;
use crate::training::{Error, Sample};

/// What a problem is worth to a newcomer, for each member that already solves it.
const REPEAT_WORTH: f64 = 0.5;
/// The variants of a winner that are tried at a time.
const VARIANTS: usize = 4;

/// A candidate that has solved its problem.
struct Winner {
    sample: usize,
    strategy: Strategy,
    seconds: f64,
}

impl Search<'_, '_> {
    /// Looks for strategies that solve what few do. False if there is nothing left to look for.
    pub(super) fn discover(&mut self) -> Result<bool, Error> {
        let unsolved = self.samples(|_, sample| !sample.is_solvable());
        let rare = self.samples(|search, it| search.is_contested(it) && search.solvers(it) <= 1);
        let mut targets = self.rng.choose_multiple(rare, self.lab.batch() / 2);
        targets.extend(self.rng.choose_multiple(unsolved, self.lab.batch() - targets.len()));
        let trials = Vec::from_iter(targets.iter().map(|&it| (it, self.candidate(), self.limit)));
        let outcomes = self.run(trials)?.into_iter();
        let winner = |(sample, strategy, time): (_, _, Option<f64>)| {
            Some(Winner { sample, strategy, seconds: time? })
        };
        let mut winners = Vec::from_iter(outcomes.filter_map(winner));

        for _ in 0..2 {
            self.refine(&mut winners, 0.8, |search, it| {
                (0..VARIANTS).map(|_| search.space.neighbour(it, &mut search.rng)).collect()
            })?;
        }
        for _ in 0..2 {
            self.refine(&mut winners, 1.1, |search, it| {
                search.rng.choose_multiple(search.space.simplifications(it), VARIANTS)
            })?;
        }
        self.race(winners)?;
        Ok(!targets.is_empty())
    }

    /// Whether a problem is telling, and most members have had their chance at it.
    fn is_contested(&self, sample: &Sample) -> bool {
        self.is_telling(sample) && 2 * self.runs_by_members(sample) > self.members.len()
    }

    fn candidate(&mut self) -> Strategy {
        let parent = self.useful_member();
        // Few settings matter to the search for a model, and those would make its model partial.
        if self.rng.bool() || is_model_search(&parent) {
            return self.space.random(&mut self.rng);
        }
        (0..4).fold(parent, |child, _| self.space.neighbour(&child, &mut self.rng))
    }

    /// Replaces each winner by the fastest of its `variants` that takes at most `share` of its time.
    fn refine(
        &mut self,
        winners: &mut [Winner],
        share: f64,
        variants: fn(&mut Self, &Strategy) -> Vec<Strategy>,
    ) -> Result<(), Error> {
        let mut trials = Vec::new();
        for Winner { sample, strategy, seconds } in winners.iter() {
            let limit = (share * seconds).max(0.005);
            trials.extend(variants(self, strategy).into_iter().map(|it| (*sample, it, limit)));
        }
        let outcomes = self.run(trials)?;
        for winner in winners {
            let own = outcomes.iter().filter(|outcome| outcome.0 == winner.sample);
            let finishers = own.filter_map(|(_, variant, time)| Some((variant, (*time)?)));
            let fastest = finishers.min_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((variant, seconds)) = fastest.filter(|it| it.1 <= share * winner.seconds) {
                (winner.strategy, winner.seconds) = (variant.clone(), seconds);
            }
        }
        Ok(())
    }

    /// Contested problems other than a winner's own. Half of them are of the size of its own, so
    /// that a specialist has a chance.
    fn field(&mut self, own: usize) -> Vec<usize> {
        let mut field = self.samples(Self::is_contested);
        field.retain(|&index| index != own);
        self.rng.shuffle(&mut field);
        let size = |index| self.sample(index).input.get("input_size").unwrap_or(0.0).ln_1p();
        let distance = |index| (size(index) - size(own)).abs();
        if let Some(rest) = field.get_mut(RACE / 2..5 * RACE / 2) {
            rest.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        }
        field.truncate(RACE - 1);
        field
    }

    /// Admits the winners that gain more than most have.
    fn race(&mut self, winners: Vec<Winner>) -> Result<(), Error> {
        let mut trials = Vec::new();
        for Winner { sample, strategy, .. } in &winners {
            trials.extend(
                self.field(*sample).into_iter().map(|it| (it, strategy.clone(), self.limit)),
            );
        }
        let outcomes = self.run(trials)?;
        for Winner { strategy, .. } in winners {
            let own = outcomes.iter().filter(|outcome| outcome.1 == strategy);
            let worth = |index| REPEAT_WORTH.powi(self.solvers(self.sample(index)) as i32);
            let gain: f64 = own.filter(|it| it.2.is_some()).map(|it| worth(it.0)).sum();
            let beaten = self.gains.iter().filter(|&&earlier| gain > earlier).count();
            let is_good = gain > 0.0 && 6 * beaten >= 5 * self.gains.len();
            self.gains.push(gain);
            // With few problems a race is as dear as measuring widely, and as good.
            let is_cheap = self.samples(Self::is_telling).len() < RACE;
            if (is_good || is_cheap) && !self.members.contains(&strategy) {
                self.members.push(strategy);
            }
        }
        Ok(())
    }
}
