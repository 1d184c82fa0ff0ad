//! `--ml-structure`: the clause sets at the checkpoint, for training with DISTILL.

use std::path::PathBuf;

use super::checkpoint::Checkpoint;
use crate::features::structure;
use crate::prover::{Exit, Hooks, State, Step, fail};

/// Writes the relational example in JSON, and ends the search.
pub struct StructureRecorder {
    file: PathBuf,
    checkpoint: Checkpoint,
}

impl StructureRecorder {
    pub fn new(file: PathBuf) -> Self {
        Self { file, checkpoint: Checkpoint::default() }
    }
}

impl Hooks for StructureRecorder {
    fn step(&mut self, state: State<'_>) -> Step {
        if !self.checkpoint.is_reached(state) {
            return Step::Continue;
        }
        let text = serde_json::to_string(&structure(state)).expect("an example is plain data");
        if let Err(error) = std::fs::write(&self.file, text) {
            fail(Exit::File, format!("cannot write {}: {error}", self.file.display()));
        }
        Step::Stop
    }
}
