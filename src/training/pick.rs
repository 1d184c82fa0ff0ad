//! The paper's method: five heuristics, 53 features, and one classifier for each choice.

use super::{Error, Evidence, Lab, Sample};
use crate::control::{Model, Policy, paper_heuristics};
use crate::features::{DYNAMIC, STATIC, count_name};
use crate::learn::Table;
use crate::learn::fit::{Learner, Runs};

/// Runs every heuristic for `limit` seconds on each problem that outlasts the checkpoint.
pub fn gather(lab: &mut Lab<'_>, limit: f64) -> Result<(), Error> {
    let heuristics = paper_heuristics();
    while lab.spent() < 1.0 {
        let mut trials = Vec::new();
        for (index, sample) in
            lab.evidence.samples.iter().enumerate().filter(|(_, s)| s.checkpoint.is_some())
        {
            let missing =
                heuristics.iter().filter(|h| !sample.observations.contains_key(&h.strategy));
            trials.extend(missing.map(|h| (index, &h.strategy, (limit - sample.setup).max(0.001))));
        }
        lab.run(&trials)?;
        let (measured, probed) = (complete(&lab.evidence).count(), lab.evidence.samples.len());
        lab.report(&format!("{probed} problems probed, {measured} outlast the checkpoint"));
        if !lab.has_waiting() {
            break;
        }
        lab.probe(lab.batch(), limit)?;
    }
    Ok(())
}

/// The samples that have features, and a result for every heuristic.
fn complete(evidence: &Evidence) -> impl Iterator<Item = &Sample> + Clone {
    let heuristics = paper_heuristics();
    evidence.samples.iter().filter(move |sample| {
        sample.checkpoint.is_some()
            && heuristics.iter().all(|h| sample.observations.contains_key(&h.strategy))
    })
}

/// Trains a selector on what `gather` has stored.
pub fn fit(evidence: &Evidence, learner: &Learner, limit: f64, seed: u64) -> Result<Model, Error> {
    let strategies = paper_heuristics();
    let samples = complete(evidence);
    let measured = samples.clone().find_map(|sample| sample.checkpoint.as_ref());
    let counts = (0..)
        .map(count_name)
        .take_while(|name| measured.is_some_and(|it| it.0.get(name).is_some()));
    let features: Vec<_> =
        STATIC.into_iter().chain(DYNAMIC).map(String::from).chain(counts).collect();
    super::require_variety(evidence, samples.clone())?;

    let rows =
        samples.clone().filter_map(|sample| Some(sample.checkpoint.as_ref()?.0.row(&features)));
    let times =
        samples.map(|sample| Vec::from_iter(strategies.iter().map(|h| sample.time(&h.strategy))));
    let (rows, times) =
        (Table::from_rows(features.len(), rows), Table::from_rows(strategies.len(), times));
    let runs = Runs::new(rows, times, limit)?;
    let problems = runs.features().len();
    let provenance =
        super::provenance(&format!("{problems} problems at {limit} s, seed {seed}, {learner:?}"));
    let policy = Policy::Pick(learner.fit(&runs, seed)?);
    Ok(Model::new(strategies, provenance, features, policy))
}
