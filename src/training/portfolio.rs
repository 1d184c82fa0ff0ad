//! From the runs of a portfolio to a model that plans with it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Error, Evidence, Sample};
use crate::control::{Model, NamedStrategy, PROBE_SECONDS, Policy, Portfolio, Strategy};
use crate::features::Features;
use crate::learn::fit::ForestSetting;
use crate::learn::{Calibration, Successes, Table};

/// More strategies than this would get slices too short to matter.
const MAX_MEMBERS: usize = 120;
/// The problems in a candidate's race. A strategy with runs on more than this is a member.
pub(super) const RACE: usize = 24;

/// How a plan is learned.
#[derive(Clone, Copy, Debug)]
pub struct Planning {
    /// The forest that finds similar problems.
    pub forest: ForestSetting,
    /// See [`Portfolio::prior`].
    pub prior: f64,
    /// See [`Portfolio::repeat_worth`].
    pub repeat_worth: f64,
    /// A problem's worth is the chance that so many random strategies would all fail on it.
    pub draws: i32,
}

impl Default for Planning {
    fn default() -> Self {
        let forest = ForestSetting { trees: 40, min_leaf: 8, feature_share: 0.33 };
        Self { forest, prior: 0.2, repeat_worth: 0.4, draws: 2 }
    }
}

/// The probe and the strategies that have been measured widely, the most useful first.
pub fn members(evidence: &Evidence) -> Vec<Strategy> {
    let solvable = evidence.nontrivial().filter(|sample| sample.is_solvable());
    let wide = RACE.min(solvable.clone().count() / 4);
    let mut runs = BTreeMap::from([(&evidence.probe, usize::MAX / 2)]);
    for strategy in solvable.flat_map(|sample| sample.observations.keys()) {
        *runs.entry(strategy).or_default() += 1;
    }
    rank(
        evidence,
        runs.into_iter().filter(|&(_, runs)| runs > wide).map(|(s, _)| s.clone()).collect(),
    )
}

/// Orders strategies as one plan for all problems would take them up.
pub fn rank(evidence: &Evidence, strategies: Vec<Strategy>) -> Vec<Strategy> {
    let times =
        times(&Vec::from_iter(evidence.nontrivial()), &strategies).map(|time| time.and(Some(1.0)));
    let (weights, worth) = (vec![1.0; times.len()], Planning::default().repeat_worth);
    let plan = Successes::from(&times).plan(weights, strategies.len() as f64, worth);
    let place = |solver| plan.iter().position(|slice| slice.solver == solver).unwrap_or(usize::MAX);
    let mut ranked: Vec<_> = strategies.into_iter().enumerate().collect();
    ranked.sort_by_key(|&(solver, _)| place(solver));
    ranked.into_iter().map(|(_, strategy)| strategy).collect()
}

/// Whether `--auto-ml` would make its first plan before the probe has reached its checkpoint.
pub fn is_slow(sample: &Sample) -> bool {
    sample.checkpoint.as_ref().is_none_or(|checkpoint| checkpoint.1 > PROBE_SECONDS + sample.setup)
}

/// The features that it would make that plan by.
pub fn features(sample: &Sample) -> &Features {
    sample.checkpoint.as_ref().filter(|_| !is_slow(sample)).map_or(&sample.input, |it| &it.0)
}

fn times(samples: &[&Sample], strategies: &[Strategy]) -> Table<Option<f64>> {
    let row =
        |sample: &&Sample| Vec::from_iter(strategies.iter().map(|strategy| sample.time(strategy)));
    Table::from_rows(strategies.len(), samples.iter().map(row))
}

/// Rounds up to one of a few lengths. A slice that is only just long enough would fail on a
/// slower day, and few lengths make planning quick.
fn with_margin(seconds: f64) -> f64 {
    const SHORTEST: f64 = 0.01;
    const STEP: f64 = 1.4;
    SHORTEST * STEP.powf((seconds / SHORTEST).log(STEP).ceil().max(0.0))
}

impl Planning {
    /// Trains on everything that has been gathered.
    pub fn fit(&self, evidence: &Evidence, seed: u64) -> Result<Model, Error> {
        super::require_variety(evidence, evidence.nontrivial())?;
        let samples: Vec<_> = evidence.nontrivial().collect();
        let mut model = self.fit_on(&samples, &strategies(evidence), feature_names(&samples), seed);
        for named in &mut model.strategies[1..] {
            named.strategy = evidence.scorers.assign(&named.strategy);
            named.name = super::name_of(&named.strategy);
            let scorer = named
                .strategy
                .get_scorer()
                .and_then(|name| evidence.scorers.0.get_key_value(&name));
            model.scorers.extend(scorer.map(|(name, text)| (name.clone(), text.clone())));
        }
        Ok(model)
    }

    /// Strategies are not run on a problem that several solve, so a plan would not see by itself
    /// how little is left to gain there.
    fn worth(&self, sample: &Sample, strategies: &[Strategy]) -> f32 {
        let runs = strategies.iter().filter_map(|strategy| sample.observations.get(strategy));
        let failures = runs.clone().filter(|seen| seen.time().is_none()).count();
        ((failures + 1) as f32 / (runs.count() + 1) as f32).powi(self.draws)
    }

    /// Compares what each half of the problems predicts of the other with what happened.
    fn calibrate(
        &self,
        rows: &Table,
        targets: &Table<f32>,
        solved: &[bool],
        seed: u64,
    ) -> Calibration {
        let mut outcomes = Vec::new();
        for half in 0..2 {
            let (known, new): (Vec<_>, Vec<_>) = (0..rows.len()).partition(|row| row % 2 == half);
            let forest =
                self.forest.fit(&rows.select_rows(&known), &targets.select_rows(&known), seed);
            let labels = Table::from_rows(1, known.iter().map(|&row| [f32::from(solved[row])]));
            outcomes.extend(
                new.iter().map(|&row| (forest.predict(rows.row(row), &labels)[0], solved[row])),
            );
        }
        Calibration::fit(&outcomes)
    }

    /// Trains on some samples and some features. The first strategy is the probe.
    pub fn fit_on(
        &self,
        samples: &[&Sample],
        strategies: &[Strategy],
        names: Vec<String>,
        seed: u64,
    ) -> Model {
        let rows = Table::from_rows(
            names.len(),
            samples.iter().map(|sample| features(sample).row(&names)),
        );
        let times = times(samples, strategies).map(|time| time.map(with_margin));
        // Scaled so that a problem that few strategies solve counts as much as one that many do.
        let target = |row: &[Option<f64>]| {
            let scale = (row.iter().flatten().count().max(1) as f32).sqrt().recip();
            Vec::from_iter(row.iter().map(|time| time.map_or(0.0, |_| scale)))
        };
        let targets = Table::from_rows(strategies.len(), times.rows().map(target));
        let forest = self.forest.fit(&rows, &targets, seed);
        let successes = Successes::from(&times);
        let worths = samples.iter().map(|sample| self.worth(sample, strategies)).collect();
        let calibration = self.calibrate(&rows, &targets, &successes.solved(), seed);

        let named = |(index, strategy): (usize, &Strategy)| NamedStrategy {
            name: if index == 0 { "probe".into() } else { super::name_of(strategy) },
            strategy: strategy.clone(),
        };
        let Self { prior, repeat_worth, .. } = *self;
        let method = format!("a portfolio, on {} problems, seed {seed}", samples.len());
        let portfolio = Portfolio { forest, successes, worths, prior, repeat_worth, calibration };
        let strategies = strategies.iter().enumerate().map(named).collect();
        Model::new(strategies, super::provenance(&method), names, Policy::Portfolio(portfolio))
    }
}

/// A model's strategies: the probe, and then the best of the rest.
pub fn strategies(evidence: &Evidence) -> Vec<Strategy> {
    let rest = members(evidence).into_iter().filter(|member| *member != evidence.probe);
    [evidence.probe.clone()].into_iter().chain(rest).take(MAX_MEMBERS).collect()
}

/// Every feature that some sample has.
pub fn feature_names(samples: &[&Sample]) -> Vec<String> {
    let names: BTreeSet<_> = samples.iter().flat_map(|sample| features(sample).names()).collect();
    names.into_iter().map(String::from).collect()
}
