//! From features and the time left to a plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Model;
use crate::features::Features;
use crate::learn::{Calibration, Decline, Forest, Selector, Successes};

/// A plan has stages, each this much longer than the one before, so that quick answers come first.
const STAGE_GROWTH: f64 = 8.0;
/// No stage is shorter than this many seconds, unless the whole plan is.
const SHORTEST_STAGE: f64 = 0.25;
/// The probe is complete, so this share of the time ensures that every saturation is found at last.
const COMPLETE_SHARE: f64 = 0.02;
/// Given one second, a run that may decline spends so long on a problem that is sure to be solved.
/// Others get less, in proportion to their chance.
const PATIENCE: f64 = 0.7;
/// That grows as this power of the limit, since late answers are ever rarer.
const PATIENCE_POWER: f64 = 0.6;

/// How a model decides. Model files store a variant by its position, so new ones go last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Policy {
    /// The paper's way: the strategy with the largest margin gets all the time.
    Pick(Selector),
    /// Many strategies get slices of it.
    Portfolio(Portfolio),
}

/// The training runs themselves, and a forest that says which of them to go by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portfolio {
    /// Finds the training problems that resemble a new one.
    pub forest: Forest,
    /// Which of them each strategy was seen to answer, and in how many CPU seconds.
    pub successes: Successes,
    /// How much each of them counts, from 0 to 1. One that most strategies solve needs no thought.
    pub worths: Vec<f32>,
    /// The share of the weight that all training problems get alike, from 0 to 1. Users' problems
    /// are not ours, so this pulls each plan towards one that is good everywhere.
    pub prior: f64,
    /// What a training problem is still worth once the plan solves it, from 0 to 1. A new problem
    /// only resembles it, so a second way to solve it is worth something too.
    pub repeat_worth: f64,
    /// From the solved share of the problems like a new one to its own chance.
    pub calibration: Calibration,
}

/// A turn for one strategy, which starts it or resumes it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    /// Its index in the model, or in [`PlanRequest::strategies`](super::PlanRequest::strategies).
    pub strategy: usize,
    /// The turn ends when the strategy has had this many CPU seconds in all, or never.
    pub until: Option<f64>,
}

/// What to do with the time left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// In order. There are none if the problem is declined.
    pub slices: Vec<Slice>,
    /// The CPU seconds after which the problem is declined after all, if ever.
    pub patience: Option<f64>,
    /// The reasons, by the name of the strategy; those for declining are under `H0`.
    pub scores: BTreeMap<String, f64>,
}

impl Policy {
    pub(super) fn validate(&self, features: usize, strategies: usize) -> Result<(), String> {
        match self {
            Self::Pick(selector) => selector.validate(features, strategies),
            Self::Portfolio(portfolio) => {
                let Portfolio { forest, successes, worths, calibration, .. } = portfolio;
                let shares = worths.iter().map(|&worth| worth.into());
                let mut shares = shares.chain([portfolio.prior, portfolio.repeat_worth]);
                let sane =
                    shares.all(|share| (0.0..=1.0).contains(&share)) && calibration.is_sane();
                if !sane
                    || (successes.problems(), successes.solvers()) != (worths.len(), strategies)
                {
                    return Err("its plan does not fit its strategies".into());
                }
                successes.validate().and(forest.validate(features, successes.problems()))
            }
        }
        .map_err(|error| error.to_string())
    }
}

impl Model {
    /// Plans `seconds` of CPU time. If it `may_decline`, a hopeless problem gets none.
    pub fn plan(&self, features: &Features, seconds: f64, may_decline: bool) -> Plan {
        let row = features.row(&self.features);
        let names = self.strategies.iter().map(|named| named.name.clone());
        match &self.policy {
            Policy::Pick(selector) => {
                let margins = selector.margins(&row);
                let mut ranking: Vec<_> = (0..self.strategies.len()).collect();
                ranking.sort_by(|&a, &b| margins.solvers[b].total_cmp(&margins.solvers[a]));
                if may_decline && margins.choose(Decline::IfPositive).is_none() {
                    ranking.clear();
                }
                // The others get their turn only if the winner crashes or runs out of memory.
                let slices = ranking.into_iter().map(|strategy| Slice { strategy, until: None });
                let scores = names.zip(margins.solvers).chain([("H0".into(), margins.decline)]);
                Plan { slices: slices.collect(), patience: None, scores: scores.collect() }
            }
            Policy::Portfolio(portfolio) => {
                let likeness = portfolio.forest.weights(&row);
                let chance = portfolio.chance(&likeness);
                let patience = PATIENCE * chance * seconds.powf(PATIENCE_POWER);
                let patience = (may_decline && patience < seconds).then_some(patience);
                let slices = portfolio.plan(&likeness, patience.unwrap_or(seconds));
                let score = |s: &Slice| Some((self.strategies[s.strategy].name.clone(), s.until?));
                let scores = slices.iter().filter_map(score).chain([("H0".into(), 1.0 - chance)]);
                Plan { scores: scores.collect(), slices, patience }
            }
        }
    }
}

impl Portfolio {
    /// The chance that a problem is solved, given how much each training problem resembles it.
    fn chance(&self, likeness: &[f64]) -> f64 {
        let solved = likeness.iter().zip(self.successes.solved()).filter(|it| it.1);
        self.calibration.apply(solved.map(|it| it.0).sum())
    }

    fn plan(&self, likeness: &[f64], seconds: f64) -> Vec<Slice> {
        let floor = self.prior / likeness.len() as f64;
        let weight =
            |(own, &worth): (&f64, &f32)| (floor + (1.0 - self.prior) * own) * f64::from(worth);
        let weights = Vec::from_iter(likeness.iter().zip(&self.worths).map(weight));

        let shorter = |stage: &f64| Some(stage / STAGE_GROWTH).filter(|&s| s >= SHORTEST_STAGE);
        let stages: Vec<_> = std::iter::successors(Some(seconds), shorter).take(8).collect();
        let (mut slices, mut given) = (Vec::new(), vec![0.0; self.successes.solvers()]);
        for &stage in stages.iter().rev() {
            let limit = stage * (1.0 - COMPLETE_SHARE);
            let plan = self.successes.plan(weights.clone(), limit, self.repeat_worth);
            let mut turns: Vec<_> =
                plan.iter().map(|slice| (slice.solver, slice.seconds)).collect();
            turns.insert(turns.len() / 2, (0, stage * COMPLETE_SHARE));
            for (strategy, until) in turns {
                if until > given[strategy] {
                    given[strategy] = until;
                    slices.push(Slice { strategy, until: Some(until) });
                }
            }
        }
        slices
    }
}
