//! DISTILL's counts as features: patterns that tell apart problems that different strategies win.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Error, Evidence, Lab, Sample};
use crate::batch::{Programs, Store};
use crate::control::Strategy;
use crate::learn::distill::{Example, Pattern, Sampling};

/// Fewer disjunctions than the paper's keep a pattern small enough to decode in every run.
const SAMPLING: Sampling = Sampling { building: 30, ..Sampling::PAPER };

/// Structures are bulky and quick to make, so they are kept apart from the runs.
pub(super) fn beside(database: &Path) -> PathBuf {
    database.with_added_extension("structures")
}

/// Runs the probe to its checkpoint on each sample that has one, and stores the structure there.
pub fn gather(lab: &mut Lab<'_>) -> Result<(), Error> {
    // No model can be made without them, and they take less time than the probes did.
    lab.lift_deadline();
    let trial = |(index, sample): (usize, &Sample)| {
        Some((index, &lab.evidence.probe, 2.0 * sample.checkpoint.as_ref()?.1 + 1.0))
    };
    let trials = Vec::from_iter(lab.evidence.samples.iter().enumerate().filter_map(trial));
    lab.record(&mut Store::open(beside(lab.database()))?, &trials, "--ml-structure")?;
    Ok(())
}

fn winner(sample: &Sample) -> Option<&Strategy> {
    let solvers = sample.observations.iter().filter_map(|(it, seen)| Some((it, seen.time()?)));
    solvers.min_by(|a, b| a.1.total_cmp(&b.1)).map(|solver| solver.0)
}

/// Draws `count` patterns from the structures that the prover of `programs` has left beside the
/// database, and adds their counts to the features of the samples' checkpoints.
pub fn add_counts(
    evidence: &mut Evidence,
    database: &Path,
    programs: &Programs,
    count: usize,
    seed: u64,
) -> Result<Vec<Pattern>, Error> {
    let mut structures = HashMap::<_, Example>::new();
    if beside(database).exists() {
        let custom_prover = programs.identify_custom_prover()?;
        Store::read(beside(database))?.for_each_run(|run| {
            let is_own = run.setup.identity.custom_prover() == custom_prover.as_deref();
            let text = run.outcome.attachment.filter(|_| is_own);
            let example = text.and_then(|text| serde_json::from_str(&text).ok());
            structures.extend(example.map(|example| (run.problem.digest.clone(), example)));
            Ok(())
        })?;
    }
    let structure = |sample: &Sample| structures.get(&sample.problem.digest);
    let missing =
        evidence.samples.iter().filter(|it| it.checkpoint.is_some() && structure(it).is_none());
    if let missing @ 1.. = missing.count() {
        return Err(Error::NoStructure(missing));
    }
    let won =
        Vec::from_iter(evidence.samples.iter().filter_map(|it| structure(it).zip(winner(it))));
    let patterns = Pattern::sample(&won, count, SAMPLING, seed);
    evidence.samples.par_iter_mut().for_each(|sample| {
        if let (Some(structure), Some((features, _))) = (structure(sample), &mut sample.checkpoint)
        {
            features.add_counts(&patterns, structure);
        }
    });
    Ok(patterns)
}
