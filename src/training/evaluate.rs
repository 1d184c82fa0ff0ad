//! What each part of the plan adds, by replaying stored runs under cross-validation.
//!
//! A replay knows only the runs that were made, and the strategies were found on these very
//! problems. So its figures compare ways of planning; they do not predict a benchmark.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::portfolio::{self, Planning};
use super::{Error, Evidence, Sample};
use crate::control::{Model, PROBE_SECONDS, Slice, Strategy};
use crate::features::STATIC;

const FOLDS: usize = 5;

/// How one way of planning fares.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Which way.
    pub method: String,
    /// Problems that it solves.
    pub solved: usize,
    /// Problems that it was tried on.
    pub problems: usize,
    /// How many more it solves than the row before, and half the 95% interval of that.
    pub gain: Option<(i64, f64)>,
}

/// Whether the model's plan reaches an answer that is on record. A probe that is too slow for the
/// first plan may reach its checkpoint in a later slice, and `revises` the plan then or not.
fn replay(model: &Model, sample: &Sample, seconds: f64, revises: bool) -> bool {
    let horizon = (seconds - sample.setup).max(0.001);
    let plan = |features| VecDeque::from(model.plan(features, horizon, false).slices);
    let (mut agenda, mut left) = (plan(portfolio::features(sample)), horizon);
    let mut late = sample.checkpoint.as_ref().filter(|_| revises && portfolio::is_slow(sample));
    let mut spent = vec![0.0; model.strategies.len()];
    let probing = sample.checkpoint.as_ref().map_or(f64::INFINITY, |checkpoint| checkpoint.1);
    let probing = (probing - sample.setup).min(PROBE_SECONDS);
    agenda.push_front(Slice { strategy: 0, until: Some(probing) });

    while let Some(Slice { strategy, until }) = agenda.pop_front() {
        let mut until = until.map_or(f64::INFINITY, |until| until + sample.setup);
        if let Some((features, reached)) = late.take_if(|it| strategy == 0 && it.1 <= until) {
            (agenda, until) = (plan(features), *reached);
        }
        let turn = (until - spent[strategy]).clamp(0.0, left.max(0.0));
        spent[strategy] += turn;
        left -= turn;
        if sample.time(&model.strategies[strategy].strategy).is_some_and(|t| t <= spent[strategy]) {
            return true;
        }
    }
    false
}

struct Replay<'a> {
    samples: Vec<&'a Sample>,
    strategies: Vec<Strategy>,
    seconds: f64,
}

impl Replay<'_> {
    /// For each sample, whether it is solved by a model that was trained on the other groups:
    /// without later checkpoints, and with them.
    fn held_out(&self, planning: Planning, names: &[String], group: &[usize]) -> [Vec<bool>; 2] {
        let groups = group.iter().max().map_or(0, |last| last + 1);
        let without = |left_out: usize| {
            let rest = self.samples.iter().zip(group).filter(|&(_, &g)| g != left_out);
            let rest: Vec<_> = rest.map(|(&sample, _)| sample).collect();
            planning.fit_on(&rest, &self.strategies, names.to_vec(), 0)
        };
        let models: Vec<_> = (0..groups).map(without).collect();
        let solved = |(sample, &g): (&&Sample, &usize)| {
            let solves =
                |revises| sample.is_solvable() && replay(&models[g], sample, self.seconds, revises);
            let at_once = solves(false);
            (at_once, if portfolio::is_slow(sample) { solves(true) } else { at_once })
        };
        <(Vec<_>, Vec<_>)>::from_par_iter(self.samples.par_iter().zip(group).map(solved)).into()
    }

    fn solved_by(&self, strategies: &[Strategy]) -> Vec<bool> {
        let in_time =
            |sample: &Sample, s| sample.time(s).is_some_and(|t| t + sample.setup <= self.seconds);
        self.samples.iter().map(|sample| strategies.iter().any(|s| in_time(sample, s))).collect()
    }
}

fn count(solved: &[bool]) -> usize {
    solved.iter().filter(|&&solved| solved).count()
}

fn row(method: impl Into<String>, solved: &[bool], baseline: Option<&[bool]>) -> Row {
    // Only the problems on which two methods differ say anything about their difference.
    let gain = baseline.map(|baseline| {
        let differing = solved.iter().zip(baseline).filter(|(a, b)| a != b).count();
        (count(solved) as i64 - count(baseline) as i64, 1.96 * (differing as f64).sqrt())
    });
    Row { method: method.into(), solved: count(solved), problems: solved.len(), gain }
}

/// One row for each part that is added, with `seconds` for each problem. Then one for each source
/// of problems, planned for without any of its problems, against the plan that has seen some.
pub fn evaluate(evidence: &Evidence, planning: Planning, seconds: f64) -> Result<Vec<Row>, Error> {
    super::require_variety(evidence, evidence.nontrivial())?;
    let samples: Vec<_> = evidence.nontrivial().collect();
    let all = portfolio::feature_names(&samples);
    let is_static = |name: &&String| name.starts_with("input_") || STATIC.contains(&name.as_str());
    let fixed: Vec<_> = all.iter().filter(is_static).cloned().collect();
    let folds: Vec<_> = (0..samples.len()).map(|index| index % FOLDS).collect();
    let replay = Replay { samples, strategies: portfolio::strategies(evidence), seconds };

    let singles = replay.strategies.chunks(1).map(|single| replay.solved_by(single));
    let plain: Vec<_> = all.iter().filter(|name| !name.starts_with("distill_")).cloned().collect();
    let [general, _] = replay.held_out(Planning { prior: 1.0, ..planning }, &fixed, &folds);
    let [by_static, _] = replay.held_out(planning, &fixed, &folds);
    let [by_dynamic, mut learned] = replay.held_out(planning, &plain, &folds);
    let mut steps = vec![
        ("best single strategy", singles.max_by_key(|solved| count(solved)).unwrap_or_default()),
        ("one plan for all", general),
        ("static features", by_static),
        ("dynamic features too", by_dynamic),
        ("later checkpoints too", learned.clone()),
    ];
    if plain.len() < all.len() {
        [_, learned] = replay.held_out(planning, &all, &folds);
        steps.push(("DISTILL's counts too", learned.clone()));
    }
    steps.push(("oracle", replay.solved_by(&replay.strategies)));
    let before = |index: usize| Some(&steps[index.checked_sub(1)?].1[..]);
    let mut rows: Vec<_> =
        steps.iter().enumerate().map(|(k, step)| row(step.0, &step.1, before(k))).collect();

    let source =
        |sample: &&Sample| sample.problem.folder.split('/').next().unwrap_or_default().to_owned();
    let mut sources: Vec<_> = replay.samples.iter().map(source).collect();
    sources.sort();
    sources.dedup();
    if sources.len() > 1 {
        let group: Vec<_> =
            replay.samples.iter().filter_map(|s| sources.binary_search(&source(s)).ok()).collect();
        let [_, unseen] = replay.held_out(planning, &all, &group);
        for (index, name) in sources.iter().enumerate() {
            let own = |all: &[bool]| {
                Vec::from_iter(all.iter().zip(&group).filter(|p| *p.1 == index).map(|p| *p.0))
            };
            rows.push(row(format!("{name}, left out"), &own(&unseen), Some(&own(&learned))));
        }
    }
    Ok(rows)
}
