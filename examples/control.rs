//! Steers a search: starts under KBO, switches to LPO when the unprocessed set has grown large,
//! and stops if it grows far larger. It also adds a feature and a literal selection.
//!
//! ```sh
//! cargo run --example control -- --silent PROBLEM
//! ```

use eprover_ml::Prover;
use eprover_ml::prover::{Hooks, Input, Registry, Start, State, Step, Strategy};

#[derive(Default)]
struct Control {
    has_switched: bool,
}

fn strategy(ordering: &str) -> Strategy {
    let text = format!("ordertype={ordering} selection_strategy=DeepestNegative");
    text.parse().expect("the strategy is well formed")
}

impl Hooks for Control {
    fn register(&mut self, registry: &mut Registry) {
        registry.literal_selection("DeepestNegative", |_, clause| {
            let negative = clause.literals().filter(|literal| !literal.is_positive());
            negative.max_by_key(|literal| literal.sides()[0].depth())
        });
        registry.feature("longest_processed", |state| {
            state.processed().map(|clause| clause.length()).max().unwrap_or(0) as f64
        });
    }

    fn parsed(&mut self, _: Input<'_>) -> Start {
        Start::Strategy(strategy("KBO6"))
    }

    fn step(&mut self, state: State<'_>) -> Step {
        match state.unprocessed().len() {
            20_000.. => Step::Stop,
            200.. if !self.has_switched => {
                self.has_switched = true;
                eprintln!("switching after {} given clauses", state.given());
                Step::Switch(strategy("LPO4"))
            }
            _ => Step::Continue,
        }
    }
}

/// Runs the prover on this process's command line.
pub fn main() {
    Prover::default().with(Control::default()).run()
}
