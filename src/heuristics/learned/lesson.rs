//! What a successful search teaches: a selected clause is good if the proof uses it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fastrand::Rng;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::inputs::{Describer, PLAIN_INPUTS};
use super::reputation::{Kin, REPUTATION_INPUTS, Shape};
use crate::prover::{Clause, ClauseId, Exit, Hooks, State, fail};

/// The most examples from one proof: used clauses, selected but unused ones, and waiting ones.
const EXAMPLES: [usize; 3] = [60, 110, 50];
/// The most unused shapes from one proof. The earliest are the likeliest to be met again.
const SHAPES: usize = 1500;
/// Examples keep their inputs in steps of this size.
const STEP: f32 = 1.0 / 32.0;

/// A clause, as it was when it was weighed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    inputs: Vec<u8>,
    /// The shapes whose reputations bear on it.
    pub kin: Kin,
}

impl Example {
    /// A network's inputs, given those that reputations give.
    pub fn inputs(&self, rated: [f32; REPUTATION_INPUTS]) -> Vec<f32> {
        let plain = self.inputs.iter().map(|&steps| f32::from(steps) * STEP);
        plain.chain(rated).collect()
    }
}

/// The examples from one proof.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// Clauses that the proof uses.
    pub good: Vec<Example>,
    /// Others that were selected, and then some that never were.
    pub bad: Vec<Example>,
    /// The shapes of selected clauses, each with whether the proof uses one such.
    pub shapes: Vec<(Shape, bool)>,
}

/// Writes a search's [`Lesson`] to a file, in JSON.
pub struct LessonRecorder {
    file: PathBuf,
    describer: Option<Describer>,
    weighed: FxHashMap<ClauseId, ([u8; PLAIN_INPUTS], Kin)>,
    selected: Vec<ClauseId>,
}

impl LessonRecorder {
    /// Nothing is written unless there is a proof.
    pub fn new(file: PathBuf) -> Self {
        Self { file, describer: None, weighed: FxHashMap::default(), selected: Vec::new() }
    }

    fn lesson(&mut self, state: State<'_>) -> Option<Lesson> {
        let proof = state.proof()?;
        let mut rng = Rng::with_seed(0);
        let mut shapes = BTreeMap::new();
        for id in &self.selected {
            let is_used = proof.uses(*id);
            if let Some((_, kin)) =
                self.weighed.get(id).filter(|_| is_used || shapes.len() < SHAPES)
            {
                *shapes.entry(kin.own).or_default() |= is_used;
            }
        }
        let (used, unused): (Vec<ClauseId>, Vec<_>) =
            self.selected.iter().partition(|&&id| proof.uses(id));
        // The scorer will meet clauses that the teacher would never have selected.
        let waiting = state.unprocessed().iter().map(Clause::id).collect();
        let mut sample = |ids: Vec<ClauseId>, most: usize| {
            let known = rng.choose_multiple(ids, most).into_iter();
            let known = known.filter_map(|id| self.weighed.get(&id));
            Vec::from_iter(known.map(|&(inputs, kin)| Example { inputs: inputs.into(), kin }))
        };
        Some(Lesson {
            good: sample(used, EXAMPLES[0]),
            bad: [sample(unused, EXAMPLES[1]), sample(waiting, EXAMPLES[2])].concat(),
            shapes: shapes.into_iter().collect(),
        })
    }
}

impl Hooks for LessonRecorder {
    fn scale(&mut self, state: State<'_>, clause: Clause<'_>) -> f32 {
        let describer = self.describer.get_or_insert_with(|| Describer::new(state));
        let mut inputs = [0.0; PLAIN_INPUTS];
        let kin = describer.describe(state.signature(), clause, &mut inputs);
        self.weighed.insert(clause.id(), (inputs.map(|input| (input / STEP + 0.5) as u8), kin));
        1.0
    }

    fn selected(&mut self, _: State<'_>, clause: Clause<'_>) {
        self.selected.push(clause.id());
    }

    fn searched(&mut self, state: State<'_>, _: bool) {
        let Some(lesson) = self.lesson(state) else { return };
        let text = serde_json::to_string(&lesson).expect("a lesson is plain data");
        if let Err(error) = std::fs::write(&self.file, text) {
            fail(Exit::File, format!("cannot write {}: {error}", self.file.display()));
        }
    }
}
