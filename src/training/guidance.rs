//! Prove, learn, prove again: gathering lessons from proofs, and learning scorers from them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use super::{Error, Lab, Scorers, Teaching};
use crate::batch::{Outcome, Store};
use crate::heuristics::{Lesson, Scorer};

/// Fewer proofs than this are not worth learning from.
const MIN_PROOFS: usize = 40;
/// The most lessons for one problem. Different proofs of it show which clauses really matter.
const LESSONS_PER_PROBLEM: usize = 3;
/// A search that was too short to leave this many bad examples has little to teach.
const LONG_SEARCH: usize = 120;
/// The share of the budget, at most, that goes to one fitting of the networks.
const TEACHING_SHARE: f64 = 0.06;

/// The lessons so far.
pub struct Guidance {
    /// Lessons are bulky and can be made again, so they are kept apart from the runs.
    store: Store,
    /// By the digest of the problem.
    lessons: BTreeMap<String, Vec<Lesson>>,
    /// Those of the model that training started from, which new scorers start as.
    elders: Vec<Scorer>,
}

/// Where the lessons for a run database are kept.
pub(super) fn lessons_beside(database: &Path) -> PathBuf {
    database.with_added_extension("lessons")
}

fn lesson_in(outcome: &Outcome) -> Option<Lesson> {
    serde_json::from_str(outcome.attachment.as_ref()?).ok()
}

impl Guidance {
    /// Takes up the lessons of earlier trainings with the lab's database.
    pub fn open(lab: &Lab<'_>, elders: &Scorers) -> Result<Self, Error> {
        let store = Store::open(lessons_beside(lab.database()))?;
        let mut lessons = BTreeMap::<_, Vec<_>>::new();
        let custom_prover = lab.programs().identify_custom_prover()?;
        store.for_each_run(|run| {
            if run.setup.identity.custom_prover() == custom_prover.as_deref() {
                let known = lessons.entry(run.problem.digest.clone()).or_default();
                known.extend(lesson_in(&run.outcome));
            }
            Ok(())
        })?;
        let elders = elders.0.values().filter_map(|text| text.parse().ok()).collect();
        Ok(Self { store, lessons, elders })
    }

    /// Has each solved problem that can use another lesson proved again, by one of its solvers.
    fn gather(&mut self, lab: &Lab<'_>, rng: &mut Rng) -> Result<(), Error> {
        let mut trials = Vec::new();
        for (index, sample) in lab.evidence.samples.iter().enumerate() {
            let known = self.lessons.get(&sample.problem.digest).map_or(&[][..], Vec::as_slice);
            let is_short = known.iter().any(|lesson| lesson.bad.len() < LONG_SEARCH);
            if is_short || known.len() >= LESSONS_PER_PROBLEM {
                continue;
            }
            let solvers =
                sample.observations.iter().filter_map(|(s, seen)| Some((s, seen.time()?)));
            let mut solvers = Vec::from_iter(solvers);
            // A guided search shows the mistakes that a scorer makes, so it teaches the most.
            rng.shuffle(&mut solvers);
            solvers.sort_by_key(|solver| solver.0.is_guided());
            trials.extend(solvers.pop().map(|(teacher, time)| (index, teacher, 1.5 * time + 0.1)));
        }
        for (trial, outcome) in
            trials.iter().zip(lab.record(&mut self.store, &trials, "--ml-examples")?)
        {
            let digest = lab.evidence.samples[trial.0].problem.digest.clone();
            let known = self.lessons.entry(digest).or_default();
            known.extend(outcome.as_ref().and_then(lesson_in).filter(|new| !known.contains(new)));
        }
        Ok(())
    }

    /// Gives the lab new scorers, if enough has been proved.
    pub fn retrain(&mut self, lab: &mut Lab<'_>, rng: &mut Rng) -> Result<(), Error> {
        if lab.evidence.nontrivial().filter(|sample| sample.is_solvable()).count() < MIN_PROOFS {
            return Ok(());
        }
        self.gather(lab, rng)?;
        // The store may have lessons of problems that this training has not been given.
        let given: HashSet<_> = lab.evidence.samples.iter().map(|it| &it.problem.digest).collect();
        let own =
            self.lessons.iter().filter(|(digest, all)| given.contains(digest) && !all.is_empty());
        let problems: Vec<_> = own.map(|(_, lessons)| lessons.as_slice()).collect();
        if problems.len() < MIN_PROOFS {
            return Ok(());
        }
        lab.report(&format!("learning clause selection from {} problems", problems.len()));
        let teaching = Teaching::within(lab.time_for(TEACHING_SHARE));
        let scorers = teaching.fit(&problems, &self.elders, rng.u64(..));
        Ok(lab.adopt(scorers.iter().map(Scorer::to_string).collect())?)
    }
}
