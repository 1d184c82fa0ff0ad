//! Prints each selected clause with `+` if the proof used it and `-` if not: training data for
//! clause selection.
//!
//! ```sh
//! cargo run --example label -- --auto --silent PROBLEM
//! ```

use eprover_ml::Prover;
use eprover_ml::prover::{Clause, ClauseId, Hooks, State};

#[derive(Default)]
struct Labels {
    selected: Vec<(ClauseId, String)>,
}

impl Hooks for Labels {
    fn selected(&mut self, _: State<'_>, clause: Clause<'_>) {
        // A view cannot be kept, but an id can.
        let rule = clause.rule().map_or("input", |rule| rule.name());
        let parents = clause.parents().count();
        self.selected.push((clause.id(), format!("{clause} by {rule} from {parents}")));
    }

    fn searched(&mut self, state: State<'_>, _: bool) {
        let Some(proof) = state.proof() else { return };
        for (id, text) in &self.selected {
            eprintln!("{} {text}", if proof.uses(*id) { '+' } else { '-' });
        }
    }
}

/// Runs the prover on this process's command line.
pub fn main() {
    Prover::default().with(Labels::default()).run()
}
