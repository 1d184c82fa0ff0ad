//! When the first attempt stops to be measured.

use crate::prover::State;

/// The given clauses before the checkpoint.
const STEPS: u64 = 100;

/// The checkpoint comes early once this many clauses have been generated: measuring more would
/// take longer than it is worth, and making them would take from every other strategy.
const MAX_GENERATED: u64 = 50_000;

/// Recognises the one step at which a search is measured.
#[derive(Default)]
pub struct Checkpoint {
    passed: bool,
}

impl Checkpoint {
    pub fn is_reached(&mut self, state: State<'_>) -> bool {
        // A search that has run out of clauses is about to give its verdict.
        let reached = !self.passed
            && (state.given() >= STEPS || state.counters().generated >= MAX_GENERATED)
            && !state.unprocessed().is_empty();
        self.passed |= reached;
        reached
    }
}
